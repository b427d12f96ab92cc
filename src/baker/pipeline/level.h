/* level.h: the caller's input, checked, snapped to fixed point and sorted into tiles. */
#ifndef QG_PIPELINE_LEVEL_H
#define QG_PIPELINE_LEVEL_H

#include "baker/pipeline/worker_pool.h"
#include "baker/terrain/terrain.h"
#include "runtime/mesh/address.h"

enum { QG_FARTHEST_CELL = (QG_FARTHEST_TILE - 1) * QG_TILE_CELLS };

typedef struct qg_level {
    qg_input input;
    qg_fixed *vertices;
    const qg_surface *surfaces;
    uint32_t surface_count;
    qg_prism *prisms;
    qg_fixed *extents; /* the low corner of each, then the high */
    qg_terrain terrain;

    /* The tiles that may have geometry in them or in their margins, in order of address. Tile i has
     * the triangles from entries[first[i]] up to entries[first[i + 1]]. */
    uint32_t tile_count;
    uint64_t *places;
    uint32_t *first, *entries;
} qg_level;

/* Checks and snaps `input`, which must outlive the level. */
qg_status qg_level_read(const qg_input *input, const qg_bake_config *config, qg_level *level,
                        qg_arena *arena, qg_error *err);

/* Checks and snaps one point. An error calls it `what`, number `item`. */
qg_status qg_level_snap(qg_vec3 v, qg_scale scale, const char *what, size_t item, qg_fixed *out,
                        qg_error *err);

/* Checks the indices of the triangles of `in`, and of their surfaces. */
qg_status qg_check_triangles(const qg_input *in, qg_error *err);

/* Sorts the level into tiles: on a worker pool's threads, or on the caller's alone. */
qg_status qg_level_bin_by(qg_worker_pool *pool, qg_level *level, const qg_bake_config *config,
                          qg_arena *arena, qg_error *err);
qg_status qg_level_bin(qg_level *level, const qg_bake_config *config, qg_arena *arena,
                       qg_error *err);

/* The rule by which it is sorted: true if a face may touch the grid of the tile at (x, z). */
bool qg_face_is_near(const qg_face *face, int32_t x, int32_t z, const qg_bake_config *config);

/* The index of the tile at (x, z), or QG_NONE. */
uint32_t qg_level_tile_at(const qg_level *level, int32_t x, int32_t z);

/* The triangles that may touch a tile's grid. The arena says if memory ran out. */
qg_index_list qg_level_triangles(const qg_level *level, uint32_t tile, qg_arena *arena);

static inline qg_face qg_level_face(const qg_level *level, size_t triangle) {
    const uint32_t *v = level->input.triangles + 3 * triangle;
    const uint8_t *surfaces = level->input.triangle_surfaces;
    return (qg_face){{level->vertices[v[0]], level->vertices[v[1]], level->vertices[v[2]]},
                     surfaces ? surfaces[triangle] : 0};
}

/* Gathers what the tile at (x, z) is baked from. `config` has the margin that the level was sorted
 * by.
 */
qg_status qg_level_gather(const qg_level *level, int32_t x, int32_t z, const qg_bake_config *config,
                          qg_tile_input *scene, qg_arena *arena, qg_error *err);

/* What would have been gathered in place of `wide` for `config`, whose margin is no greater. */
qg_status qg_level_narrow(const qg_level *level, const qg_tile_input *wide,
                          const qg_bake_config *config, qg_tile_input *scene, qg_arena *arena,
                          qg_error *err);

/* Where the tile input is empty there is no tile. */
static inline bool qg_scene_is_empty(const qg_tile_input *scene) {
    return scene->face_count == 0 && !scene->source;
}

#endif
