/* graph.c: strongly connected components (Tarjan 1972) are found without recursion, because a chain
 * of nodes can be as long as the world is wide. */
#include "base/graph.h"

#include "base/sort.h"

static uint32_t tail_of(uint64_t edge, qg_direction direction) {
    return direction == QG_FORWARD ? qg_key_rank(edge) : qg_key_index(edge);
}

static uint32_t head_of(uint64_t edge, qg_direction direction) {
    return direction == QG_FORWARD ? qg_key_index(edge) : qg_key_rank(edge);
}

bool qg_graph_make(qg_graph *graph, uint32_t node_count, const uint64_t *edges, uint32_t edge_count,
                   qg_direction direction, qg_arena *arena) {
    uint32_t *first = QG_ZEROS(arena, uint32_t, (size_t)node_count + 1);
    uint32_t *to = QG_NEW(arena, uint32_t, edge_count);
    if (!first || !to) return false;
    for (uint32_t e = 0; e < edge_count; e++) first[tail_of(edges[e], direction)]++;
    for (uint32_t node = 0; node < node_count; node++) first[node + 1] += first[node];
    for (uint32_t e = 0; e < edge_count; e++)
        to[--first[tail_of(edges[e], direction)]] = head_of(edges[e], direction);
    *graph = (qg_graph){node_count, first, to};
    return true;
}

bool qg_graph_has_edge(const qg_graph *graph, uint32_t from, uint32_t to) {
    for (uint32_t e = graph->first[from]; e < graph->first[from + 1]; e++)
        if (graph->to[e] == to) return true;
    return false;
}

typedef struct explorer {
    const qg_graph *graph;
    qg_components *out;
    uint32_t *order, *lowest; /* when a node was found; the earliest waiting node it leads to */
    uint32_t *next_edge;
    uint32_t *trail, trail_count;     /* the nodes from the root to the one in hand */
    uint32_t *waiting, waiting_count; /* found, and not yet given a component */
    uint32_t found;
} explorer;

static void enter(explorer *e, uint32_t node) {
    e->order[node] = e->lowest[node] = e->found++;
    e->next_edge[node] = e->graph->first[node];
    e->trail[e->trail_count++] = e->waiting[e->waiting_count++] = node;
}

static void lower(uint32_t *value, uint32_t other) {
    if (other < *value) *value = other;
}

/* A node that leads to nothing earlier than itself closes a component: it and all found since. */
static void leave(explorer *e, uint32_t node) {
    qg_components *out = e->out;
    if (--e->trail_count > 0) lower(&e->lowest[e->trail[e->trail_count - 1]], e->lowest[node]);
    if (e->lowest[node] != e->order[node]) return;
    for (out->size[out->count] = 0; out->of[node] == QG_NONE; out->size[out->count]++)
        out->of[e->waiting[--e->waiting_count]] = out->count;
    out->count++;
}

static void explore(explorer *e, uint32_t root) {
    for (enter(e, root); e->trail_count > 0;) {
        const uint32_t node = e->trail[e->trail_count - 1];
        if (e->next_edge[node] == e->graph->first[node + 1]) {
            leave(e, node);
            continue;
        }
        const uint32_t to = e->graph->to[e->next_edge[node]++];
        if (e->order[to] == QG_NONE)
            enter(e, to);
        else if (e->out->of[to] == QG_NONE)
            lower(&e->lowest[node], e->order[to]);
    }
}

bool qg_graph_components(const qg_graph *graph, qg_components *out, qg_arena *arena) {
    const uint32_t count = graph->count;
    *out = (qg_components){.of = QG_NONES(arena, count)};
    out->size = QG_NEW(arena, uint32_t, count);
    const qg_arena_mark mark = qg_arena_here(arena);
    explorer e = {.graph = graph, .out = out, .order = QG_NONES(arena, count)};
    e.lowest = QG_NEW(arena, uint32_t, count);
    e.next_edge = QG_NEW(arena, uint32_t, count);
    e.trail = QG_NEW(arena, uint32_t, count);
    e.waiting = QG_NEW(arena, uint32_t, count);
    if (arena->failed) return false;
    for (uint32_t node = 0; node < count; node++)
        if (e.order[node] == QG_NONE) explore(&e, node);
    qg_arena_rewind(arena, mark);
    return true;
}
