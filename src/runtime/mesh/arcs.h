/* arcs.h: builds arcs, the edges that links add to the polygon graph (see qg_arc in map.h).
 * Building a map does this for all its links; this header serves links that are added or changed
 * later. */
#ifndef QG_MESH_ARCS_H
#define QG_MESH_ARCS_H

#include "runtime/mesh/map.h"

typedef QG_LIST(qg_arc) qg_arc_list;

/* The part of a link's end that lies on one polygon. */
typedef struct qg_end_part {
    uint32_t id;
    qg_range range;
} qg_end_part;
typedef QG_LIST(qg_end_part) qg_end_part_list;

/* Collects the arcs of any number of links. Set `map` and `scratch` and zero the rest, and check
 * `scratch` for failure at the end. */
typedef struct qg_arc_builder {
    const qg_map *map;
    qg_arena *scratch;
    qg_end_part_list from, to;
    qg_arc_list arcs;
    qg_key_list sources; /* for each arc, qg_key(its take-off polygon's id, its index in `arcs`) */
} qg_arc_builder;

/* Appends a link's arcs, with `owner` as in qg_arc. Returns whether the link has any. */
bool qg_build_link_arcs(qg_arc_builder *builder, const qg_link *link, uint32_t owner);

/* Returns the tiles whose polygons a link's `from` or `to` segment may lie on. */
qg_bounds qg_tiles_under(const qg_fixed end[2]);

/* Returns the least `link_reach` that a map containing this tile can have. */
int32_t qg_reach_of_links(const qg_tile *tile);

#endif
