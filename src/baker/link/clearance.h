/* clearance.h: says where the body fits, at any height, in a rectangle of a window's cells, which
 * is called its range. It is a table of the blocks of several tiles' solid columns
 * (solid_columns.h). A block is unpacked when it is first looked at, so a long range costs only as
 * much as is read of it. */
#ifndef QG_LINK_CLEARANCE_H
#define QG_LINK_CLEARANCE_H

#include "baker/link/links.h"

#define QG_PINCHED 0x80000000U /* above the place of any list */

/* What a pinched cell has besides its list of blocked heights. */
typedef struct qg_fine_detail {
    qg_column coarse; /* what it would be if it were not pinched */
    const qg_partial_extent *parts;
} qg_fine_detail;

/* In a pinched cell (pinches.h), the blocked list is what is blocked in all of its fine cells, and
 * the place of the solid one is QG_PINCHED plus the index of its detail. */
typedef struct qg_unpacked_block {
    const uint32_t *blocked_places, *solid_places; /* by z, then x; NULL until it is unpacked */
    const qg_extent *blocked, *solid;
    const qg_fine_detail *details;
} qg_unpacked_block;

typedef struct qg_clearance {
    int32_t x, z;          /* the least cell in range */
    uint32_t width, depth; /* of the range, in blocks along x and along z */
    /* By z, then x. There is one more row and column, which are blocked at every height, and stand
     * for all that is out of range. */
    qg_unpacked_block *blocks;
    const qg_column_block **packed; /* in the same order */
    qg_arena *arena;
} qg_clearance;

/* The range is the whole blocks that `cells` meets. Blocks are unpacked into `arena`. If memory
 * runs out, now or then, the arena says so, and what could not be unpacked is blocked. */
qg_clearance qg_clearance_make(const qg_window *window, qg_bounds cells, qg_arena *arena);

void qg_unpack_block(const qg_clearance *c, size_t index);

static inline bool qg_is_in_range(const qg_clearance *c, int32_t x, int32_t z) {
    return (uint32_t)(x - c->x) >> QG_BLOCK_BITS < c->width &&
           (uint32_t)(z - c->z) >> QG_BLOCK_BITS < c->depth;
}

typedef struct qg_cell {
    const qg_unpacked_block *block;
    uint32_t index;
} qg_cell;

/* These three take a cell that is counted from the least in range. */
static inline const qg_unpacked_block *qg_block_in(const qg_clearance *c, uint32_t i, uint32_t k) {
    const uint32_t column = i >> QG_BLOCK_BITS, row = k >> QG_BLOCK_BITS,
                   index = (row < c->depth ? row : c->depth) * (c->width + 1) +
                           (column < c->width ? column : c->width);
    const qg_unpacked_block *block = &c->blocks[index];
    if (!block->blocked_places) qg_unpack_block(c, index);
    return block;
}

static inline qg_cell qg_cell_of_block(const qg_unpacked_block *block, uint32_t i, uint32_t k) {
    return (qg_cell){block, k % QG_BLOCK_CELLS * QG_BLOCK_CELLS + i % QG_BLOCK_CELLS};
}

static inline qg_cell qg_cell_in(const qg_clearance *c, uint32_t i, uint32_t k) {
    return qg_cell_of_block(qg_block_in(c, i, k), i, k);
}

/* Takes a cell of the world. */
static inline qg_cell qg_cell_at(const qg_clearance *c, int32_t x, int32_t z) {
    return qg_cell_in(c, (uint32_t)(x - c->x), (uint32_t)(z - c->z));
}

static inline bool qg_is_pinched(qg_cell cell) {
    return cell.block->solid_places[cell.index] >= QG_PINCHED;
}

static inline const qg_fine_detail *qg_detail_of(qg_cell cell) {
    return &cell.block->details[cell.block->solid_places[cell.index] - QG_PINCHED];
}

static inline qg_extent_list qg_blocked_in(qg_cell cell) {
    return cell.block->blocked + cell.block->blocked_places[cell.index];
}

static inline qg_column qg_column_of(qg_cell cell) {
    return (qg_column){qg_is_pinched(cell)
                           ? qg_detail_of(cell)->coarse.solid
                           : cell.block->solid + cell.block->solid_places[cell.index],
                       qg_blocked_in(cell)};
}

static inline qg_column qg_column_at(const qg_clearance *c, int32_t x, int32_t z) {
    return qg_column_of(qg_cell_at(c, x, z));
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

static inline qg_cell qg_cell_on(const qg_clearance *c, qg_march_point point) {
    return qg_cell_in(c, (uint32_t)point.x >> QG_MARCH_BITS, (uint32_t)point.z >> QG_MARCH_BITS);
}

static inline qg_column qg_column_on(const qg_clearance *c, qg_march_point point) {
    return qg_column_of(qg_cell_on(c, point));
}

static inline qg_extent_list qg_blocked_on(const qg_clearance *c, qg_march_point point) {
    return qg_blocked_in(qg_cell_on(c, point));
}

static inline bool qg_is_pinched_on(const qg_clearance *c, qg_march_point point) {
    return qg_is_pinched(qg_cell_on(c, point));
}

/* Does what qg_fine_top_under_feet() does, in a cell that is pinched. */
int32_t qg_top_in_pinch(qg_cell cell, qg_march_point point, int32_t y);

/* Returns the top of the dilated solid that is below feet at height `y`, or that contains them. */
static inline int32_t qg_top_under_feet(const qg_clearance *c, qg_march_point point, int32_t y) {
    return qg_extents_top(qg_blocked_on(c, point), y - 1);
}

/* The same, to the fine cell. */
static inline int32_t qg_fine_top_under_feet(const qg_clearance *c, qg_march_point point,
                                             int32_t y) {
    const qg_cell cell = qg_cell_on(c, point);
    return qg_is_pinched(cell) ? qg_top_in_pinch(cell, point, y)
                               : qg_extents_top(qg_blocked_in(cell), y - 1);
}

/* Marches the feet through the points that are `first` to `last` steps from `origin`. They start at
 * `feet->low`, which is raised over each solid that they meet. Returns the first step at which that
 * takes them above `feet->high`, or else the first step that was not taken. The march only samples
 * the line, so it can propose a crossing but not prove one. */
static inline int32_t qg_march(const qg_clearance *c, qg_march_point origin, qg_march_point step,
                               int32_t first, int32_t last, qg_extent *feet) {
    int32_t i = first;
    for (; i <= last; i++) {
        feet->low = qg_max(feet->low,
                           qg_fine_top_under_feet(c, qg_march_advance(origin, step, i), feet->low));
        if (feet->low > feet->high) break;
    }
    return i;
}

#endif
