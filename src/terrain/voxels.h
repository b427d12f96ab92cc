/* voxels.h: a game's own columns of voxels to solid spans. */
#ifndef QG_VOXELS_H
#define QG_VOXELS_H

#include "qinggong/terrain.h"
#include "terrain/pile.h"
#include "terrain/ruling.h"

/* A grid of voxels whose shape has been checked. Its spans are checked as they are read. */
typedef struct qg_quarry {
    qg_voxels given;
    size_t item;
    qg_ruling x, z;
    double base, scale; /* n voxels up is base + n * scale ticks high */
} qg_quarry;

qg_status qg_quarry_read(const qg_voxels *given, size_t item, qg_scale scale, qg_quarry *out,
                         qg_error *err);

/* A span of voxels, snapped. */
typedef struct qg_post {
    int32_t low, high; /* ticks */
    int32_t surface, is_floor;
} qg_post;

/* The columns of a grid that are on one tile's, with a few around them. */
typedef struct qg_chunk {
    qg_stripes x, z;
    uint32_t *first; /* by column, with one more at the end */
    qg_post *posts;
} qg_chunk;

/* Leaves `first` NULL if none of the grid is on the tile's. */
qg_status qg_chunk_cut(qg_chunk *chunk, const qg_quarry *quarry, const qg_scenery *scene,
                       const qg_measures *m, qg_arena *arena, qg_error *err);

void qg_chunk_draw(const qg_chunk *chunk, qg_pile *pile);

/* Appends the faces of the spans that a box touches, for a probe to meet. */
void qg_chunk_faces(const qg_chunk *chunk, qg_fixed low, qg_fixed high, qg_face_list *out,
                    qg_arena *arena);

#endif
