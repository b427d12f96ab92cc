/* random_level.h: random meshes to stream, random tiles to swap in, and helpers for the
 * streaming tests. The tiles are built directly, with no baker, so a test can afford thousands
 * of changes to hundreds of them. */
#ifndef QG_TEST_RANDOM_LEVEL_H
#define QG_TEST_RANDOM_LEVEL_H

#include "../query/fixture.h"
#include "runtime/world/swap.h"

#define TILE 25.6 /* metres */

typedef struct level_generator {
    qg_random random;
    int32_t width;  /* in tiles; the origin is in the middle */
    uint32_t seams; /* the percentage of its sides on which a floor is open to the next tile */
    uint32_t links; /* the most links that a tile has */
    const qg_allocator *allocator;
} level_generator;

/* Makes a tile with two floors, one above the other, and a row of crates. Its links run between
 * any of them, in this tile and those around it. `shape` alone decides the polygons. */
qg_tile *random_tile(level_generator *generator, int32_t x, int32_t z, uint64_t shape);

/* Makes a mesh with such tiles at most positions, and teleports between distant ones. */
qg_mesh *random_mesh(level_generator *generator);

/* Returns a random x or z, in tiles, that is in the level or just outside it. */
int32_t random_tile_coordinate(level_generator *generator);

/* Loads or unloads a random box, or swaps in a few random tiles. Frees them if that fails. */
qg_status random_change(level_generator *generator, qg_world *world);

/* Swaps all the tiles and masks of `other` into the world, which keeps those that are identical. */
void swap_in_mesh(qg_world *world, const qg_mesh *other);

/* A mesh's file in memory, and a mesh that is open on it. */
typedef struct streamed_mesh {
    uint8_t *bytes;
    size_t size;
    qg_mesh *mesh;
} streamed_mesh;

streamed_mesh streamed_mesh_of(const qg_mesh *mesh, const qg_allocator *allocator);
void streamed_mesh_free(streamed_mesh *s);

/* The first two act on the one tile (x, z). */
void load_tile(qg_world *world, int32_t x, int32_t z);
void unload_tile(qg_world *world, int32_t x, int32_t z);
void load_all(qg_world *world);

qg_world_info info_of(const qg_world *world);

#endif
