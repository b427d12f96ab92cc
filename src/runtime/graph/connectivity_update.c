/* connectivity_update.c: islands and strong components after a change. The patch around it
 * (subgraph.h) doubles until it can tell them (local_components.h), so the cost follows how far the
 * change is felt: a crate is settled next door, and only a cut between two large lands looks at the
 * whole map. Groups keep their numbers where they can, because every number that changes is a tile
 * instance or a page to copy. */
#include "runtime/graph/local_components.h"

#include "base/sort.h"

static bool is_live(const qg_patch *patch, uint32_t inner_node) {
    return patch->bounds[inner_node].low_x <= patch->bounds[inner_node].high_x;
}

static uint32_t number_of(const qg_grouping *g, uint32_t node) {
    return g->number[g->sets.of[node]];
}

static bool is_taken(const qg_grouping *g, const qg_hash_table *taken, uint32_t number) {
    return qg_hash_table_get(&g->anchor_of, number) != QG_NONE ||
           qg_hash_table_get(taken, number) != QG_NONE;
}

/* Gives sets the numbers that their nodes had, the largest first. */
static bool keep_numbers(qg_grouping *g, qg_hash_table *taken) {
    qg_arena *scratch = g->patch->scratch;
    qg_hash_table size_before = {0};
    qg_key_list claims = {0};
    for (uint32_t node = 0; node < g->patch->inner_nodes; node++) {
        if (g->was[node] == QG_NONE || number_of(g, node) != QG_NONE) continue;
        const uint32_t size = qg_hash_table_get(&size_before, g->was[node]) + 1; /* from 0 */
        const uint32_t now = g->sets.size[g->sets.of[node]];
        if (!qg_hash_table_set(&size_before, g->was[node], size, scratch) ||
            !QG_APPEND(scratch, &claims, qg_key(~(size < now ? size : now), node)))
            return false;
    }
    if (!qg_sort(claims.items, claims.count, scratch)) return false;
    for (uint32_t i = 0; i < claims.count; i++) {
        const uint32_t node = qg_key_index(claims.items[i]), number = g->was[node];
        if (number_of(g, node) != QG_NONE || is_taken(g, taken, number)) continue;
        g->number[g->sets.of[node]] = number;
        if (!qg_hash_table_set(taken, number, 1, scratch)) return false;
    }
    return true;
}

/* Lists the numbers that the inner part had, and that no set has now. */
static bool list_unused(const qg_grouping *g, qg_hash_table *taken, qg_index_list *unused) {
    const qg_patch *patch = g->patch;
    for (uint32_t m = 0; m < patch->inner_members; m++) {
        const qg_tile_instance *old = patch->members.items[m].before;
        for (uint32_t piece = 0; old && piece < old->tile->piece_count; piece++) {
            if (old->mask[piece] != QG_LIVE) continue;
            const uint32_t number = qg_group_number(g, old->island[piece]);
            if (is_taken(g, taken, number)) continue;
            if (!qg_hash_table_set(taken, number, 1, patch->scratch) ||
                !QG_APPEND(patch->scratch, unused, number))
                return false;
        }
    }
    return true;
}

/* Gives every set of unmasked nodes a number. */
static bool number_sets(qg_grouping *g, qg_component_table *component_table) {
    const qg_patch *patch = g->patch;
    qg_journal *journal = patch->draft->journal;
    qg_hash_table taken = {0};
    qg_index_list unused = {0};
    if (!keep_numbers(g, &taken) || !list_unused(g, &taken, &unused)) return false;
    for (uint32_t node = 0; node < patch->inner_nodes; node++) {
        uint32_t *number = &g->number[g->sets.of[node]];
        if (*number != QG_NONE || !is_live(patch, node)) continue;
        *number = unused.count > 0 ? unused.items[--unused.count]
                                   : qg_component_table_take(component_table, journal);
        if (*number == QG_NONE) return false;
    }
    while (unused.count > 0)
        if (!qg_component_table_vacate(component_table, unused.items[--unused.count], journal))
            return false;
    return true;
}

/* Writes each set's bounds, and its strong component if `sccs` is not NULL. */
static bool record_sets(const qg_grouping *g, const qg_grouping *sccs,
                        qg_component_table *component_table) {
    const qg_patch *patch = g->patch;
    qg_bounds *bounds = QG_NEW(patch->scratch, qg_bounds, g->sets.count);
    if (!bounds) return false;
    for (uint32_t set = 0; set < g->sets.count; set++) bounds[set] = QG_NO_BOUNDS;
    for (uint32_t i = 0; i < g->anchored.count; i++)
        bounds[g->sets.of[patch->node_count + i]] =
            qg_group_of(component_table, g->anchored.items[i])->bounds;
    for (uint32_t node = 0; node < patch->inner_nodes; node++)
        bounds[g->sets.of[node]] = qg_bounds_join(bounds[g->sets.of[node]], patch->bounds[node]);
    for (uint32_t node = 0; node < patch->inner_nodes; node++)
        if (is_live(patch, node) &&
            !qg_component_table_set(component_table, number_of(g, node), bounds[g->sets.of[node]],
                                    sccs ? number_of(sccs, node) : QG_NONE, patch->draft->journal))
            return false;
    return true;
}

static bool record_pieces(const qg_grouping *islands) {
    const qg_patch *patch = islands->patch;
    for (uint32_t m = 0; m < patch->inner_members; m++) {
        const qg_member *member = &patch->members.items[m];
        for (uint32_t piece = 0; member->instance && piece < member->instance->tile->piece_count;
             piece++) {
            const uint32_t node = member->first_node + piece;
            if (!is_live(patch, node) || number_of(islands, node) == islands->was[node]) continue;
            qg_tile_instance *instance = qg_map_edit_instance(patch->draft, member->address);
            if (!instance) return false;
            instance->island[piece] = number_of(islands, node);
        }
    }
    return true;
}

/* These two list the arcs between strong components that have an inner end, before the change and
 * after. */
static bool list_old_exits(const qg_grouping *sccs, qg_key_list *keys) {
    const qg_patch *patch = sccs->patch;
    for (uint32_t i = patch->old_portal_count; i < patch->old_edges.count; i++) {
        const uint32_t from = qg_group_number(sccs, patch->old_edges.items[i].from_island);
        const uint32_t to = qg_group_number(sccs, patch->old_edges.items[i].to_island);
        if (from != to && !QG_APPEND(patch->scratch, keys, qg_key(from, to))) return false;
    }
    return qg_sort(keys->items, keys->count, patch->scratch);
}

static bool list_new_exits(const qg_grouping *sccs, qg_key_list *keys) {
    const qg_patch *patch = sccs->patch;
    for (uint32_t i = patch->portal_count; i < patch->edges.count; i++) {
        const uint32_t tail = qg_key_rank(patch->edges.items[i]);
        const uint32_t head = qg_key_index(patch->edges.items[i]);
        if (tail >= patch->inner_nodes && head >= patch->inner_nodes) continue;
        const uint32_t from = number_of(sccs, tail), to = number_of(sccs, head);
        if (from != to && !QG_APPEND(patch->scratch, keys, qg_key(from, to))) return false;
    }
    return qg_sort(keys->items, keys->count, patch->scratch);
}

/* The strong components are numbered first, while the islands still say what theirs were. */
static bool record(qg_connectivity *connectivity, qg_grouping *islands, qg_grouping *sccs,
                   const qg_key_list *gone) {
    qg_key_list come = {0};
    return number_sets(sccs, &connectivity->sccs) && number_sets(islands, &connectivity->islands) &&
           record_sets(sccs, NULL, &connectivity->sccs) &&
           record_sets(islands, sccs, &connectivity->islands) && record_pieces(islands) &&
           list_new_exits(sccs, &come) &&
           qg_component_table_count_exits(&connectivity->sccs, gone, &come,
                                          islands->patch->draft->journal);
}

bool qg_regroup(qg_connectivity *connectivity, qg_map_edit *draft) {
    qg_arena *scratch = draft->journal->scratch;
    const qg_arena_mark mark = qg_arena_here(scratch);
    for (uint32_t rings = 0; !scratch->failed; rings = 2 * rings + 1) {
        qg_patch patch;
        qg_key_list gone = {0};
        qg_grouping islands = {.patch = &patch, .connectivity = connectivity, .tier = QG_ISLANDS};
        qg_grouping sccs = {.patch = &patch, .connectivity = connectivity, .tier = QG_SCCS};
        if (qg_patch_make(&patch, draft, rings) && list_old_exits(&sccs, &gone) &&
            qg_find_groups(&islands, &gone) && qg_find_groups(&sccs, &gone))
            return record(connectivity, &islands, &sccs, &gone);
        qg_arena_rewind(scratch, mark);
    }
    return false;
}
