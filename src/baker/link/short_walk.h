/* short_walk.h: tests whether there is a short walk between two points. */
#ifndef QG_LINK_SHORT_WALK_H
#define QG_LINK_SHORT_WALK_H

#include "baker/link/context.h"

/* A point that a search for a route has reached. `walked` is the distance so far, and `estimate`
 * adds the straight line to the goal. */
typedef struct qg_walk_node {
    qg_point at;
    double walked, estimate;
    uint32_t polygon;
} qg_walk_node;

/* Returns the length in plan view of some walk from `a`, in polygon `from`, to `b`, in polygon
 * `to`, if it finds one of at most `limit`. Otherwise it returns more than `limit`. The walk keeps
 * to the area types of its two ends, because a character may be barred from any other. */
double qg_short_walk(const qg_link_context *context, uint32_t from, qg_point a, uint32_t to,
                     qg_point b, double limit);

#endif
