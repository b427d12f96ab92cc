/* graph_search.c: the search that graph_search.h explains. Costs are floats, so that the passes
 * over a tile's exits compile to vector instructions. They only choose the route, whose cost is
 * worked out afresh. */
#include "runtime/path/graph_search.h"

#include <string.h>

/* A path costs at most this many times the cheapest way through the exits. */
#define HEURISTIC_WEIGHT 1.018

/* These are in cells of walking. The exits of a group that are within the first of its best are
 * expanded with it. An exit is expanded again only if a new way to it saves the second. */
#define BATCH_WINDOW 96.0
#define MIN_REOPEN_GAIN 2.0

/* The last leg stays in one tile, so shortcuts farther than this from a goal cannot matter to it.
 */
#define LAST_LEG_HORIZON (2.0 * QG_TILE_CELLS)

#if defined(__GNUC__)
#define QG_PREFETCH(address) __builtin_prefetch(address)
#else
#define QG_PREFETCH(address) ((void)(address))
#endif

/* Beyond a cost of this many cells of walking, floats can no longer tell one way from another. */
#define MAX_PRECISE_COST 1e7

enum { MAX_BATCH = 32, CACHE_LINE = 64 };

/* ---- The state of a tile's exits ---- */

/* Lowers the heuristic of a tile's exits to the bound that one disc gives. */
static void apply_disc(float *restrict heuristic, const qg_tile_visit *visit, qg_goal_disc disc,
                       double rate) {
    const qg_point origin = qg_tile_point(visit->instance->tile, 0, 0);
    const float *to_x = visit->tile->to_x, *to_z = visit->tile->to_z;
    const float x = (float)(disc.centre.x - origin.x), z = (float)(disc.centre.z - origin.z);
    const float radius = (float)disc.radius, rest = (float)(HEURISTIC_WEIGHT * disc.rest);
    const float weight = (float)(HEURISTIC_WEIGHT * rate);
    const uint32_t count = visit->tile->row_length & ~(QG_ROW_LANES - 1U);
    for (uint32_t i = 0; i < count; i++) {
        const float dx = to_x[i] - x, dz = to_z[i] - z, outside = sqrtf(dx * dx + dz * dz) - radius;
        const float bound = rest + weight * (outside + fabsf(outside)) * 0.5f;
        heuristic[i] = bound < heuristic[i] ? bound : heuristic[i];
    }
}

/* Writes the heuristic of a tile's exits, from the discs that may be the best for any of them. */
static void set_heuristic(const qg_goal_discs *discs, const qg_tile_visit *visit,
                          float *heuristic) {
    const qg_shortcut *first = discs->list.items, *end = first + discs->list.count;
    const int half = QG_TILE_CELLS * QG_SUBCELLS / 2;
    const qg_point centre = qg_tile_point(visit->instance->tile, half, half);
    double reach2 = 0, best = HUGE_VAL;
    for (uint32_t i = 0; i < visit->tile->row_length; i++)
        heuristic[i] = (float)(HEURISTIC_WEIGHT * discs->cap);
    if (discs->list.count == 1) {
        apply_disc(heuristic, visit, first->entrance, discs->rate);
        return;
    }
    for (uint32_t i = 0; i < visit->tile->exit_count; i++) {
        const double x = visit->tile->to_x[i] - QG_TILE_CELLS / 2.0,
                     z = visit->tile->to_z[i] - QG_TILE_CELLS / 2.0;
        reach2 = qg_fmax(reach2, x * x + z * z);
    }
    /* Between the centre and an exit, one disc's bound can fall and another's rise by `reach`. */
    const double margin = 2 * discs->rate * sqrt(reach2);
    for (const qg_shortcut *s = first; s < end && s->entrance.rest <= best + margin; s++) {
        const double bound = qg_disc_bound(&s->entrance, discs->rate, centre, 0);
        if (bound <= best + margin) apply_disc(heuristic, visit, s->entrance, discs->rate);
        best = qg_fmin(best, bound);
    }
}

/* Returns the visit to the tile of polygon `id`, with the state of its exits set up, or QG_NONE if
 * memory runs out. */
static uint32_t enter_tile(qg_graph_search *state, uint32_t id) {
    const uint32_t index = qg_visit_tile(state->graph, id);
    if (index == QG_NONE) return QG_NONE;
    qg_tile_visit *visit = &state->graph->visits.items[index];
    if (visit->first_vertex != QG_NONE) return index;
    qg_arena *memory = state->graph->memory;
    /* The one extra gives the lists memory even if the tile has no exits. */
    const uint32_t count = visit->tile->row_length, first = state->cost.count;
    if (!QG_RESERVE(memory, &state->cost, count + 1) ||
        !QG_RESERVE(memory, &state->parent, count + 1) ||
        !QG_RESERVE(memory, &state->priority, count + 1) ||
        !QG_RESERVE(memory, &state->heuristic, count + 1) ||
        !QG_RESERVE(memory, &state->queued, visit->tile->group_count))
        return QG_NONE;
    visit->first_vertex = first;
    visit->first_group = state->queued.count;
    state->cost.count = state->parent.count = first + count;
    state->priority.count = state->heuristic.count = first + count;
    for (size_t i = first; i < first + count; i++) {
        state->cost.items[i] = state->priority.items[i] = INFINITY;
        state->parent.items[i] = QG_NONE;
    }
    for (uint32_t i = 0; i < visit->tile->group_count; i++)
        state->queued.items[state->queued.count++] = INFINITY;
    set_heuristic(state->discs, visit, state->heuristic.items + first);
    return index;
}

/* Queues a group under the priority of its best open exit, unless it is queued so already. */
static inline void queue_group(qg_graph_search *state, uint32_t index, uint32_t group) {
    const qg_tile_visit *visit = &state->graph->visits.items[index];
    const qg_exit_group *groups = visit->tile->groups;
    const float *priority = state->priority.items + visit->first_vertex;
    float best = INFINITY, *queued = &state->queued.items[visit->first_group + group];
    for (uint32_t i = groups[group].first_exit; i < groups[group + 1].first_exit; i++)
        best = priority[i] < best ? priority[i] : best;
    if (best >= *queued || !QG_RESERVE(state->graph->memory, &state->open_list.heap, 1)) return;
    *queued = best;
    qg_open_list_push(&state->open_list, (qg_search_task){best, index, group});
    /* A search waits mostly for memory, so it asks early for what expanding the group will read. */
    QG_PREFETCH(&visit->tile->row_keys[groups[group].first_exit]);
    QG_PREFETCH(&qg_instance_of(state->graph->filter->access.map, groups[group].first_id)->blocks);
}

static void queue_groups(qg_graph_search *state, uint32_t index) {
    for (uint32_t i = 0; i < state->graph->visits.items[index].tile->group_count; i++)
        queue_group(state, index, i);
}

/* ---- Expanding ---- */

/* Offers each exit of a tile the cost `base` plus its entry in a row. It is written with no
 * branch, so that it vectorizes. */
static void relax(float *restrict costs, float *restrict priorities, uint32_t *restrict parents,
                  const float *restrict heuristic, const float *restrict row, size_t count,
                  float base, uint32_t node) {
    for (size_t i = 0; i < count / QG_ROW_LANES * QG_ROW_LANES; i++) {
        const float cost = base + row[i], old = costs[i], priority = cost + heuristic[i];
        const uint32_t is_better = 0U - (cost < old);
        uint32_t new_bits, old_bits;
        memcpy(&new_bits, &priority, sizeof new_bits);
        memcpy(&old_bits, &priorities[i], sizeof old_bits);
        old_bits ^= (old_bits ^ new_bits) & is_better;
        memcpy(&priorities[i], &old_bits, sizeof old_bits);
        parents[i] ^= (parents[i] ^ node) & is_better;
        costs[i] = cost < old ? cost : old;
    }
}

/* Makes a node of an entrance, which costs `cost` to reach, and relaxes the edges in its row. */
static void expand(qg_graph_search *state, qg_graph_node node, const qg_tile_visit *into,
                   const qg_cost_row *row, float cost) {
    if (!QG_APPEND(state->graph->memory, &state->nodes, node)) return;
    const uint32_t first = into->first_vertex;
    relax(state->cost.items + first, state->priority.items + first, state->parent.items + first,
          state->heuristic.items + first, row->costs, into->tile->row_length, cost,
          state->nodes.count - 1);
    if (!into->has_target) return;
    const qg_place place = node.exit == QG_NONE
                               ? state->search->start
                               : qg_entrance_of(&state->graph->visits.items[node.visit], node.exit);
    if (QG_APPEND(state->graph->memory, &state->roots,
                  qg_key(state->search->nodes.count, state->nodes.count - 1)))
        qg_search_add_root(state->search, place, cost);
}

/* Expands one exit of visit `from`, which leads into visit `to`. */
static void expand_exit(qg_graph_search *state, uint32_t from, uint32_t exit, uint32_t to) {
    const qg_tile_visit *visits = state->graph->visits.items;
    const uint32_t vertex = visits[from].first_vertex + exit;
    const float cost = state->cost.items[vertex];
    const float to_beat = cost - (float)(MIN_REOPEN_GAIN * state->discs->rate);
    state->cost.items[vertex] = to_beat;
    state->priority.items[vertex] = INFINITY;
    const qg_cost_row *row = qg_row_beyond(state->graph, from, exit, to);
    if (!row) {
        state->gave_up = true;
        return;
    }
    expand(state, (qg_graph_node){from, exit, state->parent.items[vertex]}, &visits[to], row, cost);
    /* Turning straight back over the seam gains nothing, unless a cheaper way comes to that exit.
     */
    if (row->way_back == QG_NONE) return;
    const uint32_t way_back = visits[to].first_vertex + row->way_back;
    if (state->cost.items[way_back] < to_beat) return;
    state->cost.items[way_back] = to_beat;
    state->priority.items[way_back] = INFINITY;
}

/* Lists in `batch` the exits of a group whose priority is at most `limit`, as many as fit, and
 * starts to load their rows. Returns how many there are. */
static uint32_t choose_batch(const qg_graph_search *state, const qg_tile_visit *from,
                             const qg_exit_group *group, const qg_graph_tile *to, float limit,
                             uint32_t batch[MAX_BATCH]) {
    const float *priority = state->priority.items + from->first_vertex;
    uint32_t count = 0;
    for (uint32_t i = group[0].first_exit; i < group[1].first_exit && count < MAX_BATCH; i++) {
        batch[count] = i;
        count += priority[i] <= limit;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t key = from->tile->row_keys[batch[i]];
        const char *row = qg_atomic_load_pointer(&to->entry.rows[key & to->entry.row_mask]);
        for (size_t at = 0; row && at < sizeof(qg_cost_row) + to->row_length * sizeof(float);
             at += CACHE_LINE)
            QG_PREFETCH(row + at);
    }
    return count;
}

uint32_t qg_graph_search_advance(qg_graph_search *state) {
    const qg_search_task task = qg_open_list_pop(&state->open_list);
    const qg_tile_visit from = state->graph->visits.items[task.node];
    float *queued = &state->queued.items[from.first_group + task.kind];
    /* If the group has been queued again under a better priority, this entry is out of date. */
    if (*queued != (float)task.estimate) return 0;
    *queued = INFINITY;
    state->gave_up |= task.estimate > MAX_PRECISE_COST * state->discs->rate;
    const qg_exit_group *group = &from.tile->groups[task.kind];
    const uint32_t to = enter_tile(state, group->first_id);
    if (to == QG_NONE) return 0;
    const float limit = (float)(task.estimate + BATCH_WINDOW * state->discs->rate);
    uint32_t batch[MAX_BATCH] = {0};
    const uint32_t steps =
        choose_batch(state, &from, group, state->graph->visits.items[to].tile, limit, batch);
    for (uint32_t i = 0; i < steps; i++) expand_exit(state, task.node, batch[i], to);
    queue_group(state, task.node, task.kind);
    if (steps == 0) return 0;
    queue_groups(state, to);
    return state->graph->visits.items[to].has_target ? steps + qg_search_drain(state->search)
                                                     : steps;
}

uint32_t qg_graph_search_start(qg_graph_search *state) {
    qg_search *search = state->search;
    qg_tile_graph *graph = state->graph;
    state->cost.count = state->priority.count = state->heuristic.count = 0;
    state->parent.count = state->queued.count = state->open_list.heap.count = 0;
    state->nodes.count = state->roots.count = state->start_row.count = 0;
    qg_search_restart(search);
    search->stays_in_tile = true;
    qg_heuristic_choose(&search->heuristic, state->discs, HUGE_VAL,
                        LAST_LEG_HORIZON * state->discs->rate);
    for (uint32_t i = 0; i < search->targets.count; i++) {
        const uint32_t visit = qg_visit_tile(graph, search->targets.items[i].place.id);
        if (visit != QG_NONE) graph->visits.items[visit].has_target = true;
    }
    uint32_t steps = 0;
    const uint32_t first = enter_tile(state, search->start.id);
    const qg_cost_row *row =
        first == QG_NONE ? NULL : qg_compute_row(graph, first, search->start, &steps);
    state->gave_up = !row || !QG_RESERVE(graph->memory, &state->start_row, row->header.size);
    if (state->gave_up) return steps;
    memcpy(state->start_row.items, row, row->header.size);
    expand(state, (qg_graph_node){first, QG_NONE, QG_NONE}, &graph->visits.items[first], row, 0);
    queue_groups(state, first);
    return steps + qg_search_drain(search);
}

bool qg_graph_search_is_done(const qg_graph_search *state) {
    if (state->gave_up || state->open_list.heap.count == 0) return true;
    const double lowest = qg_open_list_min(&state->open_list);
    return lowest >= state->search->best_end.cost ||
           lowest > HEURISTIC_WEIGHT * state->search->filter.max_cost;
}

/* ---- Reading the route ---- */

/* Lists the nodes from the root of the last leg back to the start. */
static bool list_chain(qg_graph_search *state) {
    const qg_search_node *leg = state->search->nodes.items;
    uint32_t root = state->search->best_end.node;
    while (leg[root].parent != QG_NONE) root = leg[root].parent;
    const uint32_t found = qg_lower_bound(state->roots.items, state->roots.count, qg_key(root, 0));
    state->chain.count = 0;
    for (uint32_t i = qg_key_index(state->roots.items[found]); i != QG_NONE;
         i = state->nodes.items[i].parent)
        if (!QG_APPEND(state->graph->memory, &state->chain, i)) return false;
    return true;
}

bool qg_graph_search_read_route(qg_graph_search *state, qg_route *route) {
    qg_tile_graph *graph = state->graph;
    route->polygons.count = route->crossings.count = 0;
    if (!list_chain(state) || !qg_route_read(&state->last_leg, state->search) ||
        !QG_APPEND(graph->memory, &route->polygons, state->search->start.id))
        return false;
    for (uint32_t i = state->chain.count - 1; i > 0 && !graph->memory->failed; i--) {
        const qg_graph_node in = state->nodes.items[state->chain.items[i]];
        const qg_graph_node out = state->nodes.items[state->chain.items[i - 1]];
        const qg_cost_row *row = in.exit == QG_NONE
                                     ? (const qg_cost_row *)state->start_row.items
                                     : qg_row_beyond(graph, in.visit, in.exit, out.visit);
        if (row) qg_extend_route(graph, out.visit, row, out.exit, route);
    }
    route->start = state->search->start.at;
    qg_route_join(route, &state->last_leg, graph->memory);
    return !graph->memory->failed;
}
