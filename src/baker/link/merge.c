/* merge.c: merges neighbouring lanes into one wide link, for as long as one set of track
 * parameters is clear on all of them. One sweep serves both directions, but each direction needs
 * different abilities. So the lanes are merged separately for each mode: flying or climbing, and
 * down or up. */
#include "baker/link/finder.h"

#include "runtime/moves/traversal.h"

#include <string.h>

/* The least that an arc rises, given the room, as a share of its length in plan view. */
#define ARC_RISE 0.1

typedef struct link_mode {
    bool upward, climbs;
    bool is_two_way; /* the same lanes allow the other direction, so the same runs serve it */
    bool needs_wall; /* every climb, and a flight that a weaker character could climb instead */
} link_mode;

/* Lanes, and how far each knot of a climb drifts from one to the next: a wall is seldom quite
 * parallel to the end segments. */
typedef struct lane_group {
    const qg_lane *lanes;
    double drift[QG_KNOTS];
} lane_group;

/* What a run of lanes has in common. Heights are height units above the higher end of each lane,
 * and knots are those of the first lane. */
typedef struct lane_run {
    uint32_t first, count, leaps, walls;
    qg_extent cross;
    int32_t lowest_need;
    qg_range bulge, knots[QG_KNOTS];
    bool has_knots; /* one climb suits them all */
} lane_run;

static link_mode reversed(link_mode w) {
    w.upward = !w.upward;
    return w;
}

static int32_t top_of(const qg_lane *lane) {
    return qg_max(lane->high.at.y, lane->low.at.y);
}

static bool can_fly(const qg_link_finder *f, const qg_lane *lane, bool upward) {
    const qg_abilities *can = &f->config->abilities;
    const int32_t from = (upward ? lane->low : lane->high).at.y,
                  to = (upward ? lane->high : lane->low).at.y;
    const double rise = (lane->cross.low - from) * f->config->scale.height_unit,
                 fall = (from - to) * f->config->scale.height_unit;
    if (qg_is_leap(f, lane) && lane->length > can->leap) return false;
    return rise <= qg_fmax(can->jump, can->step) + 1e-6 &&
           fall <= qg_fmax(can->drop, can->step) + 1e-6;
}

static bool allows(const qg_link_finder *f, const qg_lane *lane, link_mode w) {
    if (!lane->is_clear ||
        qg_rules_of(f->map, (w.upward ? lane->low : lane->high).polygon) & QG_RULE_NO_TAKE_OFF ||
        qg_rules_of(f->map, (w.upward ? lane->high : lane->low).polygon) & QG_RULE_NO_LANDING)
        return false;
    /* A jump or a drop carries its own climb. A leap over a parapet does not, so it gets one beside
     * it. */
    const bool flies = can_fly(f, lane, w.upward);
    return (lane->has_wall || !w.needs_wall) && (w.climbs ? !flies || lane->has_obstacle : flies);
}

static lane_run run_at(uint32_t first) {
    lane_run r = {.first = first,
                  .cross = {0, QG_HEIGHT_LIMIT},
                  .lowest_need = QG_HEIGHT_LIMIT,
                  .bulge = {0, QG_HEIGHT_LIMIT},
                  .has_knots = true};
    for (int k = 0; k < QG_KNOTS; k++) r.knots[k] = (qg_range){0, 1};
    return r;
}

/* Narrows a run's knots to suit one more lane. False if that leaves no room for some knot. */
static bool narrow_knots(const lane_group *b, const lane_run *r, qg_range knots[QG_KNOTS]) {
    const qg_lane *lane = &b->lanes[r->first + r->count];
    /* A track between this lane and the last can meet the cells of either. */
    const qg_lane *last = r->count > 0 ? lane - 1 : lane;
    const double here = r->count, before = qg_fmax(here - 1, 0);
    double narrowest = 1;
    for (int k = 0; k < QG_KNOTS; k++) {
        const double high = qg_fmin(lane->knots[k].high, last->knots[k].high);
        const double drift = b->drift[k] * here, most = qg_fmax(drift, b->drift[k] * before);
        knots[k] =
            qg_range_overlap(r->knots[k], (qg_range){lane->knots[k].low - drift, high - most});
        narrowest = qg_fmin(narrowest, knots[k].high - knots[k].low);
    }
    /* A climb's knots are rounded down to 255ths. */
    return narrowest >= (r->count > 0 ? 1.0 / QG_FRACTION : 0);
}

/* Adds the next lane, unless the run would then have no clear track, or would ask a good deal more
 * of a character than some of its lanes do. */
static bool extend(const qg_link_finder *f, const lane_group *b, lane_run *r, link_mode w) {
    const qg_lane *lane = &b->lanes[r->first + r->count];
    const int32_t need = lane->cross.low - top_of(lane), lowest_need = qg_min(r->lowest_need, need);
    const qg_extent cross = {qg_max(r->cross.low, need),
                             qg_min(r->cross.high, lane->cross.high - top_of(lane))};
    if (cross.low > cross.high ||
        cross.low - lowest_need > (w.climbs ? f->config->height / 2 : f->foot_tolerance))
        return false;
    qg_range knots[QG_KNOTS];
    const bool has_knots = r->has_knots && lane->has_wall && narrow_knots(b, r, knots);
    if (w.needs_wall && !has_knots) return false;
    if (has_knots) memcpy(r->knots, knots, sizeof knots);
    r->has_knots = has_knots;
    r->count++;
    r->leaps += qg_is_leap(f, lane);
    r->walls += lane->has_wall;
    r->cross = cross;
    r->lowest_need = lowest_need;
    r->bulge = qg_range_overlap(r->bulge, lane->bulge);
    return true;
}

static qg_move kind_of(const lane_run *r, const qg_link *link, link_mode w) {
    if (w.climbs) return w.upward ? QG_MOVE_CLIMB_UP : QG_MOVE_CLIMB_DOWN;
    const int32_t left = link->to[0].y - link->from[0].y, right = link->to[1].y - link->from[1].y;
    if (2 * r->leaps > r->count || (int64_t)left * right <= 0) return QG_MOVE_LEAP;
    return left > 0 ? QG_MOVE_JUMP_UP : QG_MOVE_DROP;
}

/* The bulge of the parabola that peaks `over` above the higher of two ends that are `apart` in
 * height. */
static double bulge_for(double over, double apart) {
    const double sum = sqrt(over) + sqrt(over + apart);
    return sum * sum / 4;
}

/* Takes the lowest clear parabola that looks like a jump, unless that is absurdly high. */
static void set_arc(const qg_link_finder *f, const lane_run *r, double length, qg_link *link) {
    double bulge = r->bulge.low, highest = r->bulge.high;
    for (int side = 0; side < 2; side++) {
        const double apart = qg_abs(link->to[side].y - link->from[side].y);
        const double spare =
            qg_fmax(f->rise - qg_max(link->to[side].y - link->from[side].y, 0) - 2, 0);
        bulge = qg_fmax(
            bulge,
            qg_fmin(
                bulge_for(qg_fmin(ARC_RISE * length / f->config->scale.height_unit, spare), apart),
                r->bulge.high - 1));
        highest = qg_fmin(highest, bulge_for(r->cross.low + f->config->height, apart));
    }
    if (bulge + 1 > highest) return;
    link->proven = QG_LINK_PARABOLA;
    link->bulge[0] = link->bulge[1] = qg_round_down(bulge) + 1;
    if (qg_link_parabola_range(link, f->config->scale, &f->config->abilities).high > 0) return;
    link->proven = 0;
    link->bulge[0] = link->bulge[1] = 0;
}

static qg_link link_of(const qg_link_finder *f, const lane_group *b, const lane_run *r, link_mode w,
                       qg_point normal) {
    const qg_lane *lanes = b->lanes;
    const qg_lane *sides[2] = {&lanes[r->first], &lanes[r->first + r->count - 1]},
                  *middle = &lanes[r->first + r->count / 2];
    qg_link link = {.ledge = (uint8_t)qg_round(middle->ledge * QG_FRACTION),
                    .ledge_rise = middle->ledge_y - middle->high.at.y,
                    .normal_x = (int8_t)qg_round(normal.x * INT8_MAX),
                    .normal_z = (int8_t)qg_round(normal.z * INT8_MAX)};
    for (int side = 0; side < 2; side++) {
        link.from[side] = (w.upward ? sides[side]->low : sides[side]->high).at;
        link.to[side] = (w.upward ? sides[side]->high : sides[side]->low).at;
        link.cross[side] = top_of(sides[side]) + r->cross.low;
    }
    link.kind = (uint8_t)kind_of(r, &link, w);
    if (!w.climbs) set_arc(f, r, middle->length, &link);
    if (link.kind != QG_MOVE_LEAP && r->has_knots) {
        link.proven |= QG_LINK_WALL;
        for (int k = 0; k < QG_KNOTS; k++) {
            link.knots[0][k] = (uint8_t)(r->knots[k].high * QG_FRACTION);
            link.knots[1][k] =
                (uint8_t)(qg_fmax(r->knots[k].high + b->drift[k] * (r->count - 1), 0) *
                          QG_FRACTION);
        }
    }
    return link;
}

/* What the run has in common can ask a little more than a lane did. Lanes at the sides that it puts
 * out of reach are trimmed off. */
static void emit(qg_link_finder *f, const lane_group *b, const lane_run *whole, link_mode w,
                 const qg_crossing_proposal *proposal) {
    for (lane_run r = *whole;;) {
        const qg_link link = link_of(f, b, &r, w, proposal->normal);
        const qg_range able =
            qg_link_range(&link, link.kind, f->config->scale, &f->config->abilities);
        if (able.low == 0 && able.high == 1) {
            const qg_lane *left = &b->lanes[r.first];
            (void)QG_APPEND(f->arena, &f->candidates,
                            (qg_link_candidate){link, (w.upward ? left->low : left->high).polygon,
                                                (w.upward ? left->high : left->low).polygon,
                                                proposal->edge_length, f->is_ours});
            return;
        }
        if (able.low > able.high) return;
        const int32_t first = qg_round_up(able.low * (r.count - 1)),
                      last = qg_round_down(able.high * (r.count - 1));
        if (first > last || last - first + 1 == (int32_t)r.count) return;
        r = run_at(r.first + (uint32_t)first);
        while (r.count <= (uint32_t)(last - first) && extend(f, b, &r, w)) continue;
    }
}

/* A link's crossing height runs straight between its sides, so one end must be the higher all
 * along. */
static bool higher_end_swaps(const qg_lane *a, const qg_lane *b) {
    const int32_t one = a->high.at.y - a->low.at.y, two = b->high.at.y - b->low.at.y;
    return (one < 0) != (two < 0) && qg_min(qg_abs(one), qg_abs(two)) > QG_HEIGHT_UNITS;
}

/* The drift is the slope of the least-squares line through the lanes that have a wall. */
static lane_group lane_group_of(const qg_lane *lanes, uint32_t count) {
    lane_group b = {.lanes = lanes};
    double walls = 0, mean = 0, spread = 0;
    for (uint32_t i = 0; i < count; i++) {
        walls += lanes[i].has_wall;
        mean += lanes[i].has_wall * i;
    }
    for (uint32_t i = 0; i < count && walls > 2; i++) {
        if (!lanes[i].has_wall) continue;
        const double offset = i - mean / walls;
        spread += offset * offset;
        for (int k = 0; k < QG_KNOTS; k++) b.drift[k] += offset * lanes[i].knots[k].high;
    }
    for (int k = 0; k < QG_KNOTS && spread > 0; k++) b.drift[k] /= spread;
    return b;
}

/* The longest run that starts at `first` and stops before `end`. It may be empty. */
static lane_run longest_run(const qg_link_finder *f, const lane_group *b, uint32_t first,
                            uint32_t end, link_mode w) {
    lane_run r = run_at(first);
    for (const qg_lane *next = &b->lanes[first]; next < b->lanes + end; next++)
        if (!allows(f, next, w) || higher_end_swaps(&b->lanes[first], next) || !extend(f, b, &r, w))
            break;
    return r;
}

/* Emits the runs among some lanes. True if a flight among them has wall, but not all along. */
static bool merge(qg_link_finder *f, const lane_group *b, uint32_t count, link_mode w,
                  const qg_crossing_proposal *proposal) {
    bool is_partly_walled = false;
    for (uint32_t first = 0; first < count;) {
        if (!allows(f, &b->lanes[first], w)) {
            first++;
            continue;
        }
        const lane_run r = longest_run(f, b, first, count, w);
        if (r.count > 0) emit(f, b, &r, w, proposal);
        if (r.count > 0 && w.is_two_way) emit(f, b, &r, reversed(w), proposal);
        is_partly_walled |= r.walls > 1 && 2 * r.leaps <= r.count && !r.has_knots;
        first += r.count ? r.count : 1;
    }
    return is_partly_walled;
}

/* Where a flight has wall along only part of its width, those parts get links of their own too. */
static void merge_with_walled_parts(qg_link_finder *f, const lane_group *b, uint32_t count,
                                    link_mode w, const qg_crossing_proposal *proposal) {
    const link_mode walled = {w.upward, w.climbs, w.is_two_way, true};
    if (merge(f, b, count, w, proposal) && !w.needs_wall)
        (void)merge(f, b, count, walled, proposal);
}

void qg_merge_lanes(qg_link_finder *f, const qg_lane *lanes, uint32_t count,
                    const qg_crossing_proposal *proposal) {
    const lane_group b = lane_group_of(lanes, count);
    for (int climbs = 0; climbs < 2; climbs++) {
        link_mode w = {.climbs = climbs, .is_two_way = true, .needs_wall = climbs};
        for (uint32_t i = 0; i < count && w.is_two_way; i++)
            w.is_two_way = allows(f, &lanes[i], w) == allows(f, &lanes[i], reversed(w));
        merge_with_walled_parts(f, &b, count, w, proposal);
        if (!w.is_two_way) merge_with_walled_parts(f, &b, count, reversed(w), proposal);
    }
}
