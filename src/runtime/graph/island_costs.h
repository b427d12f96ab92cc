/* island_costs.h: lower bounds on what it costs to get from one island to another.
 *
 * A link's extra cost is what it costs beyond a walk of the same length in plan view. The
 * straight-line distance to the goal leaves that out, so A* would explore every roof on its way
 * before it found how much it costs to come down. This table lets the heuristic include it. The
 * largest island serves as a landmark: by the triangle inequality, a route between two islands
 * costs at least the difference of their costs to it, or from it. */
#ifndef QG_GRAPH_ISLAND_COSTS_H
#define QG_GRAPH_ISLAND_COSTS_H

#include "runtime/graph/dead_ends.h"

/* One island's least sums of extra costs, in cells, with the default cost of each move. */
typedef struct qg_island_costs {
    float to_leave, to_enter, to_largest, from_largest;
} qg_island_costs;

/* Returns a lower bound on the extra cost of any route between two different islands. */
static inline double qg_island_cost_between(const qg_island_costs *from,
                                            const qg_island_costs *to) {
    return qg_fmax(
        qg_fmax(from->to_leave, to->to_enter),
        qg_fmax(from->to_largest - to->to_largest, to->from_largest - from->from_largest));
}

/* Returns the costs, by island, of a newly built map whose links are joined, or NULL if memory
 * runs out. */
const qg_island_costs *qg_island_costs_make(const qg_map *map, qg_arena *arena, qg_arena *scratch);

/* Returns a table, by polygon id, of the least extra cost of a round trip: a route that takes a
 * link from that polygon, or from a dead end beyond it, and ends on the same island. The cost is
 * infinite only if there is no such link. Returns NULL if memory runs out. */
const float *qg_round_trips_make(const qg_map *map, const qg_island_costs *costs,
                                 const uint8_t *dead_end_levels, qg_arena *arena);

#endif
