/* footing.h: the floor cell under each column that a polygon enters.
 *
 * A simplified outline reaches past its region's own cells, into columns that may hold several
 * storeys. So we start from the cell at one corner, and follow the floor's links, row by row. */
#ifndef QG_POLYGON_FOOTING_H
#define QG_POLYGON_FOOTING_H

#include "baker/contour/outlines.h"

typedef struct qg_footing {
    int32_t top, end;    /* the rows from `top` up to `end` */
    qg_height_grid grid; /* the columns entered in each, and their ground */
    uint32_t cells[QG_TILE_CELLS][QG_TILE_CELLS]; /* by row, then column */
} qg_footing;

/* `holds` has an entry for each of the tile's corners. */
void qg_footing_find(qg_footing *footing, const qg_floor *floor, const qg_tile *tile,
                     uint32_t polygon, const qg_corner_cell *holds);

/* How far below and above a cell's ground a surface may be, on its way over a step beside it. */
typedef struct qg_leeway {
    int32_t below, above;
} qg_leeway;

qg_leeway qg_leeway_at(const qg_floor *floor, uint32_t cell);

/* Gives the grid the leeway of every cell. */
void qg_footing_add_leeway(qg_footing *footing, const qg_floor *floor);

/* Not a cell if the polygon does not enter the column. */
static inline uint32_t qg_footing_at(const qg_footing *f, int32_t x, int32_t z) {
    return z >= f->top && z < f->end && x >= f->grid.first[z] && x <= f->grid.last[z]
               ? f->cells[z][x]
               : QG_NONE;
}

#endif
