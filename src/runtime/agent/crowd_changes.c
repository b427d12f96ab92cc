/* crowd_changes.c: keeps agents on the mesh, and apart, as the world changes.
 *
 * Each follower finds new floor by itself (follower_place.c), but it knows nothing of other bodies.
 * So an agent that a change has moved then takes the nearest free place: one in sight if there is
 * any, or else one that it could have walked to before, or else one round a corner or over a link.
 */
#include "runtime/agent/crowd_state.h"
#include "runtime/mesh/surface.h"
#include "runtime/query/ray.h"

enum { MAX_ROOM_RINGS = 32, MAX_ROOM_POLYGONS = 256 };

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

/* True if a body touches no other. The first `placed` of `crowd->moved` have left their places in
 * the grid, and the rest of them are about to. */
static bool has_room(const qg_crowd *crowd, const qg_body *body, uint32_t placed) {
    const qg_body *found[QG_MAX_NEIGHBOURS];
    const uint32_t count = qg_bodies_near(&crowd->grid, body, 0, found, QG_MAX_NEIGHBOURS);
    for (uint32_t i = 0; i < count; i++)
        if (!(found[i]->flags & QG_BODY_WAS_MOVED)) return false;
    for (uint32_t i = 0; i < placed; i++)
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
