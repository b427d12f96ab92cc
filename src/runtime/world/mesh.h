/* mesh.h: a mesh owns its tiles, and the map that joins them. One that is open for streaming has a
 * tile store instead, and an empty map. */
#ifndef QG_WORLD_MESH_H
#define QG_WORLD_MESH_H

#include "base/atomic.h"
#include "runtime/graph/connectivity.h"
#include "runtime/graph/island_costs.h"
#include "runtime/graph/landmarks.h"

typedef struct qg_tile_store qg_tile_store; /* tile_store.h */

struct qg_mesh {
    qg_arena memory; /* holds this struct, `tiles` and the map */
    uint32_t tile_count;
    qg_tile **tiles;            /* by address */
    qg_bytes optional_sections; /* the index's skippable sections */
    qg_map map;
    qg_connectivity connectivity;
    const qg_island_costs *tolls;  /* by island */
    const qg_landmarks *landmarks; /* NULL on a small map */
    qg_atomic *worlds_made;        /* in its memory */
    qg_tile_store *store;          /* or NULL */
};

/* A mesh with room for `capacity` tiles and none in it, or NULL. It owns those added to it. */
qg_mesh *qg_mesh_create(const qg_allocator *allocator, uint32_t capacity);

/* The last step of a bake and of a load, once the map is built and masked and has its hand-placed
 * links: joins the links, and derives all else that queries read. False if memory runs out. */
bool qg_mesh_finish(qg_mesh *mesh, qg_arena *scratch);

/* A mesh's places are those that it has a tile for, at hand or in its tile store, in order of
 * address.
 */
uint32_t qg_mesh_place_count(const qg_mesh *mesh);
uint32_t qg_mesh_address(const qg_mesh *mesh, uint32_t place);
qg_bytes qg_mesh_mask(const qg_mesh *mesh, uint32_t place);

/* The place at an address, or QG_NONE. */
uint32_t qg_mesh_place_at(const qg_mesh *mesh, uint32_t address);

#endif
