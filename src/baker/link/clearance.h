/* clearance.h: where in a window the body fits, at any height.
 *
 * Growing every solid by the body (its radius sideways, its height downward) shrinks the body to
 * the point between its feet (Lozano-Perez 1983). Sweeping the cylinder along a track is then a
 * walk along one line of cells. The radius is applied as erosion applies it, so a body can fly
 * through just the openings that it could walk through.
 *
 * Solids are grown a small square block at a time, when a cell of it is first looked at. */
#ifndef QG_LINK_CLEARANCE_H
#define QG_LINK_CLEARANCE_H

#include "baker/link/links.h"

/* The stacks of one block. */
typedef struct qg_grown {
    const uint32_t *first; /* by z, then x: an index into `extents`. NULL until it is grown. */
    const qg_extent *extents;
} qg_grown;

typedef struct qg_grower qg_grower;

typedef struct qg_clearance {
    int32_t x, z;     /* the least cell in range */
    uint32_t cells;   /* along a side of the range */
    uint32_t bits;    /* a block has 2^bits cells along a side */
    uint32_t across;  /* blocks along a side of the range */
    qg_grown *blocks; /* by z, then x */
    qg_grower *grower;
} qg_clearance;

/* Covers the window's middle tile and `range` cells around it; all beyond is solid. If memory runs
 * out, now or at any look, `arena` says so and more is solid. */
qg_clearance qg_clearance_make(const qg_window *window, int32_t range, const qg_bake_config *config,
                               qg_arena *arena);

static inline qg_stack qg_full_stack(void) {
    static const qg_extent full[2] = {{-QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT - 1},
                                      {QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT}};
    return full;
}

static inline bool qg_is_in_range(const qg_clearance *c, int32_t x, int32_t z) {
    return (uint32_t)(x - c->x) < c->cells && (uint32_t)(z - c->z) < c->cells;
}

/* Grows the block whose least cell is (i, k), counted from the least in range. */
qg_grown qg_grow_block(const qg_clearance *c, uint32_t i, uint32_t k);

/* The heights at which the feet cannot be in that cell: those strictly inside the extents. */
static inline qg_stack qg_blocked_in(const qg_clearance *c, uint32_t i, uint32_t k) {
    if (i >= c->cells || k >= c->cells) return qg_full_stack();
    const uint32_t mask = (1U << c->bits) - 1;
    qg_grown *block = &c->blocks[(k >> c->bits) * c->across + (i >> c->bits)];
    if (!block->first) *block = qg_grow_block(c, i & ~mask, k & ~mask);
    return block->extents + block->first[(k & mask) << c->bits | (i & mask)];
}

/* The same for a cell of the world. */
static inline qg_stack qg_blocked_at(const qg_clearance *c, int32_t x, int32_t z) {
    return qg_blocked_in(c, (uint32_t)(x - c->x), (uint32_t)(z - c->z));
}

/* A place in plan view, from the least cell in range, or a step between places. It is in fixed
 * point, so a rough look along a line takes only sums and shifts. */
typedef struct qg_peg {
    int32_t x, z;
} qg_peg;

enum { QG_PEG_BITS = 16, QG_PEG_CELL = 1 << QG_PEG_BITS };

static inline qg_peg qg_step_of(qg_point direction) {
    return (qg_peg){(int32_t)(direction.x * QG_PEG_CELL), (int32_t)(direction.z * QG_PEG_CELL)};
}

/* `p` is in the window. */
static inline qg_peg qg_peg_of(const qg_clearance *c, qg_point p) {
    return qg_step_of((qg_point){p.x - c->x, 0, p.z - c->z});
}

static inline qg_peg qg_peg_after(qg_peg from, qg_peg step, int32_t steps) {
    return (qg_peg){from.x + step.x * steps, from.z + step.z * steps};
}

static inline qg_stack qg_blocked_on(const qg_clearance *c, qg_peg peg) {
    return qg_blocked_in(c, (uint32_t)peg.x >> QG_PEG_BITS, (uint32_t)peg.z >> QG_PEG_BITS);
}

#endif
