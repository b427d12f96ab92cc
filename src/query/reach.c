/* reach.c: most trips stay in one realm, and need no more than a comparison. For the others, a
 * flood over the small graph of realms and the world's own links lists what is in reach. */
#include "query/reach.h"

static uint32_t realm_of(const qg_world *world, uint32_t id) {
    return world->survey->realm[qg_island_of(world->map, id)];
}

qg_reach qg_reach_from(const qg_rules *rules, uint32_t start, qg_marks *scratch) {
    return (qg_reach){rules, qg_island_of(rules->access.map, start), scratch, false};
}

static void follow_added_links(qg_reach *reach) {
    const qg_world *world = reach->rules->access.world;
    for (uint32_t i = 0; i < world->arcs.count; i++) {
        const qg_arc *arc = &world->arcs.items[i];
        if (reach->rules->moves & QG_MOVE_BIT(arc->link->kind) &&
            qg_is_marked(reach->realms, realm_of(world, (uint32_t)world->arc_sources.items[i])))
            qg_mark(reach->realms, realm_of(world, arc->to));
    }
}

static void explore(qg_reach *reach) {
    const qg_world *world = reach->rules->access.world;
    const qg_graph *graph = &world->survey->realms;
    qg_marks *realms = reach->realms;
    if (reach->explored) return;
    reach->explored = true;
    qg_marks_restart(realms, world->survey->realm[reach->island]);
    for (uint32_t next = 0; next < realms->count; next++) {
        const uint32_t realm = realms->items[next];
        for (uint32_t e = graph->first[realm]; e < graph->first[realm + 1]; e++)
            qg_mark(realms, graph->to[e]);
        if (next + 1 == realms->count) follow_added_links(reach);
    }
}

static bool is_in_reach(const void *context, uint32_t id) {
    const qg_reach *reach = context;
    const qg_access *access = &reach->rules->access;
    const bool joined = reach->rules->moves == 0
                            ? qg_island_of(access->map, id) == reach->island
                            : qg_is_marked(reach->realms, realm_of(access->world, id));
    return joined && qg_is_open(access, id);
}

bool qg_may_reach(qg_reach *reach, uint32_t id) {
    const qg_access *access = &reach->rules->access;
    if (reach->rules->moves != 0) {
        if (realm_of(access->world, id) == access->world->survey->realm[reach->island])
            return qg_is_open(access, id);
        explore(reach);
    }
    return is_in_reach(reach, id);
}

qg_hunt qg_reach_hunt(qg_reach *reach) {
    const qg_survey *survey = reach->rules->access.world->survey;
    qg_hunt hunt = {.wanted = is_in_reach,
                    .context = reach,
                    .bounds = survey->island_bounds[reach->island],
                    .found = QG_NOWHERE,
                    .score = HUGE_VAL};
    if (reach->rules->moves == 0) return hunt;
    explore(reach);
    for (uint32_t i = 0; i < reach->realms->count; i++)
        hunt.bounds = qg_bounds_join(hunt.bounds, survey->realm_bounds[reach->realms->items[i]]);
    return hunt;
}
