/* merge.c: merges neighbouring lanes into one wide link, for as long as one set of track
 * parameters is clear on all of them. One sweep serves every move in both directions, but each
 * asks something else of a lane, so the lanes are merged separately for each.
 *
 * In the default table a flight that has wall all the way also carries that climb, for a character
 * who is too weak to fly it. That saves a second link beside it. */
#include "baker/link/merge.h"

#include "runtime/moves/traversal.h"

#include <string.h>

/* The least that an arc rises, given the room, as a share of its length in plan view. */
#define ARC_RISE 0.1

/* By face: the places that each knot of a climb may have. */
typedef struct knot_ranges {
    qg_range faces[2][QG_KNOTS];
} knot_ranges;

/* Lanes that may be in one link, and the move for which they are being merged. */
typedef struct lane_group {
    const qg_link_context *context;
    const qg_lane *lanes;
    uint32_t count;
    qg_point normal;
    /* By face: how far each knot of a climb drifts from one lane to the next, for a wall is seldom
     * quite parallel to the end segments. */
    double drift[2][QG_KNOTS];
    knot_ranges *knots; /* two sets: the current run's, and that with one more lane */
    qg_candidate_list *out;

    const qg_link_move *move;
    const qg_link_move *climb; /* the move itself, or the climb that it may carry, or NULL */
    bool upward;
    bool needs_wall; /* only lanes that can be climbed are wanted */
} lane_group;

/* What a run of lanes has in common. Heights are height units above the higher end of each lane,
 * and knots are those of the first lane. */
typedef struct lane_run {
    uint32_t first, count;
    uint32_t leaps, walls; /* how many of the lanes are leaps; how many have a climb to carry */
    uint32_t tracks;       /* as in qg_move_fit, without the climbs */
    uint32_t climb;        /* the QG_LINK_CLIMBS bits of a climb that suits them all, or 0 */
    qg_extent cross;
    int32_t lowest_need;
    qg_range bulge;
} lane_run;

static int32_t top_of(const qg_lane *lane) {
    return qg_max(lane->high.at.y, lane->low.at.y);
}

/* The run's knots alternate between the two sets, so a lane that is refused changes nothing. */
static qg_range *knots_of(const lane_group *g, uint32_t lane_count, int face) {
    return g->knots[lane_count & 1].faces[face];
}

static qg_move_fit fit_of(const lane_group *g, const qg_link_move *move, const qg_lane *lane,
                          int32_t raised) {
    return qg_fit_lane(g->context, lane, move, g->upward, raised);
}

/* Narrows the knots of one face of a run to suit one more lane. False if that leaves no room for
 * some knot. */
static bool narrow_knots(const lane_group *g, const lane_run *r, int face) {
    const qg_lane *lane = &g->lanes[r->first + r->count];
    const qg_range *knots = lane->faces[face].knots, *shared = knots_of(g, r->count, face);
    qg_range *out = knots_of(g, r->count + 1, face);
    if (r->count == 0) {
        memcpy(out, knots, QG_KNOTS * sizeof *out);
        return true;
    }
    double room = 1;
    for (int k = 0; k < QG_KNOTS; k++) {
        /* A track between this lane and the last can meet the cells of either. */
        const double high = qg_fmin(knots[k].high, lane[-1].faces[face].knots[k].high),
                     drift = g->drift[face][k] * r->count,
                     most = qg_fmax(drift, drift - g->drift[face][k]);
        out[k] = qg_range_overlap(shared[k], (qg_range){knots[k].low - drift, high - most});
        room = qg_fmin(room, out[k].high - out[k].low);
    }
    /* A climb's knots are rounded down to 255ths. */
    return room >= 1.0 / QG_FRACTION;
}

/* Returns which of a lane's faces a climb goes up, or for a climb down, down. */
static int near_face(const lane_group *g, uint32_t climb) {
    return climb & QG_LINK_OVER && !g->upward;
}

/* Adds the next lane's climb, whose bits are `climb`, to the run's. Clears the run's if the two
 * cannot be one. */
static void extend_climb(const lane_group *g, lane_run *r, uint32_t climb) {
    if (r->count == 0) r->climb = climb;
    if (!r->climb) return;
    const int face = near_face(g, climb);
    if (climb != r->climb ||
        r->cross.low - r->lowest_need > qg_climb_headroom(g->context->config) ||
        !narrow_knots(g, r, face) || (climb & QG_LINK_FAR_WALL && !narrow_knots(g, r, !face)))
        r->climb = 0;
}

/* Adds the next lane's level to the run's. False if the run would then have no clear level, or
 * would ask a good deal more of a character than some of its lanes do. */
static bool extend_level(const lane_group *g, lane_run *r) {
    const qg_lane *first = &g->lanes[r->first], *lane = first + r->count;
    const int32_t need = lane->cross.low - top_of(lane), before = r->cross.low;
    r->lowest_need = qg_min(r->lowest_need, need);
    r->cross = (qg_extent){qg_max(r->cross.low, need),
                           qg_min(r->cross.high, lane->cross.high - top_of(lane))};
    /* Only the default table's flights are shared with characters who rise less. */
    const bool is_shared = !g->context->has_named_moves && g->move != g->climb &&
                           r->cross.low > g->context->config->step;
    const int32_t tolerance = is_shared ? QG_HEIGHT_UNITS : g->context->foot_tolerance;
    if (r->cross.low > r->cross.high || r->cross.low - r->lowest_need > tolerance) return false;
    /* The shared level must still be within the move's figures at both sides. */
    const uint32_t level = QG_FIT_LEVEL | QG_LINK_WALL;
    if (r->cross.low > need) return fit_of(g, g->move, lane, r->cross.low - need).tracks & level;
    return r->count == 0 || need == before ||
           fit_of(g, g->move, first, need - (first->cross.low - top_of(first))).tracks & level;
}

/* A link's crossing height runs straight between its sides, so one end must be the higher all
 * along. Its glide or its wall run must also be of one form. */
static bool are_alike(const qg_lane *a, const qg_lane *b, uint32_t tracks) {
    const int32_t one = a->high.at.y - a->low.at.y, two = b->high.at.y - b->low.at.y;
    if ((one < 0) != (two < 0) && qg_min(qg_abs(one), qg_abs(two)) > QG_HEIGHT_UNITS) return false;
    return (!(tracks & QG_LINK_GLIDE) || a->hop == b->hop) &&
           (!(tracks & QG_LINK_WALL_RUN) || a->wall_side == b->wall_side);
}

/* True if the default table's flight carries a lane's climb, which then needs no link. A leap over
 * a parapet does not carry one. */
static bool is_climb_carried(const lane_group *g, const qg_lane *lane) {
    return !g->context->has_named_moves && (!lane->has_obstacle || lane->is_over_wall) &&
           fit_of(g, &g->context->moves[QG_FLIGHT_ROW], lane, 0).tracks & QG_FIT_LEVEL;
}

/* Adds the next lane to a run, or returns false and leaves the run as it was. */
static bool extend(const lane_group *g, lane_run *run) {
    const qg_lane *first = &g->lanes[run->first], *lane = first + run->count;
    const bool climbs = g->move == g->climb,
               has_face = lane->is_clear &&
                          (lane->faces[0].can_be_climbed || lane->faces[1].can_be_climbed);
    if (g->needs_wall && !has_face) return false;
    const qg_move_fit fit = fit_of(g, g->move, lane, 0);
    if (!fit.tracks || !are_alike(first, lane, fit.tracks) || (climbs && is_climb_carried(g, lane)))
        return false;
    /* A run that can rise, cross and fall may lose its arc. One that cannot has nothing else. */
    const bool has_level = fit.tracks & QG_FIT_LEVEL;
    if (run->count > 0 && has_level != ((run->tracks & QG_FIT_LEVEL) != 0)) return false;
    lane_run r = *run;
    r.tracks &= fit.tracks & ~(uint32_t)QG_LINK_CLIMBS;
    r.bulge = qg_range_overlap(r.bulge, fit.bulge);
    if (r.bulge.low > r.bulge.high) r.tracks &= QG_FIT_LEVEL | QG_LINK_GLIDE;
    if (has_level || climbs ? !extend_level(g, &r) : !r.tracks) return false;
    const uint32_t climb = climbs                              ? fit.tracks
                           : g->climb && has_level && has_face ? fit_of(g, g->climb, lane, 0).tracks
                                                               : 0;
    extend_climb(g, &r, climb);
    if (g->needs_wall && !r.climb) return false;
    r.count++;
    r.leaps += qg_is_leap(g->context, lane);
    r.walls += climb && qg_is_leap(g->context, lane) == lane->is_over_wall;
    *run = r;
    return true;
}

/* The longest run that starts at `first` and stops before `end`. It may be empty. */
static lane_run longest_run(const lane_group *g, uint32_t first, uint32_t end) {
    lane_run r = {.first = first,
                  .tracks = ~0U,
                  .cross = {0, QG_HEIGHT_LIMIT},
                  .lowest_need = QG_HEIGHT_LIMIT,
                  .bulge = {0, QG_HEIGHT_LIMIT}};
    while (first + r.count < end && extend(g, &r)) continue;
    return r;
}

/* A named move is its own kind. In the default table, what most of the lanes cross decides. */
static qg_move kind_of(const lane_group *g, const lane_run *r, const qg_link *link) {
    if (g->move->kind != QG_MOVE_WALK) return g->move->kind;
    if (g->move == g->climb)
        return r->climb & QG_LINK_OVER ? QG_MOVE_CLIMB_OVER
               : g->upward             ? QG_MOVE_CLIMB_UP
                                       : QG_MOVE_CLIMB_DOWN;
    const int32_t left = link->to[0].y - link->from[0].y, right = link->to[1].y - link->from[1].y;
    if (2 * r->leaps > r->count || (int64_t)left * right <= 0) return QG_MOVE_LEAP;
    return left > 0 ? QG_MOVE_JUMP_UP : QG_MOVE_DROP;
}

/* Takes the lowest clear parabola that looks like a jump. If the link can also rise, cross and
 * fall, it does without an arc that would have to go absurdly high. */
static void set_arc(const lane_group *g, const lane_run *r, double length, qg_link *link) {
    const double apart =
        qg_max(qg_abs(link->to[0].y - link->from[0].y), qg_abs(link->to[1].y - link->from[1].y));
    const double natural = qg_bulge_for(ARC_RISE * length * g->context->per_height_unit, -apart);
    const double absurd = qg_bulge_for(r->cross.low + g->context->config->height, -apart);
    if (r->tracks & QG_FIT_LEVEL && r->bulge.low > qg_fmax(natural, absurd)) return;
    link->proven |= r->tracks & (QG_LINK_PARABOLA | QG_LINK_WALL_RUN);
    link->bulge[0] = link->bulge[1] = qg_round(qg_clamp(natural, r->bulge.low, r->bulge.high));
    if (r->tracks & QG_FIT_LEVEL) return;
    link->proven |= QG_LINK_ARC_ONLY;
    for (int side = 0; side < 2; side++) {
        const double from = link->from[side].y, to = link->to[side].y, bulge = link->bulge[side];
        link->cross[side] = qg_round_down(
            qg_fmax(qg_parabola_height(from, to, bulge, qg_parabola_peak(from, to, bulge)),
                    qg_fmax(from, to)));
    }
}

static void set_knots(const lane_group *g, const lane_run *r, int face,
                      uint8_t knots[2][QG_KNOTS]) {
    for (int side = 0; side < 2; side++)
        for (int k = 0; k < QG_KNOTS; k++)
            knots[side][k] = (uint8_t)(qg_clamp(knots_of(g, r->count, face)[k].high +
                                                    side * g->drift[face][k] * (r->count - 1),
                                                0, 1) *
                                       QG_FRACTION);
}

/* Sets the ledge, and the normal out of it or out of the wall that the move holds. */
static void set_ledge(const lane_group *g, const qg_lane *middle, qg_link *link) {
    const bool ends_higher = link->to[0].y + link->to[1].y > link->from[0].y + link->from[1].y;
    /* This is false only where the ends are nearly level. */
    const bool from_high = ends_higher == g->upward;
    link->ledge = (uint8_t)qg_round((from_high ? middle->ledge : 1 - middle->ledge) * QG_FRACTION);
    link->ledge_rise = middle->ledge_y - (from_high ? middle->high : middle->low).at.y;
    qg_point normal = g->normal;
    if (link->proven & QG_LINK_OVER && !g->upward) normal = qg_reversed(normal);
    if (link->proven & QG_LINK_WALL_RUN)
        normal = (qg_point){-middle->wall_side * normal.z, 0, middle->wall_side * normal.x};
    link->normal_x = (int8_t)qg_round(normal.x * INT8_MAX);
    link->normal_z = (int8_t)qg_round(normal.z * INT8_MAX);
}

static qg_link link_of(const lane_group *g, const lane_run *r) {
    const qg_lane *sides[2] = {&g->lanes[r->first], &g->lanes[r->first + r->count - 1]},
                  *middle = &g->lanes[r->first + r->count / 2];
    qg_link link = {.proven = g->context->has_named_moves ? QG_LINK_NAMED : 0};
    for (int side = 0; side < 2; side++) {
        link.from[side] = (g->upward ? sides[side]->low : sides[side]->high).at;
        link.to[side] = (g->upward ? sides[side]->high : sides[side]->low).at;
        link.cross[side] = top_of(sides[side]) + r->cross.low;
        if (!(r->tracks & QG_LINK_GLIDE)) continue;
        link.proven |= QG_LINK_GLIDE;
        link.cross[side] = link.from[side].y + qg_height_units(g->context, g->move->limits.rise);
        link.knots[side][0] = middle->hop;
    }
    link.kind = (uint8_t)kind_of(g, r, &link);
    if (r->tracks & QG_LINK_PARABOLA) set_arc(g, r, middle->length, &link);
    /* A leap carries only a climb over a wall, and a jump or a drop only one up or down. */
    if (r->climb &&
        (g->move == g->climb || (link.kind == QG_MOVE_LEAP) == ((r->climb & QG_LINK_OVER) != 0))) {
        link.proven |= r->climb;
        set_knots(g, r, near_face(g, r->climb), link.knots);
        if (r->climb & QG_LINK_FAR_WALL) set_knots(g, r, !near_face(g, r->climb), link.far_knots);
    }
    set_ledge(g, middle, &link);
    return link;
}

/* A link of the default table can ask a little more than its lanes did, since its kind is that of
 * most of them. Lanes at the sides that this puts out of reach are trimmed off. */
static void emit(const lane_group *g, lane_run r) {
    const qg_bake_config *config = g->context->config;
    while (r.count > 0) {
        const qg_link link = link_of(g, &r);
        const qg_range able = qg_link_range(&link, link.kind, config->scale, &config->abilities);
        if (able.low == 0 && able.high == 1) {
            const qg_lane *left = &g->lanes[r.first], *right = left + (r.count - 1);
            const uint32_t ends[2][2] = {{left->high.polygon, right->high.polygon},
                                         {left->low.polygon, right->low.polygon}},
                           *from = ends[g->upward], *to = ends[!g->upward];
            (void)QG_APPEND(g->context->arena, g->out,
                            (qg_link_candidate){link, {from[0], from[1]}, {to[0], to[1]}});
            return;
        }
        if (able.low > able.high) return;
        const int32_t first = qg_round_up(able.low * (r.count - 1)),
                      last = qg_round_down(able.high * (r.count - 1));
        if (first > last || last - first + 1 == (int32_t)r.count) return;
        r = longest_run(g, r.first + (uint32_t)first, r.first + (uint32_t)last + 1);
    }
}

/* The drift is the slope of the least-squares line through the lanes that have that face. Returns
 * whether any has. */
static bool find_drift(lane_group *g, int face) {
    double walls = 0, mean = 0, spread = 0;
    for (uint32_t i = 0; i < g->count; i++) {
        if (!g->lanes[i].is_clear || !g->lanes[i].faces[face].can_be_climbed) continue;
        walls++;
        mean += i;
    }
    for (uint32_t i = 0; i < g->count && walls > 2; i++) {
        if (!g->lanes[i].is_clear || !g->lanes[i].faces[face].can_be_climbed) continue;
        const double offset = i - mean / walls;
        spread += offset * offset;
        for (int k = 0; k < QG_KNOTS; k++)
            g->drift[face][k] += offset * g->lanes[i].faces[face].knots[k].high;
    }
    for (int k = 0; k < QG_KNOTS && spread > 0; k++) g->drift[face][k] /= spread;
    return walls > 0;
}

/* Emits the group's runs. True if a flight among them has wall, but not all along. */
static bool merge(const lane_group *g) {
    bool is_partly_walled = false;
    for (uint32_t first = 0; first < g->count; first++) {
        if (!g->lanes[first].is_clear) continue;
        const lane_run r = longest_run(g, first, g->count);
        emit(g, r);
        is_partly_walled |= r.walls > 0 && !r.climb;
        first += r.count - (r.count > 0);
    }
    return is_partly_walled;
}

/* Merges a group once for each move and direction. */
static void merge_group(lane_group *g, qg_move_set moves) {
    const qg_link_context *context = g->context;
    bool has_face = false;
    for (int face = 0; face < 2; face++) has_face |= find_drift(g, face);
    for (; moves; moves &= moves - 1) {
        g->move = qg_first_move(context, moves);
        g->upward = qg_first_is_upward(moves);
        g->needs_wall = g->move->type->tracks & QG_LINK_WALL;
        if (g->needs_wall && !has_face) continue;
        g->climb = g->needs_wall                                  ? g->move
                   : has_face && qg_flights_carry_climbs(context) ? &context->moves[QG_CLIMB_ROW]
                                                                  : NULL;
        /* Where a flight has wall along only part of its width, those parts get links too. */
        if (!merge(g) || g->needs_wall) continue;
        g->needs_wall = true;
        (void)merge(g);
    }
}

void qg_merge_lanes(const qg_link_context *context, const qg_lane_list *lanes,
                    const qg_proposal *proposal, qg_candidate_list *out) {
    knot_ranges knots[2];
    for (uint32_t first = 0, end = 0; first < lanes->count; first = end) {
        bool is_any_clear = lanes->items[first].is_clear;
        for (end = first + 1; end < lanes->count && lanes->items[end].joins_last; end++)
            is_any_clear |= lanes->items[end].is_clear;
        if (!is_any_clear) continue;
        lane_group g = {.context = context,
                        .lanes = lanes->items + first,
                        .count = end - first,
                        .normal = proposal->normal,
                        .knots = knots,
                        .out = out};
        merge_group(&g, proposal->moves);
    }
}

bool qg_sweep_move(qg_sweeper *sweeper, uint32_t row, qg_surface_point from, qg_surface_point to,
                   qg_link *link) {
    const qg_scale scale = sweeper->context->config->scale;
    if (from.at.x == to.at.x && from.at.z == to.at.z) return false;
    const qg_proposal proposal =
        qg_proposal_between(qg_point_from_fixed(scale, from.at), from.polygon,
                            qg_point_from_fixed(scale, to.at), to.polygon, qg_both_ways(row));
    qg_candidate_list found = {0};
    qg_merge_lanes(sweeper->context, qg_sweep_proposal(sweeper, &proposal), &proposal, &found);
    if (found.count > 0) *link = found.items[0].link;
    return found.count > 0;
}
