/* tile_rows.c: computes the rows of the tile graph (tile_graph.h), and turns their walks back into
 * polygons.
 *
 * A row is the result of one funnel search that has no goal and stays within the piece. The walks
 * to all the exits form a tree, of which each step names only the step before it. In memory:
 *
 *     qg_exit_row | costs, by exit | last step, by exit | steps
 *
 * Most rows are beyond links, and few paths take any one of those. They keep only their costs. */
#include "runtime/path/tile_graph.h"

enum { NO_STEP = UINT16_MAX, AT_BORDER = 0x8000, ACROSS_STEPS = 0x7fff };

#define SAME_POINT 0.02 /* cells */

/* The walk into one polygon, by its index in the tile. If that is over a border between two costs,
 * the step before it says where, as AT_BORDER plus the fraction of the border in ACROSS_STEPS. */
typedef struct row_step {
    uint16_t before, polygon;
} row_step;

static size_t exits_of_piece(const qg_graph_piece *piece) {
    return (size_t)qg_exit_count(piece, QG_WALKS) + qg_exit_count(piece, QG_LINKS);
}

size_t qg_row_size(const qg_exit_row *row, const qg_graph_tile *tile) {
    const size_t costs = exits_of_piece(&tile->pieces[row->piece]) * sizeof(uint16_t);
    return offsetof(qg_exit_row, costs) + costs +
           (row->step_count == QG_NO_WAY ? 0 : costs + row->step_count * sizeof(row_step));
}

/* ---- Computing a row ---- */

/* Runs the search from a place to every polygon of its piece, and returns its steps. */
static uint32_t search_piece(qg_search *search, qg_place from) {
    const qg_tile_instance *instance = qg_instance_of(search->filter.access.map, from.id);
    const uint32_t count = instance->tile->polygon_count;
    if (count > search->record_capacity) {
        qg_polygon_record *records = QG_ZEROS(search->memory, qg_polygon_record, 2 * (size_t)count);
        if (!records) return 0;
        search->records = records;
        search->record_capacity = 2 * count;
    }
    search->first_id = instance->first_id;
    qg_search_clear(search);
    qg_search_restart(search);
    search->stays_in_tile = true;
    qg_search_add_root(search, from, 0);
    return qg_search_drain(search);
}

/* The tree of walks as it is collected from the search's nodes. */
typedef struct tree_builder {
    const qg_search *search;
    uint32_t *step_of; /* by node, or QG_NONE */
    row_step *steps;
    uint32_t step_count;
} tree_builder;

/* Adds a node and its ancestors to the tree, and returns its step. The root has none. */
static uint16_t add_walk(tree_builder *tree, uint32_t last) {
    const qg_search_node *nodes = tree->search->nodes.items;
    uint16_t first = NO_STEP, *link = &first;
    uint32_t i = last;
    for (; nodes[i].parent != QG_NONE && tree->step_of[i] == QG_NONE; i = nodes[i].parent) {
        row_step *step = &tree->steps[tree->step_count];
        tree->step_of[i] = tree->step_count++;
        *link = (uint16_t)tree->step_of[i];
        link = &step->before;
        step->polygon = (uint16_t)(nodes[i].polygon - tree->search->first_id);
        if (!qg_came_by_transition(nodes, i)) continue;
        const double across = tree->search->landings.items[nodes[i].landing].across;
        step[1].polygon = (uint16_t)(AT_BORDER + qg_round(across * ACROSS_STEPS));
        *link = (uint16_t)tree->step_count++;
        link = &step[1].before;
    }
    *link = (uint16_t)tree->step_of[i];
    return first;
}

/* Rounds a number of units up, to the form that qg_units_of() reads. */
static uint16_t store_units(double units) {
    /* Beyond a million, the stored form is far coarser than whole numbers. It ends just above four
     * thousand million. */
    const float whole = (float)(units < 1e6 ? qg_max(qg_round_up(units), 1) : qg_fmin(units, 4e9));
    uint32_t bits;
    memcpy(&bits, &whole, sizeof bits);
    return (uint16_t)((bits - QG_BITS_OF_ONE + (1U << QG_DROPPED_BITS) - 1) >> QG_DROPPED_BITS);
}

/* Fills in the costs of a row, and its walks if `tree` is not NULL. */
static void price_walks(const qg_search *search, const qg_graph_tile *tile, qg_exit_row *row,
                        tree_builder *tree) {
    const qg_graph_piece *piece = &tile->pieces[row->piece];
    uint16_t *stored = row->costs, *last_step = stored + exits_of_piece(piece);
    for (int group = 0; group < QG_EXIT_GROUPS; group++)
        for (uint32_t i = piece[0].first_exit[group]; i < piece[1].first_exit[group]; i++) {
            const qg_tile_exit *exit = &tile->exits[i];
            double cost;
            const uint32_t node =
                qg_cheapest_node(search, exit->from, qg_exit_point(tile, exit), &cost);
            *stored++ = node == QG_NONE ? QG_NO_WAY : store_units(cost / (double)piece->cost_unit);
            if (tree) *last_step++ = node == QG_NONE ? NO_STEP : add_walk(tree, node);
        }
}

/* Does as qg_compute_row(), and keeps the walks only if asked to. */
static qg_exit_row *compute_row(qg_tile_graph *graph, const qg_graph_tile *tile, qg_place from,
                                bool keeps_walks) {
    qg_search *search = &graph->local;
    const qg_tile *source = qg_instance_of(graph->filter->access.map, from.id)->tile;
    if (source->polygon_count >= AT_BORDER || tile->exit_count >= QG_NO_WAY) return NULL;
    graph->work += search_piece(search, from);
    /* A node adds at most two steps. A row that keeps no walks must pass this test too, because
     * they are computed later if a path takes it. */
    if (graph->memory->failed || search->nodes.count >= NO_STEP / 2) return NULL;
    const uint32_t piece = tile->piece[from.id - tile->first_id];
    const size_t exit_count = exits_of_piece(&tile->pieces[piece]);
    qg_arena_reset(&graph->scratch);
    qg_exit_row *row = qg_arena_alloc(&graph->scratch, 1,
                                      sizeof *row + 2 * exit_count * sizeof(uint16_t) +
                                          2 * sizeof(row_step) * search->nodes.count);
    tree_builder tree = {.search = search};
    if (keeps_walks) tree.step_of = QG_NONES(&graph->scratch, search->nodes.count);
    graph->memory->failed |= graph->scratch.failed;
    if (graph->scratch.failed) return NULL;
    *row = (qg_exit_row){.header.stamp = tile->stamp,
                         .first_id = tile->first_id,
                         .piece = (uint16_t)piece,
                         .way_back = QG_NO_WAY};
    tree.steps = (row_step *)(row->costs + 2 * exit_count);
    price_walks(search, tile, row, keeps_walks ? &tree : NULL);
    row->step_count = keeps_walks ? (uint16_t)tree.step_count : QG_NO_WAY;
    return row;
}

const qg_exit_row *qg_compute_row(qg_tile_graph *graph, const qg_graph_tile *tile, qg_place from) {
    return compute_row(graph, tile, from, true);
}

/* Takes out of the row beyond a portal the edges that turn back into the polygon before it. That is
 * convex, so staying in it is as good, if its own rows are exact and walking is no cheaper here. */
static void remove_turns_back(qg_exit_row *row, const qg_graph_tile *tile,
                              const qg_graph_tile *from, const qg_tile_exit *way) {
    const qg_graph_piece *piece = &tile->pieces[row->piece];
    const qg_graph_piece *behind = &from->pieces[from->piece[way->from - from->first_id]];
    if (!behind->is_even || piece->cost_unit < behind->cost_unit) return;
    for (uint32_t i = 0; i < qg_exit_count(piece, QG_WALKS); i++) {
        const qg_tile_exit *exit = &tile->exits[piece->first_exit[QG_WALKS] + i];
        if (exit->to != way->from || exit->from != way->to) continue;
        row->costs[i] = QG_NO_WAY;
        if (qg_plan_distance2(qg_exit_point(tile, exit), qg_exit_point(from, way)) <
            SAME_POINT * SAME_POINT)
            row->way_back = (uint16_t)i;
    }
}

const qg_exit_row *qg_row_beyond(qg_tile_graph *graph, qg_graph_tile *from, uint32_t exit,
                                 const qg_graph_tile *to) {
    const qg_cached_row *cached = qg_atomic_load_pointer(&from->rows[exit]);
    while (cached && cached->stamp != to->stamp) cached = cached->next;
    if (cached) return (const qg_exit_row *)cached;
    const qg_tile_exit *way = &from->exits[exit];
    qg_exit_row *row = compute_row(graph, to, qg_entrance_of(from, way), way->move == QG_MOVE_WALK);
    if (!row) return NULL;
    row->price = way->price;
    if (way->move == QG_MOVE_WALK) remove_turns_back(row, to, from, way);
    cached = qg_tile_cache_add_row(graph->cache, &from->entry, &from->rows[exit], &row->header,
                                   qg_row_size(row, to), &graph->memory->failed);
    return cached ? (const qg_exit_row *)cached : row;
}

size_t qg_warm_tile(qg_tile_graph *graph, const qg_tile_instance *instance) {
    const uint32_t from = qg_visit_instance(graph, instance->first_id);
    if (from == QG_NONE) return 0;
    qg_graph_tile *tile = graph->visits.items[from].tile;
    for (uint32_t i = 0; i < tile->exit_count && !graph->memory->failed; i++) {
        const uint32_t to = qg_visit_tile(graph, tile->exits[i].to);
        if (to != QG_NONE) (void)qg_row_beyond(graph, tile, i, graph->visits.items[to].tile);
    }
    return qg_tile_cache_bytes_of(graph->cache, &tile->entry);
}

/* ---- Reading a row ---- */

/* Returns how far an exit, whose `across` was rounded, is from one of its arc's transitions. */
static double misfit(const qg_transition *transition, const qg_tile_exit *exit) {
    if (transition->move != exit->move) return HUGE_VAL;
    const double across = exit->across;
    return fabs(across - qg_clamp(across, transition->range.low, transition->range.high));
}

static void cross_link(const qg_tile_graph *graph, const qg_tile_exit *exit, qg_route *route) {
    qg_transition transitions[QG_MAX_TRANSITIONS];
    const qg_transition *best = transitions;
    const qg_arc *arc = qg_arc_at(graph->filter->access.world, exit->from, exit->arc);
    const uint32_t count = qg_transitions_of_arc(graph->filter, arc, transitions);
    for (const qg_transition *t = transitions + 1; t < transitions + count; t++)
        if (misfit(t, exit) < misfit(best, exit)) best = t;
    qg_route_cross(route, best, qg_clamp(exit->across, best->range.low, best->range.high), exit->to,
                   graph->memory);
}

/* Extends a route from its last polygon into a neighbour that has another cost. */
static void cross_border(const qg_tile_graph *graph, uint32_t to, double across, qg_route *route) {
    const uint32_t from = route->polygons.items[route->polygons.count - 1];
    const qg_tile_instance *instance = qg_instance_of(graph->filter->access.map, from);
    const qg_portal portal = qg_portal_between(instance, from, to);
    const qg_transition border = qg_transition_of_portal(instance->tile, &portal);
    qg_route_cross(route, &border, across, to, graph->memory);
}

void qg_extend_route(qg_tile_graph *graph, const qg_graph_tile *tile, const qg_exit_row *row,
                     uint32_t exit, qg_route *route) {
    const qg_tile_exit *way = &tile->exits[exit];
    const qg_graph_piece *piece = &tile->pieces[row->piece];
    const int group = qg_group_of(way);
    const uint16_t *last_steps = qg_row_costs(row, piece, group) + exits_of_piece(piece);
    const row_step *steps = (const row_step *)(row->costs + 2 * exits_of_piece(piece));
    /* The steps lead backward, so they are stacked first. */
    qg_index_list *stack = &graph->stack;
    if (!QG_RESERVE(graph->memory, stack, row->step_count)) return;
    for (uint32_t i = last_steps[exit - piece->first_exit[group]]; i != NO_STEP;
         i = steps[i].before)
        stack->items[stack->count++] = steps[i].polygon;
    while (stack->count > 0) {
        const uint32_t step = stack->items[--stack->count];
        if (graph->memory->failed) continue;
        if (step < AT_BORDER)
            qg_route_walk(route, tile->first_id + step, graph->memory);
        else
            cross_border(graph, tile->first_id + stack->items[--stack->count],
                         (double)(step - AT_BORDER) / ACROSS_STEPS, route);
    }
    if (graph->memory->failed) return;
    if (group == QG_LINKS)
        cross_link(graph, way, route);
    else if (qg_rate_of(graph->filter, way->from) == qg_rate_of(graph->filter, way->to))
        qg_route_walk(route, way->to, graph->memory);
    else
        cross_border(graph, way->to, way->across, route);
}
