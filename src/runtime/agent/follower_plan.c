/* follower_plan.c: a search is the dear part of following, so each kind of trouble gets the least
 * that will do.
 *
 *     pushed within the corridor     nothing: the next corner is found from the new place
 *     pushed a little way out        a short search back to it, spliced on
 *     the goal drifts                nothing, until the drift is a fair part of the distance
 *     the world changes              a look along the rest of the trail
 *     its tiles are replaced         it finds its footing again, and plans afresh
 *     anything more                  a new plan                                              */
#include "base/error.h"
#include "runtime/agent/follower.h"
#include "runtime/mesh/surface.h"
#include "runtime/query/random.h"
#include "runtime/query/ray.h"
#include "runtime/query/unloaded.h"

#define DRIFT 0.1 /* of the distance to the goal */

static qg_status out_of_memory(qg_follower *f, qg_error *err) {
    f->memory.failed = false;
    return QG_OUT_OF_MEMORY(err);
}

/* Shifts a crossing within its transition. One follower always draws the same for one link, and the
 * shift shrinks as the link comes near, so planning again cannot send it sidling along the edge. */
static void spread_pass(const qg_follower *f, qg_pass *pass) {
    const double width = qg_transition_width(&pass->transition);
    if (pass->transition.link == 0 || f->settings.seed == 0 || width == 0) return;
    uint64_t seed = pass->transition.link * 0x9e3779b97f4a7c15U + f->settings.seed;
    const double away =
        qg_distance(f->trail.route.start, qg_transition_from(&pass->transition, pass->across));
    const double spread = (double)f->settings.spread / qg_follower_scale(f).cell;
    const double shift = qg_fmin(spread, away / 2) / width;
    const double low = qg_fmax(pass->across - shift, pass->transition.range.low);
    const double high = qg_fmin(pass->across + shift, pass->transition.range.high);
    pass->across = qg_clamp(qg_mix(low, high, qg_random_fraction(&seed)), low, high);
}

qg_status qg_adopt_route(qg_follower *f, const qg_query *query, qg_error *err) {
    if (!qg_trail_copy(&f->trail, &query->route, &f->memory)) return out_of_memory(f, err);
    for (uint32_t i = 0; i < f->trail.route.passes.count; i++)
        spread_pass(f, &f->trail.route.passes.items[i]);
    f->place = qg_trail_place(&f->trail);
    f->can = query->search.rules.can;
    f->revision = query->revision;
    f->complete = query->status == QG_PATH_COMPLETE;
    f->meets_unloaded = !f->complete && query->meets_unloaded;
    f->has_trail = true;
    f->must_plan = false;
    f->corner_is_stale = true;
    f->beyond = -1;
    f->status = QG_FOLLOW_WALKING;
    f->events |= QG_EVENT_PLANNED;
    return QG_OK;
}

static qg_status plan(qg_follower *f, qg_query *query, qg_error *err) {
    qg_status status = qg_plan_to_point(query, f->place, f->goal, f->filter, err);
    if (status == QG_OK && qg_has_path(query)) status = qg_adopt_route(f, query, err);
    if (status != QG_OK) return status;
    f->planned_goal = f->goal;
    if (qg_has_path(query)) return QG_OK;
    /* The goal is nowhere near the mesh. */
    f->status = QG_FOLLOW_BLOCKED;
    f->events |= QG_EVENT_BLOCKED;
    f->has_trail = f->complete = f->must_plan = false;
    f->meets_unloaded = query->meets_unloaded;
    f->revision = query->world->revision;
    return QG_OK;
}

static bool goal_has_left(const qg_follower *f) {
    const double drift = qg_distance(f->goal, f->planned_goal);
    if (drift == 0) return false;
    if (drift > DRIFT * qg_distance(f->place.at, f->goal)) return true;
    /* One that cannot reach a moving goal need not ask again at every step that the goal takes. */
    return f->status == QG_FOLLOW_ARRIVED || (f->status == QG_FOLLOW_BLOCKED && !f->goal_moved);
}

qg_status qg_keep_planned(qg_follower *f, qg_query *query, qg_error *err) {
    if (!f->has_goal || f->status == QG_FOLLOW_LOST) return QG_OK;
    f->must_plan |= goal_has_left(f);
    f->goal_moved = false;
    if (!f->must_plan && f->revision == query->world->revision) return QG_OK;
    qg_access access;
    const qg_status status = qg_access_read(&access, query->world, f->filter, err);
    if (status != QG_OK) return status;
    f->must_plan |= !f->has_trail || !f->complete ||
                    !qg_route_is_open(&f->trail.route, f->trail.here.index, &access);
    f->revision = query->world->revision;
    return f->must_plan ? plan(f, query, err) : QG_OK;
}

qg_status qg_regain_ground(qg_follower *f, const qg_query *query, qg_error *err) {
    qg_access access;
    f->place.id = QG_NONE;
    if (!qg_is_on_link(f)) f->status = QG_FOLLOW_LOST;
    const qg_status status = qg_access_read(&access, query->world, f->filter, err);
    if (status != QG_OK) return status;
    const qg_place place = qg_snap(&access, f->place.at, QG_ALLOW_CLOSED);
    if (place.id == QG_NONE || qg_is_past_frontier(query->world, f->place.at, place)) return QG_OK;
    f->place = place;
    if (!qg_is_on_link(f)) f->status = f->has_goal ? QG_FOLLOW_WALKING : QG_FOLLOW_IDLE;
    return QG_OK;
}

/* What has become of the land behind a follower is no reason to plan again. */
static bool keep_trail(qg_follower *f, const qg_map *map, uint64_t since) {
    const qg_route *route = &f->trail.route;
    if (qg_route_lasts(route, 0, map, since)) return true;
    if (!qg_route_lasts(route, f->trail.here.index, map, since)) return false;
    qg_trail_forget_past(&f->trail);
    f->corner_is_stale = true;
    return true;
}

/* One that had arrived does not do so again, just because its floor was rebuilt as it was. */
static void stay_arrived(qg_follower *f, qg_point was) {
    if (f->place.id == QG_NONE || qg_distance(f->place.at, was) > qg_arrive_radius(f)) return;
    qg_trail_forget_past(&f->trail);
    f->trail.route.corridor.items[0] = f->place.id;
    f->status = QG_FOLLOW_ARRIVED;
    f->has_trail = true;
    f->must_plan = false;
}

qg_status qg_wake_follower(qg_follower *f, qg_query *query, qg_error *err) {
    qg_status status = qg_check_follower(f, query, err);
    if (status != QG_OK || f->ids_of == query->world->revision) return status;
    const qg_map *map = query->world->map;
    const uint64_t since = f->ids_of;
    const qg_place was = f->place;
    const bool stands = was.id != QG_NONE && qg_polygon_lasts(map, was.id, since);
    const bool is_at_rest = f->status == QG_FOLLOW_ARRIVED && f->has_trail && !f->must_plan;
    f->ids_of = query->world->revision;
    if (stands && (!f->has_trail || keep_trail(f, map, since))) return QG_OK;
    f->has_trail = false;
    f->must_plan = true;
    if (!stands && f->is_placed) status = qg_regain_ground(f, query, err);
    if (is_at_rest) stay_arrived(f, was.at);
    return status;
}

/* Searches for a walk from `place` to the trail, two corners on, and splices it in. */
static qg_status splice(qg_follower *f, qg_query *query, qg_place place, bool *done,
                        qg_error *err) {
    const qg_route *route = &f->trail.route;
    const qg_map *map = query->world->map;
    qg_status status = qg_room_for_trail(f, query, err);
    if (status != QG_OK) return status;
    qg_corner ahead = qg_next_turn(route, map, f->trail.here, QG_AT_CORNER, &query->bends);
    if (!ahead.ends_stretch)
        ahead = qg_next_turn(route, map, ahead.cursor, QG_AT_CORNER, &query->bends);
    const qg_place meeting = {ahead.cursor.at, route->corridor.items[ahead.cursor.index]};
    status = qg_plan(query, place, meeting, f->filter, err);
    if (status != QG_OK || query->status != QG_PATH_COMPLETE || query->route.passes.count > 0)
        return status;
    *done = qg_trail_splice(&f->trail, &query->route, &f->memory);
    f->beyond = -1;
    return f->memory.failed ? out_of_memory(f, err) : QG_OK;
}

qg_status qg_mend_trail(qg_follower *f, qg_query *query, qg_place place, qg_error *err) {
    const qg_map *map = query->world->map;
    const double little = (double)map->settings.height / map->scale.cell;
    qg_status status = QG_OK;
    bool mended = qg_trail_rejoin(&f->trail, place, little, qg_arrive_radius(f));
    if (!mended && qg_distance(place.at, f->place.at) <= little)
        status = splice(f, query, place, &mended, err);
    f->corner_is_stale = true;
    f->place = place;
    f->has_trail = mended;
    f->must_plan |= !mended;
    return status;
}

/* The floor that the character walked onto, if it could have; or else the nearest. Ground that is
 * closed is chosen only when the character is well inside it, or a nudge would open every door. */
static qg_place locate(const qg_follower *f, qg_query *query, const qg_access *access, qg_point p) {
    const qg_map *map = access->map;
    if (f->place.id != QG_NONE) {
        const qg_ray_end end = qg_cast(access, f->place, p, &query->polygons);
        const qg_place walked = {qg_surface_closest(map, end.place.id, p), end.place.id};
        const double step = (double)map->settings.step / map->scale.cell;
        if (!end.blocked && fabs(walked.at.y - p.y) <= step) return walked;
    }
    const qg_place any = qg_snap(access, p, QG_ALLOW_CLOSED);
    if (any.id == QG_NONE || qg_is_open(access, any.id)) return any;
    const qg_place open = qg_snap(access, p, QG_SKIP_CLOSED);
    const double nudge = (double)map->settings.radius / map->scale.cell + 1;
    return open.id != QG_NONE && qg_distance(open.at, any.at) <= nudge ? open : any;
}

/* Whether a follower that had stopped has been moved far enough to set out again. */
static bool is_dislodged(const qg_follower *f, qg_place place) {
    const double near = 2 * qg_arrive_radius(f);
    return f->has_trail && (qg_plan_distance(place.at, f->trail.route.end) > near ||
                            fabs(place.at.y - f->trail.route.end.y) > near + f->can.step);
}

qg_status qg_relocate(qg_follower *f, qg_query *query, qg_vec3 position, qg_error *err) {
    qg_access access;
    const qg_status status = qg_access_read(&access, query->world, f->filter, err);
    if (status != QG_OK) return status;
    const qg_point p = qg_point_from_metres(access.map->scale, position);
    qg_place place = locate(f, query, &access, p);
    if (place.id == QG_NONE || qg_is_past_frontier(query->world, p, place))
        place = (qg_place){p, QG_NONE};
    f->is_placed = true;
    if (qg_is_on_link(f)) f->events |= QG_EVENT_LINK_END;
    if (place.id == QG_NONE) {
        f->status = QG_FOLLOW_LOST;
        f->has_trail = false;
        f->must_plan = true;
    } else if (f->status == QG_FOLLOW_ARRIVED || f->status == QG_FOLLOW_BLOCKED) {
        f->must_plan |= is_dislodged(f, place);
    } else {
        f->status = f->has_goal ? QG_FOLLOW_WALKING : QG_FOLLOW_IDLE;
        if (f->has_trail) return qg_mend_trail(f, query, place, err);
    }
    f->place = place;
    return QG_OK;
}
