/* local_components.c: two proofs that all outside a patch's inner part stays as it is.
 *
 * No split. A wound is a piece that has lost an edge within its group: a way out, or a way in. Take
 * one wound as the hub. Any old path between two outer pieces that is now broken ran from the rim
 * to a lost way out, and later from a lost way in to the rim. So the group holds together if every
 * piece of the rim that leads to the first kind leads to the hub, and the hub leads to every one
 * that the second kind leads to.
 *
 * No merge. Each group that reaches the rim is tied into one by its anchor, and anchors are joined
 * as their strong components are outside the patch. No component may then hold two. */
#include "runtime/graph/local_components.h"

#include "base/sort.h"

static uint32_t edge_count(const qg_grouping *g) {
    return g->tier == QG_ISLANDS ? g->patch->portal_count : g->patch->edges.count;
}

/* The node of a group's anchor, which is made if it is missing. */
static uint32_t anchor(qg_grouping *g, uint32_t number) {
    const uint32_t node = qg_hash_table_get(&g->anchor_of, number);
    if (node != QG_NONE) return node;
    const uint32_t next = g->patch->node_count + g->anchored.count;
    if (QG_APPEND(g->patch->scratch, &g->anchored, number))
        (void)qg_hash_table_set(&g->anchor_of, number, next, g->patch->scratch);
    return next;
}

/* ---- No split ---- */

typedef struct proof {
    const qg_grouping *g;
    qg_graph graphs[2]; /* by direction */
    qg_components local;
    uint32_t *seen, stamp; /* a node has been seen if it has the stamp */
    uint32_t *stack;
} proof;

/* A wound is a key: its group, then its node and the direction in which the broken path went on. */
static void add_wound(const proof *p, qg_key_list *wounds, uint32_t number, uint32_t node,
                      qg_direction onward) {
    if (node != QG_NONE)
        (void)QG_APPEND(p->g->patch->scratch, wounds, qg_key(number, 2 * node + (uint32_t)onward));
}

static uint32_t wounded_node(uint64_t wound) {
    return qg_key_index(wound) / 2;
}

/* Those of the groups that reach the rim, sorted. */
static bool list_wounds(const proof *p, qg_key_list *wounds) {
    const qg_grouping *g = p->g;
    const qg_patch *patch = g->patch;
    const uint32_t count = g->tier == QG_ISLANDS ? patch->old_portal_count : patch->old_edges.count;
    for (uint32_t i = 0; i < count; i++) {
        const qg_old_edge e = patch->old_edges.items[i];
        const uint32_t number = qg_group_number(g, e.from_island);
        if (!e.is_touched || number != qg_group_number(g, e.to_island) ||
            qg_hash_table_get(&g->anchor_of, number) == QG_NONE)
            continue;
        if (e.from != QG_NONE && e.to != QG_NONE &&
            qg_graph_has_edge(&p->graphs[QG_FORWARD], e.from, e.to))
            continue;
        add_wound(p, wounds, number, e.from, QG_BACKWARD);
        add_wound(p, wounds, number, e.to, QG_FORWARD);
    }
    return !patch->scratch->failed && qg_sort(wounds->items, wounds->count, patch->scratch);
}

/* Sees all that `start` leads to, among new nodes and those of its group. Says whether any node of
 * the rim was among those not seen before. */
static bool finds_rim(proof *p, const qg_graph *graph, uint32_t start) {
    const uint32_t *was = p->g->was;
    uint32_t depth = 0;
    bool found = false;
    if (p->seen[start] != p->stamp) p->stack[depth++] = start;
    p->seen[start] = p->stamp;
    while (depth > 0) {
        const uint32_t node = p->stack[--depth];
        found |= node >= p->g->patch->inner_nodes;
        for (uint32_t e = graph->first[node]; e < graph->first[node + 1]; e++) {
            const uint32_t to = graph->to[e];
            if (p->seen[to] == p->stamp || (was[to] != was[start] && was[to] != QG_NONE)) continue;
            p->seen[to] = p->stamp;
            p->stack[depth++] = to;
        }
    }
    return found;
}

static bool holds_together(proof *p, const uint64_t *wounds, uint32_t count) {
    const uint32_t *set = p->local.of;
    uint32_t hub = wounded_node(wounds[0]);
    bool in_one_set = true;
    for (uint32_t i = 1; i < count; i++) {
        const uint32_t wound = wounded_node(wounds[i]);
        in_one_set &= set[wound] == set[hub];
        if (p->local.size[set[wound]] > p->local.size[set[hub]]) hub = wound;
    }
    for (uint32_t direction = QG_FORWARD; !in_one_set && direction <= QG_BACKWARD; direction++) {
        p->stamp++;
        (void)finds_rim(p, &p->graphs[direction], hub);
        for (uint32_t i = 0; i < count; i++)
            if (wounds[i] % 2 == direction &&
                finds_rim(p, &p->graphs[direction], wounded_node(wounds[i])))
                return false;
    }
    return true;
}

static bool none_is_split(const qg_grouping *g) {
    const qg_patch *patch = g->patch;
    qg_arena *scratch = patch->scratch;
    proof p = {.g = g, .seen = QG_ZEROS(scratch, uint32_t, patch->node_count)};
    p.stack = QG_NEW(scratch, uint32_t, patch->node_count);
    for (int direction = QG_FORWARD; direction <= QG_BACKWARD; direction++)
        if (!qg_graph_make(&p.graphs[direction], patch->node_count, patch->edges.items,
                           edge_count(g), (qg_direction)direction, scratch))
            return false;
    qg_key_list wounds = {0};
    if (!qg_graph_components(&p.graphs[QG_FORWARD], &p.local, scratch) || !list_wounds(&p, &wounds))
        return false;
    for (uint32_t first = 0, end = 0; first < wounds.count; first = end) {
        const uint32_t number = qg_key_rank(wounds.items[first]);
        while (end < wounds.count && qg_key_rank(wounds.items[end]) == number) end++;
        if (!holds_together(&p, wounds.items + first, end - first)) return false;
    }
    return true;
}

/* ---- No merge ---- */

static uint32_t count_of(const qg_key_list *keys, uint64_t key) {
    return qg_lower_bound(keys->items, keys->count, key + 1) -
           qg_lower_bound(keys->items, keys->count, key);
}

/* Follows the arcs that the patch does not hold, from strong component to strong component. A
 * strong component that leads nowhere and is not in the patch is on no cycle, and is left out. */
static void add_outer_edges(qg_grouping *g, const qg_key_list *gone, qg_key_list *edges) {
    const qg_component_table *sccs = &g->connectivity->sccs;
    for (uint32_t i = 0; i < g->anchored.count && !g->patch->scratch->failed; i++) {
        const uint32_t from = g->anchored.items[i];
        const qg_group *scc = qg_group_of(sccs, from);
        for (uint32_t e = 0; e < scc->exit_count; e++) {
            const uint32_t to = scc->exits[e], arcs = scc->exits[scc->exit_count + e];
            if (qg_group_of(sccs, to)->exit_count == 0 &&
                qg_hash_table_get(&g->anchor_of, to) == QG_NONE)
                continue;
            if (arcs == count_of(gone, qg_key(from, to))) continue;
            const uint64_t edge = qg_key(g->patch->node_count + i, anchor(g, to));
            (void)QG_APPEND(g->patch->scratch, edges, edge);
        }
    }
}

static bool none_is_merged(qg_grouping *g, qg_key_list *edges) {
    const qg_patch *patch = g->patch;
    const uint32_t count = edge_count(g);
    qg_graph graph;
    if (!QG_RESERVE(patch->scratch, edges, count)) return false;
    for (uint32_t e = 0; e < count; e++) edges->items[edges->count++] = patch->edges.items[e];
    if (!qg_graph_make(&graph, patch->node_count + g->anchored.count, edges->items, edges->count,
                       QG_FORWARD, patch->scratch) ||
        !qg_graph_components(&graph, &g->sets, patch->scratch))
        return false;
    g->number = QG_NONES(patch->scratch, g->sets.count);
    for (uint32_t i = 0; g->number && i < g->anchored.count; i++) {
        uint32_t *number = &g->number[g->sets.of[patch->node_count + i]];
        if (*number != QG_NONE) return false;
        *number = g->anchored.items[i];
    }
    return g->number != NULL;
}

bool qg_find_groups(qg_grouping *g, const qg_key_list *gone) {
    const qg_patch *patch = g->patch;
    qg_key_list edges = {0};
    g->was = QG_NEW(patch->scratch, uint32_t, patch->node_count);
    for (uint32_t node = 0; g->was && node < patch->node_count; node++) {
        g->was[node] = qg_group_number(g, patch->island[node]);
        if (node < patch->inner_nodes || g->was[node] == QG_NONE) continue;
        const uint32_t tie = anchor(g, g->was[node]);
        (void)QG_APPEND(patch->scratch, &edges, qg_key(node, tie));
        (void)QG_APPEND(patch->scratch, &edges, qg_key(tie, node));
    }
    if (patch->scratch->failed || (g->anchored.count > 0 && !none_is_split(g))) return false;
    if (g->tier == QG_SCCS) add_outer_edges(g, gone, &edges);
    return !patch->scratch->failed && none_is_merged(g, &edges);
}
