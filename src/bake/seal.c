/* seal.c: which islands are shut inside solids? Chambers (voxel/chambers.h) are joined across seams
 * and judged whole. An island is sealed if all of it is in chambers that are the insides of solids,
 * so a hollow house with a door is open: its floor is one island with the street. */
#include "bake/job.h"

#include "base/sets.h"

/* Both tiles list the same ways through their common side, in runs of different lengths. */
static void join_side(const qg_job *job, uint32_t tile, int side, const uint32_t *first,
                      uint32_t *sets) {
    const uint64_t place = job->level.places[tile];
    const uint32_t other = qg_level_tile_at(&job->level, qg_place_x(place) + qg_step_x(side),
                                            qg_place_z(place) + qg_step_z(side));
    if (other == QG_NONE) return;
    const qg_chambers *one = &job->plots[tile].summary.chambers,
                      *two = &job->plots[other].summary.chambers;
    uint32_t a = 0, b = 0, a_start = 0, b_start = 0;
    while (a < one->contacts[side].count && b < two->contacts[side ^ 2].count) {
        const qg_contact here = one->contacts[side].items[a],
                         there = two->contacts[side ^ 2].items[b];
        const uint32_t a_end = a_start + here.count, b_end = b_start + there.count;
        qg_sets_merge(sets, first[tile] + here.chamber, first[other] + there.chamber);
        if (a_end <= b_end) a++, a_start = a_end;
        if (b_end <= a_end) b++, b_start = b_end;
    }
}

static void add_share(qg_chamber *whole, const qg_chamber *share) {
    whole->cells += share->cells;
    whole->walls += share->walls;
    whole->openings += share->openings;
    whole->ceiling_vote += share->ceiling_vote;
    whole->wall_vote += share->wall_vote;
}

bool qg_seal(const qg_job *job, const qg_map *map, uint8_t *island_mask, qg_arena *scratch) {
    const uint32_t tiles = job->level.tile_count;
    uint32_t *first = QG_ZEROS(scratch, uint32_t, tiles + 1); /* each tile's first chamber */
    if (!first) return false;
    for (uint32_t t = 0; t < tiles; t++)
        first[t + 1] = first[t] + job->plots[t].summary.chambers.count;
    uint32_t *sets = qg_sets_make(scratch, first[tiles]);
    if (!sets) return false;
    for (uint32_t t = 0; t < tiles; t++) {
        join_side(job, t, QG_EAST, first, sets);
        join_side(job, t, QG_SOUTH, first, sets);
    }
    qg_chamber *wholes = QG_ZEROS(scratch, qg_chamber, qg_sets_number(sets, first[tiles]));
    if (!wholes) return false;
    for (uint32_t t = 0; t < tiles; t++)
        for (uint32_t c = first[t]; c < first[t + 1]; c++)
            add_share(&wholes[sets[c]], &job->plots[t].summary.chambers.chambers[c - first[t]]);

    for (uint32_t i = 0; i < map->island_count; i++) island_mask[i] = QG_SEALED;
    for (const qg_site *site = map->sites; site < map->sites + map->site_count; site++) {
        const uint32_t t = qg_level_tile_at(&job->level, site->tile->x, site->tile->z);
        const uint32_t *chamber_of = job->plots[t].summary.chamber_of;
        for (uint32_t piece = 0; piece < site->tile->piece_count; piece++)
            if (!chamber_of || chamber_of[piece] == QG_NONE ||
                !qg_chamber_is_solid(&wholes[sets[first[t] + chamber_of[piece]]]))
                island_mask[site->island[piece]] = QG_LIVE;
    }
    return true;
}
