/* graph.h: directed graphs, and the sets of their nodes that can all reach each other. */
#ifndef QG_BASE_GRAPH_H
#define QG_BASE_GRAPH_H

#include "base/arena.h"

/* Node i leads to entries first[i] up to first[i + 1] of `to`. */
typedef struct qg_graph {
    uint32_t count, *first, *to;
} qg_graph;

typedef enum qg_direction { QG_FORWARD, QG_BACKWARD } qg_direction;

/* Each edge is a key (sort.h): the node that it leaves, then the one that it enters. They may come
 * in any order, and repeat. False if memory runs out. */
bool qg_graph_make(qg_graph *graph, uint32_t node_count, const uint64_t *edges, uint32_t edge_count,
                   qg_direction direction, qg_arena *arena);

bool qg_graph_has_edge(const qg_graph *graph, uint32_t from, uint32_t to);

typedef struct qg_components {
    uint32_t count;
    uint32_t *of;   /* by node */
    uint32_t *size; /* by component, in nodes */
} qg_components;

/* False if memory runs out. */
bool qg_graph_components(const qg_graph *graph, qg_components *out, qg_arena *arena);

#endif
