/* land.h: meshes to stream and tiles to swap in. Random land is made with no baker, so a test can
 * afford thousands of changes to hundreds of tiles. */
#ifndef QG_TEST_LAND_H
#define QG_TEST_LAND_H

#include "../query/fixture.h"
#include "runtime/world/swap.h"

#define TILE 25.6 /* metres */

typedef struct land {
    qg_random random;
    int32_t width;  /* in tiles; the origin is in the middle */
    uint32_t seams; /* the percentage of its sides on which a floor is open to the next tile */
    uint32_t links; /* the most that a tile has */
    const qg_allocator *allocator;
} land;

/* A tile of two floors, one above the other, and a row of crates. Its links run between any of
 * them, in it and in the tiles around. `shape` alone decides the polygons. */
qg_tile *random_tile(land *l, int32_t x, int32_t z, uint64_t shape);

/* Such tiles in most of the land's places, and teleports between far ones. */
qg_mesh *random_mesh(land *l);

/* A random place of the land, or just outside it. */
int32_t random_place(land *l);

/* Loads or unloads a random box, or swaps in a few random tiles. Frees them if that fails. */
qg_status random_change(land *l, qg_world *world);

/* Swaps in, with their masks, all the tiles in which `other` differs from the world. */
void become(qg_world *world, const qg_mesh *other);

/* A mesh's file in memory, and a mesh that is open on it. */
typedef struct stream {
    uint8_t *bytes;
    size_t size;
    qg_mesh *mesh;
} stream;

stream stream_of(const qg_mesh *mesh, const qg_allocator *allocator);
void stream_free(stream *s);

/* Each acts on the one tile (x, z). */
void load_tile(qg_world *world, int32_t x, int32_t z);
void unload_tile(qg_world *world, int32_t x, int32_t z);
void load_all(qg_world *world);

qg_world_info info_of(const qg_world *world);

#endif
