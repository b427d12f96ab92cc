/* landmark_graph.h: a map as a graph of points, on which the distances to landmarks are
 * measured.
 *
 * Nodes are placed along every portal, and in the centre of a polygon that has no portal. Each
 * arc has a few more, each of which stands for both a take-off and its landing. A polygon is
 * convex, so each of its nodes is a straight walk from all the others, and the graph needs no
 * list of edges. A node has two ends, one in each of the polygons that it joins. Every second
 * node of a portal is major, as is a centre node; only the distances of major nodes are kept.
 *
 *        +-------o-------+
 *        |       :       |                       o  on a portal
 *        |       o     * - - - - - > *           *  on an arc
 *        |       :       |       +-------+
 *        +-------o-------+       |   x   |       x  in the centre */
#ifndef QG_GRAPH_LANDMARK_GRAPH_H
#define QG_GRAPH_LANDMARK_GRAPH_H

#include "runtime/mesh/map.h"

/* The roles of a node that is not on one of its polygon's edges. */
enum { QG_NODE_CENTRE = 253, QG_NODE_TAKE_OFF, QG_NODE_LANDING };

/* A reference to a node from one of its two polygons. */
typedef struct qg_landmark_node_ref {
    uint32_t end; /* twice the node's number, plus 1 in its second polygon */
    uint8_t x, z; /* cells from the origin of the polygon's tile */
    uint8_t role; /* the index of its edge, or one of the above */
} qg_landmark_node_ref;

typedef struct qg_landmark_graph {
    uint32_t count, walk_count; /* the first `walk_count` nodes are not on arcs */
    uint32_t major;             /* the first `major` of those are the major nodes */
    uint32_t *first_node_ref;   /* by polygon id, with one more at the end */
    qg_landmark_node_ref *node_refs;
    uint32_t *polygon; /* by end */
    float *arc_cost;   /* by node, less `walk_count`: the arc's default cost, in cells */
} qg_landmark_graph;

/* Builds the graph of a map whose links are joined. Returns false if memory runs out. */
bool qg_landmark_graph_make(qg_landmark_graph *graph, const qg_map *map, qg_arena *arena);

#endif
