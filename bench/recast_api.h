/* recast_api.h: Recast and Detour behind a C interface. Only the .cpp files see their headers. In a
 * build without them, recast_disabled.c takes their place and no bake gives a mesh. */
#ifndef BENCH_RECAST_API_H
#define BENCH_RECAST_API_H

#include "backend.h"
#include "crowd_backend.h"
#include "qinggong/bake.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct detour_mesh detour_mesh;

/* As a tile size, this asks for one mesh over the whole level, which Recast's users call solo. */
enum { RECAST_SOLO = 0 };

/* The two choices that change Recast's speed, memory and mesh the most. */
typedef struct recast_config {
    const char *name;
    int tile_cells; /* along a tile's side, or RECAST_SOLO */
    bool monotone;  /* monotone regions are quicker than watershed, but give thinner polygons */
} recast_config;

/* What one bake cost, and what it made. */
typedef struct recast_report {
    double total_ms; /* processor time, from triangles in memory to a mesh ready for queries */
    double stage_ms[QG_STAGE_COUNT]; /* each step, under the Qinggong stage that does its job */
    size_t polygons;
    size_t tile_bytes;   /* the tiles' data, which is what a game would save */
    size_t loaded_bytes; /* all that the finished mesh holds */
    size_t peak_bytes;   /* the most held at once during the bake */
} recast_report;

bool recast_is_built_in(void);

/* Bakes with the voxel and the body of `settings`. Returns NULL if the level is too large for the
 * configuration, or has no floor. */
detour_mesh *recast_bake(const qg_input *input, const qg_settings *settings, recast_config config,
                         recast_report *report);

/* Accepts NULL. */
void detour_mesh_destroy(detour_mesh *mesh);

/* For each box, bakes again the tiles that it touches, borders included, and returns the total
 * milliseconds, or NAN on failure. `config` must be tiled. Sorting the triangles is not timed. */
double recast_rebake_ms(const qg_input *input, const qg_settings *settings, recast_config config,
                        const qg_rectangle *boxes, size_t count);

/* If `mesh` is NULL, so is the backend's `self`. */
backend detour_backend(const detour_mesh *mesh);
crowd_backend detour_crowd(const detour_mesh *mesh, uint32_t capacity);

#ifdef __cplusplus
}
#endif
#endif
