/* survey.c: the sums over a map. Each site and each shelf of pages keeps its own, so a change
 * recounts only the sites that it has touched, and adds up only their shelves. */
#include "navmesh/survey/survey.h"

#include "base/sort.h"

static qg_sums sums_of(const qg_site *site) {
    const qg_tile *tile = site->tile;
    qg_sums sums = {.bounds = QG_NO_BOUNDS};
    for (uint32_t p = 0; p < tile->polygon_count; p++) {
        if (!qg_site_is_live(site, p)) continue;
        sums.bounds = qg_bounds_join(sums.bounds, qg_polygon_bounds(tile, p));
        sums.areas |= (uint64_t)1 << tile->paint[p].area;
        sums.area2 += (uint64_t)qg_tile_area2(tile, p);
    }
    for (uint32_t a = 0; a < site->first_arc[tile->polygon_count]; a++) {
        const qg_arc *arc = &site->arcs[a];
        const uint32_t moves = (QG_MOVE_BIT(arc->sketch.kind) | QG_MOVE_BIT(arc->sketch.other)) &
                               ~QG_MOVE_BIT(QG_MOVE_WALK);
        sums.moves |= moves;
        if (arc->owner != QG_NONE) sums.found_moves |= moves;
    }
    return sums;
}

static void add_sums(qg_sums *total, const qg_sums *more) {
    total->bounds = qg_bounds_join(total->bounds, more->bounds);
    total->areas |= more->areas;
    total->area2 += more->area2;
    total->moves |= more->moves;
    total->found_moves |= more->found_moves;
}

static qg_tally *tally_shelf(const qg_map *map, uint32_t shelf, qg_journal *journal) {
    qg_tally *tally = qg_part_make(journal, sizeof *tally);
    if (!tally) return NULL;
    tally->sums.bounds = QG_NO_BOUNDS;
    for (uint32_t i = 0; i < QG_SHELF_SIZE; i++) {
        const qg_site *site = map->shelves[shelf]->sites[i];
        tally->area_before[i] = tally->sums.area2;
        if (site && site->first_id >> QG_PAGE_BITS == shelf * QG_SHELF_SIZE + i)
            add_sums(&tally->sums, &site->sums);
    }
    return tally;
}

static bool add_up(qg_survey *survey, const qg_draft *draft) {
    const qg_map *map = draft->map, *before = draft->before;
    const uint32_t count = qg_shelf_count(map);
    qg_journal *journal = draft->journal;
    qg_tally **tallies = qg_part_own(journal, survey->tallies, count * sizeof(qg_tally *));
    uint64_t *area_before = qg_part_own(journal, survey->area_before, count * sizeof(uint64_t));
    if (!tallies || !area_before) return false;
    qg_sums total = {.bounds = QG_NO_BOUNDS};
    for (uint32_t s = 0; s < count; s++) {
        if (s >= qg_shelf_count(before) || map->shelves[s] != before->shelves[s]) {
            qg_part_retire(journal, tallies[s]);
            tallies[s] = tally_shelf(map, s, journal);
            if (!tallies[s]) return false;
        }
        area_before[s] = total.area2;
        add_sums(&total, &tallies[s]->sums);
    }
    *survey =
        (qg_survey){survey->islands, survey->realms,    total.bounds, total.areas, total.area2,
                    total.moves,     total.found_moves, tallies,      area_before};
    return true;
}

/* The last of some running totals, which start from 0, that is not above `*drawn`; and takes it
 * from that. */
static uint32_t draw_from(const uint64_t *before, uint32_t count, uint64_t *drawn) {
    const uint32_t index = qg_lower_bound(before, count, *drawn + 1) - 1;
    *drawn -= before[index];
    return index;
}

uint32_t qg_polygon_by_area(const qg_survey *survey, const qg_map *map, double fraction) {
    uint64_t drawn = (uint64_t)(fraction * (double)survey->area2);
    if (drawn >= survey->area2) return QG_NONE;
    const uint32_t shelf = draw_from(survey->area_before, qg_shelf_count(map), &drawn);
    const uint32_t page = draw_from(survey->tallies[shelf]->area_before, QG_SHELF_SIZE, &drawn);
    const qg_site *site = map->shelves[shelf]->sites[page];
    for (uint32_t p = 0;; p++) {
        if (!qg_site_is_live(site, p)) continue;
        const uint64_t area2 = (uint64_t)qg_tile_area2(site->tile, p);
        if (drawn < area2) return site->first_id + p;
        drawn -= area2;
    }
}

bool qg_survey_draft(qg_survey *survey, qg_draft *draft) {
    for (uint32_t i = 0; i < draft->touched.count; i++) {
        qg_site *site = qg_map_site_by_address(draft->map, draft->touched.items[i]);
        if (site) site->sums = sums_of(site);
    }
    return add_up(survey, draft) && qg_regroup(survey, draft);
}

/* A built map is a draft of an empty one, whose islands have their numbers already. */
bool qg_survey_map(qg_survey *survey, qg_map *map, qg_arena *arena, qg_arena *scratch) {
    const qg_map nothing = {0};
    qg_journal journal = {.scratch = scratch, .home = arena};
    qg_draft draft = {.journal = &journal, .before = &nothing, .map = map};
    *survey = (qg_survey){.islands.vacant = QG_NONE, .realms.vacant = QG_NONE};
    for (uint32_t i = 0; i < map->island_count && !scratch->failed; i++)
        (void)qg_roster_take(&survey->islands, &journal);
    for (uint32_t s = 0; s < map->site_count; s++)
        (void)QG_APPEND(scratch, &draft.touched, qg_site_address(&map->sites[s]));
    return !scratch->failed && qg_survey_draft(survey, &draft);
}
