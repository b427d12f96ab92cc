/* straighten.h: removes the bends of a route that have no wall behind them (see straighten.c). */
#ifndef QG_PATH_STRAIGHTEN_H
#define QG_PATH_STRAIGHTEN_H

#include "runtime/path/route.h"

/* The funnels of one stretch of a route, into each of its polygons, at a rate of 1. */
typedef struct qg_taut_walk {
    qg_bend_list bends;
    QG_LIST(qg_funnel) funnels;
} qg_taut_walk;

/* Changes a route's polygons until its walks bend only at walls and at changes of cost. It leaves
 * the last stretch in `walk`. Returns false if memory runs out. */
bool qg_route_straighten(qg_route *route, const qg_compiled_filter *filter, qg_taut_walk *walk,
                         qg_arena *memory);

#endif
