/* island_costs.h: what it costs, at least, to change islands.
 *
 * A link's surcharge is what it costs beyond a walk of the same length in plan view. The straight
 * line to the goal leaves that out, so a search would climb every roof on its way before it found
 * how dear it is to come down. The table says so in advance. The largest island, home, serves as a
 * landmark: a way from one island to another pays at least the difference of their tolls to it. */
#ifndef QG_GRAPH_ISLAND_COSTS_H
#define QG_GRAPH_ISLAND_COSTS_H

#include "runtime/mesh/map.h"

/* One island's least sums of surcharges, in cells, at the usual prices. */
typedef struct qg_island_costs {
    float to_leave, to_enter, to_home, from_home;
} qg_island_costs;

/* The least that a way between two different islands pays. */
static inline double qg_island_cost_between(const qg_island_costs *from,
                                            const qg_island_costs *to) {
    return qg_fmax(qg_fmax(from->to_leave, to->to_enter),
                   qg_fmax(from->to_home - to->to_home, to->from_home - from->from_home));
}

/* The tolls, by island, of a map as it was built, with its links joined. NULL if memory runs out.
 */
const qg_island_costs *qg_island_costs_make(const qg_map *map, qg_arena *arena, qg_arena *scratch);

#endif
