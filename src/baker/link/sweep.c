/* sweep.c: can the body get along one lane? In clearance.h's terms it is a point, and each cell
 * that the lane enters is a stack of heights that are barred to it. We look for the lowest level
 * that is free in every cell and can be reached straight up from both ends: rise, cross and fall.
 * The free heights around that level are a corridor, and a parabola must stay inside it.
 *
 *        ########                  ########
 *     ---------------------------------------   ceiling
 *        *- - - - - - - - - - - - - - - -.      the level
 *     ######                ####         |
 *     ######                ####         *      floor                                        */
#include "baker/link/finder.h"

#ifdef __GNUC__
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) (void)(address)
#endif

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

/* Lists the cells that the lane enters, in order (Amanatides and Woo 1987). */
static bool pace_out(qg_finder *f, const qg_lane *lane, const qg_lane *last) {
    const qg_fixed from = lane->high.at, to = lane->low.at;
    axis x = axis_of(from.x, to.x), z = axis_of(from.z, to.z);
    const uint32_t count = (uint32_t)(1 + borders_along(x) + borders_along(z));
    if (!QG_RESERVE(f->arena, &f->paces, count)) return false;
    f->paces.count = count;

    /* These are fractions of the way, for each cell along an axis. */
    const double per_area = 1 / (lane->length * lane->length * QG_SUBCELLS);
    const double per_x = (to.x - from.x) * per_area, per_z = (to.z - from.z) * per_area;
    /* Between slanting banks, the next lane starts or ends a little ahead of this one. */
    const double slant =
        qg_fmax(fabs((last->high.at.x - from.x) * per_x + (last->high.at.z - from.z) * per_z),
                fabs((last->low.at.x - to.x) * per_x + (last->low.at.z - to.z) * per_z));
    const double strides[2] = {fabs(per_z), fabs(per_x)};
    const double half = (strides[0] + strides[1]) / 2 + slant / QG_SUBCELLS;
    const int64_t turns[2] = {(int64_t)x.length * QG_SUBCELLS, (int64_t)-z.length * QG_SUBCELLS};
    double centre = (x.cell + 0.5 - from.x / (double)QG_SUBCELLS) * per_x +
                    (z.cell + 0.5 - from.z / (double)QG_SUBCELLS) * per_z;
    int64_t lead = lead_of(x, z);
    for (qg_ray_cell *pace = f->paces.items, *end = pace + count; pace != end; pace++) {
        pace->x = x.cell;
        pace->z = z.cell;
        pace->enter = qg_excess(centre - half);
        pace->leave = 1 - qg_excess(1 - half - centre);
        const int32_t along_x = lead > 0;
        x.cell += x.step & -along_x;
        z.cell += z.step & (along_x - 1);
        lead += turns[along_x];
        centre += strides[along_x];
    }
    return true;
}

/* No look waits for the one before it, so the processor can fetch many cells at once. */
static void look_up_stacks(const qg_finder *f) {
    const qg_clearance clearance = f->clearance;
    const qg_window *window = f->window;
    for (qg_ray_cell *pace = f->paces.items, *end = pace + f->paces.count; pace != end; pace++) {
        pace->blocked = qg_blocked_at(&clearance, pace->x, pace->z);
        pace->solid = qg_solid_at(qg_window_cell(window, pace->x, pace->z));
        PREFETCH(pace->blocked);
        PREFETCH(pace->solid);
    }
}

/* Floor that is within the body's radius of an end, on a slope or a stair, is above the feet there;
 * they may sink into it by a step, as they do when walking. */
static int32_t softened(const qg_finder *f, const qg_lane *lane, const qg_ray_cell *pace,
                        int32_t top) {
    const double near = f->config->radius + 1;
    if ((uint32_t)(top - lane->high.at.y - 1) < (uint32_t)f->lift &&
        pace->enter * lane->length <= near)
        return qg_max(top - f->config->step, lane->high.at.y);
    if ((uint32_t)(top - lane->low.at.y - 1) < (uint32_t)f->lift &&
        (1 - pace->leave) * lane->length <= near)
        return qg_max(top - f->config->step, lane->low.at.y);
    return top;
}

/* Finds the free heights of one cell at or above `y`. */
static inline void fit(const qg_finder *f, const qg_lane *lane, qg_ray_cell *pace, int32_t y) {
    qg_stack e = pace->blocked;
    int32_t top = -QG_HEIGHT_LIMIT;
    for (; e->low < y; e++) top = e->high;
    pace->floor = softened(f, lane, pace, top);
    pace->ceiling = e->low;
    pace->top = top;
}

/* Raises `cross.low`, which is not above `highest`, over each cell in turn. Gives up once it is. */
static bool rise_over_paces(qg_finder *f, qg_lane *lane, int32_t highest) {
    qg_ray_cell *pace = f->paces.items, *const end = pace + f->paces.count;
    qg_extent cross = {lane->cross.low, highest};
    for (; pace != end && cross.low <= highest; pace++) {
        fit(f, lane, pace, cross.low);
        cross = (qg_extent){qg_max(cross.low, pace->floor), qg_min(cross.high, pace->ceiling)};
    }
    f->paces.count = (uint32_t)(pace - f->paces.items);
    lane->cross = cross;
    if (cross.low <= highest) return true;
    lane->stopped = qg_fmin(pace[-1].leave + 1 / lane->length, 1);
    return false;
}

/* What stopped one lane will most likely stop the next, and then that need not be paced out. */
static bool is_stopped_too(const qg_finder *f, qg_lane *lane, const qg_lane *last,
                           int32_t highest) {
    if (last->stopped == 0 || last->stopped == 1) return false;
    const qg_point p = qg_lerp(qg_point_from_fixed(f->config->scale, lane->high.at),
                               qg_point_from_fixed(f->config->scale, lane->low.at), last->stopped);
    if (qg_stack_top(qg_blocked_near(f, p), lane->cross.low - 1) - f->config->step <= highest)
        return false;
    lane->stopped = last->stopped;
    return true;
}

/* Rising over one cell can put the head into an earlier one: repeat until it does not. */
static bool find_level(const qg_finder *f, qg_lane *lane, int32_t highest) {
    for (int32_t before = -QG_HEIGHT_LIMIT; lane->cross.low > lane->cross.high &&
                                            before != lane->cross.low &&
                                            lane->cross.low <= highest;) {
        before = lane->cross.low;
        lane->cross.high = highest;
        for (qg_ray_cell *pace = f->paces.items; pace != f->paces.items + f->paces.count; pace++) {
            if (pace->ceiling < lane->cross.low) fit(f, lane, pace, lane->cross.low);
            lane->cross.low = qg_max(lane->cross.low, pace->floor);
            lane->cross.high = qg_min(lane->cross.high, pace->ceiling);
        }
    }
    return lane->cross.low <= highest;
}

/* Reads the ground under the lane: what kind of move it is, and where the high ground stops. */
static void read_ground(const qg_finder *f, qg_lane *lane) {
    const int32_t above = lane->cross.low + f->config->step, stride = f->config->stride;
    const qg_ray_cell *const first = f->paces.items, *const end = first + f->paces.count,
                             *pace = first;
    qg_extent range = {QG_HEIGHT_LIMIT, -QG_HEIGHT_LIMIT};
    int32_t ledge_y = lane->high.at.y;
    for (int32_t ground;
         pace != end && (ground = qg_stack_top(pace->solid, above)) >= ledge_y - stride; pace++) {
        range = (qg_extent){qg_min(range.low, ground), qg_max(range.high, ground)};
        ledge_y = ground;
    }
    lane->ledge = pace != first ? (pace[-1].enter + pace[-1].leave) / 2 : 0;
    lane->ledge_y = ledge_y;
    for (; pace != end; pace++) {
        const int32_t ground = qg_stack_top(pace->solid, above);
        range = (qg_extent){qg_min(range.low, ground), qg_max(range.high, ground)};
    }
    lane->has_gap = range.low < qg_min(lane->high.at.y, lane->low.at.y) - stride - QG_HEIGHT_UNITS;
    lane->has_obstacle =
        range.high > qg_max(lane->high.at.y, lane->low.at.y) + stride + QG_HEIGHT_UNITS;
}

/* A parabola's height above the straight line at fraction `s`, for each height unit of bulge. */
static double share_at(double s) {
    return qg_fmax(4 * s * (1 - s), 1e-9);
}

/* Raises `bulge` until the parabola clears a cell's floor at fraction `s` of the way. Near an end,
 * it need only clear the slope that the body stands on. */
static inline double pass_over(const qg_finder *f, const qg_lane *lane, const qg_ray_cell *pace,
                               double s, double bulge) {
    const double from = lane->high.at.y, to = lane->low.at.y, near = f->config->radius + 1;
    const double line = qg_mix(from, to, s), share = share_at(s);
    double floor = pace->floor;
    const double gone = s * lane->length, left = lane->length - gone;
    if (gone <= near && pace->top <= from + f->lift)
        floor = qg_fmin(floor, from + f->config->slope * gone);
    if (left <= near && pace->top <= to + f->lift)
        floor = qg_fmin(floor, to + f->config->slope * left);
    return floor - line > bulge * share ? (floor - line) / share : bulge;
}

/* Lowers `bulge` until it stays under the cell's ceiling there. */
static inline double pass_under(const qg_lane *lane, const qg_ray_cell *pace, double s,
                                double bulge) {
    const double room =
        pace->ceiling - QG_HEIGHT_UNITS - qg_mix(lane->high.at.y, lane->low.at.y, s);
    return room < bulge * share_at(s) ? room / share_at(s) : bulge;
}

/* A parabola whose height at fraction `s` of the way is start + s * (climb - bend * s). */
typedef struct arc {
    double start, climb, bend;
} arc;

static arc arc_of(const qg_lane *lane, double bulge) {
    return (arc){lane->high.at.y, lane->low.at.y - lane->high.at.y + 4 * bulge, 4 * bulge};
}

static double height_of(arc a, double s) {
    return a.start + s * (a.climb - a.bend * s);
}

/* A parabola is concave, so it clears a cell's floor if it does so where it enters and leaves. We
 * come from the low end, to meet first the lip of the ledge, which asks the most. */
static double least_bulge(const qg_finder *f, const qg_lane *lane) {
    const int32_t bottom = qg_min(lane->high.at.y, lane->low.at.y);
    double bulge = 0;
    arc a = arc_of(lane, bulge);
    for (const qg_ray_cell *pace = f->paces.items + f->paces.count; pace-- != f->paces.items;) {
        if (pace->floor <= bottom ||
            pace->floor <= qg_fmin(height_of(a, pace->enter), height_of(a, pace->leave)))
            continue;
        bulge = pass_over(f, lane, pace, pace->enter, pass_over(f, lane, pace, pace->leave, bulge));
        a = arc_of(lane, bulge);
    }
    return bulge;
}

static double greatest_bulge(const qg_finder *f, const qg_lane *lane) {
    double bulge = QG_HEIGHT_LIMIT;
    for (const qg_ray_cell *pace = f->paces.items, *end = pace + f->paces.count; pace != end;
         pace++)
        if (pace->ceiling < QG_HEIGHT_LIMIT)
            bulge = pass_under(lane, pace, pace->leave, pass_under(lane, pace, pace->enter, bulge));
    return bulge;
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
    const bool x_first = lead_of(axis_of(at.x, last.x), axis_of(at.z, last.z)) > 0;
    return room_in(f, x_first ? last_x : x, x_first ? z : last_z, at.y, highest);
}

void qg_sweep(qg_finder *f, qg_lane *lane, const qg_lane *last) {
    const qg_fixed high = lane->high.at, low = lane->low.at;
    f->paces.count = 0;
    lane->is_clear = lane->has_gap = lane->has_obstacle = lane->has_wall = false;
    lane->length = qg_plan_distance(qg_point_from_fixed(f->config->scale, high),
                                    qg_point_from_fixed(f->config->scale, low));
    lane->cross.low = qg_max(high.y, low.y);
    lane->stopped = lane->hold_lost = 0;
    lane->hold_lost_y = low.y;
    int32_t highest = lane->cross.low + f->over;
    if (lane->length == 0 || lane->length > f->config->can.reach ||
        !room_at(f, high, last->high.at, &highest) || !room_at(f, low, last->low.at, &highest))
        return;
    if (lane->cross.low > highest || is_stopped_too(f, lane, last, highest) ||
        !pace_out(f, lane, last))
        return;
    look_up_stacks(f);
    if (!rise_over_paces(f, lane, highest) || !find_level(f, lane, highest)) return;
    lane->is_clear = true;
    read_ground(f, lane);
    lane->bulge = (qg_range){1, 0};
    if (qg_abs(high.y - low.y) <= qg_max(f->rise, f->fall) + 1)
        lane->bulge = (qg_range){least_bulge(f, lane), greatest_bulge(f, lane)};
    if (f->config->can.climb > 0 && !lane->has_gap && high.y - low.y > f->config->stride)
        qg_sweep_climb(f, lane);
}
