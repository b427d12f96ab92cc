/* run_up.c: gives a crossing room for its track.
 *
 * The mesh ends one radius from a wall, and no arc leads from so near to the wall's top. So an end
 * segment that faces a wall is moved back, as far as the body can still stand on it and the other
 * end stays within reach. */
#include "baker/link/run_up.h"

#define FAN 0.25 /* the tangent of the angle by which the sides of a narrow link spread */

enum { WALL_RANGE = 4 }; /* cells; a wall farther than this leaves room enough for an arc */
enum { POINTS = 5 };     /* at which an end segment that is moved back is tried */

typedef struct wall {
    double height, distance; /* cells; the height is 0 if there is none */
} wall;

static bool is_point(const qg_end_segment *segment) {
    return segment->left.x == segment->right.x && segment->left.z == segment->right.z;
}

/* Measures the wall just in front of an end segment. Unlike qg_march() it never rises, because
 * it wants only what starts below the waist, and it must not stop at the first solid. */
static wall wall_before(const qg_link_context *context, const qg_end_segment *segment,
                        qg_point toward) {
    const qg_march_point step = qg_march_step(toward);
    wall found = {0, WALL_RANGE};
    for (int i = 0; i < (is_point(segment) ? 1 : 3); i++) {
        const qg_point p = qg_lerp(segment->left, segment->right, 0.2 + 0.3 * i);
        const qg_march_point first =
            qg_march_point_of(&context->clearance, qg_moved(p, toward, 0.25));
        const int32_t knee = qg_height_units(context, p.y) + context->config->max_rise,
                      waist = knee + context->config->height / 2;
        int32_t highest = knee, nearest = WALL_RANGE;
        for (int32_t distance = WALL_RANGE; distance >= 0; distance--) {
            const int32_t top = qg_top_under_feet(
                &context->clearance, qg_march_advance(first, step, distance), waist + 1);
            highest = qg_max(highest, top);
            nearest = top > knee ? distance : nearest;
        }
        if (highest > knee)
            found =
                (wall){qg_fmax(found.height, highest * context->config->scale.height_unit - p.y),
                       qg_fmin(found.distance, nearest)};
    }
    return found;
}

static qg_end_segment moved_back(qg_end_segment segment, qg_point toward, double distance) {
    return (qg_end_segment){qg_moved(segment.left, toward, -distance),
                            qg_moved(segment.right, toward, -distance), segment.polygon};
}

/* The heights, in cells, between which the body must be free to rise from an end segment that has
 * been moved back: its feet are at most `dip` below the segment, and get up to `top`. */
typedef struct standing_room {
    double dip, top;
} standing_room;

static bool can_stand(const qg_link_context *context, const qg_end_segment *segment, double t,
                      standing_room need) {
    const qg_surface_point point = qg_end_segment_point(context, segment, t, segment->polygon);
    const qg_point at = qg_point_from_fixed(context->config->scale, point.at);
    qg_extent room;
    return point.polygon != QG_NONE &&
           at.y >= qg_mix(segment->left.y, segment->right.y, t) - need.dip &&
           qg_standing_clearance(context, qg_blocked_near(context, at), point.at.y, &room) &&
           room.high * context->config->scale.height_unit >= need.top;
}

/* At how many of a few points along an end segment the body has the room that it needs.
 * Stops counting once that cannot be more than `to_beat`. */
static int standing_points(const qg_link_context *context, const qg_end_segment *segment,
                           standing_room need, int to_beat) {
    if (is_point(segment)) return can_stand(context, segment, 0.5, need) ? POINTS : 0;
    int count = POINTS;
    for (int i = 0; i < POINTS && count > to_beat; i++)
        count -= !can_stand(context, segment, (i + 0.5) / POINTS, need);
    return count;
}

/* Moves an end segment back by as much of a run-up as it can, and at most `spare`. `drop` is how
 * far it is below the other end segment. Returns how far it moved. */
static double step_back(const qg_link_context *context, qg_end_segment *segment, qg_point toward,
                        double drop, double spare, bool for_arcs) {
    const wall ahead = wall_before(context, segment, toward);
    if (ahead.height == 0) return 0;
    const double unit = context->config->scale.height_unit, step = context->config->abilities.step;
    const double rise = context->rise * unit, fall = context->fall * unit;
    /* A taller wall takes a longer run-up, but only if a flight can get over it at all. */
    const double run_up = qg_fmin(qg_run_up_scale(context) * (QG_EDGE_ERROR + ahead.height / 4),
                                  qg_longest_run_up(context));
    const bool flies =
        for_arcs && drop <= qg_fmax(fall, rise) && ahead.height - qg_fmax(drop, 0) <= rise + step;
    /* The distances to try, the longest first. Some of the room may be there already. */
    const double already = qg_fmax(ahead.distance - 1, 0);
    const double tries[] = {run_up - already, QG_EDGE_ERROR - already, QG_EDGE_ERROR / 2, 0};
    /* On a slope a run-up makes the move higher, and must not make it too high. Under a hatch it
     * must not take the body out from below the opening. */
    const double dip = qg_clamp((drop <= rise ? rise : fall) - drop - step / 2, QG_INSET, step);
    const bool must_rise = drop > step && !(for_arcs && context->has_named_moves);
    const double top = must_rise ? qg_fmin(segment->left.y, segment->right.y) + drop : -HUGE_VAL;
    /* The first distance at which the body can stand nearly all along wins, or else the one at
     * which it can stand the most. */
    double best = 0;
    for (int i = flies ? 0 : 1, most = 0; i < 4 && most < POINTS - 1; i++) {
        const double distance = qg_clamp(tries[i], 0, spare);
        const qg_end_segment moved = moved_back(*segment, toward, distance);
        const int count =
            standing_points(context, &moved, (standing_room){i == 0 ? dip : HUGE_VAL, top}, most);
        if (count <= most) continue;
        most = count;
        best = distance;
    }
    *segment = moved_back(*segment, toward, best);
    return best;
}

/* Lengthens an end segment by `distance` at each side. The top of a crate is narrow, but a good
 * part of the ground before it is in reach. */
static void fan_out(qg_end_segment *segment, double distance) {
    if (qg_plan_distance(segment->left, segment->right) < QG_INSET) return;
    const qg_point along = qg_direction(segment->left, segment->right);
    segment->left = qg_moved(segment->left, along, -distance);
    segment->right = qg_moved(segment->right, along, distance);
}

qg_proposal qg_with_run_up(const qg_link_context *context, qg_proposal p, bool for_arcs) {
    const qg_abilities *can = &context->config->abilities;
    const double length = qg_proposal_length(&p), width = qg_proposal_width(&p);
    const double drop = qg_fmin(p.high.left.y - p.low.left.y, p.high.right.y - p.low.right.y);
    /* A run-up must not put the crossing out of any move's reach, nor make a jump that anyone can
     * reach into one that takes a long leap. */
    double longest = drop <= can->step && length < can->leap ? can->leap : can->reach;
    for (qg_move_set set = p.moves; set; set &= set - 1)
        longest = qg_fmin(longest, qg_first_move(context, set)->envelope.farthest);
    const double common_reach = qg_least_reach(context->config) / sqrt(1 + FAN * FAN);
    if (!context->has_named_moves && length + QG_EDGE_ERROR + QG_INSET <= common_reach &&
        drop > can->step)
        longest = common_reach;
    double spare = qg_fmax(longest - QG_INSET - length, 0);
    spare -= step_back(context, &p.high, p.normal, 0, spare / 2, for_arcs);
    const double run_up = step_back(context, &p.low, qg_reversed(p.normal), drop, spare, for_arcs);
    if (run_up > QG_EDGE_ERROR && width < context->detour / 2)
        fan_out(&p.low, FAN * (length + run_up));
    p.has_run_up = true;
    return p;
}
