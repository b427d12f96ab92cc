/* run_up.c: gives jumps a run-up. The mesh ends one radius from a wall, and no arc leads from so
 * near to the wall's top. So an end segment that faces a wall is moved back, as far as the body
 * can still stand on it and the other end stays within reach. */
#include "baker/link/finder.h"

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
static wall wall_before(const qg_link_finder *f, const qg_end_segment *segment, qg_point toward) {
    const qg_march_point step = qg_march_step(toward);
    wall found = {0, WALL_RANGE};
    for (int i = 0; i < (is_point(segment) ? 1 : 3); i++) {
        const qg_point p = qg_lerp(segment->left, segment->right, 0.2 + 0.3 * i);
        const qg_march_point first = qg_march_point_of(&f->clearance, qg_moved(p, toward, 0.25));
        const int32_t knee = qg_height_units(f, p.y) + f->config->max_rise,
                      waist = knee + f->config->height / 2;
        int32_t highest = knee, nearest = WALL_RANGE;
        for (int32_t distance = WALL_RANGE; distance >= 0; distance--) {
            const int32_t top = qg_top_under_feet(
                &f->clearance, qg_march_advance(first, step, distance), waist + 1);
            highest = qg_max(highest, top);
            nearest = top > knee ? distance : nearest;
        }
        if (highest > knee)
            found = (wall){qg_fmax(found.height, highest * f->config->scale.height_unit - p.y),
                           qg_fmin(found.distance, nearest)};
    }
    return found;
}

static qg_end_segment moved_back(qg_end_segment segment, qg_point toward, double distance) {
    return (qg_end_segment){qg_moved(segment.left, toward, -distance),
                            qg_moved(segment.right, toward, -distance), segment.polygon};
}

static bool can_stand(const qg_link_finder *f, const qg_end_segment *segment, double t,
                      double dip) {
    const qg_surface_point standing_point = qg_end_segment_point(f, segment, t, segment->polygon);
    const qg_fixed at = standing_point.at;
    qg_extent free_heights;
    return standing_point.polygon != QG_NONE &&
           at.y * f->config->scale.height_unit >=
               qg_mix(segment->left.y, segment->right.y, t) - dip &&
           qg_standing_clearance(
               f, qg_blocked_at(&f->clearance, at.x >> QG_SUBCELL_BITS, at.z >> QG_SUBCELL_BITS),
               at.y, &free_heights);
}

/* At how many of a few points along an end segment the body can stand, at most `dip` cells below
 * it. Stops counting once that cannot be more than `to_beat`. */
static int standing_points(const qg_link_finder *f, const qg_end_segment *segment, double dip,
                           int to_beat) {
    if (is_point(segment)) return can_stand(f, segment, 0.5, dip) ? POINTS : 0;
    int count = POINTS;
    for (int i = 0; i < POINTS && count > to_beat; i++)
        count -= !can_stand(f, segment, (i + 0.5) / POINTS, dip);
    return count;
}

/* Moves an end segment back by as much of an arc's run-up as it can while the body can stand on it,
 * and at most `spare`. `drop` is how far it is below the other end segment. Returns how far it
 * moved. */
static double step_back(const qg_link_finder *f, qg_end_segment *segment, qg_point toward,
                        double drop, double spare) {
    const wall ahead = wall_before(f, segment, toward);
    if (ahead.height == 0) return 0;
    const double run_up = qg_fmin(QG_EDGE_ERROR + ahead.height / 4,
                                  f->config->height * f->config->scale.height_unit / 2);
    const bool flies = drop <= qg_fmax(f->config->abilities.drop, f->config->abilities.jump);
    const double tries[] = {run_up - qg_fmax(ahead.distance - 1, 0),
                            QG_EDGE_ERROR - qg_fmax(ahead.distance - 1, 0), QG_EDGE_ERROR / 2, 0};
    /* On a slope a run-up makes the move higher, and must not make it too high. */
    const double ability =
        drop <= f->config->abilities.jump ? f->config->abilities.jump : f->config->abilities.drop;
    const double dip = qg_clamp(ability - drop - f->config->abilities.step / 2, QG_INSET,
                                f->config->abilities.step);
    double best = 0;
    for (int i = !flies, most = 0; i < 4 && most < POINTS - 1; i++) {
        const double distance = qg_clamp(tries[i], 0, spare);
        const qg_end_segment moved = moved_back(*segment, toward, distance);
        const int count = standing_points(f, &moved, i == 0 ? dip : HUGE_VAL, most);
        if (count <= most) continue;
        most = count;
        best = distance;
    }
    *segment = moved_back(*segment, toward, best);
    return best;
}

/* The top of a crate is narrow, but a good part of the ground before it is in reach. */
static void fan_out(qg_end_segment *segment, double distance) {
    const double width = qg_plan_distance(segment->left, segment->right);
    if (width < QG_INSET) return;
    const qg_point along = {(segment->right.x - segment->left.x) / width, 0,
                            (segment->right.z - segment->left.z) / width};
    segment->left = qg_moved(segment->left, along, -distance);
    segment->right = qg_moved(segment->right, along, distance);
}

void qg_add_run_up(const qg_link_finder *f, qg_crossing_proposal *p, double width) {
    const double length = qg_fmax(qg_plan_distance(p->high.left, p->low.left),
                                  qg_plan_distance(p->high.right, p->low.right));
    const double drop = qg_fmin(p->high.left.y - p->low.left.y, p->high.right.y - p->low.right.y);
    /* A run-up must not make a jump that anyone can reach into one that takes a long leap. */
    const double common_reach = qg_least_reach(f->config) / sqrt(1 + FAN * FAN) - QG_INSET;
    const bool stays_short =
        length + QG_EDGE_ERROR <= common_reach && drop > f->config->abilities.step;
    const double longest = drop <= f->config->abilities.step && length < f->config->abilities.leap
                               ? f->config->abilities.leap
                               : f->config->abilities.reach;
    double spare = qg_fmax((stays_short ? common_reach : longest - QG_INSET) - length, 0);
    spare -= step_back(f, &p->high, p->normal, 0, spare / 2);
    const double run_up =
        step_back(f, &p->low, (qg_point){-p->normal.x, 0, -p->normal.z}, drop, spare);
    if (run_up > QG_EDGE_ERROR && width < f->detour / 2) fan_out(&p->low, FAN * (length + run_up));
}
