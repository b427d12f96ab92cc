/* flight.c: gravity times what is in the air. A body thrown on a parabola whose middle stands b
 * above the straight line is in the air for sqrt(8 b / g), whatever the heights of its ends; and it
 * rises or falls through h in sqrt(2 h / g). */
#include "runtime/agent/flight.h"

#include "runtime/moves/traversal.h"

static const qg_scale metres = {1, 1};

static double fall_time(double height, double gravity) {
    return sqrt(2 * qg_fmax(height, 0) / gravity);
}

void qg_flight_start(qg_flight *flight, const qg_follower_settings *settings, double speed) {
    const qg_crossing *c = &flight->crossing;
    const qg_point from = qg_track_point(c, 0), to = qg_track_point(c, c->point_count - 1);
    const double middle = qg_track_point(c, c->point_count / 2).y, gravity = settings->gravity;
    const double bulge = middle - (from.y + to.y) / 2;
    const double pace = speed > 0 ? speed : (double)settings->climb_speed;
    flight->rise = flight->fall = flight->elapsed = 0;
    if (c->shape == QG_TRACK_RISE_CROSS_FALL) {
        flight->rise = fall_time(middle - from.y, gravity);
        flight->cross = qg_plan_distance(from, to) / pace;
        flight->fall = fall_time(middle - to.y, gravity);
    } else if (c->shape == QG_TRACK_PARABOLA && bulge > 0) {
        flight->cross = 2 * fall_time(bulge, gravity);
    } else if (c->shape == QG_TRACK_CLIMB) {
        flight->cross = (double)c->length / (double)settings->climb_speed;
    } else {
        flight->cross = c->move == QG_MOVE_TELEPORT ? 0 : (double)c->length / pace;
    }
}

static qg_vec3 on_part(const qg_crossing *crossing, uint32_t part, double fraction) {
    return qg_point_to_metres(metres, qg_lerp(qg_track_point(crossing, part),
                                              qg_track_point(crossing, part + 1), fraction));
}

qg_vec3 qg_flight_position(const qg_flight *flight) {
    const qg_crossing *c = &flight->crossing;
    const double time = flight->elapsed;
    if (time <= 0) return c->from;
    if (time >= qg_flight_duration(flight)) return c->to;
    if (c->shape != QG_TRACK_RISE_CROSS_FALL)
        return qg_crossing_position(c, (float)(time / flight->cross));
    if (time < flight->rise) {
        const double left = 1 - time / flight->rise;
        return on_part(c, 0, 1 - left * left);
    }
    if (time < flight->rise + flight->cross)
        return on_part(c, 1, (time - flight->rise) / flight->cross);
    const double gone = (time - flight->rise - flight->cross) / flight->fall;
    return on_part(c, 2, gone * gone);
}
