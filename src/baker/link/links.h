/* links.h: finds one tile's links, for each move of a table. The stage proposes crossings, proves
 * them by sweeping the body across, and keeps those that shorten a route.
 *
 * A crossing joins two end segments, which are straight stretches of mesh, one higher and one
 * lower. It is tested as a row of lanes, which are straight lines from one segment to the other,
 * at most two cells apart. A track is the curve that the feet follow along a link.
 *
 *     step           reads                  writes
 *     edges.h        polygons               the open edges near the tile, in pairs
 *     proposals.h    edges                  crossings that some moves might make
 *     screening.h    a proposal             those of its moves that are worth a sweep
 *     run_up.h       a proposal             the same, with its ends set back from any wall
 *     sweep.h        a proposal             lanes, with the tracks that are clear on each
 *     merge.h        lanes                  wide links, for each move and direction
 *     thinning.h     links                  those that have no alternative route
 *     seams.h        links                  those that no other tile has too
 *
 * Proposals go from screening to thinning one at a time, best first, so the links kept so far can
 * turn one away before it is swept. Every step reads context.h, which says where the body fits,
 * where the mesh is and what the moves are. What a type of move allows is in
 * runtime/moves/move_type.h.
 *
 * Most proposals come from probes.c and pairs.c. Later rounds add what those have missed: oblique.c
 * for awkward angles, and straight_out.c and long_moves.c for the moves that go far.
 *
 * A crossing between nearby edges belongs to the tile that has its higher edge, and a long move to
 * the tile from which it takes off. */
#ifndef QG_LINK_LINKS_H
#define QG_LINK_LINKS_H

#include "baker/link/solid_columns.h"
#include "runtime/mesh/map.h"

/* A window is the square of tiles within a link's reach of one tile, which is in its middle. */
typedef struct qg_window {
    int32_t x, z;                     /* the least tile */
    int32_t width;                    /* in tiles */
    const qg_solid_columns **columns; /* by z, then x; NULL where there is no geometry */
    qg_map map;
} qg_window;

typedef QG_LIST(qg_link) qg_link_list;

/* Returns a distance in cells. A tile's links depend only on the solid spans within it along each
 * axis, and on the polygons that come within it: their shapes and order, which of them share an
 * island in the window, and which of those islands are tiny or masked. */
int32_t qg_link_dependency_cells(const qg_bake_config *config);

/* Returns how many cells beyond its tile the stage reads solid columns, and the same in tiles. */
int32_t qg_link_range_cells(const qg_bake_config *config);
int32_t qg_link_reach(const qg_bake_config *config);

/* True if an island is too small to take a step on. `area2` is twice its area, in square
 * subcells. */
bool qg_is_tiny_island(const qg_bake_config *config, int64_t area2);

/* Finds the links of `tile`, which is in the window's map; `input` gives the reviewer. The links
 * and the search's lists are made in `arena`, and solid columns are unpacked into `scratch`. Fails
 * with QG_ERR_MEMORY, or QG_ERR_LINK if the reviewer gives a label that makes no sense. */
qg_status qg_links_find(const qg_window *window, const qg_tile *tile, const qg_bake_config *config,
                        const qg_input *input, qg_link_list *out, qg_arena *arena,
                        qg_arena *scratch, qg_error *err);

/* Follows many tracks of each link, as a game would get them, in small steps: each starts and ends
 * on the mesh, is within the abilities, and keeps the body out of every solid span. */
qg_status qg_links_validate(const qg_window *window, const qg_link *links, uint32_t count,
                            const qg_bake_config *config, qg_arena *scratch, qg_error *err);

/* Returns the solid columns of the tile that has a cell of the world, or NULL if it has none. */
static inline const qg_solid_columns *qg_window_tile(const qg_window *w, int32_t x, int32_t z) {
    const uint32_t i = (uint32_t)((x >> QG_TILE_BITS) - w->x),
                   k = (uint32_t)((z >> QG_TILE_BITS) - w->z), width = (uint32_t)w->width;
    return i < width && k < width ? w->columns[k * width + i] : NULL;
}

/* Returns the cells that are within `distance` of a window's middle tile. */
static inline qg_bounds qg_cells_near_middle(const qg_window *w, int32_t distance) {
    const int32_t x = (w->x + w->width / 2) * QG_TILE_CELLS,
                  z = (w->z + w->width / 2) * QG_TILE_CELLS;
    return (qg_bounds){x - distance, z - distance, x + QG_TILE_CELLS - 1 + distance,
                       z + QG_TILE_CELLS - 1 + distance};
}

/* True if a cell has solid that cannot be climbed between two heights. */
static inline bool qg_is_unclimbable(const qg_window *w, const qg_bake_config *config, int32_t x,
                                     int32_t z, int32_t low, int32_t high) {
    const qg_solid_columns *tile = qg_window_tile(w, x, z);
    return tile && tile->unclimbable.first &&
           qg_column_blocks(&tile->unclimbable, qg_grid_column(config, x, z), low - 1, high + 1);
}

#endif
