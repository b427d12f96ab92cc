/* reach.c: most trips stay in one realm, and need no more than a comparison. For the others, a
 * flood over the small graph of realms and the world's own links lists what is in reach. */
#include "query/reach.h"

qg_reach qg_reach_from(const qg_rules *rules, uint32_t start, qg_marks *scratch) {
    return (qg_reach){rules, qg_island_of(rules->access.map, start),
                      qg_realm_of(rules->access.world, start), scratch, false};
}

static void follow_added_links(qg_reach *reach) {
    const qg_snapshot *world = reach->rules->access.world;
    for (uint32_t i = 0; i < world->arcs.count; i++) {
        const qg_arc *arc = &world->arcs.items[i];
        if (reach->rules->moves & QG_MOVE_BIT(arc->link->kind) &&
            qg_is_marked(reach->realms, qg_realm_of(world, (uint32_t)world->arc_sources.items[i])))
            qg_mark(reach->realms, qg_realm_of(world, arc->to));
    }
}

static void explore(qg_reach *reach) {
    const qg_snapshot *world = reach->rules->access.world;
    qg_marks *realms = reach->realms;
    if (reach->explored) return;
    reach->explored = true;
    qg_marks_restart(realms, reach->realm);
    for (uint32_t next = 0; next < realms->count; next++) {
        const qg_exits exits = qg_realm_exits(world->survey, realms->items[next]);
        for (uint32_t e = 0; e < exits.count; e++) qg_mark(realms, exits.to[e]);
        if (next + 1 == realms->count) follow_added_links(reach);
    }
}

static bool is_in_reach(const void *context, uint32_t id) {
    const qg_reach *reach = context;
    const qg_access *access = &reach->rules->access;
    const bool joined = reach->rules->moves == 0
                            ? qg_island_of(access->map, id) == reach->island
                            : qg_is_marked(reach->realms, qg_realm_of(access->world, id));
    return joined && qg_is_open(access, id);
}

bool qg_may_reach(qg_reach *reach, uint32_t id) {
    const qg_access *access = &reach->rules->access;
    if (reach->rules->moves != 0) {
        if (qg_realm_of(access->world, id) == reach->realm) return qg_is_open(access, id);
        explore(reach);
    }
    return is_in_reach(reach, id);
}

qg_hunt qg_reach_hunt(qg_reach *reach) {
    const qg_survey *survey = reach->rules->access.world->survey;
    qg_hunt hunt = {.wanted = is_in_reach,
                    .context = reach,
                    .bounds = qg_island_bounds(survey, reach->island),
                    .found = QG_NOWHERE,
                    .score = HUGE_VAL};
    if (reach->rules->moves == 0) return hunt;
    explore(reach);
    for (uint32_t i = 0; i < reach->realms->count; i++)
        hunt.bounds = qg_bounds_join(hunt.bounds, qg_realm_bounds(survey, reach->realms->items[i]));
    return hunt;
}
