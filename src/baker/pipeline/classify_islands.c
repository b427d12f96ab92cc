/* classify_islands.c: pieces are joined across seams into islands, and enclosures
 * (baker/voxel/enclosures.h) into wholes. An island is sealed if all of it is in enclosures that
 * are the insides of solids, so a hollow house with a door is open: its floor is one island with
 * the street. */
#include "baker/pipeline/classify_islands.h"

#include "base/sort.h"
#include "base/union_find.h"
#include "runtime/mesh/address.h"

typedef struct court {
    const qg_summary *summaries;
    uint32_t count;
    qg_verdict *verdict;
} court;

/* By the rule of tile.h: edges join if they overlap and are on the same stretch. */
static void join_pieces(const court *c, uint32_t one, uint32_t two, int side) {
    const qg_summary *here = &c->summaries[one], *there = &c->summaries[two];
    const uint32_t *first = c->verdict->first_piece;
    for (uint32_t i = 0; i < here->seam_count; i++) {
        const qg_seam_edge a = here->seams[i];
        for (uint32_t k = 0; a.side == side && k < there->seam_count; k++) {
            const qg_seam_edge b = there->seams[k];
            if (b.stretch == a.stretch && b.side == (side ^ 2) && a.low < b.high && b.low < a.high)
                qg_union_find_merge(c->verdict->island, first[one] + a.piece, first[two] + b.piece);
        }
    }
}

/* Both tiles list the same ways through their common side, in runs of different lengths. */
static void join_enclosures(const court *c, uint32_t one, uint32_t two, int side) {
    const qg_enclosures *here = &c->summaries[one].enclosures,
                        *there = &c->summaries[two].enclosures;
    const uint32_t *first = c->verdict->first_enclosure;
    uint64_t a_start = 0, b_start = 0;
    for (uint32_t i = 0, k = 0;
         i < here->contacts[side].count && k < there->contacts[side ^ 2].count;) {
        const qg_contact a = here->contacts[side].items[i], b = there->contacts[side ^ 2].items[k];
        const uint64_t a_end = a_start + a.count, b_end = b_start + b.count;
        qg_union_find_merge(c->verdict->whole, first[one] + a.enclosure, first[two] + b.enclosure);
        if (a_end <= b_end) i++, a_start = a_end;
        if (b_end <= a_end) k++, b_start = b_end;
    }
}

static bool join_tiles(const court *c, qg_arena *arena) {
    uint64_t *keys = QG_NEW(arena, uint64_t, c->count);
    for (uint32_t t = 0; keys && t < c->count; t++)
        keys[t] = qg_key(qg_address_of(c->summaries[t].x, c->summaries[t].z), t);
    if (!keys || !qg_sort(keys, c->count, arena)) return false;
    for (uint32_t t = 0; t < c->count; t++)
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

static void add_share(qg_enclosure *whole, const qg_enclosure *share) {
    whole->cells += share->cells;
    whole->walls += share->walls;
    whole->openings += share->openings;
    whole->ceiling_vote += share->ceiling_vote;
    whole->wall_vote += share->wall_vote;
}

static bool judge_wholes(const court *c, qg_arena *arena) {
    qg_verdict *v = c->verdict;
    v->whole_count = qg_union_find_number(v->whole, v->first_enclosure[c->count]);
    v->is_solid = QG_NEW(arena, bool, v->whole_count);
    qg_enclosure *wholes = QG_ZEROS(arena, qg_enclosure, v->whole_count);
    if (arena->failed) return false;
    for (uint32_t t = 0; t < c->count; t++) {
        const qg_enclosures *own = &c->summaries[t].enclosures;
        for (uint32_t i = 0; i < own->count; i++)
            add_share(&wholes[qg_verdict_whole(v, t, i)], &own->enclosures[i]);
    }
    for (uint32_t i = 0; i < v->whole_count; i++)
        v->is_solid[i] = qg_enclosure_is_solid(&wholes[i]);
    return true;
}

static void seal(const court *c) {
    const qg_verdict *v = c->verdict;
    for (uint32_t i = 0; i < v->island_count; i++) v->mask[i] = QG_SEALED;
    for (uint32_t t = 0; t < c->count; t++)
        for (uint32_t piece = 0; piece < c->summaries[t].piece_count; piece++) {
            const uint32_t enclosure = c->summaries[t].pieces[piece].enclosure;
            if (enclosure == QG_IN_A_SOLID) continue;
            if (enclosure == QG_IN_THE_OPEN || !v->is_solid[qg_verdict_whole(v, t, enclosure)])
                v->mask[qg_verdict_island(v, t, piece)] = QG_LIVE;
        }
}

static bool prune_small(const court *c, const qg_settings *settings, qg_arena *arena) {
    const qg_verdict *v = c->verdict;
    uint64_t *area2 = QG_ZEROS(arena, uint64_t, v->island_count);
    if (!area2) return false;
    for (uint32_t t = 0; t < c->count; t++)
        for (uint32_t piece = 0; piece < c->summaries[t].piece_count; piece++)
            area2[qg_verdict_island(v, t, piece)] += c->summaries[t].pieces[piece].area2;
    const double cell = qg_scale_of(settings).cell;
    const double least = 2 * qg_as_written(settings->min_island_area) / (cell * cell);
    for (uint32_t i = 0; i < v->island_count; i++) {
        v->is_small[i] = (double)area2[i] < least;
        if (v->mask[i] == QG_LIVE && v->is_small[i]) v->mask[i] = QG_PRUNED;
    }
    return true;
}

bool qg_judge(const qg_settings *settings, const qg_summary *summaries, uint32_t count,
              qg_verdict *out, qg_arena *arena) {
    const court c = {summaries, count, out};
    *out = (qg_verdict){.first_piece = QG_ZEROS(arena, uint32_t, count + 1)};
    out->first_enclosure = QG_ZEROS(arena, uint32_t, count + 1);
    if (arena->failed) return false;
    for (uint32_t t = 0; t < count; t++) {
        out->first_piece[t + 1] = out->first_piece[t] + summaries[t].piece_count;
        out->first_enclosure[t + 1] = out->first_enclosure[t] + summaries[t].enclosures.count;
    }
    out->island = qg_union_find_make(arena, out->first_piece[count]);
    out->whole = qg_union_find_make(arena, out->first_enclosure[count]);
    if (arena->failed || !join_tiles(&c, arena)) return false;
    out->island_count = qg_union_find_number(out->island, out->first_piece[count]);
    out->mask = QG_NEW(arena, uint8_t, out->island_count);
    out->is_small = QG_NEW(arena, bool, out->island_count);
    if (!judge_wholes(&c, arena)) return false;
    seal(&c);
    return prune_small(&c, settings, arena);
}
