/* heightmap.h: rasterizes heightmaps into solid spans. A heightmap is checked once for the whole
 * bake. Each tile then copies the patch of it that overlaps the tile's grid, and rasterizes
 * that. */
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

/* Checks the caller's heightmap number `item`, with all its samples and surfaces. Fails with an
 * error that names the heightmap and what is wrong with it. */
qg_status qg_heightmap_check(const qg_heightmap *given, size_t item, uint32_t surface_count,
                             qg_scale scale, qg_checked_heightmap *out, qg_error *err);

enum { QG_HOLE = -1 };

/* The part of a heightmap that overlaps one tile's grid, snapped to fixed point. */
typedef struct qg_heightmap_patch {
    qg_grid_intervals x, z;
    qg_fold fold;
    int32_t *heights;  /* height units, by sample */
    int32_t *surfaces; /* by square; or QG_HOLE */
} qg_heightmap_patch;

/* Copies a tile's patch. Returns false if the heightmap misses the tile's grid, or if memory
 * runs out. */
bool qg_heightmap_patch_make(qg_heightmap_patch *patch, const qg_checked_heightmap *heightmap,
                             const qg_tile_input *tile_input, const qg_bake_config *config,
                             qg_arena *arena);

/* Adds a span to the accumulator for each cell that each square of the patch overlaps. */
void qg_heightmap_patch_rasterize(const qg_heightmap_patch *patch,
                                  qg_span_accumulator *accumulator);

/* Appends the triangles of the squares that a box touches in plan view, for code that needs
 * faces and not spans. */
void qg_heightmap_patch_faces(const qg_heightmap_patch *patch, qg_fixed low, qg_fixed high,
                              qg_face_list *out, qg_arena *arena);

#endif
