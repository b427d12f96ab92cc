/* height_fit.h: the data of the kernel that measures how well a plane fits a grid of
 * ground heights. baker/polygon/heights.c uses it to choose where a surface needs another point. */
#ifndef QG_VOXEL_HEIGHT_FIT_H
#define QG_VOXEL_HEIGHT_FIT_H

#include "base/geometry.h"

#define QG_NO_GROUND (-QG_HEIGHT_LIMIT)

/* A tile's heights in height units, by z and then x. Row z is known from `first[z]` to `last[z]`.
 */
typedef struct qg_height_grid {
    int32_t first[QG_TILE_CELLS], last[QG_TILE_CELLS];
    int32_t ground[QG_TILE_CELLS + 1][QG_TILE_CELLS]; /* a row to spare; may be QG_NO_GROUND */
    /* If `has_tolerance`, a surface that is no more than this below or above the ground is right.
     */
    bool has_tolerance;
    int32_t below[QG_TILE_CELLS + 1][QG_TILE_CELLS], above[QG_TILE_CELLS + 1][QG_TILE_CELLS];
} qg_height_grid;

typedef struct qg_height_plane {
    double y, per_x, per_z; /* y is at the tile's origin; the slopes are per subcell */
} qg_height_plane;

/* A plane, over the cells from `first[z]` to `last[z]` of the rows from `top` up to `end`. */
typedef struct qg_fit_patch {
    int32_t top, end;
    const int32_t *first, *last;
    qg_height_plane plane;
} qg_fit_patch;

typedef struct qg_fit_result {
    int32_t cells, sum; /* how many cells it contains, and the sum of its signed errors in them */
    int32_t most, x, z; /* the greatest error beyond the tolerance, and its first cell */
} qg_fit_result;

#endif
