/* follower.c: the public calls that create a follower, give it commands, and ask what lies ahead of
 * it (follower.h). Most commands only record what has changed, and the next tick does the
 * planning. */
#include "runtime/agent/follower.h"

#include "base/error.h"

enum { SETTINGS_SIZE_V1 = 32 };

static qg_status check_settings(const qg_follower_settings *s, qg_error *err) {
    const struct {
        const char *name;
        float value;
        bool may_be_zero;
    } fields[] = {{"gravity", s->gravity, false},
                  {"climb_speed", s->climb_speed, false},
                  {"notice", s->notice, true},
                  {"arrive_radius", s->arrive_radius, true},
                  {"spread", s->spread, true}};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        const float value = fields[i].value;
        if (isfinite(value) && (value > 0 || (value == 0 && fields[i].may_be_zero))) continue;
        return QG_FAIL(err, QG_ERR_SETTING, "%s is %g; need finite and %s 0", fields[i].name,
                       (double)value, fields[i].may_be_zero ? ">=" : ">");
    }
    return QG_OK;
}

qg_status qg_follower_create(const qg_world *world, const qg_follower_settings *settings,
                             qg_follower **out, qg_error *err) {
    if (out) *out = NULL;
    if (!world || !out) return QG_FAIL(err, QG_ERR_ARGUMENT, "world or out is NULL");
    qg_follower_settings full = QG_FOLLOWER_SETTINGS_INIT;
    qg_status status =
        qg_read_struct(&full, sizeof full, SETTINGS_SIZE_V1, settings, "settings", err);
    if (status == QG_OK) status = check_settings(&full, err);
    if (status != QG_OK) return status;
    qg_arena memory = qg_arena_make(&world->allocator, 0);
    qg_follower *f = QG_NEW(&memory, qg_follower, 1);
    if (!f) return QG_OUT_OF_MEMORY(err);
    *f = (qg_follower){.memory = memory, .world = world, .settings = full, .place = QG_NOWHERE};
    *out = f;
    return QG_OK;
}

void qg_follower_destroy(qg_follower *follower) {
    if (!follower) return;
    qg_forget_old_floor(follower);
    qg_snapshot_release(follower->seen);
    qg_arena memory = follower->memory;
    qg_arena_release(&memory);
}

qg_status qg_check_follower(const qg_follower *f, qg_query *query, qg_error *err) {
    if (!f || !query) return QG_FAIL(err, QG_ERR_ARGUMENT, "follower or query is NULL");
    if (query->world->owner != f->world)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "query is on another world than the follower");
    return qg_query_refresh(query, err);
}

qg_status qg_reserve_corridor_bends(const qg_follower *f, qg_query *query, qg_error *err) {
    qg_pathfinder *finder = query->pathfinder;
    finder->bends.count = 0;
    if (QG_RESERVE(&query->memory, &finder->bends, 2 * (size_t)f->corridor.route.polygons.count))
        return QG_OK;
    return qg_query_out_of_memory(query, err);
}

qg_status qg_follower_out_of_memory(qg_follower *f, qg_error *err) {
    f->memory.failed = false;
    return QG_OUT_OF_MEMORY(err);
}

qg_status qg_follower_set_filter(qg_follower *follower, const qg_filter *filter, qg_error *err) {
    if (!follower) return QG_FAIL(err, QG_ERR_ARGUMENT, "follower is NULL");
    qg_compiled_filter compiled;
    const qg_snapshot *now = qg_world_pin(follower->world);
    const qg_status status = qg_compile_filter(&compiled, now, filter, err);
    qg_snapshot_release(now);
    if (status != QG_OK) return status;
    follower->filter = filter;
    follower->must_plan = follower->filter_changed = true;
    /* A search under the old filter is of no use. */
    follower->must_finish_search |= follower->is_searching;
    follower->is_searching = false;
    return QG_OK;
}

qg_status qg_follower_set_goal(qg_follower *follower, qg_vec3 goal, qg_error *err) {
    if (!follower) return QG_FAIL(err, QG_ERR_ARGUMENT, "follower is NULL");
    const qg_status status = qg_check_point(goal, "goal", err);
    if (status != QG_OK) return status;
    const qg_point p = qg_point_from_metres(qg_follower_scale(follower), goal);
    follower->must_plan |= !follower->has_goal;
    follower->goal_moved |= qg_distance(p, follower->goal) > 0;
    follower->has_goal = true;
    follower->goal = p;
    return QG_OK;
}

/* Returns the goal of the query's last path: the snapped one, or the caller's own if that is in
 * land that is not loaded. */
static qg_point goal_of_path(const qg_query *query) {
    const qg_pathfinder *finder = query->pathfinder;
    if (!finder->has_substitute_goal) return finder->search.goals.items[qg_goal_of_path(query)].at;
    return qg_point_from_metres(query->world->map->scale,
                                finder->given.items[1 + qg_goal_of_path(query)]);
}

qg_status qg_follower_take_path(qg_follower *follower, qg_query *query, qg_error *err) {
    qg_status status = qg_refresh_follower(follower, query, err);
    if (status != QG_OK) return status;
    if (!qg_has_path(query)) return QG_FAIL(err, QG_ERR_ARGUMENT, "the query holds no path");
    if (qg_is_on_link(follower)) return QG_FAIL(err, QG_ERR_ARGUMENT, "the follower is on a link");
    const qg_place was = follower->place;
    status = qg_adopt_route(follower, query, err);
    if (status != QG_OK) return status;
    follower->has_goal = follower->is_placed = true;
    follower->goal = follower->planned_goal = goal_of_path(query);
    follower->goal_is_aloft = false;
    follower->may_have_opened = query->pathfinder->revision != query->world->revision;
    qg_forget_old_floor(follower);
    /* If tiles under the path have changed since it was found, only its goal is of use. */
    if (!qg_route_polygons_exist(&query->pathfinder->route, 0, query->world->map,
                                 query->pathfinder->revision)) {
        follower->place =
            was.id == QG_NONE ? (qg_place){query->pathfinder->route.start, QG_NONE} : was;
        follower->has_corridor = false;
        follower->must_plan = true;
        return was.id == QG_NONE ? qg_resnap_follower(follower, query, err) : QG_OK;
    }
    /* A door may have shut on it since. */
    qg_access access;
    status = qg_access_read(&access, query->world, follower->filter, err);
    if (status != QG_OK) return status;
    if (follower->may_have_opened &&
        qg_corridor_cut(&follower->corridor, &access, query->pathfinder->revision)) {
        follower->must_plan = true;
        follower->complete = false;
    }
    /* The character may have moved on while the path was being found. */
    return was.id == QG_NONE ? QG_OK : qg_repair_corridor(follower, query, was, err);
}

void qg_follower_stop(qg_follower *follower) {
    if (!follower) return;
    follower->has_goal = follower->has_corridor = follower->is_searching = false;
    if (follower->status != QG_FOLLOW_LOST && !qg_is_on_link(follower))
        follower->status = QG_FOLLOW_IDLE;
}

qg_status qg_follower_place(qg_follower *follower, qg_query *query, qg_vec3 position,
                            qg_error *err) {
    qg_status status = qg_refresh_follower(follower, query, err);
    if (status == QG_OK) status = qg_check_point(position, "position", err);
    return status == QG_OK ? qg_relocate(follower, query, position, err) : status;
}

bool qg_follower_take_over(qg_follower *follower) {
    if (!follower || !qg_is_on_link(follower)) return false;
    follower->status = QG_FOLLOW_TAKEN_OVER;
    return true;
}

static bool is_walking(const qg_follower *f) {
    return f->status == QG_FOLLOW_WALKING && f->has_corridor;
}

qg_status qg_follower_corners(const qg_follower *follower, qg_query *query, qg_vec3 *corners,
                              size_t capacity, size_t *written, qg_error *err) {
    if (!written || (!corners && capacity > 0))
        return QG_FAIL(err, QG_ERR_ARGUMENT, "corners or written is NULL");
    *written = 0;
    qg_status status = qg_check_follower(follower, query, err);
    if (status == QG_OK) status = qg_reserve_corridor_bends(follower, query, err);
    if (status != QG_OK || !is_walking(follower)) return status;
    const qg_route *route = &follower->corridor.route;
    const qg_map *map = query->world->map;
    /* If polygons ahead have been replaced, there are no corners until the next tick plans
     * again. */
    if (follower->seen != query->world &&
        !qg_route_polygons_exist(route, follower->corridor.here.index, map,
                                 follower->seen->revision))
        return QG_OK;
    for (qg_route_cursor at = follower->corridor.here; *written < capacity;) {
        const qg_route_corner next =
            qg_corridor_next_corner(route, map, at, QG_AT_CORNER, &query->pathfinder->bends);
        const qg_route_crossing *crossing = qg_crossing_after(route, at.stretch);
        corners[(*written)++] = qg_point_to_metres(map->scale, next.cursor.at);
        if (next.ends_stretch && !qg_is_cost_border(crossing)) break;
        at = next.ends_stretch ? qg_cursor_past(route, map, at.stretch) : next.cursor;
    }
    return QG_OK;
}

bool qg_follower_crossing(const qg_follower *follower, qg_crossing *crossing) {
    if (!follower) return false;
    if (qg_is_on_link(follower)) return qg_write_crossing(crossing, &follower->motion.crossing);
    if (!is_walking(follower)) return false;
    const qg_route_crossing *planned =
        qg_next_link_crossing(&follower->corridor.route, follower->corridor.here.stretch);
    return planned &&
           qg_write_crossing_track(follower->world, planned, &follower->abilities, crossing);
}
