/* lanes.c: cuts a proposal into lanes, and has each swept.
 *
 * Lanes need not be as close as cells. A clear lane keeps the body's radius from every solid, less
 * the error of a cell. Seen from above, the discs that two lanes keep clear overlap, and so any
 * track between them still keeps the radius less one cell, which is all that the mesh promises.
 * An opening can be narrower than that spacing, so where two lanes both meet an obstacle, a few
 * lines between them are tried too. */
#include "baker/link/sweep.h"

/* A link's end may be this far above or below the mesh. */
enum { END_HEIGHT_ERROR = 2 * QG_HEIGHT_UNITS };

static qg_point point_of(const qg_link_context *context, qg_surface_point surface) {
    return qg_point_from_fixed(context->config->scale, surface.at);
}

/* True if the mesh runs straight from one point to the other, with no step or new rule between. */
static bool is_unbroken(const qg_link_context *context, qg_surface_point a, qg_surface_point b) {
    if (a.polygon == QG_NONE || b.polygon == QG_NONE) return false;
    if (a.polygon == b.polygon) return true;
    const qg_point from = point_of(context, a), to = point_of(context, b),
                   middle = qg_lerp(from, to, 0.5);
    uint32_t polygon = a.polygon;
    if (qg_surface_walk(context->map, &polygon, from, middle) < 1) return false;
    /* A strip on which links may not start or end can be narrower than the lanes' spacing. */
    const uint8_t rules =
        qg_facts_of(context, a.polygon)->rules | qg_facts_of(context, b.polygon)->rules;
    return !(qg_facts_of(context, polygon)->rules & ~rules) &&
           qg_surface_walk(context->map, &polygon, middle, to) == 1 && polygon == b.polygon &&
           qg_abs(a.at.y - b.at.y) <= 2 * context->config->max_rise;
}

/* Spaces lanes evenly across a proposal, and finds their ends on the mesh. The list is given room
 * for one more between each two. Returns false if memory runs out. */
static bool place_lanes(qg_sweeper *sweeper, const qg_proposal *p) {
    const qg_link_context *context = sweeper->context;
    const double width = qg_proposal_width(p);
    const uint32_t gaps =
        width < QG_INSET ? 0 : (uint32_t)qg_round_up(width / context->lane_spacing);
    sweeper->lanes.count = 0;
    if (!QG_RESERVE(context->arena, &sweeper->lanes, (size_t)2 * gaps + 1)) return false;
    qg_surface_point high = {.polygon = p->high.polygon}, low = {.polygon = p->low.polygon};
    for (uint32_t i = 0; i <= gaps; i++) {
        const double t = gaps ? (double)i / gaps : 0.5;
        qg_lane *lane = &sweeper->lanes.items[sweeper->lanes.count++];
        lane->high = qg_end_segment_point(context, &p->high, t, high.polygon);
        lane->low = qg_end_segment_point(context, &p->low, t, low.polygon);
        lane->obstacle = 0;
        lane->is_clear = lane->is_pinched = false;
        lane->joins_last =
            i > 0 && is_unbroken(context, high, lane->high) && is_unbroken(context, low, lane->low);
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

/* Sweeps a group of lanes, with their ends at the heights that a link across them all would have.
 */
static void sweep_group(qg_sweeper *sweeper, qg_lane *lanes, uint32_t gaps) {
    lanes[0].joins_last = false;
    for (uint32_t i = 0; i <= gaps; i++) {
        lanes[i].high.at.y = height_between(lanes[0].high.at.y, lanes[gaps].high.at.y, i, gaps);
        lanes[i].low.at.y = height_between(lanes[0].low.at.y, lanes[gaps].low.at.y, i, gaps);
        qg_sweep_lane(sweeper, &lanes[i], &lanes[i ? i - 1 : 0]);
    }
}

/* What came of a line between two lanes. Each is a bit, so that several can be collected. */
enum {
    WALLED = 1,        /* it is blocked where a lane beside it was, and so was not swept */
    SWEPT_IN_VAIN = 2, /* it is open there, but is no better than those lanes */
    FOUND = 4
};

/* Sweeps the line at fraction `t` of a proposal's width, between the two lanes at `pair`, and adds
 * it to the list if it need not rise as far as `rise`. Its high end is moved along the width by
 * `skew`, and its low end the other way. */
static int try_between(qg_sweeper *sweeper, const qg_proposal *p, const qg_lane *pair, double t,
                       double skew, int32_t rise) {
    const qg_link_context *context = sweeper->context;
    const qg_point high = qg_lerp(p->high.left, p->high.right, t + skew),
                   low = qg_lerp(p->low.left, p->low.right, t - skew);
    for (const qg_lane *beside = pair; beside != pair + 2; beside++)
        if (beside->obstacle > 0 &&
            qg_is_stopped_at(
                context, high, low, beside->obstacle,
                qg_min(beside->highest, qg_max(beside->high.at.y, beside->low.at.y) + rise)))
            return WALLED;
    qg_lane *lane = &sweeper->lanes.items[sweeper->lanes.count];
    lane->joins_last = false;
    lane->high = qg_end_segment_point(context, &p->high, t + skew, pair->high.polygon);
    if (lane->high.polygon == QG_NONE) return 0;
    lane->low = qg_end_segment_point(context, &p->low, t - skew, pair->low.polygon);
    if (lane->low.polygon == QG_NONE) return 0;
    qg_sweep_lane(sweeper, lane, pair[0].is_pinched ? &pair[0] : &pair[1]);
    if (qg_lane_rise(lane) >= rise) return SWEPT_IN_VAIN;
    sweeper->lanes.count++;
    return FOUND;
}

/* True if a line has a pinched cell, to judge by a point in every two cells. */
static bool meets_pinch(const qg_link_context *context, qg_point from, qg_point to) {
    const int32_t steps = 1 + (int32_t)(qg_plan_distance(from, to) / 2);
    const qg_march_point start = qg_march_point_of(&context->clearance, from),
                         step = qg_march_step(
                             (qg_point){(to.x - from.x) / steps, 0, (to.z - from.z) / steps});
    for (int32_t i = 0; i <= steps; i++)
        if (qg_is_pinched_on(&context->clearance, qg_march_advance(start, step, i))) return true;
    return false;
}

enum { MOST_PARTS = 8 }; /* into which the space between two lanes is divided */
enum { MOST_SKEW = 3 };  /* of those parts, by which each end of a line is moved to turn it */

/* Looks for an opening between the two lanes at `pair`, which are at the fractions `sides` of the
 * proposal's width. Each round tries the lines halfway between those tried so far. */
static void look_between(qg_sweeper *sweeper, const qg_proposal *p, const qg_lane *pair,
                         qg_range sides, int32_t rise) {
    const double middle = (sides.low + sides.high) / 2,
                 part = (sides.high - sides.low) / MOST_PARTS;
    const bool is_pinched =
        pair[0].is_pinched || pair[1].is_pinched ||
        meets_pinch(sweeper->context, qg_lerp(p->high.left, p->high.right, middle),
                    qg_lerp(p->low.left, p->low.right, middle));
    const int rounds = is_pinched ? 3 : sweeper->needs_side_wall ? 2 : 1;
    int seen = 0;
    /* The last round is made only where a look at one point rules lines out. */
    for (int round = 0; round < rounds && (round < 2 || seen & WALLED); round++)
        for (int k = MOST_PARTS / 2 >> round; k < MOST_PARTS && !(seen & FOUND);
             k += MOST_PARTS >> round)
            seen |= try_between(sweeper, p, pair, sides.low + k * part, 0, rise);
    /* Some lines enter an opening here, but none gets through. It may be deep, and at a slight
     * angle to the lanes, so the lines are turned a little farther each time, left and right. */
    for (int skew = 1; skew <= MOST_SKEW && is_pinched; skew = skew > 0 ? -skew : 1 - skew)
        for (int k = 0; k < MOST_PARTS && seen == (WALLED | SWEPT_IN_VAIN); k++)
            seen |= try_between(sweeper, p, pair, sides.low + k * part, skew * part, rise);
}

/* Looks for an opening between each two lanes that are both stopped, or both have to go high. */
static void look_between_lanes(qg_sweeper *sweeper, const qg_proposal *p) {
    const qg_link_context *context = sweeper->context;
    for (uint32_t i = 0, gaps = sweeper->lanes.count - 1; i < gaps; i++) {
        const qg_lane *pair = sweeper->lanes.items + i;
        const int32_t rise =
            qg_min(qg_lane_rise(&pair[0]), qg_lane_rise(&pair[1])) - context->config->height / 2;
        if (rise > 0)
            look_between(sweeper, p, pair, (qg_range){(double)i / gaps, (i + 1.0) / gaps}, rise);
    }
}

const qg_lane_list *qg_sweep_proposal(qg_sweeper *sweeper, const qg_proposal *proposal) {
    qg_sweep_for(sweeper, proposal->moves);
    if (!place_lanes(sweeper, proposal)) return &sweeper->lanes;
    /* The lanes are split into groups within which both end segments are unbroken and straight, as
     * a link's ends must be. */
    qg_lane *lanes = sweeper->lanes.items;
    for (uint32_t first = 0, gaps; first < sweeper->lanes.count; first += gaps + 1) {
        for (gaps = 0;
             first + gaps + 1 < sweeper->lanes.count && lanes[first + gaps + 1].joins_last;)
            gaps++;
        if (lanes[first].high.polygon == QG_NONE || lanes[first].low.polygon == QG_NONE) continue;
        for (uint32_t bend; (bend = worst_bend(lanes + first, gaps)) != 0;) gaps = bend;
        sweep_group(sweeper, lanes + first, gaps);
    }
    look_between_lanes(sweeper, proposal);
    return &sweeper->lanes;
}
