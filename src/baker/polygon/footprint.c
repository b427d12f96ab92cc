/* footprint.c: scan-converts a convex polygon to find the columns that it enters, and then fills
 * them with floor cells, each reached from a neighbour that is known already. */
#include "baker/polygon/footprint.h"

/* Returns a corner in fine cells, of which it is always a whole number. */
static qg_fixed fine_corner(const qg_tile_draft *tile, uint32_t corner) {
    return (qg_fixed){tile->corner_x[corner] / QG_FINE_SUBCELLS, 0,
                      tile->corner_z[corner] / QG_FINE_SUBCELLS};
}

/* Widens each row that the edge from `a` to `b` passes through. `a` comes first in z. */
static void widen_rows(qg_footprint *f, qg_fixed a, qg_fixed b) {
    if (a.z == b.z) return;
    /* Positions along x are in cells, with 32 bits of fraction. One that is not on a cell's border
     * is at least 2^-11 from it, so a nudge of 2^-16 outweighs the rounding. */
    const int64_t one = (INT64_C(1) << 32) / QG_FINE, nudge = 1 << 16;
    const int64_t per_z = (int64_t)((double)(b.x - a.x) / (b.z - a.z) * (double)one);
    int64_t x = a.x * one;
    for (int32_t row = a.z / QG_FINE; row * QG_FINE < b.z; row++) {
        const int64_t end = a.x * one + per_z * (qg_min((row + 1) * QG_FINE, b.z) - a.z);
        f->grid.first[row] =
            qg_min(f->grid.first[row], (int32_t)(((per_z < 0 ? end : x) + nudge) >> 32));
        f->grid.last[row] =
            qg_max(f->grid.last[row], (int32_t)(((per_z < 0 ? x : end) - nudge) >> 32));
        x = end;
    }
}

/* Finds the columns that the polygon enters, and returns a corner on top of its first row. */
static uint32_t find_columns(qg_footprint *f, const qg_tile_draft *tile, uint32_t polygon) {
    const uint32_t first = tile->first_corner[polygon], end = tile->first_corner[polygon + 1];
    uint32_t top = first;
    f->end = 0;
    for (uint32_t c = first; c < end; c++) {
        if (tile->corner_z[c] < tile->corner_z[top]) top = c;
        f->end = qg_max(f->end, (tile->corner_z[c] + QG_SUBCELLS - 1) / QG_SUBCELLS);
    }
    f->top = tile->corner_z[top] / QG_SUBCELLS;
    for (int32_t z = f->top; z < f->end; z++) {
        f->grid.first[z] = QG_TILE_CELLS;
        f->grid.last[z] = -1;
    }
    for (uint32_t c = first, before = end - 1; c < end; before = c++) {
        const qg_fixed a = fine_corner(tile, before), b = fine_corner(tile, c);
        widen_rows(f, a.z < b.z ? a : b, a.z < b.z ? b : a);
    }
    return top;
}

/* Walks round a corner, one way, to the cell in another quarter. QG_NONE if no polygon could. */
static uint32_t walk_round(const qg_floor *floor, qg_fixed corner, qg_corner_cell at, int quarter,
                           bool leftward) {
    while (at.quarter != quarter) {
        at = qg_turn_about(floor, at, corner.x, corner.z, leftward);
        if (qg_cell_class(floor, at.cell) > QG_MARGIN) return QG_NONE;
    }
    return at.cell;
}

/* Returns the cell in another quarter of the same corner. The shorter way round is tried first. */
static uint32_t cell_in_quarter(const qg_floor *floor, qg_fixed corner, qg_corner_cell own_cell,
                                int quarter) {
    const bool leftward = ((quarter - own_cell.quarter) & 3) < 3;
    const uint32_t cell = walk_round(floor, corner, own_cell, quarter, leftward);
    return cell != QG_NONE ? cell : walk_round(floor, corner, own_cell, quarter, !leftward);
}

/* Lays the rows out one after another, and makes the arrays. Returns false if memory runs out. */
static bool make_arrays(qg_footprint *f, qg_arena *arena) {
    qg_height_grid *g = &f->grid;
    int32_t count = 0;
    for (int32_t z = f->top; z < f->end; z++) {
        g->offset[z] = count - g->first[z];
        count += g->last[z] + 1 - g->first[z];
    }
    f->count = (uint32_t)count;
    f->cells = QG_NEW(arena, uint32_t, f->count);
    g->ground = QG_NEW(arena, int32_t, f->count + QG_MAX_LANES);
    g->below = g->above = NULL;
    return !arena->failed;
}

static void set_cell(const qg_footprint *f, const qg_floor *floor, int32_t index, uint32_t cell) {
    f->cells[index] = cell;
    f->grid.ground[index] = floor->ground[qg_slot(cell)];
}

/* Walks out to the ends of a row whose cells from `first` to `last` are known. */
static void finish_row(const qg_footprint *f, const qg_floor *floor, int32_t z, int32_t first,
                       int32_t last) {
    const int32_t row = f->grid.offset[z];
    for (int32_t i = row + first, end = row + f->grid.first[z]; i > end; i--)
        set_cell(f, floor, i - 1, qg_neighbour(floor, f->cells[i], QG_WEST));
    for (int32_t i = row + last, end = row + f->grid.last[z]; i < end; i++)
        set_cell(f, floor, i + 1, qg_neighbour(floor, f->cells[i], QG_EAST));
}

bool qg_footprint_find(qg_footprint *f, const qg_floor *floor, const qg_tile_draft *tile,
                       uint32_t polygon, const qg_corner_cell *corner_cells, qg_arena *arena) {
    const uint32_t corner = find_columns(f, tile, polygon);
    if (!make_arrays(f, arena)) return false;
    /* Start in the first row, from the cell that is south-east or south-west of a corner. */
    const int32_t start = qg_min(tile->corner_x[corner] / QG_SUBCELLS, f->grid.last[f->top]);
    const int quarter = start == tile->corner_x[corner] / QG_SUBCELLS ? QG_SOUTH : QG_WEST;
    set_cell(f, floor, f->grid.offset[f->top] + start,
             cell_in_quarter(floor, fine_corner(tile, corner), corner_cells[corner], quarter));
    finish_row(f, floor, f->top, start, start);
    for (int32_t z = f->top + 1; z < f->end; z++) { /* a convex polygon's rows overlap */
        const int32_t first = qg_max(f->grid.first[z], f->grid.first[z - 1]);
        const int32_t last = qg_min(f->grid.last[z], f->grid.last[z - 1]);
        const int32_t row = f->grid.offset[z], north = f->grid.offset[z - 1];
        for (int32_t x = first; x <= last; x++)
            set_cell(f, floor, row + x, qg_neighbour(floor, f->cells[north + x], QG_SOUTH));
        finish_row(f, floor, z, first, last);
    }
    return true;
}

static qg_step_tolerance tolerance_among(int32_t ground, int32_t a, int32_t b, int32_t c,
                                         int32_t d) {
    const int32_t down = ground - qg_min(qg_min(a, b), qg_min(c, d));
    const int32_t up = qg_max(qg_max(a, b), qg_max(c, d)) - ground;
    return (qg_step_tolerance){qg_max(down, 0) * 3 >> 2, qg_max(up, 0) * 3 >> 2};
}

qg_step_tolerance qg_step_tolerance_at(const qg_floor *floor, uint32_t cell) {
    int32_t beside[4];
    for (int d = 0; d < 4; d++) {
        const uint32_t next = qg_neighbour(floor, cell, d);
        beside[d] = floor->ground[qg_slot(qg_is_cell(next) ? next : cell)];
    }
    return tolerance_among(floor->ground[qg_slot(cell)], beside[0], beside[1], beside[2],
                           beside[3]);
}

static void set_tolerance(const qg_height_grid *grid, int32_t index, qg_step_tolerance tolerance) {
    grid->below[index] = tolerance.below;
    grid->above[index] = tolerance.above;
}

/* Sets the tolerances of the cells from `first` up to `end` of row `z`, whose neighbours are all in
 * the grid. */
static void set_inner_tolerances(const qg_height_grid *g, int32_t z, int32_t first, int32_t end) {
    const int32_t *ground = g->ground;
    const int32_t row = g->offset[z], north = g->offset[z - 1], south = g->offset[z + 1];
    for (int32_t x = first; x < end; x++)
        set_tolerance(g, row + x,
                      tolerance_among(ground[row + x], ground[row + x - 1], ground[row + x + 1],
                                      ground[north + x], ground[south + x]));
}

bool qg_footprint_add_tolerances(qg_footprint *f, const qg_floor *floor, qg_arena *arena) {
    qg_height_grid *g = &f->grid;
    int32_t *both = QG_NEW(arena, int32_t, 2 * (size_t)f->count + QG_MAX_LANES);
    if (!both) return false;
    g->below = both;
    g->above = both + f->count;
    for (int32_t z = f->top; z < f->end; z++) {
        int32_t first = g->last[z] + 1, end = first; /* of the inner cells */
        if (z > f->top && z + 1 < f->end) {
            first = qg_max(g->first[z] + 1, qg_max(g->first[z - 1], g->first[z + 1]));
            end = qg_max(first, qg_min(g->last[z], qg_min(g->last[z - 1], g->last[z + 1]) + 1));
            set_inner_tolerances(g, z, first, end);
        }
        /* On the polygon's boundary, the neighbours are found through the floor. */
        const int32_t row = g->offset[z];
        for (int32_t i = row + g->first[z]; i < row + first; i++)
            set_tolerance(g, i, qg_step_tolerance_at(floor, f->cells[i]));
        for (int32_t i = row + end; i <= row + g->last[z]; i++)
            set_tolerance(g, i, qg_step_tolerance_at(floor, f->cells[i]));
    }
    return true;
}
