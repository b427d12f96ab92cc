/* air.h: where in a tile the body fits, at any height. It is what pass 1 leaves for pass 2.
 *
 * Growing every solid by the body (its radius sideways, its height downward) shrinks the body to
 * the point between its feet (Lozano-Perez 1983). Sweeping the cylinder along a track is then a
 * walk along one line of cells. The radius is applied as erosion applies it, so a body can fly
 * through just the openings that it could walk through. */
#ifndef QG_AIR_H
#define QG_AIR_H

#include "voxel/spans.h"

typedef struct qg_extent {
    int32_t low, high; /* ticks */
} qg_extent;

/* A sorted list of disjoint extents for each cell of a grid. */
typedef struct qg_stacks {
    uint32_t *first; /* by cell, with one more at the end */
    qg_extent *extents;
} qg_stacks;

/* Each is QG_TILE_CELLS square. */
typedef struct qg_air {
    qg_arena memory;
    qg_stacks blocked;  /* the feet cannot be strictly inside these */
    qg_stacks solid;    /* the spans themselves */
    qg_stacks slippery; /* the spans of faces that cannot be climbed; `first` is NULL if none */
} qg_air;

/* Fills `air`, whose arena is ready. False if memory runs out. */
bool qg_air_build(const qg_scenery *scene, const qg_spans *spans, const qg_measures *m, qg_air *air,
                  qg_arena *arena, qg_arena *scratch);

/* One cell's list. */
typedef struct qg_stack {
    const qg_extent *first, *end;
} qg_stack;

static inline qg_stack qg_stack_at(const qg_stacks *stacks, uint32_t cell) {
    if (!stacks->first) return (qg_stack){0};
    return (qg_stack){stacks->extents + stacks->first[cell],
                      stacks->extents + stacks->first[cell + 1]};
}

/* True if a stack has an extent that reaches between two heights. */
static inline bool qg_stack_meets(qg_stack stack, int32_t low, int32_t high) {
    for (const qg_extent *e = stack.first; e != stack.end; e++)
        if (e->high >= low) return e->low <= high;
    return false;
}

/* The top of the highest extent that starts at or below `y`, or -QG_SKY. */
static inline int32_t qg_stack_top(qg_stack stack, int32_t y) {
    int32_t top = -QG_SKY;
    for (const qg_extent *e = stack.first; e != stack.end && e->low <= y; e++) top = e->high;
    return top;
}

#endif
