/* graph_search.c: the search of graph_search.h. */
#include "runtime/path/graph_search.h"

#include "base/prefetch.h"

#include <float.h>
#include <string.h>

/* The first attempt's path costs at most this many times the cheapest way through the exits. */
#define HEURISTIC_WEIGHT 1.018

/* That attempt fails if a path would cost more than this many times the bound at the start, or if
 * it takes more than a few steps for each tile of that bound. */
#define SLIGHT_DETOUR 1.05
enum { FIRST_ATTEMPT_STEPS = 32, FIRST_ATTEMPT_STEPS_PER_TILE = 6 };

/* It expands an exit again only if a new way to it saves a walk of this many cells. */
#define MIN_REOPEN_GAIN 2.0

/* An estimate may be too high by this factor, because of rounding. */
#define ROUNDING (1 + 1e-6)

/* A way that is dearer than another by this many of a piece's cost units is still so after both
 * have gone on across that piece, however the row's costs were rounded. */
#define CLEARLY_DEARER 3.0

/* The last leg stays in one tile, so shortcuts farther than this from a goal cannot matter to it.
 */
#define LAST_LEG_HORIZON (2.0 * QG_TILE_CELLS)

/* The exact attempt costs at most the steps of an ellipse with this many times the map's tiles. */
enum { LARGEST_ELLIPSE = 4 };

/* The widths of the open list's buckets in the two attempts, in cells of walking. */
#define WEIGHTED_BUCKET 0.5
#define EXACT_BUCKET 1.0

/* A task is a vertex, times TASK_KINDS, plus one of these things to do with its row. */
enum {
    EXPAND,      /* relax its edges */
    RELAX_LINKS, /* relax those to the links, which the landmarks have put off */
    ARRIVE,      /* find the last leg from its entrance */
    TASK_KINDS = 4
};

/* ---- The heuristic ---- */

/* Sets the heuristic of a group of exits from the discs that may be the best for any of them. */
static void apply_discs(qg_graph_vertex *vertices, uint32_t count, const qg_graph_tile *tile,
                        const qg_goal_discs *discs, double weight) {
    const qg_tile_exit *exits = tile->exits + vertices[0].exit;
    const qg_shortcut *first = discs->list.items, *end = first + discs->list.count;
    const qg_point centre = qg_entrance_of(tile, exits).at;
    double reach2 = 0, best = HUGE_VAL;
    for (uint32_t i = 0; i < count; i++) {
        vertices[i].heuristic =
            (float)qg_fmin((double)exits[i].price + weight * discs->cap, FLT_MAX);
        if (end - first > 1)
            reach2 = qg_fmax(reach2, qg_plan_distance2(centre, qg_entrance_of(tile, &exits[i]).at));
    }
    /* Between two entrances, one disc's bound can fall and another's rise by their distance. */
    const double margin = 2 * discs->rate * sqrt(reach2);
    for (const qg_shortcut *s = first; s < end && s->entrance.rest <= best + margin; s++) {
        const double at_centre = qg_disc_bound(&s->entrance, discs->rate, centre, 0);
        best = qg_fmin(best, at_centre);
        for (uint32_t i = 0; at_centre <= best + margin && i < count; i++) {
            const qg_point p = qg_entrance_of(tile, &exits[i]).at;
            const float bound = (float)((double)exits[i].price +
                                        weight * qg_disc_bound(&s->entrance, discs->rate, p, 0));
            vertices[i].heuristic = bound < vertices[i].heuristic ? bound : vertices[i].heuristic;
        }
    }
}

/* Returns the most by which any one potential is higher in `to` than in `from`, or 0. */
static int16_t greatest_rise(const qg_potentials *from, const qg_potentials *to) {
    int16_t greatest = 0;
    QG_KEEP_LOOP
    for (int k = 0; k < QG_POTENTIALS; k++) {
        const int16_t rise = (int16_t)(to->of[k] - from->of[k]);
        greatest = (int16_t)(rise > greatest ? rise : greatest);
    }
    return greatest;
}

/* Returns the bound that the landmarks give on the cost from some potentials to a goal. */
static inline float landmark_bound(const qg_graph_search *state, const qg_potentials *from) {
    int32_t least = greatest_rise(from, &state->goal_potentials[0]);
    for (uint32_t k = 1; k < state->goal_set_count; k++)
        least = qg_min(least, greatest_rise(from, &state->goal_potentials[k]));
    return (float)(state->landmarks->unit * least);
}

/* Returns a lower bound on the walk from `p` to a target, in cells. */
static double distance_to_target(const qg_search *search, uint32_t index, qg_point p) {
    const qg_search_target *target = &search->targets.items[index];
    if (search->is_partial || search->filter.goal_radius == 0)
        return qg_plan_distance(p, target->place.at);
    const double distance = qg_plan_distance(p, search->goals.items[target->goal].at);
    return qg_fmax(distance - search->filter.goal_radius - QG_SUBCELL, 0);
}

/* Lowers the goals' potentials to those with which a path can end at one target. `key` is from the
 * list of `targets`. */
static void add_goal_potentials(qg_graph_search *state, uint64_t key) {
    const qg_landmark_table *table = state->landmarks;
    const qg_search_target *target = &state->search->targets.items[qg_key_index(key)];
    const qg_compiled_filter *filter = state->graph->filter;
    const uint32_t first_id = qg_instance_of(filter->access.map, target->place.id)->first_id;
    const qg_landmark_tile *at = &table->tiles[first_id >> QG_PAGE_BITS];
    const qg_graph_piece *piece =
        &qg_tile_in_table(table, first_id >> QG_PAGE_BITS)->pieces[qg_key_rank(key) - first_id];
    const double rate = (double)piece->cost_unit / QG_LENGTH_UNIT;
    for (; state->goal_set_count <= target->goal % QG_GOAL_SETS; state->goal_set_count++)
        for (int k = 0; k < QG_POTENTIALS; k++)
            state->goal_potentials[state->goal_set_count].of[k] = INT16_MAX;
    qg_potentials goal = state->goal_potentials[target->goal % QG_GOAL_SETS];
    for (uint32_t i = at[0].first_entrance; i < at[1].first_entrance; i++) {
        const qg_tile_entrance in = table->entrances.items[i];
        if (first_id + in.piece != qg_key_rank(key)) continue;
        const qg_graph_tile *from = qg_tile_in_table(table, in.page);
        const qg_tile_exit *exit = &from->exits[in.exit];
        const double rest =
            (double)exit->price + rate * distance_to_target(state->search, qg_key_index(key),
                                                            qg_entrance_of(from, exit).at);
        const int16_t rise = (int16_t)qg_fmin(rest / table->unit, QG_LONGEST_EDGE);
        const qg_potentials *entrance = qg_potentials_at(table, in.page) + in.exit;
        QG_KEEP_LOOP
        for (int k = 0; k < QG_POTENTIALS; k++) {
            const int16_t end = (int16_t)(entrance->of[k] + rise);
            goal.of[k] = (int16_t)(end < goal.of[k] ? end : goal.of[k]);
        }
    }
    state->goal_potentials[target->goal % QG_GOAL_SETS] = goal;
}

/* ---- Expanding ---- */

/* Grows a list that has an arena to itself, as qg_arena_grow() does, and frees the old items. */
static void *grow_alone(qg_arena *arena, void *items, uint32_t count, size_t extra,
                        uint32_t *capacity, size_t size) {
    if (count + extra <= *capacity) return items;
    qg_arena grown = qg_arena_make(&arena->allocator, 0);
    items = qg_arena_grow(&grown, items, count, extra, capacity, size);
    if (grown.failed) return items;
    qg_arena_release(arena);
    *arena = grown;
    return items;
}

static inline bool has_capacity(const qg_graph_search *state, size_t extra) {
    return state->vertices.count + extra <= state->vertices.capacity &&
           state->queue.tasks.count + extra <= state->queue.tasks.capacity;
}

/* Reserves capacity for `extra` more vertices and tasks. Returns false if memory runs out. */
static bool reserve(qg_graph_search *state, size_t extra) {
    qg_bucket_queue *queue = &state->queue;
    state->vertices.items =
        grow_alone(&state->vertex_memory, state->vertices.items, state->vertices.count, extra,
                   &state->vertices.capacity, sizeof(qg_graph_vertex));
    queue->tasks.items = grow_alone(&state->task_memory, queue->tasks.items, queue->tasks.count,
                                    extra, &queue->tasks.capacity, sizeof(qg_queued_task));
    state->graph->memory->failed |= !has_capacity(state, extra);
    return !state->graph->memory->failed;
}

static inline void queue_task(qg_graph_search *state, double estimate, uint32_t vertex,
                              uint32_t kind) {
    qg_bucket_queue_push(&state->queue, estimate, vertex * TASK_KINDS + kind);
}

static qg_graph_tile *tile_of(const qg_graph_search *state, uint32_t vertex) {
    return state->graph->visits.items[state->vertices.items[vertex].visit].tile;
}

/* Returns the number by which ties between vertices are broken. */
static uint64_t rank_of(const qg_graph_search *state, uint32_t vertex) {
    return vertex == 0
               ? 0
               : qg_key(tile_of(state, vertex)->address, state->vertices.items[vertex].exit + 1U);
}

static qg_place entrance_of(const qg_graph_search *state, uint32_t vertex) {
    const qg_graph_tile *tile = tile_of(state, vertex);
    return vertex == 0 ? state->search->start
                       : qg_entrance_of(tile, &tile->exits[state->vertices.items[vertex].exit]);
}

/* A row, with the place that it is in. */
typedef struct placed_row {
    const qg_exit_row *row;
    qg_graph_tile *tile;
    const qg_graph_piece *piece;
    uint32_t visit;
    uint32_t *groups; /* the first vertex of each group of the piece's exits, or QG_NONE */
} placed_row;

/* Returns the `groups` of a piece, or NULL if memory runs out. */
static inline uint32_t *groups_of(qg_graph_search *state, uint32_t visit, uint32_t piece) {
    qg_tile_visit *at = &state->graph->visits.items[visit];
    if (at->first_group == QG_NONE) {
        const size_t count = QG_EXIT_GROUPS * (size_t)at->tile->piece_count;
        if (!QG_RESERVE(state->graph->memory, &state->groups, count)) return NULL;
        at->first_group = state->groups.count;
        state->groups.count += (uint32_t)count;
        memset(state->groups.items + at->first_group, 0xff, count * sizeof(uint32_t));
    }
    return &state->groups.items[at->first_group + QG_EXIT_GROUPS * piece];
}

/* Makes the vertices for one group of a piece's exits. */
static void add_vertices(qg_graph_search *state, const placed_row *at, int group) {
    const uint32_t count = qg_exit_count(at->piece, group), first = at->piece->first_exit[group];
    qg_graph_vertex *vertices = state->vertices.items + state->vertices.count;
    at->groups[group] = state->vertices.count;
    state->vertices.count += count;
    qg_prefetch(&at->tile->rows[first], 1);
    qg_graph_vertex vertex = {.cost = HUGE_VAL,
                              .parent = QG_NONE,
                              .visit = at->visit,
                              .exit = (uint16_t)first,
                              .is_link = group == QG_LINKS};
    if (!state->landmarks) {
        for (uint32_t i = 0; i < count; i++, vertex.exit++) vertices[i] = vertex;
        apply_discs(vertices, count, at->tile, state->discs,
                    state->phase == QG_GRAPH_WEIGHTED ? HEURISTIC_WEIGHT : 1);
        return;
    }
    const qg_potentials *potentials =
        qg_potentials_at(state->landmarks, at->row->first_id >> QG_PAGE_BITS) + first;
    for (uint32_t i = 0; i < count; i++) {
        vertices[i] = vertex;
        vertices[i].exit = (uint16_t)(first + i);
        vertices[i].heuristic = landmark_bound(state, &potentials[i]);
    }
}

/* Gives a vertex the parent `from`, whose way to it is as cheap as its own, if that breaks the tie
 * better. A parent must be cheaper, or a cost too large to grow along an edge could make a cycle.
 */
static void break_tie(qg_graph_search *state, qg_graph_vertex *v, uint32_t from) {
    if (v->parent != QG_NONE && state->vertices.items[from].cost < v->cost &&
        rank_of(state, from) < rank_of(state, v->parent))
        v->parent = from;
}

/* Relaxes the edges from a vertex to one group of the exits in its row. */
static inline void relax(qg_graph_search *state, uint32_t from, const placed_row *at, int group) {
    const uint32_t count = qg_exit_count(at->piece, group);
    if (count == 0) return;
    if (at->groups[group] == QG_NONE) add_vertices(state, at, group);
    const uint16_t *costs = qg_row_costs(at->row, at->piece, group);
    const double base = state->vertices.items[from].cost + (double)at->row->price;
    const double unit = at->piece->cost_unit, min_gain = state->min_gain;
    const uint32_t first = at->groups[group];
    qg_graph_vertex *vertices = state->vertices.items + first;
    qg_atomic_pointer *rows = at->tile->rows + at->piece->first_exit[group];
    /* Which edges are of use cannot be predicted, so 64 at a time are tested with no branch. */
    for (uint32_t begin = 0; begin < count; begin += 64) {
        uint64_t useful = 0;
        for (uint32_t i = count - begin < 64 ? count : begin + 64; i-- > begin;)
            useful = 2 * useful + ((base + unit * qg_units_of(costs[i]) <= vertices[i].cost) &
                                   (costs[i] != QG_NO_WAY));
        for (; useful != 0; useful &= useful - 1) {
            const uint32_t i = begin + qg_lowest_bit(useful);
            const double cost = base + unit * qg_units_of(costs[i]);
            qg_graph_vertex *v = &vertices[i];
            if (cost >= v->cost - min_gain && !(cost < v->cost && v->is_open)) {
                if (cost >= v->cost) break_tie(state, v, from);
                continue;
            }
            v->cost = cost;
            v->parent = from;
            v->is_open = true;
            const void *row = qg_atomic_load_pointer(&rows[i]);
            if (row) qg_prefetch(row, 1);
            queue_task(state, cost + (double)v->heuristic, first + i, EXPAND);
        }
    }
    if (group == QG_LINKS || at->row->way_back == QG_NO_WAY) return;
    /* Any clearly dearer way to this point gains nothing by crossing the portal backward. */
    qg_graph_vertex *back = &vertices[at->row->way_back];
    back->is_open &= back->cost <= base + CLEARLY_DEARER * unit;
    back->cost = qg_fmin(back->cost, base + CLEARLY_DEARER * unit);
}

/* True if a clearly cheaper way is known to where a link lands, by an exit of the same polygon. The
 * link's row could then improve nothing, and need not be computed. */
static bool is_landing_dominated(qg_graph_search *state, uint32_t vertex) {
    const qg_graph_vertex link = state->vertices.items[vertex];
    const qg_tile_exit *exit = &tile_of(state, vertex)->exits[link.exit];
    const qg_place landing = entrance_of(state, vertex);
    const uint32_t visit = qg_visit_tile(state->graph, landing.id);
    if (visit == QG_NONE) return false;
    const qg_graph_tile *tile = state->graph->visits.items[visit].tile;
    const qg_graph_piece *piece = &tile->pieces[tile->piece[landing.id - tile->first_id]];
    const uint32_t *groups = groups_of(state, visit, (uint32_t)(piece - tile->pieces));
    const double rate = (double)piece->cost_unit / QG_LENGTH_UNIT;
    const double limit =
        link.cost + (double)exit->price - CLEARLY_DEARER * (double)piece->cost_unit;
    for (int group = QG_EXIT_GROUPS; groups && piece->is_even && group-- > 0;) {
        if (groups[group] == QG_NONE) continue;
        const qg_graph_vertex *v = &state->vertices.items[groups[group]];
        for (uint32_t i = piece[0].first_exit[group]; i < piece[1].first_exit[group]; i++, v++)
            if (tile->exits[i].from == landing.id &&
                v->cost +
                        rate * qg_plan_distance(qg_exit_point(tile, &tile->exits[i]), landing.at) <
                    limit)
                return true;
    }
    return false;
}

/* Returns a vertex's row and sets `*to` to the visit that it is in. Returns NULL if there is none
 * to be had. */
static inline const qg_exit_row *row_of(qg_graph_search *state, uint32_t vertex, uint32_t *to) {
    qg_tile_graph *graph = state->graph;
    const qg_graph_vertex *v = &state->vertices.items[vertex];
    if (vertex == 0) {
        *to = v->visit;
        return (const qg_exit_row *)state->start_row.items;
    }
    qg_graph_tile *from = graph->visits.items[v->visit].tile;
    /* The newest row is nearly always the right one, and names the next tile without a look at the
     * exit itself. */
    const qg_exit_row *row = qg_atomic_load_pointer(&from->rows[v->exit]);
    *to = row ? qg_find_visit(graph, row->first_id) : QG_NONE;
    if (*to == QG_NONE)
        *to = row ? qg_visit_instance(graph, row->first_id)
                  : qg_visit_tile(graph, from->exits[v->exit].to);
    if (*to == QG_NONE) return NULL;
    const qg_graph_tile *next = graph->visits.items[*to].tile;
    return row && row->header.stamp == next->stamp ? row
                                                   : qg_row_beyond(graph, from, v->exit, next);
}

/* Queues the last leg from a vertex, if the piece of its row has a target. */
static void queue_arrival(qg_graph_search *state, uint32_t vertex, const placed_row *at) {
    const qg_exit_row *row = at->row;
    const qg_key_list *targets = &state->targets;
    const uint32_t piece = row->first_id + row->piece;
    const qg_point p = entrance_of(state, vertex).at;
    double least = HUGE_VAL;
    for (uint32_t i = qg_lower_bound(targets->items, targets->count, qg_key(piece, 0));
         i < targets->count && qg_key_rank(targets->items[i]) == piece; i++)
        least =
            qg_fmin(least, distance_to_target(state->search, qg_key_index(targets->items[i]), p));
    if (least < HUGE_VAL)
        queue_task(state,
                   state->vertices.items[vertex].cost + (double)row->price +
                       (double)at->piece->cost_unit * least / QG_LENGTH_UNIT,
                   vertex, ARRIVE);
}

/* Does a task that is not ARRIVE. */
static void expand(qg_graph_search *state, uint32_t vertex, uint32_t kind) {
    placed_row at;
    at.row = row_of(state, vertex, &at.visit);
    if (!at.row || !(at.groups = groups_of(state, at.visit, at.row->piece))) {
        state->phase = QG_GRAPH_FAILED;
        return;
    }
    const qg_tile_visit *visits = state->graph->visits.items;
    const qg_graph_vertex v = state->vertices.items[vertex];
    at.tile = visits[at.visit].tile;
    at.piece = &at.tile->pieces[at.row->piece];
    const size_t most = (size_t)at.tile->exit_count + 2;
    if (!has_capacity(state, most) && !reserve(state, most)) return;
    /* With landmarks, an exit on a portal has one bound for all the links of its row, and they are
     * put off until that comes up. */
    const qg_potentials *by_links = NULL;
    if (state->landmarks && kind == EXPAND && qg_exit_count(at.piece, QG_LINKS) > 0 && !v.is_link &&
        vertex != 0) {
        by_links = qg_potentials_at(state->landmarks, visits[v.visit].first_id >> QG_PAGE_BITS) +
                   visits[v.visit].tile->exit_count + v.exit;
        qg_prefetch(by_links, 1);
    }
    if (kind == EXPAND) relax(state, vertex, &at, QG_WALKS);
    if (by_links)
        queue_task(state, v.cost + (double)landmark_bound(state, by_links), vertex, RELAX_LINKS);
    else
        relax(state, vertex, &at, QG_LINKS);
    if (visits[at.visit].has_target && kind == EXPAND) queue_arrival(state, vertex, &at);
}

/* Runs the funnel search from a vertex's entrance to the targets in its piece. Each run is by
 * itself, so their order does not matter. */
static void find_last_leg(qg_graph_search *state, uint32_t vertex) {
    const qg_graph_vertex *v = &state->vertices.items[vertex];
    const double price = vertex == 0 ? 0 : (double)tile_of(state, vertex)->exits[v->exit].price;
    qg_search_restart(state->search);
    state->search->stays_in_tile = true;
    qg_search_add_root(state->search, entrance_of(state, vertex), v->cost + price);
    (void)qg_search_drain(state->search);
    state->last_leg_start = vertex;
}

/* Does an ARRIVE task, and keeps the path if it is the best so far. */
static void arrive(qg_graph_search *state, uint32_t vertex) {
    find_last_leg(state, vertex);
    const qg_path_end *end = &state->search->best_end;
    if (end->node == QG_NONE || end->cost > state->best_cost ||
        (end->cost == state->best_cost &&
         rank_of(state, vertex) > rank_of(state, state->best_vertex)))
        return;
    state->best_cost = end->cost;
    state->best_vertex = vertex;
}

/* Does the first task in the open list. Returns false if it was out of date. */
static bool do_task(qg_graph_search *state) {
    const uint32_t task = qg_bucket_queue_pop(&state->queue), vertex = task / TASK_KINDS,
                   kind = task % TASK_KINDS;
    qg_graph_vertex *v = &state->vertices.items[vertex];
    if (kind == ARRIVE) {
        arrive(state, vertex);
        return true;
    }
    if (kind == EXPAND) {
        if (!v->is_open) return false;
        v->is_open = false;
        /* The test changes nothing in an exact search, which makes it only to save a new row. */
        const bool is_worth_testing =
            v->is_link && (state->phase == QG_GRAPH_WEIGHTED ||
                           !qg_atomic_load_pointer(&tile_of(state, vertex)->rows[v->exit]));
        if (is_worth_testing && is_landing_dominated(state, vertex)) return true;
    }
    expand(state, vertex, kind);
    return true;
}

/* ---- Counting the steps of the exact attempt ---- */

/* A tile takes about twice the work if it has links. */
static double steps_per_tile(const qg_graph_search *state) {
    return state->graph->filter->moves != 0 ? 2 : 1;
}

/* Returns the steps for an ellipse whose two axes, as costs, have a product of 1. */
static double steps_per_area(const qg_graph_search *state) {
    const double tile = QG_TILE_CELLS * state->discs->rate, quarter_pi = 0.785398;
    return steps_per_tile(state) * quarter_pi / (tile * tile);
}

static double most_steps(const qg_graph_search *state) {
    return steps_per_tile(state) * LARGEST_ELLIPSE *
           state->graph->filter->access.map->instance_count;
}

/* Returns the steps in which the estimates may rise to `cost`. */
static uint64_t steps_to_cost(const qg_graph_search *state, double cost) {
    const double straight = state->discs->from_start;
    const double area = cost * sqrt(qg_fmax(cost * cost - straight * straight, 0));
    return 1 + (uint64_t)qg_fmin(steps_per_area(state) * area, most_steps(state));
}

/* This is the inverse. It errs on the high side, so a search is never late. */
static double cost_after_steps(const qg_graph_search *state, uint64_t steps) {
    if ((double)steps >= most_steps(state)) return HUGE_VAL;
    const double half = state->discs->from_start * state->discs->from_start / 2;
    const double area = (double)steps / steps_per_area(state);
    return sqrt(half + sqrt(half * half + area * area)) * ROUNDING * ROUNDING;
}

/* ---- The two attempts ---- */

static void begin_attempt(qg_graph_search *state, qg_graph_phase phase) {
    qg_tile_graph *graph = state->graph;
    state->phase = phase;
    state->landmarks = phase == QG_GRAPH_EXACT ? (const qg_landmark_table *)graph->table : NULL;
    state->min_gain = phase == QG_GRAPH_EXACT ? 0 : MIN_REOPEN_GAIN * state->discs->rate;
    state->vertices.count = 1;
    state->groups.count = 0;
    const double width = phase == QG_GRAPH_EXACT ? EXACT_BUCKET : WEIGHTED_BUCKET;
    if (!qg_bucket_queue_reset(&state->queue, state->discs->from_start, width * state->discs->rate,
                               graph->memory))
        return;
    state->best_cost = HUGE_VAL;
    state->best_vertex = state->last_leg_start = QG_NONE;
    for (uint32_t i = 0; i < graph->visits.count; i++) graph->visits.items[i].first_group = QG_NONE;
    if (state->landmarks && state->goal_set_count == 0)
        for (uint32_t i = 0; i < state->targets.count; i++)
            add_goal_potentials(state, state->targets.items[i]);
    expand(state, 0, EXPAND);
}

static void end_attempt(qg_graph_search *state) {
    state->phase = state->best_vertex == QG_NONE ? QG_GRAPH_FAILED : QG_GRAPH_FOUND;
    if (state->phase == QG_GRAPH_FOUND && state->last_leg_start != state->best_vertex)
        find_last_leg(state, state->best_vertex);
}

static double first_attempt_limit(const qg_graph_search *state) {
    return SLIGHT_DETOUR * state->discs->from_start;
}

/* Runs the first attempt until it ends, or `allowed` steps are due. */
static void run_weighted(qg_graph_search *state, uint64_t allowed) {
    const double limit = first_attempt_limit(state);
    while (state->phase == QG_GRAPH_WEIGHTED && state->steps_due < allowed &&
           !state->graph->memory->failed) {
        const double lowest = qg_bucket_queue_bound(&state->queue);
        if (state->best_cost <= qg_fmin(lowest, limit)) {
            end_attempt(state);
        } else if (lowest > limit || state->steps_due == state->first_attempt_end) {
            state->steps_due = state->first_attempt_end;
            begin_attempt(state, QG_GRAPH_EXACT);
        } else {
            state->steps_due += do_task(state);
        }
    }
}

/* Runs the second attempt until it ends, or its estimates pass `horizon`. */
static void run_exact(qg_graph_search *state, double horizon) {
    const double max_cost = state->search->filter.max_cost;
    while (state->phase == QG_GRAPH_EXACT && !state->graph->memory->failed) {
        const double lowest = qg_bucket_queue_bound(&state->queue),
                     enough = qg_fmin(state->best_cost, max_cost);
        if (lowest > enough * ROUNDING || lowest == HUGE_VAL) {
            state->steps_due += steps_to_cost(state, enough);
            end_attempt(state);
        } else if (lowest > horizon) {
            return;
        } else {
            state->work += do_task(state);
        }
    }
}

uint32_t qg_graph_search_run(qg_graph_search *state, uint32_t budget) {
    const uint64_t before = state->steps_paid, allowed = before + budget;
    run_weighted(state, allowed);
    if (allowed > state->steps_due)
        run_exact(state, cost_after_steps(state, allowed - state->steps_due));
    /* A search that meets too large a tile ends at once, and keeps the steps that it has paid. */
    if (state->phase == QG_GRAPH_FAILED && state->steps_due < before) state->steps_due = before;
    const bool is_over = state->phase >= QG_GRAPH_FOUND && state->steps_due < allowed;
    state->steps_paid = is_over ? state->steps_due : allowed;
    return (uint32_t)(state->steps_paid - before);
}

/* Lists the targets and marks their tiles. Returns false if memory runs out. */
static bool list_targets(qg_graph_search *state) {
    qg_tile_graph *graph = state->graph;
    const qg_search_target *targets = state->search->targets.items;
    qg_key_list *keys = &state->targets;
    keys->count = 0;
    for (uint32_t i = 0; i < state->search->targets.count; i++) {
        const uint32_t visit = qg_visit_tile(graph, targets[i].place.id);
        if (visit == QG_NONE) return false;
        qg_tile_visit *at = &graph->visits.items[visit];
        at->has_target = true;
        const uint32_t piece = at->first_id + at->tile->piece[targets[i].place.id - at->first_id];
        if (!QG_APPEND(graph->memory, keys, qg_key(piece, i))) return false;
    }
    qg_arena_reset(&graph->scratch);
    graph->memory->failed |= !qg_sort(keys->items, keys->count, &graph->scratch);
    /* The bounds need only one target of each goal in each piece. */
    uint32_t kept = 1;
    for (uint32_t i = 1; i < keys->count; i++) {
        const uint64_t key = keys->items[i], last = keys->items[kept - 1];
        if (qg_key_rank(key) != qg_key_rank(last) ||
            targets[qg_key_index(key)].goal != targets[qg_key_index(last)].goal)
            keys->items[kept++] = key;
    }
    keys->count = kept;
    return !graph->memory->failed;
}

/* Computes the start's row and makes its vertex. Returns false if there is no such row. */
static bool add_start(qg_graph_search *state) {
    qg_tile_graph *graph = state->graph;
    const uint32_t visit = qg_visit_tile(graph, state->search->start.id);
    const uint64_t work = graph->work;
    const qg_exit_row *row =
        visit == QG_NONE
            ? NULL
            : qg_compute_row(graph, graph->visits.items[visit].tile, state->search->start);
    state->steps_due += graph->work - work;
    state->start_row.count = state->vertices.count = state->queue.tasks.count = 0;
    const size_t size = row ? qg_row_size(row, graph->visits.items[visit].tile) : 0;
    if (!row || !reserve(state, QG_BUCKETS) ||
        !QG_RESERVE(graph->memory, &state->start_row, size / sizeof(uint64_t) + 1))
        return false;
    memcpy(state->start_row.items, row, size);
    state->vertices.items[state->vertices.count++] =
        (qg_graph_vertex){.parent = QG_NONE, .visit = visit};
    return true;
}

void qg_graph_search_start(qg_graph_search *state) {
    const qg_goal_discs *discs = state->discs;
    state->search->phase = QG_SEARCH_EXPANDING;
    qg_heuristic_choose(&state->search->heuristic, discs, HUGE_VAL, LAST_LEG_HORIZON * discs->rate);
    state->steps_paid = state->steps_due = state->work = state->goal_set_count = 0;
    state->phase = QG_GRAPH_FAILED;
    if (!list_targets(state) || !add_start(state)) return;
    state->first_attempt_end = state->steps_due + FIRST_ATTEMPT_STEPS +
                               (uint64_t)qg_fmin(FIRST_ATTEMPT_STEPS_PER_TILE * discs->from_start /
                                                     discs->rate / QG_TILE_CELLS,
                                                 most_steps(state));
    /* If the landmarks show that the first attempt must fail, it is charged for but not run. */
    if (state->graph->table) {
        begin_attempt(state, QG_GRAPH_EXACT);
        if (qg_bucket_queue_bound(&state->queue) > first_attempt_limit(state) * ROUNDING) {
            state->steps_due = state->first_attempt_end;
            return;
        }
    }
    begin_attempt(state, QG_GRAPH_WEIGHTED);
}

/* ---- Reading the route ---- */

bool qg_graph_search_read_route(qg_graph_search *state, qg_route *route) {
    qg_tile_graph *graph = state->graph;
    const qg_graph_vertex *vertices = state->vertices.items;
    route->polygons.count = route->crossings.count = state->chain.count = 0;
    for (uint32_t i = state->best_vertex; i != 0; i = vertices[i].parent) {
        qg_prefetch(&tile_of(state, i)->exits[vertices[i].exit], 1);
        if (!QG_APPEND(graph->memory, &state->chain, i)) return false;
    }
    if (!qg_route_read(&state->last_leg, state->search) ||
        !QG_APPEND(graph->memory, &route->polygons, state->search->start.id))
        return false;
    for (uint32_t i = state->chain.count; i-- > 0 && !graph->memory->failed;) {
        const uint32_t out = state->chain.items[i], in = vertices[out].parent;
        const qg_graph_tile *tile = tile_of(state, out);
        uint32_t to;
        /* The row beyond a link has not kept its walks, so they are found again. */
        const qg_exit_row *row = vertices[in].is_link
                                     ? qg_compute_row(graph, tile, entrance_of(state, in))
                                     : row_of(state, in, &to);
        if (row) qg_extend_route(graph, tile, row, vertices[out].exit, route);
    }
    route->start = state->search->start.at;
    qg_route_join(route, &state->last_leg, graph->memory);
    return !graph->memory->failed;
}
