/* climb.c: is there wall to hold all the way up a lane? The climber's track is a few knots at even
 * heights, each as near the wall as the lane's corridor allows, so it follows a wall that leans. At
 * every height there must then be solid, that can be climbed, within reach of the hands. */
#include "link/finder.h"

#define REACH 4.0 /* cells past the body's radius */
#define STAND_OFF                                                                                  \
    0.7 /* cells that a knot keeps from a leaning wall, whose voxels are a staircase */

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
        if (pace->floor > qg_most(y0, foot + f->m->step))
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
        lane->knots[k] = qg_most(runs[k] - (leans ? STAND_OFF : QG_INSET) * cell, 0);
        if (k > 0)
            lane->knots[k] = clear_of_corners(f, foot, lane->knots[k - 1], foot + band * (k - 1),
                                              lane->knots[k], foot + band * k);
    }
}

static double track_at(const qg_lane *lane, int32_t y) {
    const double place =
        qg_clamp((y - lane->low.at.y) * (QG_KNOTS - 1.0) / (lane->cross.low - lane->low.at.y), 0,
                 QG_KNOTS - 1);
    const int k = qg_min((int32_t)place, QG_KNOTS - 2);
    return qg_mix(lane->knots[k], lane->knots[k + 1], place - k);
}

/* Where the first solid between two heights is, from `from` on; HUGE_VAL if none gives a hold. */
static double wall_at(const qg_finder *f, double from, int32_t low, int32_t high) {
    for (uint32_t i = f->paces.count; i-- > 0;) {
        const qg_pace *pace = &f->paces.items[i];
        if (1 - pace->enter < from || !qg_stack_meets(qg_solid_at(pace->place), low, high))
            continue;
        return qg_stack_meets(qg_stack_at(&pace->place.air->slippery, pace->place.cell), low, high)
                   ? HUGE_VAL
                   : start_of(pace);
    }
    return HUGE_VAL;
}

void qg_sweep_climb(const qg_finder *f, qg_lane *lane) {
    place_knots(f, lane);
    /* Past the top of the wall there is only a parapet to step over, not a roof to fly over. */
    if ((1 - lane->knots[QG_KNOTS - 1]) * lane->length > 4 * f->m->radius + 2 * REACH ||
        lane->cross.low - lane->high.at.y > f->m->height)
        return;
    /* The wall itself can be anywhere in its cell. */
    const qg_fixed high = lane->high.at, low = lane->low.at;
    const double depth =
        (qg_abs(high.x - low.x) + qg_abs(high.z - low.z)) / (lane->length * QG_SUBCELLS);
    const double reach = (f->m->radius + REACH - depth) / lane->length;
    const int32_t half = qg_max(f->m->height / 2, 1), last = lane->ledge_y - f->m->stride;
    lane->knot_slack = 1;
    /* A hold in the upper half of the body serves until the feet have risen to it. */
    for (int32_t y = low.y; y == low.y || y + f->m->height < high.y; y += half) {
        const double feet = track_at(lane, y);
        const double wall =
            wall_at(f, feet, qg_max(qg_min(y + half, last), y + f->m->step), y + f->m->height);
        lane->knot_slack = qg_least(lane->knot_slack, reach - (wall - feet));
        if (lane->knot_slack < 0) return;
    }
    lane->has_wall = true;
}
