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

enum { HEAD_ERROR = 3 * QG_TICKS / 2 }; /* by which the mesh may lie above the ground */

bool qg_standing_room(const qg_finder *f, qg_stack blocked, int32_t y, qg_extent *room) {
    *room = (qg_extent){-QG_SKY, QG_SKY};
    for (const qg_extent *e = blocked.first; e != blocked.end; e++) {
        if (e->low >= y - HEAD_ERROR && room->low > -QG_SKY) {
            room->high = e->low;
            break;
        }
        room->low = e->high;
    }
    return room->low <= y + f->lift;
}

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

/* Floor that is within the body's radius of an end, on a slope or a stair, is above the feet there;
 * they may sink into it by a step, as they do when walking. */
static int32_t softened(const qg_finder *f, const qg_lane *lane, const qg_pace *pace, int32_t top) {
    const double near = f->m->radius + 1;
    const bool near_high = pace->enter * lane->length <= near,
               near_low = (1 - pace->leave) * lane->length <= near;
    if (near_high && top > lane->high.at.y && top <= lane->high.at.y + f->lift)
        return qg_max(top - f->m->step, lane->high.at.y);
    if (near_low && top > lane->low.at.y && top <= lane->low.at.y + f->lift)
        return qg_max(top - f->m->step, lane->low.at.y);
    return top;
}

/* Finds the free heights of one cell at or above `y`. */
static inline void fit(const qg_finder *f, const qg_lane *lane, qg_pace *pace, int32_t y) {
    const qg_stack blocked = qg_blocked_at(pace->place);
    const qg_extent *e = blocked.first;
    int32_t top = -QG_SKY;
    for (; e != blocked.end && e->low < qg_max(y, top); e++) top = e->high;
    pace->ceiling = e != blocked.end ? e->low : QG_SKY;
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
    for (double reached = 0; reached < 1;) {
        const double centre = start + x.cell * per_x + z.cell * per_z;
        qg_pace *pace = &f->paces.items[f->paces.count++];
        *pace = (qg_pace){qg_window_cell(f->window, x.cell, z.cell),
                          x.cell,
                          z.cell,
                          qg_most(centre - half, 0),
                          qg_least(centre + half, 1),
                          0,
                          0,
                          0};
        fit(f, lane, pace, lane->cross.low);
        lane->cross.low = qg_max(lane->cross.low, pace->floor);
        if (lane->cross.low > highest) return false;
        axis *first = x.next < z.next ? &x : &z;
        reached = first->next;
        first->cell += first->step;
        first->next += first->per_cell;
    }
    return true;
}

/* Rising over a later cell can put the head into an earlier one, so go over them until none does.
 */
static bool find_level(const qg_finder *f, qg_lane *lane, int32_t highest) {
    for (int32_t before = -QG_SKY; before != lane->cross.low && lane->cross.low <= highest;) {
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
    bool on_high_ground = true;
    lane->ledge = 0;
    lane->ledge_y = lane->high.at.y;
    for (const qg_pace *pace = f->paces.items; pace != f->paces.items + f->paces.count; pace++) {
        const int32_t ground = qg_stack_top(qg_solid_at(pace->place), lane->cross.low + f->m->step);
        lane->has_gap |= ground < bottom - step;
        lane->has_obstacle |= ground > top + step;
        on_high_ground &= ground >= lane->ledge_y - f->m->stride;
        if (!on_high_ground) continue;
        lane->ledge = (pace->enter + pace->leave) / 2;
        lane->ledge_y = ground;
    }
}

/* Keeps the parabolas that are within a cell's free heights at fraction `s` of the way. Near an
 * end, they need only clear the slope that the body stands on. */
static inline void pass_through(const qg_finder *f, qg_lane *lane, const qg_pace *pace, double s) {
    const double from = lane->high.at.y, to = lane->low.at.y, near = f->m->radius + 1;
    const double line = qg_mix(from, to, s), share = qg_most(4 * s * (1 - s), 1e-9);
    const double gone = s * lane->length, left = lane->length - gone,
                 ceiling = pace->ceiling - QG_TICKS;
    double floor = pace->floor;
    if (gone <= near && pace->top <= from + f->lift)
        floor = qg_least(floor, from + f->m->slope * gone);
    if (left <= near && pace->top <= to + f->lift) floor = qg_least(floor, to + f->m->slope * left);
    if (floor - line > lane->bulge.low * share) lane->bulge.low = (floor - line) / share;
    if (ceiling - line < lane->bulge.high * share) lane->bulge.high = (ceiling - line) / share;
}

/* A parabola is concave, so it clears a cell's floor if it does so where it enters and leaves. */
static void fit_parabola(const qg_finder *f, qg_lane *lane) {
    lane->bulge = (qg_range){0, QG_SKY};
    for (const qg_pace *pace = f->paces.items; pace != f->paces.items + f->paces.count; pace++) {
        pass_through(f, lane, pace, pace->enter);
        pass_through(f, lane, pace, pace->leave);
    }
}

static bool room_in(const qg_finder *f, int32_t x, int32_t z, int32_t y, int32_t *highest) {
    qg_extent room;
    if (!qg_standing_room(f, qg_blocked_at(qg_window_cell(f->window, x, z)), y, &room))
        return false;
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
