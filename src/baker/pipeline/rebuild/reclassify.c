/* reclassify.c: repeats pass 3 for the islands that a change affects. An island or an enclosure
 * can run across the whole world, so we classify (baker/pipeline/classify_islands.h) only the
 * tiles around the change. We then add more tiles along the islands whose class is still
 * uncertain, and repeat until none is added.
 *
 *     +-----+-----+-----+          The street is certain at once: some of it is under the open
 *     |     |  ###|#### | ...      sky, it is large enough, and where it leaves these tiles it
 *     |  street   |cellar          is live already. The cellar has a ceiling, so it is followed
 *     +-----+-----+-----+          to its end.
 *
 * A mesh that has seeds is left to reseed.c. But one that release 1.0 baked did not store them, so
 * there floor that was pruned as unreachable stays pruned, unless it is joined to live floor. */
#include "baker/pipeline/classify_islands.h"
#include "baker/pipeline/rebuild/dirty_set.h"
#include "base/error.h"

/* Flags that say what is known about an island, or about a merged enclosure. */
enum {
    AFFECTED = 1,          /* its class may have changed */
    CONTINUES = 2,         /* an enclosure: it continues into a tile that is not included */
    IS_OPEN = 4,           /* an island: some of it is surely not in a solid */
    WAS_LIVE = 8,          /* an island: some of it was live before the change */
    WAS_UNSEEDED = 16,     /* an island: some of it was pruned because no seed reached it */
    NEEDS_MORE_TILES = 32, /* the tiles into which it continues must be included */
    EXIT_MASK = 64         /* an island: EXIT_MASK << m if it has mask m where it exits */
};

typedef QG_LIST(qg_tile_summary) summary_list;

typedef struct reclassifier {
    qg_dirty_set *set;
    qg_dirty_tile_list included; /* the tiles being classified; the dirty set's latest list */
    summary_list after, before;  /* by included tile */
    qg_island_classification classification;
    uint32_t *island, *merged_enclosure; /* the flags of each */
} reclassifier;

static qg_status summarize(const reclassifier *r, const qg_dirty_tile *dirty, const qg_tile *tile,
                           summary_list *list) {
    qg_tile_summary summary = {.x = dirty->x, .z = dirty->z};
    const qg_status status =
        tile ? qg_summarize(tile, &summary, r->set->arena, r->set->err) : QG_OK;
    if (status != QG_OK) return status;
    return QG_APPEND(r->set->arena, list, summary) ? QG_OK : QG_OUT_OF_MEMORY(r->set->err);
}

/* Summarizes the tiles that were included since the last round, as they are after the change and
 * as they were before it. */
static qg_status summarize_new_tiles(reclassifier *r) {
    qg_status status = QG_OK;
    for (uint32_t t = r->after.count; status == QG_OK && t < r->included.count; t++) {
        const qg_dirty_tile *dirty = r->included.items[t];
        status = summarize(r, dirty, dirty->after.tile, &r->after);
        if (status == QG_OK && dirty->is_meshed)
            status = summarize(r, dirty, dirty->before.tile, &r->before);
        else if (status == QG_OK && !QG_APPEND(r->set->arena, &r->before, r->after.items[t]))
            status = QG_OUT_OF_MEMORY(r->set->err);
    }
    return status;
}

/* Returns the neighbour on one side of included tile `t`, or NULL if that is not included. */
static const qg_dirty_tile *included_neighbour(const reclassifier *r, uint32_t t, int side) {
    const qg_dirty_tile *dirty = r->included.items[t];
    dirty = qg_dirty_set_find(r->set, dirty->x + qg_step_x(side), dirty->z + qg_step_z(side));
    return dirty && dirty->list_id == r->set->list_id ? dirty : NULL;
}

static qg_status include_neighbour(reclassifier *r, uint32_t t, int side) {
    const int32_t x = r->included.items[t]->x + qg_step_x(side),
                  z = r->included.items[t]->z + qg_step_z(side);
    return qg_dirty_set_add(r->set, qg_bounds_around(x, z, 0), &r->included);
}

static uint32_t *island_flags(const reclassifier *r, uint32_t t, uint32_t piece) {
    return &r->island[qg_classified_island(&r->classification, t, piece)];
}

/* Returns the flags of a piece's merged enclosure, or NULL if the piece is in no enclosure that
 * reaches another tile. */
static uint32_t *enclosure_flags(const reclassifier *r, uint32_t t, uint32_t piece) {
    const uint32_t enclosure = r->after.items[t].pieces[piece].enclosure;
    return enclosure < QG_IN_A_SOLID
               ? &r->merged_enclosure[qg_classified_enclosure(&r->classification, t, enclosure)]
               : NULL;
}

/* Flags the enclosures that reach the sides of tile `t`. Obstacles change no enclosure, but new
 * geometry can. */
static void examine_enclosures(const reclassifier *r, uint32_t t) {
    for (int side = 0; side < 4; side++) {
        const qg_dirty_tile *beyond = included_neighbour(r, t, side);
        const bool is_affected =
            r->included.items[t]->has_new_geometry || (beyond && beyond->has_new_geometry);
        const qg_enclosures *enclosures = &r->after.items[t].enclosures;
        for (uint32_t i = 0; i < enclosures->border_runs[side].count; i++)
            r->merged_enclosure[qg_classified_enclosure(
                &r->classification, t, enclosures->border_runs[side].items[i].enclosure)] |=
                (is_affected ? AFFECTED : 0U) | (beyond ? 0U : CONTINUES);
    }
}

/* Returns the flags that an island gets from the enclosure of one of its pieces. */
static uint32_t flags_from_enclosure(const reclassifier *r, uint32_t t, uint32_t piece) {
    const uint32_t *merged_enclosure = enclosure_flags(r, t, piece);
    if (!merged_enclosure)
        return r->after.items[t].pieces[piece].enclosure == QG_IN_THE_OPEN ? IS_OPEN : 0;
    /* Until all of an enclosure is included, we cannot tell whether it is the inside of a solid. */
    if (*merged_enclosure & CONTINUES) return *merged_enclosure & AFFECTED;
    return (*merged_enclosure & AFFECTED) |
           (r->classification.is_solid[merged_enclosure - r->merged_enclosure] ? 0 : IS_OPEN);
}

static void examine_islands(const reclassifier *r, uint32_t t) {
    const qg_dirty_tile *dirty = r->included.items[t];
    const qg_tile_summary *summary = &r->after.items[t];
    for (uint32_t piece = 0; piece < summary->piece_count; piece++)
        *island_flags(r, t, piece) |=
            flags_from_enclosure(r, t, piece) | (dirty->is_meshed ? AFFECTED : 0);
    /* Where an island leaves the included tiles, note the mask that it has there now. Where it
     * meets a meshed tile, it may have been cut or joined. */
    for (uint32_t i = 0; i < summary->seam_count; i++) {
        const qg_seam_edge seam = summary->seams[i];
        const qg_dirty_tile *beyond = included_neighbour(r, t, seam.side);
        if (!beyond)
            *island_flags(r, t, seam.piece) |= (uint32_t)EXIT_MASK << dirty->now.mask[seam.piece];
        else if (beyond->is_meshed)
            *island_flags(r, t, seam.piece) |= AFFECTED;
    }
}

/* Returns the piece of `before` that lay under the centre of a polygon of `after`, or QG_NONE. */
static uint32_t piece_under(const qg_tile *before, const qg_tile *after, uint32_t polygon) {
    const uint32_t first = after->first_corner[polygon], end = after->first_corner[polygon + 1];
    qg_point middle = {0, 0, 0};
    for (uint32_t c = first; c < end; c++) {
        middle.x += after->corner_x[c] / (double)(end - first);
        middle.z += after->corner_z[c] / (double)(end - first);
    }
    for (uint32_t p = 0; before && p < before->polygon_count; p++) {
        /* The heights must overlap, and the centre must be on the inner side of every edge. */
        bool contains = before->low[p] <= after->high[polygon] + QG_HEIGHT_UNITS &&
                        before->high[p] >= after->low[polygon] - QG_HEIGHT_UNITS;
        for (uint32_t c = before->first_corner[p]; contains && c < before->first_corner[p + 1];
             c++) {
            const uint32_t n = qg_next_corner(before, p, c);
            contains = qg_signed_area2((qg_point){before->corner_x[c], 0, before->corner_z[c]},
                                       (qg_point){before->corner_x[n], 0, before->corner_z[n]},
                                       middle) >= 0;
        }
        if (contains) return before->piece[p];
    }
    return QG_NONE;
}

/* Flags islands by what their floor was before the change. Floor that was pruned although it was
 * large enough must have been pruned by seeds. */
static void examine_past(const reclassifier *r, uint32_t t, const qg_island_classification *past) {
    const qg_dirty_tile *dirty = r->included.items[t];
    const qg_tile *tile = dirty->after.tile;
    for (uint32_t p = 0; tile && p < tile->polygon_count; p++) {
        const uint32_t was =
            dirty->is_meshed ? piece_under(dirty->now.tile, tile, p) : tile->piece[p];
        if (was == QG_NONE) continue;
        if (dirty->now.mask[was] == QG_LIVE) *island_flags(r, t, tile->piece[p]) |= WAS_LIVE;
        if (dirty->now.mask[was] == QG_PRUNED &&
            !past->is_small[qg_classified_island(past, t, was)])
            *island_flags(r, t, tile->piece[p]) |= WAS_UNSEEDED;
    }
}

static bool was_any_pruned(const reclassifier *r) {
    for (uint32_t t = 0; t < r->included.count; t++)
        for (uint32_t piece = 0; piece < r->before.items[t].piece_count; piece++)
            if (r->included.items[t]->now.mask[piece] == QG_PRUNED) return true;
    return false;
}

static bool examine(reclassifier *r, qg_arena *scratch) {
    const qg_settings *settings = &r->set->baker->settings;
    const uint32_t count = r->included.count;
    if (!qg_classify_islands(settings, r->after.items, count, &r->classification, scratch))
        return false;
    r->island = QG_ZEROS(scratch, uint32_t, r->classification.island_count);
    r->merged_enclosure = QG_ZEROS(scratch, uint32_t, r->classification.merged_enclosure_count);
    if (scratch->failed) return false;
    for (uint32_t t = 0; t < count; t++) examine_enclosures(r, t);
    for (uint32_t t = 0; t < count; t++) examine_islands(r, t);
    /* The old classification is needed only to recognize what seeds pruned. */
    if (r->set->request->baked->is_complete || !was_any_pruned(r)) return true;
    qg_island_classification past;
    if (!qg_classify_islands(settings, r->before.items, count, &past, scratch)) return false;
    for (uint32_t t = 0; t < count; t++) examine_past(r, t, &past);
    return true;
}

/* Decides an island's mask as far as the included tiles allow, and flags it if more of it must
 * be included. */
static void decide_island(const reclassifier *r, uint32_t index) {
    uint32_t *flags = &r->island[index];
    uint8_t *mask = &r->classification.mask[index];
    if (*mask == QG_LIVE && (*flags & (WAS_LIVE | WAS_UNSEEDED)) == WAS_UNSEEDED) *mask = QG_PRUNED;
    /* More tiles cannot seal an island that is open, or shrink one that is large enough. They
     * are still needed if the island has another mask there, which must then be changed. */
    const bool is_sure = *flags & IS_OPEN && !r->classification.is_small[index];
    /* The division leaves a bit for each mask that the island has where it leaves the included
     * tiles. They agree if the only such bit is that of the new mask. */
    const bool agrees_beyond = *flags / EXIT_MASK == 1U << *mask;
    if (*flags & AFFECTED && !(is_sure && agrees_beyond)) *flags |= NEEDS_MORE_TILES;
}

/* Flags the enclosures of tile `t` on which the class of an affected island depends. */
static void flag_needed_enclosures(const reclassifier *r, uint32_t t) {
    for (uint32_t piece = 0; piece < r->after.items[t].piece_count; piece++) {
        uint32_t *merged_enclosure = enclosure_flags(r, t, piece);
        if (merged_enclosure && (*island_flags(r, t, piece) & (AFFECTED | IS_OPEN)) == AFFECTED)
            *merged_enclosure |= NEEDS_MORE_TILES;
    }
}

/* Includes each neighbour of tile `t` into which a flagged island or enclosure continues. An
 * enclosure that may have changed is always followed. */
static qg_status include_needed(reclassifier *r, uint32_t t) {
    const qg_tile_summary *summary = &r->after.items[t];
    bool is_needed[4] = {false};
    for (uint32_t i = 0; i < summary->seam_count; i++)
        if (*island_flags(r, t, summary->seams[i].piece) & NEEDS_MORE_TILES)
            is_needed[summary->seams[i].side] = true;
    qg_status status = QG_OK;
    for (int side = 0; status == QG_OK && side < 4; side++) {
        const qg_border_run *runs = summary->enclosures.border_runs[side].items;
        for (uint32_t i = 0; i < summary->enclosures.border_runs[side].count; i++)
            if (r->merged_enclosure[qg_classified_enclosure(&r->classification, t,
                                                            runs[i].enclosure)] &
                (NEEDS_MORE_TILES | AFFECTED))
                is_needed[side] = true;
        if (is_needed[side]) status = include_neighbour(r, t, side);
    }
    return status;
}

/* Runs one round: classifies the included tiles, and includes those that are still needed. */
static qg_status run_round(reclassifier *r) {
    qg_status status = summarize_new_tiles(r);
    if (status != QG_OK) return status;
    qg_arena_reset(r->set->scratch);
    if (!examine(r, r->set->scratch)) return QG_OUT_OF_MEMORY(r->set->err);
    for (uint32_t i = 0; i < r->classification.island_count; i++) decide_island(r, i);
    for (uint32_t t = 0; t < r->after.count; t++) flag_needed_enclosures(r, t);
    for (uint32_t t = 0; status == QG_OK && t < r->after.count; t++) status = include_needed(r, t);
    return status;
}

/* Gives tile `t` its new mask. Islands that the change did not affect keep their old one. */
static bool assign_mask(const reclassifier *r, uint32_t t) {
    qg_dirty_tile *dirty = r->included.items[t];
    const uint32_t pieces = r->after.items[t].piece_count;
    dirty->mask = QG_NEW(r->set->arena, uint8_t, pieces);
    for (uint32_t piece = 0; dirty->mask && piece < pieces; piece++)
        dirty->mask[piece] = *island_flags(r, t, piece) & AFFECTED
                                 ? qg_classified_mask(&r->classification, t, piece)
                                 : dirty->now.mask[piece];
    return dirty->mask != NULL;
}

qg_status qg_reclassify_islands(qg_dirty_set *set) {
    reclassifier r = {.set = set};
    qg_status status = qg_dirty_set_around(set, set->meshed, 1, &r.included);
    /* A tile has no summary until a round has seen it, so this stops when a round adds none. */
    while (status == QG_OK && r.after.count < r.included.count) status = run_round(&r);
    for (uint32_t t = 0; status == QG_OK && t < r.included.count; t++)
        if (!assign_mask(&r, t)) status = QG_OUT_OF_MEMORY(set->err);
    return status;
}
