/* route.h: what a search found: a corridor of polygons, cut into stretches by transitions.
 *
 *     corridor   0   1   2 | 3   4 | 5        Within a stretch each polygon adjoins the next, the
 *     passes               0       1          cost is even, and a funnel gives the walk. */
#ifndef QG_PATH_ROUTE_H
#define QG_PATH_ROUTE_H

#include "runtime/path/search.h"

/* One transition of a route, and where it is crossed. */
typedef struct qg_pass {
    qg_transition transition;
    double across;
    uint32_t last; /* the index in the corridor of the polygon before it */
    uint32_t leg;  /* which leg of the path it is, if it is a link */
} qg_pass;

typedef struct qg_route {
    qg_point start, end;
    qg_index_list corridor;
    QG_LIST(qg_pass) passes;
} qg_route;

/* One stretch: polygons `first` to `last` of the corridor, walked from one point to another. */
typedef struct qg_stretch {
    uint32_t first, last;
    qg_point from, to;
} qg_stretch;

/* The stretch before pass `index`, or after the last pass if that is their count. */
qg_stretch qg_route_stretch(const qg_route *route, uint32_t index);

/* Reads the route to a search's ending. False if memory runs out. */
bool qg_route_read(qg_route *route, const qg_search *search);

/* Slides each crossing along its transition to where the route is cheapest. `bends` is scratch,
 * with room for two for each polygon of the corridor. */
void qg_route_tighten(qg_route *route, const qg_compiled_filter *rules, qg_bend_list *bends);

/* Whether a route that was open when it was found still is, from corridor index `first` on. */
bool qg_route_is_open(const qg_route *route, uint32_t first, const qg_access *access);

/* The track by which a pass crosses its link. False at a border, and if the link was removed. */
bool qg_cross_pass(const qg_snapshot *world, const qg_pass *pass, const qg_abilities *can,
                   qg_crossing *crossing);

#endif
