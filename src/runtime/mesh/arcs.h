/* arcs.h: arcs for links that come after the map was built. */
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

/* Gathers arcs. Start it with its map and scratch, and check that for failure at the end. */
typedef struct qg_joiner {
    const qg_map *map;
    qg_arena *scratch;
    qg_end_part_list from, to;
    qg_arc_list arcs;
    qg_key_list sources; /* for each arc: the take-off polygon's id, then the arc's index */
} qg_joiner;

/* Adds a link's arcs, and says whether it has any. */
bool qg_join_link(qg_joiner *j, const qg_link *link, uint32_t owner);

/* The tiles whose polygons a link's `from` or `to` may lie on. */
qg_bounds qg_tiles_under(const qg_fixed end[2]);

/* The least `link_reach` that a map with this tile can have. */
int32_t qg_reach_of_links(const qg_tile *tile);

#endif
