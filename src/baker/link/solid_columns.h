/* solid_columns.h: what fills a tile's air, and so what is left of it. It is all that pass 1 leaves
 * for pass 2 beside the polygons, and several rows of tiles hold theirs at once, so it is kept
 * small: a cell that is like the one before it, or the one beside it in the row before, shares that
 * one's stack.
 */
#ifndef QG_LINK_SOLID_COLUMNS_H
#define QG_LINK_SOLID_COLUMNS_H

#include "baker/voxel/spans.h"

typedef struct qg_extent {
    int32_t low, high; /* height units */
} qg_extent;

/* One cell's disjoint extents, from the lowest up. The list ends with QG_STACK_END, which is above
 * every height, so a search upward needs no other test for the end. */
typedef const qg_extent *qg_stack;

#define QG_STACK_END ((qg_extent){QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT})

static inline qg_stack qg_empty_stack(void) {
    static const qg_extent end = {QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT};
    return &end;
}

/* Adds an extent, which starts no lower than the last, to the list from `first` up to `end`.
 * Returns its new end. */
static inline qg_extent *qg_stack_add(const qg_extent *first, qg_extent *end, qg_extent e) {
    if (end == first || e.low >= end[-1].high) {
        *end = e;
        return end + 1;
    }
    end[-1].high = qg_max(end[-1].high, e.high);
    return end;
}

/* True if a stack has an extent that reaches between two heights. */
static inline bool qg_stack_meets(qg_stack stack, int32_t low, int32_t high) {
    while (stack->high < low) stack++;
    return stack->low <= high;
}

/* The top of the highest extent that starts at or below `y`, or -QG_HEIGHT_LIMIT. */
static inline int32_t qg_stack_top(qg_stack stack, int32_t y) {
    int32_t top = -QG_HEIGHT_LIMIT;
    for (; stack->low <= y; stack++) top = stack->high;
    return top;
}

/* A stack for each cell of a tile. All three are NULL if every stack is empty. */
typedef struct qg_stacks {
    const uint8_t *row_of; /* by z: a row of `first`; a row that is like the last shares it */
    const uint32_t *first; /* by row, then x: an index into `extents` */
    const qg_extent *extents;
} qg_stacks;

/* A cell's number is z * QG_TILE_CELLS + x. This gives its entry of `first`. */
static inline const uint32_t *qg_stacks_entry(const qg_stacks *stacks, uint32_t cell) {
    return stacks->first + ((size_t)stacks->row_of[cell >> QG_TILE_BITS] << QG_TILE_BITS) +
           (cell & (QG_TILE_CELLS - 1));
}

static inline qg_stack qg_stack_at(const qg_stacks *stacks, uint32_t cell) {
    return stacks->first ? stacks->extents + *qg_stacks_entry(stacks, cell) : qg_empty_stack();
}

typedef struct qg_solid_columns {
    qg_arena memory;
    qg_stacks solid;     /* the spans */
    qg_stacks slippery;  /* the spans of faces that cannot be climbed */
    qg_stacks forbidden; /* where the feet would put the body in a volume that forbids links */
} qg_solid_columns;

/* Fills `air`, whose arena is ready. False if memory runs out. */
bool qg_solid_columns_build(const qg_tile_input *scene, const qg_spans *spans,
                            const qg_bake_config *config, qg_solid_columns *air, qg_arena *arena,
                            qg_arena *scratch);

#endif
