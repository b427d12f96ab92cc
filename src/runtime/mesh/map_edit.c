/* map_edit.c: places are cleared first, so that the new tiles can have their pages. */
#include "runtime/mesh/map_edit.h"

#include "runtime/mesh/tile_compare.h"

#include <string.h>

static bool note_touch(qg_map_edit *draft, uint32_t address, qg_touch touch) {
    qg_arena *scratch = draft->journal->scratch;
    return QG_APPEND(scratch, &draft->touched, address) &&
           qg_hash_table_set(&draft->touch, address, touch, scratch);
}

/* A tile instance like `model`, in one part with its arrays by piece and by link. It has `mask`,
 * and the model's islands if there are any. No link is joined. */
static qg_tile_instance *make_instance(qg_map_edit *draft, const qg_tile_instance *model,
                                       const uint8_t *mask) {
    const size_t pieces = model->tile->piece_count, island_bytes = pieces * sizeof(uint32_t);
    qg_tile_instance *instance = qg_cow_make(draft->journal, sizeof *instance + island_bytes +
                                                                 pieces + model->tile->link_count);
    if (!instance) return NULL;
    *instance = *model;
    instance->parts.self = instance;
    instance->island = (uint32_t *)(instance + 1);
    instance->mask = (uint8_t *)(instance->island + pieces);
    instance->joined = instance->mask + pieces;
    for (size_t i = 0; i < pieces; i++) {
        instance->island[i] = model->island ? model->island[i] : QG_NONE;
        instance->mask[i] = mask[i];
    }
    qg_cow_retire(draft->journal, model->parts.self);
    return qg_map_put(draft->map, instance, draft->journal) ? instance : NULL;
}

qg_tile_instance *qg_map_edit_instance(qg_map_edit *draft, uint32_t address) {
    qg_tile_instance *old = qg_map_instance_by_address(draft->map, address);
    if (old != qg_map_instance_by_address(draft->before, address)) return old;
    qg_tile_instance *instance =
        note_touch(draft, address, QG_REJOINED) ? make_instance(draft, old, old->mask) : NULL;
    if (instance) memcpy(instance->joined, old->joined, instance->tile->link_count);
    return instance;
}

/* Gives `model` the placement's tile, with serial numbers for its links, and makes that a tile
 * instance. */
static qg_tile_instance *settle(qg_map_edit *draft, qg_tile_instance model, const qg_placement *p) {
    model.tile = p->tile;
    model.parts.lease = p->lease;
    model.first_link = draft->link_serial;
    draft->link_serial += p->tile->link_count;
    return make_instance(draft, &model, p->mask);
}

static bool remove_instance(qg_map_edit *draft, const qg_tile_instance *instance) {
    qg_cow_retire(draft->journal, instance->parts.self);
    qg_cow_retire(draft->journal, instance->parts.portals);
    qg_cow_retire(draft->journal, instance->parts.arcs);
    qg_cow_retire(draft->journal, instance->parts.bands);
    return qg_map_remove(draft->map, instance, draft->journal);
}

static bool has_mask(const qg_tile_instance *instance, const uint8_t *mask) {
    const uint32_t pieces = instance->tile->piece_count;
    return qg_same_bytes((qg_bytes){instance->mask, pieces}, (qg_bytes){mask, pieces});
}

/* Does all that a placement needs, except to add a tile instance with new polygons. */
static bool clear_place(qg_map_edit *draft, const qg_placement *p) {
    const qg_tile_instance *old = qg_map_instance_by_address(draft->before, p->address);
    if (!old) return !p->tile || note_touch(draft, p->address, QG_RESHAPED);
    const bool keeps_shape =
        p->tile && qg_same_polygons(old->tile, p->tile) && has_mask(old, p->mask);
    if (keeps_shape && old->tile == p->tile) {
        qg_cow_retire(draft->journal, p->lease);
        return true;
    }
    qg_cow_retire(draft->journal, old->parts.lease);
    if (keeps_shape) return note_touch(draft, p->address, QG_RELINKED) && settle(draft, *old, p);
    return note_touch(draft, p->address, QG_RESHAPED) && remove_instance(draft, old);
}

static bool index_triangles(qg_map_edit *draft, qg_tile_instance *instance) {
    const qg_tile *tile = instance->tile;
    qg_band_index *bands = &instance->triangle_bands;
    qg_map alone = {.instances = instance, .instance_count = 1};
    if (!qg_map_index_triangles(&alone, draft->journal->scratch)) return false;
    if (!bands->sets) return true;
    bands->sets = instance->parts.bands =
        qg_cow_copy(draft->journal, bands->sets,
                    qg_band_index_bytes(QG_BANDS, tile->first_triangle[tile->polygon_count]));
    return bands->sets != NULL;
}

/* Takes the pages of the tile instance that it replaces if they are enough, so that fewer page
 * tables change; or else the first free ones from `*cursor` on. */
static bool add_instance(qg_map_edit *draft, const qg_placement *p, uint32_t *cursor) {
    const qg_tile_instance *old = qg_map_instance_by_address(draft->before, p->address);
    const uint32_t count = qg_pages_of(p->tile);
    uint32_t page = old ? old->first_id >> QG_PAGE_BITS : QG_NONE;
    if (!old || qg_map_find_pages(draft->map, page, count) != page)
        page = *cursor = qg_map_find_pages(draft->map, *cursor, count);
    qg_tile_instance *instance = settle(
        draft,
        (qg_tile_instance){.first_id = page << QG_PAGE_BITS, .born = draft->journal->revision}, p);
    return instance && index_triangles(draft, instance);
}

static bool join_seams(qg_map_edit *draft, uint32_t address) {
    qg_tile_instance *instance = qg_map_edit_instance(draft, address);
    if (!instance) return false;
    qg_tile_instance joined = *instance;
    if (!qg_map_join_instance(draft->map, &joined, draft->journal->scratch)) return false;
    const size_t firsts = (size_t)instance->tile->polygon_count + 1;
    const size_t portal_bytes = joined.first_portal[firsts - 1] * sizeof(qg_portal);
    qg_cow_retire(draft->journal, instance->parts.portals);
    instance->first_portal = instance->parts.portals =
        qg_cow_make(draft->journal, firsts * sizeof(uint32_t) + portal_bytes);
    if (!instance->first_portal) return false;
    memcpy(instance->first_portal, joined.first_portal, firsts * sizeof(uint32_t));
    instance->portals = memcpy(instance->first_portal + firsts, joined.portals, portal_bytes);
    return true;
}

static bool join_seams_around(qg_map_edit *draft, uint32_t address, qg_hash_table *done) {
    for (int side = -1; side <= QG_SOUTH; side++) { /* -1 is no step at all */
        const qg_tile_instance *instance =
            qg_map_instance_at(draft->map, qg_address_x(address) + qg_step_x(side),
                               qg_address_z(address) + qg_step_z(side));
        if (!instance || qg_hash_table_get(done, qg_instance_address(instance)) != QG_NONE)
            continue;
        if (!qg_hash_table_set(done, qg_instance_address(instance), 1, draft->journal->scratch) ||
            !join_seams(draft, qg_instance_address(instance)))
            return false;
    }
    return true;
}

bool qg_map_edit_place(qg_map_edit *draft, const qg_placement *placements, uint32_t count) {
    uint32_t cursor = 0;
    qg_hash_table joined = {0};
    for (uint32_t i = 0; i < count; i++)
        if (!clear_place(draft, &placements[i])) return false;
    if (draft->touched.count == 0) return true;
    draft->map->instances = NULL;
    draft->map->island_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (placements[i].tile && qg_map_edit_change(draft, placements[i].address) == QG_RESHAPED &&
            !add_instance(draft, &placements[i], &cursor))
            return false;
    for (uint32_t i = 0; i < count; i++)
        if (qg_map_edit_change(draft, placements[i].address) == QG_RESHAPED &&
            !join_seams_around(draft, placements[i].address, &joined))
            return false;
    return qg_map_edit_rejoin_links(draft);
}
