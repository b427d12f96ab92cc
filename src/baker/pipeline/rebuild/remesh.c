/* remesh.c: pass 1 again. A tile's ground comes from the change's level, or from the spans that the
 * tile keeps. A tile that only has other obstacles on it keeps none, and uses the baked tile's. */
#include "baker/pipeline/rebuild/dirty_set.h"
#include "baker/pipeline/tile_pass.h"
#include "base/error.h"

enum { MOST_TILES = 1 << 14 }; /* meshed by one change */

/* The tile that has a lot's kept spans, or NULL. */
static const qg_tile *keeper_of(const qg_lot *lot) {
    return lot->has_own_ground ? lot->now.tile : lot->baked.tile;
}

static qg_status read_kept_ground(const qg_bake_config *config, const qg_lot *lot,
                                  qg_base_geometry *ground, qg_worker *w) {
    const qg_tile *keeper = keeper_of(lot);
    if (!keeper)
        return qg_base_geometry_make_empty(ground, lot->x, lot->z, config, &w->arena)
                   ? QG_OK
                   : QG_OUT_OF_MEMORY(&w->error);
    qg_summary summary;
    const qg_status status = qg_summarize(keeper, &summary, &w->arena, &w->error);
    return status == QG_OK ? qg_get_base_geometry(keeper, &summary.enclosures, config, ground,
                                                  &w->arena, &w->error)
                           : status;
}

static qg_status get_ground(const qg_district *d, const qg_baker *baker, const qg_lot *lot,
                            qg_base_geometry *ground, qg_worker *w) {
    if (qg_keeps_spans(baker) && !lot->has_new_ground)
        return read_kept_ground(&baker->config, lot, ground, w);
    qg_tile_input scene;
    const qg_status status = qg_level_gather(&d->order->level, lot->x, lot->z, &baker->config,
                                             &scene, &w->arena, &w->error);
    return status == QG_OK ? qg_base_geometry_pass(baker, &scene, NULL, ground, w) : status;
}

static bool is_same_column(const qg_spans *a, const qg_spans *b, uint32_t column) {
    uint32_t s = a->first[column], t = b->first[column];
    if (a->first[column + 1] - s != b->first[column + 1] - t) return false;
    for (; s < a->first[column + 1]; s++, t++)
        if (a->low[s] != b->low[t] || a->high[s] != b->high[t]) return false;
    return true;
}

static bool is_in_a_box(const qg_order *order, int32_t x, int32_t z) {
    for (uint32_t i = 0; i < order->boxes.count; i++)
        if (qg_bounds_hold(order->boxes.items[i], x, z)) return true;
    return false;
}

/* A level with only what is in the boxes would leave holes around them, and a box too small would
 * leave two tiles at odds about their seam. */
static qg_status check_outside_boxes(const qg_district *d, const qg_lot *lot,
                                     const qg_base_geometry *now, qg_worker *w) {
    const qg_bake_config *config = &d->baker->config;
    qg_base_geometry kept;
    const qg_status status = read_kept_ground(config, lot, &kept, w);
    for (int32_t c = 0; status == QG_OK && c < config->width * config->width; c++) {
        const int32_t x = now->scene.x + c % config->width, z = now->scene.z + c / config->width;
        if (!is_same_column(&kept.spans, &now->spans, (uint32_t)c) && !is_in_a_box(d->order, x, z))
            return QG_FAIL(&w->error, QG_ERR_INPUT,
                           "the level differs from the world at x = %.2f, z = %.2f, which is in no "
                           "box; the boxes must hold all that has changed, and the level all that "
                           "touches their qg_rebuild_extent()",
                           (x + 0.5) * config->scale.cell, (z + 0.5) * config->scale.cell);
    }
    return status;
}

static qg_status mesh_lot(const qg_district *d, qg_lot *lot, qg_worker *w) {
    const qg_baker *baker = d->baker;
    qg_base_geometry ground;
    qg_status status = get_ground(d, baker, lot, &ground, w);
    if (status == QG_OK && lot->has_new_ground && qg_keeps_spans(baker))
        status = check_outside_boxes(d, lot, &ground, w);
    if (status != QG_OK) return status;
    qg_prisms near;
    if (!qg_prisms_near(d->order->obstacles, lot->x, lot->z, &baker->config, &near, &w->arena))
        return QG_OUT_OF_MEMORY(&w->error);
    lot->is_empty = ground.spans.count == 0 && near.count == 0;
    const bool keeps = qg_keeps_spans(baker) && (lot->has_new_ground || lot->has_own_ground);
    lot->after.tile = NULL;
    status = qg_obstacle_pass(baker, &ground, near, keeps, &lot->after, w);
    lot->made = lot->after.tile;
    lot->is_meshed = lot->has_air = true;
    return status;
}

qg_status qg_find_solid_columns(const qg_district *d, qg_lot *lot, qg_worker *w) {
    if (lot->has_air || !lot->after.tile) return QG_OK;
    qg_baker baker = *d->baker;
    baker.config.seal = false; /* air needs no enclosures */
    qg_base_geometry ground;
    qg_tile_input scene;
    qg_spans spans;
    qg_status status = get_ground(d, &baker, lot, &ground, w);
    if (status != QG_OK) return status;
    ground.enclosure_map = (qg_enclosure_map){0};
    status = qg_base_geometry_add_obstacles(&ground, d->order->obstacles, &baker.config, &scene,
                                            &spans, &w->arena, &w->scratch, &w->error);
    lot->has_air = true;
    return status == QG_OK ? qg_solid_columns_pass(&baker, &scene, &spans, &lot->after, w) : status;
}

static qg_status add_tiles_under(qg_district *d, qg_bounds_list patches) {
    qg_status status = QG_OK;
    for (uint32_t i = 0; status == QG_OK && i < patches.count; i++) {
        const qg_bounds t = qg_tiles_near(patches.items[i], d->baker->config.margin);
        const uint64_t count = qg_bounds_size(t);
        if (count <= MOST_TILES) status = qg_district_add(d, t, &d->meshed);
        if (count > MOST_TILES || d->meshed.count > MOST_TILES)
            return QG_FAIL(d->err, QG_ERR_LIMIT, "the change touches more than %d tiles",
                           MOST_TILES);
    }
    return status;
}

qg_status qg_remesh(qg_district *d) {
    d->meshed = qg_district_list(d);
    qg_status status = add_tiles_under(d, d->order->boxes);
    for (uint32_t i = 0; i < d->meshed.count; i++) d->meshed.items[i]->has_new_ground = true;
    if (status == QG_OK) status = add_tiles_under(d, d->order->footprints);
    return status == QG_OK ? qg_district_run(d, mesh_lot, d->meshed) : status;
}
