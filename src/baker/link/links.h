/* links.h: finding one tile's jumps, drops, leaps and climbs.
 *
 *     edges.c      lists the open edges near the tile; partners.c pairs those within reach
 *     ledges.c     looks over each for ground below      } proposing crossings: two stretches
 *     pairs.c      looks from each for edges facing it   } of mesh, and straight ways between
 *     oblique_probes.c    looks slantwise, where those found no way, with probe_samples.c and
 * exit_height.c crossing.c   cuts a crossing into lanes, once run_up.c has moved it back from walls
 *     sweep.c      sweeps the body along each lane; climb.c does so up a wall
 *     merge.c      merges neighbouring lanes that succeed into wide links, each way
 *     review.c     lets the caller reject or relabel them
 *     thin.c       drops the links that a short walk, or another link, does as well
 *     alternative_route.c   says whether one does, with short_walk.c
 *
 * All of them ask clearance.h where the body fits, and surface_point.c where the mesh is.
 *
 * Every crossing has one owner, the tile that has its higher edge, so no two tiles find the same.
 */
#ifndef QG_LINK_LINKS_H
#define QG_LINK_LINKS_H

#include "baker/link/solid_columns.h"
#include "runtime/mesh/map.h"

/* The tiles within reach of one, which is in the middle of them. */
typedef struct qg_window {
    int32_t x, z;                 /* the least tile */
    int32_t width;                /* in tiles */
    const qg_solid_columns **air; /* by z, then x; NULL where there is no geometry */
    qg_map map;
} qg_window;

typedef QG_LIST(qg_link) qg_link_list;

/* How many cells beyond its tile the stage can see. A tile's links depend on nothing but the air
 * within that distance along each axis, and the polygons that come within it: their shapes and
 * order, which of them share an island in the window, and which of those islands are tiny islands.
 */
int32_t qg_link_sight(const qg_bake_config *config);

/* The same, rounded up to whole tiles. */
int32_t qg_link_reach(const qg_bake_config *config);

/* True if an island is too small to take a step on. `area2` is twice its area in square cells. */
bool qg_is_tiny_island(const qg_bake_config *config, int64_t area2);

/* Finds the links of `tile`, which is in the window's map; `input` gives the reviewer. Fails with
 * QG_ERR_MEMORY, or QG_ERR_LINK if the reviewer gives a label that makes no sense. */
qg_status qg_links_find(const qg_window *window, const qg_tile *tile, const qg_bake_config *config,
                        const qg_input *input, qg_link_list *out, qg_arena *arena, qg_error *err);

/* Follows many tracks of each link, as a game would get them, in small steps: each starts and ends
 * on the mesh, is within the abilities, and keeps the body out of every solid span. */
qg_status qg_links_validate(const qg_window *window, const qg_link *links, uint32_t count,
                            const qg_bake_config *config, qg_error *err);

/* A cell of the world, in the window: the air that has it, and its number there. */
typedef struct qg_column_ref {
    const qg_solid_columns *air;
    uint32_t cell;
} qg_column_ref;

static inline qg_column_ref qg_window_cell(const qg_window *w, int32_t x, int32_t z) {
    const uint32_t i = (uint32_t)((x >> QG_TILE_BITS) - w->x),
                   k = (uint32_t)((z >> QG_TILE_BITS) - w->z);
    const uint32_t width = (uint32_t)w->width, mask = QG_TILE_CELLS - 1;
    return (qg_column_ref){i < width && k < width ? w->air[k * width + i] : NULL,
                           ((uint32_t)z & mask) * QG_TILE_CELLS + ((uint32_t)x & mask)};
}

static inline qg_stack qg_solid_at(qg_column_ref c) {
    return c.air ? qg_stack_at(&c.air->solid, c.cell) : qg_empty_stack();
}

static inline qg_stack qg_slippery_at(qg_column_ref c) {
    return c.air ? qg_stack_at(&c.air->slippery, c.cell) : qg_empty_stack();
}

#endif
