/* connectivity.c: builds and updates a map's connectivity (connectivity.h), and keeps its
 * totals: bounds, area, area types and moves. The totals form a tree of three levels: tile
 * instance, page table and map. An edit therefore recounts only the tiles that it changed, and
 * sums only their page tables again. The same tree picks a random polygon by area in two binary
 * searches. */
#include "runtime/graph/connectivity.h"

#include "base/sort.h"

/* Sums one tile instance's unmasked polygons and its arcs. */
static qg_tile_totals totals_of(const qg_tile_instance *instance) {
    const qg_tile *tile = instance->tile;
    qg_tile_totals sums = {.bounds = QG_NO_BOUNDS,
                           .arc_count = instance->first_arc[tile->polygon_count]};
    for (uint32_t p = 0; p < tile->polygon_count; p++) {
        if (!qg_instance_is_live(instance, p)) continue;
        sums.bounds = qg_bounds_join(sums.bounds, qg_polygon_bounds(tile, p));
        sums.areas |= (uint64_t)1 << qg_tile_attributes(tile, p).area;
        sums.polygon_count++;
        sums.area2 += (uint64_t)qg_tile_area2(tile, p);
    }
    for (uint32_t a = 0; a < sums.arc_count; a++) {
        const qg_arc *arc = &instance->arcs[a];
        const uint32_t moves =
            (QG_MOVE_BIT(arc->link_bounds.kind) | QG_MOVE_BIT(arc->link_bounds.other_move)) &
            ~QG_MOVE_BIT(QG_MOVE_WALK);
        sums.moves |= moves;
        /* Links that the baker found belong to a tile; hand-placed links have no owner. */
        if (arc->owner != QG_NONE)
            sums.found_moves |= moves;
        else
            sums.placed_moves |= moves;
    }
    return sums;
}

static void add_sums(qg_tile_totals *total, const qg_tile_totals *more) {
    total->bounds = qg_bounds_join(total->bounds, more->bounds);
    total->areas |= more->areas;
    total->polygon_count += more->polygon_count;
    total->arc_count += more->arc_count;
    total->area2 += more->area2;
    total->moves |= more->moves;
    total->found_moves |= more->found_moves;
    total->placed_moves |= more->placed_moves;
}

static qg_page_table_sums *sum_page_table(const qg_map *map, uint32_t page_table,
                                          qg_cow_transaction *transaction) {
    const uint32_t pages = qg_pages_in_table(map->id_limit >> QG_PAGE_BITS, page_table);
    qg_page_table_sums *table_sums =
        qg_cow_make(transaction, sizeof *table_sums + pages * sizeof(uint64_t));
    if (!table_sums) return NULL;
    table_sums->sums.bounds = QG_NO_BOUNDS;
    for (uint32_t i = 0; i < pages; i++) {
        const qg_tile_instance *instance = map->page_tables[page_table]->instances[i];
        table_sums->area_before[i] = table_sums->sums.area2;
        /* A tile instance can span several pages, and is counted only at its first. */
        if (instance && instance->first_id >> QG_PAGE_BITS == page_table * QG_PAGE_TABLE_SIZE + i)
            add_sums(&table_sums->sums, &instance->totals);
    }
    return table_sums;
}

/* Recomputes the totals of the edited map from those of its page tables. */
static bool sum_map(qg_connectivity *connectivity, const qg_map_edit *edit) {
    const qg_map *map = edit->map, *before = edit->before;
    const uint32_t count = qg_page_table_count(map);
    qg_cow_transaction *transaction = edit->transaction;
    qg_page_table_sums **page_table_sums = qg_cow_make_writable(
        transaction, connectivity->page_table_sums, count * sizeof(qg_page_table_sums *));
    uint64_t *area_before =
        qg_cow_make_writable(transaction, connectivity->area_before, count * sizeof(uint64_t));
    if (!page_table_sums || !area_before) return false;
    qg_tile_totals total = {.bounds = QG_NO_BOUNDS};
    for (uint32_t s = 0; s < count; s++) {
        /* A page table that is still shared with the previous map has the same sums as before. */
        if (s >= qg_page_table_count(before) || map->page_tables[s] != before->page_tables[s]) {
            qg_cow_retire(transaction, page_table_sums[s]);
            page_table_sums[s] = sum_page_table(map, s, transaction);
            if (!page_table_sums[s]) return false;
        }
        area_before[s] = total.area2;
        add_sums(&total, &page_table_sums[s]->sums);
    }
    *connectivity = (qg_connectivity){.islands = connectivity->islands,
                                      .sccs = connectivity->sccs,
                                      .bounds = total.bounds,
                                      .areas = total.areas,
                                      .area2 = total.area2,
                                      .moves = total.moves,
                                      .found_moves = total.found_moves,
                                      .placed_moves = total.placed_moves,
                                      .polygon_count = total.polygon_count,
                                      .arc_count = total.arc_count,
                                      .page_table_sums = page_table_sums,
                                      .area_before = area_before};
    return true;
}

/* `before` holds prefix sums that start at 0. Returns the index of the last that does not exceed
 * `*offset`, and makes `*offset` relative to it. */
static uint32_t select_interval(const uint64_t *before, uint32_t count, uint64_t *offset) {
    const uint32_t index = qg_lower_bound(before, count, *offset + 1) - 1;
    *offset -= before[index];
    return index;
}

uint32_t qg_polygon_by_area(const qg_connectivity *connectivity, const qg_map *map,
                            double fraction) {
    uint64_t offset = (uint64_t)(fraction * (double)connectivity->area2);
    if (offset >= connectivity->area2) return QG_NONE;
    /* Descend the tree: first to a page table, then to a tile instance, then to a polygon. */
    const uint32_t page_table =
        select_interval(connectivity->area_before, qg_page_table_count(map), &offset);
    const uint32_t page =
        select_interval(connectivity->page_table_sums[page_table]->area_before,
                        qg_pages_in_table(map->id_limit >> QG_PAGE_BITS, page_table), &offset);
    const qg_tile_instance *instance = map->page_tables[page_table]->instances[page];
    for (uint32_t p = 0;; p++) {
        if (!qg_instance_is_live(instance, p)) continue;
        const uint64_t area2 = (uint64_t)qg_tile_area2(instance->tile, p);
        if (offset < area2) return instance->first_id + p;
        offset -= area2;
    }
}

const qg_tile_instance *qg_next_instance_with_areas(const qg_connectivity *connectivity,
                                                    const qg_map *map,
                                                    const qg_tile_instance *previous,
                                                    uint64_t areas) {
    const qg_tile_instance *at = qg_next_instance(map, previous);
    while (at && !(at->totals.areas & areas)) {
        const uint32_t table = (at->first_id >> QG_PAGE_BITS) / QG_PAGE_TABLE_SIZE;
        at = connectivity->page_table_sums[table]->sums.areas & areas
                 ? qg_next_instance(map, at)
                 : qg_instance_from_page(map, (table + 1) * QG_PAGE_TABLE_SIZE);
    }
    return at;
}

bool qg_connectivity_update(qg_connectivity *connectivity, qg_map_edit *edit) {
    for (uint32_t i = 0; i < edit->changed_addresses.count; i++) {
        qg_tile_instance *instance =
            qg_map_instance_by_address(edit->map, edit->changed_addresses.items[i]);
        if (instance) instance->totals = totals_of(instance);
    }
    return sum_map(connectivity, edit) && qg_update_components(connectivity, edit);
}

/* Counts the unmasked islands of a newly built map. Check `scratch` for failure. */
static uint32_t count_live_islands(const qg_map *map, qg_arena *scratch) {
    bool *is_counted = QG_ZEROS(scratch, bool, map->island_count);
    uint32_t count = 0;
    for (const qg_tile_instance *at = NULL; is_counted && (at = qg_next_instance(map, at));)
        for (uint32_t piece = 0; piece < at->tile->piece_count; piece++) {
            count += at->mask[piece] == QG_LIVE && !is_counted[at->island[piece]];
            is_counted[at->island[piece]] = true;
        }
    return count;
}

bool qg_connectivity_build(qg_connectivity *connectivity, qg_map *map, qg_arena *arena,
                           qg_arena *scratch) {
    /* Treat the map as an edit of an empty map in which every tile has changed. */
    const qg_map empty = {0};
    qg_cow_transaction transaction = {.scratch = scratch, .mesh_arena = arena};
    qg_map_edit edit = {.transaction = &transaction, .before = &empty, .map = map};
    *connectivity = (qg_connectivity){.islands.first_free = QG_NONE, .sccs.first_free = QG_NONE};
    connectivity->islands.expected = map->island_count;
    connectivity->sccs.expected = count_live_islands(map, scratch);
    /* A built map has numbered its islands already, so reserve those numbers. */
    for (uint32_t i = 0; i < map->island_count && !scratch->failed; i++)
        (void)qg_component_table_allocate(&connectivity->islands, &transaction);
    for (uint32_t s = 0; s < map->instance_count; s++)
        (void)QG_APPEND(scratch, &edit.changed_addresses, qg_instance_address(&map->instances[s]));
    return !scratch->failed && qg_connectivity_update(connectivity, &edit);
}
