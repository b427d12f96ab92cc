/* seeds.c: finds what the seeds reach by a depth-first search of the island graph, which has an
 * edge for each arc of each link. */
#include "baker/pipeline/seeds.h"

#include "base/error.h"
#include "base/sort.h"
#include "runtime/mesh/hand_link.h"

/* Lists the edges of the island graph, sorted: one key (from, to) for each arc between islands. */
static bool list_island_edges(qg_map *map, qg_key_list *edges, qg_arena *arena) {
    if (!qg_map_join_links(map, arena, arena)) return false;
    for (const qg_tile_instance *instance = map->instances;
         instance < map->instances + map->instance_count; instance++)
        for (uint32_t p = 0; p < instance->tile->polygon_count; p++)
            for (uint32_t a = instance->first_arc[p]; a < instance->first_arc[p + 1]; a++) {
                const uint32_t from = qg_island_of(map, instance->first_id + p),
                               to = qg_island_of(map, instance->arcs[a].to);
                if (from != to && !QG_APPEND(arena, edges, qg_key(from, to))) return false;
            }
    return qg_sort(edges->items, edges->count, arena);
}

qg_status qg_prune_unreached(qg_map *map, const qg_vec3 *seeds, uint32_t count, qg_arena *arena,
                             qg_error *err) {
    qg_key_list edges = {0};
    if (!list_island_edges(map, &edges, arena)) return QG_OUT_OF_MEMORY(err);
    uint8_t *reached = QG_ZEROS(arena, uint8_t, map->island_count);
    /* Each island is expanded once, so the stack holds at most the seeds and the edges. */
    uint32_t *stack = QG_NEW(arena, uint32_t, (size_t)count + edges.count);
    if (!reached || !stack) return QG_OUT_OF_MEMORY(err);
    size_t depth = 0;
    for (uint32_t i = 0; i < count; i++) {
        qg_point at;
        const uint32_t id = qg_map_place_point(map, seeds[i], &at);
        if (id == QG_NONE)
            return QG_FAIL_AT(err, QG_ERR_INPUT, i, "seed %u, at (%g, %g, %g), is off the mesh", i,
                              (double)seeds[i].x, (double)seeds[i].y, (double)seeds[i].z);
        stack[depth++] = qg_island_of(map, id);
    }
    while (depth > 0) {
        const uint32_t island = stack[--depth];
        if (reached[island]) continue;
        reached[island] = 1;
        for (uint32_t i = qg_lower_bound(edges.items, edges.count, qg_key(island, 0));
             i < edges.count && qg_key_rank(edges.items[i]) == island; i++)
            stack[depth++] = qg_key_index(edges.items[i]);
    }
    for (qg_tile_instance *instance = map->instances;
         instance < map->instances + map->instance_count; instance++)
        for (uint32_t piece = 0; piece < instance->tile->piece_count; piece++)
            if (instance->mask[piece] == QG_LIVE && !reached[instance->island[piece]])
                instance->mask[piece] = QG_PRUNED;
    return QG_OK;
}
