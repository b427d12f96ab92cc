/* margin.h: moves a route away from walls and drops, by the margins of its filter.
 *
 * The result is still a route (route.h). Each point at which it turns in the open is a waypoint: a
 * border of no width, between two stretches that share a polygon. So paths and followers need to
 * know nothing more about margins. */
#ifndef QG_PATH_MARGIN_H
#define QG_PATH_MARGIN_H

#include "runtime/path/route.h"
#include "runtime/query/query.h"

/* A point of the walk that is being moved. */
typedef struct qg_waypoint {
    qg_place place;
    double clearance; /* its least distance from any edge, as a fraction of that edge's margin */
} qg_waypoint;

/* A piece of the mesh's border, with the cells to keep from it. */
typedef struct qg_margin_edge {
    qg_point from, to;
    double margin;
} qg_margin_edge;

/* Scratch that is kept from call to call, so that a warm query allocates nothing. */
typedef struct qg_margin_scratch {
    QG_LIST(qg_waypoint) done, to_do;
    QG_LIST(qg_margin_edge) edges;
    qg_route route;
} qg_margin_scratch;

static inline bool qg_has_margins(const qg_compiled_filter *filter) {
    return filter->source.wall_margin > 0 || filter->source.drop_margin > 0;
}

static inline bool qg_is_waypoint(const qg_route_crossing *crossing) {
    return crossing && crossing->transition.link == 0 &&
           qg_transition_width(&crossing->transition) == 0;
}

/* Gives the query's route the margins of its search's filter, if that has any. The query's bends
 * must have capacity for two for each polygon of the route. Returns false if memory runs out. */
bool qg_keep_margins(qg_query *query);

#endif
