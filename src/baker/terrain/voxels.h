/* voxels.h: a game's own columns of voxels to solid spans. */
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

qg_status qg_quarry_read(const qg_voxels *given, size_t item, qg_scale scale,
                         qg_checked_voxels *out, qg_error *err);

/* A span of voxels, snapped. */
typedef struct qg_post {
    int32_t low, high; /* height units */
    int32_t surface, is_floor;
} qg_post;

/* The columns of a grid that are on one tile's, with a few around them. */
typedef struct qg_chunk {
    qg_stripes x, z;
    uint32_t *first; /* by column, with one more at the end */
    qg_post *posts;
} qg_chunk;

/* Leaves `first` NULL if none of the grid is on the tile's. */
qg_status qg_chunk_cut(qg_chunk *chunk, const qg_checked_voxels *quarry, const qg_tile_input *scene,
                       const qg_bake_config *config, qg_arena *arena, qg_error *err);

void qg_chunk_draw(const qg_chunk *chunk, qg_span_accumulator *accumulator);

/* Appends the faces of the spans that a box touches, for a probe to meet. */
void qg_chunk_faces(const qg_chunk *chunk, qg_fixed low, qg_fixed high, qg_face_list *out,
                    qg_arena *arena);

#endif
