/* terrain.h: a level's heightmaps, voxels and obstacles, from the caller's input to a tile's spans.
 * They join a tile's tile input as its `source`, and so are drawn whenever its triangles are. */
#ifndef QG_TERRAIN_TERRAIN_H
#define QG_TERRAIN_TERRAIN_H

#include "baker/terrain/heightmap.h"
#include "baker/terrain/obstacle.h"
#include "baker/terrain/voxels.h"

typedef struct qg_terrain {
    uint32_t relief_count, quarry_count;
    qg_checked_heightmap *reliefs;
    qg_checked_voxels *quarries;
    qg_prisms obstacles; /* by id */
} qg_terrain;

/* Checks those parts of `input`, whose arrays must outlive the terrain. `surface_count` is how many
 * surfaces its tiles' tile input will have. */
qg_status qg_terrain_read(const qg_input *input, uint32_t surface_count, qg_scale scale,
                          qg_terrain *out, qg_arena *arena, qg_error *err);

/* The terrain lies within this many boxes, in plan view. */
static inline uint32_t qg_terrain_box_count(const qg_terrain *terrain) {
    return terrain->relief_count + terrain->quarry_count + terrain->obstacles.count;
}

void qg_terrain_box(const qg_terrain *terrain, uint32_t index, qg_fixed *low, qg_fixed *high);

/* Adds to a tile's tile input, which is otherwise complete, the terrain that is on its grid. */
qg_status qg_terrain_gather(const qg_terrain *terrain, const qg_bake_config *config,
                            qg_tile_input *scene, qg_arena *arena, qg_error *err);

/* What qg_terrain_gather() added: its hash (0 if there was nothing), and its obstacles. */
uint64_t qg_terrain_hash(const qg_tile_input *scene);
qg_prisms qg_terrain_obstacles(const qg_tile_input *scene);

/* Takes the obstacles out of a tile input again. False if memory runs out. */
bool qg_terrain_remove_obstacles(qg_tile_input *scene, qg_arena *arena);

#endif
