/* dead_ends.h: finds the branches of the polygon graph that lead nowhere, such as a room with one
 * door. A shortest walk enters such a branch only to end there, so a search can leave it out.
 *
 * A polygon with one portal is a dead end. Taking it away may leave its neighbour with one portal,
 * and so on. The polygons that are never taken away are the core. The others form trees that hang
 * from it, and each gets a level, which is its height in its tree:
 *
 *     core---core---2---1---0
 *      |      |     |
 *     core---core   0
 *
 * So a portal leads into a dead end if it leads to a lower level. */
#ifndef QG_GRAPH_DEAD_ENDS_H
#define QG_GRAPH_DEAD_ENDS_H

#include "runtime/mesh/map.h"

enum { QG_CORE_LEVEL = UINT8_MAX };

/* Returns the levels, by polygon id, of a newly built map, or NULL if memory runs out. */
const uint8_t *qg_dead_end_levels(const qg_map *map, qg_arena *arena);

/* Returns the neighbour by which one leaves the dead end that polygon `id` is in. The polygon must
 * not be in the core. */
static inline uint32_t qg_way_out(const qg_map *map, const uint8_t *levels, uint32_t id) {
    const qg_portal *portal = qg_portals_of(map, id).first;
    while (levels[portal->to] < levels[id]) portal++;
    return portal->to;
}

#endif
