/* replacements.c: lists what a rebuild must replace in the world. A world stores only its
 * differences from the baked mesh. So if a rebuilt tile equals the baked one, the world's own copy
 * is dropped. If it equals the tile that the world has now, that is left alone. */
#include "baker/pipeline/rebuild/dirty_set.h"
#include "baker/terrain/base_geometry.h"
#include "base/error.h"
#include "runtime/mesh/tile_compare.h"

/* Encodes a tile's polygons, links and enclosures as they would be stored, for comparison. */
static qg_bytes encode(const qg_tile *tile, qg_arena *scratch) {
    qg_tile plain = *tile;
    plain.optional_sections = (qg_bytes){0};
    qg_byte_writer out = {.arena = scratch};
    qg_put_tile(&out, &plain);
    const qg_bytes enclosures = qg_tile_section(tile, QG_ENCLOSURE_SECTION);
    qg_put_bytes(&out, enclosures.bytes, enclosures.size);
    return qg_bytes_of(&out);
}

/* Returns the kept spans that apply to a tile: its own, or else those of the baked tile. */
static qg_bytes kept_spans_of(const qg_tile *tile, const qg_dirty_tile *dirty) {
    const qg_bytes own = qg_tile_section(tile, QG_KEPT_SPANS_SECTION);
    return own.bytes || !dirty->baked.tile
               ? own
               : qg_tile_section(dirty->baked.tile, QG_KEPT_SPANS_SECTION);
}

/* True if the tile that was made is no different from `other`. */
static bool is_same_tile(const qg_dirty_tile *dirty, const qg_tile *other, qg_arena *scratch) {
    if (!other) return dirty->is_empty;
    const qg_tile *made = dirty->made;
    return made->polygon_count == other->polygon_count && made->link_count == other->link_count &&
           qg_same_bytes(kept_spans_of(made, dirty), kept_spans_of(other, dirty)) &&
           qg_same_bytes(encode(made, scratch), encode(other, scratch));
}

static bool has_new_mask(const qg_dirty_tile *dirty) {
    const uint32_t pieces = dirty->now.tile ? dirty->now.tile->piece_count : 0;
    return dirty->mask &&
           !qg_same_bytes((qg_bytes){dirty->mask, pieces}, (qg_bytes){dirty->now.mask, pieces});
}

static void add_replacement(const qg_dirty_set *set, qg_dirty_tile *dirty,
                            qg_replacement_list *out) {
    /* Choose the least that will do: only a new mask, the baked tile again, or a new tile. */
    qg_tile_replacement r = {dirty->x, dirty->z, QG_MASK_ONLY, NULL, dirty->mask};
    if (dirty->made && dirty->now.is_replaced &&
        is_same_tile(dirty, dirty->baked.tile, set->scratch))
        r.kind = QG_AS_BAKED;
    else if (dirty->made && !is_same_tile(dirty, dirty->now.tile, set->scratch))
        r.kind = QG_NEW_TILE;
    if (r.kind == QG_MASK_ONLY && !has_new_mask(dirty)) return;
    /* A tile that was only linked again keeps the mask that it had. */
    if (!r.mask)
        r.mask = QG_COPY(set->arena, uint8_t, dirty->now.mask, dirty->now.tile->piece_count);
    if (r.kind == QG_NEW_TILE) r.tile = dirty->made;
    if (QG_APPEND(set->arena, out, r) && r.tile) dirty->made = NULL;
}

qg_status qg_list_replacements(qg_dirty_set *set, qg_replacement_list *out) {
    for (uint32_t i = 0; i < set->tiles.count; i++) {
        qg_arena_reset(set->scratch);
        add_replacement(set, set->tiles.items[i], out);
        if (set->arena->failed || set->scratch->failed) return QG_OUT_OF_MEMORY(set->err);
    }
    return QG_OK;
}
