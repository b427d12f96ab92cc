/* run_up.c: the mesh ends a radius from a wall, and no arc leads from there to the wall's top. So a
 * bank that faces a wall is moved back, as far as it keeps its footing and stays within reach. */
#include "baker/link/finder.h"

#define FAN 0.25 /* the tangent of the angle by which the sides of a narrow link spread */

enum { WALL_LOOK = 4 }; /* cells; a wall farther than this leaves room enough for an arc */
enum { POINTS = 5 };    /* at which a bank that is moved back is tried */

typedef struct wall {
    double height, distance; /* cells; the height is 0 if there is none */
} wall;

static bool is_point(const qg_end_segment *bank) {
    return bank->left.x == bank->right.x && bank->left.z == bank->right.z;
}

/* What stands just in front of a bank. */
static wall wall_before(const qg_finder *f, const qg_end_segment *bank, qg_point toward) {
    const qg_peg step = qg_step_of(toward);
    wall found = {0, WALL_LOOK};
    for (int i = 0; i < (is_point(bank) ? 1 : 3); i++) {
        const qg_point p = qg_lerp(bank->left, bank->right, 0.2 + 0.3 * i);
        const qg_peg first = qg_peg_of(&f->clearance, qg_moved(p, toward, 0.25));
        const int32_t knee = qg_height_units(f, p.y) + f->config->stride,
                      waist = knee + f->config->height / 2;
        int32_t highest = knee, nearest = WALL_LOOK;
        for (int32_t distance = WALL_LOOK; distance >= 0; distance--) {
            const int32_t top = qg_stack_top(
                qg_blocked_on(&f->clearance, qg_peg_after(first, step, distance)), waist);
            highest = qg_max(highest, top);
            nearest = top > knee ? distance : nearest;
        }
        if (highest > knee)
            found = (wall){qg_fmax(found.height, highest * f->config->scale.height_unit - p.y),
                           qg_fmin(found.distance, nearest)};
    }
    return found;
}

static qg_end_segment moved_back(qg_end_segment bank, qg_point toward, double distance) {
    return (qg_end_segment){qg_moved(bank.left, toward, -distance),
                            qg_moved(bank.right, toward, -distance), bank.polygon};
}

static bool can_stand(const qg_finder *f, const qg_end_segment *bank, double t, double dip) {
    const qg_surface_point footing = qg_end_segment_point(f, bank, t, bank->polygon);
    const qg_fixed at = footing.at;
    qg_extent room;
    return footing.polygon != QG_NONE &&
           at.y * f->config->scale.height_unit >= qg_mix(bank->left.y, bank->right.y, t) - dip &&
           qg_standing_room(
               f, qg_blocked_at(&f->clearance, at.x >> QG_SUBCELL_BITS, at.z >> QG_SUBCELL_BITS),
               at.y, &room);
}

/* At how many of a few points along a bank the body can stand, at most `dip` cells below it. Stops
 * counting once that cannot be more than `to_beat`. */
static int standing_points(const qg_finder *f, const qg_end_segment *bank, double dip,
                           int to_beat) {
    if (is_point(bank)) return can_stand(f, bank, 0.5, dip) ? POINTS : 0;
    int count = POINTS;
    for (int i = 0; i < POINTS && count > to_beat; i++)
        count -= !can_stand(f, bank, (i + 0.5) / POINTS, dip);
    return count;
}

/* Moves a bank back by as much of an arc's run-up as it can without losing its footing, and at most
 * `spare`. `drop` is how far it is below the other bank. Returns how far it moved. */
static double step_back(const qg_finder *f, qg_end_segment *bank, qg_point toward, double drop,
                        double spare) {
    const wall ahead = wall_before(f, bank, toward);
    if (ahead.height == 0) return 0;
    const double run_up =
        qg_fmin(QG_BULGE + ahead.height / 4, f->config->height * f->config->scale.height_unit / 2);
    const bool flies = drop <= qg_fmax(f->config->can.drop, f->config->can.jump);
    const double tries[] = {run_up - qg_fmax(ahead.distance - 1, 0),
                            QG_BULGE - qg_fmax(ahead.distance - 1, 0), QG_BULGE / 2, 0};
    /* On a slope a run-up makes the move higher, and must not make it too high. */
    const double ability = drop <= f->config->can.jump ? f->config->can.jump : f->config->can.drop;
    const double dip =
        qg_clamp(ability - drop - f->config->can.step / 2, QG_INSET, f->config->can.step);
    double best = 0;
    for (int i = !flies, most = 0; i < 4 && most < POINTS - 1; i++) {
        const double distance = qg_clamp(tries[i], 0, spare);
        const qg_end_segment moved = moved_back(*bank, toward, distance);
        const int count = standing_points(f, &moved, i == 0 ? dip : HUGE_VAL, most);
        if (count <= most) continue;
        most = count;
        best = distance;
    }
    *bank = moved_back(*bank, toward, best);
    return best;
}

/* The top of a crate is narrow, but a good part of the ground before it is in reach. */
static void fan_out(qg_end_segment *bank, double distance) {
    const double width = qg_plan_distance(bank->left, bank->right);
    if (width < QG_INSET) return;
    const qg_point along = {(bank->right.x - bank->left.x) / width, 0,
                            (bank->right.z - bank->left.z) / width};
    bank->left = qg_moved(bank->left, along, -distance);
    bank->right = qg_moved(bank->right, along, distance);
}

void qg_give_run_up(const qg_finder *f, qg_proposal *p, double width) {
    const double length = qg_fmax(qg_plan_distance(p->high.left, p->low.left),
                                  qg_plan_distance(p->high.right, p->low.right));
    const double drop = qg_fmin(p->high.left.y - p->low.left.y, p->high.right.y - p->low.right.y);
    /* A run-up must not make a jump that anyone can reach into one that takes a long leap. */
    const double anyone = qg_least_reach(f->config) / sqrt(1 + FAN * FAN) - QG_INSET;
    const bool stays_short = length + QG_BULGE <= anyone && drop > f->config->can.step;
    const double longest = drop <= f->config->can.step && length < f->config->can.leap
                               ? f->config->can.leap
                               : f->config->can.reach;
    double spare = qg_fmax((stays_short ? anyone : longest - QG_INSET) - length, 0);
    spare -= step_back(f, &p->high, p->normal, 0, spare / 2);
    const double run_up =
        step_back(f, &p->low, (qg_point){-p->normal.x, 0, -p->normal.z}, drop, spare);
    if (run_up > QG_BULGE && width < f->slack / 2) fan_out(&p->low, FAN * (length + run_up));
}
