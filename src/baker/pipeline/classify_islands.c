/* classify_islands.c: finds islands and merged enclosures with two union-find structures (Tarjan
 * 1975), and then classifies each island.
 *
 * An enclosure is a connected space under a ceiling (baker/voxel/enclosures.h). An island is
 * sealed only if all of it is in enclosures that are the insides of solids. A hollow house with
 * a door is therefore kept, because its floor is one island with the street. */
#include "baker/pipeline/classify_islands.h"

#include "base/sort.h"
#include "base/union_find.h"
#include "runtime/mesh/address.h"

typedef struct classifier {
    const qg_tile_summary *summaries;
    uint32_t count;
    qg_island_classification *classification;
} classifier;

/* Merges the pieces of two tiles that meet on `side` of the first. By the rule of tile.h, two seam
 * edges join if they overlap and are on the same stretch, an unbroken run of floor across the seam.
 * `side ^ 2` is the opposite side. */
static void join_pieces(const classifier *c, uint32_t one, uint32_t two, int side) {
    const qg_tile_summary *here = &c->summaries[one], *there = &c->summaries[two];
    const uint32_t *first = c->classification->first_piece;
    for (uint32_t i = 0; i < here->seam_count; i++) {
        const qg_seam_edge a = here->seams[i];
        for (uint32_t k = 0; a.side == side && k < there->seam_count; k++) {
            const qg_seam_edge b = there->seams[k];
            if (b.stretch == a.stretch && b.side == (side ^ 2) && a.low < b.high && b.low < a.high)
                qg_union_find_merge(c->classification->island, first[one] + a.piece,
                                    first[two] + b.piece);
        }
    }
}

/* Merges the enclosures of two tiles that meet on `side` of the first. Both tiles list the same
 * passages (enclosures.h) through that side in the same order, run-length encoded by enclosure, so
 * two enclosures are connected wherever their runs overlap. */
static void join_enclosures(const classifier *c, uint32_t one, uint32_t two, int side) {
    const qg_enclosures *here = &c->summaries[one].enclosures,
                        *there = &c->summaries[two].enclosures;
    const uint32_t *first = c->classification->first_enclosure;
    uint64_t a_start = 0, b_start = 0;
    for (uint32_t i = 0, k = 0;
         i < here->border_runs[side].count && k < there->border_runs[side ^ 2].count;) {
        const qg_border_run a = here->border_runs[side].items[i],
                            b = there->border_runs[side ^ 2].items[k];
        const uint64_t a_end = a_start + a.count, b_end = b_start + b.count;
        qg_union_find_merge(c->classification->merged_enclosure, first[one] + a.enclosure,
                            first[two] + b.enclosure);
        /* Step past whichever run ends first, or past both if they end together. */
        if (a_end <= b_end) i++, a_start = a_end;
        if (b_end <= a_end) k++, b_start = b_end;
    }
}

static bool join_tiles(const classifier *c, qg_arena *arena) {
    /* Sort the tiles by address, so that a binary search finds a neighbour. */
    uint64_t *keys = QG_NEW(arena, uint64_t, c->count);
    for (uint32_t t = 0; keys && t < c->count; t++)
        keys[t] = qg_key(qg_address_of(c->summaries[t].x, c->summaries[t].z), t);
    if (!keys || !qg_sort(keys, c->count, arena)) return false;
    for (uint32_t t = 0; t < c->count; t++) /* Looking only east and north visits each seam once. */
        for (int side = QG_EAST; side <= QG_NORTH; side++) {
            const uint32_t beside = qg_address_of(c->summaries[t].x + qg_step_x(side),
                                                  c->summaries[t].z + qg_step_z(side));
            const uint32_t i = qg_lower_bound(keys, c->count, qg_key(beside, 0));
            if (i == c->count || qg_key_rank(keys[i]) != beside) continue;
            join_pieces(c, t, qg_key_index(keys[i]), side);
            join_enclosures(c, t, qg_key_index(keys[i]), side);
        }
    return true;
}

/* Adds up the measurements of each merged enclosure, and decides from the totals whether it is
 * the inside of a solid. */
static bool classify_enclosures(const classifier *c, qg_arena *arena) {
    qg_island_classification *v = c->classification;
    v->merged_enclosure_count =
        qg_union_find_number(v->merged_enclosure, v->first_enclosure[c->count]);
    v->is_solid = QG_NEW(arena, bool, v->merged_enclosure_count);
    qg_enclosure *totals = QG_ZEROS(arena, qg_enclosure, v->merged_enclosure_count);
    if (arena->failed) return false;
    for (uint32_t t = 0; t < c->count; t++) {
        const qg_enclosures *own = &c->summaries[t].enclosures;
        for (uint32_t i = 0; i < own->count; i++)
            qg_enclosure_add(&totals[qg_classified_enclosure(v, t, i)], &own->enclosures[i]);
    }
    for (uint32_t i = 0; i < v->merged_enclosure_count; i++)
        v->is_solid[i] = qg_enclosure_is_solid(&totals[i]);
    return true;
}

/* Every island starts as sealed, and one piece outside a solid is enough to make it live. */
static void seal(const classifier *c) {
    const qg_island_classification *v = c->classification;
    for (uint32_t i = 0; i < v->island_count; i++) v->mask[i] = QG_SEALED;
    for (uint32_t t = 0; t < c->count; t++)
        for (uint32_t piece = 0; piece < c->summaries[t].piece_count; piece++) {
            const uint32_t enclosure = c->summaries[t].pieces[piece].enclosure;
            if (enclosure == QG_IN_A_SOLID) continue;
            if (enclosure == QG_IN_THE_OPEN ||
                !v->is_solid[qg_classified_enclosure(v, t, enclosure)])
                v->mask[qg_classified_island(v, t, piece)] = QG_LIVE;
        }
}

double qg_least_island_area2(const qg_settings *settings) {
    const double subcell = qg_scale_of(settings).cell * QG_SUBCELL;
    return 2 * qg_decimal_value(settings->min_island_area) / (subcell * subcell);
}

static bool prune_small(const classifier *c, const qg_settings *settings, qg_arena *arena) {
    const qg_island_classification *v = c->classification;
    uint64_t *area2 = QG_ZEROS(arena, uint64_t, v->island_count);
    if (!area2) return false;
    for (uint32_t t = 0; t < c->count; t++)
        for (uint32_t piece = 0; piece < c->summaries[t].piece_count; piece++)
            area2[qg_classified_island(v, t, piece)] += c->summaries[t].pieces[piece].area2;
    const double least = qg_least_island_area2(settings);
    for (uint32_t i = 0; i < v->island_count; i++) {
        v->is_small[i] = (double)area2[i] < least;
        if (v->mask[i] == QG_LIVE && v->is_small[i]) v->mask[i] = QG_PRUNED;
    }
    return true;
}

qg_status qg_mask_lone_pieces(const qg_settings *settings, const qg_tile *tile, uint8_t *mask,
                              qg_arena *scratch, qg_error *err) {
    if (settings->min_island_area == 0 && !qg_tile_section(tile, QG_ENCLOSURE_SECTION).bytes)
        return QG_OK;
    const qg_arena_mark mark = qg_arena_get_mark(scratch);
    qg_tile_summary summary;
    const qg_status status = qg_summarize(tile, &summary, scratch, err);
    if (status != QG_OK) return status;
    const double least = qg_least_island_area2(settings);
    for (uint32_t i = 0; i < summary.piece_count; i++)
        mask[i] = summary.pieces[i].enclosure == QG_IN_A_SOLID ? QG_SEALED
                  : (double)summary.pieces[i].area2 < least    ? QG_PRUNED
                                                               : QG_LIVE;
    for (uint32_t i = 0; i < summary.seam_count; i++) mask[summary.seams[i].piece] = QG_LIVE;
    qg_arena_rewind(scratch, mark);
    return QG_OK;
}

bool qg_classify_islands(const qg_settings *settings, const qg_tile_summary *summaries,
                         uint32_t count, qg_island_classification *out, qg_arena *arena) {
    const classifier c = {summaries, count, out};
    *out = (qg_island_classification){.first_piece = QG_ZEROS(arena, uint32_t, count + 1)};
    out->first_enclosure = QG_ZEROS(arena, uint32_t, count + 1);
    if (arena->failed) return false;
    /* Number the pieces and the enclosures of all the tiles consecutively. */
    for (uint32_t t = 0; t < count; t++) {
        out->first_piece[t + 1] = out->first_piece[t] + summaries[t].piece_count;
        out->first_enclosure[t + 1] = out->first_enclosure[t] + summaries[t].enclosures.count;
    }
    /* Merge them across every seam, and number the resulting sets. */
    out->island = qg_union_find_make(arena, out->first_piece[count]);
    out->merged_enclosure = qg_union_find_make(arena, out->first_enclosure[count]);
    if (arena->failed || !join_tiles(&c, arena)) return false;
    out->island_count = qg_union_find_number(out->island, out->first_piece[count]);
    out->mask = QG_NEW(arena, uint8_t, out->island_count);
    out->is_small = QG_NEW(arena, bool, out->island_count);
    /* Sealing comes before pruning, so a small island inside a solid counts as sealed. */
    if (!classify_enclosures(&c, arena)) return false;
    seal(&c);
    return prune_small(&c, settings, arena);
}
