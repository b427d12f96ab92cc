/* island_costs.c: fills the table of island_costs.h by finding shortest paths in a graph whose
 * nodes are the islands, and whose edges are the arcs between them, weighted by their extra
 * costs. */
#include "runtime/graph/island_costs.h"

#include "runtime/moves/default_costs.h"

#define MAX_COST 100.0 /* metres; a cap keeps the rounds of relaxing few */

/* An arc between two islands. */
typedef struct island_edge {
    uint32_t from, to;
    float extra_cost;
} island_edge;
typedef QG_LIST(island_edge) island_edge_list;

/* A hand-placed link gives 0, because the heuristic already counts its whole cost. */
static float default_extra_cost(const qg_map *map, const qg_arc *arc) {
    const qg_link_bounds *link_bounds = &arc->link_bounds;
    if (arc->owner == QG_NONE) return 0;
    const float factor = fmaxf(qg_default_factor(&map->settings, link_bounds->kind), 1);
    return (float)(qg_default_penalty(&map->settings, link_bounds->kind) / map->scale.cell) +
           (factor - 1) * link_bounds->length + link_bounds->excess_length;
}

static void list_island_edges(const qg_map *map, const qg_tile_instance *instance,
                              island_edge_list *edges, qg_arena *scratch) {
    for (uint32_t p = 0; p < instance->tile->polygon_count; p++)
        for (uint32_t a = instance->first_arc[p]; a < instance->first_arc[p + 1]; a++) {
            const qg_arc *arc = &instance->arcs[a];
            const island_edge edge = {instance->island[instance->tile->piece[p]],
                                      qg_island_of(map, arc->to), default_extra_cost(map, arc)};
            if (edge.from != edge.to) (void)QG_APPEND(scratch, edges, edge);
        }
}

static bool lower_to(float *cost, float other) {
    if (other >= *cost) return false;
    *cost = other;
    return true;
}

/* Relaxes every edge until no cost decreases (the Bellman-Ford algorithm). The edges are in the
 * order of their tiles, so a round carries a cost across the whole map in one direction, but only
 * one link in the other. The rounds therefore go forward and backward in turn. */
static void relax(qg_island_costs *costs, const island_edge_list *edges) {
    for (bool lowered = true, is_forward = true; lowered; is_forward = !is_forward) {
        lowered = false;
        for (uint32_t i = 0; i < edges->count; i++) {
            const island_edge edge = edges->items[is_forward ? i : edges->count - 1 - i];
            qg_island_costs *from = &costs[edge.from], *to = &costs[edge.to];
            lowered |= lower_to(&from->to_leave, edge.extra_cost);
            lowered |= lower_to(&to->to_enter, edge.extra_cost);
            lowered |= lower_to(&from->to_largest, to->to_largest + edge.extra_cost);
            lowered |= lower_to(&to->from_largest, from->from_largest + edge.extra_cost);
        }
    }
}

static uint32_t largest_island(const qg_map *map, int64_t *area2) {
    qg_map_island_areas(map, area2);
    uint32_t largest = 0;
    for (uint32_t i = 1; i < map->island_count; i++)
        if (area2[i] > area2[largest]) largest = i;
    return largest;
}

const qg_island_costs *qg_island_costs_make(const qg_map *map, qg_arena *arena, qg_arena *scratch) {
    qg_island_costs *costs = QG_NEW(arena, qg_island_costs, map->island_count);
    int64_t *area2 = QG_ZEROS(scratch, int64_t, map->island_count);
    island_edge_list edges = {0};
    for (const qg_tile_instance *instance = qg_next_instance(map, NULL); instance;
         instance = qg_next_instance(map, instance))
        list_island_edges(map, instance, &edges, scratch);
    if (arena->failed || scratch->failed) return NULL;
    const float max_cost = (float)(MAX_COST / map->scale.cell);
    for (uint32_t i = 0; i < map->island_count; i++)
        costs[i] = (qg_island_costs){max_cost, max_cost, max_cost, max_cost};
    if (edges.count == 0) return costs;
    qg_island_costs *largest = &costs[largest_island(map, area2)];
    largest->to_largest = largest->from_largest = 0;
    relax(costs, &edges);
    return costs;
}

/* Returns the least extra cost of a round trip by one polygon's own arcs. */
static float own_round_trip(const qg_map *map, const qg_island_costs *costs,
                            const qg_tile_instance *instance, uint32_t polygon) {
    const uint32_t island = instance->island[instance->tile->piece[polygon]];
    float least = HUGE_VALF;
    for (uint32_t a = instance->first_arc[polygon]; a < instance->first_arc[polygon + 1]; a++) {
        const uint32_t to = qg_island_of(map, instance->arcs[a].to);
        const double back = to == island ? 0 : qg_island_cost_between(&costs[to], &costs[island]);
        (void)lower_to(&least, default_extra_cost(map, &instance->arcs[a]) + (float)back);
    }
    return least;
}

const float *qg_round_trips_make(const qg_map *map, const qg_island_costs *costs,
                                 const uint8_t *dead_end_levels, qg_arena *arena) {
    float *trips = QG_NEW(arena, float, map->id_limit);
    if (!trips) return NULL;
    for (uint32_t id = 0; id < map->id_limit; id++) trips[id] = HUGE_VALF;
    for (const qg_tile_instance *at = NULL; (at = qg_next_instance(map, at));)
        for (uint32_t p = 0; p < at->tile->polygon_count; p++) {
            /* The cost also holds for each polygon on the way out of a dead end. */
            const float cost = own_round_trip(map, costs, at, p);
            for (uint32_t id = at->first_id + p;
                 lower_to(&trips[id], cost) && dead_end_levels[id] != QG_CORE_LEVEL;)
                id = qg_way_out(map, dead_end_levels, id);
        }
    return trips;
}
