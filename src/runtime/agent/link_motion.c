/* link_motion.c: computes how long a character takes over a link, and where it is at each moment.
 *
 * Motion through the air is timed by gravity. A body thrown on a parabola whose middle is b above
 * the straight line is in the air for sqrt(8 b / g), whatever the heights of its ends. A body rises
 * or falls through h in sqrt(2 h / g). Other motion has a constant speed. */
#include "runtime/agent/link_motion.h"

#include "runtime/moves/traversal.h"

static const qg_scale metres = {1, 1};

static double fall_time(double height, double gravity) {
    return sqrt(2 * qg_fmax(height, 0) / gravity);
}

void qg_link_motion_start(qg_link_motion *motion, const qg_follower_settings *settings,
                          double speed) {
    const qg_crossing *c = &motion->crossing;
    const qg_point from = qg_track_point(c, 0), to = qg_track_point(c, c->point_count - 1);
    const double middle = qg_track_point(c, c->point_count / 2).y, gravity = settings->gravity;
    const double bulge = middle - (from.y + to.y) / 2;
    const double pace = speed > 0 ? speed : (double)settings->climb_speed;
    motion->rise = motion->fall = motion->elapsed = 0;
    if (c->shape == QG_TRACK_RISE_CROSS_FALL) {
        motion->rise = fall_time(middle - from.y, gravity);
        motion->cross = qg_plan_distance(from, to) / pace;
        motion->fall = fall_time(middle - to.y, gravity);
    } else if (c->shape == QG_TRACK_PARABOLA && bulge > 0) {
        motion->cross = 2 * fall_time(bulge, gravity);
    } else if (c->shape == QG_TRACK_CLIMB) {
        motion->cross = (double)c->length / (double)settings->climb_speed;
    } else {
        motion->cross = c->move == QG_MOVE_TELEPORT ? 0 : (double)c->length / pace;
    }
}

static qg_vec3 on_part(const qg_crossing *crossing, uint32_t part, double fraction) {
    return qg_point_to_metres(metres, qg_lerp(qg_track_point(crossing, part),
                                              qg_track_point(crossing, part + 1), fraction));
}

qg_vec3 qg_link_motion_position(const qg_link_motion *motion) {
    const qg_crossing *c = &motion->crossing;
    const double time = motion->elapsed;
    if (time <= 0) return c->from;
    if (time >= qg_link_motion_duration(motion)) return c->to;
    if (c->shape != QG_TRACK_RISE_CROSS_FALL)
        return qg_crossing_position(c, (float)(time / motion->cross));
    /* The rise slows to a stop, the crossing is steady, and the fall speeds up from rest. */
    if (time < motion->rise) {
        const double left = 1 - time / motion->rise;
        return on_part(c, 0, 1 - left * left);
    }
    if (time < motion->rise + motion->cross)
        return on_part(c, 1, (time - motion->rise) / motion->cross);
    const double gone = (time - motion->rise - motion->cross) / motion->fall;
    return on_part(c, 2, gone * gone);
}
