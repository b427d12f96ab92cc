/* sweep.c: tests whether the body can get along one lane, a straight line between two points of
 * the mesh. In the terms of clearance.h the body is a point, and each cell that the lane enters
 * has a list of heights that are blocked. The sweep finds the lowest level that is free in every
 * cell and can be reached straight up from both ends, so that the body can rise, cross and fall.
 * The free heights around that level form a corridor, inside which a parabola must stay.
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

/* Lists the cells that the lane enters, in order (Amanatides and Woo 1987). A sweep is a proof, so
 * it cannot use qg_march(), whose even steps can miss the corner of a cell. */
static bool list_ray_cells(qg_link_finder *f, const qg_lane *lane, const qg_lane *last) {
    const qg_fixed from = lane->high.at, to = lane->low.at;
    axis x = axis_of(from.x, to.x), z = axis_of(from.z, to.z);
    const uint32_t count = (uint32_t)(1 + borders_along(x) + borders_along(z));
    if (!QG_RESERVE(f->arena, &f->ray_cells, count)) return false;
    f->ray_cells.count = count;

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
    for (qg_ray_cell *ray_cell = f->ray_cells.items, *end = ray_cell + count; ray_cell != end;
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
static void look_up_extents(const qg_link_finder *f) {
    const qg_clearance clearance = f->clearance;
    const qg_window *window = f->window;
    for (qg_ray_cell *ray_cell = f->ray_cells.items, *end = ray_cell + f->ray_cells.count;
         ray_cell != end; ray_cell++) {
        ray_cell->blocked = qg_blocked_at(&clearance, ray_cell->x, ray_cell->z);
        ray_cell->solid = qg_solid_at(qg_window_cell(window, ray_cell->x, ray_cell->z));
        PREFETCH(ray_cell->blocked);
        PREFETCH(ray_cell->solid);
    }
}

/* Floor that is within the body's radius of an end, on a slope or a stair, is above the feet there;
 * they may sink into it by a step, as they do when walking. */
static int32_t floor_near_end(const qg_link_finder *f, const qg_lane *lane,
                              const qg_ray_cell *ray_cell, int32_t top) {
    const double near = f->config->radius + 1;
    if ((uint32_t)(top - lane->high.at.y - 1) < (uint32_t)f->foot_tolerance &&
        ray_cell->enter * lane->length <= near)
        return qg_max(top - f->config->step, lane->high.at.y);
    if ((uint32_t)(top - lane->low.at.y - 1) < (uint32_t)f->foot_tolerance &&
        (1 - ray_cell->leave) * lane->length <= near)
        return qg_max(top - f->config->step, lane->low.at.y);
    return top;
}

/* Finds the free heights of one cell at or above `y`. */
static inline void find_free_heights(const qg_link_finder *f, const qg_lane *lane,
                                     qg_ray_cell *ray_cell, int32_t y) {
    qg_extent_list e = ray_cell->blocked;
    int32_t top = -QG_HEIGHT_LIMIT;
    for (; e->low < y; e++) top = e->high;
    ray_cell->floor = floor_near_end(f, lane, ray_cell, top);
    ray_cell->ceiling = e->low;
    ray_cell->top = top;
}

/* Raises `cross.low`, which is not above `highest`, over each cell in turn. Gives up once it is. */
static bool rise_over_cells(qg_link_finder *f, qg_lane *lane, int32_t highest) {
    qg_ray_cell *ray_cell = f->ray_cells.items, *const end = ray_cell + f->ray_cells.count;
    qg_extent cross = {lane->cross.low, highest};
    for (; ray_cell != end && cross.low <= highest; ray_cell++) {
        find_free_heights(f, lane, ray_cell, cross.low);
        cross =
            (qg_extent){qg_max(cross.low, ray_cell->floor), qg_min(cross.high, ray_cell->ceiling)};
    }
    f->ray_cells.count = (uint32_t)(ray_cell - f->ray_cells.items);
    lane->cross = cross;
    if (cross.low <= highest) return true;
    lane->stopped = qg_fmin(ray_cell[-1].leave + 1 / lane->length, 1);
    return false;
}

/* What stopped one lane will most likely stop the next, and then that lane's cells need not be
 * listed. */
static bool is_stopped_too(const qg_link_finder *f, qg_lane *lane, const qg_lane *last,
                           int32_t highest) {
    if (last->stopped == 0 || last->stopped == 1) return false;
    const qg_point p = qg_lerp(qg_point_from_fixed(f->config->scale, lane->high.at),
                               qg_point_from_fixed(f->config->scale, lane->low.at), last->stopped);
    if (qg_extents_top(qg_blocked_near(f, p), lane->cross.low - 1) - f->config->step <= highest)
        return false;
    lane->stopped = last->stopped;
    return true;
}

/* Rising over one cell can put the head into an earlier one: repeat until it does not. */
static bool find_level(const qg_link_finder *f, qg_lane *lane, int32_t highest) {
    for (int32_t before = -QG_HEIGHT_LIMIT; lane->cross.low > lane->cross.high &&
                                            before != lane->cross.low &&
                                            lane->cross.low <= highest;) {
        before = lane->cross.low;
        lane->cross.high = highest;
        for (qg_ray_cell *ray_cell = f->ray_cells.items;
             ray_cell != f->ray_cells.items + f->ray_cells.count; ray_cell++) {
            if (ray_cell->ceiling < lane->cross.low)
                find_free_heights(f, lane, ray_cell, lane->cross.low);
            lane->cross.low = qg_max(lane->cross.low, ray_cell->floor);
            lane->cross.high = qg_min(lane->cross.high, ray_cell->ceiling);
        }
    }
    return lane->cross.low <= highest;
}

/* Reads the ground under the lane: what kind of move it is, and where the high ground stops. */
static void read_ground(const qg_link_finder *f, qg_lane *lane) {
    const int32_t above = lane->cross.low + f->config->step, stride = f->config->max_rise;
    const qg_ray_cell *const first = f->ray_cells.items, *const end = first + f->ray_cells.count,
                             *ray_cell = first;
    qg_extent range = {QG_HEIGHT_LIMIT, -QG_HEIGHT_LIMIT};
    int32_t ledge_y = lane->high.at.y;
    for (int32_t ground;
         ray_cell != end && (ground = qg_extents_top(ray_cell->solid, above)) >= ledge_y - stride;
         ray_cell++) {
        range = (qg_extent){qg_min(range.low, ground), qg_max(range.high, ground)};
        ledge_y = ground;
    }
    lane->ledge = ray_cell != first ? (ray_cell[-1].enter + ray_cell[-1].leave) / 2 : 0;
    lane->ledge_y = ledge_y;
    for (; ray_cell != end; ray_cell++) {
        const int32_t ground = qg_extents_top(ray_cell->solid, above);
        range = (qg_extent){qg_min(range.low, ground), qg_max(range.high, ground)};
    }
    lane->has_gap = range.low < qg_min(lane->high.at.y, lane->low.at.y) - stride - QG_HEIGHT_UNITS;
    lane->has_obstacle =
        range.high > qg_max(lane->high.at.y, lane->low.at.y) + stride + QG_HEIGHT_UNITS;
}

/* A parabola's height above the straight line at fraction `s`, for each height unit of bulge. */
static double bulge_weight(double s) {
    return qg_fmax(4 * s * (1 - s), 1e-9);
}

/* Raises `bulge` until the parabola clears a cell's floor at fraction `s` of the way. Near an end,
 * it need only clear the slope that the body stands on. */
static inline double pass_over(const qg_link_finder *f, const qg_lane *lane,
                               const qg_ray_cell *ray_cell, double s, double bulge) {
    const double from = lane->high.at.y, to = lane->low.at.y, near = f->config->radius + 1;
    const double line = qg_mix(from, to, s), weight = bulge_weight(s);
    double floor = ray_cell->floor;
    const double gone = s * lane->length, left = lane->length - gone;
    if (gone <= near && ray_cell->top <= from + f->foot_tolerance)
        floor = qg_fmin(floor, from + f->config->slope * gone);
    if (left <= near && ray_cell->top <= to + f->foot_tolerance)
        floor = qg_fmin(floor, to + f->config->slope * left);
    return floor - line > bulge * weight ? (floor - line) / weight : bulge;
}

/* Lowers `bulge` until it stays under the cell's ceiling there. */
static inline double pass_under(const qg_lane *lane, const qg_ray_cell *ray_cell, double s,
                                double bulge) {
    const double free_heights =
        ray_cell->ceiling - QG_HEIGHT_UNITS - qg_mix(lane->high.at.y, lane->low.at.y, s);
    return free_heights < bulge * bulge_weight(s) ? free_heights / bulge_weight(s) : bulge;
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

/* A parabola is concave, so it clears a cell's floor if it does so where it enters and leaves.
 * The loop starts at the low end, to meet first the lip of the ledge, which needs the greatest
 * bulge. */
static double least_bulge(const qg_link_finder *f, const qg_lane *lane) {
    const int32_t bottom = qg_min(lane->high.at.y, lane->low.at.y);
    double bulge = 0;
    arc a = arc_of(lane, bulge);
    for (const qg_ray_cell *ray_cell = f->ray_cells.items + f->ray_cells.count;
         ray_cell-- != f->ray_cells.items;) {
        if (ray_cell->floor <= bottom || ray_cell->floor <= qg_fmin(height_of(a, ray_cell->enter),
                                                                    height_of(a, ray_cell->leave)))
            continue;
        bulge = pass_over(f, lane, ray_cell, ray_cell->enter,
                          pass_over(f, lane, ray_cell, ray_cell->leave, bulge));
        a = arc_of(lane, bulge);
    }
    return bulge;
}

static double greatest_bulge(const qg_link_finder *f, const qg_lane *lane) {
    double bulge = QG_HEIGHT_LIMIT;
    for (const qg_ray_cell *ray_cell = f->ray_cells.items, *end = ray_cell + f->ray_cells.count;
         ray_cell != end; ray_cell++)
        if (ray_cell->ceiling < QG_HEIGHT_LIMIT)
            bulge = pass_under(lane, ray_cell, ray_cell->leave,
                               pass_under(lane, ray_cell, ray_cell->enter, bulge));
    return bulge;
}

static bool limit_by_cell(const qg_link_finder *f, int32_t x, int32_t z, int32_t y,
                          int32_t *highest) {
    qg_extent free_heights;
    if (!qg_standing_clearance(f, qg_blocked_at(&f->clearance, x, z), y, &free_heights))
        return false;
    *highest = qg_min(*highest, free_heights.high);
    return true;
}

/* Lowers `highest` to the ceiling over one end. The end segment from the last lane's end to this
 * one can cut the corner of a third cell, where other tracks start, so that must have room too. */
static bool limit_by_end(const qg_link_finder *f, qg_fixed at, qg_fixed last, int32_t *highest) {
    const int32_t x = at.x >> QG_SUBCELL_BITS, z = at.z >> QG_SUBCELL_BITS;
    const int32_t last_x = last.x >> QG_SUBCELL_BITS, last_z = last.z >> QG_SUBCELL_BITS;
    if (!limit_by_cell(f, x, z, at.y, highest)) return false;
    if (x == last_x || z == last_z) return true;
    const bool x_first = lead_of(axis_of(at.x, last.x), axis_of(at.z, last.z)) > 0;
    return limit_by_cell(f, x_first ? last_x : x, x_first ? z : last_z, at.y, highest);
}

void qg_sweep(qg_link_finder *f, qg_lane *lane, const qg_lane *last) {
    const qg_fixed high = lane->high.at, low = lane->low.at;
    f->ray_cells.count = 0;
    lane->is_clear = lane->has_gap = lane->has_obstacle = lane->has_wall = false;
    lane->length = qg_plan_distance(qg_point_from_fixed(f->config->scale, high),
                                    qg_point_from_fixed(f->config->scale, low));
    lane->cross.low = qg_max(high.y, low.y);
    lane->stopped = lane->climb_fails_at = 0;
    lane->climb_fails_y = low.y;
    int32_t highest = lane->cross.low + f->over;
    if (lane->length == 0 || lane->length > f->config->abilities.reach ||
        !limit_by_end(f, high, last->high.at, &highest) ||
        !limit_by_end(f, low, last->low.at, &highest))
        return;
    if (lane->cross.low > highest || is_stopped_too(f, lane, last, highest) ||
        !list_ray_cells(f, lane, last))
        return;
    look_up_extents(f);
    if (!rise_over_cells(f, lane, highest) || !find_level(f, lane, highest)) return;
    lane->is_clear = true;
    read_ground(f, lane);
    lane->bulge = (qg_range){1, 0};
    if (qg_abs(high.y - low.y) <= qg_max(f->rise, f->fall) + 1)
        lane->bulge = (qg_range){least_bulge(f, lane), greatest_bulge(f, lane)};
    if (f->config->abilities.climb > 0 && !lane->has_gap && high.y - low.y > f->config->max_rise)
        qg_sweep_climb(f, lane);
}
