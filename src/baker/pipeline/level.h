/* level.h: the caller's input, after it has been checked and sorted into tiles. From a level, each
 * tile gathers its own input: the geometry that touches its grid, which is the tile's cells and a
 * margin around them. */
#ifndef QG_PIPELINE_LEVEL_H
#define QG_PIPELINE_LEVEL_H

#include "baker/pipeline/worker_pool.h"
#include "baker/terrain/terrain.h"
#include "runtime/mesh/address.h"

enum { QG_FARTHEST_CELL = (QG_FARTHEST_TILE - 1) * QG_TILE_CELLS };

typedef struct qg_level {
    qg_input input;
    qg_scale scale;
    qg_snap_kernel *snap;
    const qg_surface *surfaces;
    uint32_t surface_count;
    qg_prism *prisms;
    qg_fixed *extents; /* the low corner of each, then the high */
    qg_terrain terrain;
    bool is_partial; /* it is a change's, and may have triangles that reach beyond its extents */

    /* The tiles that may have geometry in them or in their margins, in order of address. Tile i has
     * the triangles that the words from runs[first[i]] up to runs[first[i + 1]] stand for. */
    uint32_t tile_count;
    uint64_t *addresses;
    uint32_t *first, *runs;
} qg_level;

/* Copies a caller's input, with this library's struct sizes and in the mesh's frame. It checks
 * that the arrays exist, and not what is in them. */
qg_status qg_input_read(const qg_input *given, qg_input *in, qg_arena *arena, qg_error *err);

/* Checks `input`, and snaps all but its triangles to fixed point, in arrays from `arena`. The
 * arrays of `input` must outlive the level. */
qg_status qg_level_read(const qg_input *input, const qg_bake_config *config, qg_level *level,
                        qg_arena *arena, qg_error *err);

/* Checks one point and snaps it to fixed point. An error message names the point by `what` and
 * `item`, as in "vertex 7". */
qg_status qg_level_snap(qg_vec3 v, qg_scale scale, const char *what, size_t item, qg_fixed *out,
                        qg_error *err);

/* Checks that each triangle's vertex indices and surface index are in range. */
qg_status qg_check_triangles(const qg_input *in, qg_error *err);

/* Sorts a level that has been read into tiles, on the threads of `pool`. Fails with QG_ERR_LIMIT
 * if it covers too many. */
qg_status qg_level_bin_parallel(qg_worker_pool *pool, qg_level *level, const qg_bake_config *config,
                                qg_arena *arena, qg_error *err);

/* Does the same on the calling thread alone. */
qg_status qg_level_bin(qg_level *level, const qg_bake_config *config, qg_arena *arena,
                       qg_error *err);

/* Returns true if a face may touch the grid of the tile at (x, z). Faces are sorted into tiles
 * by this rule. */
bool qg_face_is_near(const qg_face *face, int32_t x, int32_t z, const qg_bake_config *config);

/* Returns true if the level has every tile that a face may touch. */
bool qg_level_covers(const qg_level *level, const qg_face *face, const qg_bake_config *config);

/* Returns the index of the tile at (x, z), or QG_NONE if the level has none there. */
uint32_t qg_level_tile_at(const qg_level *level, int32_t x, int32_t z);

/* Returns how many triangles may touch a tile's grid. */
uint32_t qg_level_count_triangles(const qg_level *level, uint32_t tile);

/* Lists the triangles that may touch a tile's grid. Sets `arena->failed` if memory runs out. */
qg_index_list qg_level_triangles(const qg_level *level, uint32_t tile, qg_arena *arena);

/* Gives `count` of the input's triangles in fixed point. To save memory a level keeps no snapped
 * vertices, so this snaps them again. */
void qg_level_faces(const qg_level *level, const uint32_t *triangles, uint32_t count,
                    qg_face *faces);

/* Does the same for one triangle. */
static inline qg_face qg_level_face(const qg_level *level, uint32_t triangle) {
    qg_face face;
    qg_level_faces(level, &triangle, 1, &face);
    return face;
}

/* Gathers what the tile at (x, z) is baked from. `config` must have the margin with which the
 * level was sorted. */
qg_status qg_level_gather(const qg_level *level, int32_t x, int32_t z, const qg_bake_config *config,
                          qg_tile_input *tile_input, qg_arena *arena, qg_error *err);

/* Derives from `wide` the input that would have been gathered for `config`, whose margin must be
 * no greater. The result may share arrays with `wide`. */
qg_status qg_level_crop_input(const qg_level *level, const qg_tile_input *wide,
                              const qg_bake_config *config, qg_tile_input *tile_input,
                              qg_arena *arena, qg_error *err);

/* Returns true if the input has no geometry, in which case no tile is made. */
static inline bool qg_tile_input_is_empty(const qg_tile_input *tile_input) {
    return tile_input->face_count == 0 && !tile_input->source;
}

#endif
