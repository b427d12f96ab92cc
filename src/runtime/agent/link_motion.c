/* link_motion.c: computes how long a character takes over a link, and where it is at each moment.
 *
 * Motion through the air is timed by gravity. A body thrown on a parabola whose middle is b above
 * the straight line is in the air for sqrt(8 b / g), whatever the heights of its ends. A body rises
 * or falls through h in sqrt(2 h / g). Other motion is steady. A track has up to three parts:
 *
 *     shape                 rise          cross             fall
 *     rise, cross and fall  straight up   level             straight down
 *     climb                 to the wall   along it          from the top, if it lets go
 *     glide                 the hop       the descent       -
 *     any other             -             the whole track   -
 *
 * A move's own speed replaces the follower's, but never changes a free fall. */
#include "runtime/agent/link_motion.h"

#include "qinggong/moves.h"
#include "runtime/moves/traversal.h"

#define GLIDE_SPEED 8.0 /* metres a second, for a glide that has no speed of its own */

static const qg_scale metres = {1, 1};

/* The points of the track at which the crossing part begins and ends. */
typedef struct track_parts {
    uint32_t first, last;
} track_parts;

static track_parts parts_of(const qg_crossing *c) {
    const uint32_t end = c->point_count - 1;
    if (c->shape == QG_TRACK_RISE_CROSS_FALL) return (track_parts){1, end - 1};
    if (c->shape == QG_TRACK_GLIDE) return (track_parts){end - 1, end};
    if (c->shape != QG_TRACK_CLIMB) return (track_parts){0, end};
    return (track_parts){1, qg_climb_lets_go(c) ? end - 1 : end};
}

static double length_between(const qg_crossing *c, uint32_t first, uint32_t last) {
    double length = 0;
    for (uint32_t i = first; i < last; i++)
        length += qg_distance(qg_track_point(c, i), qg_track_point(c, i + 1));
    return length;
}

static double fall_time(double height, double gravity) {
    return sqrt(2 * qg_fmax(height, 0) / gravity);
}

/* Nothing holds a body up while it crosses level through the air, so however slowly it walks, it
 * takes no longer than a low leap would: one that peaks at an eighth of its length. */
static double air_time(double length, double pace, double gravity) {
    return qg_fmin(length / pace, 2 * fall_time(length / 8, gravity));
}

/* Returns the seconds for a track that is all one part. */
static double whole_time(const qg_crossing *c, double pace, double gravity) {
    const double length = c->length;
    if (c->move == QG_MOVE_TELEPORT) return 0;
    if (c->speed > 0) return length / (double)c->speed;
    /* The wall bears some of a runner's weight, as much as lets it last as a leap at 45 degrees. */
    if (c->shape == QG_TRACK_WALL_RUN) return qg_fmin(length / pace, fall_time(length, gravity));
    /* A link that was placed by hand is in the air only if it is a named move that is. */
    if (c->shape == QG_TRACK_LINE) {
        const bool is_held_up =
            c->type == 0 || c->type == QG_TYPE_CLIMB || c->type == QG_TYPE_GLIDE;
        return is_held_up ? length / pace : air_time(length, pace, gravity);
    }
    const double bulge =
        qg_track_point(c, c->point_count / 2).y - ((double)c->from.y + (double)c->to.y) / 2;
    return bulge > 0 ? 2 * fall_time(bulge, gravity) : air_time(length, pace, gravity);
}

/* Returns the speed of a move that has none of its own, for a character that walks at `speed`. */
static double pace_of(const qg_crossing *c, const qg_follower_settings *settings, double speed) {
    if (c->type == QG_TYPE_GLIDE) return qg_fmax(speed, GLIDE_SPEED);
    const bool climbs = c->shape == QG_TRACK_CLIMB || c->type == QG_TYPE_CLIMB;
    return climbs || speed <= 0 ? (double)settings->climb_speed : speed;
}

void qg_link_motion_start(qg_link_motion *motion, const qg_follower_settings *settings,
                          double speed) {
    const qg_crossing *c = &motion->crossing;
    const track_parts parts = parts_of(c);
    const double gravity = settings->gravity,
                 pace = c->speed > 0 ? (double)c->speed : pace_of(c, settings, speed);
    const double approach = length_between(c, 0, parts.first),
                 middle = length_between(c, parts.first, parts.last);
    motion->rise = fall_time(qg_track_point(c, parts.first).y - (double)c->from.y, gravity);
    motion->cross = middle / pace;
    motion->fall = fall_time(qg_track_point(c, parts.last).y - (double)c->to.y, gravity);
    motion->elapsed = 0;
    if (c->shape == QG_TRACK_RISE_CROSS_FALL) {
        /* A mantle pulls itself up by the hands, so its speed holds for the rise too. */
        if (c->speed == 0)
            motion->cross = air_time(middle, pace, gravity);
        else if (c->type == QG_TYPE_MANTLE)
            motion->rise = approach / pace;
    } else if (c->shape == QG_TRACK_CLIMB) {
        /* Only a named climb may cross a gap to catch its wall. */
        motion->rise =
            c->type == QG_TYPE_CLIMB ? air_time(approach, pace, gravity) : approach / pace;
    } else if (c->shape == QG_TRACK_GLIDE) {
        if (motion->rise == 0) motion->rise = approach / pace;
    } else {
        motion->cross = whole_time(c, pace, gravity);
    }
}

/* Returns the point at a fraction of the length between two points of the track. */
static qg_vec3 along(const qg_crossing *c, uint32_t first, uint32_t last, double fraction) {
    if (first == 0 && last == c->point_count - 1) return qg_crossing_position(c, (float)fraction);
    const double length = length_between(c, 0, first) + fraction * length_between(c, first, last);
    return qg_crossing_position(c, (float)(length / (double)c->length));
}

/* A glide's hop is a parabola whose pieces take equal times. */
static qg_vec3 on_hop(const qg_crossing *c, uint32_t pieces, double fraction) {
    const uint32_t piece = (uint32_t)(fraction * pieces);
    return qg_point_to_metres(
        metres,
        qg_lerp(qg_track_point(c, piece), qg_track_point(c, piece + 1), fraction * pieces - piece));
}

qg_vec3 qg_link_motion_position(const qg_link_motion *motion) {
    const qg_crossing *c = &motion->crossing;
    const double time = motion->elapsed;
    if (time <= 0) return c->from;
    if (time >= qg_link_motion_duration(motion)) return c->to;
    const track_parts parts = parts_of(c);
    /* A rise slows to a stop, the crossing is steady, and a fall speeds up from rest. */
    if (time < motion->rise) {
        const double share = time / motion->rise;
        if (c->shape == QG_TRACK_GLIDE) return on_hop(c, parts.first, share);
        return along(c, 0, parts.first, c->shape == QG_TRACK_CLIMB ? share : qg_hop_rise(share));
    }
    if (time < motion->rise + motion->cross)
        return along(c, parts.first, parts.last, (time - motion->rise) / motion->cross);
    const double gone = (time - motion->rise - motion->cross) / motion->fall;
    return along(c, parts.last, c->point_count - 1, gone * gone);
}
