/* terrain.h: the terrain is all of a level that is not triangles: its heightmaps, voxel grids
 * and obstacles. It is attached to a tile input as that input's `source`, and so is rasterized
 * whenever the tile's triangles are. */
#ifndef QG_TERRAIN_TERRAIN_H
#define QG_TERRAIN_TERRAIN_H

#include "baker/terrain/heightmap.h"
#include "baker/terrain/obstacle.h"
#include "baker/terrain/voxels.h"

typedef struct qg_terrain {
    uint32_t heightmap_count, voxel_grid_count;
    qg_checked_heightmap *heightmaps;
    qg_checked_voxels *voxel_grids;
    qg_prisms obstacles; /* by id */
} qg_terrain;

/* Checks the terrain of `input`, whose arrays must outlive `out`. `surface_count` is the number
 * of surfaces that each tile input will have. */
qg_status qg_terrain_read(const qg_input *input, uint32_t surface_count, qg_scale scale,
                          qg_terrain *out, qg_arena *arena, qg_error *err);

/* Counts the terrain's bounding boxes: one for each heightmap, voxel grid and obstacle. */
static inline uint32_t qg_terrain_box_count(const qg_terrain *terrain) {
    return terrain->heightmap_count + terrain->voxel_grid_count + terrain->obstacles.count;
}

/* Gives one of those boxes. Only its x and z are meaningful. */
void qg_terrain_box(const qg_terrain *terrain, uint32_t index, qg_fixed *low, qg_fixed *high);

/* Attaches the terrain that overlaps a tile's grid to its tile input, which must otherwise be
 * complete. */
qg_status qg_terrain_gather(const qg_terrain *terrain, const qg_bake_config *config,
                            qg_tile_input *tile_input, qg_arena *arena, qg_error *err);

/* These describe what qg_terrain_gather() attached: its hash (0 if there was nothing), and its
 * obstacles. */
uint64_t qg_terrain_hash(const qg_tile_input *tile_input);
qg_prisms qg_terrain_obstacles(const qg_tile_input *tile_input);

/* Takes the obstacles out of a tile input again. False if memory runs out. */
bool qg_terrain_remove_obstacles(qg_tile_input *tile_input, qg_arena *arena);

#endif
