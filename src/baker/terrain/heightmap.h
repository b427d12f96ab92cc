/* heightmap.h: heightmaps to solid spans. */
#ifndef QG_TERRAIN_HEIGHTMAP_H
#define QG_TERRAIN_HEIGHTMAP_H

#include "baker/terrain/grid_mapping.h"
#include "baker/terrain/span_accumulator.h"
#include "qinggong/terrain.h"

/* A heightmap that has been checked. It points into the caller's arrays. */
typedef struct qg_checked_heightmap {
    qg_heightmap given;
    qg_grid_mapping x, z;
    double base, scale; /* a sample is base + value * scale height units high */
} qg_checked_heightmap;

qg_status qg_relief_read(const qg_heightmap *given, size_t item, uint32_t surface_count,
                         qg_scale scale, qg_checked_heightmap *out, qg_error *err);

enum { QG_HOLE = -1 };

/* The part of a heightmap that is on one tile's grid, snapped. */
typedef struct qg_heightmap_patch {
    qg_stripes x, z;
    qg_fold fold;
    int32_t *heights;  /* height units, by sample */
    int32_t *surfaces; /* by square; or QG_HOLE */
} qg_heightmap_patch;

/* False if none of it is on the grid, or if memory runs out. */
bool qg_sheet_cut(qg_heightmap_patch *sheet, const qg_checked_heightmap *relief,
                  const qg_tile_input *scene, const qg_bake_config *config, qg_arena *arena);

void qg_sheet_draw(const qg_heightmap_patch *sheet, qg_span_accumulator *accumulator);

/* Appends the halves of the squares that a box touches in plan view, for a probe to meet. */
void qg_sheet_faces(const qg_heightmap_patch *sheet, qg_fixed low, qg_fixed high, qg_face_list *out,
                    qg_arena *arena);

#endif
