/* grid_mapping.h: a heightmap's or a voxel grid's lines along one axis, laid over the bake's cells.
 *
 *     lines      |         |         |        A stripe lies between two lines. Each line is
 *     cells    |---|---|---|---|---|---|      snapped from its own number, as a vertex is from its
 *                                             position, so all tiles agree on where it is.      */
#ifndef QG_TERRAIN_GRID_MAPPING_H
#define QG_TERRAIN_GRID_MAPPING_H

#include "baker/voxel/tile_input.h"
#include "base/arena.h"
#include "runtime/mesh/address.h"

enum { QG_FARTHEST_SUBCELL = (QG_FARTHEST_TILE - 1) * QG_TILE_CELLS * QG_SUBCELLS };

typedef struct qg_grid_mapping {
    double origin, spacing; /* subcells */
    uint32_t stripes;
} qg_grid_mapping;

/* Checks and makes a grid mapping, from metres. An error opens with `what` and `item`. */
qg_status qg_grid_mapping_make(qg_grid_mapping *grid_mapping, float origin, float spacing,
                               uint32_t stripes, qg_scale scale, const char *what, size_t item,
                               qg_error *err);

static inline int32_t qg_grid_mapping_line(const qg_grid_mapping *grid_mapping, uint32_t line) {
    return qg_round(grid_mapping->origin + line * grid_mapping->spacing);
}

/* Some neighbouring stripes of a grid mapping. Stripe i of these runs from lines[i] to lines[i +
 * 1]. */
typedef struct qg_stripes {
    uint32_t first, count;
    const int32_t *lines; /* subcells */
} qg_stripes;

/* The stripes that enter `cells` cells from `cell` on, and up to `spare` more on each side of them.
 * If memory runs out, `arena` says so and there are none. */
qg_stripes qg_grid_mapping_cut(const qg_grid_mapping *grid_mapping, int32_t cell, int32_t cells,
                               uint32_t spare, qg_arena *arena);

/* Numbers from `first` up to `end`. */
typedef struct qg_run {
    int32_t first, end;
} qg_run;

/* The cells that a range of subcells enters, on a grid of `cells` cells from `cell` on. */
static inline qg_run qg_cells_entered(int32_t low, int32_t high, int32_t cell, int32_t cells) {
    return (qg_run){qg_max((low >> QG_SUBCELL_BITS) - cell, 0),
                    qg_min(((high - 1) >> QG_SUBCELL_BITS) + 1 - cell, cells)};
}

/* The stripes that touch a range of subcells, its ends included. */
qg_run qg_stripes_touched(const qg_stripes *stripes, int32_t low, int32_t high);

#endif
