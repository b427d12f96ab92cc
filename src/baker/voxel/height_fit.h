/* height_fit.h: the data of the kernel that measures how well a plane fits a grid of
 * ground heights. baker/polygon/heights.c uses it to choose where a surface needs another point. */
#ifndef QG_VOXEL_HEIGHT_FIT_H
#define QG_VOXEL_HEIGHT_FIT_H

#include "base/geometry.h"

#define QG_NO_GROUND (-QG_HEIGHT_LIMIT)

/* The heights of some of a tile's cells, in height units. Row z has those from `first[z]` to
 * `last[z]`. The arrays hold the rows one after another, and have QG_MAX_LANES items to spare. */
typedef struct qg_height_grid {
    int32_t first[QG_TILE_CELLS], last[QG_TILE_CELLS];
    int32_t offset[QG_TILE_CELLS]; /* the cell (x, z) is at offset[z] + x in the arrays */
    int32_t *ground;               /* may be QG_NO_GROUND */
    /* Unless these are NULL, a surface that is no more than this below or above the ground is
     * right. */
    int32_t *below, *above;
} qg_height_grid;

static inline int32_t qg_grid_ground(const qg_height_grid *grid, int32_t x, int32_t z) {
    return grid->ground[grid->offset[z] + x];
}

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
