/* relink.c: pass 2 again, for each tile that can see the change: in the air, or in the polygons,
 * which may be cut differently some way from it. */
#include "baker/pipeline/rebuild/dirty_set.h"
#include "base/error.h"

static const qg_tile_result *plot_before(const void *district, int32_t x, int32_t z) {
    return &qg_district_find(district, x, z)->before;
}

static const qg_tile_result *plot_after(const void *district, int32_t x, int32_t z) {
    return &qg_district_find(district, x, z)->after;
}

static bool sees_new_air(const qg_district *d, const qg_lot *lot) {
    const qg_bake_config *config = &d->baker->config;
    const qg_bounds_list *footprints = &d->order->footprints;
    for (uint32_t i = 0; i < footprints->count; i++)
        if (qg_bounds_hold(qg_tiles_near(footprints->items[i], qg_link_sight(config)), lot->x,
                           lot->z))
            return true;
    const int32_t reach = qg_link_reach(config);
    for (int32_t z = lot->z - reach; z <= lot->z + reach; z++)
        for (int32_t x = lot->x - reach; x <= lot->x + reach; x++)
            if (qg_district_find(d, x, z)->has_new_ground) return true;
    return false;
}

static qg_status find_outlook(const qg_district *d, const qg_lot *lot, qg_tile_result_finder *find,
                              uint64_t *outlook, qg_worker *w) {
    qg_window window;
    const qg_status status = qg_window_open(d->baker, lot->after.tile, find, d, &window, w);
    if (status != QG_OK) return status;
    *outlook = qg_outlook_hash(&window.map, lot->after.tile, &d->baker->config, &w->arena);
    return w->arena.failed ? QG_OUT_OF_MEMORY(&w->error) : QG_OK;
}

static qg_status decide(const qg_district *d, qg_lot *lot, qg_worker *w) {
    if (!lot->after.tile || lot->after.tile->polygon_count == 0) return QG_OK;
    lot->is_linked = lot->is_meshed || sees_new_air(d, lot);
    if (lot->is_linked) return QG_OK;
    uint64_t before = 0, after = 0;
    qg_status status = find_outlook(d, lot, plot_before, &before, w);
    if (status == QG_OK) status = find_outlook(d, lot, plot_after, &after, w);
    lot->is_linked = before != after;
    return status;
}

/* A copy of a lot's tile, which leaves the baked spans to the baked tile. */
static qg_tile *copy_with_links(const qg_lot *lot, qg_link_list links, qg_worker *w) {
    qg_tile draft = *lot->now.tile;
    draft.links = links.items;
    draft.link_count = links.count;
    draft.input_hash = 0;
    if (!lot->has_own_ground) {
        qg_out optional_sections = {.arena = &w->arena};
        const qg_bytes enclosures = qg_tile_section(&draft, QG_ENCLOSURE_SECTION);
        if (enclosures.bytes) qg_put_section(&optional_sections, QG_ENCLOSURE_SECTION, enclosures);
        draft.optional_sections = qg_bytes_of(&optional_sections);
    }
    return w->arena.failed ? NULL : qg_tile_create(&draft, &w->arena.allocator);
}

static qg_status link_lot(const qg_district *d, qg_lot *lot, qg_worker *w) {
    const qg_tile *tile = lot->after.tile;
    qg_window window;
    qg_link_list links;
    qg_status status = qg_window_open(d->baker, tile, plot_after, d, &window, w);
    if (status == QG_OK)
        status = qg_link_pass(d->baker, &window, tile, &d->order->review, &links, w);
    if (status != QG_OK) return status;
    if (lot->is_meshed)
        return qg_tile_set_links(lot->made, links.items, links.count) ? QG_OK
                                                                      : QG_OUT_OF_MEMORY(&w->error);
    lot->made = copy_with_links(lot, links, w);
    return lot->made ? QG_OK : QG_OUT_OF_MEMORY(&w->error);
}

qg_status qg_relink(qg_district *d) {
    if (!qg_wants_links(d->baker)) return QG_OK;
    const int32_t reach = qg_link_reach(&d->baker->config);
    qg_lot_list near, in_windows, linked = {0};
    qg_status status = qg_district_around(d, d->meshed, reach, &near);
    if (status == QG_OK) status = qg_district_around(d, near, reach, &in_windows);
    if (status == QG_OK) status = qg_district_run(d, decide, near);
    for (uint32_t i = 0; status == QG_OK && i < near.count; i++)
        if (near.items[i]->is_linked && !QG_APPEND(d->arena, &linked, near.items[i]))
            status = QG_OUT_OF_MEMORY(d->err);
    d->linked_count = linked.count;
    if (status == QG_OK) status = qg_district_around(d, linked, reach, &in_windows);
    if (status == QG_OK) status = qg_district_run(d, qg_find_solid_columns, in_windows);
    return status == QG_OK ? qg_district_run(d, link_lot, linked) : status;
}
