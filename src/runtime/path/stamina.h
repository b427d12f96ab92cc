/* stamina.h: keeps a path within its filter's stamina budget, which links drain and walking
 * restores. This is a shortest path with a resource constraint (Desrochers and Soumis 1988): a way
 * is dropped only for another that is no dearer and also has as much stamina left.
 *
 * A character who comes to a link too tired can rest, by walking to and fro until it has enough.
 * That costs what any walk does, so the search weighs a rest against a detour by itself. It also
 * keeps the ways few: a cheaper way that is more tired still wins if it could spend its lead on a
 * rest, and catch up.
 *
 *     stamina   full  ____           ____
 *                         \   _ - '     :\        Each landing records its cost and its stamina.
 *                          \-'    :     : \       The stamina at any later cost follows from those,
 *               0     walk link walk rest  link   since walking has one rate up to the next.
 */
#ifndef QG_PATH_STAMINA_H
#define QG_PATH_STAMINA_H

#include "runtime/path/route.h"

static inline bool qg_has_stamina(const qg_compiled_filter *filter) {
    return filter->source.stamina > 0;
}

/* The searches of the tile graph only walk, and so need not know. */
static inline bool qg_tracks_stamina(const qg_search *search) {
    return qg_has_stamina(&search->filter) && !search->stays_in_tile && !search->ignores_stamina;
}

/* True if a link drains more than the whole budget, wherever it is crossed. */
bool qg_overdraws_any_budget(const qg_compiled_filter *filter, const qg_transition *transition);

/* ---- While searching ---- */

/* Returns the stamina of a node's way, once it has walked on until its cost is `cost`. */
double qg_stamina_at(const qg_search *search, const qg_search_node *node, double cost);

/* True if a node's way has at least `stamina` by the time that its cost is `cost`. */
bool qg_has_stamina_by(const qg_search *search, const qg_search_node *node, double cost,
                       double stamina);

/* True if node `a`, which must be no dearer than `b` plus `slack` along the portal by which `b`
 * enters, can be as rested there. */
bool qg_is_as_rested(const qg_search *search, const qg_search_node *a, const qg_search_node *b,
                     double rate, double slack);

/* Returns an upper bound on the stamina after an arc, for a node that takes off at no more than
 * `cost`. */
double qg_most_stamina_after(const qg_search *search, const qg_search_node *node,
                             const qg_link_bounds *link_bounds, double cost);

/* Crosses a transition from a node that comes to it at `*cost`. Adds the cost of any rest to that,
 * and returns the stamina on landing, which is negative if no rest is enough. */
double qg_spend_stamina(const qg_search *search, const qg_search_node *node,
                        const qg_transition *transition, double across, double *cost);

/* ---- On a route ----
 * `bends` is scratch, with capacity for two for each polygon of the route. */

bool qg_route_needs_no_rest(const qg_route *route, const qg_compiled_filter *filter,
                            qg_bend_list *bends);

/* Does what qg_route_tighten() does, unless the route would then overdraw the budget or cost more
 * in rests than it gains. `spare` is scratch. These two return false if memory runs out. */
bool qg_tighten_within_stamina(qg_route *route, const qg_compiled_filter *filter,
                               qg_bend_list *bends, qg_route *spare, qg_arena *memory);

/* Puts each rest that a route needs into it, as waypoints (margin.h) before the take-off. */
bool qg_add_rests(qg_route *route, const qg_compiled_filter *filter, qg_bend_list *bends,
                  qg_route *spare, qg_arena *memory);

#endif
