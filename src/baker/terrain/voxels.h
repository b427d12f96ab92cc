/* voxels.h: rasterizes a game's own voxel grid, given as columns of spans, into the bake's solid
 * spans. Each tile reads and checks only the patch of columns that it needs. */
#ifndef QG_TERRAIN_VOXELS_H
#define QG_TERRAIN_VOXELS_H

#include "baker/terrain/grid_mapping.h"
#include "baker/terrain/span_accumulator.h"
#include "qinggong/terrain.h"

/* A grid of voxels whose shape has been checked. Its spans are checked as they are read. */
typedef struct qg_checked_voxels {
    qg_voxels given;
    size_t item;
    qg_grid_mapping x, z;
    double base, scale; /* n voxels up is base + n * scale height units high */
} qg_checked_voxels;

/* Checks the shape of the caller's voxel grid number `item`. An error names the grid and what is
 * wrong with it. */
qg_status qg_voxels_check(const qg_voxels *given, size_t item, qg_scale scale,
                          qg_checked_voxels *out, qg_error *err);

/* A span of voxels, with its heights snapped to height units. */
typedef struct qg_snapped_voxel_span {
    int32_t low, high; /* height units */
    int32_t surface, is_floor;
} qg_snapped_voxel_span;

/* The columns of a voxel grid that overlap one tile's grid, with a few more around them for
 * measuring slopes. */
typedef struct qg_voxel_patch {
    qg_grid_intervals x, z;
    uint32_t *first; /* by column, with one more at the end */
    qg_snapped_voxel_span *snapped;
} qg_voxel_patch;

/* Reads, checks and snaps a tile's patch. Leaves `first` NULL if the voxels miss the tile's
 * grid. An error names the column at fault. */
qg_status qg_voxel_patch_make(qg_voxel_patch *patch, const qg_checked_voxels *voxels,
                              const qg_tile_input *tile_input, const qg_bake_config *config,
                              qg_arena *arena, qg_error *err);

/* Adds each span of the patch to the accumulator, in every cell that it overlaps. */
void qg_voxel_patch_rasterize(const qg_voxel_patch *patch, qg_span_accumulator *accumulator);

/* Appends the faces of the spans that a box touches, for code that needs faces and not spans. */
void qg_voxel_patch_faces(const qg_voxel_patch *patch, qg_fixed low, qg_fixed high,
                          qg_face_list *out, qg_arena *arena);

#endif
