/* kernel_fit.h: how well does a flat triangle fit a grid of heights? */
#ifndef QG_VOXEL_KERNEL_FIT_H
#define QG_VOXEL_KERNEL_FIT_H

#include "base/geometry.h"

#define QG_NO_GROUND (-QG_HEIGHT_LIMIT)

/* A tile's heights in height units, by z and then x. Row z is known from `first[z]` to `last[z]`.
 */
typedef struct qg_height_grid {
    int32_t first[QG_TILE_CELLS], last[QG_TILE_CELLS];
    int32_t ground[QG_TILE_CELLS + 1][QG_TILE_CELLS]; /* a row to spare; may be QG_NO_GROUND */
    /* If `has_leeway`, a surface that is no more than this below or above the ground is right. */
    bool has_leeway;
    int32_t below[QG_TILE_CELLS + 1][QG_TILE_CELLS], above[QG_TILE_CELLS + 1][QG_TILE_CELLS];
} qg_height_grid;

typedef struct qg_plane {
    double y, per_x, per_z; /* y is at the tile's origin; the slopes are per subcell */
} qg_plane;

/* A triangle over the cells from `low` to `high`. It holds the centre of the cell (x, z) if each
 * edge's `at_origin` + x * `per_x` + z * `per_z` is positive. */
typedef struct qg_facet {
    qg_fixed low, high;
    int32_t at_origin[3], per_x[3], per_z[3];
    qg_plane plane;
} qg_facet;

typedef struct qg_fit {
    int32_t cells, sum; /* how many it holds, and by how much it is above them all */
    int32_t most, x, z; /* the greatest error that the leeway does not excuse, and its first cell */
} qg_fit;

#endif
