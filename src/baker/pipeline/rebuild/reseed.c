/* reseed.c: repeats pass 3 for a mesh that has seeds. One new link can lead to half the world, and
 * one lost link can cut it off, so every tile is classified and searched again, as in a bake. Only
 * the tiles whose masks then differ are replaced. */
#include "baker/pipeline/classify_islands.h"
#include "baker/pipeline/rebuild/dirty_set.h"
#include "baker/pipeline/seeds.h"
#include "base/error.h"

static qg_status add_address(qg_dirty_set *set, uint32_t address, qg_dirty_tile_list *list) {
    return qg_dirty_set_add(set, qg_bounds_around(qg_address_x(address), qg_address_z(address), 0),
                            list);
}

/* Lists every tile that the world will have, in order of address as in a bake, so that a seed that
 * is equally near two polygons chooses the same one. */
static qg_status list_all_tiles(qg_dirty_set *set, qg_dirty_tile_list *out) {
    const qg_snapshot *world = set->world;
    qg_key_list addresses = {0};
    for (uint32_t i = 0; i < qg_mesh_baked_tile_count(world->mesh); i++)
        (void)QG_APPEND(set->arena, &addresses, qg_mesh_tile_address(world->mesh, i));
    for (uint32_t i = 0; i < world->overrides.count; i++)
        (void)QG_APPEND(set->arena, &addresses, world->overrides.items[i].address);
    for (uint32_t i = 0; i < set->meshed.count; i++)
        (void)QG_APPEND(set->arena, &addresses,
                        qg_address_of(set->meshed.items[i]->x, set->meshed.items[i]->z));
    if (set->arena->failed || !qg_sort(addresses.items, addresses.count, set->arena))
        return QG_OUT_OF_MEMORY(set->err);
    *out = qg_dirty_set_start_list(set);
    qg_status status = QG_OK;
    for (uint32_t i = 0; status == QG_OK && i < addresses.count; i++)
        status = add_address(set, (uint32_t)addresses.items[i], out);
    return status;
}

qg_status qg_reclassify_from_seeds(qg_dirty_set *set) {
    if (set->meshed.count == 0) return QG_OK;
    qg_dirty_tile_list all;
    qg_status status = list_all_tiles(set, &all);
    if (status != QG_OK) return status;
    qg_arena *scratch = set->scratch;
    qg_tile **tiles = QG_NEW(scratch, qg_tile *, all.count);
    qg_tile_summary *summaries = QG_NEW(scratch, qg_tile_summary, all.count);
    if (scratch->failed) return QG_OUT_OF_MEMORY(set->err);
    for (uint32_t t = 0; status == QG_OK && t < all.count; t++) {
        /* A tile that was only linked again has its new links in `made`. */
        tiles[t] = all.items[t]->made ? all.items[t]->made : all.items[t]->after.tile;
        status = qg_summarize(tiles[t], &summaries[t], scratch, set->err);
    }
    if (status != QG_OK) return status;
    const qg_settings *settings = &set->baker->settings;
    qg_island_classification classification;
    qg_map map;
    if (!qg_classify_islands(settings, summaries, all.count, &classification, scratch) ||
        !qg_map_build(&map, settings, tiles, all.count, scratch))
        return QG_OUT_OF_MEMORY(set->err);
    for (uint32_t t = 0; t < all.count; t++)
        for (uint32_t piece = 0; piece < tiles[t]->piece_count; piece++)
            map.instances[t].mask[piece] = qg_classified_mask(&classification, t, piece);
    map.hand_links = set->world->mesh->map.hand_links;
    map.hand_link_count = set->world->mesh->map.hand_link_count;
    const qg_bake_record *baked = set->request->baked;
    status = qg_prune_unreached(&map, baked->seeds, baked->seed_count, scratch, set->err);
    if (status != QG_OK) return status;
    for (uint32_t t = 0; t < all.count; t++)
        all.items[t]->mask =
            QG_COPY(set->arena, uint8_t, map.instances[t].mask, tiles[t]->piece_count);
    return set->arena->failed ? QG_OUT_OF_MEMORY(set->err) : QG_OK;
}
