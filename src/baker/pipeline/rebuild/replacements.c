/* replacements.c: a world pays only for its differences. A tile that has come back to what was
 * baked is given up, and one that has come out as it was is left alone. */
#include "baker/pipeline/rebuild/dirty_set.h"
#include "baker/terrain/ground.h"
#include "base/error.h"
#include "runtime/mesh/tile_compare.h"

/* A tile's polygons, links and enclosures, as they would be stored. */
static qg_bytes encode(const qg_tile *tile, qg_arena *scratch) {
    qg_tile plain = *tile;
    plain.optional_sections = (qg_bytes){0};
    qg_out out = {.arena = scratch};
    qg_put_tile(&out, &plain);
    const qg_bytes enclosures = qg_tile_section(tile, QG_ENCLOSURE_SECTION);
    qg_put_bytes(&out, enclosures.bytes, enclosures.size);
    return qg_bytes_of(&out);
}

static qg_bytes ground_of(const qg_tile *tile, const qg_lot *lot) {
    const qg_bytes own = qg_tile_section(tile, QG_KEPT_SPANS_SECTION);
    return own.bytes || !lot->baked.tile ? own
                                         : qg_tile_section(lot->baked.tile, QG_KEPT_SPANS_SECTION);
}

/* True if the tile that was made is no different from `other`. */
static bool is_like(const qg_lot *lot, const qg_tile *other, qg_arena *scratch) {
    if (!other) return lot->is_empty;
    const qg_tile *made = lot->made;
    return made->polygon_count == other->polygon_count && made->link_count == other->link_count &&
           qg_same_bytes(ground_of(made, lot), ground_of(other, lot)) &&
           qg_same_bytes(encode(made, scratch), encode(other, scratch));
}

static bool has_new_mask(const qg_lot *lot) {
    const uint32_t pieces = lot->now.tile ? lot->now.tile->piece_count : 0;
    return lot->mask &&
           !qg_same_bytes((qg_bytes){lot->mask, pieces}, (qg_bytes){lot->now.mask, pieces});
}

static void add_replacement(const qg_district *d, qg_lot *lot, qg_replacement_list *out) {
    qg_replacement r = {lot->x, lot->z, QG_MASK_ONLY, NULL, lot->mask};
    if (lot->made && lot->now.is_replaced && is_like(lot, lot->baked.tile, d->scratch))
        r.kind = QG_AS_BAKED;
    else if (lot->made && !is_like(lot, lot->now.tile, d->scratch))
        r.kind = QG_NEW_TILE;
    if (r.kind == QG_MASK_ONLY && !has_new_mask(lot)) return;
    if (!r.mask) r.mask = QG_COPY(d->arena, uint8_t, lot->now.mask, lot->now.tile->piece_count);
    if (r.kind == QG_NEW_TILE) r.tile = lot->made;
    if (QG_APPEND(d->arena, out, r) && r.tile) lot->made = NULL;
}

qg_status qg_list_replacements(qg_district *d, qg_replacement_list *out) {
    for (uint32_t i = 0; i < d->lots.count; i++) {
        qg_arena_reset(d->scratch);
        add_replacement(d, d->lots.items[i], out);
        if (d->arena->failed || d->scratch->failed) return QG_OUT_OF_MEMORY(d->err);
    }
    return QG_OK;
}
