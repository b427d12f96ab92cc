/* sweep.c: tests whether the body can get along a lane, a straight line between two points of the
 * mesh. In the terms of clearance.h the body is a point, and each cell that the lane enters has a
 * list of heights that are blocked. Each shape of track is tested against those lists on its own,
 * so a way that only one shape fits is found.
 *
 *        ########                  ########            #####
 *        *- - - - - - - - - - - - - - - -.             ##### . - .
 *     ######                ####         |             *   '  ##  ` .
 *     ######                ####         *          ######    ##      *
 *            rise, cross and fall                          parabola                            */
#include "baker/link/sweep.h"

#include "runtime/moves/traversal.h"

#ifdef __GNUC__
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) (void)(address)
#endif

/* ---- The cells of a lane ---- */

/* How a segment crosses the borders between cells along one axis. Lengths are in fixed point. */
typedef struct axis {
    int32_t cell, step;
    int32_t length, first; /* of the segment; to the first border */
} axis;

static axis axis_of(int32_t from, int32_t to) {
    const int32_t within = from & (QG_SUBCELLS - 1);
    return (axis){from >> QG_SUBCELL_BITS, to > from ? 1 : -1, qg_abs(to - from),
                  to > from ? QG_SUBCELLS - within : within};
}

static int32_t borders_along(axis a) {
    return (a.length - a.first + QG_SUBCELLS - 1) >> QG_SUBCELL_BITS;
}

/* Positive if the segment comes to its first border along x before that along z. */
static int64_t lead_of(axis x, axis z) {
    return z.length == 0 ? 1 : (int64_t)z.first * x.length - (int64_t)x.first * z.length;
}

/* Lists the cells that the lane enters, in order (Amanatides and Woo 1987). A sweep is a proof, so
 * it cannot use qg_march(), whose even steps can miss the corner of a cell. */
static bool list_ray_cells(qg_sweeper *sweeper, const qg_lane *lane, const qg_lane *last) {
    const qg_fixed from = lane->high.at, to = lane->low.at;
    axis x = axis_of(from.x, to.x), z = axis_of(from.z, to.z);
    const uint32_t count = (uint32_t)(1 + borders_along(x) + borders_along(z));
    if (!QG_RESERVE(sweeper->context->arena, &sweeper->cells, count)) return false;
    sweeper->cells.count = count;

    /* These are fractions of the way, for each cell along an axis. */
    const double per_area = 1 / (lane->length * lane->length * QG_SUBCELLS);
    const double per_x = (to.x - from.x) * per_area, per_z = (to.z - from.z) * per_area;
    /* Between slanting end segments, the next lane starts or ends a little ahead of this one. */
    const double skew =
        qg_fmax(fabs((last->high.at.x - from.x) * per_x + (last->high.at.z - from.z) * per_z),
                fabs((last->low.at.x - to.x) * per_x + (last->low.at.z - to.z) * per_z));
    const double strides[2] = {fabs(per_z), fabs(per_x)};
    const double half = (strides[0] + strides[1]) / 2 + skew / QG_SUBCELLS;
    const int64_t turns[2] = {(int64_t)x.length * QG_SUBCELLS, (int64_t)-z.length * QG_SUBCELLS};
    double centre = (x.cell + 0.5 - from.x / (double)QG_SUBCELLS) * per_x +
                    (z.cell + 0.5 - from.z / (double)QG_SUBCELLS) * per_z;
    int64_t lead = lead_of(x, z);
    for (qg_ray_cell *ray_cell = sweeper->cells.items, *end = ray_cell + count; ray_cell != end;
         ray_cell++) {
        ray_cell->x = x.cell;
        ray_cell->z = z.cell;
        ray_cell->enter = qg_positive_part(centre - half);
        ray_cell->leave = 1 - qg_positive_part(1 - half - centre);
        const int32_t along_x = lead > 0;
        x.cell += x.step & -along_x;
        z.cell += z.step & (along_x - 1);
        lead += turns[along_x];
        centre += strides[along_x];
    }
    return true;
}

/* No look-up depends on the one before it, so the processor can fetch many cells at once. */
static void look_up_extents(const qg_sweeper *sweeper) {
    const qg_link_context *context = sweeper->context;
    const qg_clearance clearance = context->clearance;
    const qg_window *window = context->window;
    for (qg_ray_cell *ray_cell = sweeper->cells.items, *end = ray_cell + sweeper->cells.count;
         ray_cell != end; ray_cell++) {
        ray_cell->blocked = qg_blocked_at(&clearance, ray_cell->x, ray_cell->z);
        ray_cell->solid = qg_solid_at(qg_window_cell(window, ray_cell->x, ray_cell->z));
        PREFETCH(ray_cell->blocked);
        PREFETCH(ray_cell->solid);
    }
}

/* Floor that is within the body's radius of an end, on a slope or a stair, is above the feet there;
 * they may sink into it by a step, as they do when walking. */
static int32_t floor_near_end(const qg_link_context *context, const qg_lane *lane,
                              const qg_ray_cell *ray_cell, int32_t top) {
    const double near = context->config->radius + 1;
    if ((uint32_t)(top - lane->high.at.y - 1) < (uint32_t)context->foot_tolerance &&
        ray_cell->enter * lane->length <= near)
        return qg_max(top - context->config->step, lane->high.at.y);
    if ((uint32_t)(top - lane->low.at.y - 1) < (uint32_t)context->foot_tolerance &&
        (1 - ray_cell->leave) * lane->length <= near)
        return qg_max(top - context->config->step, lane->low.at.y);
    return top;
}

static bool limit_by_cell(const qg_link_context *context, int32_t x, int32_t z, int32_t y,
                          int32_t *highest) {
    qg_extent free_heights;
    if (!qg_standing_clearance(context, qg_blocked_at(&context->clearance, x, z), y, &free_heights))
        return false;
    *highest = qg_min(*highest, free_heights.high);
    return true;
}

/* Lowers `highest` to the ceiling over one end. The end segment from the last lane's end to this
 * one can cut the corner of a third cell, where other tracks start, so that must have room too. */
static bool limit_by_end(const qg_link_context *context, qg_fixed at, qg_fixed last,
                         int32_t *highest) {
    const int32_t x = at.x >> QG_SUBCELL_BITS, z = at.z >> QG_SUBCELL_BITS;
    const int32_t last_x = last.x >> QG_SUBCELL_BITS, last_z = last.z >> QG_SUBCELL_BITS;
    if (!limit_by_cell(context, x, z, at.y, highest)) return false;
    if (x == last_x || z == last_z) return true;
    const bool x_first = lead_of(axis_of(at.x, last.x), axis_of(at.z, last.z)) > 0;
    return limit_by_cell(context, x_first ? last_x : x, x_first ? z : last_z, at.y, highest);
}

/* ---- Rise, cross and fall ---- */

/* Finds the lowest level, from `cross.low` up to `highest`, that is free in the first `count`
 * cells, and sets each cell's floor and ceiling around it. Rising over one cell can put the head
 * into an earlier one, so the pass is repeated until it does not. */
static bool find_level(const qg_sweeper *sweeper, qg_lane *lane, uint32_t count, int32_t highest) {
    qg_extent cross = {lane->cross.low, 0};
    for (int32_t before = -QG_HEIGHT_LIMIT; before != cross.low;) {
        before = cross.low;
        cross.high = highest;
        for (qg_ray_cell *cell = sweeper->cells.items, *end = cell + count; cell != end; cell++) {
            qg_extent_list e = cell->blocked;
            int32_t top = -QG_HEIGHT_LIMIT;
            for (; e->low < cross.low; e++) top = e->high;
            cell->floor = floor_near_end(sweeper->context, lane, cell, top);
            cell->ceiling = e->low;
            cross = (qg_extent){qg_max(cross.low, cell->floor), qg_min(cross.high, cell->ceiling)};
            if (cross.low <= highest) continue;
            lane->stopped = qg_fmin(cell->leave + 1 / lane->length, 1);
            return false;
        }
        if (cross.low <= cross.high) break;
    }
    lane->cross = cross;
    return cross.low <= cross.high;
}

/* A climb through a hatch starts with a walk under the ceiling. Returns how many of the lane's
 * cells, from the high end, come before that ceiling. */
static uint32_t cells_before_ceiling(const qg_sweeper *sweeper, const qg_lane *lane) {
    uint32_t count = sweeper->cells.count;
    for (qg_extent room; count > 0; count--) {
        if (!qg_standing_clearance(sweeper->context, sweeper->cells.items[count - 1].blocked,
                                   lane->low.at.y, &room))
            return 0;
        if (room.high >= lane->high.at.y) break;
    }
    return count;
}

/* ---- Parabolas and glides ---- */

/* A parabola's height above the straight line at fraction `s`, for each height unit of bulge. */
static double bulge_weight(double s) {
    return qg_fmax(4 * s * (1 - s), 1e-9);
}

/* Returns how high the feet must be at fraction `s` of the way, in a cell that is blocked up to
 * `top`. Near an end, they need only clear the slope that the body stands on. */
static inline double floor_at(const qg_link_context *context, const qg_lane *lane,
                              const qg_ray_cell *cell, int32_t top, double s) {
    const double from = lane->high.at.y, to = lane->low.at.y, near = context->config->radius + 1;
    const double gone = s * lane->length, left = lane->length - gone;
    double floor = floor_near_end(context, lane, cell, top);
    if (gone <= near && top <= from + context->foot_tolerance)
        floor = qg_fmin(floor, from + context->config->slope * gone);
    if (left <= near && top <= to + context->foot_tolerance)
        floor = qg_fmin(floor, to + context->config->slope * left);
    return floor;
}

/* Narrows a range of bulges to those that pass one cell through the same opening as the lowest
 * does, or through the next opening above it. A parabola is concave, so it clears a cell's floor if
 * it does so where it enters and leaves. */
static inline qg_range pass_cell(const qg_link_context *context, const qg_lane *lane,
                                 const qg_ray_cell *cell, qg_range bulge) {
    const double s[2] = {cell->enter, cell->leave};
    double line[2], weight[2], y[2];
    for (int i = 0; i < 2; i++) {
        line[i] = qg_mix(lane->high.at.y, lane->low.at.y, s[i]);
        weight[i] = bulge_weight(s[i]);
        y[i] = line[i] + bulge.low * weight[i];
    }
    qg_extent_list e = cell->blocked;
    int32_t top = -QG_HEIGHT_LIMIT;
    for (const double head = qg_fmax(y[0], y[1]) + QG_HEIGHT_UNITS; e->low < head; e++)
        top = e->high;
    for (int i = 0; i < 2; i++) {
        if (top > y[i])
            bulge.low = qg_fmax(bulge.low,
                                (floor_at(context, lane, cell, top, s[i]) - line[i]) / weight[i]);
        const double room = e->low - QG_HEIGHT_UNITS - line[i];
        if (e->low < QG_HEIGHT_LIMIT && room < bulge.high * weight[i])
            bulge.high = room / weight[i];
    }
    return bulge;
}

enum { ARC_PASSES = 4 }; /* ceilings that a search for an arc may rise through */

/* Returns the lowest range of clear parabolas among those `wanted`. The loop starts at the low end,
 * to meet first the lip of the ledge, which needs the greatest bulge. */
static qg_range find_arcs(const qg_sweeper *sweeper, qg_lane *lane, qg_range wanted) {
    for (int pass = 0; pass < ARC_PASSES; pass++) {
        qg_range bulge = wanted;
        for (const qg_ray_cell *cell = sweeper->cells.items + sweeper->cells.count;
             cell-- != sweeper->cells.items;) {
            bulge = pass_cell(sweeper->context, lane, cell, bulge);
            if (bulge.low <= wanted.high) continue;
            if (lane->stopped == 0) lane->stopped = qg_fmax(cell->enter - 1 / lane->length, 0);
            return (qg_range){1, 0};
        }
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

/* A glide's track, as heights along the way. */
typedef struct glide {
    double from, top, to;
    uint8_t hop; /* where the hop ends, as a link stores it; 0 if the way is too short for one */
} glide;

static glide glide_of(const qg_link_context *context, double from, double rise, double to,
                      double length) {
    const double hop = 0.8 * context->height / length;
    return (glide){from, from + rise, to,
                   (uint8_t)(hop > 0.5 ? 0 : qg_round_up(hop * QG_FRACTION))};
}

static double glide_height(glide g, double s) {
    const double hop = (double)g.hop / QG_FRACTION;
    return s < hop ? qg_mix(g.from, g.top, qg_hop_rise(s / hop))
                   : qg_mix(g.top, g.to, (s - hop) / (1 - hop));
}

/* The hop is that of the lane before, if it has one, so that the two can be merged. */
static uint8_t sweep_glide(const qg_sweeper *sweeper, const qg_lane *lane, const qg_lane *last) {
    glide g =
        glide_of(sweeper->context, lane->high.at.y, sweeper->hop, lane->low.at.y, lane->length);
    if (last->is_clear && last->hop > 0 && g.hop > 0) g.hop = last->hop;
    for (const qg_ray_cell *cell = sweeper->cells.items, *end = cell + sweeper->cells.count;
         g.hop > 0 && cell != end; cell++) {
        const double enter = glide_height(g, cell->enter), leave = glide_height(g, cell->leave);
        const int32_t top =
            qg_extents_top(cell->blocked, (int32_t)qg_fmax(enter, leave) + QG_HEIGHT_UNITS);
        if (top > qg_fmin(enter, leave) &&
            (floor_at(sweeper->context, lane, cell, top, cell->enter) > enter + QG_HEIGHT_UNITS ||
             floor_at(sweeper->context, lane, cell, top, cell->leave) > leave + QG_HEIGHT_UNITS))
            return 0;
    }
    return g.hop;
}

/* ---- One lane ---- */

/* Returns the height of the lane's lowest clear track over a cell. */
static int32_t track_height(const qg_lane *lane, const qg_ray_cell *cell, bool crosses_level) {
    if (crosses_level) return lane->cross.low;
    const double bulge = lane->arcs[0].low <= lane->arcs[0].high ? lane->arcs[0].low : 0;
    return (int32_t)qg_parabola_height(lane->high.at.y, lane->low.at.y, bulge,
                                       (cell->enter + cell->leave) / 2);
}

/* Reads the ground under the lane: what kind of move it is, and where the high ground stops.
 * Returns the cell with the highest ground. */
static const qg_ray_cell *read_ground(const qg_sweeper *sweeper, qg_lane *lane,
                                      bool crosses_level) {
    const qg_bake_config *config = sweeper->context->config;
    const qg_ray_cell *highest = sweeper->cells.items;
    qg_extent range = {QG_HEIGHT_LIMIT, -QG_HEIGHT_LIMIT};
    bool is_on_ledge = true;
    lane->ledge = 0;
    lane->ledge_y = lane->high.at.y;
    for (const qg_ray_cell *cell = highest, *end = cell + sweeper->cells.count; cell != end;
         cell++) {
        const int32_t ground =
            qg_extents_top(cell->solid, track_height(lane, cell, crosses_level) + config->step);
        if (ground > range.high) highest = cell;
        range = (qg_extent){qg_min(range.low, ground), qg_max(range.high, ground)};
        is_on_ledge &= ground >= lane->ledge_y - config->max_rise;
        if (!is_on_ledge) continue;
        lane->ledge = (cell->enter + cell->leave) / 2;
        lane->ledge_y = ground;
    }
    const int32_t stride = config->max_rise + QG_HEIGHT_UNITS;
    lane->has_gap = range.low < qg_min(lane->high.at.y, lane->low.at.y) - stride;
    lane->has_obstacle = range.high > qg_max(lane->high.at.y, lane->low.at.y) + stride;
    return highest;
}

/* What stopped one lane will most likely stop the next, and then that lane's cells need not be
 * listed. */
static bool is_stopped_too(const qg_link_context *context, qg_lane *lane, const qg_lane *last,
                           int32_t highest) {
    if (last->stopped == 0 || last->stopped == 1) return false;
    const qg_point p =
        qg_lerp(qg_point_from_fixed(context->config->scale, lane->high.at),
                qg_point_from_fixed(context->config->scale, lane->low.at), last->stopped);
    if (qg_extents_top(qg_blocked_near(context, p), qg_height_units(context, p.y) - 1) -
            context->config->step <=
        highest)
        return false;
    lane->stopped = last->stopped;
    return true;
}

/* A climb goes over a wall if the wall stands above both ends, unless it is a mere parapet at the
 * top of a climb. The wall's top is then the crossing's ledge. */
static void sweep_climb(qg_sweeper *sweeper, qg_lane *lane, const qg_ray_cell *highest,
                        double first_open) {
    const qg_bake_config *config = sweeper->context->config;
    const bool rises = lane->high.at.y - lane->low.at.y > config->max_rise;
    const bool is_parapet = rises && lane->cross.low - lane->high.at.y <= config->height;
    lane->is_over_wall = lane->has_obstacle && !is_parapet;
    if (lane->is_over_wall) {
        lane->ledge = (highest->enter + highest->leave) / 2;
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
}

/* Returns how far above its higher end any wanted track of a lane goes. */
static int32_t over_for(const qg_sweeper *sweeper, const qg_lane *lane) {
    const qg_link_context *context = sweeper->context;
    if (!(sweeper->tracks & QG_LINK_WALL)) return sweeper->over;
    const int32_t wall = lane->length <= qg_climb_over_reach(context->config) + 2 * QG_EDGE_ERROR
                             ? context->climb
                             : 0;
    return qg_max(sweeper->over, qg_max(wall, context->config->height));
}

void qg_sweep_lane(qg_sweeper *sweeper, qg_lane *lane, const qg_lane *last) {
    const qg_link_context *context = sweeper->context;
    const qg_fixed high = lane->high.at, low = lane->low.at;
    sweeper->cells.count = 0;
    lane->is_clear = lane->has_level = lane->is_over_wall = false;
    lane->faces[0].can_be_climbed = lane->faces[1].can_be_climbed = false;
    lane->arcs[0] = lane->arcs[1] = (qg_range){1, 0};
    lane->hop = 0;
    lane->length = qg_plan_distance(qg_point_from_fixed(context->config->scale, high),
                                    qg_point_from_fixed(context->config->scale, low));
    lane->cross.low = qg_max(high.y, low.y);
    lane->stopped = lane->climb_fails_at = 0;
    lane->climb_fails_y = low.y;
    if (lane->length == 0 || lane->length > context->config->abilities.reach) return;

    /* The quick tests come first: a wall to run along, room at each end, and the last stop. */
    lane->wall_side =
        (int8_t)(sweeper->tracks & QG_LINK_WALL_RUN ? qg_find_wall_to_run(context, lane) : 0);
    if (sweeper->needs_side_wall && lane->wall_side == 0) return;
    const int32_t highest = lane->cross.low + over_for(sweeper, lane);
    int32_t above_high = highest, above_low = highest;
    if (!limit_by_end(context, high, last->high.at, &above_high) ||
        !limit_by_end(context, low, last->low.at, &above_low) ||
        is_stopped_too(context, lane, last, highest) || !list_ray_cells(sweeper, lane, last))
        return;
    look_up_extents(sweeper);

    const uint32_t count = sweeper->cells.count;
    const bool climbs = sweeper->tracks & QG_LINK_WALL,
               is_under_ceiling = above_low < lane->cross.low;
    if (sweeper->tracks & (QG_FIT_LEVEL | QG_LINK_WALL) && !is_under_ceiling)
        lane->has_level = find_level(sweeper, lane, count, qg_min(above_high, above_low));
    const uint32_t open = climbs && is_under_ceiling ? cells_before_ceiling(sweeper, lane) : 0;
    const bool has_hatch = open > 0 && open < count && find_level(sweeper, lane, open, above_high);
    if (sweeper->tracks & QG_LINK_PARABOLA &&
        qg_abs(high.y - low.y) <= qg_max(context->rise, context->fall) + 1)
        sweep_arcs(sweeper, lane);
    if (sweeper->tracks & QG_LINK_GLIDE) lane->hop = sweep_glide(sweeper, lane, last);
    lane->is_clear =
        lane->has_level || has_hatch || lane->arcs[0].low <= lane->arcs[0].high || lane->hop > 0;
    if (!lane->is_clear) return;

    lane->stopped = 0;
    if (has_hatch) sweeper->cells.count = open;
    const qg_ray_cell *top = read_ground(sweeper, lane, lane->has_level || has_hatch);
    if (climbs && (lane->has_level || has_hatch) && (context->has_named_moves || !lane->has_gap))
        sweep_climb(sweeper, lane, top, has_hatch ? 1 - sweeper->cells.items[open].enter : 0);
}

qg_move_fit qg_fit_lane(const qg_link_context *context, const qg_lane *lane,
                        const qg_link_move *move, bool upward, int32_t raised) {
    if (!lane->is_clear) return QG_CANNOT;
    const qg_surface_point from = upward ? lane->low : lane->high,
                           to = upward ? lane->high : lane->low;
    if (qg_rules_of(context->map, from.polygon) & QG_RULE_NO_TAKE_OFF ||
        qg_rules_of(context->map, to.polygon) & QG_RULE_NO_LANDING)
        return QG_CANNOT;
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
    fit.bulge =
        (qg_range){qg_round_down(fit.bulge.low / unit) + 1, qg_round_down(fit.bulge.high / unit)};
    if (fit.bulge.low > fit.bulge.high) fit.tracks &= QG_FIT_LEVEL;
    return fit;
}

/* ---- The rough test ---- */

/* Dilated solids are at least a body wide, so points this far apart miss few. */
static double rough_stride(const qg_link_context *context) {
    return 2 * context->config->radius + 1;
}

/* Returns the top of what blocks the feet at height `y` and `distance` along a line, or of what is
 * below them. Heights are in cells. */
static inline double top_along(const qg_link_context *context, qg_point from, qg_point direction,
                               double distance, double y) {
    return qg_extents_top(qg_blocked_near(context, qg_moved(from, direction, distance)),
                          qg_height_units(context, y)) *
           context->config->scale.height_unit;
}

/* The tracks that the rough test has not yet ruled out. */
typedef struct rough_tracks {
    qg_point from, to, direction;
    double length;
    qg_move_fit fit;
    glide glide;
    qg_range level;
} rough_tracks;

/* Rules out the tracks that one point blocks, and returns whether any is left. */
static inline bool pass_point(const qg_link_context *context, rough_tracks *t, double distance) {
    const double s = distance / t->length;
    if (t->fit.tracks & QG_LINK_GLIDE) {
        const double y = glide_height(t->glide, s);
        return top_along(context, t->from, t->direction, distance, y) <=
               y + context->config->abilities.step / 2;
    }
    if (t->fit.tracks & QG_LINK_PARABOLA) {
        const double line = qg_mix(t->from.y, t->to.y, s), weight = bulge_weight(s),
                     y = line + t->fit.bulge.low * weight;
        const double top = top_along(context, t->from, t->direction, distance, y);
        if (top > y) t->fit.bulge.low = (top - line) / weight;
        if (t->fit.bulge.low > t->fit.bulge.high) t->fit.tracks &= ~(uint32_t)QG_LINK_PARABOLA;
    }
    if (t->fit.tracks & QG_FIT_LEVEL) {
        t->level.low = qg_fmax(t->level.low,
                               top_along(context, t->from, t->direction, distance, t->level.low));
        if (t->level.low > t->level.high) t->fit.tracks &= ~(uint32_t)QG_FIT_LEVEL;
    }
    return t->fit.tracks != 0;
}

/* Near the ends the feet may sink into a slope, so the test keeps this far from them. */
static double rough_margin(const qg_link_context *context) {
    return context->config->radius + 1.5;
}

/* Starts from the tracks that the move has in empty air, and tests them at one distance. */
static bool start_rough_test(const qg_link_context *context, const qg_link_move *move,
                             qg_point from, qg_point to, double distance, rough_tracks *t) {
    const double length = qg_plan_distance(from, to), up = to.y - from.y;
    const qg_way empty_air = qg_way_in_empty_air(length, up);
    const qg_move_fit fit = move->type->fit(&move->limits, &empty_air);
    if (!fit.tracks || length == 0) return false;
    *t = (rough_tracks){
        from, to,           {(to.x - from.x) / length, 0, (to.z - from.z) / length}, length,
        fit,  {0, 0, 0, 0}, {qg_fmax(from.y, to.y), from.y + move->envelope.up}};
    if (fit.tracks & QG_LINK_GLIDE) {
        t->glide = glide_of(context, from.y, move->limits.rise, to.y, length);
        if (t->glide.hop == 0) return false;
    }
    return distance < rough_margin(context) || distance > length - rough_margin(context) ||
           pass_point(context, t, distance);
}

bool qg_may_be_clear(const qg_link_context *context, const qg_link_move *move, qg_point from,
                     qg_point to, double *stopped) {
    rough_tracks t;
    if (!start_rough_test(context, move, from, to, *stopped, &t)) return false;
    const double near = rough_margin(context), last = t.length - near;
    if (last > near && !pass_point(context, &t, last)) return false;
    /* If the arc has had to rise, it may now meet a ceiling that it passed under. */
    const double stride = rough_stride(context);
    double before = -1;
    for (int pass = 0; pass < 2 && before != t.fit.bulge.low; pass++) {
        before = t.fit.bulge.low;
        for (int i = 0; near + (i + pass * 0.5) * stride < last; i++) {
            const double distance = near + (i + pass * 0.5) * stride;
            if (pass_point(context, &t, distance)) continue;
            *stopped = distance;
            return false;
        }
    }
    return true;
}

/* ---- A proposal's lanes ---- */

/* Lanes are less than a cell apart, so a track between two enters no cell that is not swept. */
#define LANE_SPACING 0.95

/* A link's end may be this far above or below the mesh. */
enum { END_HEIGHT_ERROR = 2 * QG_HEIGHT_UNITS };

static qg_point point_of(const qg_link_context *context, qg_surface_point standing_point) {
    return qg_point_from_fixed(context->config->scale, standing_point.at);
}

static bool is_unbroken(const qg_link_context *context, qg_surface_point a, qg_surface_point b) {
    if (a.polygon == QG_NONE || b.polygon == QG_NONE) return false;
    uint32_t polygon = a.polygon;
    return a.polygon == b.polygon || (qg_surface_walk(context->map, &polygon, point_of(context, a),
                                                      point_of(context, b)) == 1 &&
                                      qg_abs(a.at.y - b.at.y) <= 2 * context->config->max_rise);
}

static bool place_lanes(qg_sweeper *sweeper, const qg_proposal *p) {
    const qg_link_context *context = sweeper->context;
    const double width = qg_proposal_width(p);
    const uint32_t gaps = width < QG_INSET ? 0 : (uint32_t)qg_round_up(width / LANE_SPACING);
    sweeper->lanes.count = 0;
    if (!QG_RESERVE(context->arena, &sweeper->lanes, gaps + 1)) return false;
    qg_surface_point high = {.polygon = p->high.polygon}, low = {.polygon = p->low.polygon};
    for (uint32_t i = 0; i <= gaps; i++) {
        const double t = gaps ? (double)i / gaps : 0.5;
        qg_lane *lane = &sweeper->lanes.items[sweeper->lanes.count++];
        lane->high = qg_end_segment_point(context, &p->high, t, high.polygon);
        lane->low = qg_end_segment_point(context, &p->low, t, low.polygon);
        lane->stopped = 0;
        lane->is_clear = false;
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

static void sweep_group(qg_sweeper *sweeper, qg_lane *lanes, uint32_t gaps) {
    lanes[0].joins_last = false;
    for (uint32_t i = 0; i <= gaps; i++) {
        lanes[i].high.at.y = height_between(lanes[0].high.at.y, lanes[gaps].high.at.y, i, gaps);
        lanes[i].low.at.y = height_between(lanes[0].low.at.y, lanes[gaps].low.at.y, i, gaps);
        qg_sweep_lane(sweeper, &lanes[i], &lanes[i ? i - 1 : gaps > 0]);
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
    return &sweeper->lanes;
}
