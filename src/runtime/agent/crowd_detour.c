/* crowd_detour.c: finds another way for an agent that has been held up, since an ordinary search
 * knows nothing of bodies. It tries these in order:
 *
 *     in a lane or on a stepping stone   a link at hand that leads off it, to open ground
 *     in a link's queue                  a search in which that link costs more at each setback
 *     anywhere                           a breadth-first search round the bottleneck ahead */
#include "runtime/agent/crowd_state.h"
#include "runtime/mesh/surface.h"

#define EXIT_REACH 6.0    /* radii that an agent walks to a link that leads out of a jam */
#define QUEUE_LENGTH 30.0 /* radii from a take-off, within which a jam is taken for its queue */
#define BARRED_TIME 8.0   /* times the patience, for which a bottleneck is remembered */

enum { MAX_DETOUR_POLYGONS = 1024, MAX_SETBACKS = 5 };

/* True if a portal out of polygon `id` touches a bottleneck that the agent could not pass. */
static bool is_barred(const qg_map *map, const qg_agent *a, uint32_t id, const qg_portal *portal) {
    const qg_tile *tile = qg_instance_of(map, id)->tile;
    const qg_point right = qg_tile_point(tile, portal->ax, portal->az),
                   left = qg_tile_point(tile, portal->bx, portal->bz);
    for (const qg_circle *c = a->barred; c < a->barred + QG_MAX_BOTTLENECKS; c++) {
        /* The portal must lie across the bottleneck, not merely start at one of its walls. */
        const qg_point nearest = qg_lerp(right, left, qg_nearest_fraction(right, left, c->centre));
        const bool is_within = qg_plan_distance(qg_lerp(right, left, 0.5), c->centre) < c->radius;
        /* A long one that only runs up to it, as a seam may, can be crossed somewhere else. */
        const bool is_across = qg_plan_distance(nearest, c->centre) < c->radius / 2 &&
                               qg_plan_distance(right, left) < 4 * c->radius;
        if ((is_within || is_across) &&
            fabs(qg_surface_height(map, id, nearest) - c->centre.y) < (double)a->height)
            return true;
    }
    return false;
}

/* Remembers that the agent could not pass a bottleneck, and forgets those of long ago. */
static void bar(const qg_crowd *crowd, qg_agent *a, qg_circle bottleneck) {
    const bool is_stale =
        crowd->now - a->barred_at > BARRED_TIME * (double)crowd->settings.patience;
    if (!is_stale && qg_distance(a->barred[0].centre, bottleneck.centre) == 0) return;
    for (uint32_t i = QG_MAX_BOTTLENECKS - 1; i > 0; i--)
        a->barred[i] = is_stale ? (qg_circle){{0, 0, 0}, 0} : a->barred[i - 1];
    a->barred[0] = bottleneck;
    a->barred_at = crowd->now;
}

/* Returns the index of polygon `id` in the corridor, if that is in the present stretch and after
 * polygon `after`; or else QG_NONE. */
static uint32_t index_after(const qg_corridor *corridor, uint32_t after, uint32_t id) {
    const uint32_t last = qg_route_stretch(&corridor->route, corridor->here.stretch).last;
    for (uint32_t i = after + 1; i <= last; i++)
        if (corridor->route.polygons.items[i] == id) return i;
    return QG_NONE;
}

/* Puts the polygons that lead to entry `end` of a search in front of the corridor's polygon
 * `meeting`, which is the same one. Returns false if memory runs out. */
static bool take_detour(qg_agent *a, const qg_sparse_set *seen, const uint16_t *parents,
                        uint32_t end, uint32_t meeting) {
    uint32_t polygons[MAX_DETOUR_POLYGONS], first = MAX_DETOUR_POLYGONS;
    for (uint32_t i = end; i > 0; i = parents[i]) polygons[--first] = seen->items[i];
    polygons[--first] = seen->items[0];
    const qg_route way = {.start = a->place.at,
                          .polygons = {polygons + first, MAX_DETOUR_POLYGONS - first, 0}};
    qg_follower *f = a->follower;
    f->corridor.here.index = meeting;
    qg_corridor_trim(&f->corridor);
    a->has_strayed = true;
    f->has_corridor = qg_corridor_splice(&f->corridor, &way, &f->memory);
    return f->has_corridor;
}

/* Takes out the bends that a breadth-first search has left in open ground. */
static qg_status straighten_corridor(qg_crowd_worker *worker, qg_agent *a) {
    qg_query *query = worker->query;
    qg_pathfinder *finder = query->pathfinder;
    qg_follower *f = a->follower;
    qg_compiled_filter filter;
    const qg_status status = qg_compile_filter(&filter, query->world, a->filter, &worker->error);
    if (status != QG_OK) return status;
    if (!qg_route_copy(&finder->route, &f->corridor.route, &query->memory) ||
        !qg_route_straighten(&finder->route, &filter, &worker->taut, &query->memory))
        return qg_query_out_of_memory(query, &worker->error);
    return qg_corridor_copy(&f->corridor, &finder->route, &f->memory)
               ? QG_OK
               : qg_follower_out_of_memory(f, &worker->error);
}

/* Looks for a walk that rejoins the corridor beyond the bottleneck just ahead. It looks as
 * far as the agent could have walked in twice the time that it has lost. */
static qg_status walk_round(qg_crowd *crowd, qg_crowd_worker *worker, qg_agent *a, bool *found) {
    const qg_corridor *corridor = &a->follower->corridor;
    const qg_access *access = qg_agent_access(worker, a);
    qg_circle bottleneck;
    const uint32_t before = qg_bottleneck_ahead(worker, a, &bottleneck);
    if (before == QG_NONE) return QG_OK;
    bar(crowd, a, bottleneck);
    const double reach = 2 * (double)(a->stalled * a->speed);
    qg_sparse_set *seen = &worker->query->polygons;
    uint16_t parents[MAX_DETOUR_POLYGONS];
    qg_sparse_set_restart(seen, a->place.id);
    for (uint32_t i = 0; i < seen->count; i++) {
        const uint32_t id = seen->items[i], meeting = index_after(corridor, before, id);
        *found = meeting != QG_NONE;
        if (*found)
            return take_detour(a, seen, parents, i, meeting)
                       ? straighten_corridor(worker, a)
                       : qg_follower_out_of_memory(a->follower, &worker->error);
        if (qg_plan_distance(qg_surface_closest_in_plan(access->map, id, a->place.at),
                             a->place.at) > reach)
            continue;
        const qg_portal_span portals = qg_portals_of(access->map, id);
        for (const qg_portal *p = portals.first; p < portals.end; p++) {
            if (seen->count == MAX_DETOUR_POLYGONS || is_barred(access->map, a, id, p) ||
                !qg_may_step(access, id, p->to))
                continue;
            parents[seen->count] = (uint16_t)i;
            qg_sparse_set_add(seen, p->to);
        }
    }
    return QG_OK;
}

/* A link's queue, as a cost on top of whatever the agent's own filter says. */
typedef struct busy_link {
    qg_filter own;
    qg_link_id link;
    qg_vec3 take_off;
    float reach, cost; /* metres */
} busy_link;

static float judge_busy_link(void *user, const qg_link_offer *offer) {
    const busy_link *busy = user;
    const float own = busy->own.judge_link ? busy->own.judge_link(busy->own.user, offer) : 0;
    const qg_vec3 a = offer->from, b = busy->take_off;
    const bool is_near =
        qg_length((qg_vec2){a.x - b.x, a.z - b.z}) + fabsf(a.y - b.y) < busy->reach;
    return own >= 0 && (offer->link == busy->link || is_near) ? own + busy->cost : own;
}

static const qg_route_crossing *next_link(const qg_follower *f) {
    return f->has_corridor ? qg_next_link_crossing(&f->corridor.route, f->corridor.here.stretch)
                           : NULL;
}

static qg_status plan_round_link(qg_crowd *crowd, qg_crowd_worker *worker, qg_agent *a,
                                 bool *found) {
    qg_follower *f = a->follower;
    qg_compiled_filter compiled;
    qg_status status =
        qg_compile_filter(&compiled, worker->query->world, a->filter, &worker->error);
    if (status != QG_OK) return status;
    /* Each setback doubles both the cost and the distance within which other links bear it too. */
    const float scale = (float)crowd->scale.cell * (float)(1 << a->setbacks) / 2;
    const qg_route_crossing *link = next_link(f);
    busy_link busy = {
        compiled.source, link->transition.link,
        qg_point_to_metres(crowd->scale, qg_transition_from(&link->transition, link->across)),
        3 * a->radius * scale, crowd->settings.patience * a->speed * scale};
    qg_filter filter = compiled.source;
    filter.judge_link = judge_busy_link;
    filter.user = &busy;
    uint64_t steps = 0;
    f->filter = &filter;
    status = qg_plan_now(f, worker->query, &steps, &worker->error);
    f->filter = a->filter;
    *found = !next_link(f) || next_link(f)->transition.link != busy.link;
    return status;
}

/* Finds the nearest take-off in the agent's polygon that leads to open ground, from which it can
 * still reach its goal. Leaves `best->transition.link` 0 if there is none within reach. */
static qg_status find_exit(qg_crowd_worker *worker, const qg_agent *a, qg_route_crossing *best,
                           uint32_t *landing) {
    const qg_map *map = worker->query->world->map;
    qg_compiled_filter filter;
    qg_status status = qg_compile_filter(&filter, worker->query->world, a->filter, &worker->error);
    const qg_tile_instance *instance = qg_instance_of(map, a->place.id);
    const uint32_t *first = instance->first_arc + (a->place.id - instance->first_id);
    double least = EXIT_REACH * (double)a->radius;
    for (uint32_t i = first[0]; i < first[1] && status == QG_OK; i++) {
        const qg_arc *arc = &instance->arcs[i];
        qg_route_crossing c = {.leg = QG_NONE};
        qg_transition *t = &c.transition;
        if (qg_is_thin(map, a, arc->to) || !qg_arc_is_open(&filter, arc, t)) continue;
        c.across = qg_clamp(qg_nearest_fraction(t->from[0], t->from[1], a->place.at), t->range.low,
                            t->range.high);
        const double away = qg_plan_distance(a->place.at, qg_transition_from(t, c.across));
        if (away >= least) continue;
        bool leads_on = false;
        status = qg_can_reach(
            worker->query, qg_point_to_metres(map->scale, qg_transition_to(t, c.across)),
            qg_point_to_metres(map->scale, a->home), a->filter, &leads_on, &worker->error);
        if (status == QG_ERR_UNLOADED) status = QG_OK;
        if (!leads_on) continue;
        least = away;
        *best = c;
        *landing = arc->to;
    }
    return status;
}

/* Gives an agent that is jammed in a lane a corridor that leaves it by a link, if one is at hand.
 */
static qg_status leave_by_link(qg_crowd_worker *worker, qg_agent *a, bool *found) {
    uint32_t polygons[2] = {a->place.id, QG_NONE};
    qg_route_crossing exit = {0};
    const qg_status status = find_exit(worker, a, &exit, &polygons[1]);
    if (status != QG_OK || exit.transition.link == 0) return status;
    const qg_route route = {a->place.at,
                            qg_transition_to(&exit.transition, exit.across),
                            {polygons, 2, 0},
                            {&exit, 1, 0}};
    if (!qg_corridor_copy(&a->follower->corridor, &route, &a->follower->memory))
        return qg_follower_out_of_memory(a->follower, &worker->error);
    *found = a->is_escaping = true;
    return QG_OK;
}

qg_status qg_agent_seek_detour(qg_crowd *crowd, qg_crowd_worker *worker, qg_agent *a) {
    bool found = false;
    const qg_turn link_turn = a->link_turn;
    qg_status status = qg_agent_give_place(worker, a);
    if (status != QG_OK || !a->follower->has_corridor) return status;
    /* If the last way out has failed too, it goes back to its own. */
    if (a->is_escaping) {
        a->wants_plan = a->follower->must_plan = true;
        return QG_OK;
    }
    const qg_route_crossing *link = next_link(a->follower);
    const bool is_at_link =
        link && qg_distance(a->place.at, qg_transition_from(&link->transition, link->across)) <
                    QUEUE_LENGTH * (double)a->radius;
    if (crowd->now - a->setback_at > BARRED_TIME * (double)crowd->settings.patience)
        a->setbacks = 0;
    if (a->setbacks < MAX_SETBACKS) a->setbacks++;
    a->setback_at = crowd->now;
    if (a->is_in_lane || a->is_on_stone) status = leave_by_link(worker, a, &found);
    if (status == QG_OK && !found && is_at_link) status = plan_round_link(crowd, worker, a, &found);
    if (status == QG_OK && !found && a->follower->has_corridor)
        status = walk_round(crowd, worker, a, &found);
    a->is_stuck = !found && (a->queue_place == 0 || a->failed_turns > 1);
    if (found) {
        a->stalled = a->progress = 0;
        a->failed_turns = 0;
        a->passage_turn = QG_TURN_NONE;
        crowd->events[a->id] |= QG_EVENT_PLANNED;
    }
    if (found || is_at_link) qg_agent_forget_way(a);
    /* One that stays in a link's queue keeps its place. */
    if (!found && link_turn == QG_TURN_REFUSED) a->link_turn = QG_TURN_REFUSED;
    return status;
}
