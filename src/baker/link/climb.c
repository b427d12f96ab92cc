/* climb.c: is there wall to hold all the way up a lane? The climber's track is a few knots at even
 * heights, each as near the wall as the lane's corridor allows, so it follows a wall that leans. At
 * every height there must then be solid, that can be climbed, within reach of the hands. */
#include "baker/link/finder.h"

#define REACH 3.95    /* cells past the body's radius */
#define PARAPET 8.0   /* cells, beside four radii */
#define STAND_OFF 0.5 /* cells that a knot keeps from a leaning wall, a staircase of voxels */

/* In this file a place on the lane is a fraction of the way from its low end. */
static double start_of(const qg_ray_cell *pace) {
    return 1 - pace->leave;
}

/* Seen from the foot, the corridor's floor is a flight of stairs: each is the first cell that is
 * higher than all before it. A last one, at the far end, is higher than anything. */
static void find_stairs(const qg_finder *f, int32_t foot, qg_stair *stairs) {
    int32_t highest = foot + f->config->step;
    for (const qg_ray_cell *pace = f->paces.items + f->paces.count; pace-- != f->paces.items;) {
        if (pace->floor <= highest) continue;
        highest = pace->floor;
        *stairs++ = (qg_stair){start_of(pace), highest};
    }
    *stairs = (qg_stair){1, QG_HEIGHT_LIMIT};
}

/* The first stair, from `stair` on, that stops feet at height `y`. */
static const qg_stair *stair_above(const qg_stair *stair, double y) {
    while (stair->top <= y) stair++;
    return stair;
}

/* Pulls a knot back until the line to it from the knot below clears every stair between. */
static double clear_of_corners(const qg_stair *stair, double below, double y0, double knot,
                               double y1) {
    for (stair = stair_above(stair, y0); stair->start < knot; stair++)
        knot = qg_fmin(knot,
                       below + (stair->start - below) * qg_fmax((y1 - y0) / (stair->top - y0), 1));
    return qg_fmax(knot, below);
}

static void place_knots(const qg_stair *stair, qg_lane *lane) {
    const int32_t foot = lane->low.at.y;
    const double band = (lane->cross.low - foot) / (QG_KNOTS - 1.0), cell = 1 / lane->length;
    const double clearances[2] = {QG_INSET * cell, STAND_OFF * cell};
    const qg_stair *stops[QG_KNOTS];
    for (int k = 0; k < QG_KNOTS; k++) stops[k] = stair = stair_above(stair, foot + band * k - 1);
    for (int k = 0; k < QG_KNOTS; k++) {
        const bool leans = k + 1 < QG_KNOTS && stops[k + 1]->start > stops[k]->start + cell / 2;
        double knot = qg_excess(stops[k]->start - clearances[leans]);
        if (k > 0 && stops[k] == stops[k - 1]) /* no corner is between them */
            knot = qg_fmax(knot, lane->knots[k - 1].high);
        else if (k > 0)
            knot = clear_of_corners(stops[k - 1], lane->knots[k - 1].high, foot + band * (k - 1),
                                    knot, foot + band * k);
        lane->knots[k] = (qg_range){0, knot};
    }
}

/* A climber on the way up. */
typedef struct climber {
    qg_lane *lane;
    const qg_ray_cell *wall; /* the first that may give a hold, and is not wholly behind the feet */
    double cell, reach;      /* as fractions of the way */
    double per_band;         /* the gaps between knots in a height unit of height */
    int32_t knee;            /* height units */
} climber;

/* A solid can be anywhere in its cell, so it is only sure to be as near as the far corner. */
static double end_of(const qg_ray_cell *pace) {
    return 1 - pace->enter;
}

/* The first pace, from `pace` on, with solid between two heights, or NULL. */
static inline const qg_ray_cell *solid_from(const qg_finder *f, const qg_ray_cell *pace,
                                            int32_t low, int32_t high) {
    for (; !qg_stack_meets(pace->solid, low, high); pace--)
        if (pace == f->paces.items) return NULL;
    return pace;
}

/* The same, but NULL too if that solid gives no hold. */
static inline const qg_ray_cell *wall_from(const qg_finder *f, const qg_ray_cell *pace, int32_t low,
                                           int32_t high) {
    pace = solid_from(f, pace, low, high);
    if (!pace || !f->has_slippery) return pace;
    const qg_column_ref place = qg_window_cell(f->window, pace->x, pace->z);
    return qg_stack_meets(qg_slippery_at(place), low, high) ? NULL : pace;
}

/* With the feet at `y` there must be wall in reach, and some of it above the knee, which serves
 * until the feet have risen that far. What reach is left over, the two knots there may back off by.
 */
static bool find_hold(const qg_finder *f, climber *c, int32_t y) {
    qg_lane *lane = c->lane;
    const double place = (y - lane->low.at.y) * c->per_band;
    const int k = qg_min((int32_t)place, QG_KNOTS - 2);
    const double feet = qg_mix(lane->knots[k].high, lane->knots[k + 1].high, place - k);
    lane->hold_lost = feet;
    lane->hold_lost_y = y;
    while (c->wall != f->paces.items && end_of(c->wall) < feet) c->wall--;
    const int32_t head = y + f->config->height;
    const qg_ray_cell *any =
        wall_from(f, c->wall, qg_max(y, lane->low.at.y + f->config->stride), head);
    const qg_ray_cell *upper = any ? wall_from(f, any, y + c->knee, head) : NULL;
    if (!upper) return false;
    const double spare = c->reach - (qg_fmax(end_of(any), end_of(upper) - c->cell) - feet);
    for (qg_range *knot = lane->knots + k; knot <= lane->knots + k + 1; knot++)
        knot->low = qg_fmax(knot->low, knot->high - spare);
    return spare >= 0;
}

void qg_sweep_climb(qg_finder *f, qg_lane *lane) {
    const int32_t foot = lane->low.at.y, top = lane->high.at.y, height = f->config->height;
    if (!QG_RESERVE(f->arena, &f->stairs, f->paces.count + 1)) return;
    find_stairs(f, foot, f->stairs.items);
    const double cell = 1 / lane->length;
    climber c = {lane,
                 solid_from(f, f->paces.items + f->paces.count - 1, foot + f->config->stride,
                            qg_max(top, foot + height)),
                 cell,
                 (f->config->radius + REACH) * cell,
                 (QG_KNOTS - 1.0) / (lane->cross.low - foot),
                 qg_max(f->config->stride, height / 4)};
    lane->hold_lost = f->stairs.items[0].start;
    if (!c.wall || !solid_from(f, c.wall, foot + c.knee, foot + height)) return; /* an eave */
    place_knots(f->stairs.items, lane);
    /* Past the top of the wall there is only a parapet to step over, not a roof to fly over. */
    if ((1 - lane->knots[QG_KNOTS - 1].high) * lane->length > 4 * f->config->radius + PARAPET ||
        lane->cross.low - top > height)
        return;
    for (int32_t y = foot; y == foot || y + height < top; y += c.knee)
        if (!find_hold(f, &c, y)) return;
    lane->has_wall = true;
}
