/* sweep.c: can the body get along one lane? In the air's terms (air.h) it is a point, and each cell
 * that the lane enters is a stack of heights that are barred to it. We look for the lowest level
 * that is free in every cell and can be reached straight up from both ends: rise, cross and fall.
 * The free heights around that level are a corridor, and a parabola must stay inside it.
 *
 *        ########                  ########
 *     ---------------------------------------   ceiling
 *        *- - - - - - - - - - - - - - - -.      the level
 *     ######                ####         |
 *     ######                ####         *      floor                                        */
#include "link/finder.h"

/* Steps through the cells that a segment enters, in order (Amanatides and Woo 1987). */
typedef struct axis {
    int32_t cell, step;
    double next, per_cell; /* fractions of the way: to the next border, and between borders */
} axis;

static axis axis_of(int32_t from, int32_t to) {
    const int32_t within = from & (QG_SUBCELLS - 1), cell = from >> QG_SUBCELL_BITS;
    if (from == to) return (axis){cell, 0, HUGE_VAL, 0};
    const double per_subcell = 1.0 / qg_abs(to - from);
    return (axis){cell, to > from ? 1 : -1,
                  (to > from ? QG_SUBCELLS - within : within) * per_subcell,
                  QG_SUBCELLS * per_subcell};
}

/* Moves on to the next cell, and returns the fraction of the way at which that is entered. */
static inline double advance(axis *a) {
    const double reached = a->next;
    a->cell += a->step;
    a->next += a->per_cell;
    return reached;
}

/* Floor that is within the body's radius of an end, on a slope or a stair, is above the feet there;
 * they may sink into it by a step, as they do when walking. */
static int32_t softened(const qg_finder *f, const qg_lane *lane, const qg_pace *pace, int32_t top) {
    const double near = f->m->radius + 1;
    if ((uint32_t)(top - lane->high.at.y - 1) < (uint32_t)f->lift &&
        pace->enter * lane->length <= near)
        return qg_max(top - f->m->step, lane->high.at.y);
    if ((uint32_t)(top - lane->low.at.y - 1) < (uint32_t)f->lift &&
        (1 - pace->leave) * lane->length <= near)
        return qg_max(top - f->m->step, lane->low.at.y);
    return top;
}

/* Finds the free heights of one cell at or above `y`. */
static inline void fit(const qg_finder *f, const qg_lane *lane, qg_pace *pace, int32_t y) {
    qg_stack e = pace->blocked;
    int32_t top = -QG_SKY;
    for (; e->low < qg_max(y, top); e++) top = e->high;
    pace->ceiling = e->low;
    pace->top = top;
    pace->floor = softened(f, lane, pace, top);
}

/* Lists the lane's cells, raising `cross.low` over them, and gives up once it passes `highest`. */
static bool pace_out(qg_finder *f, qg_lane *lane, const qg_lane *last, int32_t highest) {
    const qg_fixed from = lane->high.at, to = lane->low.at;
    axis x = axis_of(from.x, to.x), z = axis_of(from.z, to.z);
    const double per_x = (to.x - from.x) / (lane->length * lane->length * QG_SUBCELLS);
    const double per_z = (to.z - from.z) / (lane->length * lane->length * QG_SUBCELLS);
    const double start =
        (0.5 - from.x / (double)QG_SUBCELLS) * per_x + (0.5 - from.z / (double)QG_SUBCELLS) * per_z;
    /* Between slanting banks, the next lane starts or ends a little ahead of this one. */
    const double slant =
        qg_most(fabs((last->high.at.x - from.x) * per_x + (last->high.at.z - from.z) * per_z),
                fabs((last->low.at.x - to.x) * per_x + (last->low.at.z - to.z) * per_z));
    const double half = (fabs(per_x) + fabs(per_z)) / 2 + slant / QG_SUBCELLS;
    f->paces.count = 0;
    if (!QG_RESERVE(f->arena, &f->paces, 2 * (size_t)lane->length + 8)) return false;
    qg_pace *pace = f->paces.items;
    qg_extent cross = {lane->cross.low, highest};
    for (double reached = 0; reached < 1 && cross.low <= highest; pace++) {
        const double centre = start + x.cell * per_x + z.cell * per_z;
        pace->blocked = qg_blocked_at(&f->clearance, x.cell, z.cell);
        pace->x = x.cell;
        pace->z = z.cell;
        pace->enter = qg_most(centre - half, 0);
        pace->leave = qg_least(centre + half, 1);
        fit(f, lane, pace, cross.low);
        cross = (qg_extent){qg_max(cross.low, pace->floor), qg_min(cross.high, pace->ceiling)};
        reached = x.next < z.next ? advance(&x) : advance(&z);
    }
    f->paces.count = (uint32_t)(pace - f->paces.items);
    lane->cross = cross;
    return cross.low <= highest;
}

/* Rising over a later cell can put the head into an earlier one, so go over them until none does.
 */
static bool find_level(const qg_finder *f, qg_lane *lane, int32_t highest) {
    for (int32_t before = -QG_SKY; lane->cross.low > lane->cross.high &&
                                   before != lane->cross.low && lane->cross.low <= highest;) {
        before = lane->cross.low;
        lane->cross.high = highest;
        for (qg_pace *pace = f->paces.items; pace != f->paces.items + f->paces.count; pace++) {
            if (pace->ceiling < lane->cross.low) fit(f, lane, pace, lane->cross.low);
            lane->cross.low = qg_max(lane->cross.low, pace->floor);
            lane->cross.high = qg_min(lane->cross.high, pace->ceiling);
        }
    }
    return lane->cross.low <= highest;
}

/* Reads the ground under the lane: what kind of move it is, and where the high ground stops. */
static void read_ground(const qg_finder *f, qg_lane *lane) {
    const int32_t top = qg_max(lane->high.at.y, lane->low.at.y),
                  bottom = qg_min(lane->high.at.y, lane->low.at.y);
    const int32_t step = f->m->stride + QG_TICKS;
    const int32_t above = lane->cross.low + f->m->step, stride = f->m->stride;
    const qg_pace *ledge = NULL;
    int32_t ledge_y = lane->high.at.y;
    qg_extent range = {QG_SKY, -QG_SKY};
    bool on_high_ground = true;
    for (qg_pace *pace = f->paces.items, *end = pace + f->paces.count; pace != end; pace++) {
        pace->solid = qg_solid_at(qg_window_cell(f->window, pace->x, pace->z));
        const int32_t ground = qg_stack_top(pace->solid, above);
        range = (qg_extent){qg_min(range.low, ground), qg_max(range.high, ground)};
        on_high_ground &= ground >= ledge_y - stride;
        if (!on_high_ground) continue;
        ledge = pace;
        ledge_y = ground;
    }
    lane->has_gap = range.low < bottom - step;
    lane->has_obstacle = range.high > top + step;
    lane->ledge = ledge ? (ledge->enter + ledge->leave) / 2 : 0;
    lane->ledge_y = ledge_y;
}

/* A parabola's height above the straight line at fraction `s` of the way, for each tick of bulge.
 */
static double share_at(double s) {
    return qg_most(4 * s * (1 - s), 1e-9);
}

/* Raises `bulge` until the parabola clears a cell's floor at fraction `s` of the way. Near an end,
 * it need only clear the slope that the body stands on. */
static inline double pass_over(const qg_finder *f, const qg_lane *lane, const qg_pace *pace,
                               double s, double bulge) {
    const double from = lane->high.at.y, to = lane->low.at.y, near = f->m->radius + 1;
    const double line = qg_mix(from, to, s), share = share_at(s);
    double floor = pace->floor;
    if (floor - line <= bulge * share) return bulge;
    const double gone = s * lane->length, left = lane->length - gone;
    if (gone <= near && pace->top <= from + f->lift)
        floor = qg_least(floor, from + f->m->slope * gone);
    if (left <= near && pace->top <= to + f->lift) floor = qg_least(floor, to + f->m->slope * left);
    return floor - line > bulge * share ? (floor - line) / share : bulge;
}

/* Lowers `bulge` until it stays under the cell's ceiling there. */
static inline double pass_under(const qg_lane *lane, const qg_pace *pace, double s, double bulge) {
    const double room = pace->ceiling - QG_TICKS - qg_mix(lane->high.at.y, lane->low.at.y, s);
    return room < bulge * share_at(s) ? room / share_at(s) : bulge;
}

/* A parabola is concave, so it clears a cell's floor if it does so where it enters and leaves. */
static void fit_parabola(const qg_finder *f, qg_lane *lane) {
    const int32_t bottom = qg_min(lane->high.at.y, lane->low.at.y);
    qg_range bulge = {0, QG_SKY};
    for (const qg_pace *pace = f->paces.items, *end = pace + f->paces.count; pace != end; pace++) {
        if (pace->floor > bottom)
            bulge.low = pass_over(f, lane, pace, pace->leave,
                                  pass_over(f, lane, pace, pace->enter, bulge.low));
        if (pace->ceiling < QG_SKY)
            bulge.high = pass_under(lane, pace, pace->leave,
                                    pass_under(lane, pace, pace->enter, bulge.high));
    }
    lane->bulge = bulge;
}

static bool room_in(const qg_finder *f, int32_t x, int32_t z, int32_t y, int32_t *highest) {
    qg_extent room;
    if (!qg_standing_room(f, qg_blocked_at(&f->clearance, x, z), y, &room)) return false;
    *highest = qg_min(*highest, room.high);
    return true;
}

/* Lowers `highest` to the ceiling over one end. The bank from the last lane's end to this one can
 * cut the corner of a third cell, where other tracks start, so that must have room too. */
static bool room_at(const qg_finder *f, qg_fixed at, qg_fixed last, int32_t *highest) {
    const int32_t x = at.x >> QG_SUBCELL_BITS, z = at.z >> QG_SUBCELL_BITS;
    const int32_t last_x = last.x >> QG_SUBCELL_BITS, last_z = last.z >> QG_SUBCELL_BITS;
    if (!room_in(f, x, z, at.y, highest)) return false;
    if (x == last_x || z == last_z) return true;
    const bool x_first = axis_of(at.x, last.x).next < axis_of(at.z, last.z).next;
    return room_in(f, x_first ? last_x : x, x_first ? z : last_z, at.y, highest);
}

void qg_sweep(qg_finder *f, qg_lane *lane, const qg_lane *last) {
    const qg_fixed high = lane->high.at, low = lane->low.at;
    lane->is_clear = lane->has_gap = lane->has_obstacle = lane->has_wall = false;
    lane->length = qg_plan_distance(qg_point_from_fixed(f->m->scale, high),
                                    qg_point_from_fixed(f->m->scale, low));
    lane->cross.low = qg_max(high.y, low.y);
    lane->hold_lost = 0;
    lane->hold_lost_y = low.y;
    int32_t highest = lane->cross.low + f->over;
    if (lane->length == 0 || lane->length > f->m->can.reach ||
        !room_at(f, high, last->high.at, &highest) || !room_at(f, low, last->low.at, &highest))
        return;

    if (!pace_out(f, lane, last, highest) || !find_level(f, lane, highest)) return;
    lane->is_clear = true;
    read_ground(f, lane);
    fit_parabola(f, lane);
    if (f->m->can.climb > 0 && !lane->has_gap && high.y - low.y > f->m->stride)
        qg_sweep_climb(f, lane);
}
