/* clearance.h: says where in a window the body fits, at any height.
 *
 * Dilating every solid by the body (by its radius sideways and its height downward) reduces the
 * body to the point between its feet. This is the configuration space of Lozano-Perez (1983).
 * Sweeping the body's cylinder along a track is then a walk along one line of cells. The radius
 * is applied as erosion applies it: to whole columns, and in narrow places to their fine cells
 * (pinches.h).
 *
 * Solids are dilated one small square block at a time, when a cell of that block is first read. */
#ifndef QG_LINK_CLEARANCE_H
#define QG_LINK_CLEARANCE_H

#include "baker/link/links.h"

/* The extent lists of one block. */
typedef struct qg_dilated_block {
    const uint32_t *first; /* by z, then x: an index into `extents`. NULL until it is dilated. */
    const qg_extent *extents;
} qg_dilated_block;

typedef struct qg_dilator qg_dilator;

typedef struct qg_clearance {
    int32_t x, z;             /* the least cell in range */
    uint32_t cells;           /* along a side of the range */
    uint32_t bits;            /* a block has 2^bits cells along a side */
    uint32_t across;          /* blocks along a side of the range */
    qg_dilated_block *blocks; /* by z, then x */
    qg_dilator *dilator;
} qg_clearance;

/* Covers the window's middle tile and `range` cells around it; all beyond is solid. If memory runs
 * out, now or at any look, `arena` says so and more is solid. */
qg_clearance qg_clearance_make(const qg_window *window, int32_t range, const qg_bake_config *config,
                               qg_arena *arena);

static inline qg_extent_list qg_solid_extents(void) {
    static const qg_extent full[2] = {{-QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT - 1},
                                      {QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT}};
    return full;
}

static inline bool qg_is_in_range(const qg_clearance *c, int32_t x, int32_t z) {
    return (uint32_t)(x - c->x) < c->cells && (uint32_t)(z - c->z) < c->cells;
}

/* Dilates the block whose least cell is (i, k), counted from the least in range. */
qg_dilated_block qg_dilate_block(const qg_clearance *c, uint32_t i, uint32_t k);

/* The heights at which the feet cannot be in that cell: those strictly inside the extents. */
static inline qg_extent_list qg_blocked_in(const qg_clearance *c, uint32_t i, uint32_t k) {
    if (i >= c->cells || k >= c->cells) return qg_solid_extents();
    const uint32_t mask = (1U << c->bits) - 1;
    qg_dilated_block *block = &c->blocks[(k >> c->bits) * c->across + (i >> c->bits)];
    if (!block->first) *block = qg_dilate_block(c, i & ~mask, k & ~mask);
    return block->extents + block->first[(k & mask) << c->bits | (i & mask)];
}

/* The same for a cell of the world. */
static inline qg_extent_list qg_blocked_at(const qg_clearance *c, int32_t x, int32_t z) {
    return qg_blocked_in(c, (uint32_t)(x - c->x), (uint32_t)(z - c->z));
}

/* A position in plan view, measured from the least cell in range, or a step between positions.
 * It is in fixed point, so marching along a line takes only sums and shifts. */
typedef struct qg_march_point {
    int32_t x, z;
} qg_march_point;

enum { QG_MARCH_BITS = 16, QG_MARCH_CELL = 1 << QG_MARCH_BITS };

static inline qg_march_point qg_march_step(qg_point direction) {
    return (qg_march_point){(int32_t)(direction.x * QG_MARCH_CELL),
                            (int32_t)(direction.z * QG_MARCH_CELL)};
}

/* Converts a point, which must be in the window. */
static inline qg_march_point qg_march_point_of(const qg_clearance *c, qg_point p) {
    return qg_march_step((qg_point){p.x - c->x, 0, p.z - c->z});
}

static inline qg_march_point qg_march_advance(qg_march_point from, qg_march_point step,
                                              int32_t steps) {
    return (qg_march_point){from.x + step.x * steps, from.z + step.z * steps};
}

static inline qg_extent_list qg_blocked_on(const qg_clearance *c, qg_march_point point) {
    return qg_blocked_in(c, (uint32_t)point.x >> QG_MARCH_BITS, (uint32_t)point.z >> QG_MARCH_BITS);
}

/* Returns the top of the dilated solid that is below feet at height `y`, or that contains them. */
static inline int32_t qg_top_under_feet(const qg_clearance *c, qg_march_point point, int32_t y) {
    return qg_extents_top(qg_blocked_on(c, point), y - 1);
}

/* Marches the feet through the points that are `first` to `last` steps from `origin`. They start at
 * `feet->low`, which is raised over each solid that they meet. Returns the first step at which that
 * takes them above `feet->high`, or else the first step that was not taken. The march only samples
 * the line, so it can propose a crossing but not prove one. */
static inline int32_t qg_march(const qg_clearance *c, qg_march_point origin, qg_march_point step,
                               int32_t first, int32_t last, qg_extent *feet) {
    int32_t i = first;
    for (; i <= last; i++) {
        feet->low =
            qg_max(feet->low, qg_top_under_feet(c, qg_march_advance(origin, step, i), feet->low));
        if (feet->low > feet->high) break;
    }
    return i;
}

#endif
