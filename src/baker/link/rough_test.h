/* rough_test.h: says cheaply whether a long move is worth a sweep. */
#ifndef QG_LINK_ROUGH_TEST_H
#define QG_LINK_ROUGH_TEST_H

#include "baker/link/context.h"

/* A rough test, of a few points only, of whether a long move can go from one point to another.
 * `*stopped` is a distance, in cells, to test first. If the way is blocked, it is set to where. */
bool qg_may_be_clear(const qg_link_context *context, const qg_link_move *move, qg_point from,
                     qg_point to, double *stopped);

/* Returns how far a long move can go to a landing that is at least `up` above take-off. */
static inline double qg_carry(const qg_link_move *move, double up) {
    return move->type->carry(&move->limits, up);
}

/* Takes the range of heights that the feet can get to one step on, into a cell. They can be in any
 * opening there that overlaps the range, up to `highest`. The range is empty if there is none. */
static inline qg_extent qg_feet_after_step(const qg_link_context *context, qg_extent_list blocked,
                                           qg_extent feet, int32_t highest) {
    const int32_t low = feet.low - context->foot_tolerance,
                  high = qg_min(feet.high + context->foot_tolerance, highest);
    int32_t floor = -QG_HEIGHT_LIMIT;
    for (; blocked->low < low; blocked++) floor = blocked->high;
    while (blocked->high <= high) blocked++;
    return (qg_extent){floor, floor > high ? floor - 1 : qg_min(blocked->low, highest)};
}

enum { QG_DIRECTIONS = 32 }; /* in which a view looks */
enum { QG_VIEW_STEPS = 64 }; /* along each of them */

/* The heights that the feet can get to, at even steps in one direction. */
typedef struct qg_view_ray {
    qg_march_point step;
    int32_t count;   /* of the steps that are known */
    bool is_blocked; /* the feet get no farther than those */
    qg_extent feet[QG_VIEW_STEPS + 1];
} qg_view_ray;

/* What is around a take-off, for one move. Each ray is followed only as far as it is asked about.
 */
typedef struct qg_view {
    const qg_link_context *context;
    double stride; /* cells between steps */
    int32_t over;  /* height units that the feet go above take-off */
    int32_t sink;  /* height units that they must lose in each step, as in a glide */
    qg_march_point start;
    int32_t highest; /* height units */
    qg_view_ray rays[QG_DIRECTIONS];
} qg_view;

void qg_view_init(qg_view *view, const qg_link_context *context, const qg_link_move *move);

/* Moves the view to a take-off. Returns false if the body cannot stand there. */
bool qg_view_from(qg_view *view, qg_point from);

/* Returns the number of the ray that is just before a direction, in order round the compass. */
static inline uint32_t qg_ray_toward(qg_point from, qg_point to) {
    const double x = to.x - from.x, z = to.z - from.z, turn = x / (fabs(x) + fabs(z));
    return (uint32_t)((z > 0 ? 1 + turn : 3 - turn) * QG_DIRECTIONS / 4) % QG_DIRECTIONS;
}

/* True if a ray and the next are both already known to end before a distance. */
static inline bool qg_is_behind_wall(const qg_view *view, uint32_t ray, double distance) {
    const qg_view_ray *a = &view->rays[ray], *b = &view->rays[(ray + 1) % QG_DIRECTIONS];
    return a->is_blocked & b->is_blocked & (qg_max(a->count, b->count) * view->stride <= distance);
}

/* A very rough test of whether any track can lead to height `y` at a distance, between a ray and
 * the next. It rules out what is behind a tall wall, under the floor or over the ceiling. */
bool qg_is_in_view(qg_view *view, uint32_t ray, double distance, double y);

#endif
