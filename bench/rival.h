/* rival.h: Recast and Detour behind a C interface. Only the rival_*.cpp files see their headers. In
 * a build without them, rival_absent.c stands in and no bake gives a mesh. */
#ifndef BENCH_RIVAL_H
#define BENCH_RIVAL_H

#include "contender.h"
#include "qinggong/bake.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rival_mesh rival_mesh;

/* The three ways in which Recast is run, as cells along a tile's side. */
enum { RIVAL_SOLO = 0, RIVAL_SMALL_TILES = 64, RIVAL_LARGE_TILES = 128, RIVAL_LAYOUTS = 3 };

typedef struct rival_recipe {
    int tile_cells;
    bool keep_small_regions; /* as Qinggong does; Recast's usual settings prune them */
} rival_recipe;

typedef struct rival_report {
    double total_ms;                 /* from triangles in memory to a mesh ready for queries */
    double stage_ms[QG_STAGE_COUNT]; /* each step, under the stage of ours that does its job */
    size_t polygons, bytes;
} rival_report;

bool rival_is_built_in(void);

/* Bakes with the voxel and the body of `settings`. NULL if the level is too large for the recipe,
 * or has no floor. */
rival_mesh *rival_bake(const qg_input *input, const qg_settings *settings, rival_recipe recipe,
                       rival_report *report);
void rival_destroy(rival_mesh *mesh);

/* The milliseconds, in all, to bake again for each of some boxes the 64-cell tiles that it touches,
 * borders included. The triangles are sorted into tiles beforehand. NAN on failure. */
double rival_rebake_ms(const qg_input *input, const qg_settings *settings,
                       const qg_rectangle *boxes, size_t count);

/* Takes over the mesh. If that is NULL, so is the contender's `self`. */
contender rival_contender(rival_mesh *mesh);

/* Bakes through counting allocators, and returns the most bytes held at once; NAN on failure. */
double rival_peak_bytes(const qg_input *input, const qg_settings *settings, rival_recipe recipe);

#ifdef __cplusplus
}
#endif
#endif
