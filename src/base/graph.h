/* graph.h: directed graphs, and their strongly connected components, which are the largest sets
 * of nodes that can all reach each other. */
#ifndef QG_BASE_GRAPH_H
#define QG_BASE_GRAPH_H

#include "base/arena.h"

/* A graph of `count` nodes in compressed sparse row form: the successors of node i are entries
 * first[i] up to first[i + 1] of `to`. */
typedef struct qg_graph {
    uint32_t count, *first, *to;
} qg_graph;

typedef enum qg_edge_direction { QG_FORWARD, QG_BACKWARD } qg_edge_direction;

/* Builds a graph from edges, each packed as qg_key(source, target) (see sort.h). They may come
 * in any order, and may repeat. QG_BACKWARD reverses every edge. Returns false if memory runs
 * out. */
bool qg_graph_make(qg_graph *graph, uint32_t node_count, const uint64_t *edges, uint32_t edge_count,
                   qg_edge_direction direction, qg_arena *arena);

/* Returns whether an edge leads from `from` to `to`, by scanning the edges of `from`. */
bool qg_graph_has_edge(const qg_graph *graph, uint32_t from, uint32_t to);

typedef struct qg_components {
    uint32_t count;
    uint32_t *of;   /* the component of each node */
    uint32_t *size; /* the number of nodes in each component */
} qg_components;

/* Finds the strongly connected components. Returns false if memory runs out. */
bool qg_graph_components(const qg_graph *graph, qg_components *out, qg_arena *arena);

#endif
