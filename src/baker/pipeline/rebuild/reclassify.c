/* reclassify.c: pass 3 again, for the islands that a change touches. An island or an enclosure can
 * run across the whole world, so we judge (baker/pipeline/classify_islands.h) a few tiles, and call
 * in more only along those whose verdict is still in doubt:
 *
 *     +-----+-----+-----+          The street is beyond doubt at once: some of it is under the open
 *     |     |  ###|#### | ...      sky, there is enough of it, and where it leaves these tiles it
 *     |  street   |cellar          is live already. The cellar is roofed, so it is followed to its
 *     +-----+-----+-----+          end.
 *
 * A mesh does not keep its seeds. What they pruned stays so, unless it is joined to live floor. */
#include "baker/pipeline/classify_islands.h"
#include "baker/pipeline/rebuild/dirty_set.h"
#include "base/error.h"

/* What is known of an island, or of a whole enclosure. */
enum {
    TOUCHED = 1,       /* its verdict may have changed */
    GOES_ON = 2,       /* an enclosure: into a tile that has not been called */
    IS_OPEN = 4,       /* an island: some of it is surely not in a solid */
    WAS_LIVE = 8,      /* an island: some of it was */
    WAS_UNSEEDED = 16, /* an island: some of it was pruned because no seed reached it */
    IS_WANTED = 32,    /* the tiles into which it goes on must be called */
    LEAVES_AS = 64     /* an island; shifted by each mask that it has where it leaves the called */
};

typedef QG_LIST(qg_summary) summary_list;

typedef struct hearing {
    qg_district *d;
    qg_lot_list called;         /* it is the district's last list */
    summary_list after, before; /* by called lot */
    qg_verdict verdict;
    uint32_t *island, *whole; /* what is known of each */
} hearing;

static qg_status summarize(const hearing *h, const qg_lot *lot, const qg_tile *tile,
                           summary_list *list) {
    qg_summary summary = {.x = lot->x, .z = lot->z};
    const qg_status status = tile ? qg_summarize(tile, &summary, h->d->arena, h->d->err) : QG_OK;
    if (status != QG_OK) return status;
    return QG_APPEND(h->d->arena, list, summary) ? QG_OK : QG_OUT_OF_MEMORY(h->d->err);
}

static qg_status summarize_newcomers(hearing *h) {
    qg_status status = QG_OK;
    for (uint32_t t = h->after.count; status == QG_OK && t < h->called.count; t++) {
        const qg_lot *lot = h->called.items[t];
        status = summarize(h, lot, lot->after.tile, &h->after);
        if (status == QG_OK && lot->is_meshed)
            status = summarize(h, lot, lot->before.tile, &h->before);
        else if (status == QG_OK && !QG_APPEND(h->d->arena, &h->before, h->after.items[t]))
            status = QG_OUT_OF_MEMORY(h->d->err);
    }
    return status;
}

/* The lot beyond a side of called lot `t`, if that has been called too. */
static const qg_lot *called_beyond(const hearing *h, uint32_t t, int side) {
    const qg_lot *lot = h->called.items[t];
    lot = qg_district_find(h->d, lot->x + qg_step_x(side), lot->z + qg_step_z(side));
    return lot && lot->listing == h->d->listing ? lot : NULL;
}

static qg_status call_beyond(hearing *h, uint32_t t, int side) {
    const int32_t x = h->called.items[t]->x + qg_step_x(side),
                  z = h->called.items[t]->z + qg_step_z(side);
    return qg_district_add(h->d, qg_bounds_around(x, z, 0), &h->called);
}

static uint32_t *island_of(const hearing *h, uint32_t t, uint32_t piece) {
    return &h->island[qg_verdict_island(&h->verdict, t, piece)];
}

/* NULL if the piece is in no enclosure that reaches another tile. */
static uint32_t *whole_of(const hearing *h, uint32_t t, uint32_t piece) {
    const uint32_t enclosure = h->after.items[t].pieces[piece].enclosure;
    return enclosure < QG_IN_A_SOLID ? &h->whole[qg_verdict_whole(&h->verdict, t, enclosure)]
                                     : NULL;
}

/* Obstacles change no enclosure, but new geometry can. */
static void examine_enclosures(const hearing *h, uint32_t t) {
    for (int side = 0; side < 4; side++) {
        const qg_lot *beyond = called_beyond(h, t, side);
        const bool is_touched =
            h->called.items[t]->has_new_ground || (beyond && beyond->has_new_ground);
        const qg_enclosures *enclosures = &h->after.items[t].enclosures;
        for (uint32_t i = 0; i < enclosures->contacts[side].count; i++)
            h->whole[qg_verdict_whole(&h->verdict, t,
                                      enclosures->contacts[side].items[i].enclosure)] |=
                (is_touched ? TOUCHED : 0U) | (beyond ? 0U : GOES_ON);
    }
}

/* What an island learns from the enclosure of one of its pieces. */
static uint32_t news_from_enclosure(const hearing *h, uint32_t t, uint32_t piece) {
    const uint32_t *whole = whole_of(h, t, piece);
    if (!whole) return h->after.items[t].pieces[piece].enclosure == QG_IN_THE_OPEN ? IS_OPEN : 0;
    if (*whole & GOES_ON) return *whole & TOUCHED;
    return (*whole & TOUCHED) | (h->verdict.is_solid[whole - h->whole] ? 0 : IS_OPEN);
}

static void examine_islands(const hearing *h, uint32_t t) {
    const qg_lot *lot = h->called.items[t];
    const qg_summary *summary = &h->after.items[t];
    for (uint32_t piece = 0; piece < summary->piece_count; piece++)
        *island_of(h, t, piece) |=
            news_from_enclosure(h, t, piece) | (lot->is_meshed ? TOUCHED : 0);
    for (uint32_t i = 0; i < summary->seam_count; i++) {
        const qg_seam_edge seam = summary->seams[i];
        const qg_lot *beyond = called_beyond(h, t, seam.side);
        if (!beyond)
            *island_of(h, t, seam.piece) |= (uint32_t)LEAVES_AS << lot->now.mask[seam.piece];
        else if (beyond->is_meshed)
            *island_of(h, t, seam.piece) |= TOUCHED;
    }
}

/* The piece of `before` that lay where a polygon of `after` has its middle, or QG_NONE. */
static uint32_t piece_under(const qg_tile *before, const qg_tile *after, uint32_t polygon) {
    const uint32_t first = after->first_corner[polygon], end = after->first_corner[polygon + 1];
    qg_point middle = {0, 0, 0};
    for (uint32_t c = first; c < end; c++) {
        middle.x += after->corner_x[c] / (double)(end - first);
        middle.z += after->corner_z[c] / (double)(end - first);
    }
    for (uint32_t p = 0; before && p < before->polygon_count; p++) {
        bool holds = before->low[p] <= after->high[polygon] + QG_HEIGHT_UNITS &&
                     before->high[p] >= after->low[polygon] - QG_HEIGHT_UNITS;
        for (uint32_t c = before->first_corner[p]; holds && c < before->first_corner[p + 1]; c++) {
            const uint32_t n = qg_next_corner(before, p, c);
            holds = qg_turn((qg_point){before->corner_x[c], 0, before->corner_z[c]},
                            (qg_point){before->corner_x[n], 0, before->corner_z[n]}, middle) >= 0;
        }
        if (holds) return before->piece[p];
    }
    return QG_NONE;
}

/* Floor that was pruned though it was large enough was pruned by seeds. */
static void examine_past(const hearing *h, uint32_t t, const qg_verdict *past) {
    const qg_lot *lot = h->called.items[t];
    const qg_tile *tile = lot->after.tile;
    for (uint32_t p = 0; tile && p < tile->polygon_count; p++) {
        const uint32_t was = lot->is_meshed ? piece_under(lot->now.tile, tile, p) : tile->piece[p];
        if (was == QG_NONE) continue;
        if (lot->now.mask[was] == QG_LIVE) *island_of(h, t, tile->piece[p]) |= WAS_LIVE;
        if (lot->now.mask[was] == QG_PRUNED && !past->is_small[qg_verdict_island(past, t, was)])
            *island_of(h, t, tile->piece[p]) |= WAS_UNSEEDED;
    }
}

static bool was_any_pruned(const hearing *h) {
    for (uint32_t t = 0; t < h->called.count; t++)
        for (uint32_t piece = 0; piece < h->before.items[t].piece_count; piece++)
            if (h->called.items[t]->now.mask[piece] == QG_PRUNED) return true;
    return false;
}

static bool examine(hearing *h, qg_arena *scratch) {
    const qg_settings *settings = &h->d->baker->settings;
    const uint32_t count = h->called.count;
    if (!qg_judge(settings, h->after.items, count, &h->verdict, scratch)) return false;
    h->island = QG_ZEROS(scratch, uint32_t, h->verdict.island_count);
    h->whole = QG_ZEROS(scratch, uint32_t, h->verdict.whole_count);
    if (scratch->failed) return false;
    for (uint32_t t = 0; t < count; t++) examine_enclosures(h, t);
    for (uint32_t t = 0; t < count; t++) examine_islands(h, t);
    if (!was_any_pruned(h)) return true;
    qg_verdict past;
    if (!qg_judge(settings, h->before.items, count, &past, scratch)) return false;
    for (uint32_t t = 0; t < count; t++) examine_past(h, t, &past);
    return true;
}

/* Settles an island's mask as far as it can be, and says whether more of the island is wanted. */
static void weigh(const hearing *h, uint32_t index) {
    uint32_t *known = &h->island[index];
    uint8_t *mask = &h->verdict.mask[index];
    if (*mask == QG_LIVE && (*known & (WAS_LIVE | WAS_UNSEEDED)) == WAS_UNSEEDED) *mask = QG_PRUNED;
    const bool is_sure = *known & IS_OPEN && !h->verdict.is_small[index];
    const bool agrees_beyond = *known / LEAVES_AS == 1U << *mask;
    if (*known & TOUCHED && !(is_sure && agrees_beyond)) *known |= IS_WANTED;
}

/* An enclosure is wanted if it has changed, or if an island's verdict hangs on it. */
static void want_enclosures(const hearing *h, uint32_t t) {
    for (uint32_t piece = 0; piece < h->after.items[t].piece_count; piece++) {
        uint32_t *whole = whole_of(h, t, piece);
        if (whole && (*island_of(h, t, piece) & (TOUCHED | IS_OPEN)) == TOUCHED)
            *whole |= IS_WANTED;
    }
}

static qg_status call_wanted(hearing *h, uint32_t t) {
    const qg_summary *summary = &h->after.items[t];
    bool is_wanted[4] = {false};
    for (uint32_t i = 0; i < summary->seam_count; i++)
        if (*island_of(h, t, summary->seams[i].piece) & IS_WANTED)
            is_wanted[summary->seams[i].side] = true;
    qg_status status = QG_OK;
    for (int side = 0; status == QG_OK && side < 4; side++) {
        const qg_contact *contacts = summary->enclosures.contacts[side].items;
        for (uint32_t i = 0; i < summary->enclosures.contacts[side].count; i++)
            if (h->whole[qg_verdict_whole(&h->verdict, t, contacts[i].enclosure)] &
                (IS_WANTED | TOUCHED))
                is_wanted[side] = true;
        if (is_wanted[side]) status = call_beyond(h, t, side);
    }
    return status;
}

/* Judges the tiles that have been called, and calls those that are still needed. */
static qg_status hear(hearing *h) {
    qg_status status = summarize_newcomers(h);
    if (status != QG_OK) return status;
    qg_arena_reset(h->d->scratch);
    if (!examine(h, h->d->scratch)) return QG_OUT_OF_MEMORY(h->d->err);
    for (uint32_t i = 0; i < h->verdict.island_count; i++) weigh(h, i);
    for (uint32_t t = 0; t < h->after.count; t++) want_enclosures(h, t);
    for (uint32_t t = 0; status == QG_OK && t < h->after.count; t++) status = call_wanted(h, t);
    return status;
}

static bool give_mask(const hearing *h, uint32_t t) {
    qg_lot *lot = h->called.items[t];
    const uint32_t pieces = h->after.items[t].piece_count;
    lot->mask = QG_NEW(h->d->arena, uint8_t, pieces);
    for (uint32_t piece = 0; lot->mask && piece < pieces; piece++)
        lot->mask[piece] = *island_of(h, t, piece) & TOUCHED
                               ? qg_verdict_mask(&h->verdict, t, piece)
                               : lot->now.mask[piece];
    return lot->mask != NULL;
}

qg_status qg_appeal(qg_district *d) {
    hearing h = {.d = d};
    qg_status status = qg_district_around(d, d->meshed, 1, &h.called);
    while (status == QG_OK && h.after.count < h.called.count) status = hear(&h);
    for (uint32_t t = 0; status == QG_OK && t < h.called.count; t++)
        if (!give_mask(&h, t)) status = QG_OUT_OF_MEMORY(d->err);
    return status;
}
