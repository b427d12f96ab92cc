/* graph.c: builds graphs with a counting sort, and finds their strongly connected components
 * with Tarjan's algorithm (Tarjan 1972). The depth-first search keeps its own stack and does not
 * recurse, because a chain of nodes can be as long as the world is wide. */
#include "base/graph.h"

#include "base/sort.h"

static uint32_t source_of(uint64_t edge, qg_edge_direction direction) {
    return direction == QG_FORWARD ? qg_key_rank(edge) : qg_key_index(edge);
}

static uint32_t target_of(uint64_t edge, qg_edge_direction direction) {
    return direction == QG_FORWARD ? qg_key_index(edge) : qg_key_rank(edge);
}

bool qg_graph_make(qg_graph *graph, uint32_t node_count, const uint64_t *edges, uint32_t edge_count,
                   qg_edge_direction direction, qg_arena *arena) {
    uint32_t *first = QG_ZEROS(arena, uint32_t, (size_t)node_count + 1);
    uint32_t *to = QG_NEW(arena, uint32_t, edge_count);
    if (!first || !to) return false;
    /* Count each node's edges, and sum the counts so that first[node] is the end of its range. */
    for (uint32_t e = 0; e < edge_count; e++) first[source_of(edges[e], direction)]++;
    for (uint32_t node = 0; node < node_count; node++) first[node + 1] += first[node];
    /* Fill each range from its end, which leaves first[node] at its start. */
    for (uint32_t e = 0; e < edge_count; e++)
        to[--first[source_of(edges[e], direction)]] = target_of(edges[e], direction);
    *graph = (qg_graph){node_count, first, to};
    return true;
}

bool qg_graph_has_edge(const qg_graph *graph, uint32_t from, uint32_t to) {
    for (uint32_t e = graph->first[from]; e < graph->first[from + 1]; e++)
        if (graph->to[e] == to) return true;
    return false;
}

typedef struct tarjan_search {
    const qg_graph *graph;
    qg_components *out;
    uint32_t *discovery, *low_link; /* by node: its discovery time, and its low-link, the earliest
                                       node on the stack that it is known to reach */
    uint32_t *next_edge;
    uint32_t *path, path_count;   /* the depth-first path from the root to the current node */
    uint32_t *stack, stack_count; /* discovered nodes that have no component yet */
    uint32_t discovered_count;
} tarjan_search;

static void discover_node(tarjan_search *search, uint32_t node) {
    search->discovery[node] = search->low_link[node] = search->discovered_count++;
    search->next_edge[node] = search->graph->first[node];
    search->path[search->path_count++] = search->stack[search->stack_count++] = node;
}

static void keep_minimum(uint32_t *value, uint32_t other) {
    if (other < *value) *value = other;
}

/* Finishes a node whose edges have all been followed. */
static void finish_node(tarjan_search *search, uint32_t node) {
    qg_components *out = search->out;
    /* The parent can reach whatever this node can. */
    if (--search->path_count > 0)
        keep_minimum(&search->low_link[search->path[search->path_count - 1]],
                     search->low_link[node]);
    /* A node that reaches nothing earlier than itself is the root of a component, which consists
     * of it and every node above it on the stack. */
    if (search->low_link[node] != search->discovery[node]) return;
    for (out->size[out->count] = 0; out->of[node] == QG_NONE; out->size[out->count]++)
        out->of[search->stack[--search->stack_count]] = out->count;
    out->count++;
}

static void search_from(tarjan_search *search, uint32_t root) {
    for (discover_node(search, root); search->path_count > 0;) {
        const uint32_t node = search->path[search->path_count - 1];
        if (search->next_edge[node] == search->graph->first[node + 1]) {
            finish_node(search, node);
            continue;
        }
        /* Follow the next edge. An edge into a finished component cannot close a cycle, so it is
         * ignored. */
        const uint32_t to = search->graph->to[search->next_edge[node]++];
        if (search->discovery[to] == QG_NONE)
            discover_node(search, to);
        else if (search->out->of[to] == QG_NONE)
            keep_minimum(&search->low_link[node], search->discovery[to]);
    }
}

bool qg_graph_components(const qg_graph *graph, qg_components *out, qg_arena *arena) {
    const uint32_t count = graph->count;
    *out = (qg_components){.of = QG_NONES(arena, count)};
    out->size = QG_NEW(arena, uint32_t, count);
    const qg_arena_mark mark = qg_arena_get_mark(arena);
    tarjan_search search = {.graph = graph, .out = out, .discovery = QG_NONES(arena, count)};
    search.low_link = QG_NEW(arena, uint32_t, count);
    search.next_edge = QG_NEW(arena, uint32_t, count);
    search.path = QG_NEW(arena, uint32_t, count);
    search.stack = QG_NEW(arena, uint32_t, count);
    if (arena->failed) return false;
    for (uint32_t node = 0; node < count; node++)
        if (search.discovery[node] == QG_NONE) search_from(&search, node);
    qg_arena_rewind(arena, mark);
    return true;
}
