/* follower_tick.c: one tick of a follower. qg_follower_update() moves the character itself, while
 * qg_follower_steer() is told where it is and returns a velocity. Either way it heads from corner
 * to corner, and at the end of a stretch it crosses a border, takes off on a link, or has
 * arrived. */
#include "base/error.h"
#include "runtime/agent/follower.h"
#include "runtime/query/unloaded.h"

#define STATE_SIZE_V1 (offsetof(qg_follow_state, reserved) + sizeof(uint32_t))

typedef struct tick {
    qg_follower *f;
    qg_query *query;
    double speed;   /* cells a second */
    double seconds; /* the length of the tick */
    qg_point velocity;
} tick;

static const qg_map *map_of(const tick *t) {
    return t->query->world->map;
}

/* Finds the next corner. The length of the walk beyond it takes a longer funnel, so that is
 * measured only when the corner changes. */
static void find_corner(tick *t, double near) {
    qg_follower *f = t->f;
    const qg_route *route = &f->corridor.route;
    const qg_route_corner next = qg_corridor_next_corner(route, map_of(t), f->corridor.here, near,
                                                         &t->query->pathfinder->bends);
    if (f->after_corner < 0 || qg_distance(next.cursor.at, f->corner.cursor.at) > 0)
        f->after_corner =
            qg_walk_length(route, map_of(t), next.cursor, &t->query->pathfinder->bends);
    f->corner = next;
    f->corner_is_stale = false;
}

static double to_corner(const qg_follower *f) {
    return qg_plan_distance(f->place.at, f->corner.cursor.at);
}

static void go_to(qg_follower *f, qg_route_cursor cursor) {
    f->corridor.here = cursor;
    f->place = qg_corridor_place(&f->corridor);
    f->corner_is_stale = true;
    f->after_corner = -1;
}

/* Raises QG_EVENT_LINK_CANCELLED if the link that was announced no longer ends this walk. */
static void check_announcement(qg_follower *f) {
    if (f->announced_link == 0) return;
    const qg_route_crossing *next =
        f->status == QG_FOLLOW_WALKING && f->has_corridor
            ? qg_next_link_crossing(&f->corridor.route, f->corridor.here.stretch)
            : NULL;
    if (next && next->transition.link == f->announced_link) return;
    f->events |= QG_EVENT_LINK_CANCELLED;
    f->announced_link = 0;
}

/* True if this tick reports the end of a link, or that it is called off. The tick is then about
 * that link alone, and the next link waits. */
static bool reports_last_link(const qg_follower *f) {
    return f->events & (QG_EVENT_LINK_END | QG_EVENT_LINK_CANCELLED);
}

/* Raises QG_EVENT_LINK_AHEAD, once for each link. */
static void announce(qg_follower *f, const qg_route_crossing *crossing) {
    if (f->announced_link != crossing->transition.link) f->events |= QG_EVENT_LINK_AHEAD;
    f->announced_link = crossing->transition.link;
}

/* Asks the filter's `judge_link` again, because its answer may have changed since the plan: a door
 * may be locked now, or the stamina spent. */
static bool may_take_off(const qg_follower *f, const qg_snapshot *world,
                         const qg_route_crossing *crossing) {
    if (!f->filter || !f->filter->judge_link) return true;
    qg_compiled_filter filter;
    qg_transition transition = crossing->transition;
    return qg_compile_filter(&filter, world, f->filter, NULL) == QG_OK &&
           qg_transition_judge(&filter, &transition, 0);
}

static void take_off(tick *t, const qg_route_crossing *crossing) {
    qg_follower *f = t->f;
    /* A link cannot be undone, so it is not taken on a plan that is about to be replaced. */
    if (reports_last_link(f) || qg_wants_plan(f)) return;
    const qg_snapshot *world = t->query->world;
    if (!qg_route_crossing_track(world, crossing, &f->abilities, &f->motion.crossing) ||
        !may_take_off(f, world, crossing)) {
        f->must_plan = true;
        f->has_corridor = false;
        return;
    }
    announce(f, crossing);
    go_to(f, qg_cursor_past(&f->corridor.route, map_of(t), f->corridor.here.stretch));
    qg_link_motion_start(&f->motion, &f->settings, t->speed * map_of(t)->scale.cell);
    const bool manual =
        qg_with_climb_over(f->settings.manual_moves) & QG_MOVE_BIT(crossing->transition.move);
    f->status = manual ? QG_FOLLOW_TAKEN_OVER : QG_FOLLOW_ON_LINK;
    f->events |= QG_EVENT_LINK_START;
    f->announced_link = 0;
    f->walked = f->moved_by = 0;
}

static void finish(qg_follower *f) {
    if (qg_wants_plan(f)) return;
    if (f->complete && qg_distance(f->goal, f->planned_goal) > 0) {
        f->must_plan = true; /* this is only where the goal was */
        return;
    }
    f->status = f->complete ? QG_FOLLOW_ARRIVED : QG_FOLLOW_BLOCKED;
    f->events |= f->complete ? QG_EVENT_ARRIVED : QG_EVENT_BLOCKED;
    f->walked = 0;
}

/* Does what the end of a stretch calls for, and says whether the walk goes on. */
static bool end_stretch(tick *t) {
    qg_follower *f = t->f;
    const qg_route_crossing *crossing =
        qg_crossing_after(&f->corridor.route, f->corridor.here.stretch);
    if (!crossing)
        finish(f);
    else if (crossing->transition.link != 0)
        take_off(t, crossing);
    else
        go_to(f, qg_cursor_past(&f->corridor.route, map_of(t), f->corridor.here.stretch));
    return qg_is_cost_border(crossing);
}

/* Walks up to `distance` cells, and returns how many are left over. */
static double walk(tick *t, double distance) {
    qg_follower *f = t->f;
    for (;;) {
        if (f->corner_is_stale) find_corner(t, QG_AT_CORNER);
        const qg_route_corner corner = f->corner;
        const double apart = to_corner(f);
        f->walked += qg_fmin(apart, distance);
        if (apart > distance) {
            const qg_point p = qg_lerp(f->place.at, corner.cursor.at, distance / apart);
            qg_corridor_move(&f->corridor, map_of(t), p, corner.cursor);
            f->place = qg_corridor_place(&f->corridor);
            return 0;
        }
        distance -= apart;
        go_to(f, corner.cursor);
        if (corner.ends_stretch && !end_stretch(t)) return distance;
    }
}

static qg_point position_of(const qg_follower *f) {
    if (!qg_is_on_link(f)) return f->place.at;
    return qg_point_from_metres(qg_follower_scale(f), qg_link_motion_position(&f->motion));
}

static void set_velocity(tick *t, qg_point from, qg_point to, double seconds) {
    if (seconds <= 0) return;
    t->velocity =
        (qg_point){(to.x - from.x) / seconds, (to.y - from.y) / seconds, (to.z - from.z) / seconds};
}

/* Returns the seconds to spend: this tick's, and any that the last one left over. */
static double take_time(tick *t) {
    const double seconds = t->seconds + t->f->spare_time;
    t->f->spare_time = 0;
    return seconds;
}

static void traverse_link(tick *t) {
    qg_follower *f = t->f;
    const qg_point from = position_of(f);
    const double seconds = take_time(t),
                 left = qg_link_motion_duration(&f->motion) - f->motion.elapsed;
    f->motion.elapsed += seconds;
    /* The velocity is that along the track, even if an obstacle has moved the landing. */
    set_velocity(t, from, position_of(f), qg_fmin(seconds, left));
    if (seconds >= left) {
        /* The tick ends at the landing, so that the caller sees it. The time left goes to the
         * next. */
        f->spare_time = qg_fmin(seconds - left, t->seconds);
        f->status = f->has_goal ? QG_FOLLOW_WALKING : QG_FOLLOW_IDLE;
        if (f->place.id == QG_NONE) f->status = QG_FOLLOW_LOST; /* the landing has gone */
        f->events |= QG_EVENT_LINK_END | (f->moved_by > 0 ? QG_EVENT_MOVED : 0);
    }
}

static void move_on_ground(tick *t) {
    qg_follower *f = t->f;
    const qg_point from = f->place.at;
    const double seconds = take_time(t), left = walk(t, t->speed * seconds);
    const double unused = t->speed > 0 ? left / t->speed : 0;
    if (f->status == QG_FOLLOW_ON_LINK) f->spare_time = qg_fmin(unused, t->seconds);
    set_velocity(t, from, position_of(f), seconds - f->spare_time);
}

/* Sets the velocity toward the next corner. It slows only so as not to overshoot the end of the
 * stretch. */
static void steer_on_ground(tick *t) {
    qg_follower *f = t->f;
    const double tolerance = qg_float_error(f->place.at) + QG_AT_CORNER;
    const double near = qg_arrive_radius(f);
    (void)take_time(t);
    for (find_corner(t, tolerance); f->corner.ends_stretch && to_corner(f) <= near;
         find_corner(t, tolerance))
        if (!end_stretch(t)) return;
    const double apart = to_corner(f);
    const double seconds = qg_fmax(apart / t->speed, f->corner.ends_stretch ? t->seconds : 0);
    if (t->speed > 0) set_velocity(t, f->place.at, f->corner.cursor.at, seconds);
}

static void describe_walk(tick *t, qg_follow_state *state) {
    qg_follower *f = t->f;
    const qg_route_crossing *link =
        qg_next_link_crossing(&f->corridor.route, f->corridor.here.stretch);
    if (f->corner_is_stale) find_corner(t, QG_AT_CORNER);
    const double left = to_corner(f) + f->after_corner;
    state->progress = left > 0 ? (float)(f->walked / (f->walked + left)) : 1;
    state->distance_left = (float)(left * map_of(t)->scale.cell);
    state->seconds_left = t->speed > 0 ? (float)(left / t->speed) : 0;
    state->next_move = link ? link->transition.move : QG_MOVE_WALK;
    /* Announce the link now if the next tick would be too late. */
    if (link && !reports_last_link(f) &&
        left <= t->speed * ((double)f->settings.notice + t->seconds))
        announce(f, link);
}

static void describe_link_motion(const qg_link_motion *motion, qg_follow_state *state) {
    const double duration = qg_link_motion_duration(motion);
    state->spot = (qg_spot){.position = qg_link_motion_position(motion)};
    state->move = motion->crossing.move;
    state->progress = duration > 0 ? (float)(motion->elapsed / duration) : 0;
    state->seconds_left = (float)(duration - motion->elapsed);
}

static qg_status report(tick *t, qg_follow_state *given, qg_error *err) {
    qg_follower *f = t->f;
    qg_follow_state state = {.status = f->status,
                             .spot = qg_spot_of(map_of(t), f->place),
                             .velocity = qg_point_to_metres(map_of(t)->scale, t->velocity),
                             .progress = f->status == QG_FOLLOW_ARRIVED ? 1.0f : 0.0f,
                             .complete = f->has_corridor && f->complete,
                             .planning = qg_wants_plan(f)};
    state.meets_unloaded =
        f->status == QG_FOLLOW_LOST
            ? f->is_placed && qg_is_in_unloaded_land(t->query->world, f->place.at, f->place)
            : f->has_goal && f->meets_unloaded;
    if (qg_is_on_link(f)) describe_link_motion(&f->motion, &state);
    if (f->status == QG_FOLLOW_WALKING && f->has_corridor) describe_walk(t, &state);
    state.events = f->events;
    const qg_status status =
        qg_write_struct(given, &state, sizeof state, STATE_SIZE_V1, "state", err);
    if (status == QG_OK) f->events = 0;
    return status;
}

/* Plans if need be, moves, and reports. `on_ground` either moves the character or steers it. */
static qg_status run(tick *t, void (*on_ground)(tick *), qg_follow_state *state, qg_error *err) {
    qg_follower *f = t->f;
    qg_status status = qg_plan_in_turn(f, t->query, err);
    if (status == QG_OK) status = qg_reserve_corridor_bends(f, t->query, err);
    if (status != QG_OK) return status;
    check_announcement(f);
    if (f->status == QG_FOLLOW_ON_LINK)
        traverse_link(t);
    else if (f->status == QG_FOLLOW_WALKING && f->has_corridor)
        on_ground(t);
    check_announcement(f); /* the link may have been refused at its take-off */
    return report(t, state, err);
}

static qg_status start_tick(tick *t, float speed, float seconds, qg_error *err) {
    const qg_status status = qg_refresh_follower(t->f, t->query, err);
    if (status != QG_OK) return status;
    if (!(speed >= 0 && isfinite(speed) && seconds >= 0 && isfinite(seconds)))
        return QG_FAIL(err, QG_ERR_ARGUMENT, "speed is %g and seconds is %g; need finite and >= 0",
                       (double)speed, (double)seconds);
    t->speed = (double)speed / map_of(t)->scale.cell;
    t->seconds = seconds;
    return QG_OK;
}

qg_status qg_follower_update(qg_follower *follower, qg_query *query, float speed, float seconds,
                             qg_follow_state *state, qg_error *err) {
    tick t = {.f = follower, .query = query};
    const qg_status status = start_tick(&t, speed, seconds, err);
    return status == QG_OK ? run(&t, move_on_ground, state, err) : status;
}

qg_status qg_follower_steer(qg_follower *follower, qg_query *query, qg_vec3 position, float speed,
                            float seconds, qg_follow_state *state, qg_error *err) {
    tick t = {.f = follower, .query = query};
    qg_status status = start_tick(&t, speed, seconds, err);
    if (status == QG_OK && !qg_is_on_link(follower)) {
        const qg_place was = follower->place;
        status = qg_check_point(position, "position", err);
        if (status == QG_OK) status = qg_relocate(follower, query, position, err);
        if (was.id != QG_NONE && follower->status == QG_FOLLOW_WALKING)
            follower->walked += qg_plan_distance(was.at, follower->place.at);
    }
    return status == QG_OK ? run(&t, steer_on_ground, state, err) : status;
}
