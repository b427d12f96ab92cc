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

static qg_status read_kept_geometry(const qg_bake_config *config, const qg_dirty_tile *dirty,
                                    qg_base_geometry *base, qg_worker *w) {
    const qg_tile *source = tile_with_spans(dirty);
    if (!source)
        return qg_base_geometry_make_empty(base, dirty->x, dirty->z, config, &w->arena)
                   ? QG_OK
                   : QG_OUT_OF_MEMORY(&w->error);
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
        return read_kept_geometry(&baker->config, dirty, base, w);
    qg_tile_input tile_input;
    const qg_status status = qg_level_gather(&set->request->level, dirty->x, dirty->z,
                                             &baker->config, &tile_input, &w->arena, &w->error);
    return status == QG_OK ? qg_base_geometry_pass(baker, &tile_input, NULL, base, w) : status;
}

static bool is_same_column(const qg_spans *a, const qg_spans *b, uint32_t column) {
    uint32_t s = a->first[column], t = b->first[column];
    if (a->first[column + 1] - s != b->first[column + 1] - t) return false;
    for (; s < a->first[column + 1]; s++, t++)
        if (a->low[s] != b->low[t] || a->high[s] != b->high[t]) return false;
    return true;
}

static bool is_in_a_box(const qg_rebuild_request *request, int32_t x, int32_t z) {
    for (uint32_t i = 0; i < request->boxes.count; i++)
        if (qg_bounds_contain(request->boxes.items[i], x, z)) return true;
    return false;
}

/* Checks that the change's level matches the kept spans everywhere outside the change's boxes. A
 * level with only what is in the boxes would leave holes around them, and a box that is too
 * small would make two tiles disagree about their seam. */
static qg_status check_outside_boxes(const qg_dirty_set *set, const qg_dirty_tile *dirty,
                                     const qg_base_geometry *now, qg_worker *w) {
    const qg_bake_config *config = &set->baker->config;
    qg_base_geometry kept;
    const qg_status status = read_kept_geometry(config, dirty, &kept, w);
    for (int32_t c = 0; status == QG_OK && c < config->width * config->width; c++) {
        const int32_t x = now->tile_input.x + c % config->width,
                      z = now->tile_input.z + c / config->width;
        if (!is_same_column(&kept.spans, &now->spans, (uint32_t)c) &&
            !is_in_a_box(set->request, x, z))
            return QG_FAIL(&w->error, QG_ERR_INPUT,
                           "the level differs from the world at x = %.2f, z = %.2f, which is in no "
                           "box; the boxes must hold all that has changed, and the level all that "
                           "touches their qg_rebuild_extent()",
                           (x + 0.5) * config->scale.cell, (z + 0.5) * config->scale.cell);
    }
    return status;
}

static qg_status mesh_tile(const qg_dirty_set *set, qg_dirty_tile *dirty, qg_worker *w) {
    const qg_baker *baker = set->baker;
    qg_base_geometry base;
    qg_status status = get_base_geometry(set, baker, dirty, &base, w);
    if (status == QG_OK && dirty->has_new_geometry && qg_keeps_spans(baker))
        status = check_outside_boxes(set, dirty, &base, w);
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
    if (status != QG_OK) return status;
    base.enclosure_map = (qg_enclosure_map){0};
    status = qg_base_geometry_add_obstacles(&base, set->request->obstacles, &baker.config,
                                            &tile_input, &spans, &w->arena, &w->scratch, &w->error);
    dirty->has_solid_columns = true;
    return status == QG_OK ? qg_solid_columns_pass(&baker, &tile_input, &spans, &dirty->after, w)
                           : status;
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
