/* footing.h: the floor cell under each column that a polygon enters.
 *
 * A simplified outline reaches past its region's own cells, into columns that may hold several
 * storeys. So we start from the cell at one corner, and follow the floor's links, row by row. */
#ifndef QG_FOOTING_H
#define QG_FOOTING_H

#include "contour/outlines.h"

typedef struct qg_footing {
    int32_t top, end;                                  /* the rows from `top` up to `end` */
    int32_t first[QG_TILE_CELLS], last[QG_TILE_CELLS]; /* by row: the columns entered */
    uint32_t cells[QG_TILE_CELLS][QG_TILE_CELLS];      /* by row, then column */
} qg_footing;

/* `holds` has an entry for each of the tile's corners. */
void qg_footing_find(qg_footing *footing, const qg_floor *floor, const qg_tile *tile,
                     uint32_t polygon, const qg_foothold *holds);

/* Not a cell if the polygon does not enter the column. */
static inline uint32_t qg_footing_at(const qg_footing *f, int32_t x, int32_t z) {
    return z >= f->top && z < f->end && x >= f->first[z] && x <= f->last[z] ? f->cells[z][x]
                                                                            : QG_NONE;
}

#endif
