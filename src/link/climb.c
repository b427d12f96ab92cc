/* climb.c: is there wall to hold all the way up a lane? The climber's track is a few knots at even
 * heights, each as near the wall as the lane's corridor allows, so it follows a wall that leans. At
 * every height there must then be solid, that can be climbed, within reach of the hands. */
#include "link/finder.h"

#define REACH 3.95    /* cells past the body's radius */
#define PARAPET 8.0   /* cells, beside four radii */
#define STAND_OFF 0.5 /* cells that a knot keeps from a leaning wall, a staircase of voxels */

/* In this file a place on the lane is a fraction of the way from its low end. */
static double start_of(const qg_pace *pace) {
    return 1 - pace->leave;
}

/* How far feet at height `y` can go toward the wall. */
static double free_run(const qg_finder *f, int32_t foot, double y) {
    for (uint32_t i = f->paces.count; i-- > 0;)
        if (f->paces.items[i].floor > qg_most(y, foot + f->m->step))
            return start_of(&f->paces.items[i]);
    return 1;
}

/* Pulls a knot back until the line to it from the knot below clears every cell between. */
static double clear_of_corners(const qg_finder *f, int32_t foot, double below, double y0,
                               double knot, double y1) {
    for (const qg_pace *pace = f->paces.items; pace != f->paces.items + f->paces.count; pace++)
        if (start_of(pace) < knot && pace->floor > qg_most(y0, foot + f->m->step))
            knot = qg_least(knot, below + (start_of(pace) - below) *
                                              qg_most((y1 - y0) / (pace->floor - y0), 1));
    return qg_most(knot, below);
}

static void place_knots(const qg_finder *f, qg_lane *lane) {
    const int32_t foot = lane->low.at.y;
    const double band = (lane->cross.low - foot) / (QG_KNOTS - 1.0), cell = 1 / lane->length;
    double runs[QG_KNOTS];
    for (int k = 0; k < QG_KNOTS; k++) runs[k] = free_run(f, foot, foot + band * k - 1);
    for (int k = 0; k < QG_KNOTS; k++) {
        const bool leans = k + 1 < QG_KNOTS && runs[k + 1] > runs[k] + cell / 2;
        lane->knots[k].high = qg_most(runs[k] - (leans ? STAND_OFF : QG_INSET) * cell, 0);
        if (k > 0)
            lane->knots[k].high =
                clear_of_corners(f, foot, lane->knots[k - 1].high, foot + band * (k - 1),
                                 lane->knots[k].high, foot + band * k);
    }
}

/* Where the first solid between two heights is, from `from` on; HUGE_VAL if it gives no hold. It
 * can be anywhere in its cell, so it is only sure to be as near as the far corner. */
static double wall_at(const qg_finder *f, double from, int32_t low, int32_t high) {
    for (uint32_t i = f->paces.count; i-- > 0;) {
        const qg_pace *pace = &f->paces.items[i];
        if (1 - pace->enter < from || !qg_stack_meets(qg_solid_at(pace->place), low, high))
            continue;
        const qg_stack slippery = qg_stack_at(&pace->place.air->slippery, pace->place.cell);
        return qg_stack_meets(slippery, low, high) ? HUGE_VAL : 1 - pace->enter;
    }
    return HUGE_VAL;
}

static int32_t knee_of(const qg_finder *f) {
    return qg_max(f->m->stride, f->m->height / 4);
}

/* With the feet at `y` there must be wall in reach, and some of it above the knee, which serves
 * until the feet have risen that far. What reach is left over, the two knots there may back off by.
 */
static bool find_hold(const qg_finder *f, qg_lane *lane, int32_t y) {
    const double place =
        (y - lane->low.at.y) * (QG_KNOTS - 1.0) / (lane->cross.low - lane->low.at.y);
    const int k = qg_min((int32_t)place, QG_KNOTS - 2);
    const double feet = qg_mix(lane->knots[k].high, lane->knots[k + 1].high, place - k);
    const double any = wall_at(f, feet, qg_max(y, lane->low.at.y + f->m->stride), y + f->m->height);
    const double upper = wall_at(f, feet, y + knee_of(f), y + f->m->height) - 1 / lane->length;
    const double spare = (f->m->radius + REACH) / lane->length - (qg_most(any, upper) - feet);
    for (qg_range *knot = lane->knots + k; knot <= lane->knots + k + 1; knot++)
        knot->low = qg_most(knot->low, knot->high - spare);
    lane->hold_lost = feet;
    lane->hold_lost_y = y;
    return spare >= 0;
}

void qg_sweep_climb(const qg_finder *f, qg_lane *lane) {
    const int32_t foot = lane->low.at.y, top = lane->high.at.y, height = f->m->height;
    lane->knots[0] = lane->knots[1] = (qg_range){0, free_run(f, foot, foot)};
    if (!find_hold(f, lane, foot)) return; /* as under most eaves; it saves placing the knots */
    place_knots(f, lane);
    /* Past the top of the wall there is only a parapet to step over, not a roof to fly over. */
    if ((1 - lane->knots[QG_KNOTS - 1].high) * lane->length > 4 * f->m->radius + PARAPET ||
        lane->cross.low - top > height)
        return;
    for (int k = 0; k < QG_KNOTS; k++) lane->knots[k].low = 0;
    for (int32_t y = foot; y == foot || y + height < top; y += knee_of(f))
        if (!find_hold(f, lane, y)) return;
    lane->has_wall = true;
}
