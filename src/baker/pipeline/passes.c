/* passes.c: sets up workers, and connects the stages into the passes that passes.h describes. It
 * handles obstacles in pass 1, and collects a tile's neighbours for pass 2. The stages that turn
 * spans into polygons are run by mesh_pass.c. */
#include "baker/pipeline/passes.h"

#include "baker/pipeline/classify_islands.h"
#include "baker/terrain/coverage_packing.h"
#include "baker/terrain/terrain.h"
#include "base/error.h"

enum { WORKER_BLOCK = 4 * 1024 };

qg_baker qg_baker_make(const qg_settings *settings, uint64_t flags) {
    qg_baker baker = {*settings, qg_bake_config_of(settings, !(flags & QG_BAKE_PLAIN))};
    baker.config.is_validated = (flags & QG_BAKE_VALIDATE) != 0;
    return baker;
}

qg_worker qg_worker_make(const qg_allocator *allocator) {
    return (qg_worker){.arena = qg_arena_make(allocator, WORKER_BLOCK),
                       .scratch = qg_arena_make(allocator, WORKER_BLOCK)};
}

void qg_worker_begin(qg_worker *w) {
    qg_arena_reset_pair(&w->scratch, &w->arena, &w->block);
    w->clock = qg_now_ms();
}

void qg_worker_release(qg_worker *w) {
    qg_arena_release_pair(&w->scratch, &w->arena, &w->block);
}

qg_tile_result qg_tile_result_make(const qg_allocator *allocator) {
    return (qg_tile_result){.solid_columns.memory = qg_arena_make(allocator, 0)};
}

void qg_tile_result_release(qg_tile_result *result) {
    qg_tile_destroy(result->tile);
    qg_arena_release(&result->solid_columns.memory);
    *result = (qg_tile_result){.solid_columns.memory = result->solid_columns.memory};
}

static qg_status find_enclosures(const qg_baker *baker, qg_base_geometry *base, qg_worker *w) {
    const qg_bake_config *config = &baker->config;
    const qg_arena_mark mark = qg_arena_get_mark(&w->scratch);
    qg_floor floor;
    qg_enclosure_map found;
    qg_status status = qg_floor_build(&base->tile_input, &base->spans, config, &floor, &w->scratch,
                                      &w->scratch, &w->error);
    if (status != QG_OK) return status;
    if (!qg_enclosures_find(&base->tile_input, &floor, config, &found, &w->arena, &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    if (baker->config.is_validated)
        status = qg_enclosures_validate(&floor, &found, &w->scratch, &w->error);
    if (status != QG_OK) return status;
    if (!qg_base_geometry_set_enclosures(base, found, &w->arena))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_arena_rewind(&w->scratch, mark);
    qg_end_stage(w, QG_STAGE_CHAMBERS);
    return QG_OK;
}

qg_status qg_base_geometry_pass(const qg_baker *baker, const qg_tile_input *tile_input,
                                const qg_spans *spans, qg_base_geometry *base, qg_worker *w) {
    const qg_bake_config *config = &baker->config;
    *base = (qg_base_geometry){.tile_input = *tile_input};
    qg_tile_input *bare = &base->tile_input;
    if (!qg_terrain_remove_obstacles(bare, &w->arena)) return QG_OUT_OF_MEMORY(&w->error);
    qg_status status = QG_OK;
    /* The given spans can be reused only if no obstacle was rasterized into them. */
    if (spans && qg_terrain_obstacles(tile_input).count == 0)
        base->spans = *spans;
    else
        status = qg_spans_pass(baker, bare, &base->spans, w);
    if (status != QG_OK) return status;
    qg_byte_writer fragments = {.arena = &w->arena};
    if (!config->is_coarse &&
        !qg_put_fragments(&fragments, bare, &base->spans, config, &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    base->fragments = qg_bytes_of(&fragments);
    /* Surfaces that cannot be climbed get spans of their own, since a rebuild may not have the
     * triangles. */
    uint8_t rules = 0;
    for (uint32_t i = 0; i < bare->surface_count; i++) rules |= bare->surfaces[i].rules;
    if (rules & QG_RULE_NO_CLIMB &&
        !qg_rasterize(bare, config, QG_RULE_NO_CLIMB, &base->unclimbable, &w->arena, &w->scratch))
        return qg_fail_to_rasterize(w);
    qg_end_stage(w, QG_STAGE_RASTERIZE);
    return config->seal ? find_enclosures(baker, base, w) : QG_OK;
}

static qg_status make_tile_and_columns(const qg_baker *baker, const qg_tile_input *tile_input,
                                       const qg_spans *spans, qg_bytes optional_sections,
                                       qg_tile_result *result, qg_worker *w) {
    const qg_status status = qg_mesh_pass(baker, tile_input, spans, optional_sections, result, w);
    return status == QG_OK && qg_wants_links(baker)
               ? qg_solid_columns_pass(baker, tile_input, spans, QG_ALL_CELLS, result, w)
               : status;
}

qg_status qg_obstacle_pass(const qg_baker *baker, const qg_base_geometry *base, qg_prisms obstacles,
                           bool stores_base, qg_tile_result *result, qg_worker *w) {
    qg_byte_writer section = {.arena = &w->arena};
    if (stores_base) qg_put_base_geometry(&section, base, &baker->config);
    qg_tile_input tile_input;
    qg_spans spans;
    qg_status status = qg_base_geometry_add_obstacles(base, obstacles, &baker->config, &tile_input,
                                                      &spans, &w->arena, &w->scratch, &w->error);
    if (status != QG_OK) return status;
    qg_end_stage(w, QG_STAGE_RASTERIZE);
    status = make_tile_and_columns(baker, &tile_input, &spans, qg_bytes_of(&section), result, w);
    return status == QG_OK ? qg_check_fragments_read(&tile_input, &w->error) : status;
}

qg_status qg_tile_pass(const qg_baker *baker, const qg_tile_input *tile_input,
                       const qg_spans *spans, qg_tile_result *result, qg_worker *w) {
    const qg_prisms obstacles = qg_terrain_obstacles(tile_input);
    const bool stores_base = qg_keeps_spans(baker);
    /* A tile that has obstacles or keeps its spans is made from its base geometry, as it is in a
     * rebuild. That is why the two give the same result. */
    if (obstacles.count == 0 && !stores_base)
        return make_tile_and_columns(baker, tile_input, spans, (qg_bytes){0}, result, w);
    qg_base_geometry base;
    const qg_status status = qg_base_geometry_pass(baker, tile_input, spans, &base, w);
    return status == QG_OK ? qg_obstacle_pass(baker, &base, obstacles, stores_base, result, w)
                           : status;
}

qg_status qg_window_open(const qg_baker *baker, const qg_tile *middle, qg_tile_result_finder *find,
                         const void *user, qg_window *window, qg_worker *w) {
    const int32_t reach = qg_link_reach(&baker->config), width = 2 * reach + 1;
    *window = (qg_window){.x = middle->x - reach, .z = middle->z - reach, .width = width};
    window->columns = QG_NEW(&w->scratch, const qg_solid_columns *, (size_t)(width * width));
    qg_tile **tiles = QG_NEW(&w->scratch, qg_tile *, (size_t)(width * width));
    if (w->scratch.failed) return QG_OUT_OF_MEMORY(&w->error);
    uint32_t count = 0;
    for (int32_t i = 0; i < width * width; i++) {
        const qg_tile_result *result = find(user, window->x + i % width, window->z + i / width);
        window->columns[i] = result && result->tile ? &result->solid_columns : NULL;
        if (result && result->tile && result->tile->polygon_count > 0)
            tiles[count++] = result->tile;
    }
    if (!qg_map_build(&window->map, &baker->settings, tiles, count, &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_status status = QG_OK;
    for (uint32_t i = 0; i < count && status == QG_OK; i++) {
        const qg_tile_instance *instance = &window->map.instances[i];
        status = qg_mask_lone_pieces(&baker->settings, instance->tile, instance->mask, &w->scratch,
                                     &w->error);
    }
    return status;
}

qg_status qg_link_pass(const qg_baker *baker, const qg_window *window, const qg_tile *tile,
                       const qg_input *input, qg_link_list *links, qg_worker *w) {
    *links = (qg_link_list){0};
    if (tile->polygon_count == 0) return QG_OK;
    /* The two arenas swap roles here, since the search's many lists grow in place only in the
     * scratch arena. */
    const qg_status status = qg_links_find(window, tile, &baker->config, input, links, &w->scratch,
                                           &w->arena, &w->error);
    qg_end_stage(w, QG_STAGE_LINKS);
    return status == QG_OK && baker->config.is_validated
               ? qg_links_validate(window, links->items, links->count, &baker->config, &w->scratch,
                                   &w->error)
               : status;
}
