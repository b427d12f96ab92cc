/* crossing.c: from a proposal to lanes. The banks are moved back from any wall that they face, to
 * give an arc room; each lane's ends are found on the mesh; and the lanes are cut into bands within
 * which both banks are unbroken and straight, as a link's ends must be. */
#include "link/finder.h"

/* Lanes are less than a cell apart, so any cell that a track between two of them enters is swept.
 */
#define LANE_SPACING 0.95
#define FAN 0.25 /* the tangent of the angle by which the sides of a narrow link spread */

enum { WALL_LOOK = 4 }; /* cells; a wall farther than this leaves room enough for an arc */
enum { POINTS = 5 };    /* at which a bank that is moved back is tried */
enum { BANK_ERROR = 2 * QG_TICKS }; /* by which a link's end may be above or below the mesh */

static qg_stance bank_footing(const qg_finder *f, const qg_bank *bank, double t, uint32_t hint) {
    return qg_find_footing(f, qg_lerp(bank->left, bank->right, t),
                           f->m->height * f->m->scale.tick * 0.75, hint);
}

static qg_point point_of(const qg_finder *f, qg_stance footing) {
    return qg_point_from_fixed(f->m->scale, footing.at);
}

typedef struct wall {
    double height, distance; /* cells; the height is 0 if there is none */
} wall;

static bool is_point(const qg_bank *bank) {
    return bank->left.x == bank->right.x && bank->left.z == bank->right.z;
}

/* What stands just in front of a bank. */
static wall wall_before(const qg_finder *f, const qg_bank *bank, qg_point toward) {
    const qg_peg step = qg_step_of(toward);
    wall found = {0, WALL_LOOK};
    for (int i = 0; i < (is_point(bank) ? 1 : 3); i++) {
        const qg_point p = qg_lerp(bank->left, bank->right, 0.2 + 0.3 * i);
        const qg_peg first = qg_peg_of(&f->clearance, qg_moved(p, toward, 0.25));
        const int32_t knee = qg_ticks(f, p.y) + f->m->stride, waist = knee + f->m->height / 2;
        int32_t highest = knee, nearest = WALL_LOOK;
        for (int32_t distance = WALL_LOOK; distance >= 0; distance--) {
            const int32_t top = qg_stack_top(
                qg_blocked_on(&f->clearance, qg_peg_after(first, step, distance)), waist);
            highest = qg_max(highest, top);
            nearest = top > knee ? distance : nearest;
        }
        if (highest > knee)
            found = (wall){qg_most(found.height, highest * f->m->scale.tick - p.y),
                           qg_least(found.distance, nearest)};
    }
    return found;
}

static qg_bank moved_back(qg_bank bank, qg_point toward, double distance) {
    return (qg_bank){qg_moved(bank.left, toward, -distance),
                     qg_moved(bank.right, toward, -distance), bank.polygon};
}

static bool can_stand(const qg_finder *f, const qg_bank *bank, double t, double dip) {
    const qg_stance footing = bank_footing(f, bank, t, bank->polygon);
    const qg_fixed at = footing.at;
    qg_extent room;
    return footing.polygon != QG_NONE &&
           at.y * f->m->scale.tick >= qg_mix(bank->left.y, bank->right.y, t) - dip &&
           qg_standing_room(
               f, qg_blocked_at(&f->clearance, at.x >> QG_SUBCELL_BITS, at.z >> QG_SUBCELL_BITS),
               at.y, &room);
}

/* At how many of a few points along a bank the body can stand, at most `dip` cells below it. Stops
 * counting once that cannot be more than `to_beat`. */
static int standing_points(const qg_finder *f, const qg_bank *bank, double dip, int to_beat) {
    if (is_point(bank)) return can_stand(f, bank, 0.5, dip) ? POINTS : 0;
    int count = POINTS;
    for (int i = 0; i < POINTS && count > to_beat; i++)
        count -= !can_stand(f, bank, (i + 0.5) / POINTS, dip);
    return count;
}

/* Moves a bank back by as much of an arc's run-up as it can without losing its footing, and at most
 * `spare`. `drop` is how far it is below the other bank. Returns how far it moved. */
static double step_back(const qg_finder *f, qg_bank *bank, qg_point toward, double drop,
                        double spare) {
    const wall ahead = wall_before(f, bank, toward);
    if (ahead.height == 0) return 0;
    const double run_up =
        qg_least(QG_BULGE + ahead.height / 4, f->m->height * f->m->scale.tick / 2);
    const bool flies = drop <= qg_most(f->m->can.drop, f->m->can.jump);
    const double tries[] = {run_up - qg_most(ahead.distance - 1, 0),
                            QG_BULGE - qg_most(ahead.distance - 1, 0), QG_BULGE / 2, 0};
    /* On a slope a run-up makes the move higher, and must not make it too high. */
    const double ability = drop <= f->m->can.jump ? f->m->can.jump : f->m->can.drop;
    const double dip = qg_clamp(ability - drop - f->m->can.step / 2, QG_INSET, f->m->can.step);
    double best = 0;
    for (int i = !flies, most = 0; i < 4 && most < POINTS - 1; i++) {
        const double distance = qg_clamp(tries[i], 0, spare);
        const qg_bank moved = moved_back(*bank, toward, distance);
        const int count = standing_points(f, &moved, i == 0 ? dip : HUGE_VAL, most);
        if (count <= most) continue;
        most = count;
        best = distance;
    }
    *bank = moved_back(*bank, toward, best);
    return best;
}

/* True if walking round is nearly as short at the sides and the middle of a narrow proposal. */
static bool is_needless(const qg_finder *f, const qg_proposal *p, double width) {
    if (qg_island_of(f->map, p->high.polygon) != qg_island_of(f->map, p->low.polygon)) return false;
    const int32_t checks = qg_round(width / f->slack * 2);
    for (int32_t i = 0; i <= checks; i++) {
        const double t = checks ? (double)i / checks : 0.5;
        const qg_point a = qg_lerp(p->high.left, p->high.right, t),
                       b = qg_lerp(p->low.left, p->low.right, t);
        const double limit = qg_plan_distance(a, b) + f->slack;
        if (!qg_is_over(f, p->high.polygon, a) || !qg_is_over(f, p->low.polygon, b) ||
            qg_short_walk(f, p->high.polygon, a, p->low.polygon, b, limit) > limit)
            return false;
    }
    return true;
}

static bool is_unbroken(const qg_finder *f, qg_stance a, qg_stance b) {
    if (a.polygon == QG_NONE || b.polygon == QG_NONE) return false;
    uint32_t polygon = a.polygon;
    return a.polygon == b.polygon ||
           (qg_surface_walk(f->map, &polygon, point_of(f, a), point_of(f, b)) == 1 &&
            qg_abs(a.at.y - b.at.y) <= 2 * f->m->stride);
}

static bool lay_lanes(qg_finder *f, const qg_proposal *p, double width) {
    const uint32_t gaps = width < QG_INSET ? 0 : (uint32_t)qg_round_up(width / LANE_SPACING);
    f->lanes.count = 0;
    if (!QG_RESERVE(f->arena, &f->lanes, gaps + 1)) return false;
    qg_stance high = {.polygon = p->high.polygon}, low = {.polygon = p->low.polygon};
    for (uint32_t i = 0; i <= gaps; i++) {
        const double t = gaps ? (double)i / gaps : 0.5;
        qg_lane *lane = &f->lanes.items[f->lanes.count++];
        lane->high = bank_footing(f, &p->high, t, high.polygon);
        lane->low = bank_footing(f, &p->low, t, low.polygon);
        lane->stopped = 0;
        lane->joins_last =
            i > 0 && is_unbroken(f, high, lane->high) && is_unbroken(f, low, lane->low);
        high = lane->high;
        low = lane->low;
    }
    return true;
}

static int32_t height_between(int32_t first, int32_t last, uint32_t i, uint32_t gaps) {
    return gaps ? qg_round(qg_mix(first, last, (double)i / gaps)) : first;
}

/* The lane, of `gaps` + 1, at which the banks are farthest from straight, or 0 if they are near
 * enough. */
static uint32_t worst_bend(const qg_lane *lanes, uint32_t gaps) {
    uint32_t worst = 0;
    int32_t most = BANK_ERROR;
    for (uint32_t i = 1; i < gaps; i++) {
        const int32_t high =
            lanes[i].high.at.y - height_between(lanes[0].high.at.y, lanes[gaps].high.at.y, i, gaps);
        const int32_t low =
            lanes[i].low.at.y - height_between(lanes[0].low.at.y, lanes[gaps].low.at.y, i, gaps);
        if (qg_max(qg_abs(high), qg_abs(low)) <= most) continue;
        most = qg_max(qg_abs(high), qg_abs(low));
        worst = i;
    }
    return worst;
}

static void sweep_band(qg_finder *f, qg_lane *lanes, uint32_t gaps, const qg_proposal *p) {
    for (uint32_t i = 0; i <= gaps; i++) {
        lanes[i].high.at.y = height_between(lanes[0].high.at.y, lanes[gaps].high.at.y, i, gaps);
        lanes[i].low.at.y = height_between(lanes[0].low.at.y, lanes[gaps].low.at.y, i, gaps);
        qg_sweep(f, &lanes[i], &lanes[i ? i - 1 : gaps > 0]);
    }
    qg_merge_lanes(f, lanes, gaps + 1, p);
}

static double width_of(const qg_proposal *p) {
    return qg_most(qg_plan_distance(p->high.left, p->high.right),
                   qg_plan_distance(p->low.left, p->low.right));
}

/* The top of a crate is narrow, but it can be jumped onto from a good part of the ground before it.
 */
static void fan_out(qg_bank *bank, double distance) {
    const double width = qg_plan_distance(bank->left, bank->right);
    if (width < QG_INSET) return;
    const qg_point along = {(bank->right.x - bank->left.x) / width, 0,
                            (bank->right.z - bank->left.z) / width};
    bank->left = qg_moved(bank->left, along, -distance);
    bank->right = qg_moved(bank->right, along, distance);
}

static qg_bank part_of(qg_bank bank, qg_range part) {
    return (qg_bank){qg_lerp(bank.left, bank.right, part.low),
                     qg_lerp(bank.left, bank.right, part.high), bank.polygon};
}

/* Another tile's crossing matters only if it touches ours, and then only near it. Cuts off the
 * rest; false if nothing is left. */
static bool keep_near_tile(const qg_finder *f, qg_proposal *p) {
    const qg_point a = p->high.left, b = p->high.right, origin = qg_tile_point(f->tile, 0, 0);
    if (!qg_is_near_tile(f->tile, a, b, f->m->radius)) return false;
    const double least = -f->m->radius - f->slack, most = QG_TILE_CELLS - least;
    qg_range part = qg_range_clip((qg_range){0, 1}, origin.x + least - a.x, origin.x + least - b.x);
    part = qg_range_clip(part, origin.z + least - a.z, origin.z + least - b.z);
    part = qg_range_clip(part, a.x - origin.x - most, b.x - origin.x - most);
    part = qg_range_clip(part, a.z - origin.z - most, b.z - origin.z - most);
    if (part.low == 0 && part.high == 1) return true;
    p->high = part_of(p->high, part);
    p->low = part_of(p->low, part);
    return part.low <= part.high;
}

static bool is_sought(const qg_finder *f, const qg_proposal *p) {
    const uint32_t high = qg_island_of(f->map, p->high.polygon),
                   low = qg_island_of(f->map, p->low.polygon);
    return qg_has_pair(f->sought, high, low) || qg_has_pair(f->sought, low, high);
}

void qg_try_crossing(qg_finder *f, qg_proposal p) {
    if (f->sought && !is_sought(f, &p)) return;
    if (!f->is_ours && !keep_near_tile(f, &p)) return;
    const double width = width_of(&p);
    if (is_needless(f, &p, width)) return;
    const double length = qg_most(qg_plan_distance(p.high.left, p.low.left),
                                  qg_plan_distance(p.high.right, p.low.right));
    const double drop = qg_least(p.high.left.y - p.low.left.y, p.high.right.y - p.low.right.y);
    /* A run-up must not make a jump that anyone can reach into one that takes a long leap. */
    const double anyone = qg_least_reach(f->m) / sqrt(1 + FAN * FAN) - QG_INSET;
    const bool stays_short = length + QG_BULGE <= anyone && drop > f->m->can.step;
    const double longest =
        drop <= f->m->can.step && length < f->m->can.leap ? f->m->can.leap : f->m->can.reach;
    double spare = qg_most((stays_short ? anyone : longest - QG_INSET) - length, 0);
    spare -= step_back(f, &p.high, p.normal, 0, spare / 2);
    const double run_up =
        step_back(f, &p.low, (qg_point){-p.normal.x, 0, -p.normal.z}, drop, spare);
    if (run_up > QG_BULGE && width < f->slack / 2) fan_out(&p.low, FAN * (length + run_up));
    if (!lay_lanes(f, &p, width_of(&p))) return;
    qg_lane *lanes = f->lanes.items;
    for (uint32_t first = 0, gaps; first < f->lanes.count; first += gaps + 1) {
        for (gaps = 0; first + gaps + 1 < f->lanes.count && lanes[first + gaps + 1].joins_last;)
            gaps++;
        if (lanes[first].high.polygon == QG_NONE || lanes[first].low.polygon == QG_NONE) continue;
        for (uint32_t bend; (bend = worst_bend(lanes + first, gaps)) != 0;) gaps = bend;
        sweep_band(f, lanes + first, gaps, &p);
    }
}
