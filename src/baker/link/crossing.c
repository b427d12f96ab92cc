/* crossing.c: cuts a proposed crossing into lanes, and has them swept and merged. Each lane's
 * ends are found on the mesh. The lanes are then split into groups within which both end
 * segments are unbroken and straight, as a link's ends must be. */
#include "baker/link/finder.h"

/* Lanes are less than a cell apart, so a track between two enters no cell that is not swept. */
#define LANE_SPACING 0.95

/* A link's end may be this far above or below the mesh. */
enum { END_HEIGHT_ERROR = 2 * QG_HEIGHT_UNITS };

static qg_point point_of(const qg_link_finder *f, qg_surface_point standing_point) {
    return qg_point_from_fixed(f->config->scale, standing_point.at);
}

/* True if walking round is nearly as short at the sides and the middle of a narrow proposal. */
static bool is_needless(const qg_link_finder *f, const qg_crossing_proposal *p, double width) {
    if (qg_island_of(f->map, p->high.polygon) != qg_island_of(f->map, p->low.polygon)) return false;
    const int32_t checks = qg_round(width / f->detour * 2);
    for (int32_t i = 0; i <= checks; i++) {
        const double t = checks ? (double)i / checks : 0.5;
        const qg_point a = qg_lerp(p->high.left, p->high.right, t),
                       b = qg_lerp(p->low.left, p->low.right, t);
        const double limit = qg_plan_distance(a, b) + f->detour;
        if (!qg_is_over(f, p->high.polygon, a) || !qg_is_over(f, p->low.polygon, b) ||
            qg_short_walk(f, p->high.polygon, a, p->low.polygon, b, limit) > limit)
            return false;
    }
    return true;
}

static bool is_unbroken(const qg_link_finder *f, qg_surface_point a, qg_surface_point b) {
    if (a.polygon == QG_NONE || b.polygon == QG_NONE) return false;
    uint32_t polygon = a.polygon;
    return a.polygon == b.polygon ||
           (qg_surface_walk(f->map, &polygon, point_of(f, a), point_of(f, b)) == 1 &&
            qg_abs(a.at.y - b.at.y) <= 2 * f->config->max_rise);
}

static bool place_lanes(qg_link_finder *f, const qg_crossing_proposal *p, double width) {
    const uint32_t gaps = width < QG_INSET ? 0 : (uint32_t)qg_round_up(width / LANE_SPACING);
    f->lanes.count = 0;
    if (!QG_RESERVE(f->arena, &f->lanes, gaps + 1)) return false;
    qg_surface_point high = {.polygon = p->high.polygon}, low = {.polygon = p->low.polygon};
    for (uint32_t i = 0; i <= gaps; i++) {
        const double t = gaps ? (double)i / gaps : 0.5;
        qg_lane *lane = &f->lanes.items[f->lanes.count++];
        lane->high = qg_end_segment_point(f, &p->high, t, high.polygon);
        lane->low = qg_end_segment_point(f, &p->low, t, low.polygon);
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

/* The lane, of `gaps` + 1, at which the end segments are farthest from straight, or 0 if they are
 * near enough. */
static uint32_t worst_bend(const qg_lane *lanes, uint32_t gaps) {
    uint32_t worst = 0;
    int32_t most = END_HEIGHT_ERROR;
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

static void sweep_group(qg_link_finder *f, qg_lane *lanes, uint32_t gaps,
                        const qg_crossing_proposal *p) {
    for (uint32_t i = 0; i <= gaps; i++) {
        lanes[i].high.at.y = height_between(lanes[0].high.at.y, lanes[gaps].high.at.y, i, gaps);
        lanes[i].low.at.y = height_between(lanes[0].low.at.y, lanes[gaps].low.at.y, i, gaps);
        qg_sweep(f, &lanes[i], &lanes[i ? i - 1 : gaps > 0]);
    }
    qg_merge_lanes(f, lanes, gaps + 1, p);
}

static double width_of(const qg_crossing_proposal *p) {
    return qg_fmax(qg_plan_distance(p->high.left, p->high.right),
                   qg_plan_distance(p->low.left, p->low.right));
}

static qg_end_segment part_of(qg_end_segment segment, qg_range part) {
    return (qg_end_segment){qg_lerp(segment.left, segment.right, part.low),
                            qg_lerp(segment.left, segment.right, part.high), segment.polygon};
}

/* Another tile's crossing matters only if it touches ours, and then only near it. Cuts off the
 * rest; false if nothing is left. */
static bool keep_near_tile(const qg_link_finder *f, qg_crossing_proposal *p) {
    const qg_point a = p->high.left, b = p->high.right, origin = qg_tile_point(f->tile, 0, 0);
    if (!qg_is_near_tile(f->tile, a, b, f->config->radius)) return false;
    const double least = -f->config->radius - f->detour, most = QG_TILE_CELLS - least;
    qg_range part = qg_range_clip((qg_range){0, 1}, origin.x + least - a.x, origin.x + least - b.x);
    part = qg_range_clip(part, origin.z + least - a.z, origin.z + least - b.z);
    part = qg_range_clip(part, a.x - origin.x - most, b.x - origin.x - most);
    part = qg_range_clip(part, a.z - origin.z - most, b.z - origin.z - most);
    if (part.low == 0 && part.high == 1) return true;
    p->high = part_of(p->high, part);
    p->low = part_of(p->low, part);
    return part.low <= part.high;
}

static bool joins_wanted_pair(const qg_link_finder *f, const qg_crossing_proposal *p) {
    const uint32_t high = qg_island_of(f->map, p->high.polygon),
                   low = qg_island_of(f->map, p->low.polygon);
    return qg_has_pair(f->wanted_pairs, high, low) || qg_has_pair(f->wanted_pairs, low, high);
}

void qg_try_crossing(qg_link_finder *f, qg_crossing_proposal p) {
    if (f->wanted_pairs && !joins_wanted_pair(f, &p)) return;
    if (!f->is_ours && !keep_near_tile(f, &p)) return;
    const double width = width_of(&p);
    if (is_needless(f, &p, width)) return;
    qg_add_run_up(f, &p, width);
    if (!place_lanes(f, &p, width_of(&p))) return;
    qg_lane *lanes = f->lanes.items;
    for (uint32_t first = 0, gaps; first < f->lanes.count; first += gaps + 1) {
        for (gaps = 0; first + gaps + 1 < f->lanes.count && lanes[first + gaps + 1].joins_last;)
            gaps++;
        if (lanes[first].high.polygon == QG_NONE || lanes[first].low.polygon == QG_NONE) continue;
        for (uint32_t bend; (bend = worst_bend(lanes + first, gaps)) != 0;) gaps = bend;
        sweep_group(f, lanes + first, gaps, &p);
    }
}
