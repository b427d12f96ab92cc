/* footprint.h: a polygon's footprint, which is the floor cell under it in each column that it
 * enters. The height stage reads the ground from it.
 *
 * A simplified outline reaches past its region's own cells, into columns that may have several
 * storeys. To find the right one, we start from the cell at one corner and go from neighbour to
 * neighbour, row by row. */
#ifndef QG_POLYGON_FOOTPRINT_H
#define QG_POLYGON_FOOTPRINT_H

#include "baker/contour/outlines.h"

typedef struct qg_footprint {
    int32_t top, end;       /* the rows from `top` up to `end` */
    qg_height_grid grid;    /* the columns entered in each, and their ground */
    uint32_t count, *cells; /* in the order of the grid's arrays */
} qg_footprint;

/* Finds the footprint of one polygon. `corner_cells` has an entry for each of the tile's
 * corners. Its arrays are made in `arena`. Returns false if memory runs out. */
bool qg_footprint_find(qg_footprint *footprint, const qg_floor *floor, const qg_tile_draft *tile,
                       uint32_t polygon, const qg_corner_cell *corner_cells, qg_arena *arena);

/* How far below and above a cell's ground a surface may be, in height units, on its way over a
 * step beside it. */
typedef struct qg_step_tolerance {
    int32_t below, above;
} qg_step_tolerance;

/* Returns three quarters of the way to a cell's lowest neighbour, and to its highest. */
qg_step_tolerance qg_step_tolerance_at(const qg_floor *floor, uint32_t cell);

/* Fills in the step tolerance of every cell of the footprint's grid. Returns false if memory runs
 * out. */
bool qg_footprint_add_tolerances(qg_footprint *footprint, const qg_floor *floor, qg_arena *arena);

/* Returns the footprint's cell at (x, z). The result fails qg_is_cell() if the polygon does not
 * enter that column. */
static inline uint32_t qg_footprint_at(const qg_footprint *f, int32_t x, int32_t z) {
    return z >= f->top && z < f->end && x >= f->grid.first[z] && x <= f->grid.last[z]
               ? f->cells[f->grid.offset[z] + x]
               : QG_NONE;
}

#endif
