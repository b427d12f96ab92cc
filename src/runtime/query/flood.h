/* flood.h: flood fill over polygons, which is a breadth-first search that ignores costs. The set of
 * marked polygons is also the queue, so the caller writes the loop:
 *
 *     qg_sparse_set_restart(marks, start);
 *     for (uint32_t i = 0; i < marks->count; i++)
 *         qg_flood_portals(access, marks->items[i], within, marks);
 */
#ifndef QG_QUERY_FLOOD_H
#define QG_QUERY_FLOOD_H

#include "base/sparse_set.h"
#include "runtime/query/transition.h"

/* The circle, in plan view, that a flood stays in. Its radius may be HUGE_VAL. */
typedef struct qg_circle {
    qg_point centre;
    double radius;
} qg_circle;

/* Marks each neighbour of polygon `id` that can be walked into through a portal that touches the
 * circle. */
void qg_flood_portals(const qg_access *access, uint32_t id, qg_circle within, qg_sparse_set *marks);

/* Marks each polygon that an allowed link leads to from `id`, if both ends of the link touch the
 * circle. Unless `taken` is NULL, each such link is appended to it as a key of its landing polygon
 * and then its take-off polygon. Check `arena` for failure. */
void qg_flood_links(const qg_compiled_filter *filter, uint32_t id, qg_circle within,
                    qg_sparse_set *marks, qg_key_list *taken, qg_arena *arena);

/* Leaves in `query->polygons` all that can be reached from polygon `start`; with QG_THERE_AND_BACK,
 * only those from which there is also a way back. Returns false if memory runs out. */
bool qg_mark_reachable(qg_query *query, const qg_compiled_filter *filter, uint32_t start,
                       qg_journey journey);

#endif
