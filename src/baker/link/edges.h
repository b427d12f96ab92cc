/* edges.h: the first step of the link stage. It lists the edges from which links start and at which
 * they end, and finds the pairs of them that are within reach of each other. */
#ifndef QG_LINK_EDGES_H
#define QG_LINK_EDGES_H

#include "baker/link/context.h"

/* An edge of the mesh, or a border between two area types. Its own polygon is on its left. */
typedef struct qg_open_edge {
    qg_point a, b;
    qg_point out; /* the level unit normal, away from its polygon */
    qg_point tip; /* if the mesh has a convex corner at b, the sum of the normals there; else 0 */
    double length;
    uint32_t polygon, island;
    uint32_t before; /* the edge that ends at a, or QG_NONE */
    uint32_t next;   /* the edge that starts at b, or QG_NONE */
    bool is_run;     /* joins several nearly straight edges; `polygon` is the first's */
    bool is_ours;    /* in the tile */
    bool is_border;  /* floor of another area type, `area_beyond`, goes on past it */
    uint8_t area_beyond;
    uint32_t first_partner, end_partner; /* a range of `partners`, once they are listed */

    /* These are found when they are first needed. */
    bool has_ceiling, has_exit_height, knows_if_walled_in;
    bool is_walled_in;
    double ceiling;      /* cells; the highest that feet can rise from it, anywhere along it */
    int32_t exit_height; /* height units; the lowest that feet can be and leave by it */
} qg_open_edge;

/* The edges within the near moves' reach of a tile. An edge's partners are the lower edges that a
 * body might cross to from it. */
typedef struct qg_open_edges {
    qg_open_edge *items;
    uint32_t count, capacity;
    qg_index_list partners;
    struct qg_edge_bounds *bounds; /* by edge */
    qg_band_index strips;
} qg_open_edges;

/* If memory runs out, the context's arena says so. */
qg_open_edges qg_find_open_edges(const qg_link_context *context, const qg_tile *tile);

/* Lists an edge's partners. Those of the tile's own edges are listed already. */
void qg_list_partners(const qg_link_context *context, qg_open_edges *list, uint32_t index);

/* True if some of each edge is in front of the other. */
static inline bool qg_edges_face(const qg_open_edge *one, const qg_open_edge *two) {
    return qg_fmin(qg_fmax(qg_distance_ahead(one->a, one->out, two->a),
                           qg_distance_ahead(one->a, one->out, two->b)),
                   qg_fmax(qg_distance_ahead(two->a, two->out, one->a),
                           qg_distance_ahead(two->a, two->out, one->b))) > 0;
}

/* True if two edges end in convex corners that point toward each other. */
static inline bool qg_tips_face(const qg_open_edge *one, const qg_open_edge *two) {
    return qg_fmin(qg_distance_ahead(one->b, one->tip, two->b),
                   qg_distance_ahead(two->b, two->tip, one->b)) > 0;
}

/* True if the box around a segment comes within `reach` cells of a tile. */
bool qg_is_near_tile(const qg_tile *tile, qg_point a, qg_point b, double reach);

/* Returns the point on the surface just inside an edge, at fraction `t` of its length. */
qg_point qg_edge_point(const qg_link_context *context, const qg_open_edge *edge, double t);

/* These return an edge's `ceiling` and its `exit_height`. */
double qg_edge_ceiling(const qg_link_context *context, qg_open_edge *edge);
int32_t qg_exit_height(const qg_link_context *context, const qg_open_edges *edges,
                       qg_open_edge *edge);

/* True if a wall runs all along an edge, and no near move gets over it. */
bool qg_is_walled_in(const qg_link_context *context, const qg_open_edges *edges,
                     qg_open_edge *edge);

#endif
