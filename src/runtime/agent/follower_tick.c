/* follower_tick.c: one tick. A follower walks from corner to corner; at the end of a stretch it
 * crosses a border, takes off, or has arrived. */
#include "base/error.h"
#include "runtime/agent/follower.h"
#include "runtime/query/unloaded.h"

#define STATE_SIZE_V1 (offsetof(qg_follow_state, reserved) + sizeof(uint32_t))

typedef struct tick {
    qg_follower *f;
    qg_query *query;
    double speed;   /* cells a second */
    double seconds; /* its length */
    qg_point velocity;
} tick;

static const qg_map *map_of(const tick *t) {
    return t->query->world->map;
}

static void find_corner(tick *t, double near) {
    qg_follower *f = t->f;
    const qg_route *route = &f->trail.route;
    const qg_corner next = qg_next_turn(route, map_of(t), f->trail.here, near, &t->query->bends);
    if (f->beyond < 0 || qg_distance(next.cursor.at, f->corner.cursor.at) > 0)
        f->beyond = qg_walk_length(route, map_of(t), next.cursor, &t->query->bends);
    f->corner = next;
    f->corner_is_stale = false;
}

static double to_corner(const qg_follower *f) {
    return qg_plan_distance(f->place.at, f->corner.cursor.at);
}

static void go_to(qg_follower *f, qg_cursor cursor) {
    f->trail.here = cursor;
    f->place = qg_trail_place(&f->trail);
    f->corner_is_stale = true;
    f->beyond = -1;
}

static void announce(qg_follower *f, const qg_pass *pass) {
    if (f->warned != pass->transition.link) f->events |= QG_EVENT_LINK_AHEAD;
    f->warned = pass->transition.link;
}

/* The judge may have changed its mind since the plan: a door locked, the stamina spent. */
static bool may_take_off(const qg_follower *f, const qg_snapshot *world, const qg_pass *pass) {
    if (!f->filter || !f->filter->judge_link) return true;
    qg_compiled_filter rules;
    qg_transition transition = pass->transition;
    return qg_compile_filter(&rules, world, f->filter, NULL) == QG_OK &&
           qg_transition_judge(&rules, &transition, 0);
}

static void take_off(tick *t, const qg_pass *pass) {
    qg_follower *f = t->f;
    if (f->events & QG_EVENT_LINK_END) return; /* the last link has yet to be reported */
    const qg_snapshot *world = t->query->world;
    if (!qg_cross_pass(world, pass, &f->can, &f->flight.crossing) ||
        !may_take_off(f, world, pass)) {
        f->must_plan = true;
        return;
    }
    announce(f, pass);
    go_to(f, qg_cursor_past(&f->trail.route, map_of(t), f->trail.here.stretch));
    qg_flight_start(&f->flight, &f->settings, t->speed * map_of(t)->scale.cell);
    const bool manual = f->settings.manual_moves & QG_MOVE_BIT(pass->transition.move);
    f->status = manual ? QG_FOLLOW_TAKEN_OVER : QG_FOLLOW_ON_LINK;
    f->events |= QG_EVENT_LINK_START;
    f->warned = 0;
    f->walked = 0;
}

static void finish(qg_follower *f) {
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
    const qg_pass *pass = qg_pass_after(&f->trail.route, f->trail.here.stretch);
    if (!pass)
        finish(f);
    else if (pass->transition.link != 0)
        take_off(t, pass);
    else
        go_to(f, qg_cursor_past(&f->trail.route, map_of(t), f->trail.here.stretch));
    return pass && pass->transition.link == 0;
}

/* Walks up to `distance` cells, and returns how many are left over. */
static double walk(tick *t, double distance) {
    qg_follower *f = t->f;
    for (;;) {
        if (f->corner_is_stale) find_corner(t, QG_AT_CORNER);
        const qg_corner corner = f->corner;
        const double apart = to_corner(f);
        f->walked += qg_fmin(apart, distance);
        if (apart > distance) {
            const qg_point p = qg_lerp(f->place.at, corner.cursor.at, distance / apart);
            qg_trail_move(&f->trail, map_of(t), p, corner.cursor);
            f->place = qg_trail_place(&f->trail);
            return 0;
        }
        distance -= apart;
        go_to(f, corner.cursor);
        if (corner.ends_stretch && !end_stretch(t)) return distance;
    }
}

static qg_point feet_of(const qg_follower *f) {
    if (!qg_is_on_link(f)) return f->place.at;
    return qg_point_from_metres(qg_follower_scale(f), qg_flight_position(&f->flight));
}

static void set_velocity(tick *t, qg_point from, qg_point to, double seconds) {
    if (seconds <= 0) return;
    t->velocity =
        (qg_point){(to.x - from.x) / seconds, (to.y - from.y) / seconds, (to.z - from.z) / seconds};
}

/* Takes this tick's time, and what the last one left. */
static double take_time(tick *t) {
    const double seconds = t->seconds + t->f->spare_time;
    t->f->spare_time = 0;
    return seconds;
}

static void fly(tick *t) {
    qg_follower *f = t->f;
    const qg_point from = feet_of(f);
    const double seconds = take_time(t), left = qg_flight_duration(&f->flight) - f->flight.elapsed;
    f->flight.elapsed += seconds;
    if (seconds >= left) {
        f->spare_time = qg_fmin(seconds - left, t->seconds);
        f->status = f->has_goal ? QG_FOLLOW_WALKING : QG_FOLLOW_IDLE;
        if (f->place.id == QG_NONE) f->status = QG_FOLLOW_LOST; /* the landing has gone */
        f->events |= QG_EVENT_LINK_END;
    }
    set_velocity(t, from, feet_of(f), qg_fmin(seconds, left));
}

static void move_on_ground(tick *t) {
    qg_follower *f = t->f;
    const qg_point from = f->place.at;
    const double seconds = take_time(t), left = walk(t, t->speed * seconds);
    const double unused = t->speed > 0 ? left / t->speed : 0;
    if (f->status == QG_FOLLOW_ON_LINK) f->spare_time = qg_fmin(unused, t->seconds);
    set_velocity(t, from, feet_of(f), seconds - f->spare_time);
}

/* Wants to head for the next corner, and slows only so as not to overshoot the stretch's end. */
static void steer_on_ground(tick *t) {
    qg_follower *f = t->f;
    const double grain = qg_float_error(f->place.at) + QG_AT_CORNER;
    const double near = qg_arrive_radius(f);
    (void)take_time(t);
    for (find_corner(t, grain); f->corner.ends_stretch && to_corner(f) <= near;
         find_corner(t, grain))
        if (!end_stretch(t)) return;
    const double apart = to_corner(f);
    const double seconds = qg_fmax(apart / t->speed, f->corner.ends_stretch ? t->seconds : 0);
    if (t->speed > 0) set_velocity(t, f->place.at, f->corner.cursor.at, seconds);
}

static void describe_walk(tick *t, qg_follow_state *state) {
    qg_follower *f = t->f;
    const qg_pass *link = qg_next_link_pass(&f->trail.route, f->trail.here.stretch);
    if (f->corner_is_stale) find_corner(t, QG_AT_CORNER);
    const double left = to_corner(f) + f->beyond;
    state->progress = left > 0 ? (float)(f->walked / (f->walked + left)) : 1;
    state->distance_left = (float)(left * map_of(t)->scale.cell);
    state->seconds_left = t->speed > 0 ? (float)(left / t->speed) : 0;
    state->next_move = link ? link->transition.move : QG_MOVE_WALK;
    /* Another tick must not pass before the notice is given. A landing's tick is its own link's. */
    if (link && !(f->events & QG_EVENT_LINK_END) &&
        left <= t->speed * ((double)f->settings.notice + t->seconds))
        announce(f, link);
}

static void describe_flight(const qg_flight *flight, qg_follow_state *state) {
    const double duration = qg_flight_duration(flight);
    state->spot = (qg_spot){.position = qg_flight_position(flight)};
    state->move = flight->crossing.move;
    state->progress = duration > 0 ? (float)(flight->elapsed / duration) : 0;
    state->seconds_left = (float)(duration - flight->elapsed);
}

static qg_status report(tick *t, qg_follow_state *given, qg_error *err) {
    qg_follower *f = t->f;
    qg_follow_state state = {.status = f->status,
                             .spot = qg_spot_of(map_of(t), f->place),
                             .velocity = qg_point_to_metres(map_of(t)->scale, t->velocity),
                             .progress = f->status == QG_FOLLOW_ARRIVED ? 1.0f : 0.0f,
                             .complete = f->has_trail && f->complete};
    state.meets_unloaded =
        f->status == QG_FOLLOW_LOST
            ? f->is_placed && qg_is_past_frontier(t->query->world, f->place.at, f->place)
            : f->has_goal && f->meets_unloaded;
    if (qg_is_on_link(f)) describe_flight(&f->flight, &state);
    if (f->status == QG_FOLLOW_WALKING && f->has_trail) describe_walk(t, &state);
    state.events = f->events;
    const qg_status status =
        qg_write_struct(given, &state, sizeof state, STATE_SIZE_V1, "state", err);
    if (status == QG_OK) f->events = 0;
    return status;
}

/* `on_ground` is how the tick walks. */
static qg_status run(tick *t, void (*on_ground)(tick *), qg_follow_state *state, qg_error *err) {
    qg_follower *f = t->f;
    qg_status status = qg_is_on_link(f) ? QG_OK : qg_keep_planned(f, t->query, err);
    if (status == QG_OK) status = qg_room_for_trail(f, t->query, err);
    if (status != QG_OK) return status;
    if (f->status == QG_FOLLOW_ON_LINK)
        fly(t);
    else if (f->status == QG_FOLLOW_WALKING)
        on_ground(t);
    return report(t, state, err);
}

static qg_status start_tick(tick *t, float speed, float seconds, qg_error *err) {
    const qg_status status = qg_wake_follower(t->f, t->query, err);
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
