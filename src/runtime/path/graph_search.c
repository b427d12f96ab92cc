/* graph_search.c: the search of graph_search.h. */
#include "runtime/path/graph_search.h"

#include <string.h>

/* The first attempt's path costs at most this many times the cheapest way through the exits. */
#define HEURISTIC_WEIGHT 1.018

/* That attempt ends when a path would cost more than this many times the bound at the start. */
#define SLIGHT_DETOUR 1.07

/* It expands an exit again only if a new way to it saves a walk of this many cells. */
#define MIN_REOPEN_GAIN 2.0

/* Every edge pays a tie-breaking cost, which is this part of the bound at the start, and this part
 * of the cost so far. That is too little to matter to a path, but more than floats can be wrong by,
 * so the priorities of the exact search rise strictly along every edge. */
#define TIE_BREAK_PART 1e-5f

/* The last leg stays in one tile, so shortcuts farther than this from a goal cannot matter to it.
 */
#define LAST_LEG_HORIZON (2.0 * QG_TILE_CELLS)

/* Beyond a cost of this many cells of walking, floats can no longer tell one way from another. */
#define MAX_PRECISE_COST 1e6

/* Rows are loaded early for the exits whose priority is within this many cells of the lowest. */
#define FETCH_WINDOW 128.0

#if defined(__GNUC__)
#define QG_PREFETCH(address) __builtin_prefetch(address)
#else
#define QG_PREFETCH(address) ((void)(address))
#endif

enum { CACHE_LINE = 64 };

/* ---- The heuristic ---- */

/* Lowers the heuristic of a tile's exits to the bound that one disc gives. */
static void apply_disc(float *restrict heuristic, const qg_tile_visit *visit, qg_goal_disc disc,
                       double rate, double weight) {
    const qg_point origin = qg_tile_point(visit->instance->tile, 0, 0);
    const float *to_x = visit->tile->to_x, *to_z = visit->tile->to_z;
    const float x = (float)(disc.centre.x - origin.x), z = (float)(disc.centre.z - origin.z);
    const float radius = (float)disc.radius, rest = (float)(weight * disc.rest);
    const float per_cell = (float)(weight * rate);
    const uint32_t count = visit->tile->row_length & ~(QG_ROW_LANES - 1U);
    for (uint32_t i = 0; i < count; i++) {
        const float dx = to_x[i] - x, dz = to_z[i] - z, outside = sqrtf(dx * dx + dz * dz) - radius;
        const float bound = rest + per_cell * (outside + fabsf(outside)) * 0.5f;
        heuristic[i] = bound < heuristic[i] ? bound : heuristic[i];
    }
}

/* Writes the heuristic of a tile's exits, from the discs that may be the best for any of them. */
static void apply_discs(float *heuristic, const qg_tile_visit *visit, const qg_goal_discs *discs,
                        double weight) {
    const qg_shortcut *first = discs->list.items, *end = first + discs->list.count;
    const int half = QG_TILE_CELLS * QG_SUBCELLS / 2;
    const qg_point centre = qg_tile_point(visit->instance->tile, half, half);
    double reach2 = 0, best = HUGE_VAL;
    for (uint32_t i = 0; i < visit->tile->row_length; i++)
        heuristic[i] = (float)(weight * discs->cap);
    if (discs->list.count == 1) {
        apply_disc(heuristic, visit, first->entrance, discs->rate, weight);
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
        if (bound <= best + margin) apply_disc(heuristic, visit, s->entrance, discs->rate, weight);
        best = qg_fmin(best, bound);
    }
}

static int16_t greatest_rise(const qg_potentials *from, const qg_potentials *to) {
    int16_t greatest = 0;
    QG_KEEP_LOOP
    for (int k = 0; k < QG_POTENTIALS; k++) {
        const int16_t rise = (int16_t)(to->of[k] - from->of[k]);
        greatest = (int16_t)(rise > greatest ? rise : greatest);
    }
    return greatest;
}

/* Raises the heuristic of a tile's exits to the bound that the landmarks give. */
static void apply_landmarks(float *heuristic, const qg_tile_visit *visit,
                            const qg_graph_search *state) {
    const qg_landmark_table *table = state->landmarks;
    const qg_potentials *potentials =
        table->potentials + qg_landmark_tile_of(table, visit->first_id)->first_exit;
    const float unit = (float)table->unit;
    for (uint32_t i = 0; i < visit->tile->exit_count; i++) {
        int32_t least = INT16_MAX;
        for (uint32_t k = 0; k < state->goal_set_count; k++)
            least = qg_min(least, greatest_rise(&potentials[i], &state->goal_potentials[k]));
        const float bound = unit * (float)least;
        heuristic[i] = bound > heuristic[i] ? bound : heuristic[i];
    }
}

/* Returns the index of a tile's first target. */
static uint32_t first_target_in(const qg_graph_search *state, const qg_tile_visit *visit) {
    return qg_lower_bound(state->targets.items, state->targets.count, qg_key(visit->first_id, 0));
}

/* Returns a lower bound on the last leg from an entrance at `p`, whose row is given. It is infinite
 * if no way within the tile leads to a target. */
static double last_leg_bound(const qg_graph_search *state, const qg_tile_visit *visit,
                             const qg_cost_row *row, qg_point p) {
    const qg_goal_discs *discs = state->discs;
    double by_row = HUGE_VAL, by_discs = discs->cap;
    for (uint32_t i = first_target_in(state, visit); i < state->targets.count; i++) {
        const uint32_t polygon = qg_key_rank(state->targets.items[i]) - visit->first_id;
        if (polygon >= visit->instance->tile->polygon_count) break;
        by_row = qg_fmin(by_row, qg_least_cost_into(row, visit->tile, polygon));
    }
    for (uint32_t i = 0; by_row < HUGE_VAL && i < discs->list.count; i++)
        if (discs->list.items[i].entrance.rest < by_discs)
            by_discs =
                qg_fmin(by_discs, qg_disc_bound(&discs->list.items[i].entrance, discs->rate, p, 0));
    return qg_fmax(by_row, by_discs);
}

/* Lowers `goal` to the potentials with which a path can end by way of any entrance of visit `to`.
 * Returns the steps that this takes. */
static uint32_t lower_goal_potentials(qg_graph_search *state, uint32_t to, qg_potentials *goal) {
    qg_tile_graph *graph = state->graph;
    const qg_landmark_table *table = state->landmarks;
    const qg_landmark_tile *at = qg_landmark_tile_of(table, graph->visits.items[to].first_id);
    for (uint32_t s = at[0].first_source; s < at[1].first_source; s++) {
        const qg_landmark_tile *source = &table->tiles[table->sources[s].tile];
        const uint32_t from = qg_visit_tile(graph, source->first_id);
        if (from == QG_NONE) break;
        const qg_tile_visit *visits = graph->visits.items;
        const qg_exit_group *group = &visits[from].tile->groups[table->sources[s].group];
        for (uint32_t i = group[0].first_exit; i < group[1].first_exit; i++) {
            const qg_cost_row *row = qg_row_beyond(graph, from, i, to);
            if (!row) break;
            const double rest =
                last_leg_bound(state, &visits[to], row, qg_entrance_of(&visits[from], i).at);
            const int32_t rise = (int32_t)qg_fmin(rest / table->unit, INT16_MAX);
            const qg_potentials *entrance = &table->potentials[source->first_exit + i];
            for (int k = 0; k < QG_POTENTIALS; k++)
                goal->of[k] = (int16_t)qg_min(goal->of[k], entrance->of[k] + rise);
        }
    }
    return at[1].first_source - at[0].first_source;
}

/* Sets the goals' potentials, and returns the steps that this takes. */
static uint32_t set_goal_potentials(qg_graph_search *state) {
    uint32_t steps = 0;
    state->goal_set_count = 0;
    for (uint32_t i = 0; i < state->graph->visits.count; i++) {
        const qg_tile_visit *visit = &state->graph->visits.items[i];
        if (!visit->has_target) continue;
        const uint32_t goal = qg_key_index(state->targets.items[first_target_in(state, visit)]);
        for (; state->goal_set_count <= goal % QG_GOAL_SETS; state->goal_set_count++)
            for (int k = 0; k < QG_POTENTIALS; k++)
                state->goal_potentials[state->goal_set_count].of[k] = INT16_MAX;
        steps += lower_goal_potentials(state, i, &state->goal_potentials[goal % QG_GOAL_SETS]);
    }
    return steps;
}

/* ---- The open list ---- */

/* Returns the visit to the tile of polygon `id`, with the state of its exits set up, or QG_NONE if
 * memory runs out. */
static uint32_t enter_tile(qg_graph_search *state, uint32_t id) {
    uint32_t index = qg_find_visit(state->graph, id);
    if (index == QG_NONE && (index = qg_visit_tile(state->graph, id)) == QG_NONE) return QG_NONE;
    qg_tile_visit *visit = &state->graph->visits.items[index];
    if (visit->first_vertex != QG_NONE) return index;
    qg_arena *memory = state->graph->memory;
    /* The one extra gives the lists memory even if the tile has no exits. */
    const uint32_t count = visit->tile->row_length, first = state->cost.count;
    if (!QG_RESERVE(memory, &state->cost, count + 1) ||
        !QG_RESERVE(memory, &state->parent, count + 1) ||
        !QG_RESERVE(memory, &state->priority, count + 1) ||
        !QG_RESERVE(memory, &state->heuristic, count + 1))
        return QG_NONE;
    visit->first_vertex = first;
    visit->heap_slot = QG_NONE;
    state->cost.count = state->parent.count = first + count;
    state->priority.count = state->heuristic.count = first + count;
    float *costs = state->cost.items + first, *priorities = state->priority.items + first;
    for (size_t i = 0; i < (size_t)count / QG_ROW_LANES * QG_ROW_LANES; i++) costs[i] = INFINITY;
    memcpy(priorities, costs, count * sizeof *costs);
    memset(state->parent.items + first, 0, count * sizeof(uint32_t));
    apply_discs(state->heuristic.items + first, visit, state->discs,
                state->is_exact ? 1 : HEURISTIC_WEIGHT);
    if (state->landmarks) apply_landmarks(state->heuristic.items + first, visit, state);
    return index;
}

static float lowest_of(const float *priorities, size_t count) {
    float lowest[QG_ROW_LANES] = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (size_t i = 0; i < count; i += QG_ROW_LANES) {
        QG_KEEP_LOOP
        for (size_t k = 0; k < QG_ROW_LANES; k++)
            lowest[k] = priorities[i + k] < lowest[k] ? priorities[i + k] : lowest[k];
    }
    const float a = lowest[0] < lowest[1] ? lowest[0] : lowest[1];
    const float b = lowest[2] < lowest[3] ? lowest[2] : lowest[3];
    return a < b ? a : b;
}

/* The open list is a heap in which a slot has this many children. A tile is in it at most once, and
 * knows its slot. No priority is negative, so the bits of the floats sort as their values do. */
enum { HEAP_CHILDREN = 4 };

static uint64_t heap_key(float priority, uint32_t visit) {
    uint32_t bits;
    memcpy(&bits, &priority, sizeof bits);
    return qg_key(bits, visit);
}

static float lowest_priority(const qg_graph_search *state) {
    if (state->heap.count == 0) return INFINITY;
    const uint32_t bits = qg_key_rank(state->heap.items[0]);
    float priority;
    memcpy(&priority, &bits, sizeof priority);
    return priority;
}

static void put_in_slot(qg_graph_search *state, uint32_t slot, uint64_t key) {
    state->heap.items[slot] = key;
    state->graph->visits.items[qg_key_index(key)].heap_slot = slot;
}

static float priority_of_tile(const qg_graph_search *state, const qg_tile_visit *visit) {
    return lowest_of(state->priority.items + visit->first_vertex, visit->tile->row_length);
}

/* Queues a tile under the priority of its best open exit, unless it is queued as early already. */
static void queue_tile(qg_graph_search *state, uint32_t index) {
    const qg_tile_visit *visit = &state->graph->visits.items[index];
    const float priority = priority_of_tile(state, visit);
    const uint64_t key = heap_key(priority, index);
    uint32_t slot = visit->heap_slot;
    if (slot == QG_NONE) {
        if (priority == INFINITY || !QG_RESERVE(state->graph->memory, &state->heap, 1)) return;
        slot = state->heap.count++;
    } else if (key >= state->heap.items[slot]) {
        return;
    }
    for (uint32_t up; slot > 0 && key < state->heap.items[up = (slot - 1) / HEAP_CHILDREN];
         slot = up)
        put_in_slot(state, slot, state->heap.items[up]);
    put_in_slot(state, slot, key);
}

/* Moves the best tile down the heap, or out of it, now that one of its exits is no longer open. */
static void requeue_best(qg_graph_search *state) {
    const uint64_t *keys = state->heap.items;
    qg_tile_visit *visit = &state->graph->visits.items[qg_key_index(keys[0])];
    const float priority = priority_of_tile(state, visit);
    uint64_t key = heap_key(priority, qg_key_index(keys[0]));
    if (priority == INFINITY) {
        visit->heap_slot = QG_NONE;
        if (--state->heap.count == 0) return;
        key = keys[state->heap.count];
    }
    const uint32_t last = state->heap.count - 1;
    uint32_t slot = 0;
    for (uint32_t first = 1; first <= last; first = HEAP_CHILDREN * slot + 1) {
        uint64_t best = keys[first];
        for (uint32_t k = 1; k < HEAP_CHILDREN; k++) {
            const uint64_t other = keys[first + k < last ? first + k : last];
            best = other < best ? other : best;
        }
        if (key < best) break;
        const uint32_t child = state->graph->visits.items[qg_key_index(best)].heap_slot;
        put_in_slot(state, slot, best);
        slot = child;
    }
    put_in_slot(state, slot, key);
}

static double best_arrival(const qg_graph_search *state) {
    const qg_search_task_list *arrivals = &state->arrivals;
    return arrivals->count > 0 ? arrivals->items[arrivals->count - 1].estimate : HUGE_VAL;
}

/* ---- Expanding ---- */

/* Returns the number by which ties between nodes are broken. */
static uint64_t rank_of(const qg_graph_search *state, uint32_t node) {
    const qg_graph_node *at = &state->nodes.items[node];
    return qg_key(qg_instance_address(state->graph->visits.items[at->visit].instance), at->exit);
}

static qg_place place_of(const qg_graph_search *state, uint32_t node) {
    const qg_graph_node *at = &state->nodes.items[node];
    return at->exit == QG_NONE ? state->search->start
                               : qg_entrance_of(&state->graph->visits.items[at->visit], at->exit);
}

static void add_arrival(qg_graph_search *state, qg_search_task arrival) {
    qg_search_task_list *list = &state->arrivals;
    if (arrival.estimate == HUGE_VAL || !QG_RESERVE(state->graph->memory, list, 1)) return;
    uint32_t i = list->count++;
    for (; i > 0; i--) {
        const qg_search_task other = list->items[i - 1];
        if (other.estimate > arrival.estimate ||
            (other.estimate == arrival.estimate &&
             rank_of(state, other.node) > rank_of(state, arrival.node)))
            break;
        list->items[i] = other;
    }
    list->items[i] = arrival;
}

/* Offers each exit of a tile the cost `base` plus its entry in a row, and returns true if any has
 * just that cost already. It is written with no branch, so that it vectorizes. */
static bool relax(float *restrict costs, float *restrict priorities, uint32_t *restrict parents,
                  const float *restrict heuristic, const float *restrict row, size_t count,
                  float base, uint32_t node) {
    uint32_t has_tie = 0;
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
        has_tie |= (0U - (cost == old)) & (0U - (cost < INFINITY));
    }
    return has_tie != 0;
}

/* Makes a node of an entrance of visit `to`, and relaxes the edges in its row. */
static void expand(qg_graph_search *state, qg_graph_node node, uint32_t to,
                   const qg_cost_row *row) {
    if (!QG_APPEND(state->graph->memory, &state->nodes, node)) return;
    const qg_tile_visit *into = &state->graph->visits.items[to];
    const uint32_t first = into->first_vertex, index = state->nodes.count - 1, back = row->way_back;
    float *costs = state->cost.items + first, *priorities = state->priority.items + first;
    uint32_t *parents = state->parent.items + first;
    const float base = node.cost + (state->tie_break + TIE_BREAK_PART * node.cost);
    /* Turning straight back over the seam gains nothing, unless a cheaper way comes to that exit.
     */
    const bool closes_way_back = back != QG_NONE && base + row->costs[back] <= costs[back];
    if (relax(costs, priorities, parents, state->heuristic.items + first, row->costs,
              into->tile->row_length, base, index))
        for (uint32_t i = 0; i < into->tile->exit_count; i++)
            if (base + row->costs[i] == costs[i] &&
                rank_of(state, index) < rank_of(state, parents[i]))
                parents[i] = index;
    if (closes_way_back) priorities[back] = INFINITY;
    queue_tile(state, to);
    if (into->has_target)
        add_arrival(state, (qg_search_task){
                               base + last_leg_bound(state, into, row, place_of(state, index).at),
                               index, 0});
}

/* A search waits mostly for memory. So on first leaving a tile by some group, it starts to load the
 * rows beyond all the open exits of that group. */
static void fetch_rows(const qg_graph_search *state, qg_tile_visit *from,
                       const qg_exit_group *group, const qg_graph_tile *to, float limit) {
    const uint32_t bit = 1U << (group - from->tile->groups) % 32;
    if (from->fetched_groups & bit) return;
    from->fetched_groups |= bit;
    const float *priorities = state->priority.items + from->first_vertex;
    for (uint32_t i = group[0].first_exit; i < group[1].first_exit; i++) {
        if (priorities[i] > limit) continue;
        const uint64_t key = from->tile->row_keys[i];
        const char *row = qg_atomic_load_pointer(&to->entry.rows[key & to->entry.row_mask]);
        for (size_t at = 0; row && at < sizeof(qg_cost_row) + to->row_length * sizeof(float);
             at += CACHE_LINE)
            QG_PREFETCH(row + at);
    }
}

/* Returns the index of the last of some priorities that equals `wanted`, or -1. */
static int32_t index_of(const float *priorities, int32_t count, float wanted) {
    int32_t found = 0;
    for (int32_t i = 0; i < count / QG_ROW_LANES * QG_ROW_LANES; i++) {
        const int32_t here = (i + 1) & -(priorities[i] == wanted);
        found = here > found ? here : found;
    }
    return found - 1;
}

/* Expands the best exit of the best tile, and returns its steps. */
static uint32_t expand_best(qg_graph_search *state) {
    const uint32_t index = qg_key_index(state->heap.items[0]);
    const qg_tile_visit *from = &state->graph->visits.items[index];
    const qg_graph_tile *tile = from->tile;
    const float priority = lowest_priority(state);
    float *priorities = state->priority.items + from->first_vertex;
    const int32_t found = index_of(priorities, (int32_t)tile->row_length, priority);
    if (found < 0) {
        /* That exit has since been closed as a way back. */
        requeue_best(state);
        return 0;
    }
    const uint32_t exit = (uint32_t)found, vertex = from->first_vertex + exit;
    const qg_graph_node node = {index, exit, state->parent.items[vertex],
                                state->cost.items[vertex]};
    priorities[exit] = INFINITY;
    if (!state->is_exact)
        state->cost.items[vertex] -= (float)(MIN_REOPEN_GAIN * state->discs->rate);
    const qg_exit_group *group = tile->groups;
    for (uint32_t g = 1; g < tile->group_count; g++) group += tile->groups[g].first_exit <= exit;
    const uint32_t to = enter_tile(state, group->first_id);
    const qg_cost_row *row = to == QG_NONE ? NULL : qg_row_beyond(state->graph, index, exit, to);
    if (!row) {
        state->gave_up = true;
        return 1;
    }
    qg_tile_visit *visits = state->graph->visits.items;
    for (size_t at = 0; at < visits[to].tile->row_length * sizeof(float); at += CACHE_LINE)
        QG_PREFETCH((const char *)row->costs + at);
    fetch_rows(state, &visits[index], group, visits[to].tile,
               priority + (float)(FETCH_WINDOW * state->discs->rate));
    requeue_best(state);
    expand(state, node, to, row);
    return 1;
}

/* Makes a root of the best arrival, and returns the steps of the funnel search from there. */
static uint32_t follow_arrival(qg_graph_search *state) {
    const uint32_t node = state->arrivals.items[--state->arrivals.count].node;
    if (QG_APPEND(state->graph->memory, &state->roots, qg_key(state->search->nodes.count, node)))
        qg_search_add_root(state->search, place_of(state, node), state->nodes.items[node].cost);
    return qg_search_drain(state->search);
}

/* ---- The two attempts ---- */

/* Returns a lower bound on what any path that is not yet known costs, or a weighted one. */
static double lowest_estimate(const qg_graph_search *state) {
    return qg_fmin(lowest_priority(state), best_arrival(state));
}

static double first_attempt_limit(const qg_graph_search *state) {
    return SLIGHT_DETOUR * state->discs->from_start;
}

/* Begins an attempt, and returns its steps. */
static uint32_t begin_attempt(qg_graph_search *state, bool is_exact) {
    qg_tile_graph *graph = state->graph;
    state->is_exact = is_exact;
    state->landmarks = is_exact ? qg_find_landmarks(graph) : NULL;
    state->cost.count = state->priority.count = state->heuristic.count = state->parent.count = 0;
    state->heap.count = state->nodes.count = state->roots.count = 0;
    state->arrivals.count = 0;
    for (uint32_t i = 0; i < graph->visits.count; i++)
        graph->visits.items[i].first_vertex = QG_NONE;
    qg_search_restart(state->search);
    state->search->stays_in_tile = true;
    const uint32_t steps = state->landmarks ? set_goal_potentials(state) : 0;
    const uint32_t first = enter_tile(state, state->search->start.id);
    if (first != QG_NONE)
        expand(state, (qg_graph_node){first, QG_NONE, QG_NONE, 0}, first,
               (const qg_cost_row *)state->start_row.items);
    return steps + 1;
}

/* Lists the targets and marks their tiles. Returns false if memory runs out. */
static bool list_targets(qg_graph_search *state) {
    qg_tile_graph *graph = state->graph;
    state->targets.count = 0;
    for (uint32_t i = 0; i < state->search->targets.count; i++) {
        const qg_search_target *target = &state->search->targets.items[i];
        const uint32_t visit = qg_visit_tile(graph, target->place.id);
        if (visit == QG_NONE ||
            !QG_APPEND(graph->memory, &state->targets, qg_key(target->place.id, target->goal)))
            return false;
        graph->visits.items[visit].has_target = true;
    }
    qg_arena_reset(&graph->scratch);
    graph->memory->failed |= !qg_sort_distinct(&state->targets, &graph->scratch);
    return !graph->memory->failed;
}

uint32_t qg_graph_search_start(qg_graph_search *state) {
    qg_search *search = state->search;
    qg_tile_graph *graph = state->graph;
    const qg_goal_discs *discs = state->discs;
    search->phase = QG_SEARCH_EXPANDING;
    qg_heuristic_choose(&search->heuristic, discs, HUGE_VAL, LAST_LEG_HORIZON * discs->rate);
    state->tie_break =
        TIE_BREAK_PART * (float)(discs->from_start + 10 * QG_TILE_CELLS * discs->rate);
    state->start_row.count = 0;
    uint32_t steps = 0;
    const uint32_t first = list_targets(state) ? qg_visit_tile(graph, search->start.id) : QG_NONE;
    const qg_cost_row *row =
        first == QG_NONE ? NULL : qg_compute_row(graph, first, search->start, &steps);
    state->gave_up = !row || !QG_RESERVE(graph->memory, &state->start_row, row->header.size);
    if (state->gave_up) return steps;
    memcpy(state->start_row.items, row, row->header.size);
    if (qg_find_landmarks(graph)) {
        steps += begin_attempt(state, true);
        if (lowest_estimate(state) > first_attempt_limit(state)) return steps;
    }
    return steps + begin_attempt(state, false);
}

uint32_t qg_graph_search_advance(qg_graph_search *state) {
    const double lowest = lowest_estimate(state);
    if (!state->is_exact && state->search->best_end.node == QG_NONE &&
        lowest > first_attempt_limit(state))
        return begin_attempt(state, true);
    if (lowest > MAX_PRECISE_COST * state->discs->rate) {
        state->gave_up = true;
        return 0;
    }
    return best_arrival(state) == lowest ? follow_arrival(state) : expand_best(state);
}

bool qg_graph_search_is_done(const qg_graph_search *state) {
    if (state->gave_up) return true;
    const qg_search *search = state->search;
    /* A first attempt that has found nothing leaves the last word to the second. */
    if (!state->is_exact && search->best_end.node == QG_NONE) return false;
    const double lowest = lowest_estimate(state);
    return lowest >= search->best_end.cost || lowest > HEURISTIC_WEIGHT * search->filter.max_cost;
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
