/* screening.c: samples a few lines across a proposal, a few cells at a time. Dilated solids are at
 * least a body wide, so few are missed. Each line gives the moves that might make it, and the best
 * link that each could be. Thinning is then asked whether it would keep that link.
 *
 * Every doubt is settled in the proposal's favour, since the sweep comes after. */
#include "baker/link/screening.h"

#include "baker/link/short_walk.h"

#define LINE_SPACING 1.5 /* cells */
#define STRIDE 2.5       /* cells between the samples of a line */

enum { LINES_PER_TEST = 4 }; /* neighbouring lines for which thinning is asked once */

/* What a rough look along one line found. */
typedef struct rough_line {
    qg_move_set moves; /* that might make it */
    int32_t cross;     /* height units; the feet go at least this high */
    bool has_gap, has_obstacle, has_wall;
    bool may_be_hatch;  /* the low end is under a ceiling that is below the high end */
    bool may_hide_wall; /* it was too short to follow, and its middle is blocked above both ends */
} rough_line;

/* What all the lines of one proposal share. */
typedef struct screen {
    const qg_link_context *context;
    const qg_proposal *proposal;
    qg_move_set climbs;
    int32_t over; /* height units above the higher end that any of the moves may go */
} screen;

/* Returns the lowest ceiling above feet at height `y`, even where they are against a wall. */
static int32_t ceiling_on(const qg_link_context *context, qg_march_point at, int32_t y) {
    qg_extent_list e = qg_blocked_on(&context->clearance, at);
    while (e->low < y - context->config->height / 2) e++;
    return e->low;
}

/* Takes the range of heights that the feet can be in on to the next sample. They can be in any
 * opening there that overlaps it. The range is empty if there is none. */
static inline qg_extent next_openings(qg_extent_list blocked, qg_extent feet) {
    int32_t floor = -QG_HEIGHT_LIMIT;
    for (; blocked->low < feet.low; blocked++) floor = blocked->high;
    if (floor > feet.high) return (qg_extent){1, 0};
    while (blocked->high <= feet.high) blocked++;
    return (qg_extent){floor, blocked->low};
}

/* Follows a line from its high end, and notes in `line` what it passes over. `feet` is the range of
 * heights that the feet can have reached so far. Returns false if no track gets to the low end. */
static bool follow_line(const screen *s, qg_point high, qg_point low, double length,
                        rough_line *line) {
    const qg_link_context *context = s->context;
    const qg_clearance *c = &context->clearance;
    const qg_bake_config *config = context->config;
    const int32_t from = qg_height_units(context, high.y), to = qg_height_units(context, low.y);
    const int32_t top = qg_max(from, to), highest = top + s->over + config->step,
                  error = config->height / 2, steps = qg_round_up(length / STRIDE);
    const qg_point along = {(low.x - high.x) / length, 0, (low.z - high.z) / length};
    const qg_march_point start = qg_march_point_of(c, high),
                         step = qg_march_step(qg_moved((qg_point){0, 0, 0}, along, length / steps)),
                         back = qg_march_step(qg_moved((qg_point){0, 0, 0}, along, QG_EDGE_ERROR));
    /* The end may yet be moved back, so the higher of two ceilings counts. */
    qg_extent feet = {from - error,
                      qg_max(ceiling_on(context, start, from),
                             ceiling_on(context, qg_march_advance(start, back, -1), from))};
    /* Every track is above the straight line, but for the walk to a climb through a hatch. */
    const int32_t descent = (from - to) / steps,
                  hatch =
                      s->climbs ? steps - qg_round_up((context->height / 2 + 1) / STRIDE) : steps;
    int32_t lowest_ground = QG_HEIGHT_LIMIT, cross = top;
    for (int32_t i = 1; i < steps; i++) {
        const qg_march_point at = qg_march_advance(start, step, i);
        const qg_column column = qg_column_on(c, at);
        const int32_t straight = i < hatch ? from - descent * i : qg_min(from, to);
        feet =
            next_openings(column.blocked, (qg_extent){qg_max(feet.low, straight - error),
                                                      qg_min(feet.high + config->step, highest)});
        if (feet.low > feet.high) {
            /* An opening in a pinch can be narrower than the lines' spacing. */
            line->has_wall = line->has_obstacle = true;
            return qg_is_pinched_on(c, at);
        }
        const int32_t ground =
            qg_extents_top(column.solid, qg_max(feet.low, straight) + config->step);
        lowest_ground = qg_min(lowest_ground, ground);
        cross = qg_max(cross, feet.low);
        line->has_wall |=
            qg_extents_overlap(column.blocked, to + config->max_rise, to + config->max_rise);
    }
    const int32_t stride = config->max_rise + QG_HEIGHT_UNITS;
    line->cross = cross;
    line->has_gap = lowest_ground < qg_min(from, to) - stride;
    line->has_obstacle = cross > top + stride;
    /* The way may have led over a roof, with the low end under it. */
    const qg_march_point end = qg_march_point_of(c, low);
    return (line->may_be_hatch && length < 2 * context->height) ||
           feet.low - config->step <=
               qg_max(ceiling_on(context, end, to),
                      ceiling_on(context, qg_march_advance(end, back, 1), to));
}

/* Returns those of the proposal's moves that suit a line that has been followed. */
static qg_move_set moves_that_suit(const screen *s, const rough_line *line, qg_point high,
                                   qg_point low) {
    const qg_link_context *context = s->context;
    const qg_bake_config *config = context->config;
    qg_move_set moves = s->proposal->moves;
    /* Each must rise as high as the feet cross. */
    const double cross = line->cross * config->scale.height_unit - config->abilities.step;
    for (qg_move_set set = moves; set; set &= set - 1) {
        const qg_move_envelope *most = &qg_first_move(context, set)->envelope;
        const double from = qg_first_is_upward(set) ? low.y : high.y;
        if (cross - from > qg_fmax(most->up, most->over)) moves &= ~qg_first_alone(set);
    }
    /* A climb needs a wall, and goes over it only if it is thin. The default one crosses no gap. */
    const int32_t top = qg_height_units(context, qg_fmax(high.y, low.y));
    const bool is_too_thick =
        line->cross - top > config->height + config->step &&
        qg_plan_distance(high, low) > qg_climb_over_reach(config) + 2 * QG_EDGE_ERROR;
    if (!line->has_wall || is_too_thick || (line->has_gap && !context->has_named_moves))
        moves &= ~s->climbs;
    return moves;
}

/* Looks along the line at fraction `t` of the proposal's width. */
static rough_line look_along(const screen *s, double t) {
    const qg_link_context *context = s->context;
    const qg_proposal *p = s->proposal;
    const qg_point high = qg_lerp(p->high.left, p->high.right, t),
                   low = qg_lerp(p->low.left, p->low.right, t);
    const double length = qg_plan_distance(high, low);
    const int32_t top = qg_height_units(context, qg_fmax(high.y, low.y));
    rough_line line = {.moves = p->moves, .cross = top};
    line.may_be_hatch =
        s->climbs && ceiling_on(context, qg_march_point_of(&context->clearance, low),
                                qg_height_units(context, low.y)) < top;
    /* A long move has had a rough test of its own, and a very short line has nothing to sample. */
    if (p->has_run_up || length <= 2 * STRIDE) {
        line.has_gap = length > qg_least_reach(context->config);
        line.has_wall = true;
        const qg_march_point middle =
            qg_march_point_of(&context->clearance, qg_lerp(high, low, 0.5));
        const int32_t knee = top + context->config->max_rise;
        line.may_hide_wall = qg_top_under_feet(&context->clearance, middle, knee) > knee;
        return line;
    }
    if (!follow_line(s, high, low, length, &line)) return (rough_line){0};
    line.moves = moves_that_suit(s, &line, high, low);
    return line;
}

/* Gives a link the kind and the tracks of the best that a move could make of a line. */
static void assume_best_link(const qg_link_context *context, const qg_link_move *move,
                             const rough_line *line, qg_link *link) {
    link->kind = (uint8_t)move->kind;
    link->proven = QG_LINK_NAMED | (move->type->tracks & QG_LINK_PARABOLA);
    if (move->kind != QG_MOVE_WALK) return;
    /* In the default table the ground decides the kind, by the rules of merge.c. */
    const int32_t up = link->to[0].y - link->from[0].y;
    const bool is_level = qg_abs(up) <= context->config->max_rise,
               can_climb = context->climb > 0 && line->has_wall && !line->has_gap,
               is_over = line->has_obstacle &&
                         (is_level || line->cross - qg_max(link->from[0].y, link->to[0].y) >
                                          context->config->height);
    const uint32_t climb = is_over ? QG_LINK_CLIMBS : QG_LINK_WALL;
    if (move->type->tracks & QG_LINK_WALL) {
        link->kind = is_over ? QG_MOVE_CLIMB_OVER : up < 0 ? QG_MOVE_CLIMB_DOWN : QG_MOVE_CLIMB_UP;
        link->proven = climb;
    } else if (is_level || line->has_gap || line->has_obstacle) {
        link->kind = QG_MOVE_LEAP;
        link->proven = QG_LINK_PARABOLA | (can_climb && is_over ? climb : 0);
    } else {
        link->kind = up < 0 ? QG_MOVE_DROP : QG_MOVE_JUMP_UP;
        link->proven = QG_LINK_PARABOLA | (can_climb ? climb : 0);
    }
}

/* Returns the default table's climbs that are not links of their own, because the flight the same
 * way is well within its limits, and carries them. */
static qg_move_set carried_climbs(const qg_link_context *context, const rough_line *line,
                                  double length, int32_t high, int32_t low) {
    const int32_t error = context->config->step;
    if (!qg_flights_carry_climbs(context) || line->may_be_hatch || line->may_hide_wall) return 0;
    /* A flight over an obstacle is a leap. That has a reach of its own, and carries no climb up to
     * a parapet. */
    if (line->has_obstacle && (length + QG_EDGE_ERROR > context->config->abilities.leap ||
                               high - low > context->config->max_rise))
        return 0;
    const bool flies_down =
        high - low + error <= context->fall && line->cross - high + error <= context->rise;
    const bool flies_up = line->cross - low + error <= context->rise;
    return (flies_down ? qg_move_set_of(QG_CLIMB_ROW, false) : 0) |
           (flies_up ? qg_move_set_of(QG_CLIMB_ROW, true) : 0);
}

/* Returns those of `moves` whose links along the line at `t` would have no alternative route. */
static qg_move_set needed_at(qg_thinner *thinner, const qg_proposal *p, double t,
                             const rough_line *line, qg_move_set moves, bool by_kept_links) {
    const qg_link_context *context = thinner->context;
    const qg_surface_point ends[2] = {qg_end_segment_point(context, &p->high, t, p->high.polygon),
                                      qg_end_segment_point(context, &p->low, t, p->low.polygon)};
    if (ends[0].polygon == QG_NONE || ends[1].polygon == QG_NONE) return moves;
    /* A short walk makes every move needless. */
    const qg_point high = qg_point_from_fixed(context->config->scale, ends[0].at),
                   low = qg_point_from_fixed(context->config->scale, ends[1].at);
    const double length = qg_plan_distance(high, low),
                 limit = length + qg_least_detour(context, length);
    if (qg_short_walk(context, ends[0].polygon, high, ends[1].polygon, low, limit) <= limit)
        return 0;
    /* Otherwise each move is needed unless a kept link would replace the best that it could make.
     */
    const int32_t cross = qg_max(line->cross, qg_max(ends[0].at.y, ends[1].at.y));
    qg_move_set needed = moves & ~carried_climbs(context, line, length, ends[0].at.y, ends[1].at.y);
    for (qg_move_set set = by_kept_links ? needed : 0; set; set &= set - 1) {
        const qg_surface_point from = ends[qg_first_is_upward(set)],
                               to = ends[!qg_first_is_upward(set)];
        qg_link_candidate best = {
            {.from = {from.at, from.at}, .to = {to.at, to.at}, .cross = {cross, cross}},
            {from.polygon, from.polygon},
            {to.polygon, to.polygon}};
        assume_best_link(context, qg_first_move(context, set), line, &best.link);
        if (qg_kept_links_replace(thinner, &best, qg_proposal_width(p)))
            needed &= ~qg_first_alone(set);
    }
    return needed;
}

qg_move_set qg_screen_proposal(qg_thinner *thinner, const qg_proposal *p, bool by_kept_links) {
    const qg_link_context *context = thinner->context;
    screen s = {context, p, qg_moves_with_tracks(context, p->moves, QG_LINK_WALL), 0};
    for (qg_move_set set = p->moves; set; set &= set - 1)
        s.over =
            qg_max(s.over, qg_height_units(context, qg_first_move(context, set)->envelope.over));
    const int32_t lines = qg_max(qg_round_up(qg_proposal_width(p) / LINE_SPACING), 1),
                  groups = (lines + LINES_PER_TEST - 1) / LINES_PER_TEST;
    qg_move_set needed = 0;
    for (int32_t group = 0; group < groups && needed != p->moves; group++) {
        /* Each group is looked at from its middle outward. Its first line that a move might make
         * stands for it. */
        const int32_t first = group * lines / groups, count = (group + 1) * lines / groups - first;
        qg_move_set open = p->moves & ~needed;
        for (int32_t i = 0; i < count && open; i++) {
            const int32_t number = first + count / 2 + (i & 1 ? -(i + 1) / 2 : i / 2);
            const double t = (number + 0.5) / lines;
            const rough_line line = look_along(&s, t);
            if (line.moves & open)
                needed |= needed_at(thinner, p, t, &line, line.moves & open, by_kept_links);
            open &= ~line.moves;
        }
    }
    return needed;
}
