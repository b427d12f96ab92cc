/* mesh.h: a mesh is the result of a bake or a load, and is shared by any number of worlds. It
 * owns its tiles, the map that joins them, and the cache that speeds up searches. A mesh that is
 * open for streaming has an empty map instead, and a tile store from which worlds load tiles. */
#ifndef QG_WORLD_MESH_H
#define QG_WORLD_MESH_H

#include "base/atomic.h"
#include "runtime/graph/connectivity.h"
#include "runtime/graph/dead_ends.h"
#include "runtime/graph/island_costs.h"
#include "runtime/graph/tile_cache.h"

typedef struct qg_tile_store qg_tile_store; /* tile_store.h */

struct qg_mesh {
    qg_arena memory; /* holds this struct, `tiles` and the map */
    uint32_t tile_count;
    qg_tile **tiles;            /* sorted by address */
    qg_bytes optional_sections; /* the index's skippable sections */
    qg_doors doors;             /* those of the whole level, as it was baked */
    bool knows_doors;           /* false if it came from a file of version 1, which kept none */
    qg_map map;
    qg_connectivity connectivity;
    const uint8_t *dead_end_levels;      /* by polygon id; NULL if streamed */
    const qg_island_costs *island_costs; /* by island; NULL if streamed or unlinked */
    const float *round_trips;            /* by polygon id; likewise */
    qg_tile_cache *cache;     /* of the tile graph; the only part that queries write to */
    qg_atomic *world_counter; /* gives each of its worlds a serial number */
    qg_tile_store *store;     /* NULL unless it is open for streaming */
};

/* Returns an empty mesh that can hold `capacity` tiles, or NULL if memory runs out. The mesh
 * owns the tiles that are added to it. */
qg_mesh *qg_mesh_create(const qg_allocator *allocator, uint32_t capacity);

/* Joins the links, and computes the triangle index, the connectivity and the tables for searches.
 * Call it once the map is built and masked and has its hand-placed links. Returns false if memory
 * runs out. */
bool qg_mesh_finish(qg_mesh *mesh, qg_arena *scratch);

/* These give the number of a mesh's tiles, and the address and baked mask of each. They work
 * whether the tiles are in memory or in the tile store. Tiles are indexed in order of address. */
uint32_t qg_mesh_baked_tile_count(const qg_mesh *mesh);
uint32_t qg_mesh_tile_address(const qg_mesh *mesh, uint32_t tile_index);
qg_bytes qg_mesh_tile_mask(const qg_mesh *mesh, uint32_t tile_index);

/* Returns the index of the mesh's tile at `address`, or QG_NONE if it has none there. */
uint32_t qg_mesh_tile_index(const qg_mesh *mesh, uint32_t address);

#endif
