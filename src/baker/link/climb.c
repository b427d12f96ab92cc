/* climb.c: tests whether a lane has wall to hold all the way up. The climber's track is a
 * polyline through a few knots at evenly spaced heights. Each knot is as near the wall as the
 * clearance allows, so the track follows a wall that leans. At every height, solid that can be
 * climbed must then be within reach of the hands. */
#include "baker/link/finder.h"

#define REACH 3.95    /* cells past the body's radius */
#define PARAPET 8.0   /* cells, beside four radii */
#define STAND_OFF 0.5 /* cells that a knot keeps from a leaning wall, a staircase of voxels */

/* In this file a place on the lane is a fraction of the way from its low end. */
static double start_of(const qg_ray_cell *ray_cell) {
    return 1 - ray_cell->leave;
}

/* Lists the rises of the lane's floor, going from its low end. Each is the first cell that is
 * higher than all before it. A last one, at the far end, is higher than anything. */
static void find_floor_rises(const qg_link_finder *f, int32_t foot, qg_floor_rise *floor_rises) {
    int32_t highest = foot + f->config->step;
    for (const qg_ray_cell *ray_cell = f->ray_cells.items + f->ray_cells.count;
         ray_cell-- != f->ray_cells.items;) {
        if (ray_cell->floor <= highest) continue;
        highest = ray_cell->floor;
        *floor_rises++ = (qg_floor_rise){start_of(ray_cell), highest};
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

static void place_knots(const qg_floor_rise *floor_rise, qg_lane *lane) {
    const int32_t foot = lane->low.at.y;
    const double band = (lane->cross.low - foot) / (QG_KNOTS - 1.0), cell = 1 / lane->length;
    const double clearances[2] = {QG_INSET * cell, STAND_OFF * cell};
    const qg_floor_rise *stops[QG_KNOTS];
    for (int k = 0; k < QG_KNOTS; k++)
        stops[k] = floor_rise = rise_above(floor_rise, foot + band * k - 1);
    for (int k = 0; k < QG_KNOTS; k++) {
        const bool leans = k + 1 < QG_KNOTS && stops[k + 1]->start > stops[k]->start + cell / 2;
        double knot = qg_positive_part(stops[k]->start - clearances[leans]);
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
static double end_of(const qg_ray_cell *ray_cell) {
    return 1 - ray_cell->enter;
}

/* The first cell, from `ray_cell` on, with solid between two heights, or NULL. */
static inline const qg_ray_cell *solid_from(const qg_link_finder *f, const qg_ray_cell *ray_cell,
                                            int32_t low, int32_t high) {
    for (; !qg_extents_overlap(ray_cell->solid, low, high); ray_cell--)
        if (ray_cell == f->ray_cells.items) return NULL;
    return ray_cell;
}

/* The same, but NULL too if that solid gives no hold. */
static inline const qg_ray_cell *wall_from(const qg_link_finder *f, const qg_ray_cell *ray_cell,
                                           int32_t low, int32_t high) {
    ray_cell = solid_from(f, ray_cell, low, high);
    if (!ray_cell || !f->has_unclimbable) return ray_cell;
    const qg_column_ref place = qg_window_cell(f->window, ray_cell->x, ray_cell->z);
    return qg_extents_overlap(qg_unclimbable_at(place), low, high) ? NULL : ray_cell;
}

/* True if, with the feet at `y`, wall is in reach and some of it is above the knee. That part
 * serves until the feet have risen so far. Any reach that is left over is how far the two
 * nearest knots may move back from the wall. */
static bool find_handhold(const qg_link_finder *f, climber *c, int32_t y) {
    qg_lane *lane = c->lane;
    const double place = (y - lane->low.at.y) * c->per_band;
    const int k = qg_min((int32_t)place, QG_KNOTS - 2);
    const double feet = qg_mix(lane->knots[k].high, lane->knots[k + 1].high, place - k);
    lane->climb_fails_at = feet;
    lane->climb_fails_y = y;
    while (c->wall != f->ray_cells.items && end_of(c->wall) < feet) c->wall--;
    const int32_t head = y + f->config->height;
    const qg_ray_cell *any =
        wall_from(f, c->wall, qg_max(y, lane->low.at.y + f->config->max_rise), head);
    const qg_ray_cell *upper = any ? wall_from(f, any, y + c->knee, head) : NULL;
    if (!upper) return false;
    const double spare = c->reach - (qg_fmax(end_of(any), end_of(upper) - c->cell) - feet);
    for (qg_range *knot = lane->knots + k; knot <= lane->knots + k + 1; knot++)
        knot->low = qg_fmax(knot->low, knot->high - spare);
    return spare >= 0;
}

void qg_sweep_climb(qg_link_finder *f, qg_lane *lane) {
    const int32_t foot = lane->low.at.y, top = lane->high.at.y, height = f->config->height;
    if (!QG_RESERVE(f->arena, &f->floor_rises, f->ray_cells.count + 1)) return;
    find_floor_rises(f, foot, f->floor_rises.items);
    const double cell = 1 / lane->length;
    climber c = {lane,
                 solid_from(f, f->ray_cells.items + f->ray_cells.count - 1,
                            foot + f->config->max_rise, qg_max(top, foot + height)),
                 cell,
                 (f->config->radius + REACH) * cell,
                 (QG_KNOTS - 1.0) / (lane->cross.low - foot),
                 qg_max(f->config->max_rise, height / 4)};
    lane->climb_fails_at = f->floor_rises.items[0].start;
    if (!c.wall || !solid_from(f, c.wall, foot + c.knee, foot + height)) return; /* an eave */
    place_knots(f->floor_rises.items, lane);
    /* Past the top of the wall there is only a parapet to step over, not a roof to fly over. */
    if ((1 - lane->knots[QG_KNOTS - 1].high) * lane->length > 4 * f->config->radius + PARAPET ||
        lane->cross.low - top > height)
        return;
    for (int32_t y = foot; y == foot || y + height < top; y += c.knee)
        if (!find_handhold(f, &c, y)) return;
    lane->has_wall = true;
}
