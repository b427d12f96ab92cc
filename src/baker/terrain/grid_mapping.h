/* grid_mapping.h: maps the grid lines of a heightmap or a voxel grid, along one axis, onto the
 * bake's cells. The two grids need share neither origin nor spacing.
 *
 *     lines      |         |         |
 *     cells    |---|---|---|---|---|---|
 *
 * An interval is the space between two neighbouring lines. Each line's position is computed from
 * its own index and then snapped to fixed point, as a vertex is, so all tiles agree on where it
 * is. */
#ifndef QG_TERRAIN_GRID_MAPPING_H
#define QG_TERRAIN_GRID_MAPPING_H

#include "baker/voxel/tile_input.h"
#include "base/arena.h"
#include "runtime/mesh/address.h"

enum { QG_FARTHEST_SUBCELL = (QG_FARTHEST_TILE - 1) * QG_TILE_CELLS * QG_SUBCELLS };

typedef struct qg_grid_mapping {
    double origin, spacing; /* subcells */
    uint32_t intervals;
} qg_grid_mapping;

/* Makes a mapping from an origin and a spacing in metres. Fails if either is not finite, if the
 * spacing is too fine, or if the grid leaves the world. The error begins with `what` and `item`,
 * as in "heightmap 2". */
qg_status qg_grid_mapping_make(qg_grid_mapping *grid_mapping, float origin, float spacing,
                               uint32_t intervals, qg_scale scale, const char *what, size_t item,
                               qg_error *err);

/* Returns the position of a grid line, in subcells. */
static inline int32_t qg_grid_mapping_line(const qg_grid_mapping *grid_mapping, uint32_t line) {
    return qg_round(grid_mapping->origin + line * grid_mapping->spacing);
}

/* Consecutive intervals of a mapping. The i-th of them runs from lines[i] to lines[i + 1]. */
typedef struct qg_grid_intervals {
    uint32_t first, count;
    const int32_t *lines; /* subcells */
} qg_grid_intervals;

/* Returns the intervals that overlap `cells` cells from `cell` on, and up to `spare` more on
 * each side. If memory runs out, it returns none and `arena` is marked as failed. */
qg_grid_intervals qg_grid_mapping_clip(const qg_grid_mapping *grid_mapping, int32_t cell,
                                       int32_t cells, uint32_t spare, qg_arena *arena);

/* The indices from `first` up to, but not including, `end`. */
typedef struct qg_grid_range {
    int32_t first, end;
} qg_grid_range;

/* Returns the cells that a range of subcells overlaps, on a grid of `cells` cells that starts at
 * `cell`. They are counted from that start. */
static inline qg_grid_range qg_cells_overlapped(int32_t low, int32_t high, int32_t cell,
                                                int32_t cells) {
    return (qg_grid_range){qg_max((low >> QG_SUBCELL_BITS) - cell, 0),
                           qg_min(((high - 1) >> QG_SUBCELL_BITS) + 1 - cell, cells)};
}

/* Returns the intervals that touch a range of subcells, its ends included. */
qg_grid_range qg_intervals_touched(const qg_grid_intervals *intervals, int32_t low, int32_t high);

#endif
