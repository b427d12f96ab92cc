/* follower_place.c: keeps track of where a follower is, and keeps its corridor valid from there.
 * Each kind of change gets the cheapest response that will do:
 *
 *     it is pushed within the corridor   nothing; the next corner is found from the new place
 *     it is pushed a little way out      a short search back to the corridor, which is spliced on
 *     the way ahead is closed or rebuilt the corridor is cut short there, and a new plan is due
 *     its own tile is replaced           it finds new floor (escape.h), and a new plan is due
 */
#include "runtime/agent/escape.h"
#include "runtime/agent/follower.h"
#include "runtime/agent/openings.h"
#include "runtime/mesh/surface.h"
#include "runtime/query/slide.h"
#include "runtime/query/unloaded.h"

static void drop_corridor(qg_follower *f) {
    f->has_corridor = f->is_searching = false;
    f->must_plan = true;
}

/* ---- When the world changes ---- */

void qg_forget_old_floor(qg_follower *f) {
    qg_snapshot_release(f->old_world);
    f->old_world = NULL;
    f->lost_floor = false;
}

/* Returns new floor for the follower, or QG_NOWHERE. */
static qg_place find_floor(qg_follower *f, const qg_access *access) {
    const qg_point p = f->place.at;
    const qg_place near =
        f->lost_floor ? qg_floor_beside(access, p) : qg_snap(access, p, QG_ALLOW_CLOSED);
    if (qg_is_in_unloaded_land(access->world, p, near)) {
        /* The old snapshot would keep that land in memory. */
        qg_snapshot_release(f->old_world);
        f->old_world = NULL;
        return QG_NOWHERE;
    }
    qg_access before;
    if (!f->old_world || qg_access_read(&before, f->old_world, f->filter, NULL) != QG_OK)
        return near;
    const qg_place escape = qg_find_escape(&before, (qg_place){p, f->old_polygon}, access);
    return escape.id != QG_NONE ? escape : near;
}

qg_status qg_resnap_follower(qg_follower *f, const qg_query *query, qg_error *err) {
    qg_access access;
    f->place.id = QG_NONE;
    if (!qg_is_on_link(f)) f->status = QG_FOLLOW_LOST;
    const qg_status status = qg_access_read(&access, query->world, f->filter, err);
    if (status != QG_OK) return status;
    const qg_place place = find_floor(f, &access);
    if (place.id == QG_NONE) return QG_OK;
    /* A new mesh of the same floor may differ a little in height, and that is no move. */
    const bool is_moved =
        qg_plan_distance(place.at, f->place.at) > qg_float_error(place.at) + QG_AT_CORNER ||
        fabs(place.at.y - f->place.at.y) > query->world->abilities.step;
    if (is_moved && f->lost_floor) {
        f->moved_by += qg_distance(place.at, f->place.at);
        /* On a link it is the landing that has moved, which is reported when it lands. */
        if (!qg_is_on_link(f)) f->events |= QG_EVENT_MOVED;
    }
    qg_forget_old_floor(f);
    f->place = place;
    if (!qg_is_on_link(f)) f->status = f->has_goal ? QG_FOLLOW_WALKING : QG_FOLLOW_IDLE;
    return QG_OK;
}

/* Finds new floor for a follower whose polygon in `before` is gone, or that had none there. It
 * takes over the pin on `before`. */
static qg_status replace_floor(qg_follower *f, const qg_query *query, const qg_snapshot *before,
                               qg_error *err) {
    const qg_place was = f->place;
    const bool had_arrived = f->status == QG_FOLLOW_ARRIVED && f->has_corridor && !f->must_plan;
    if (was.id != QG_NONE) {
        qg_forget_old_floor(f);
        f->lost_floor = true;
        f->old_world = before;
        f->old_polygon = was.id;
    } else {
        qg_snapshot_release(before);
    }
    drop_corridor(f);
    const qg_status status = f->is_placed ? qg_resnap_follower(f, query, err) : QG_OK;
    /* If its floor was rebuilt in the same place, it does not report a second arrival. */
    if (had_arrived && f->place.id != QG_NONE &&
        qg_distance(f->place.at, was.at) <= qg_arrive_radius(f) &&
        qg_corridor_stand(&f->corridor, f->place, &f->memory)) {
        f->status = QG_FOLLOW_ARRIVED;
        f->has_corridor = true;
        f->must_plan = false;
    }
    return status;
}

/* Keeps as much of the corridor as has come through the changes since revision `since`. */
static void check_corridor(qg_follower *f, const qg_access *access, uint64_t since) {
    /* Changes behind the follower are no reason to plan again, and that part is just dropped. */
    if (!qg_route_polygons_exist(&f->corridor.route, 0, access->map, since)) {
        qg_corridor_trim(&f->corridor);
        f->corner_is_stale = true;
    }
    if (qg_corridor_cut(&f->corridor, access, since)) {
        f->must_plan = f->corner_is_stale = true;
        f->complete = false;
        f->after_corner = -1;
    }
    /* One that waits at the end of a partial path steps out of a door that shuts on it. */
    f->must_plan |= f->status == QG_FOLLOW_BLOCKED && !qg_is_open(access, f->place.id);
}

qg_status qg_refresh_follower(qg_follower *f, qg_query *query, qg_error *err) {
    qg_status status = qg_check_follower(f, query, err);
    if (status != QG_OK || (f->seen == query->world && !f->filter_changed)) return status;
    qg_access access;
    status = qg_access_read(&access, query->world, f->filter, err);
    if (status != QG_OK) return status;
    const qg_snapshot *before = f->seen;
    f->seen = qg_snapshot_retain(query->world);
    f->filter_changed = false;
    if (f->place.id == QG_NONE ||
        !qg_polygon_unchanged_since(access.map, f->place.id, before->revision))
        return replace_floor(f, query, before, err);
    if (f->has_corridor) check_corridor(f, &access, before->revision);
    if (f->has_goal && before != f->seen && (f->is_searching || (!f->complete && !f->must_plan)))
        f->may_have_opened |= qg_world_has_opened(query, before);
    qg_snapshot_release(before);
    return QG_OK;
}

/* ---- When the character moves ---- */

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
    return f->memory.failed ? qg_follower_out_of_memory(f, err) : QG_OK;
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

/* True if the character at `p` is standing on `place`, with its origin anywhere in its body. */
static bool stands_on(const qg_map *map, qg_point p, qg_place place) {
    const double above = (p.y - place.at.y) * map->scale.cell;
    return place.id != QG_NONE && qg_plan_distance(p, place.at) <= qg_float_error(p) + 1 &&
           above >= -(double)map->settings.step && above < (double)map->settings.height * 2 / 3;
}

/* True if the game's character, at `p`, is still inside the obstacle that landed on the follower.
 * Snapping that position could take it through a wall or a floor. */
static bool is_in_obstacle(const qg_follower *f, const qg_access *access, qg_point p) {
    if (f->moved_by == 0 && !f->old_world) return false;
    const double radius = (double)access->map->settings.radius / access->map->scale.cell;
    return qg_plan_distance(p, f->place.at) <= f->moved_by + 2 * radius &&
           fabs(p.y - f->place.at.y) <= access->rise &&
           !stands_on(access->map, p, qg_snap(access, p, QG_ALLOW_CLOSED));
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
    /* The ground that a door closes begins a radius before the door itself. */
    const int radii = qg_attributes_of(map, any.id).contacts != 0 ? 2 : 1;
    const double nudge = radii * (double)map->settings.radius / map->scale.cell + 1;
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
    qg_place place;
    if (!is_in_obstacle(f, &access, p)) {
        place = locate(f, query, &access, p);
        f->moved_by = 0;
        qg_forget_old_floor(f);
    } else if (f->place.id != QG_NONE) {
        place = qg_slide(&access, f->place, p, &query->polygons);
        place.at = qg_surface_closest(access.map, place.id, place.at);
        /* It may have to walk the length of the obstacle to get out. */
        f->moved_by = qg_fmax(f->moved_by, qg_plan_distance(p, place.at));
    } else {
        place = QG_NOWHERE;
    }
    if (place.id == QG_NONE || qg_is_in_unloaded_land(query->world, p, place))
        place = (qg_place){p, QG_NONE};
    f->is_placed = true;
    if (qg_is_on_link(f)) f->events |= QG_EVENT_LINK_END;
    if (place.id == QG_NONE) {
        f->status = QG_FOLLOW_LOST;
        drop_corridor(f);
    } else if (f->status == QG_FOLLOW_ARRIVED || f->status == QG_FOLLOW_BLOCKED) {
        const bool is_moved = is_displaced(f, place);
        f->must_plan |= is_moved;
        f->has_corridor &= !is_moved;
    } else {
        f->status = f->has_goal ? QG_FOLLOW_WALKING : QG_FOLLOW_IDLE;
        if (f->has_corridor) return qg_repair_corridor(f, query, place, err);
    }
    f->place = place;
    return QG_OK;
}
