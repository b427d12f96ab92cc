/* holds.c: tests whether a lane has wall to hold: ahead of the body for a climb, or beside it for a
 * wall run.
 *
 * A climber's track is a polyline through a few knots at evenly spaced heights. Each knot is as
 * near the wall as the clearance allows, so the track follows a wall that leans. At every height,
 * solid that can be climbed must then be within reach of the hands. A climb over a wall is two such
 * faces, one from each end of the lane. */
#include "baker/link/sweep.h"

#define REACH 3.95    /* cells past the radius that the hands reach: four, less room for rounding */
#define PARAPET 8.0   /* cells, plus four radii, that a climb may go on past its top */
#define STAND_OFF 0.5 /* cells that a knot keeps from a leaning wall, a staircase of voxels */

/* A climber on the way up one face. In this file the lane's stretches are counted from the foot of
 * that face, and a place on the lane is a fraction of the way from there. */
typedef struct climber {
    const qg_sweeper *sweeper;
    qg_lane *lane;
    bool is_from_low;
    const qg_stretch *first; /* at the foot */
    ptrdiff_t step;          /* from one stretch to the next: 1 or -1 */
    qg_range *knots;
    int knot_count;
    int32_t foot, knee; /* height units: the ground at the foot; from the feet to the knee */
    int32_t last;  /* holds are needed until the feet are here, with the head where they cross */
    double band;   /* height units between two knots */
    double cell;   /* a cell's width, as a fraction of the way */
    double reach;  /* a fraction of the way: the most from the feet to the near side of a hold */
    uint32_t wall; /* the first stretch that may give a hold, and is not wholly behind the feet */
} climber;

static const qg_stretch *stretch_at(const climber *c, uint32_t i) {
    return c->first + c->step * (ptrdiff_t)i;
}

static double start_of(const climber *c, uint32_t i) {
    return c->is_from_low ? 1 - qg_stretch_leave(stretch_at(c, i)) : stretch_at(c, i)->enter;
}

static double end_of(const climber *c, uint32_t i) {
    return c->is_from_low ? 1 - stretch_at(c, i)->enter : qg_stretch_leave(stretch_at(c, i));
}

/* Lists the rises of the lane's floor. Each is the first stretch that is higher than all before it.
 * A last one, at the far end, is higher than anything. */
static void find_floor_rises(const climber *c, qg_floor_rise *floor_rises) {
    const int32_t first = c->foot + c->sweeper->context->config->step;
    int32_t highest = first;
    for (uint32_t i = 0; i < c->sweeper->stretches.count && highest < c->lane->cross.low; i++) {
        const qg_stretch *stretch = stretch_at(c, i);
        const int32_t top = qg_min(stretch->floor, c->lane->cross.low);
        if (top <= highest) continue;
        const int32_t floor =
            stretch->floor > first + QG_HEIGHT_UNITS
                ? top
                : qg_floor_near_end(c->sweeper->context, c->lane, stretch, stretch->floor);
        if (floor <= highest) continue;
        highest = floor;
        *floor_rises++ = (qg_floor_rise){start_of(c, i), highest};
    }
    *floor_rises = (qg_floor_rise){1, QG_HEIGHT_LIMIT};
}

/* The first rise, from `floor_rise` on, that stops feet at height `y`. */
static const qg_floor_rise *rise_above(const qg_floor_rise *floor_rise, double y) {
    while (floor_rise->top <= y) floor_rise++;
    return floor_rise;
}

/* Pulls a knot back until the line to it from the knot below clears every rise between. */
static double clear_of_corners(const qg_floor_rise *floor_rise, double below, double y0,
                               double knot, double y1) {
    for (floor_rise = rise_above(floor_rise, y0); floor_rise->start < knot; floor_rise++)
        knot = qg_fmin(knot, below + (floor_rise->start - below) *
                                         qg_fmax((y1 - y0) / (floor_rise->top - y0), 1));
    return qg_fmax(knot, below);
}

/* Returns false if a knot would have to be nearer to the foot than `first_open`. */
static bool place_knots(const climber *c, const qg_floor_rise *floor_rise, double first_open) {
    const double clearances[2] = {QG_INSET * c->cell, STAND_OFF * c->cell};
    const qg_floor_rise *stops[QG_KNOTS] = {0};
    for (int k = 0; k < c->knot_count; k++)
        stops[k] = floor_rise = rise_above(floor_rise, c->foot + c->band * k - 1);
    for (int k = 0; k < c->knot_count; k++) {
        const bool leans =
            k + 1 < c->knot_count && stops[k + 1]->start > stops[k]->start + c->cell / 2;
        double knot = qg_positive_part(stops[k]->start - clearances[leans]);
        if (k > 0 && stops[k] == stops[k - 1]) /* no corner is between them */
            knot = qg_fmax(knot, c->knots[k - 1].high);
        else if (k > 0)
            knot = clear_of_corners(stops[k - 1], c->knots[k - 1].high, c->foot + c->band * (k - 1),
                                    knot, c->foot + c->band * k);
        c->knots[k] = (qg_range){first_open, knot};
    }
    for (int k = c->knot_count; k < QG_KNOTS; k++) c->knots[k] = (qg_range){0, 1};
    return c->knots[0].high >= first_open;
}

/* Returns the first stretch, from `i` on, with solid between two heights, or QG_NONE. */
static inline uint32_t solid_from(const climber *c, uint32_t i, int32_t low, int32_t high) {
    for (; i < c->sweeper->stretches.count; i++)
        if (qg_extents_overlap(stretch_at(c, i)->solid, low, high)) return i;
    return QG_NONE;
}

static bool gives_hold(const qg_link_context *context, int32_t x, int32_t z, int32_t low,
                       int32_t high) {
    return !context->has_unclimbable ||
           !qg_is_unclimbable(context->window, context->config, x, z, low, high);
}

/* True if the first cell of a stretch has nothing unclimbable between two heights. */
static inline bool stretch_gives_hold(const climber *c, uint32_t i, int32_t low, int32_t high) {
    if (!c->sweeper->context->has_unclimbable) return true;
    const double s =
        qg_fmin(start_of(c, i) + QG_INSET * c->cell, (start_of(c, i) + end_of(c, i)) / 2);
    const qg_point p = qg_lane_point(c->lane, c->is_from_low ? 1 - s : s);
    return gives_hold(c->sweeper->context, qg_round_down(p.x), qg_round_down(p.z), low, high);
}

/* Does what solid_from() does, but returns QG_NONE too if that solid gives no hold. */
static inline uint32_t wall_from(const climber *c, uint32_t i, int32_t low, int32_t high) {
    i = solid_from(c, i, low, high);
    return i != QG_NONE && stretch_gives_hold(c, i, low, high) ? i : QG_NONE;
}

/* The knots only get nearer to the wall on the way up, so a hold in stretch `i` that serves with
 * the knee at `*height` goes on serving to the top of its span. Raises `*height` to that, and keeps
 * the knots from `first` up to there in reach of it. A sheer wall thus takes one test. */
static void keep_hold(const climber *c, uint32_t i, int first, int32_t *height) {
    qg_extent_list hold = stretch_at(c, i)->solid;
    while (hold->high < *height) hold++;
    if (hold->low == QG_HEIGHT_LIMIT || !stretch_gives_hold(c, i, *height, hold->high)) return;
    const double farthest = start_of(c, i) - c->reach;
    const int32_t last = qg_min(hold->high - c->knee, c->last);
    for (int k = first; k < c->knot_count && c->foot + c->band * (k - 1) <= last; k++)
        c->knots[k].low = qg_fmax(c->knots[k].low, farthest);
    *height = hold->high;
}

/* Tests that, with the feet at `*height`, wall is in reach, and that it goes on above the knee at
 * most a cell farther off. Raises `*height` to where that hold may stop serving. Any reach that is
 * left over is how far the two nearest knots may move back from the wall. */
static bool find_handhold(climber *c, int32_t *height) {
    const int32_t y = *height;
    const qg_bake_config *config = c->sweeper->context->config;
    const double place = (y - c->foot) / c->band;
    const int k = qg_min((int32_t)place, c->knot_count - 2);
    const double feet = qg_mix(c->knots[k].high, c->knots[k + 1].high, place - k);
    if (c->is_from_low) {
        c->lane->climb_fails_at = feet;
        c->lane->climb_fails_y = y;
    }
    while (c->wall + 1 < c->sweeper->stretches.count && end_of(c, c->wall) < feet) c->wall++;
    /* A span is rounded outward, so its very ends may hold nothing. */
    const int32_t head = y + config->height - QG_HEIGHT_UNITS;
    const int32_t lowest = qg_max(y, c->foot + config->max_rise);
    const uint32_t any = wall_from(c, c->wall, lowest, head);
    const uint32_t upper = wall_from(c, any, qg_min(y + c->knee, head), head);
    if (upper == QG_NONE) return false;
    double spare = c->reach - (start_of(c, upper) - feet);
    *height = y + c->knee;
    /* Where the wall leans away, its nearest part serves only until the feet are past its top. */
    if (upper != any) {
        spare = qg_fmin(spare + c->cell, c->reach - (start_of(c, any) - feet));
        *height = qg_min(*height, qg_extents_top(stretch_at(c, any)->solid, head) + 1);
    }
    for (qg_range *knot = c->knots + k; knot <= c->knots + k + 1; knot++)
        knot->low = qg_fmax(knot->low, knot->high - spare);
    if (upper == any) keep_hold(c, upper, k + 2, height);
    return spare >= 0;
}

/* Places the knots of one face, and returns whether it has holds all the way up. */
static bool climb_face(qg_sweeper *sweeper, qg_lane *lane, bool is_from_low, double first_open) {
    const qg_bake_config *config = sweeper->context->config;
    const int32_t foot = (is_from_low ? lane->low : lane->high).at.y;
    const int count = lane->is_over_wall ? QG_OVER_KNOTS : QG_KNOTS;
    /* A solid can be anywhere in its cell, so it is only sure to be as near as the far corner. */
    const double cell_depth =
        (qg_abs(lane->high.at.x - lane->low.at.x) + qg_abs(lane->high.at.z - lane->low.at.z)) *
        QG_SUBCELL / lane->length;
    climber c = {.sweeper = sweeper,
                 .lane = lane,
                 .is_from_low = is_from_low,
                 .first =
                     sweeper->stretches.items + (is_from_low ? sweeper->stretches.count - 1 : 0),
                 .step = is_from_low ? -1 : 1,
                 .knots = lane->faces[!is_from_low].knots,
                 .knot_count = count,
                 .foot = foot,
                 .knee = qg_min(qg_max(config->max_rise, config->height / 4), config->height / 2),
                 .last = lane->cross.low + qg_climb_headroom(config) - config->height,
                 .band = (lane->cross.low - foot) / (count - 1.0),
                 .cell = 1 / lane->length,
                 .reach = (config->radius + REACH - cell_depth) / lane->length};
    find_floor_rises(&c, sweeper->floor_rises.items);
    if (is_from_low) lane->climb_fails_at = sweeper->floor_rises.items[0].start;
    c.wall =
        solid_from(&c, 0, foot + config->max_rise, qg_max(lane->cross.low, foot + config->height));
    if (c.band <= 0 || solid_from(&c, c.wall, foot + c.knee, foot + config->height) == QG_NONE)
        return false; /* There is no wall to start on, as under an eave. */
    if (!place_knots(&c, sweeper->floor_rises.items, first_open)) return false;
    int32_t y = foot;
    do
        if (!find_handhold(&c, &y)) return false;
    while (y < c.last);
    return true;
}

/* True if the top of the wall that a lane goes over is under it, and has no floor. Where there is
 * floor, a climb ends on it. */
static bool has_bare_top(const qg_link_context *context, const qg_lane *lane) {
    const qg_scale scale = context->config->scale;
    if (lane->cross.low - lane->ledge_y > context->config->height / 2) return false;
    qg_point top = qg_lerp(qg_point_from_fixed(scale, lane->high.at),
                           qg_point_from_fixed(scale, lane->low.at), 0.5),
             floor;
    top.y = lane->ledge_y * scale.height_unit;
    return qg_surface_nearest(context->map, top, 1, context->config->abilities.step, &floor) ==
           QG_NONE;
}

void qg_find_climb(qg_sweeper *sweeper, qg_lane *lane, double first_open) {
    const qg_link_context *context = sweeper->context;
    if (!QG_RESERVE(context->arena, &sweeper->floor_rises, sweeper->stretches.count + 1)) return;
    if (lane->is_over_wall &&
        (lane->length > qg_climb_over_reach(context->config) + context->height ||
         !has_bare_top(context, lane)))
        return;
    for (int side = 0; side <= lane->is_over_wall; side++) {
        qg_wall_face *face = &lane->faces[side];
        /* Past the top of a climb there is only a parapet to step over, not a roof to fly over. */
        face->can_be_climbed =
            climb_face(sweeper, lane, side == 0, first_open) &&
            (lane->is_over_wall || (1 - face->knots[QG_KNOTS - 1].high) * lane->length <=
                                       4 * context->config->radius + PARAPET);
    }
}

/* A solid may be in the far corner of its cell, so the cell's centre must be this much nearer than
 * a climber's reach. */
#define RUN_REACH (REACH - 0.75)
#define ROW_STRIDE 0.6 /* cells between the points at which such a wall is looked for */
enum { ROW_POINTS = 6 };

/* True if there is wall to tread on beside a body whose feet are anywhere from `p` to three
 * quarters of its height above that. */
static bool has_wall_beside(const qg_link_context *context, qg_point p, qg_point aside) {
    const int32_t y = qg_height_units(context, p.y), height = context->config->height;
    const double reach = context->config->radius + RUN_REACH;
    /* The points go in from the limit of the reach. One row of them can pass between the corners of
     * a thin wall's cells, so there are two. */
    const qg_point starts[2] = {p, qg_moved(p, qg_sideways(aside), 0.5)};
    for (int i = 0; i < 2 * ROW_POINTS; i++) {
        const qg_point at =
            qg_moved(starts[i / ROW_POINTS], aside, reach - ROW_STRIDE * (i % ROW_POINTS));
        const int32_t x = qg_round_down(at.x), z = qg_round_down(at.z);
        if (!qg_point_is_in_range(context, at)) return false;
        if (qg_plan_distance2(p, (qg_point){x + 0.5, 0, z + 0.5}) > reach * reach) continue;
        const qg_extent_list solid = qg_column_at(&context->clearance, x, z).solid;
        if (qg_extents_overlap(solid, y + height / 2, y + height * 3 / 4) &&
            qg_extents_overlap(solid, y + height * 5 / 4, y + height * 3 / 2))
            return gives_hold(context, x, z, y + height / 2, y + height * 3 / 2);
    }
    return false;
}

int8_t qg_find_wall_to_run(const qg_link_context *context, const qg_lane *lane) {
    const qg_point a = qg_point_from_fixed(context->config->scale, lane->high.at),
                   b = qg_point_from_fixed(context->config->scale, lane->low.at);
    /* The first and the last stride may be a hop onto the wall and off it. */
    const double hop = context->height / 2, run = lane->length - 2 * hop;
    if (run < context->height / 2) return 0;
    const qg_point forward = qg_direction(a, b);
    const int32_t steps = qg_round_up(run);
    for (int side = -1; side <= 1; side += 2) {
        const qg_point aside = {side * forward.z, 0, -side * forward.x};
        /* The middle is tested first, because most lanes have a wall near an end at most. */
        bool has_wall = has_wall_beside(context, qg_lerp(a, b, 0.5), aside);
        for (int32_t i = 0; i <= steps && has_wall; i++)
            has_wall = has_wall_beside(
                context, qg_lerp(a, b, (hop + run * i / steps) / lane->length), aside);
        if (has_wall) return (int8_t)side;
    }
    return 0;
}
