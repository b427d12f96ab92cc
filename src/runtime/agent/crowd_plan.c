/* crowd_plan.c: decides who searches in a tick, and keeps agents on the mesh as the world changes.
 *
 * The budget counts searches, not time, so that a run is repeatable. Those who want one take turns
 * in order of index. Of those who stand together and have one goal, only the first searches, and
 * the rest copy its corridor, since a corridor serves from any point of its first polygon.
 *
 * A search knows nothing of bodies. So an agent that has been held up finds another way by itself:
 * on the ground, by a breadth-first search round the bottleneck that it cannot get through; and at
 * a link, by a search in which that link costs more, the more often the agent has had to wait. One
 * that is jammed on a ledge or a wall's top first tries to jump off it. */
#include "base/error.h"
#include "base/hash.h"
#include "runtime/agent/crowd_state.h"
#include "runtime/mesh/surface.h"
#include "runtime/query/flood.h"
#include "runtime/query/ray.h"

#define SHARING_DISTANCE 30.0 /* radii between two agents that share a search */
#define EXIT_REACH 6.0        /* radii that an agent walks to a link that leads out of a jam */
#define QUEUE_LENGTH                                                                               \
    30.0                /* radii from a take-off, within which it is taken for the cause of a jam */
#define BARRED_TIME 8.0 /* times the patience, for which a bottleneck is remembered */

enum {
    MIN_PLANS = 16,
    AGENTS_PER_PLAN = 64,
    MAX_PASSED_OVER = 512,
    MAX_DETOUR_POLYGONS = 1024,
    MAX_ROOM_RINGS = 32,
    MAX_ROOM_POLYGONS = 256,
    MAX_SETBACKS = 5
};

/* ---- When the world changes ---- */

qg_status qg_agent_review(qg_crowd *crowd, qg_crowd_worker *worker, qg_agent *a) {
    qg_follower *f = a->follower;
    if (a->order == QG_ORDER_NONE || a->order == QG_ORDER_PLAYER) return QG_OK;
    /* The follower must know where the agent is. One that is out of its corridor can keep that only
     * if all of it is still there. */
    if (!qg_agent_is_on_link(a) && f->has_corridor && !qg_agent_rejoin(a) &&
        !qg_route_polygons_exist(&f->corridor.route, 0, worker->query->world->map,
                                 f->seen->revision)) {
        f->has_corridor = false;
        f->must_plan = true;
    }
    if (!qg_agent_is_on_link(a)) f->place = a->place;
    const uint32_t polygons = f->corridor.route.polygons.count;
    qg_status status = qg_refresh_follower(f, worker->query, &worker->error);
    if (status == QG_OK) status = qg_review_plan(f, worker->query, &worker->error);
    if (status != QG_OK) return status;
    /* One that is at its goal needs no corridor until it is displaced. */
    a->wants_plan |= f->has_goal && f->must_plan && (!a->is_settled || a->is_blocked);
    if (qg_agent_is_on_link(a)) return QG_OK;
    if (!f->has_corridor || f->must_plan || polygons != f->corridor.route.polygons.count)
        qg_agent_forget_way(a);
    if (!f->has_corridor) a->passage_turn = QG_TURN_NONE;
    if (!f->has_corridor || f->must_plan) a->home_ground = QG_GROUND_UNKNOWN;
    if (!a->was_moved) a->moved_from = a->place.at;
    a->was_moved |= (f->events & QG_EVENT_MOVED) != 0;
    f->events = 0;
    /* Others ignore one who is lost, and may now be standing where it comes back. */
    if (a->place.id == QG_NONE && f->place.id != QG_NONE && !a->was_moved)
        a->was_moved = a->was_found = true;
    qg_agent_take_place(a);
    qg_agent_publish(crowd, a, a->place.at);
    return QG_OK;
}

/* True if a body touches no other. The first `settled` of `crowd->moved` have left their places in
 * the grid, and the rest of them are about to. */
static bool has_room(const qg_crowd *crowd, const qg_body *body, uint32_t settled) {
    const qg_body *found[QG_MAX_NEIGHBOURS];
    const uint32_t count = qg_bodies_near(&crowd->grid, body, 0, found, QG_MAX_NEIGHBOURS);
    for (uint32_t i = 0; i < count; i++)
        if (!(found[i]->flags & QG_BODY_WAS_MOVED)) return false;
    for (uint32_t i = 0; i < settled; i++)
        if (qg_bodies_within(body, &crowd->bodies.items[crowd->moved.items[i]], 0)) return false;
    return true;
}

/* Returns the first place with room for agent `index` of `crowd->moved`, of those that straight
 * walks of growing length lead to; or QG_NOWHERE. The walks are from `start`, in `world`. */
static qg_place place_with_room(qg_crowd *crowd, uint32_t index, const qg_access *world,
                                qg_place start, int rings) {
    const qg_agent *a = &crowd->agents[crowd->moved.items[index]];
    const qg_access *now = qg_agent_access(crowd->workers, a);
    qg_body body = crowd->bodies.items[crowd->moved.items[index]];
    qg_vec2 direction = {1, 0};
    for (int ring = 0; ring < rings && start.id != QG_NONE; ring++)
        for (int i = 0; i <= 8 * ring; i++) {
            /* Turning by the golden angle spreads the tries evenly. */
            direction =
                qg_add_scaled(qg_scaled(direction, -0.737369f), qg_right_of(direction), 0.675490f);
            const qg_point toward = qg_shifted(start.at, direction, (float)ring * a->radius);
            qg_place p = qg_cast_ray(world, start, toward, &crowd->workers->query->polygons).place;
            p.at.y = qg_surface_height(world->map, p.id, p.at);
            if (world->map != now->map) {
                const qg_point was = p.at;
                p = qg_snap(now, was, QG_SKIP_CLOSED);
                if (p.id == QG_NONE || qg_distance(p.at, was) > (double)a->radius / 2) continue;
            }
            body.x = p.at.x;
            body.z = p.at.z;
            body.low = (float)p.at.y;
            body.high = body.low + a->height;
            if (has_room(crowd, &body, index)) return p;
        }
    return QG_NOWHERE;
}

/* Appends `id` to a list unless that has it or is full, and returns the list's new length. */
static uint32_t add_once(uint32_t *ids, uint32_t count, uint32_t most, uint32_t id) {
    for (uint32_t i = 0; i < count; i++)
        if (ids[i] == id) return count;
    if (count < most) ids[count++] = id;
    return count;
}

uint32_t qg_add_neighbours(const qg_access *access, uint32_t id, uint32_t *ids, uint32_t count,
                           uint32_t most) {
    const qg_portal_span portals = qg_portals_of(access->map, id);
    for (const qg_portal *portal = portals.first; portal < portals.end; portal++)
        if (qg_may_step(access, id, portal->to)) count = add_once(ids, count, most, portal->to);
    return count;
}

/* Returns a place with room that is round a corner or over a link, for one that has none in sight.
 * It tries the polygons in breadth-first order. Returns QG_NOWHERE if all of them are full. */
static qg_place distant_room(qg_crowd *crowd, uint32_t index) {
    const qg_agent *a = &crowd->agents[crowd->moved.items[index]];
    const qg_access *access = qg_agent_access(crowd->workers, a);
    uint32_t ids[MAX_ROOM_POLYGONS] = {a->place.id}, count = a->place.id != QG_NONE;
    for (uint32_t i = 0; i < count; i++) {
        const qg_place start = {qg_surface_closest(access->map, ids[i], a->place.at), ids[i]};
        const qg_place p = place_with_room(crowd, index, access, start, MAX_ROOM_RINGS / 4);
        if (p.id != QG_NONE) return p;
        const qg_tile_instance *instance = qg_instance_of(access->map, ids[i]);
        count = qg_add_neighbours(access, ids[i], ids, count, MAX_ROOM_POLYGONS);
        const uint32_t *first = instance->first_arc + (ids[i] - instance->first_id);
        for (uint32_t k = first[0]; k < first[1]; k++)
            if (qg_is_open(access, instance->arcs[k].to))
                count = add_once(ids, count, MAX_ROOM_POLYGONS, instance->arcs[k].to);
    }
    return QG_NOWHERE;
}

void qg_crowd_find_room(qg_crowd *crowd) {
    for (uint32_t i = 0; i < crowd->moved.count; i++) {
        qg_agent *a = &crowd->agents[crowd->moved.items[i]];
        a->was_moved = false;
        qg_place place =
            place_with_room(crowd, i, qg_agent_access(crowd->workers, a), a->place, MAX_ROOM_RINGS);
        /* An obstacle may have shut it in a pocket that is full. It then goes where it could have
         * walked before that came. */
        qg_access old;
        if (place.id == QG_NONE && crowd->before &&
            qg_access_read(&old, crowd->before, a->filter, NULL) == QG_OK)
            place = place_with_room(crowd, i, &old, qg_snap(&old, a->moved_from, QG_ALLOW_CLOSED),
                                    MAX_ROOM_RINGS);
        if (place.id == QG_NONE) place = distant_room(crowd, i);
        const bool keeps_place =
            place.id == QG_NONE || qg_plan_distance(place.at, a->place.at) < QG_AT_CORNER;
        if (!(a->was_found && keeps_place)) crowd->events[a->id] |= QG_EVENT_MOVED;
        a->was_found = false;
        a->follower->place = place.id != QG_NONE ? place : a->place;
        a->follower->has_corridor = false;
        a->wants_plan = a->follower->must_plan = a->follower->has_goal;
        qg_agent_forget_way(a);
        a->velocity = (qg_vec2){0, 0};
        qg_agent_take_place(a);
        qg_agent_publish(crowd, a, a->place.at);
    }
}

/* ---- Another way ---- */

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

static qg_status seek_another_way(qg_crowd *crowd, qg_crowd_worker *worker, qg_agent *a) {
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

/* ---- Searches ---- */

/* Returns a key for a hash table, which is the same for points in one cell. */
static uint32_t key_of(qg_point p, uint32_t salt) {
    const double coordinates[] = {p.x, p.y, p.z};
    uint64_t hash = salt;
    for (int i = 0; i < 3; i++)
        hash = qg_hash_add(hash, (uint32_t)qg_round(qg_clamp(coordinates[i], -1e9, 1e9)));
    return (uint32_t)(hash >> 33);
}

/* Starts the agent on the plan that its follower has just been given. */
static void start_plan(qg_crowd *crowd, qg_agent *a) {
    const qg_follower *f = a->follower;
    const qg_point end = f->has_corridor ? f->corridor.route.end : a->place.at;
    a->wants_plan = a->wants_detour = false;
    a->has_strayed = a->is_escaping = false;
    qg_agent_forget_way(a);
    crowd->events[a->id] |= QG_EVENT_PLANNED;
    if (a->is_backing_out) return;
    a->is_blocked = !f->complete;
    /* One that has arrived stays so, unless its path now ends somewhere else. */
    if (a->has_arrived && qg_distance(end, a->home) > (double)a->radius / 2) {
        a->is_settled = a->has_arrived = false;
        a->ticket = crowd->tick;
    }
    a->home = end;
    a->home_ground = QG_GROUND_UNKNOWN;
    a->home_key = key_of(end, 0);
}

static qg_status search(qg_crowd *crowd, qg_crowd_worker *worker, qg_agent *a) {
    qg_follower *f = a->follower;
    if (a->wants_detour && !f->must_plan) {
        a->wants_plan = a->wants_detour = false;
        return seek_another_way(crowd, worker, a);
    }
    uint64_t steps = 0;
    f->place = a->place;
    const qg_status status = qg_plan_now(f, worker->query, &steps, &worker->error);
    if (status == QG_OK) start_plan(crowd, a);
    return status;
}

static qg_status copy_plan(qg_crowd *crowd, qg_crowd_worker *worker, qg_agent *a) {
    a->follower->place = a->place;
    const qg_status status =
        qg_share_plan(a->follower, crowd->agents[a->plan_source].follower, &worker->error);
    if (status == QG_OK) start_plan(crowd, a);
    return status;
}

static bool may_share(const qg_agent *a, const qg_agent *source) {
    return !a->wants_detour && !source->wants_detour && a->filter == source->filter &&
           a->place.id == source->place.id &&
           qg_distance(a->follower->goal, source->follower->goal) == 0 &&
           qg_plan_distance(a->place.at, source->place.at) < SHARING_DISTANCE * (double)a->radius;
}

qg_status qg_crowd_plan(qg_crowd *crowd, qg_error *err) {
    const qg_index_list *asking = &crowd->planners;
    if (asking->count == 0) return QG_OK;
    const uint32_t given = crowd->settings.plans_per_tick;
    const uint32_t budget =
        given ? given : MIN_PLANS + (crowd->count - crowd->free_count) / AGENTS_PER_PLAN;
    qg_index_list searching = {QG_NEW(&crowd->scratch, uint32_t, asking->count), 0, 0};
    qg_index_list sharing = {QG_NEW(&crowd->scratch, uint32_t, asking->count), 0, 0};
    if (crowd->scratch.failed) return QG_OUT_OF_MEMORY(err);
    uint32_t start = 0;
    while (start < asking->count && asking->items[start] < crowd->next_to_plan) start++;
    /* The table gives the last to search for each goal and starting polygon. */
    qg_hash_table_clear(&crowd->table);
    /* Once the budget is spent, only those who can share are served, and they stand together. */
    for (uint32_t i = 0, passed = 0; i < asking->count && passed < MAX_PASSED_OVER; i++) {
        const uint32_t id = asking->items[(start + i) % asking->count];
        qg_agent *a = &crowd->agents[id];
        const uint32_t key = key_of(a->follower->goal, a->place.id);
        a->plan_source = qg_hash_table_get(&crowd->table, key);
        if (a->plan_source != QG_NONE && may_share(a, &crowd->agents[a->plan_source])) {
            sharing.items[sharing.count++] = id;
            passed = 0;
        } else if (searching.count == budget) {
            passed++;
        } else {
            searching.items[searching.count++] = id;
            crowd->next_to_plan = id + 1;
            if (!qg_hash_table_set(&crowd->table, key, id, &crowd->memory))
                return QG_OUT_OF_MEMORY(err);
        }
    }
    crowd->searches += searching.count;
    const qg_status status = qg_crowd_for_each(crowd, &searching, search, err);
    return status == QG_OK ? qg_crowd_for_each(crowd, &sharing, copy_plan, err) : status;
}
