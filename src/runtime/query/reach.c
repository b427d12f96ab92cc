/* reach.c: most trips stay in one strong component, and need no more than a comparison. For the
 * others, a flood over the small graph of strong components and the world's own links lists what is
 * in reach. */
#include "runtime/query/reach.h"

qg_reach qg_reach_from(const qg_compiled_filter *rules, uint32_t start, qg_sparse_set *scratch) {
    return (qg_reach){rules, qg_island_of(rules->access.map, start),
                      qg_scc_of(rules->access.world, start), scratch, false};
}

static void follow_added_links(qg_reach *reach) {
    const qg_snapshot *world = reach->rules->access.world;
    for (uint32_t i = 0; i < world->arcs.count; i++) {
        const qg_arc *arc = &world->arcs.items[i];
        if (reach->rules->moves & QG_MOVE_BIT(arc->link->kind) &&
            qg_sparse_set_has(reach->sccs, qg_scc_of(world, (uint32_t)world->arc_sources.items[i])))
            qg_sparse_set_add(reach->sccs, qg_scc_of(world, arc->to));
    }
}

static void explore(qg_reach *reach) {
    const qg_snapshot *world = reach->rules->access.world;
    qg_sparse_set *sccs = reach->sccs;
    if (reach->explored) return;
    reach->explored = true;
    qg_sparse_set_restart(sccs, reach->scc);
    for (uint32_t next = 0; next < sccs->count; next++) {
        const qg_exits exits = qg_scc_exits(world->connectivity, sccs->items[next]);
        for (uint32_t e = 0; e < exits.count; e++) qg_sparse_set_add(sccs, exits.to[e]);
        if (next + 1 == sccs->count) follow_added_links(reach);
    }
}

static bool is_in_reach(const void *context, uint32_t id) {
    const qg_reach *reach = context;
    const qg_access *access = &reach->rules->access;
    const bool joined = reach->rules->moves == 0
                            ? qg_island_of(access->map, id) == reach->island
                            : qg_sparse_set_has(reach->sccs, qg_scc_of(access->world, id));
    return joined && qg_is_open(access, id);
}

bool qg_may_reach(qg_reach *reach, uint32_t id) {
    const qg_access *access = &reach->rules->access;
    if (reach->rules->moves != 0) {
        if (qg_scc_of(access->world, id) == reach->scc) return qg_is_open(access, id);
        explore(reach);
    }
    return is_in_reach(reach, id);
}

qg_hunt qg_reach_hunt(qg_reach *reach) {
    const qg_connectivity *connectivity = reach->rules->access.world->connectivity;
    qg_hunt hunt = {.wanted = is_in_reach,
                    .context = reach,
                    .bounds = qg_island_bounds(connectivity, reach->island),
                    .found = QG_NOWHERE,
                    .score = HUGE_VAL};
    if (reach->rules->moves == 0) return hunt;
    explore(reach);
    for (uint32_t i = 0; i < reach->sccs->count; i++)
        hunt.bounds =
            qg_bounds_join(hunt.bounds, qg_scc_bounds(connectivity, reach->sccs->items[i]));
    return hunt;
}
