/* reachability.c: decides whether one polygon may be reached from another (reachability.h). Most
 * trips stay within one strongly connected component, and need only a comparison. For the others, a
 * flood fill over the small graph of components, and over the links that were added to the world,
 * lists what can be reached. */
#include "runtime/query/reachability.h"

qg_reachability qg_reachability_from(const qg_compiled_filter *filter, uint32_t start,
                                     qg_sparse_set *scratch) {
    return (qg_reachability){filter, qg_island_of(filter->access.map, start),
                             qg_scc_of(filter->access.world, start), scratch, false};
}

static void follow_added_links(qg_reachability *reach) {
    const qg_snapshot *world = reach->filter->access.world;
    for (uint32_t i = 0; i < world->arcs.count; i++) {
        const qg_arc *arc = &world->arcs.items[i];
        if (reach->filter->moves & QG_MOVE_BIT(arc->link->kind) &&
            qg_sparse_set_has(reach->sccs, qg_scc_of(world, (uint32_t)world->arc_sources.items[i])))
            qg_sparse_set_add(reach->sccs, qg_scc_of(world, arc->to));
    }
}

/* Lists the components that can be reached, unless that has been done. */
static void explore(qg_reachability *reach) {
    const qg_snapshot *world = reach->filter->access.world;
    qg_sparse_set *sccs = reach->sccs;
    if (reach->explored) return;
    reach->explored = true;
    qg_sparse_set_restart(sccs, reach->scc);
    for (uint32_t next = 0; next < sccs->count; next++) {
        const qg_scc_exit_list exits = qg_scc_exits(world->connectivity, sccs->items[next]);
        for (uint32_t e = 0; e < exits.count; e++) qg_sparse_set_add(sccs, exits.to[e]);
        /* Added links are not in the graph of components, so try them whenever the queue runs
         * dry. */
        if (next + 1 == sccs->count) follow_added_links(reach);
    }
}

static bool is_in_reach(const void *context, uint32_t id) {
    const qg_reachability *reach = context;
    const qg_access *access = &reach->filter->access;
    /* A character that uses no links stays on its island. */
    const bool joined = reach->filter->moves == 0
                            ? qg_island_of(access->map, id) == reach->island
                            : qg_sparse_set_has(reach->sccs, qg_scc_of(access->world, id));
    return joined && qg_is_open(access, id);
}

bool qg_may_reach(qg_reachability *reach, uint32_t id) {
    const qg_access *access = &reach->filter->access;
    if (reach->filter->moves != 0) {
        if (qg_scc_of(access->world, id) == reach->scc) return qg_is_open(access, id);
        explore(reach);
    }
    return is_in_reach(reach, id);
}

qg_nearest_search qg_reachable_nearest_search(qg_reachability *reach) {
    const qg_connectivity *connectivity = reach->filter->access.world->connectivity;
    qg_nearest_search nearest = {.wanted = is_in_reach,
                                 .context = reach,
                                 .bounds = qg_island_bounds(connectivity, reach->island),
                                 .found = QG_NOWHERE,
                                 .score = HUGE_VAL};
    nearest.is_on_one_island = reach->filter->moves == 0;
    nearest.island = reach->island;
    if (nearest.is_on_one_island) return nearest;
    explore(reach);
    for (uint32_t i = 0; i < reach->sccs->count; i++)
        nearest.bounds =
            qg_bounds_join(nearest.bounds, qg_scc_bounds(connectivity, reach->sccs->items[i]));
    return nearest;
}
