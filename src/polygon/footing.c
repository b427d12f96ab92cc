#include "polygon/footing.h"

/* Widens each row that the edge from `a` to `b` passes through. Both are in cells, `a` first in z.
 */
static void widen_rows(qg_footing *f, qg_fixed a, qg_fixed b) {
    const int32_t rows = b.z - a.z, per_row = b.x - a.x;
    for (int32_t z = a.z, x = a.x * rows; z < b.z; z++, x += per_row) { /* x is in 1/rows cell */
        f->first[z] = qg_min(f->first[z], qg_min(x, x + per_row) / rows);
        f->last[z] = qg_max(f->last[z], (qg_max(x, x + per_row) + rows - 1) / rows - 1);
    }
}

/* Finds the columns that the polygon enters, and returns a corner on top of its first row. */
static uint32_t find_columns(qg_footing *f, const qg_tile *tile, uint32_t polygon) {
    const uint32_t first = tile->first_corner[polygon], end = tile->first_corner[polygon + 1];
    uint32_t top = first;
    f->end = 0;
    for (uint32_t c = first; c < end; c++) {
        if (tile->corner_z[c] < tile->corner_z[top]) top = c;
        f->end = qg_max(f->end, tile->corner_z[c]);
    }
    f->top = tile->corner_z[top];
    for (int32_t z = f->top; z < f->end; z++) {
        f->first[z] = QG_TILE_CELLS;
        f->last[z] = -1;
    }
    for (uint32_t c = first, before = end - 1; c < end; before = c++) {
        const qg_fixed a = {tile->corner_x[before], 0, tile->corner_z[before]};
        const qg_fixed b = {tile->corner_x[c], 0, tile->corner_z[c]};
        widen_rows(f, a.z < b.z ? a : b, a.z < b.z ? b : a);
    }
    return top;
}

static uint32_t step(const qg_floor *floor, uint32_t cell, int direction) {
    return qg_is_cell(cell) ? qg_next(floor, cell, direction) : QG_NONE;
}

/* Walks round a corner, one way, to the cell in another quarter. QG_NONE if no polygon could. */
static uint32_t walk_round(const qg_floor *floor, qg_foothold at, int quarter, bool leftward) {
    while (at.quarter != quarter) {
        at.cell = qg_next(floor, at.cell, (at.quarter + (leftward ? 2 : 3)) & 3);
        at.quarter = (at.quarter + (leftward ? 1 : 3)) & 3;
        if (!qg_is_cell(at.cell) || floor->grade[at.cell] > QG_MARGIN) return QG_NONE;
    }
    return at.cell;
}

/* The shorter way round is tried first. */
static uint32_t cell_in_quarter(const qg_floor *floor, qg_foothold hold, int quarter) {
    const bool leftward = ((quarter - hold.quarter) & 3) < 3;
    const uint32_t cell = walk_round(floor, hold, quarter, leftward);
    return cell != QG_NONE ? cell : walk_round(floor, hold, quarter, !leftward);
}

static void lay_row(qg_footing *f, const qg_floor *floor, int32_t z, int32_t from, uint32_t start) {
    uint32_t *row = f->cells[z], cell = row[from] = start;
    for (int32_t x = from - 1; x >= f->first[z]; x--) row[x] = cell = step(floor, cell, QG_WEST);
    cell = start;
    for (int32_t x = from + 1, last = f->last[z]; x <= last; x++)
        row[x] = cell = step(floor, cell, QG_EAST);
}

void qg_footing_find(qg_footing *f, const qg_floor *floor, const qg_tile *tile, uint32_t polygon,
                     const qg_foothold *holds) {
    const uint32_t corner = find_columns(f, tile, polygon);
    int32_t x = qg_min(tile->corner_x[corner], f->last[f->top]);
    const int quarter = x == tile->corner_x[corner] ? QG_SOUTH : QG_WEST;
    lay_row(f, floor, f->top, x, cell_in_quarter(floor, holds[corner], quarter));
    for (int32_t z = f->top + 1; z < f->end; z++) { /* a convex polygon's rows overlap */
        x = qg_max(f->first[z], f->first[z - 1]);
        lay_row(f, floor, z, x, step(floor, f->cells[z - 1][x], QG_SOUTH));
    }
}
