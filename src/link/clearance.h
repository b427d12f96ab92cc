/* clearance.h: where in a window the body fits, at any height.
 *
 * Growing every solid by the body (its radius sideways, its height downward) shrinks the body to
 * the point between its feet (Lozano-Perez 1983). Sweeping the cylinder along a track is then a
 * walk along one line of cells. The radius is applied as erosion applies it, so a body can fly
 * through just the openings that it could walk through.
 *
 * Solids are grown a small square block at a time, when a cell of it is first looked at. */
#ifndef QG_CLEARANCE_H
#define QG_CLEARANCE_H

#include "link/links.h"

/* The stacks of one block. */
typedef struct qg_grown {
    const qg_extent *extents; /* NULL until it is grown */
    uint32_t stride;          /* from one cell's stack to the next; 0 if they are all one */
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
qg_clearance qg_clearance_make(const qg_window *window, int32_t range, const qg_measures *m,
                               qg_arena *arena);

static inline qg_stack qg_full_stack(void) {
    static const qg_extent full[2] = {{-QG_SKY, QG_SKY - 1}, {QG_SKY, QG_SKY}};
    return full;
}

static inline bool qg_is_in_range(const qg_clearance *c, qg_point p) {
    return p.x >= c->x && p.z >= c->z && p.x - c->x < c->cells && p.z - c->z < c->cells;
}

/* Grows the block whose least cell is (x, z). */
qg_grown qg_grow_block(qg_grower *grower, int32_t x, int32_t z);

/* The heights at which the feet cannot be in a cell: those strictly inside the extents. */
static inline qg_stack qg_blocked_at(const qg_clearance *c, int32_t x, int32_t z) {
    const uint32_t i = (uint32_t)(x - c->x), k = (uint32_t)(z - c->z), mask = (1U << c->bits) - 1;
    if (i >= c->cells || k >= c->cells) return qg_full_stack();
    qg_grown *block = &c->blocks[(k >> c->bits) * c->across + (i >> c->bits)];
    if (!block->extents)
        *block = qg_grow_block(c->grower, x - (int32_t)(i & mask), z - (int32_t)(k & mask));
    return block->extents + (size_t)((k & mask) << c->bits | (i & mask)) * block->stride;
}

#endif
