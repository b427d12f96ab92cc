/* remesh.c: repeats pass 1 for the tiles under a change. A tile's base geometry, the level
 * without obstacles, comes from the change's level or from the spans that the tile keeps. If
 * only its obstacles differ from the bake, a tile keeps no spans of its own, and uses those of
 * the baked tile. */
#include "baker/pipeline/rebuild/dirty_set.h"
#include "base/error.h"

enum { MAX_MESHED_TILES = 1 << 14 }; /* meshed by one change */

/* Returns the tile that stores the kept spans for this position, or NULL. */
static const qg_tile *tile_with_spans(const qg_dirty_tile *dirty) {
    return dirty->has_own_geometry ? dirty->now.tile : dirty->baked.tile;
}

/* Makes base geometry that has no spans, and only the world's volumes. */
static qg_status make_empty_land(const qg_dirty_set *set, const qg_dirty_tile *dirty,
                                 qg_base_geometry *base, qg_worker *w) {
    const qg_bake_config *config = &set->baker->config;
    qg_prisms near;
    if (!qg_base_geometry_make_empty(base, dirty->x, dirty->z, config, &w->arena) ||
        !qg_prisms_near(set->request->volumes_before, dirty->x, dirty->z, config, &near, &w->arena))
        return QG_OUT_OF_MEMORY(&w->error);
    base->tile_input.prisms = near.items;
    base->tile_input.prism_count = near.count;
    return QG_OK;
}

static qg_status read_kept_geometry(const qg_dirty_set *set, const qg_dirty_tile *dirty,
                                    qg_base_geometry *base, qg_worker *w) {
    const qg_bake_config *config = &set->baker->config;
    const qg_tile *source = tile_with_spans(dirty);
    if (!source) return make_empty_land(set, dirty, base, w);
    qg_tile_summary summary;
    const qg_status status = qg_summarize(source, &summary, &w->arena, &w->error);
    return status == QG_OK ? qg_get_base_geometry(source, &summary.enclosures, config, base,
                                                  &w->arena, &w->error)
                           : status;
}

static qg_status get_base_geometry(const qg_dirty_set *set, const qg_baker *baker,
                                   const qg_dirty_tile *dirty, qg_base_geometry *base,
                                   qg_worker *w) {
    if (qg_keeps_spans(baker) && !dirty->has_new_geometry)
        return read_kept_geometry(set, dirty, base, w);
    qg_tile_input tile_input;
    const qg_status status = qg_level_gather(&set->request->level, dirty->x, dirty->z,
                                             &baker->config, &tile_input, &w->arena, &w->error);
    return status == QG_OK ? qg_base_geometry_pass(baker, &tile_input, NULL, base, w) : status;
}

/* Checks base geometry that came from the change's level against what the world keeps. */
static qg_status check_base_geometry(const qg_dirty_set *set, const qg_dirty_tile *dirty,
                                     const qg_base_geometry *now, qg_worker *w) {
    const bool keeps_spans = qg_keeps_spans(set->baker);
    if (keeps_spans && !dirty->has_new_geometry) return QG_OK;
    qg_base_geometry kept;
    qg_status status = keeps_spans ? read_kept_geometry(set, dirty, &kept, w)
                                   : make_empty_land(set, dirty, &kept, w);
    if (status == QG_OK && keeps_spans) status = qg_check_spans(set, &kept, now, w);
    const bool knows_volumes =
        set->request->baked->is_complete || (keeps_spans && tile_with_spans(dirty));
    return status == QG_OK && knows_volumes
               ? qg_check_volumes(set, &kept.tile_input, &now->tile_input, w)
               : status;
}

static qg_status mesh_tile(const qg_dirty_set *set, qg_dirty_tile *dirty, qg_worker *w) {
    const qg_baker *baker = set->baker;
    qg_base_geometry base;
    qg_status status = get_base_geometry(set, baker, dirty, &base, w);
    if (status == QG_OK) status = check_base_geometry(set, dirty, &base, w);
    if (status != QG_OK) return status;
    qg_prisms near;
    if (!qg_prisms_near(set->request->obstacles, dirty->x, dirty->z, &baker->config, &near,
                        &w->arena))
        return QG_OUT_OF_MEMORY(&w->error);
    dirty->is_empty = base.spans.count == 0 && near.count == 0;
    const bool stores_base =
        qg_keeps_spans(baker) && (dirty->has_new_geometry || dirty->has_own_geometry);
    dirty->after.tile = NULL;
    status = qg_obstacle_pass(baker, &base, near, stores_base, &dirty->after, w);
    dirty->made = dirty->after.tile;
    dirty->is_meshed = dirty->has_solid_columns = true;
    return status == QG_OK && !qg_keeps_spans(baker) ? qg_check_floor(set, dirty, dirty->made, w)
                                                     : status;
}

/* Checks a neighbour whose solid columns come from the change's level. If that lacked a wall there,
 * new links would pass through it. */
static qg_status check_neighbour(const qg_dirty_set *set, const qg_baker *baker,
                                 const qg_dirty_tile *dirty, const qg_tile_input *tile_input,
                                 const qg_spans *spans, qg_worker *w) {
    qg_tile_result result = qg_tile_result_make(&w->arena.allocator);
    qg_status status = qg_mesh_pass(baker, tile_input, spans, (qg_bytes){0}, &result, w);
    if (status == QG_OK) status = qg_check_floor(set, dirty, result.tile, w);
    qg_tile_result_release(&result);
    return status;
}

qg_status qg_find_solid_columns(const qg_dirty_set *set, qg_dirty_tile *dirty, qg_worker *w) {
    if (dirty->has_solid_columns || !dirty->after.tile) return QG_OK;
    qg_baker baker = *set->baker;
    baker.config.seal = false; /* solid columns need no enclosures */
    qg_base_geometry base;
    qg_tile_input tile_input;
    qg_spans spans;
    qg_status status = get_base_geometry(set, &baker, dirty, &base, w);
    if (status == QG_OK) status = check_base_geometry(set, dirty, &base, w);
    if (status != QG_OK) return status;
    base.enclosure_map = (qg_enclosure_map){0};
    status = qg_base_geometry_add_obstacles(&base, set->request->obstacles, &baker.config,
                                            &tile_input, &spans, &w->arena, &w->scratch, &w->error);
    if (status == QG_OK && !qg_keeps_spans(&baker))
        status = check_neighbour(set, &baker, dirty, &tile_input, &spans, w);
    dirty->has_solid_columns = true;
    if (status == QG_OK)
        status = qg_solid_columns_pass(&baker, &tile_input, &spans, dirty->wanted_cells,
                                       &dirty->after, w);
    return status == QG_OK ? qg_check_fragments_read(&tile_input, &w->error) : status;
}

static qg_status add_tiles_under(qg_dirty_set *set, qg_bounds_list rectangles) {
    qg_status status = QG_OK;
    for (uint32_t i = 0; status == QG_OK && i < rectangles.count; i++) {
        const qg_bounds t = qg_tiles_near(rectangles.items[i], set->baker->config.margin);
        const uint64_t count = qg_bounds_size(t);
        if (count <= MAX_MESHED_TILES) status = qg_dirty_set_add(set, t, &set->meshed);
        if (count > MAX_MESHED_TILES || set->meshed.count > MAX_MESHED_TILES)
            return QG_FAIL(set->err, QG_ERR_LIMIT, "the change touches more than %d tiles",
                           MAX_MESHED_TILES);
    }
    return status;
}

qg_status qg_remesh(qg_dirty_set *set) {
    set->meshed = qg_dirty_set_start_list(set);
    /* The boxes come first, so that just the tiles under them are marked as having new geometry. */
    qg_status status = add_tiles_under(set, set->request->boxes);
    for (uint32_t i = 0; i < set->meshed.count; i++) set->meshed.items[i]->has_new_geometry = true;
    if (status == QG_OK) status = add_tiles_under(set, set->request->footprints);
    return status == QG_OK ? qg_dirty_set_run(set, mesh_tile, set->meshed) : status;
}
