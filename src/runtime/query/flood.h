/* flood.h: spreading from polygon to polygon. A flood is a loop over a set of marks, which grows:
 *     qg_sparse_set_restart(marks, start);
 *     for (uint32_t i = 0; i < marks->count; i++)
 *         qg_flood_portals(access, marks->items[i], within, marks); */
#ifndef QG_QUERY_FLOOD_H
#define QG_QUERY_FLOOD_H

#include "base/sparse_set.h"
#include "runtime/query/transition.h"

/* The circle, in plan view, that a flood stays in. Its radius may be HUGE_VAL. */
typedef struct qg_circle {
    qg_point centre;
    double radius;
} qg_circle;

/* Each marks the polygons that one step leads to from `id`, by a portal or a link that touches the
 * circle. */
void qg_flood_portals(const qg_access *access, uint32_t id, qg_circle within, qg_sparse_set *marks);

/* If `taken` is not NULL, each link is added to it as a key: the polygon of its landing, then that
 * of its take-off. Check `arena` for failure. */
void qg_flood_links(const qg_compiled_filter *rules, uint32_t id, qg_circle within,
                    qg_sparse_set *marks, qg_key_list *taken, qg_arena *arena);

/* reachable.c. Floods without a limit from polygon `start`, and leaves the result in the query's
 * marks. False if memory runs out. */
bool qg_mark_reachable(qg_query *query, const qg_compiled_filter *rules, uint32_t start,
                       qg_journey journey);

#endif
