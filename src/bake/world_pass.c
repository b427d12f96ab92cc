/* world_pass.c: what can only be decided for the whole level. It never changes a tile: sealed and
 * pruned islands are masked. */
#include "bake/job.h"

#include "bake/verdict.h"
#include "base/error.h"
#include "base/sort.h"
#include "navmesh/hand_link.h"

static void apply_masks(qg_map *map, const uint8_t *island_mask) {
    for (qg_site *site = map->sites; site < map->sites + map->site_count; site++)
        for (uint32_t piece = 0; piece < site->tile->piece_count; piece++)
            site->mask[piece] = island_mask[site->island[piece]];
}

/* Both number the islands in the order of their first pieces, so the verdict's are the map's. */
static qg_status judge(const qg_mesh *mesh, qg_verdict *verdict, qg_arena *scratch, qg_error *err) {
    qg_summary *summaries = QG_NEW(scratch, qg_summary, mesh->tile_count);
    if (!summaries) return QG_OUT_OF_MEMORY(err);
    for (uint32_t t = 0; t < mesh->tile_count; t++) {
        const qg_status status = qg_summarize(mesh->tiles[t], &summaries[t], scratch, err);
        if (status != QG_OK) return status;
    }
    return qg_judge(&mesh->map.settings, summaries, mesh->tile_count, verdict, scratch)
               ? QG_OK
               : QG_OUT_OF_MEMORY(err);
}

static qg_status place_hand_links(const qg_input *input, qg_mesh *mesh, qg_error *err) {
    qg_link *links = QG_NEW(&mesh->memory, qg_link, 2 * input->link_count);
    if (!links) return QG_OUT_OF_MEMORY(err);
    mesh->map.hand_links = links;
    for (size_t i = 0; i < input->link_count; i++) {
        const qg_status status = qg_hand_link_place(&mesh->map, &input->links[i], i,
                                                    links + mesh->map.hand_link_count, err);
        if (status != QG_OK) return status;
        mesh->map.hand_link_count += input->links[i].two_way ? 2 : 1;
    }
    return QG_OK;
}

/* Every pair of islands that a link leads between, sorted. */
static bool list_ways(qg_map *map, qg_key_list *ways, qg_arena *scratch) {
    if (!qg_map_join_links(map, scratch, scratch)) return false;
    for (const qg_site *site = map->sites; site < map->sites + map->site_count; site++)
        for (uint32_t p = 0; p < site->tile->polygon_count; p++)
            for (uint32_t a = site->first_arc[p]; a < site->first_arc[p + 1]; a++)
                if (!QG_APPEND(scratch, ways,
                               qg_key(qg_island_of(map, site->first_id + p),
                                      qg_island_of(map, site->arcs[a].to))))
                    return false;
    return qg_sort(ways->items, ways->count, scratch);
}

static qg_status prune_unreached(const qg_input *input, qg_map *map, uint8_t *island_mask,
                                 qg_arena *scratch, qg_error *err) {
    qg_key_list ways = {0};
    uint8_t *reached = QG_ZEROS(scratch, uint8_t, map->island_count);
    uint32_t *stack = list_ways(map, &ways, scratch)
                          ? QG_NEW(scratch, uint32_t, input->seed_count + ways.count)
                          : NULL;
    if (!reached || !stack) return QG_OUT_OF_MEMORY(err);
    size_t depth = 0;
    for (size_t i = 0; i < input->seed_count; i++) {
        const qg_vec3 seed = input->seeds[i];
        qg_point at;
        const uint32_t id = qg_map_place_point(map, seed, &at);
        if (id == QG_NONE)
            return QG_FAIL_AT(err, QG_ERR_INPUT, i, "seed %zu, at (%g, %g, %g), is off the mesh", i,
                              (double)seed.x, (double)seed.y, (double)seed.z);
        stack[depth++] = qg_island_of(map, id);
    }
    while (depth > 0) {
        const uint32_t island = stack[--depth];
        if (reached[island]) continue;
        reached[island] = 1;
        for (uint32_t i = qg_lower_bound(ways.items, ways.count, qg_key(island, 0));
             i < ways.count && qg_key_rank(ways.items[i]) == island; i++)
            stack[depth++] = qg_key_index(ways.items[i]);
    }
    for (uint32_t i = 0; i < map->island_count; i++)
        if (island_mask[i] == QG_LIVE && !reached[i]) island_mask[i] = QG_PRUNED;
    apply_masks(map, island_mask);
    return QG_OK;
}

static bool any_live(const uint8_t *island_mask, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (island_mask[i] == QG_LIVE) return true;
    return false;
}

qg_status qg_world_pass(qg_job *job, qg_arena *scratch, qg_mesh **out, qg_error *err) {
    qg_mesh *mesh = *out = qg_mesh_create(job->options.allocator, job->level.tile_count);
    if (!mesh) return QG_OUT_OF_MEMORY(err);
    for (uint32_t t = 0; t < job->level.tile_count; t++) {
        if (job->plots[t].tile) mesh->tiles[mesh->tile_count++] = job->plots[t].tile;
        job->plots[t].tile = NULL;
    }
    qg_map *map = &mesh->map;
    if (!qg_map_build(map, &job->settings, mesh->tiles, mesh->tile_count, &mesh->memory))
        return QG_OUT_OF_MEMORY(err);
    qg_verdict verdict;
    qg_status status = judge(mesh, &verdict, scratch, err);
    if (status != QG_OK) return status;
    uint8_t *island_mask = verdict.mask;
    apply_masks(map, island_mask);
    if (!any_live(island_mask, map->island_count)) return qg_explain_no_floor(job, map, err);
    const qg_input *input = &job->level.input;
    status = place_hand_links(input, mesh, err);
    if (status == QG_OK && input->seed_count > 0)
        status = prune_unreached(input, map, island_mask, scratch, err);
    if (status == QG_OK && !qg_mesh_finish(mesh, scratch)) status = QG_OUT_OF_MEMORY(err);
    return status;
}
