/* sample_graph.h: a coarse graph of the mesh around a tile, in which the lengths of all the routes
 * from one point are quickly found. Its nodes are samples of the mesh, a few metres apart. An arc
 * is either a short walk or a link of one move. */
#ifndef QG_LINK_SAMPLE_GRAPH_H
#define QG_LINK_SAMPLE_GRAPH_H

#include "baker/link/thinning.h"

/* A sample, or else the landing of a link. */
typedef struct qg_sample {
    qg_point at, out; /* `out` is its edge's normal, or 0 on open ground */
    uint32_t polygon;
    uint32_t first_walk, end_walk; /* a range of `walks`; QG_NONE until it is first needed */
    uint32_t last_link;            /* in `links`, or QG_NONE */
    float spread_at; /* the length of its route when the search last went on from it */
} qg_sample;

static inline bool qg_is_by_edge(const qg_sample *sample) {
    return qg_plan_dot(sample->out, sample->out) > 0;
}

typedef struct qg_sample_arc {
    uint32_t to;
    float length; /* cells, in plan view */
} qg_sample_arc;

typedef struct qg_sample_link {
    qg_sample_arc arc;
    uint32_t before; /* the link before it from the same node, or QG_NONE */
} qg_sample_link;

typedef struct qg_sample_graph {
    const qg_link_context *context;
    QG_LIST(qg_sample) nodes; /* the samples, in order of polygon; then the landings */
    uint32_t sample_count;
    double lowest; /* cells; the height of the lowest sample */
    QG_LIST(qg_sample_arc) walks;
    QG_LIST(qg_sample_link) links;

    /* The samples are also listed by the squares of a grid, which is aligned with the tiles. */
    double spacing; /* cells along a square */
    qg_point origin;
    int32_t across;
    uint32_t *first_in_square, *by_square; /* by z, then x: a range of `by_square` */

    /* These are the routes from the last source. */
    qg_point source;
    QG_LIST(float) length; /* by node; infinite if there is no good route */
    qg_index_list reached, queue;

    /* These serve the search for walks. */
    qg_extent *samples_in; /* by polygon: a range of samples */
    uint32_t *last_visit;  /* by polygon; QG_NONE where it was not sampled */
    uint32_t visit;
    QG_LIST(struct qg_funnel_node) funnels;
} qg_sample_graph;

/* Samples the mesh as far as the long moves can go from a tile. If memory runs out, here or below,
 * the context's arena says so. */
qg_sample_graph qg_sample_graph_make(const qg_link_context *context, const qg_tile *tile);

/* Replaces the graph's links with those that the thinner keeps for one row of the table. */
void qg_use_links_of(qg_sample_graph *graph, const qg_thinner *thinner, uint32_t row);

void qg_add_sample_link(qg_sample_graph *graph, uint32_t from, uint32_t to, double length);

#define QG_ROUTE_RATIO 1.2 /* a route may be this many straight lines long, plus a detour */

static inline double qg_route_detour(const qg_link_context *context) {
    return 1.4 * context->detour;
}

/* Returns the longest route that does as well as a straight way of some length. */
static inline double qg_good_route(const qg_link_context *context, double straight) {
    return QG_ROUTE_RATIO * straight + qg_route_detour(context);
}

/* Forgets all routes, and starts them again from a node. */
void qg_start_routes(qg_sample_graph *graph, uint32_t source);

/* Finds the good routes to the nodes within `radius` of the source. */
void qg_find_routes(qg_sample_graph *graph, double radius);

/* Records a route to a node, and finds the routes within `radius` that it improves. */
void qg_add_route(qg_sample_graph *graph, uint32_t node, double length, double radius);

/* Returns the squares of the grid, along one axis, that come within `radius` of a coordinate. */
static inline qg_extent qg_squares_near(const qg_sample_graph *graph, double from_origin,
                                        double radius) {
    return (qg_extent){
        qg_max(qg_round_down((from_origin - radius) / graph->spacing), 0),
        qg_min(qg_round_down((from_origin + radius) / graph->spacing), graph->across - 1)};
}

#endif
