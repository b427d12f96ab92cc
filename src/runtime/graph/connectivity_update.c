/* connectivity_update.c: updates the islands and strong components of a map after an edit,
 * looking at as little of the map as it can.
 *
 * Both are the strongly connected components of a graph of tile pieces: islands with the portals
 * as its only edges, and strong components with the arcs as well. They are recomputed on a
 * subgraph around the edit (subgraph.h). A component that extends beyond the subgraph's inner
 * part is an outer component, and all that lies outside is contracted into one extra node for
 * it, its supernode. The local result holds for the whole map if two tests pass:
 *
 * 1. No outer component is split. The surviving ends of the edges that a component has lost are
 * its loose ends, and one of them is chosen as the pivot. An old path between two outer pieces
 * that is now broken ran from the boundary to the tail of a lost edge, and later from the head
 * of a lost edge to the boundary. So the component is still connected if every boundary node
 * that reaches such a tail also reaches the pivot, and the pivot reaches every boundary node
 * that such a head reaches. Such a break lies within one cluster of the subgraph, so each cluster
 * is tested by itself, with its own pivot.
 *
 * 2. No two outer components are merged. Each boundary node is joined both ways to its
 * supernode, and supernodes are joined as their strong components are outside the subgraph. No
 * component of that graph may hold two supernodes.
 *
 * If either test fails, the subgraph's radius is doubled and they are tried again. The cost thus
 * follows how far the edit's effect reaches: a new crate needs only the neighbouring tiles, and
 * only a cut between two large areas needs the whole map. Components keep their numbers where
 * they can, because each changed number means copying a tile instance or a page of records. */
#include "runtime/graph/connectivity.h"

#include "base/graph.h"
#include "base/sort.h"
#include "runtime/graph/subgraph.h"

typedef enum component_kind { ISLANDS, STRONG_COMPONENTS } component_kind;

/* A subgraph's nodes, divided into sets that are either islands or strong components. */
typedef struct partition {
    const qg_subgraph *subgraph;
    const qg_connectivity *connectivity;
    component_kind kind;
    uint32_t *old_number; /* by node: its component before the edit, or QG_NONE */

    /* The supernode of entry i of `outer_components` is node `subgraph->node_count + i`. */
    qg_index_list outer_components; /* their numbers */
    qg_hash_table supernode_of;     /* by component number */
    qg_components sets;             /* of the nodes, followed by the supernodes */
    uint32_t *number; /* by set: its component number, or QG_NONE if it has none yet */
} partition;

/* Returns the component to which an island belonged before the edit. QG_NONE gives QG_NONE. */
static uint32_t old_number_of_island(const partition *parts, uint32_t island) {
    if (parts->kind == ISLANDS || island == QG_NONE) return island;
    return qg_scc_of_island(parts->connectivity, island);
}

/* Returns how many of the subgraph's edges apply. Islands use only the portals, which come
 * first. */
static uint32_t edge_count(const partition *parts) {
    return parts->kind == ISLANDS ? parts->subgraph->portal_count : parts->subgraph->edges.count;
}

/* Returns the supernode of an outer component, and creates it on first use. */
static uint32_t supernode_for(partition *parts, uint32_t number) {
    const uint32_t node = qg_hash_table_get(&parts->supernode_of, number);
    if (node != QG_NONE) return node;
    const uint32_t next = parts->subgraph->node_count + parts->outer_components.count;
    if (QG_APPEND(parts->subgraph->scratch, &parts->outer_components, number))
        (void)qg_hash_table_set(&parts->supernode_of, number, next, parts->subgraph->scratch);
    return next;
}

/* ---- Showing that no outer component is split ---- */

typedef struct split_test {
    const partition *parts;
    qg_graph graphs[2];    /* by direction */
    qg_components local;   /* the components of the subgraph alone, without supernodes */
    uint32_t *seen, stamp; /* a node has been visited if its entry equals `stamp` */
    uint32_t *stack;
} split_test;

/* A loose end is stored as a sort key: its component, then twice its node plus the direction in
 * which to search from it. That is backward from a lost edge's tail, and forward from its head. */
static void add_loose_end(const split_test *test, qg_key_list *loose_ends, uint32_t number,
                          uint32_t node, qg_edge_direction onward) {
    if (node != QG_NONE)
        (void)QG_APPEND(test->parts->subgraph->scratch, loose_ends,
                        qg_key(number, 2 * node + (uint32_t)onward));
}

static uint32_t loose_end_node(uint64_t loose_end) {
    return qg_key_index(loose_end) / 2;
}

/* Lists the loose ends of the outer components, sorted by component. */
static bool list_loose_ends(const split_test *test, qg_key_list *loose_ends) {
    const partition *parts = test->parts;
    const qg_subgraph *subgraph = parts->subgraph;
    const uint32_t count =
        parts->kind == ISLANDS ? subgraph->old_portal_count : subgraph->old_edges.count;
    for (uint32_t i = 0; i < count; i++) {
        const qg_subgraph_old_edge e = subgraph->old_edges.items[i];
        const uint32_t number = old_number_of_island(parts, e.from_island);
        /* Only an edge that was within one outer component, and may be gone, can split it. */
        if (!e.leaves_changed_tile || number != old_number_of_island(parts, e.to_island) ||
            qg_hash_table_get(&parts->supernode_of, number) == QG_NONE)
            continue;
        /* Nothing is lost if the same two nodes are still joined. */
        if (e.from != QG_NONE && e.to != QG_NONE &&
            qg_graph_has_edge(&test->graphs[QG_FORWARD], e.from, e.to))
            continue;
        add_loose_end(test, loose_ends, number, e.from, QG_BACKWARD);
        add_loose_end(test, loose_ends, number, e.to, QG_FORWARD);
    }
    return !subgraph->scratch->failed &&
           qg_sort(loose_ends->items, loose_ends->count, subgraph->scratch);
}

/* Searches depth first from `start`, through new nodes and those of its old component. Returns
 * whether it visited a boundary node that no search with the same stamp had visited before. */
static bool reaches_new_boundary(split_test *test, const qg_graph *graph, uint32_t start) {
    const uint32_t *old_number = test->parts->old_number;
    uint32_t depth = 0;
    bool found = false;
    if (test->seen[start] != test->stamp) test->stack[depth++] = start;
    test->seen[start] = test->stamp;
    while (depth > 0) {
        const uint32_t node = test->stack[--depth];
        found |= node >= test->parts->subgraph->inner_nodes;
        for (uint32_t e = graph->first[node]; e < graph->first[node + 1]; e++) {
            const uint32_t to = graph->to[e];
            if (test->seen[to] == test->stamp ||
                (old_number[to] != old_number[start] && old_number[to] != QG_NONE))
                continue;
            test->seen[to] = test->stamp;
            test->stack[depth++] = to;
        }
    }
    return found;
}

/* Applies the first test to `count` loose ends of one outer component, in one cluster. */
static bool stays_connected(split_test *test, const uint64_t *loose_ends, uint32_t count) {
    const uint32_t *set = test->local.of;
    /* A loose end in the largest local component is likely to reach the most, so it is the
     * pivot. If all the loose ends can reach each other, every lost edge has a detour and the
     * test passes. */
    uint32_t pivot = loose_end_node(loose_ends[0]);
    bool in_one_set = true;
    for (uint32_t i = 1; i < count; i++) {
        const uint32_t node = loose_end_node(loose_ends[i]);
        in_one_set &= set[node] == set[pivot];
        if (test->local.size[set[node]] > test->local.size[set[pivot]]) pivot = node;
    }
    for (uint32_t direction = QG_FORWARD; !in_one_set && direction <= QG_BACKWARD; direction++) {
        /* Mark all that the pivot reaches in this direction. The test fails if a loose end then
         * reaches a boundary node that is not marked. */
        test->stamp++;
        (void)reaches_new_boundary(test, &test->graphs[direction], pivot);
        for (uint32_t i = 0; i < count; i++)
            if (loose_ends[i] % 2 == direction &&
                reaches_new_boundary(test, &test->graphs[direction], loose_end_node(loose_ends[i])))
                return false;
    }
    return true;
}

/* Sorts the `count` loose ends of one outer component by cluster, and tests each cluster. */
static bool stays_connected_in_each_cluster(split_test *test, uint64_t *loose_ends,
                                            uint32_t count) {
    const qg_subgraph *subgraph = test->parts->subgraph;
    for (uint32_t i = 0; i < count; i++)
        loose_ends[i] =
            qg_key(subgraph->cluster[subgraph->member_of[loose_end_node(loose_ends[i])]],
                   qg_key_index(loose_ends[i]));
    if (!qg_sort(loose_ends, count, subgraph->scratch)) return false;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && qg_key_rank(loose_ends[end]) == qg_key_rank(loose_ends[first])) end++;
        if (!stays_connected(test, loose_ends + first, end - first)) return false;
    }
    return true;
}

/* Applies the first test to every outer component. Returns false if it fails or memory runs out. */
static bool none_is_split(const partition *parts) {
    const qg_subgraph *subgraph = parts->subgraph;
    qg_arena *scratch = subgraph->scratch;
    split_test test = {.parts = parts, .seen = QG_ZEROS(scratch, uint32_t, subgraph->node_count)};
    test.stack = QG_NEW(scratch, uint32_t, subgraph->node_count);
    for (int direction = QG_FORWARD; direction <= QG_BACKWARD; direction++)
        if (!qg_graph_make(&test.graphs[direction], subgraph->node_count, subgraph->edges.items,
                           edge_count(parts), (qg_edge_direction)direction, scratch))
            return false;
    qg_key_list loose_ends = {0};
    if (!qg_graph_components(&test.graphs[QG_FORWARD], &test.local, scratch) ||
        !list_loose_ends(&test, &loose_ends))
        return false;
    /* The loose ends of one component form a run in the sorted list. */
    for (uint32_t first = 0, end = 0; first < loose_ends.count; first = end) {
        const uint32_t number = qg_key_rank(loose_ends.items[first]);
        while (end < loose_ends.count && qg_key_rank(loose_ends.items[end]) == number) end++;
        if (!stays_connected_in_each_cluster(&test, loose_ends.items + first, end - first))
            return false;
    }
    return true;
}

/* ---- Showing that no outer components are merged ---- */

/* Returns how many times `key` occurs in a sorted list. */
static uint32_t count_of(const qg_key_list *keys, uint64_t key) {
    return qg_lower_bound(keys->items, keys->count, key + 1) -
           qg_lower_bound(keys->items, keys->count, key);
}

/* Adds an edge between supernodes for each exit that has an arc with no inner end. The list of
 * outer components grows during the loop, so exits are followed transitively: a new link may
 * close a cycle that runs far outside the subgraph. */
static void add_outer_edges(partition *parts, const qg_key_list *old_exits, qg_key_list *edges) {
    const qg_component_table *sccs = &parts->connectivity->sccs;
    for (uint32_t i = 0; i < parts->outer_components.count && !parts->subgraph->scratch->failed;
         i++) {
        const uint32_t from = parts->outer_components.items[i];
        const qg_scc_exit_list exits = qg_exits_in(sccs, from);
        for (uint32_t e = 0; e < exits.count; e++) {
            const uint32_t to = exits.to[e], arcs = exits.to[exits.count + e];
            /* A strong component that has no exit and no supernode cannot be on a cycle. */
            if (qg_exits_in(sccs, to).count == 0 &&
                qg_hash_table_get(&parts->supernode_of, to) == QG_NONE)
                continue;
            /* If all of the exit's arcs had an inner end, the subgraph has those that remain. */
            if (arcs == count_of(old_exits, qg_key(from, to))) continue;
            const uint64_t edge = qg_key(parts->subgraph->node_count + i, supernode_for(parts, to));
            (void)QG_APPEND(parts->subgraph->scratch, edges, edge);
        }
    }
}

/* Applies the second test, and leaves the components in `parts->sets`. On entry `edges` holds
 * the edges of the supernodes. Returns false if the test fails or memory runs out. */
static bool none_is_merged(partition *parts, qg_key_list *edges) {
    const qg_subgraph *subgraph = parts->subgraph;
    const uint32_t count = edge_count(parts);
    qg_graph graph;
    if (!QG_RESERVE(subgraph->scratch, edges, count)) return false;
    for (uint32_t e = 0; e < count; e++) edges->items[edges->count++] = subgraph->edges.items[e];
    if (!qg_graph_make(&graph, subgraph->node_count + parts->outer_components.count, edges->items,
                       edges->count, QG_FORWARD, subgraph->scratch) ||
        !qg_graph_components(&graph, &parts->sets, subgraph->scratch))
        return false;
    /* A set takes the number of the supernode in it. A second supernode means a merge. */
    parts->number = QG_NONES(subgraph->scratch, parts->sets.count);
    for (uint32_t i = 0; parts->number && i < parts->outer_components.count; i++) {
        uint32_t *number = &parts->number[parts->sets.of[subgraph->node_count + i]];
        if (*number != QG_NONE) return false;
        *number = parts->outer_components.items[i];
    }
    return parts->number != NULL;
}

/* Fills in a partition whose subgraph, connectivity and kind are set. `old_exits` comes from
 * list_old_exits(). Returns false if the subgraph is too small to decide, or memory runs out. */
static bool find_partition(partition *parts, const qg_key_list *old_exits) {
    const qg_subgraph *subgraph = parts->subgraph;
    qg_key_list edges = {0};
    /* Note each node's old component, and join each boundary node both ways to its supernode. */
    parts->old_number = QG_NEW(subgraph->scratch, uint32_t, subgraph->node_count);
    for (uint32_t node = 0; parts->old_number && node < subgraph->node_count; node++) {
        parts->old_number[node] = old_number_of_island(parts, subgraph->island[node]);
        if (node < subgraph->inner_nodes || parts->old_number[node] == QG_NONE) continue;
        const uint32_t supernode = supernode_for(parts, parts->old_number[node]);
        (void)QG_APPEND(subgraph->scratch, &edges, qg_key(node, supernode));
        (void)QG_APPEND(subgraph->scratch, &edges, qg_key(supernode, node));
    }
    /* With no outer components, there are none that could be split. */
    if (subgraph->scratch->failed || (parts->outer_components.count > 0 && !none_is_split(parts)))
        return false;
    if (parts->kind == STRONG_COMPONENTS) add_outer_edges(parts, old_exits, &edges);
    return !subgraph->scratch->failed && none_is_merged(parts, &edges);
}

/* ---- Numbering and storing the components ---- */

/* An inner node is unmasked exactly if its bounds are not empty. */
static bool is_live(const qg_subgraph *subgraph, uint32_t inner_node) {
    return subgraph->bounds[inner_node].low_x <= subgraph->bounds[inner_node].high_x;
}

static uint32_t number_of(const partition *parts, uint32_t node) {
    return parts->number[parts->sets.of[node]];
}

static bool is_taken(const partition *parts, const qg_hash_table *taken, uint32_t number) {
    return qg_hash_table_get(&parts->supernode_of, number) != QG_NONE ||
           qg_hash_table_get(taken, number) != QG_NONE;
}

/* Gives sets the numbers that their nodes had before. Where several sets could take one number,
 * or one set several numbers, the larger overlap wins, so that few nodes change their number. */
static bool reuse_old_numbers(partition *parts, qg_hash_table *taken) {
    qg_arena *scratch = parts->subgraph->scratch;
    qg_hash_table size_before = {0};
    qg_key_list candidates = {0};
    for (uint32_t node = 0; node < parts->subgraph->inner_nodes; node++) {
        if (parts->old_number[node] == QG_NONE || number_of(parts, node) != QG_NONE) continue;
        /* Estimate the overlap as the lesser of the old component's nodes so far and the set's
         * size. A missing entry is QG_NONE, which wraps round to 0 when 1 is added. */
        const uint32_t size = qg_hash_table_get(&size_before, parts->old_number[node]) + 1;
        const uint32_t now = parts->sets.size[parts->sets.of[node]];
        if (!qg_hash_table_set(&size_before, parts->old_number[node], size, scratch) ||
            !QG_APPEND(scratch, &candidates, qg_key(~(size < now ? size : now), node)))
            return false;
    }
    /* The keys hold the complement of the overlap, so the largest overlap sorts first. */
    if (!qg_sort(candidates.items, candidates.count, scratch)) return false;
    for (uint32_t i = 0; i < candidates.count; i++) {
        const uint32_t node = qg_key_index(candidates.items[i]), number = parts->old_number[node];
        if (number_of(parts, node) != QG_NONE || is_taken(parts, taken, number)) continue;
        parts->number[parts->sets.of[node]] = number;
        if (!qg_hash_table_set(taken, number, 1, scratch)) return false;
    }
    return true;
}

/* Lists the numbers that the inner part had, and that no set has now. */
static bool list_unused(const partition *parts, qg_hash_table *taken, qg_index_list *unused) {
    const qg_subgraph *subgraph = parts->subgraph;
    for (uint32_t m = 0; m < subgraph->inner_members; m++) {
        const qg_tile_instance *old = subgraph->members.items[m].before;
        for (uint32_t piece = 0; old && piece < old->tile->piece_count; piece++) {
            if (old->mask[piece] != QG_LIVE) continue;
            const uint32_t number = old_number_of_island(parts, old->island[piece]);
            if (is_taken(parts, taken, number)) continue;
            if (!qg_hash_table_set(taken, number, 1, subgraph->scratch) ||
                !QG_APPEND(subgraph->scratch, unused, number))
                return false;
        }
    }
    return true;
}

/* Gives every set of unmasked nodes a number. */
static bool number_sets(partition *parts, qg_component_table *table) {
    const qg_subgraph *subgraph = parts->subgraph;
    qg_cow_transaction *transaction = subgraph->edit->transaction;
    qg_hash_table taken = {0};
    qg_index_list unused = {0};
    /* Prefer a set's own old number, then one that has just fallen out of use, then a new one. */
    if (!reuse_old_numbers(parts, &taken) || !list_unused(parts, &taken, &unused)) return false;
    for (uint32_t node = 0; node < subgraph->inner_nodes; node++) {
        uint32_t *number = &parts->number[parts->sets.of[node]];
        if (*number != QG_NONE || !is_live(subgraph, node)) continue;
        *number = unused.count > 0 ? unused.items[--unused.count]
                                   : qg_component_table_allocate(table, transaction);
        if (*number == QG_NONE) return false;
    }
    /* The numbers that are left over belonged to components that no longer exist. */
    while (unused.count > 0)
        if (!qg_component_table_free(table, unused.items[--unused.count], transaction))
            return false;
    return true;
}

/* Writes each set's bounds to its record, and its strong component too if `sccs` is not NULL. */
static bool store_sets(const partition *parts, const partition *sccs, qg_component_table *table) {
    const qg_subgraph *subgraph = parts->subgraph;
    qg_bounds *bounds = QG_NEW(subgraph->scratch, qg_bounds, parts->sets.count);
    if (!bounds) return false;
    for (uint32_t set = 0; set < parts->sets.count; set++) bounds[set] = QG_NO_BOUNDS;
    /* An outer component starts from its old bounds. Shrinking them would need all of its
     * pieces. */
    for (uint32_t i = 0; i < parts->outer_components.count; i++)
        bounds[parts->sets.of[subgraph->node_count + i]] =
            qg_component_at(table, parts->outer_components.items[i])->bounds;
    for (uint32_t node = 0; node < subgraph->inner_nodes; node++)
        bounds[parts->sets.of[node]] =
            qg_bounds_join(bounds[parts->sets.of[node]], subgraph->bounds[node]);
    for (uint32_t node = 0; node < subgraph->inner_nodes; node++)
        if (is_live(subgraph, node) &&
            !qg_component_table_set(table, number_of(parts, node), bounds[parts->sets.of[node]],
                                    sccs ? number_of(sccs, node) : QG_NONE,
                                    subgraph->edit->transaction))
            return false;
    return true;
}

/* Writes the new island numbers to the tile instances, and copies only those in which one
 * differs. */
static bool store_piece_islands(const partition *islands) {
    const qg_subgraph *subgraph = islands->subgraph;
    for (uint32_t m = 0; m < subgraph->inner_members; m++) {
        const qg_subgraph_tile *member = &subgraph->members.items[m];
        for (uint32_t piece = 0; member->instance && piece < member->instance->tile->piece_count;
             piece++) {
            const uint32_t node = member->first_node + piece;
            if (!is_live(subgraph, node) || number_of(islands, node) == islands->old_number[node])
                continue;
            qg_tile_instance *instance = qg_map_edit_instance(subgraph->edit, member->address);
            if (!instance) return false;
            instance->island[piece] = number_of(islands, node);
        }
    }
    return true;
}

/* Lists a sorted qg_key(from, to) of strong components for each arc that ran between two of them
 * before the edit, and had an inner end. */
static bool list_old_exits(const partition *sccs, qg_key_list *keys) {
    const qg_subgraph *subgraph = sccs->subgraph;
    for (uint32_t i = subgraph->old_portal_count; i < subgraph->old_edges.count; i++) {
        const uint32_t from = old_number_of_island(sccs, subgraph->old_edges.items[i].from_island);
        const uint32_t to = old_number_of_island(sccs, subgraph->old_edges.items[i].to_island);
        if (from != to && !QG_APPEND(subgraph->scratch, keys, qg_key(from, to))) return false;
    }
    return qg_sort(keys->items, keys->count, subgraph->scratch);
}

/* Makes the same list for the map after the edit, with the new numbers. */
static bool list_new_exits(const partition *sccs, qg_key_list *keys) {
    const qg_subgraph *subgraph = sccs->subgraph;
    for (uint32_t i = subgraph->portal_count; i < subgraph->edges.count; i++) {
        const uint32_t tail = qg_key_rank(subgraph->edges.items[i]);
        const uint32_t head = qg_key_index(subgraph->edges.items[i]);
        if (tail >= subgraph->inner_nodes && head >= subgraph->inner_nodes) continue;
        const uint32_t from = number_of(sccs, tail), to = number_of(sccs, head);
        if (from != to && !QG_APPEND(subgraph->scratch, keys, qg_key(from, to))) return false;
    }
    return qg_sort(keys->items, keys->count, subgraph->scratch);
}

/* Numbers both partitions and writes them to the connectivity. The strong components are
 * numbered first, because that reads their old numbers from the islands' records. */
static bool store_partitions(qg_connectivity *connectivity, partition *islands, partition *sccs,
                             const qg_key_list *old_exits) {
    qg_key_list new_exits = {0};
    return number_sets(sccs, &connectivity->sccs) && number_sets(islands, &connectivity->islands) &&
           store_sets(sccs, NULL, &connectivity->sccs) &&
           store_sets(islands, sccs, &connectivity->islands) && store_piece_islands(islands) &&
           list_new_exits(sccs, &new_exits) &&
           qg_component_table_update_exits(&connectivity->sccs, old_exits, &new_exits,
                                           islands->subgraph->edit->transaction);
}

bool qg_update_components(qg_connectivity *connectivity, qg_map_edit *edit) {
    qg_arena *scratch = edit->transaction->scratch;
    const qg_arena_mark mark = qg_arena_get_mark(scratch);
    /* Try 0, 1, 3, 7, ... rings. A subgraph of the whole map has no outer components and always
     * passes, so the loop ends. Nothing is written until both partitions have passed. */
    for (uint32_t rings = 0; !scratch->failed; rings = 2 * rings + 1) {
        qg_subgraph subgraph;
        qg_key_list old_exits = {0};
        partition islands = {.subgraph = &subgraph, .connectivity = connectivity, .kind = ISLANDS};
        partition sccs = {
            .subgraph = &subgraph, .connectivity = connectivity, .kind = STRONG_COMPONENTS};
        if (qg_subgraph_make(&subgraph, edit, rings) && list_old_exits(&sccs, &old_exits) &&
            find_partition(&islands, &old_exits) && find_partition(&sccs, &old_exits))
            return store_partitions(connectivity, &islands, &sccs, &old_exits);
        qg_arena_rewind(scratch, mark);
    }
    return false;
}
