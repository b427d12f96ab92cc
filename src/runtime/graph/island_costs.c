#include "runtime/graph/island_costs.h"

#include "runtime/moves/default_costs.h"

#define MOST_TOLL 100.0 /* metres; a cap keeps the rounds of relaxing few */

/* An arc between two islands. */
typedef struct bridge {
    uint32_t from, to;
    float surcharge;
} bridge;
typedef QG_LIST(bridge) bridge_list;

/* A search's estimate already counts the whole price of a link placed by hand. */
static float usual_surcharge(const qg_link_bounds *link_bounds, qg_scale scale) {
    if (qg_is_hand_placed(link_bounds->kind)) return 0;
    return (float)(qg_default_penalty(link_bounds->kind) / scale.cell) +
           (qg_default_factor(link_bounds->kind) - 1) * link_bounds->length + link_bounds->slant;
}

static void list_bridges(const qg_map *map, const qg_tile_instance *instance, bridge_list *bridges,
                         qg_arena *scratch) {
    for (uint32_t p = 0; p < instance->tile->polygon_count; p++)
        for (uint32_t a = instance->first_arc[p]; a < instance->first_arc[p + 1]; a++) {
            const qg_arc *arc = &instance->arcs[a];
            const bridge b = {instance->island[instance->tile->piece[p]],
                              qg_island_of(map, arc->to),
                              usual_surcharge(&arc->link_bounds, map->scale)};
            if (b.from != b.to) (void)QG_APPEND(scratch, bridges, b);
        }
}

static bool lower_to(float *toll, float other) {
    if (other >= *toll) return false;
    *toll = other;
    return true;
}

/* Bellman and Ford's algorithm. */
static void relax(qg_island_costs *tolls, const bridge_list *bridges) {
    for (bool lowered = true; lowered;) {
        lowered = false;
        for (uint32_t i = 0; i < bridges->count; i++) {
            const bridge b = bridges->items[i];
            qg_island_costs *from = &tolls[b.from], *to = &tolls[b.to];
            lowered |= lower_to(&from->to_leave, b.surcharge);
            lowered |= lower_to(&to->to_enter, b.surcharge);
            lowered |= lower_to(&from->to_home, to->to_home + b.surcharge);
            lowered |= lower_to(&to->from_home, from->from_home + b.surcharge);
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
    qg_island_costs *tolls = QG_NEW(arena, qg_island_costs, map->island_count);
    int64_t *area2 = QG_ZEROS(scratch, int64_t, map->island_count);
    bridge_list bridges = {0};
    for (const qg_tile_instance *instance = qg_next_instance(map, NULL); instance;
         instance = qg_next_instance(map, instance))
        list_bridges(map, instance, &bridges, scratch);
    if (arena->failed || scratch->failed) return NULL;
    const float most = (float)(MOST_TOLL / map->scale.cell);
    for (uint32_t i = 0; i < map->island_count; i++)
        tolls[i] = (qg_island_costs){most, most, most, most};
    if (bridges.count == 0) return tolls;
    qg_island_costs *home = &tolls[largest_island(map, area2)];
    home->to_home = home->from_home = 0;
    relax(tolls, &bridges);
    return tolls;
}
