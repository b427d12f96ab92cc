/* tolls.h: what it costs, at least, to change islands.
 *
 * A link's surcharge is what it costs beyond a walk of the same length in plan view. The straight
 * line to the goal leaves that out, so a search would climb every roof on its way before it found
 * how dear it is to come down. The table says so in advance. The largest island, home, serves as a
 * landmark: a way from one island to another pays at least the difference of their tolls to it. */
#ifndef QG_TOLLS_H
#define QG_TOLLS_H

#include "navmesh/map.h"

/* One island's least sums of surcharges, in cells, at the usual prices. */
typedef struct qg_tolls {
    float to_leave, to_enter, to_home, from_home;
} qg_tolls;

/* The least that a way between two different islands pays. */
static inline double qg_toll_between(const qg_tolls *from, const qg_tolls *to) {
    return qg_most(qg_most(from->to_leave, to->to_enter),
                   qg_most(from->to_home - to->to_home, to->from_home - from->from_home));
}

/* The tolls, by island, of a map as it was built, with its links joined. NULL if memory runs out.
 */
const qg_tolls *qg_tolls_make(const qg_map *map, qg_arena *arena, qg_arena *scratch);

#endif
