/* draft.c: places are cleared first, so that the new tiles can have their pages. */
#include "navmesh/world/draft.h"

#include "navmesh/world/likeness.h"

#include <string.h>

static bool note_touch(qg_draft *draft, uint32_t address, qg_touch touch) {
    qg_arena *scratch = draft->journal->scratch;
    return QG_APPEND(scratch, &draft->touched, address) &&
           qg_lookup_set(&draft->touch, address, touch, scratch);
}

/* A site like `model`, in one part with its arrays by piece and by link. It has `mask`, and the
 * model's islands if there are any. No link is joined. */
static qg_site *make_site(qg_draft *draft, const qg_site *model, const uint8_t *mask) {
    const size_t pieces = model->tile->piece_count, island_bytes = pieces * sizeof(uint32_t);
    qg_site *site = qg_part_make(draft->journal,
                                 sizeof *site + island_bytes + pieces + model->tile->link_count);
    if (!site) return NULL;
    *site = *model;
    site->parts.self = site;
    site->island = (uint32_t *)(site + 1);
    site->mask = (uint8_t *)(site->island + pieces);
    site->joined = site->mask + pieces;
    for (size_t i = 0; i < pieces; i++) {
        site->island[i] = model->island ? model->island[i] : QG_NONE;
        site->mask[i] = mask[i];
    }
    qg_part_retire(draft->journal, model->parts.self);
    return qg_map_put(draft->map, site, draft->journal) ? site : NULL;
}

qg_site *qg_draft_edit(qg_draft *draft, uint32_t address) {
    qg_site *old = qg_map_site_by_address(draft->map, address);
    if (old != qg_map_site_by_address(draft->before, address)) return old;
    qg_site *site =
        note_touch(draft, address, QG_REJOINED) ? make_site(draft, old, old->mask) : NULL;
    if (site) memcpy(site->joined, old->joined, site->tile->link_count);
    return site;
}

/* Gives `model` the placement's tile, with serial numbers for its links, and makes that a site. */
static qg_site *settle(qg_draft *draft, qg_site model, const qg_placement *p) {
    model.tile = p->tile;
    model.parts.lease = p->lease;
    model.first_link = draft->link_serial;
    draft->link_serial += p->tile->link_count;
    return make_site(draft, &model, p->mask);
}

static bool remove_site(qg_draft *draft, const qg_site *site) {
    qg_part_retire(draft->journal, site->parts.self);
    qg_part_retire(draft->journal, site->parts.portals);
    qg_part_retire(draft->journal, site->parts.arcs);
    qg_part_retire(draft->journal, site->parts.bands);
    return qg_map_remove(draft->map, site, draft->journal);
}

static bool has_mask(const qg_site *site, const uint8_t *mask) {
    const uint32_t pieces = site->tile->piece_count;
    return qg_same_bytes((qg_bytes){site->mask, pieces}, (qg_bytes){mask, pieces});
}

/* Does all that a placement needs, except to add a site with new polygons. */
static bool clear_place(qg_draft *draft, const qg_placement *p) {
    const qg_site *old = qg_map_site_by_address(draft->before, p->address);
    if (!old) return !p->tile || note_touch(draft, p->address, QG_RESHAPED);
    const bool keeps_shape =
        p->tile && qg_same_polygons(old->tile, p->tile) && has_mask(old, p->mask);
    if (keeps_shape && old->tile == p->tile) {
        qg_part_retire(draft->journal, p->lease);
        return true;
    }
    qg_part_retire(draft->journal, old->parts.lease);
    if (keeps_shape) return note_touch(draft, p->address, QG_RELINKED) && settle(draft, *old, p);
    return note_touch(draft, p->address, QG_RESHAPED) && remove_site(draft, old);
}

static bool index_triangles(qg_draft *draft, qg_site *site) {
    const qg_tile *tile = site->tile;
    const size_t words = ((size_t)tile->first_triangle[tile->polygon_count] + 63) / 64;
    qg_map alone = {.sites = site, .site_count = 1};
    if (!qg_map_index_triangles(&alone, draft->journal->scratch)) return false;
    if (!site->triangle_bands) return true;
    site->triangle_bands = site->parts.bands =
        qg_part_copy(draft->journal, site->triangle_bands, words * sizeof *site->triangle_bands);
    return site->triangle_bands != NULL;
}

/* Takes the pages of the site that it replaces if they are enough, so that fewer shelves change;
 * or else the first free ones from `*cursor` on. */
static bool add_site(qg_draft *draft, const qg_placement *p, uint32_t *cursor) {
    const qg_site *old = qg_map_site_by_address(draft->before, p->address);
    const uint32_t count = qg_pages_of(p->tile);
    uint32_t page = old ? old->first_id >> QG_PAGE_BITS : QG_NONE;
    if (!old || qg_map_find_pages(draft->map, page, count) != page)
        page = *cursor = qg_map_find_pages(draft->map, *cursor, count);
    qg_site *site = settle(
        draft, (qg_site){.first_id = page << QG_PAGE_BITS, .born = draft->journal->revision}, p);
    return site && index_triangles(draft, site);
}

static bool join_seams(qg_draft *draft, uint32_t address) {
    qg_site *site = qg_draft_edit(draft, address);
    if (!site) return false;
    qg_site joined = *site;
    if (!qg_map_join_site(draft->map, &joined, draft->journal->scratch)) return false;
    const size_t firsts = (size_t)site->tile->polygon_count + 1;
    const size_t portal_bytes = joined.first_portal[firsts - 1] * sizeof(qg_portal);
    qg_part_retire(draft->journal, site->parts.portals);
    site->first_portal = site->parts.portals =
        qg_part_make(draft->journal, firsts * sizeof(uint32_t) + portal_bytes);
    if (!site->first_portal) return false;
    memcpy(site->first_portal, joined.first_portal, firsts * sizeof(uint32_t));
    site->portals = memcpy(site->first_portal + firsts, joined.portals, portal_bytes);
    return true;
}

static bool join_seams_around(qg_draft *draft, uint32_t address, qg_lookup *done) {
    for (int side = -1; side <= QG_SOUTH; side++) { /* -1 is no step at all */
        const qg_site *site = qg_map_site_at(draft->map, qg_address_x(address) + qg_step_x(side),
                                             qg_address_z(address) + qg_step_z(side));
        if (!site || qg_lookup_get(done, qg_site_address(site)) != QG_NONE) continue;
        if (!qg_lookup_set(done, qg_site_address(site), 1, draft->journal->scratch) ||
            !join_seams(draft, qg_site_address(site)))
            return false;
    }
    return true;
}

bool qg_draft_place(qg_draft *draft, const qg_placement *placements, uint32_t count) {
    uint32_t cursor = 0;
    qg_lookup joined = {0};
    for (uint32_t i = 0; i < count; i++)
        if (!clear_place(draft, &placements[i])) return false;
    if (draft->touched.count == 0) return true;
    draft->map->sites = NULL;
    draft->map->island_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (placements[i].tile && qg_draft_touch(draft, placements[i].address) == QG_RESHAPED &&
            !add_site(draft, &placements[i], &cursor))
            return false;
    for (uint32_t i = 0; i < count; i++)
        if (qg_draft_touch(draft, placements[i].address) == QG_RESHAPED &&
            !join_seams_around(draft, placements[i].address, &joined))
            return false;
    return qg_draft_rejoin_links(draft);
}
