/* follower_plan.c: keeps a follower's plan up to date. A search is the costly part of following, so
 * each kind of change gets the cheapest response that will do:
 *
 *     it is pushed within the corridor   nothing; the next corner is found from the new place
 *     it is pushed a little way out      a short search back to the corridor, which is spliced on
 *     the goal drifts                    nothing, until the drift is a tenth of the distance
 *     the world changes                  a check that the rest of the corridor is passable
 *     its tiles are replaced             it is snapped to the new mesh, and plans again
 *     anything more                      a new plan
 */
#include "base/error.h"
#include "runtime/agent/follower.h"
#include "runtime/mesh/surface.h"
#include "runtime/query/random.h"
#include "runtime/query/ray.h"
#include "runtime/query/unloaded.h"

#define MAX_GOAL_DRIFT 0.1 /* of the distance to the goal */

static qg_status out_of_memory(qg_follower *f, qg_error *err) {
    f->memory.failed = false;
    return QG_OUT_OF_MEMORY(err);
}

/* Shifts a crossing at random along its link, so that a group does not cross in single file. One
 * follower always draws the same number for one link, and the shift shrinks as the link comes near,
 * so planning again cannot keep moving it sideways along the edge. */
static void spread_crossing(const qg_follower *f, qg_route_crossing *crossing) {
    const double width = qg_transition_width(&crossing->transition);
    if (crossing->transition.link == 0 || f->settings.seed == 0 || width == 0) return;
    uint64_t seed = crossing->transition.link * 0x9e3779b97f4a7c15U + f->settings.seed;
    const double away = qg_distance(f->corridor.route.start,
                                    qg_transition_from(&crossing->transition, crossing->across));
    const double spread = (double)f->settings.spread / qg_follower_scale(f).cell;
    const double shift = qg_fmin(spread, away / 2) / width;
    const double low = qg_fmax(crossing->across - shift, crossing->transition.range.low);
    const double high = qg_fmin(crossing->across + shift, crossing->transition.range.high);
    crossing->across = qg_clamp(qg_mix(low, high, qg_random_fraction(&seed)), low, high);
}

qg_status qg_adopt_route(qg_follower *f, const qg_query *query, qg_error *err) {
    const qg_pathfinder *finder = query->pathfinder;
    if (!qg_corridor_copy(&f->corridor, &finder->route, &f->memory)) return out_of_memory(f, err);
    for (uint32_t i = 0; i < f->corridor.route.crossings.count; i++)
        spread_crossing(f, &f->corridor.route.crossings.items[i]);
    f->place = qg_corridor_place(&f->corridor);
    f->abilities = finder->search.filter.abilities;
    f->revision = finder->revision;
    f->complete = finder->status == QG_PATH_COMPLETE;
    f->meets_unloaded = !f->complete && finder->meets_unloaded;
    f->has_corridor = true;
    f->must_plan = false;
    f->corner_is_stale = true;
    f->after_corner = -1;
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
    f->has_corridor = f->complete = f->must_plan = false;
    f->meets_unloaded = query->pathfinder->meets_unloaded;
    f->revision = query->world->revision;
    return QG_OK;
}

/* True if the goal has moved far enough from the planned one to call for a new plan. */
static bool goal_has_drifted(const qg_follower *f) {
    const double drift = qg_distance(f->goal, f->planned_goal);
    if (drift == 0) return false;
    if (drift > MAX_GOAL_DRIFT * qg_distance(f->place.at, f->goal)) return true;
    /* A follower that has arrived follows any drift. One that is blocked waits until the goal
     * stops, or it would search at every step that the goal takes. */
    return f->status == QG_FOLLOW_ARRIVED || (f->status == QG_FOLLOW_BLOCKED && !f->goal_moved);
}

qg_status qg_replan_if_needed(qg_follower *f, qg_query *query, qg_error *err) {
    if (!f->has_goal || f->status == QG_FOLLOW_LOST) return QG_OK;
    f->must_plan |= goal_has_drifted(f);
    f->goal_moved = false;
    if (!f->must_plan && f->revision == query->world->revision) return QG_OK;
    /* After a change to the world, a complete route that is still passable is kept. A partial one
     * is planned again, because a way may have opened. */
    qg_access access;
    const qg_status status = qg_access_read(&access, query->world, f->filter, err);
    if (status != QG_OK) return status;
    f->must_plan |= !f->has_corridor || !f->complete ||
                    !qg_route_is_open(&f->corridor.route, f->corridor.here.index, &access);
    f->revision = query->world->revision;
    return f->must_plan ? plan(f, query, err) : QG_OK;
}

qg_status qg_resnap_follower(qg_follower *f, const qg_query *query, qg_error *err) {
    qg_access access;
    f->place.id = QG_NONE;
    if (!qg_is_on_link(f)) f->status = QG_FOLLOW_LOST;
    const qg_status status = qg_access_read(&access, query->world, f->filter, err);
    if (status != QG_OK) return status;
    const qg_place place = qg_snap(&access, f->place.at, QG_ALLOW_CLOSED);
    if (place.id == QG_NONE || qg_is_in_unloaded_land(query->world, f->place.at, place))
        return QG_OK;
    f->place = place;
    if (!qg_is_on_link(f)) f->status = f->has_goal ? QG_FOLLOW_WALKING : QG_FOLLOW_IDLE;
    return QG_OK;
}

/* Returns true if the polygons ahead are unchanged since revision `since`. Changes behind the
 * follower are no reason to plan again, and that part is just dropped. */
static bool keep_corridor(qg_follower *f, const qg_map *map, uint64_t since) {
    const qg_route *route = &f->corridor.route;
    if (qg_route_polygons_exist(route, 0, map, since)) return true;
    if (!qg_route_polygons_exist(route, f->corridor.here.index, map, since)) return false;
    qg_corridor_trim(&f->corridor);
    f->corner_is_stale = true;
    return true;
}

/* Keeps a follower in the arrived state if its floor was rebuilt in the same place, so that it does
 * not report a second arrival. */
static void stay_arrived(qg_follower *f, qg_point was) {
    if (f->place.id == QG_NONE || qg_distance(f->place.at, was) > qg_arrive_radius(f)) return;
    qg_corridor_trim(&f->corridor);
    f->corridor.route.polygons.items[0] = f->place.id;
    f->status = QG_FOLLOW_ARRIVED;
    f->has_corridor = true;
    f->must_plan = false;
}

qg_status qg_refresh_follower(qg_follower *f, qg_query *query, qg_error *err) {
    qg_status status = qg_check_follower(f, query, err);
    if (status != QG_OK || f->id_revision == query->world->revision) return status;
    const qg_map *map = query->world->map;
    const uint64_t since = f->id_revision;
    const qg_place was = f->place;
    const bool stands = was.id != QG_NONE && qg_polygon_unchanged_since(map, was.id, since);
    const bool is_at_rest = f->status == QG_FOLLOW_ARRIVED && f->has_corridor && !f->must_plan;
    f->id_revision = query->world->revision;
    if (stands && (!f->has_corridor || keep_corridor(f, map, since))) return QG_OK;
    f->has_corridor = false;
    f->must_plan = true;
    if (!stands && f->is_placed) status = qg_resnap_follower(f, query, err);
    if (is_at_rest) stay_arrived(f, was.at);
    return status;
}

/* Searches for a walk from `place` to the second corner ahead in the corridor, and splices it in.
 * `*done` says whether that worked. */
static qg_status splice(qg_follower *f, qg_query *query, qg_place place, bool *done,
                        qg_error *err) {
    qg_pathfinder *finder = query->pathfinder;
    const qg_route *route = &f->corridor.route;
    const qg_map *map = query->world->map;
    qg_status status = qg_reserve_corridor_bends(f, query, err);
    if (status != QG_OK) return status;
    qg_route_corner ahead =
        qg_corridor_next_corner(route, map, f->corridor.here, QG_AT_CORNER, &finder->bends);
    if (!ahead.ends_stretch)
        ahead = qg_corridor_next_corner(route, map, ahead.cursor, QG_AT_CORNER, &finder->bends);
    const qg_place meeting = {ahead.cursor.at, route->polygons.items[ahead.cursor.index]};
    status = qg_plan(query, place, meeting, f->filter, err);
    if (status != QG_OK || finder->status != QG_PATH_COMPLETE || finder->route.crossings.count > 0)
        return status;
    *done = qg_corridor_splice(&f->corridor, &finder->route, &f->memory);
    f->after_corner = -1;
    return f->memory.failed ? out_of_memory(f, err) : QG_OK;
}

qg_status qg_repair_corridor(qg_follower *f, qg_query *query, qg_place place, qg_error *err) {
    const qg_map *map = query->world->map;
    const double short_distance = (double)map->settings.height / map->scale.cell;
    qg_status status = QG_OK;
    bool repaired = qg_corridor_rejoin(&f->corridor, place, short_distance, qg_arrive_radius(f));
    if (!repaired && qg_distance(place.at, f->place.at) <= short_distance)
        status = splice(f, query, place, &repaired, err);
    f->corner_is_stale = true;
    f->place = place;
    f->has_corridor = repaired;
    f->must_plan |= !repaired;
    return status;
}

/* Returns the place for a position that the caller reports. */
static qg_place locate(const qg_follower *f, qg_query *query, const qg_access *access, qg_point p) {
    const qg_map *map = access->map;
    /* Prefer the floor that a straight walk from the last place leads to, which keeps the character
     * on its storey. */
    if (f->place.id != QG_NONE) {
        const qg_ray_end end = qg_cast_ray(access, f->place, p, &query->polygons);
        const qg_place walked = {qg_surface_closest(map, end.place.id, p), end.place.id};
        const double step = (double)map->settings.step / map->scale.cell;
        if (!end.blocked && fabs(walked.at.y - p.y) <= step) return walked;
    }
    /* Otherwise snap. Closed ground is chosen only if the character is well inside it, because it
     * may walk on from there, and a nudge would otherwise take it through any shut door. */
    const qg_place any = qg_snap(access, p, QG_ALLOW_CLOSED);
    if (any.id == QG_NONE || qg_is_open(access, any.id)) return any;
    const qg_place open = qg_snap(access, p, QG_SKIP_CLOSED);
    const double nudge = (double)map->settings.radius / map->scale.cell + 1;
    return open.id != QG_NONE && qg_distance(open.at, any.at) <= nudge ? open : any;
}

/* Whether a follower that had stopped has been moved far enough to set out again. */
static bool is_displaced(const qg_follower *f, qg_place place) {
    const double near = 2 * qg_arrive_radius(f);
    return f->has_corridor &&
           (qg_plan_distance(place.at, f->corridor.route.end) > near ||
            fabs(place.at.y - f->corridor.route.end.y) > near + f->abilities.step);
}

qg_status qg_relocate(qg_follower *f, qg_query *query, qg_vec3 position, qg_error *err) {
    qg_access access;
    const qg_status status = qg_access_read(&access, query->world, f->filter, err);
    if (status != QG_OK) return status;
    const qg_point p = qg_point_from_metres(access.map->scale, position);
    qg_place place = locate(f, query, &access, p);
    if (place.id == QG_NONE || qg_is_in_unloaded_land(query->world, p, place))
        place = (qg_place){p, QG_NONE};
    f->is_placed = true;
    if (qg_is_on_link(f)) f->events |= QG_EVENT_LINK_END;
    if (place.id == QG_NONE) {
        f->status = QG_FOLLOW_LOST;
        f->has_corridor = false;
        f->must_plan = true;
    } else if (f->status == QG_FOLLOW_ARRIVED || f->status == QG_FOLLOW_BLOCKED) {
        f->must_plan |= is_displaced(f, place);
    } else {
        f->status = f->has_goal ? QG_FOLLOW_WALKING : QG_FOLLOW_IDLE;
        if (f->has_corridor) return qg_repair_corridor(f, query, place, err);
    }
    f->place = place;
    return QG_OK;
}
