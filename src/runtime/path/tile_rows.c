/* tile_rows.c: computes the rows of the tile graph (tile_graph.h), and turns their ways back into
 * polygons and links.
 *
 * A row is the result of one funnel search that has no goal and stays within the tile. The ways to
 * all the exits form a tree, of which each step names only the step before it. In memory:
 *
 *     qg_cost_row | costs, by exit | last step, by exit | steps | crossings | bounds, by polygon */
#include "runtime/path/tile_graph.h"

#include <string.h>

enum {
    NO_STEP = UINT16_MAX,
    IS_CROSSING = 0x8000, /* every index in a row is less than this */
    ACROSS_STEPS = UINT8_MAX
};

/* A link over a seam is kept in a row only if it saves a walk of this many cells. */
#define MIN_LINK_GAIN 4.0

/* The bound on the cost into a polygon is a byte, in units of this many cells. */
#define BOUND_UNIT 2.0
enum { NO_WAY = UINT8_MAX };

#define SAME_POINT 1e-3 /* cells */

/* The walk into a polygon, or else IS_CROSSING plus the index of a crossing. */
typedef struct row_step {
    uint16_t before, polygon;
} row_step;

/* A step over a link, or over a border between two costs. */
typedef struct row_crossing {
    uint16_t polygon, arc;
    uint8_t move, across; /* QG_MOVE_WALK at a border; 0 to ACROSS_STEPS */
} row_crossing;

typedef struct row_parts {
    const uint16_t *last_step;
    const row_step *steps;
    const row_crossing *crossings;
    const uint8_t *bounds;
} row_parts;

static row_parts parts_of(const qg_cost_row *row, const qg_graph_tile *tile) {
    const uint16_t *last_step = (const uint16_t *)(row->costs + tile->row_length);
    const row_step *steps = (const row_step *)(last_step + tile->exit_count);
    const row_crossing *crossings = (const row_crossing *)(steps + row->step_count);
    return (row_parts){last_step, steps, crossings,
                       (const uint8_t *)(crossings + row->crossing_count)};
}

/* ---- Computing a row ---- */

/* Runs the search from a place to every polygon of its tile, and returns its steps. */
static uint32_t search_tile(qg_search *search, const qg_tile_instance *instance, qg_place from) {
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

/* The tree of ways as it is collected from the search's nodes. */
typedef struct tree_builder {
    const qg_search *search;
    uint32_t *step_of; /* by node, or QG_NONE */
    uint32_t *node_of; /* by exit, or QG_NONE */
    row_step *steps;
    row_crossing *crossings;
    uint32_t step_count, crossing_count;
    bool overflows;
} tree_builder;

static row_crossing crossing_into(tree_builder *tree, const qg_search_node *node) {
    const qg_search *search = tree->search;
    const qg_snapshot *world = search->filter.access.world;
    const qg_search_landing landing = search->landings.items[node->landing];
    const qg_transition *transition = &search->transitions.items[landing.transition];
    const uint32_t from = search->nodes.items[node->parent].polygon;
    uint32_t index = 0;
    for (const qg_arc *arc; transition->link != 0 && (arc = qg_arc_at(world, from, index)); index++)
        if (arc->to == node->polygon && qg_world_link_handle(world, arc) == transition->link) break;
    tree->overflows |= index >= IS_CROSSING;
    return (row_crossing){(uint16_t)(node->polygon - search->first_id), (uint16_t)index,
                          (uint8_t)transition->move,
                          (uint8_t)qg_round(landing.across * ACROSS_STEPS)};
}

/* Adds a node and its ancestors to the tree, and returns its step. The root has none. */
static uint16_t add_way(tree_builder *tree, uint32_t last) {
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
        step->polygon = (uint16_t)(IS_CROSSING + tree->crossing_count);
        tree->crossings[tree->crossing_count++] = crossing_into(tree, &nodes[i]);
    }
    *link = (uint16_t)tree->step_of[i];
    return first;
}

/* Returns the node that reaches `p` in polygon `id` most cheaply, or QG_NONE, and sets `*cost`. */
static uint32_t cheapest_node(qg_search *search, uint32_t id, qg_point p, double *cost) {
    const qg_search_node *nodes = search->nodes.items;
    uint32_t best = QG_NONE;
    *cost = HUGE_VAL;
    for (uint32_t i = qg_record_of(search, id)->node; i != QG_NONE; i = nodes[i].next) {
        const double by_node = qg_funnel_cost(search->bends.items, nodes[i].funnel,
                                              qg_rate_of(&search->filter, id), p);
        if (by_node >= *cost) continue;
        *cost = by_node;
        best = i;
    }
    return best;
}

/* True if exit `i` is worth keeping in a row. It is not if another leads into the same polygon, and
 * walking on from there costs hardly more. */
static bool is_worth_keeping(const qg_compiled_filter *filter, const qg_graph_tile *tile,
                             const qg_exit_group *group, const float *costs, uint32_t i) {
    for (uint32_t k = group[0].first_exit; k < group[1].first_exit; k++) {
        if (tile->exits[k].to != tile->exits[i].to || costs[k] > costs[i] || k == i) continue;
        const double dx = tile->to_x[k] - tile->to_x[i], dz = tile->to_z[k] - tile->to_z[i];
        const double walk =
            sqrt(dx * dx + dz * dz) - (tile->exits[i].move == QG_MOVE_WALK ? 0 : MIN_LINK_GAIN);
        if (costs[k] + qg_rate_of(filter, tile->exits[i].to) * walk <= costs[i]) return false;
    }
    return true;
}

/* Prices every exit, and collects the ways to them. */
static void price_exits(qg_search *search, const qg_tile_visit *visit, qg_place from,
                        tree_builder *tree, qg_cost_row *row) {
    const qg_graph_tile *tile = visit->tile;
    const qg_point origin = qg_tile_point(visit->instance->tile, 0, 0);
    uint16_t *last_step = (uint16_t *)(row->costs + tile->row_length);
    row->way_back = QG_NONE;
    for (uint32_t i = 0; i < tile->exit_count; i++) {
        const qg_tile_exit *exit = &tile->exits[i];
        const qg_point p = {origin.x + exit->from_x, 0, origin.z + exit->from_z};
        double cost;
        const uint32_t node = cheapest_node(search, exit->from, p, &cost);
        row->costs[i] = (float)(cost + exit->price);
        tree->node_of[i] = node;
        if (exit->from == from.id && exit->move == QG_MOVE_WALK &&
            qg_plan_distance2(p, from.at) < SAME_POINT * SAME_POINT)
            row->way_back = i;
    }
    for (const qg_exit_group *g = tile->groups; g < tile->groups + tile->group_count; g++)
        for (uint32_t i = g[0].first_exit; i < g[1].first_exit; i++) {
            const bool is_kept = tree->node_of[i] != QG_NONE &&
                                 is_worth_keeping(&search->filter, tile, g, row->costs, i);
            last_step[i] = is_kept ? add_way(tree, tree->node_of[i]) : NO_STEP;
            if (!is_kept) row->costs[i] = INFINITY;
        }
    for (uint32_t i = tile->exit_count; i < tile->row_length; i++) row->costs[i] = INFINITY;
}

/* Writes the bound on the cost into each of the tile's `count` polygons. */
static void bound_polygons(const qg_search *search, uint8_t *bounds, uint32_t count) {
    memset(bounds, NO_WAY, count);
    const qg_search_node *nodes = search->nodes.items;
    for (const qg_search_node *node = nodes; node < nodes + search->nodes.count; node++) {
        const double cost = qg_funnel_least_cost(search->bends.items, node->funnel,
                                                 qg_rate_of(&search->filter, node->polygon));
        uint8_t *bound = &bounds[node->polygon - search->first_id];
        *bound = (uint8_t)qg_min(*bound, (int32_t)qg_fmin(cost / BOUND_UNIT, NO_WAY - 1));
    }
}

static qg_cost_row *compute_row(qg_tile_graph *graph, const qg_tile_visit *visit, qg_place from,
                                uint32_t *steps) {
    const qg_graph_tile *tile = visit->tile;
    const uint32_t polygon_count = visit->instance->tile->polygon_count;
    if (polygon_count >= IS_CROSSING) return NULL;
    *steps += search_tile(&graph->local, visit->instance, from);
    if (graph->memory->failed) return NULL;
    /* The steps are written in place, and the crossings are moved up behind them afterwards. */
    const uint32_t node_count = graph->local.nodes.count;
    const size_t fixed_size = sizeof(qg_cost_row) + tile->row_length * sizeof(float) +
                              tile->exit_count * sizeof(uint16_t);
    qg_arena_reset(&graph->scratch);
    uint8_t *block =
        QG_NEW(&graph->scratch, uint8_t,
               fixed_size + polygon_count + node_count * (sizeof(row_step) + sizeof(row_crossing)));
    tree_builder tree = {.search = &graph->local, .step_of = QG_NONES(&graph->scratch, node_count)};
    tree.node_of = QG_NEW(&graph->scratch, uint32_t, tile->exit_count);
    tree.crossings = QG_NEW(&graph->scratch, row_crossing, node_count);
    if (graph->scratch.failed) {
        graph->memory->failed = true;
        return NULL;
    }
    qg_cost_row *row = (qg_cost_row *)block;
    tree.steps = (row_step *)(block + fixed_size);
    price_exits(&graph->local, visit, from, &tree, row);
    if (tree.overflows || tree.step_count >= IS_CROSSING) return NULL;
    const size_t crossing_bytes = tree.crossing_count * sizeof(row_crossing);
    memcpy(tree.steps + tree.step_count, tree.crossings, crossing_bytes);
    row->step_count = (uint16_t)tree.step_count;
    row->crossing_count = (uint16_t)tree.crossing_count;
    const size_t bounds_at = fixed_size + tree.step_count * sizeof(row_step) + crossing_bytes;
    bound_polygons(&graph->local, block + bounds_at, polygon_count);
    row->header = (qg_cached_row){.size = bounds_at + polygon_count};
    return row;
}

const qg_cost_row *qg_compute_row(qg_tile_graph *graph, uint32_t visit, qg_place from,
                                  uint32_t *steps) {
    return compute_row(graph, &graph->visits.items[visit], from, steps);
}

const qg_cost_row *qg_add_row(qg_tile_graph *graph, uint32_t from, uint32_t exit, uint32_t to) {
    const qg_tile_visit *visits = graph->visits.items;
    qg_cost_row *row =
        compute_row(graph, &visits[to], qg_entrance_of(&visits[from], exit), &graph->filling_steps);
    if (!row) return NULL;
    if (visits[from].tile->exits[exit].move != QG_MOVE_WALK) row->way_back = QG_NONE;
    row->header.key = visits[from].tile->row_keys[exit];
    const qg_cached_row *cached = qg_tile_cache_add_row(graph->cache, &visits[to].tile->entry,
                                                        &row->header, &graph->memory->failed);
    return cached ? (const qg_cost_row *)cached : row;
}

size_t qg_warm_tile(qg_tile_graph *graph, const qg_tile_instance *instance, uint32_t *exit_count) {
    const uint32_t from = qg_visit_tile(graph, instance->first_id);
    *exit_count = 0;
    if (from == QG_NONE) return 0;
    const qg_graph_tile *tile = graph->visits.items[from].tile;
    size_t bytes = tile->entry.size;
    *exit_count = tile->exit_count;
    for (uint32_t i = 0; i < tile->exit_count && !graph->memory->failed; i++) {
        const uint32_t to = qg_visit_tile(graph, tile->exits[i].to);
        const qg_cost_row *row = to == QG_NONE ? NULL : qg_row_beyond(graph, from, i, to);
        if (row) bytes += row->header.size;
    }
    return bytes;
}

/* ---- Reading a row ---- */

double qg_least_cost_into(const qg_cost_row *row, const qg_graph_tile *tile, uint32_t polygon) {
    const uint8_t bound = parts_of(row, tile).bounds[polygon];
    return bound == NO_WAY ? HUGE_VAL : bound * BOUND_UNIT;
}

/* Returns how far a stored crossing, whose `across` was rounded, is from one of its arc's
 * transitions. */
static double misfit(const qg_transition *transition, qg_move move, double across) {
    if (transition->move != move) return HUGE_VAL;
    return fabs(across - qg_clamp(across, transition->range.low, transition->range.high));
}

/* Extends a route into polygon `to`, by one of the arcs or portals of its last polygon. */
static void cross(const qg_tile_graph *graph, qg_route *route, uint32_t to, uint32_t arc,
                  qg_move move, double across) {
    const qg_compiled_filter *filter = graph->filter;
    const uint32_t from = route->polygons.items[route->polygons.count - 1];
    qg_transition transitions[QG_MAX_TRANSITIONS];
    const qg_transition *transition = transitions;
    if (move != QG_MOVE_WALK) {
        const uint32_t count =
            qg_transitions_of_arc(filter, qg_arc_at(filter->access.world, from, arc), transitions);
        for (const qg_transition *t = transitions + 1; t < transitions + count; t++)
            if (misfit(t, move, across) < misfit(transition, move, across)) transition = t;
    } else {
        const qg_tile_instance *instance = qg_instance_of(filter->access.map, from);
        const qg_portal portal = qg_portal_between(instance, from, to);
        transitions[0] = qg_transition_of_portal(instance->tile, &portal);
    }
    qg_route_cross(route, transition,
                   qg_clamp(across, transition->range.low, transition->range.high), to,
                   graph->memory);
}

void qg_extend_route(qg_tile_graph *graph, uint32_t visit, const qg_cost_row *row, uint32_t exit,
                     qg_route *route) {
    const qg_tile_visit *at = &graph->visits.items[visit];
    const row_parts parts = parts_of(row, at->tile);
    /* The steps lead backward, so they are stacked first. */
    qg_index_list *stack = &graph->stack;
    stack->count = 0;
    if (!QG_RESERVE(graph->memory, stack, row->step_count)) return;
    for (uint32_t i = parts.last_step[exit]; i != NO_STEP; i = parts.steps[i].before)
        stack->items[stack->count++] = parts.steps[i].polygon;
    while (stack->count > 0 && !graph->memory->failed) {
        const uint32_t polygon = stack->items[--stack->count];
        if (polygon < IS_CROSSING) {
            qg_route_walk(route, at->first_id + polygon, graph->memory);
        } else {
            const row_crossing c = parts.crossings[polygon - IS_CROSSING];
            cross(graph, route, at->first_id + c.polygon, c.arc, c.move,
                  (double)c.across / ACROSS_STEPS);
        }
    }
    const qg_tile_exit *last = &at->tile->exits[exit];
    if (graph->memory->failed) return;
    if (last->move == QG_MOVE_WALK &&
        qg_rate_of(graph->filter, last->from) == qg_rate_of(graph->filter, last->to))
        qg_route_walk(route, last->to, graph->memory);
    else
        cross(graph, route, last->to, last->arc, last->move, last->across);
}
