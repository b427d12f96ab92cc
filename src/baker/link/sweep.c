/* sweep.c: tests whether the body can get along a lane, a straight line between two points of the
 * mesh. In the terms of solid_columns.h the body is a point, and each stretch of the lane has a
 * list of heights that are blocked. Each shape of track is tested against those lists on its own,
 * so a way that only one shape fits is found.
 *
 *        ########                  ########            #####
 *        *- - - - - - - - - - - - - - - -.             ##### . - .
 *     ######                ####         |             *   '  ##  ` .
 *     ######                ####         *          ######    ##      *
 *            rise, cross and fall                          parabola                            */
#include "baker/link/sweep.h"

#include "baker/link/curves.h"

/* Lowers `highest` to the ceiling over one end. Returns false if the body does not fit there. */
static bool limit_by_end(const qg_link_context *context, qg_extent_list blocked, int32_t y,
                         int32_t *highest) {
    qg_extent free_heights;
    if (!qg_standing_clearance(context, blocked, y, &free_heights)) return false;
    *highest = qg_min(*highest, free_heights.high);
    return true;
}

static qg_extent_list blocked_at_end(const qg_link_context *context, qg_fixed at) {
    return qg_column_at(&context->clearance, at.x >> QG_SUBCELL_BITS, at.z >> QG_SUBCELL_BITS)
        .blocked;
}

/* ---- Rise, cross and fall ---- */

/* Finds the lowest level, from `cross.low` up to `highest`, that is free in the first `count`
 * stretches, and sets each one's floor below it. Rising over one stretch can put the
 * head into an earlier one, so the pass is repeated until it does not. */
static bool find_level(const qg_sweeper *sweeper, qg_lane *lane, uint32_t count, int32_t highest) {
    qg_extent cross = {lane->cross.low, 0};
    for (int32_t before = -QG_HEIGHT_LIMIT; before != cross.low;) {
        before = cross.low;
        cross.high = highest;
        for (qg_stretch *stretch = sweeper->stretches.items, *end = stretch + count; stretch != end;
             stretch++) {
            qg_extent_list e = stretch->blocked;
            int32_t top = -QG_HEIGHT_LIMIT;
            for (; e->low < cross.low; e++) top = e->high;
            stretch->floor = top;
            cross.high = qg_min(cross.high, e->low);
            if (top <= cross.low) continue;
            top = qg_floor_near_end(sweeper->context, lane, stretch, top);
            if (top <= cross.low) continue;
            cross.low = top;
            lane->obstacle = qg_inside_stretch(lane, stretch);
            if (cross.low > highest) return false;
        }
        if (cross.low <= cross.high) break;
    }
    lane->cross = cross;
    return cross.low <= cross.high;
}

/* A climb through a hatch starts with a walk under the ceiling. Returns how many of the lane's
 * stretches, from the high end, come before that ceiling. */
static uint32_t stretches_before_ceiling(const qg_sweeper *sweeper, const qg_lane *lane) {
    uint32_t count = sweeper->stretches.count;
    for (qg_extent room; count > 0; count--) {
        if (!qg_standing_clearance(sweeper->context, sweeper->stretches.items[count - 1].blocked,
                                   lane->low.at.y, &room))
            return 0;
        if (room.high >= lane->high.at.y) break;
    }
    return count;
}

/* ---- Parabolas and glides ---- */

/* Returns how high the feet must be at fraction `s` of the way, in a stretch that is blocked up to
 * `top`. Near an end, they need only clear the slope that the body stands on. */
static inline double floor_at(const qg_link_context *context, const qg_lane *lane,
                              const qg_stretch *stretch, int32_t top, double s) {
    const double from = lane->high.at.y, to = lane->low.at.y, near = qg_near_end(context);
    const double gone = s * lane->length, left = lane->length - gone;
    double floor = qg_floor_near_end(context, lane, stretch, top);
    if (gone <= near && top <= from + context->foot_tolerance)
        floor = qg_fmin(floor, from + context->config->slope * gone);
    if (left <= near && top <= to + context->foot_tolerance)
        floor = qg_fmin(floor, to + context->config->slope * left);
    return floor;
}

/* One parabola between a lane's ends. */
typedef struct arc {
    double bulge;
    double from, slope, bend; /* its height at `s` is `from` + s (`slope` - s `bend`) */
} arc;

static inline double arc_height(const arc *a, double s) {
    return a->from + s * (a->slope - s * a->bend);
}

static inline arc arc_of(const qg_lane *lane, double bulge) {
    return (arc){bulge, lane->high.at.y, lane->low.at.y - lane->high.at.y + 4 * bulge, 4 * bulge};
}

/* Returns the greatest height of an arc in a stretch, given its heights at the stretch's ends. */
static inline double highest_between(const arc *a, const qg_stretch *stretch, double at_enter,
                                     double at_leave) {
    const bool peaks = (a->slope > 2 * a->bend * stretch->enter) &
                       (a->slope < 2 * a->bend * qg_stretch_leave(stretch));
    return peaks ? a->from + a->slope * a->slope / (4 * a->bend) : qg_fmax(at_enter, at_leave);
}

static inline double highest_in(const arc *a, const qg_stretch *stretch) {
    return highest_between(a, stretch, arc_height(a, stretch->enter),
                           arc_height(a, qg_stretch_leave(stretch)));
}

/* Returns the bulge of the parabola that is at height `y` at fraction `s` of the way. */
static inline double bulge_through(const qg_lane *lane, double s, double y) {
    return (y - qg_mix(lane->high.at.y, lane->low.at.y, s)) / qg_bulge_weight(s);
}

/* Returns the least bulge, from that of `a` up, that clears a stretch's floor at fraction `s`. */
static inline double bulge_over(const qg_link_context *context, const qg_lane *lane, const arc *a,
                                const qg_stretch *stretch, int32_t top, double s) {
    return qg_fmax(a->bulge, bulge_through(lane, s, floor_at(context, lane, stretch, top, s)));
}

/* Returns the greatest bulge, up to `bulge`, that stays under a stretch's ceiling. That is first
 * touched at an end of the stretch, or else by a peak between them. */
static double bulge_under(const qg_lane *lane, const qg_stretch *stretch, double ceiling,
                          double bulge) {
    bulge = qg_fmin(bulge, qg_fmin(bulge_through(lane, stretch->enter, ceiling),
                                   bulge_through(lane, qg_stretch_leave(stretch), ceiling)));
    const arc lowered = arc_of(lane, bulge);
    if (highest_in(&lowered, stretch) <= ceiling + 0.5 ||
        ceiling < qg_max(lane->high.at.y, lane->low.at.y))
        return bulge;
    return qg_fmin(bulge,
                   qg_bulge_for(ceiling - lane->high.at.y, lane->low.at.y - lane->high.at.y));
}

/* Narrows a range of bulges to those that pass each stretch through the same opening as the lowest
 * does, or through the next opening above it. It stops once the lowest is above the range. A
 * parabola is concave, so it clears a stretch's floor if it does so where it enters and leaves. The
 * loop starts at the low end, to meet first the lip of the ledge, which needs the greatest bulge.
 */
static qg_range pass_stretches(const qg_sweeper *sweeper, qg_lane *lane, qg_range wanted) {
    arc lowest = arc_of(lane, wanted.low), highest = arc_of(lane, wanted.high);
    const qg_stretch *const first = sweeper->stretches.items;
    const double apex = qg_max(lane->high.at.y, lane->low.at.y) + sweeper->over; /* of any arc */
    double at_leave = lane->low.at.y;
    for (const qg_stretch *stretch = first + sweeper->stretches.count; stretch-- != first;) {
        double at_enter = arc_height(&lowest, stretch->enter);
        const double head = highest_between(&lowest, stretch, at_enter, at_leave) + QG_HEIGHT_UNITS;
        qg_extent_list e = stretch->blocked;
        int32_t top = -QG_HEIGHT_LIMIT;
        for (; e->low < head; e++) top = e->high;
        if (top > qg_fmin(at_enter, at_leave)) {
            const double bulge =
                qg_fmax(bulge_over(sweeper->context, lane, &lowest, stretch, top, stretch->enter),
                        bulge_over(sweeper->context, lane, &lowest, stretch, top,
                                   qg_stretch_leave(stretch)));
            if (bulge > wanted.high) {
                if (lane->obstacle == 0) lane->obstacle = qg_inside_stretch(lane, stretch);
                return (qg_range){bulge, highest.bulge};
            }
            lowest = arc_of(lane, bulge);
            at_enter = arc_height(&lowest, stretch->enter);
        }
        const double ceiling = e->low - QG_HEIGHT_UNITS;
        if (ceiling < apex && ceiling < highest_in(&highest, stretch))
            highest = arc_of(lane, bulge_under(lane, stretch, ceiling, highest.bulge));
        at_leave = at_enter;
    }
    return (qg_range){lowest.bulge, highest.bulge};
}

enum { ARC_PASSES = 4 }; /* ceilings that a search for an arc may rise through */

/* Returns the lowest range of clear parabolas among those `wanted`. */
static qg_range find_arcs(const qg_sweeper *sweeper, qg_lane *lane, qg_range wanted) {
    for (int pass = 0; pass < ARC_PASSES && wanted.low <= wanted.high; pass++) {
        const qg_range bulge = pass_stretches(sweeper, lane, wanted);
        if (bulge.low <= bulge.high) return bulge;
        wanted.low = bulge.low + 1;
    }
    return (qg_range){1, 0};
}

static void sweep_arcs(const qg_sweeper *sweeper, qg_lane *lane) {
    const double apart = qg_abs(lane->high.at.y - lane->low.at.y),
                 most = qg_bulge_for(sweeper->over, -apart);
    lane->arcs[0] = find_arcs(sweeper, lane, (qg_range){apart / 4, most});
    /* A named jump may be too slow for the flattest arcs, and need those over the next ceiling. */
    if (sweeper->context->has_named_moves && lane->arcs[0].low <= lane->arcs[0].high &&
        lane->arcs[0].high + 1 < most)
        lane->arcs[1] = find_arcs(sweeper, lane, (qg_range){lane->arcs[0].high + 1, most});
}

/* The hop is that of the lane before, if it has one, so that the two can be merged. */
static uint8_t sweep_glide(const qg_sweeper *sweeper, const qg_lane *lane, const qg_lane *last) {
    qg_glide g =
        qg_glide_of(sweeper->context, lane->high.at.y, sweeper->hop, lane->low.at.y, lane->length);
    if (last->is_clear && last->hop > 0 && g.hop > 0) g.hop = last->hop;
    for (const qg_stretch *stretch = sweeper->stretches.items,
                          *end = stretch + sweeper->stretches.count;
         g.hop > 0 && stretch != end; stretch++) {
        const double enter = qg_glide_height(g, stretch->enter),
                     leave = qg_glide_height(g, qg_stretch_leave(stretch));
        const double head = qg_glide_height(
            g, qg_clamp((double)g.hop / QG_FRACTION, stretch->enter, qg_stretch_leave(stretch)));
        const int32_t top = qg_extents_top(stretch->blocked, (int32_t)head + QG_HEIGHT_UNITS);
        if (top > qg_fmin(enter, leave) &&
            (floor_at(sweeper->context, lane, stretch, top, stretch->enter) >
                 enter + QG_HEIGHT_UNITS ||
             floor_at(sweeper->context, lane, stretch, top, qg_stretch_leave(stretch)) >
                 leave + QG_HEIGHT_UNITS))
            return 0;
    }
    return g.hop;
}

/* ---- One lane ---- */

/* Returns the height of the lane's lowest clear track over a stretch. */
static int32_t track_height(const qg_lane *lane, const qg_stretch *stretch, bool crosses_level) {
    if (crosses_level) return lane->cross.low;
    const double bulge = lane->arcs[0].low <= lane->arcs[0].high ? lane->arcs[0].low : 0;
    return (int32_t)qg_parabola_height(lane->high.at.y, lane->low.at.y, bulge,
                                       (stretch->enter + qg_stretch_leave(stretch)) / 2);
}

/* Reads the ground under the lane: what kind of move it is, and where the high ground stops.
 * Returns the stretch with the highest ground. */
static const qg_stretch *read_ground(const qg_sweeper *sweeper, qg_lane *lane, bool crosses_level) {
    const qg_bake_config *config = sweeper->context->config;
    const qg_stretch *const first = sweeper->stretches.items, *highest = first, *past_ledge = first;
    qg_extent range = {QG_HEIGHT_LIMIT, -QG_HEIGHT_LIMIT};
    int32_t ledge_y = lane->high.at.y;
    for (const qg_stretch *stretch = first, *end = first + sweeper->stretches.count; stretch != end;
         stretch++) {
        const int32_t ground = qg_extents_top(
            stretch->solid, track_height(lane, stretch, crosses_level) + config->step);
        highest = ground > range.high ? stretch : highest;
        range = (qg_extent){qg_min(range.low, ground), qg_max(range.high, ground)};
        const bool is_on_ledge = (stretch == past_ledge) & (ground >= ledge_y - config->max_rise);
        past_ledge += is_on_ledge;
        ledge_y = is_on_ledge ? ground : ledge_y;
    }
    lane->ledge_y = ledge_y;
    lane->ledge = qg_positive_part(past_ledge->enter - 0.5 / lane->length);
    const int32_t stride = config->max_rise + QG_HEIGHT_UNITS;
    lane->has_gap = range.low < qg_min(lane->high.at.y, lane->low.at.y) - stride;
    lane->has_obstacle = range.high > qg_max(lane->high.at.y, lane->low.at.y) + stride;
    return highest;
}

/* Dilated solids are several cells thick, and where one starts differs a little from lane to lane,
 * and between whole and fine cells. So the points that are tested go this many cells into it. */
enum { OBSTACLE_DEPTH = 2 };

bool qg_is_stopped_at(const qg_link_context *context, qg_point high, qg_point low, double s,
                      int32_t highest) {
    if (s == 0) return false;
    const double cell = 1 / qg_plan_distance(high, low);
    for (int i = 0; i <= OBSTACLE_DEPTH && s + i * cell < 1; i++) {
        const qg_point p = qg_lerp(high, low, s + i * cell);
        if (qg_fine_top_under_feet(&context->clearance, qg_march_point_of(&context->clearance, p),
                                   qg_height_units(context, p.y)) > highest + context->config->step)
            return true;
    }
    return false;
}

/* A climb goes over a wall if the wall stands above both ends, unless it is a mere parapet at the
 * top of a climb. The wall's top is then the crossing's ledge. */
static void sweep_climb(qg_sweeper *sweeper, qg_lane *lane, const qg_stretch *highest,
                        double first_open) {
    const qg_bake_config *config = sweeper->context->config;
    const bool rises = lane->high.at.y - lane->low.at.y > config->max_rise;
    const bool is_parapet = rises && lane->cross.low - lane->high.at.y <= config->height;
    lane->is_over_wall = lane->has_obstacle && !is_parapet;
    if (lane->is_over_wall) {
        lane->ledge = (highest->enter + qg_stretch_leave(highest)) / 2;
        lane->ledge_y = qg_extents_top(highest->solid, lane->cross.low + config->step);
    }
    if (lane->is_over_wall ? lane->has_level : is_parapet) qg_find_climb(sweeper, lane, first_open);
}

void qg_sweep_for(qg_sweeper *sweeper, qg_move_set moves) {
    sweeper->tracks = 0;
    sweeper->over = 0;
    sweeper->needs_side_wall =
        moves && qg_moves_with_tracks(sweeper->context, moves, QG_LINK_WALL_RUN) == moves;
    for (; moves; moves &= moves - 1) {
        const qg_link_move *move = qg_first_move(sweeper->context, moves);
        const int32_t over = qg_height_units(sweeper->context, move->envelope.over);
        sweeper->tracks |= move->type->tracks;
        if (!(move->type->tracks & QG_LINK_WALL)) sweeper->over = qg_max(sweeper->over, over);
        if (move->type->tracks & QG_LINK_GLIDE) sweeper->hop = over;
    }
    sweeper->is_for_climb = sweeper->tracks & QG_LINK_WALL;
    if (qg_flights_carry_climbs(sweeper->context)) sweeper->tracks |= QG_LINK_CLIMBS;
}

/* Returns how far above its higher end any wanted track of a lane goes. */
static int32_t over_for(const qg_sweeper *sweeper, const qg_lane *lane) {
    const qg_link_context *context = sweeper->context;
    if (!sweeper->is_for_climb) return sweeper->over;
    const int32_t wall = lane->length <= qg_climb_over_reach(context->config) + 2 * QG_EDGE_ERROR
                             ? context->climb
                             : 0;
    return qg_max(sweeper->over, qg_max(wall, context->config->height));
}

/* The highest that the feet can rise straight up from each end of a lane. */
typedef struct headroom {
    int32_t high, low;
} headroom;

static void clear_tracks(qg_lane *lane) {
    lane->is_clear = lane->has_level = false;
    lane->arcs[0] = lane->arcs[1] = (qg_range){1, 0};
    lane->hop = 0;
    lane->cross.low = qg_max(lane->high.at.y, lane->low.at.y);
    lane->obstacle = 0;
}

/* Finds the tracks that are clear through the stretches that are listed. If the lane goes down
 * through a hatch and on under the ceiling, returns how many come before that ceiling; otherwise 0.
 */
static uint32_t find_tracks(qg_sweeper *sweeper, qg_lane *lane, const qg_lane *last,
                            headroom above) {
    const qg_link_context *context = sweeper->context;
    const qg_stretch *stretches = sweeper->stretches.items;
    const uint32_t count = sweeper->stretches.count;
    const int32_t high = lane->high.at.y, low = lane->low.at.y;
    if (lane->is_pinched && (!limit_by_end(context, stretches[0].blocked, high, &above.high) ||
                             !limit_by_end(context, stretches[count - 1].blocked, low, &above.low)))
        return 0;
    const bool is_under_ceiling = above.low < lane->cross.low;
    if (sweeper->tracks & (QG_FIT_LEVEL | QG_LINK_WALL) && !is_under_ceiling)
        lane->has_level = find_level(sweeper, lane, count, qg_min(above.high, above.low));
    const uint32_t open =
        sweeper->is_for_climb && is_under_ceiling ? stretches_before_ceiling(sweeper, lane) : 0;
    const bool has_hatch = open > 0 && open < count && find_level(sweeper, lane, open, above.high);
    if (sweeper->tracks & QG_LINK_PARABOLA &&
        qg_abs(high - low) <= qg_max(context->rise, context->fall) + 1)
        sweep_arcs(sweeper, lane);
    if (sweeper->tracks & QG_LINK_GLIDE) lane->hop = sweep_glide(sweeper, lane, last);
    lane->is_clear =
        lane->has_level || has_hatch || lane->arcs[0].low <= lane->arcs[0].high || lane->hop > 0;
    return has_hatch ? open : 0;
}

/* True if whole cells have stopped a lane or sent it high, where fine cells might not. */
static bool needs_fine_cells(const qg_link_context *context, const qg_lane *lane, qg_point from,
                             qg_point to) {
    const int32_t rise = qg_lane_rise(lane) - context->config->height / 2;
    return lane->is_pinched && rise > 0 &&
           !qg_is_stopped_at(context, from, to, lane->obstacle,
                             qg_min(lane->highest, qg_max(lane->high.at.y, lane->low.at.y) + rise));
}

/* Fills in the rest of a clear lane. `open` is what find_tracks() returned. */
static void describe_lane(qg_sweeper *sweeper, qg_lane *lane, uint32_t open) {
    const qg_link_context *context = sweeper->context;
    const uint8_t high_rules = qg_facts_of(context, lane->high.polygon)->rules,
                  low_rules = qg_facts_of(context, lane->low.polygon)->rules;
    lane->is_allowed[0] = !(high_rules & QG_RULE_NO_TAKE_OFF) && !(low_rules & QG_RULE_NO_LANDING);
    lane->is_allowed[1] = !(low_rules & QG_RULE_NO_TAKE_OFF) && !(high_rules & QG_RULE_NO_LANDING);
    if (open > 0) sweeper->stretches.count = open;
    const bool crosses_level = lane->has_level || open > 0;
    const qg_stretch *top = read_ground(sweeper, lane, crosses_level);
    if (sweeper->tracks & QG_LINK_WALL && crosses_level &&
        (context->has_named_moves || !lane->has_gap))
        sweep_climb(sweeper, lane, top, open > 0 ? 1 - sweeper->stretches.items[open].enter : 0);
}

void qg_sweep_lane(qg_sweeper *sweeper, qg_lane *lane, const qg_lane *last) {
    const qg_link_context *context = sweeper->context;
    const qg_fixed high = lane->high.at, low = lane->low.at;
    const qg_point from = qg_point_from_fixed(context->config->scale, high),
                   to = qg_point_from_fixed(context->config->scale, low);
    const bool is_beside_failure = last != lane && !last->is_clear;
    const double likely = is_beside_failure ? last->obstacle : 0;
    /* Beside a lane that a pinch stopped, whole cells would hardly ever do. */
    const bool starts_fine = is_beside_failure && last->is_pinched;
    sweeper->stretches.count = 0;
    clear_tracks(lane);
    lane->is_pinched = lane->is_over_wall = false;
    lane->faces[0].can_be_climbed = lane->faces[1].can_be_climbed = false;
    lane->length = qg_plan_distance(from, to);
    lane->highest = lane->cross.low;
    lane->climb_fails_at = 0;
    lane->climb_fails_y = low.y;
    if (lane->length == 0 || lane->length > context->config->abilities.reach) return;

    /* The quick tests come first: a wall to run along, room at each end, and what stopped the last
     * lane, which will most likely stop this one. */
    lane->wall_side =
        (int8_t)(sweeper->tracks & QG_LINK_WALL_RUN ? qg_find_wall_to_run(context, lane) : 0);
    if (sweeper->needs_side_wall && lane->wall_side == 0) return;
    const int32_t most = lane->cross.low + over_for(sweeper, lane);
    headroom above = {most, most};
    if (!limit_by_end(context, blocked_at_end(context, high), high.y, &above.high) ||
        !limit_by_end(context, blocked_at_end(context, low), low.y, &above.low))
        return;
    lane->highest = qg_max(lane->cross.low + sweeper->over, above.high);
    if (qg_is_stopped_at(context, from, to, likely, lane->highest)) {
        lane->obstacle = likely;
        return;
    }
    if (!qg_list_stretches(sweeper, lane, starts_fine)) return;
    uint32_t open = find_tracks(sweeper, lane, last, above);
    if (!starts_fine && needs_fine_cells(context, lane, from, to)) {
        clear_tracks(lane);
        if (!qg_list_stretches(sweeper, lane, true)) return;
        open = find_tracks(sweeper, lane, last, above);
    }
    if (lane->is_clear) describe_lane(sweeper, lane, open);
}

qg_move_fit qg_fit_lane(const qg_link_context *context, const qg_lane *lane,
                        const qg_link_move *move, bool upward, int32_t raised) {
    if (!lane->is_clear || !lane->is_allowed[upward]) return QG_CANNOT;
    const qg_surface_point from = upward ? lane->low : lane->high,
                           to = upward ? lane->high : lane->low;
    const bool climbs = move->type->tracks & QG_LINK_WALL;
    if (move->kind == QG_MOVE_WALK && !climbs && qg_is_leap(context, lane) &&
        lane->length > context->config->abilities.leap)
        return QG_CANNOT;
    const double unit = context->config->scale.height_unit;
    qg_way way = {.length = lane->length,
                  .up = (to.at.y - from.at.y) * unit,
                  .cross = lane->has_level || climbs ? (lane->cross.low + raised - from.at.y) * unit
                                                     : HUGE_VAL,
                  .has_gap = lane->has_gap,
                  .has_obstacle = lane->has_obstacle,
                  .clear = (lane->hop && !upward ? QG_LINK_GLIDE : 0U) |
                           (lane->wall_side ? QG_LINK_WALL_RUN : 0U)};
    if (lane->faces[lane->is_over_wall && !upward].can_be_climbed) way.clear |= QG_LINK_WALL;
    if (lane->is_over_wall)
        way.clear |= QG_LINK_OVER | (lane->faces[upward].can_be_climbed ? QG_LINK_FAR_WALL : 0U);
    qg_move_fit fit = QG_CANNOT;
    for (int i = 0;
         i < QG_ARC_RANGES && !fit.tracks && (i == 0 || lane->arcs[i].low <= lane->arcs[i].high);
         i++) {
        way.bulge = (qg_range){lane->arcs[i].low * unit, lane->arcs[i].high * unit};
        fit = move->type->fit(&move->limits, &way);
    }
    /* A link stores its bulge in whole height units. */
    if (!(fit.tracks & QG_LINK_PARABOLA)) return (qg_move_fit){fit.tracks, {1, 0}};
    fit.bulge = (qg_range){(int32_t)(fit.bulge.low * context->per_height_unit) + 1,
                           (int32_t)(fit.bulge.high * context->per_height_unit)};
    if (fit.bulge.low > fit.bulge.high) fit.tracks &= QG_FIT_LEVEL;
    return fit;
}
