/* fine_cells.h: where whole cells are too coarse, a cell is divided into 4 by 4 fine cells. A set
 * of one cell's fine cells is a mask of 16 bits, numbered by z and then x:
 *
 *        0  1  2  3     +--> x
 *        4  5  6  7     |
 *        8  9 10 11     z
 *       12 13 14 15                                                                         */
#ifndef QG_VOXEL_FINE_CELLS_H
#define QG_VOXEL_FINE_CELLS_H

#include "base/geometry.h"

enum {
    QG_FINE_BITS = 2,
    QG_FINE = 1 << QG_FINE_BITS,              /* fine cells along a cell's side */
    QG_FINE_SUBCELLS = QG_SUBCELLS / QG_FINE, /* subcells along a fine cell's side */
    QG_TILE_FINE = QG_TILE_CELLS * QG_FINE,   /* fine cells along a tile's side */
    QG_WHOLE_CELL = 0xffff,                   /* the mask of all sixteen */
    QG_FINE_ROW = 0xf                         /* the mask of the first row */
};

/* A body fits where a fine cell's centre is the radius, less this many cells, from every solid fine
 * cell. Solids are rasterized conservatively, so they seem up to 0.354 cells nearer than they are.
 * The allowance is below 0.375, so that no opening 0.75 cells narrower than the body is passed. */
#define QG_FINE_ALLOWANCE 0.35

/* Returns the mask of the fine cell at (x, z), which are in fine cells from any cell's corner. */
static inline uint32_t qg_fine_bit(int32_t x, int32_t z) {
    return 1U << ((z & (QG_FINE - 1)) * QG_FINE + (x & (QG_FINE - 1)));
}

/* Returns the mask of the fine cells along the side of a cell that faces a direction. */
static inline uint32_t qg_fine_side(int direction) {
    static const uint16_t sides[4] = {0x8888, 0x000f, 0x1111, 0xf000};
    return sides[direction];
}

/* Returns true if `mask` and `beside`, the mask of the next cell in a direction, have fine cells
 * that share a side. */
static inline bool qg_masks_touch(uint32_t mask, uint32_t beside, int direction) {
    const int across = (QG_FINE - 1) * (qg_step_x(direction) + QG_FINE * qg_step_z(direction));
    mask &= qg_fine_side(direction);
    return ((across > 0 ? mask >> across : mask << -across) & beside) != 0;
}

/* Returns the fine cells whose interiors a convex outline enters, within the cell (x, z) of the
 * world. The outline runs counter-clockwise seen from above, and may have no area. `columns` and
 * `rows` are the fine cells that its bounding box covers, as a bit for each. */
uint32_t qg_outline_mask(const qg_fixed *corners, uint32_t count, int32_t x, int32_t z,
                         uint32_t columns, uint32_t rows);

/* Returns a bit for each of the fine cells along one axis of `cell` that the subcells from `low` up
 * to `high` enter. */
static inline uint32_t qg_fine_range(int32_t low, int32_t high, int32_t cell) {
    const int32_t first = qg_max(low - cell * QG_SUBCELLS, 0) / QG_FINE_SUBCELLS;
    const int32_t end = qg_min(high - cell * QG_SUBCELLS, QG_SUBCELLS) + QG_FINE_SUBCELLS - 1;
    if (first >= QG_FINE || end < QG_FINE_SUBCELLS) return 0;
    return ((1U << end / QG_FINE_SUBCELLS) - 1) >> first << first;
}

#endif
