/* connectivity.c: the sums over a map. Each tile instance and each page table of pages keeps its
 * own, so a change recounts only the tile instances that it has touched, and adds up only their
 * page tables. */
#include "runtime/graph/connectivity.h"

#include "base/sort.h"

static qg_sums sums_of(const qg_tile_instance *instance) {
    const qg_tile *tile = instance->tile;
    qg_sums sums = {.bounds = QG_NO_BOUNDS};
    for (uint32_t p = 0; p < tile->polygon_count; p++) {
        if (!qg_instance_is_live(instance, p)) continue;
        sums.bounds = qg_bounds_join(sums.bounds, qg_polygon_bounds(tile, p));
        sums.areas |= (uint64_t)1 << tile->attributes[p].area;
        sums.area2 += (uint64_t)qg_tile_area2(tile, p);
    }
    for (uint32_t a = 0; a < instance->first_arc[tile->polygon_count]; a++) {
        const qg_arc *arc = &instance->arcs[a];
        const uint32_t moves =
            (QG_MOVE_BIT(arc->link_bounds.kind) | QG_MOVE_BIT(arc->link_bounds.other)) &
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

static qg_tally *tally_page_table(const qg_map *map, uint32_t page_table, qg_journal *journal) {
    qg_tally *tally = qg_cow_make(journal, sizeof *tally);
    if (!tally) return NULL;
    tally->sums.bounds = QG_NO_BOUNDS;
    for (uint32_t i = 0; i < QG_PAGE_TABLE_SIZE; i++) {
        const qg_tile_instance *instance = map->page_tables[page_table]->instances[i];
        tally->area_before[i] = tally->sums.area2;
        if (instance && instance->first_id >> QG_PAGE_BITS == page_table * QG_PAGE_TABLE_SIZE + i)
            add_sums(&tally->sums, &instance->sums);
    }
    return tally;
}

static bool add_up(qg_connectivity *connectivity, const qg_map_edit *draft) {
    const qg_map *map = draft->map, *before = draft->before;
    const uint32_t count = qg_page_table_count(map);
    qg_journal *journal = draft->journal;
    qg_tally **tallies = qg_cow_own(journal, connectivity->tallies, count * sizeof(qg_tally *));
    uint64_t *area_before =
        qg_cow_own(journal, connectivity->area_before, count * sizeof(uint64_t));
    if (!tallies || !area_before) return false;
    qg_sums total = {.bounds = QG_NO_BOUNDS};
    for (uint32_t s = 0; s < count; s++) {
        if (s >= qg_page_table_count(before) || map->page_tables[s] != before->page_tables[s]) {
            qg_cow_retire(journal, tallies[s]);
            tallies[s] = tally_page_table(map, s, journal);
            if (!tallies[s]) return false;
        }
        area_before[s] = total.area2;
        add_sums(&total, &tallies[s]->sums);
    }
    *connectivity = (qg_connectivity){
        connectivity->islands, connectivity->sccs, total.bounds, total.areas, total.area2,
        total.moves,           total.found_moves,  tallies,      area_before};
    return true;
}

/* The last of some running totals, which start from 0, that is not above `*drawn`; and takes it
 * from that. */
static uint32_t draw_from(const uint64_t *before, uint32_t count, uint64_t *drawn) {
    const uint32_t index = qg_lower_bound(before, count, *drawn + 1) - 1;
    *drawn -= before[index];
    return index;
}

uint32_t qg_polygon_by_area(const qg_connectivity *connectivity, const qg_map *map,
                            double fraction) {
    uint64_t drawn = (uint64_t)(fraction * (double)connectivity->area2);
    if (drawn >= connectivity->area2) return QG_NONE;
    const uint32_t page_table =
        draw_from(connectivity->area_before, qg_page_table_count(map), &drawn);
    const uint32_t page =
        draw_from(connectivity->tallies[page_table]->area_before, QG_PAGE_TABLE_SIZE, &drawn);
    const qg_tile_instance *instance = map->page_tables[page_table]->instances[page];
    for (uint32_t p = 0;; p++) {
        if (!qg_instance_is_live(instance, p)) continue;
        const uint64_t area2 = (uint64_t)qg_tile_area2(instance->tile, p);
        if (drawn < area2) return instance->first_id + p;
        drawn -= area2;
    }
}

bool qg_connectivity_update(qg_connectivity *connectivity, qg_map_edit *draft) {
    for (uint32_t i = 0; i < draft->touched.count; i++) {
        qg_tile_instance *instance =
            qg_map_instance_by_address(draft->map, draft->touched.items[i]);
        if (instance) instance->sums = sums_of(instance);
    }
    return add_up(connectivity, draft) && qg_regroup(connectivity, draft);
}

/* A built map is a draft of an empty one, whose islands have their numbers already. */
bool qg_connectivity_build(qg_connectivity *connectivity, qg_map *map, qg_arena *arena,
                           qg_arena *scratch) {
    const qg_map nothing = {0};
    qg_journal journal = {.scratch = scratch, .home = arena};
    qg_map_edit draft = {.journal = &journal, .before = &nothing, .map = map};
    *connectivity = (qg_connectivity){.islands.vacant = QG_NONE, .sccs.vacant = QG_NONE};
    for (uint32_t i = 0; i < map->island_count && !scratch->failed; i++)
        (void)qg_component_table_take(&connectivity->islands, &journal);
    for (uint32_t s = 0; s < map->instance_count; s++)
        (void)QG_APPEND(scratch, &draft.touched, qg_instance_address(&map->instances[s]));
    return !scratch->failed && qg_connectivity_update(connectivity, &draft);
}
