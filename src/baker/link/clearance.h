/* clearance.h: says where the body fits, at any height, in and around a window's middle tile. It
 * puts the blocks of several tiles' solid columns (solid_columns.h) in one table, so that a look-up
 * need not find the tile. */
#ifndef QG_LINK_CLEARANCE_H
#define QG_LINK_CLEARANCE_H

#include "baker/link/links.h"

typedef struct qg_clearance {
    int32_t x, z;    /* the least cell in range */
    uint32_t across; /* blocks along a side of the range */
    /* By z, then x. There is one more row and column, which are solid, and stand for all that is
     * out of range. */
    const qg_column_block *blocks;
} qg_clearance;

/* Covers the window's middle tile and `range` cells around it, which is a whole number of blocks.
 * If memory runs out, `arena` says so. */
qg_clearance qg_clearance_make(const qg_window *window, int32_t range, qg_arena *arena);

static inline bool qg_is_in_range(const qg_clearance *c, int32_t x, int32_t z) {
    const uint32_t cells = c->across << QG_BLOCK_BITS;
    return (uint32_t)(x - c->x) < cells && (uint32_t)(z - c->z) < cells;
}

/* These take a cell that is counted from the least in range. */
static inline const qg_column_block *qg_block_in(const qg_clearance *c, uint32_t i, uint32_t k) {
    i >>= QG_BLOCK_BITS;
    k >>= QG_BLOCK_BITS;
    return &c->blocks[(k < c->across ? k : c->across) * (c->across + 1) +
                      (i < c->across ? i : c->across)];
}

static inline qg_column qg_column_in(const qg_clearance *c, uint32_t i, uint32_t k) {
    return qg_column_in_block(qg_block_in(c, i, k), qg_cell_in_block(i, k));
}

/* Returns the column at a cell of the world. */
static inline qg_column qg_column_at(const qg_clearance *c, int32_t x, int32_t z) {
    return qg_column_in(c, (uint32_t)(x - c->x), (uint32_t)(z - c->z));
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

static inline qg_column qg_column_on(const qg_clearance *c, qg_march_point point) {
    return qg_column_in(c, (uint32_t)point.x >> QG_MARCH_BITS, (uint32_t)point.z >> QG_MARCH_BITS);
}

static inline qg_extent_list qg_blocked_on(const qg_clearance *c, qg_march_point point) {
    return qg_column_on(c, point).blocked;
}

static inline bool qg_is_pinched_on(const qg_clearance *c, qg_march_point point) {
    const uint32_t i = (uint32_t)point.x >> QG_MARCH_BITS, k = (uint32_t)point.z >> QG_MARCH_BITS;
    return qg_block_in(c, i, k)->blocked.places[qg_cell_in_block(i, k)] >= QG_PINCHED;
}

/* Returns the top of the dilated solid that is below feet at height `y`, or that contains them. */
static inline int32_t qg_top_under_feet(const qg_clearance *c, qg_march_point point, int32_t y) {
    return qg_extents_top(qg_blocked_on(c, point), y - 1);
}

/* The same, to the fine cell. */
int32_t qg_fine_top_under_feet(const qg_clearance *c, qg_march_point point, int32_t y);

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
