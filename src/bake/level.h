/* level.h: the caller's input, checked, snapped to fixed point and sorted into tiles. */
#ifndef QG_LEVEL_H
#define QG_LEVEL_H

#include "base/arena.h"
#include "navmesh/address.h"
#include "voxel/scenery.h"

enum { QG_FARTHEST_CELL = (QG_FARTHEST_TILE - 1) * QG_TILE_CELLS };

typedef struct qg_level {
    qg_input input;
    qg_fixed *vertices;
    const qg_surface *surfaces;
    uint32_t surface_count;
    qg_prism *prisms;

    /* The tiles that have geometry in them or in their margins, in order of place. Tile i has the
     * triangles from entries[first[i]] up to entries[first[i + 1]]. */
    uint32_t tile_count;
    uint64_t *places;
    uint32_t *first;
    uint64_t *entries; /* the place, then the triangle */
} qg_level;

/* Checks and snaps `input`, which must outlive the level. */
qg_status qg_level_read(const qg_input *input, const qg_measures *m, qg_level *level,
                        qg_arena *arena, qg_error *err);

/* Sorts the triangles into tiles. */
qg_status qg_level_bin(qg_level *level, const qg_measures *m, qg_arena *arena, qg_error *err);

/* The index of the tile at (x, z), or QG_NONE. */
uint32_t qg_level_tile_at(const qg_level *level, int32_t x, int32_t z);

/* The triangles that may touch a tile's grid. The arena says if memory ran out. */
qg_index_list qg_level_triangles(const qg_level *level, uint32_t tile, qg_arena *arena);

/* Gathers what one tile is baked from. */
bool qg_level_scene(const qg_level *level, uint32_t tile, const qg_measures *m, qg_scenery *scene,
                    qg_arena *arena);

static inline qg_face qg_level_face(const qg_level *level, size_t triangle) {
    const uint32_t *v = level->input.triangles + 3 * triangle;
    const uint8_t *surfaces = level->input.triangle_surfaces;
    return (qg_face){{level->vertices[v[0]], level->vertices[v[1]], level->vertices[v[2]]},
                     surfaces ? surfaces[triangle] : 0};
}

#endif
