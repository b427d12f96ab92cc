/* watershed.c: a watershed over the distance field (Vincent and Soille 1991). It runs only on
 * components that overlap themselves.
 *
 * Take a cell's distance from the edge as its depth. Flooding from the deepest cells outward
 * grows a basin in the middle of each open space, and basins meet at the doors and stairs
 * between them. A cell never joins a basin that it overlaps, so even a spiral is cut. Basins
 * then merge again, widest passage first, unless the union would overlap itself. The cuts that
 * remain are therefore the narrowest.
 *
 *     1 1 1 1 1     1 1 1 1          a a a a a     b b b b
 *     1 2 2 2 1     1 2 2 1          a a a a a     b b b b
 *     1 2 3 2 2 1 1 2 2 2 1    ->    a a a a a a b b b b b
 *     1 2 2 2 1     1 2 2 1          a a a a a     b b b b
 *     1 1 1 1 1     1 1 1 1          a a a a a     b b b b */
#include "baker/region/watershed.h"

#include "baker/region/distance_field.h"
#include "base/sort.h"
#include "base/union_find.h"

typedef struct basin {
    qg_region region;       /* for a root, that of its whole set */
    uint32_t component;     /* from which it was cut */
    uint32_t first_rim;     /* its cells that have a side on which it ends are listed from here */
    uint32_t rim_count;     /* how many there are */
    uint32_t set_rim_count; /* for a root, the same of its whole set */
    uint32_t next;          /* the basins of a set form a ring */
    uint32_t refused;       /* for a root, another that it is known to overlap */
} basin;

typedef struct flood {
    const qg_floor *floor;
    qg_overlap_search *search;
    qg_arena *scratch;
    uint32_t *label; /* the component, until the cell is flooded; then `components` + its basin */
    uint32_t components; /* how many there are */
    QG_LIST(basin) basins;
    uint32_t count, *cells;  /* those of the components to cut, in ascending order */
    const uint8_t *distance; /* by cell; 0 outside those components */
    uint32_t *queue, queued;
    uint32_t *rims; /* the cells on the basins' rims, in order of basin */
    uint32_t *sets; /* by basin, as in union_find.h */
} flood;

static bool is_basin(const flood *f, uint32_t label) {
    return label != QG_NONE && label >= f->components;
}

static uint32_t basin_of(const flood *f, uint32_t cell) {
    return f->label[cell] - f->components;
}

/* Returns the neighbour in the same component, or QG_NONE. */
static uint32_t beside(const flood *f, uint32_t cell, int direction) {
    const uint32_t next = qg_neighbour(f->floor, cell, direction);
    return qg_is_cell(next) && f->distance[next] &&
                   qg_cell_attributes(f->floor, next) == qg_cell_attributes(f->floor, cell)
               ? next
               : QG_NONE;
}

/* ---- Flooding ---- */

/* Sorts the cells by a counting sort, greatest distance first. Those at distance d end at
 * `end[d]`. */
static void sort_by_distance(const flood *f, uint32_t *sorted, uint32_t end[QG_MAX_DISTANCE + 1]) {
    for (uint32_t i = 0; i < f->count; i++) end[f->distance[f->cells[i]]]++;
    for (uint32_t distance = QG_MAX_DISTANCE + 1, total = 0; distance-- > 0;) {
        total += end[distance];
        end[distance] = total - end[distance];
    }
    for (uint32_t i = 0; i < f->count; i++) sorted[end[f->distance[f->cells[i]]]++] = f->cells[i];
}

/* Puts a cell in the basin with a label and queues it, unless it overlaps that basin. */
static bool try_join(flood *f, uint32_t cell, uint32_t label) {
    qg_region *region = &f->basins.items[label - f->components].region;
    if (qg_overlaps_label(f->search, cell, label, region)) return false;
    qg_region_widen(region, f->floor->ground[cell], f->floor->ground[cell]);
    f->label[cell] = label;
    f->queue[f->queued++] = cell;
    return true;
}

/* Spreads the queued cells' basins, breadth first, over unflooded cells at the same distance. */
static void spread(flood *f) {
    for (uint32_t i = 0; i < f->queued; i++)
        for (int d = 0; d < 4; d++) {
            const uint32_t cell = f->queue[i], next = beside(f, cell, d);
            if (next != QG_NONE && f->distance[next] == f->distance[cell] &&
                !is_basin(f, f->label[next]))
                (void)try_join(f, next, f->label[cell]);
        }
    f->queued = 0;
}

/* Floods all the cells at one distance. Returns false if memory runs out. */
static bool flood_level(flood *f, const uint32_t *cells, uint32_t count) {
    /* Extend the existing basins by one step, and from there across the level. */
    for (uint32_t i = 0; i < count; i++)
        for (int d = 0; d < 4; d++) {
            const uint32_t next = beside(f, cells[i], d);
            if (next != QG_NONE && f->distance[next] > f->distance[cells[i]] &&
                try_join(f, cells[i], f->label[next]))
                break;
        }
    if (f->queued == count) f->queued = 0; /* No cell is left to spread to. */
    spread(f);
    /* Whatever no basin reached, or could take, starts a new one. */
    for (uint32_t i = 0; i < count; i++) {
        if (is_basin(f, f->label[cells[i]])) continue;
        const int32_t ground = f->floor->ground[cells[i]];
        const basin started = {.region = {ground, ground, qg_cell_attributes(f->floor, cells[i])},
                               .component = f->label[cells[i]],
                               .next = f->basins.count,
                               .refused = QG_NONE};
        if (!QG_APPEND(f->scratch, &f->basins, started)) return false;
        (void)try_join(f, cells[i], f->components + started.next);
        spread(f);
    }
    return true;
}

/* ---- Merging ---- */

/* Lists the cells on the rim of each basin. The queue is left with all of them, in ascending order.
 */
static void list_rims(flood *f) {
    for (uint32_t i = 0; i < f->count; i++) {
        const uint32_t cell = f->cells[i];
        uint32_t differs = 0;
        for (int d = 0; d < 4; d++)
            differs |= f->label[qg_slot(qg_neighbour(f->floor, cell, d))] ^ f->label[cell];
        if (!differs) continue;
        f->queue[f->queued++] = cell;
        f->basins.items[basin_of(f, cell)].rim_count++;
    }
    /* This is a counting sort by basin. */
    for (uint32_t b = 0, total = 0; b < f->basins.count; b++) {
        basin *own = &f->basins.items[b];
        own->set_rim_count = own->rim_count;
        own->first_rim = total += own->rim_count;
    }
    for (uint32_t i = 0; i < f->queued; i++)
        f->rims[--f->basins.items[basin_of(f, f->queue[i])].first_rim] = f->queue[i];
}

/* Lists the places where two basins meet, widest passage first. Each key's index is twice a cell,
 * plus 1 if the other basin is to its south and not to its east. */
static bool list_passages(const flood *f, qg_key_list *passages) {
    for (uint32_t i = 0; i < f->queued; i++)
        for (uint32_t is_south = 0; is_south < 2; is_south++) {
            const uint32_t cell = f->queue[i],
                           next = beside(f, cell, is_south ? QG_SOUTH : QG_EAST);
            if (next == QG_NONE || f->label[next] == f->label[cell]) continue;
            const uint32_t width = (uint32_t)qg_min(f->distance[cell], f->distance[next]);
            if (!QG_APPEND(f->scratch, passages,
                           qg_key(QG_MAX_DISTANCE - width, 2 * cell + is_south)))
                return false;
        }
    return qg_sort(passages->items, passages->count, f->scratch);
}

/* Returns the root of a cell's set of basins, or QG_NONE if it is in no basin. */
static uint32_t set_of(const flood *f, uint32_t cell) {
    return is_basin(f, f->label[qg_slot(cell)]) ? qg_union_find_root(f->sets, basin_of(f, cell))
                                                : QG_NONE;
}

static bool column_has_set(const flood *f, uint32_t column, uint32_t set) {
    for (qg_cell_row spans = qg_spans_within(f->search, column, &f->basins.items[set].region);
         spans.first < spans.end; spans.first++)
        if (set_of(f, spans.first) == set) return true;
    return false;
}

/* Returns true if a cell of the set `own` overlaps the set `other`, where its own set ends. */
static bool rim_overlaps(const flood *f, uint32_t cell, uint32_t own, uint32_t other) {
    const uint32_t column = f->floor->gaps.column[cell];
    bool is_on_rim = false;
    for (int d = 0; d < 4; d++) {
        const uint32_t next = set_of(f, qg_neighbour(f->floor, cell, d));
        if (next == own || next == other) continue;
        if (column_has_set(f, qg_column_beside(f->floor->spans, column, d), other)) return true;
        is_on_rim = true;
    }
    return is_on_rim && column_has_set(f, column, other);
}

/* Returns true if two sets that meet also overlap. Each is connected, so one cannot get over the
 * other without passing over its rim. It is therefore enough to search the shorter rim. */
static bool would_overlap(const flood *f, uint32_t a, uint32_t b) {
    const basin *basins = f->basins.items;
    const uint32_t small = basins[a].set_rim_count < basins[b].set_rim_count ? a : b;
    uint32_t at = small;
    do {
        for (uint32_t i = 0; i < basins[at].rim_count; i++)
            if (rim_overlaps(f, f->rims[basins[at].first_rim + i], small, a + b - small))
                return true;
        at = basins[at].next;
    } while (at != small);
    return false;
}

/* Merges adjacent basins in order of their passages' width, as Kruskal's algorithm takes edges,
 * but skips any merge that would make an overlap. */
static void merge_basins(flood *f, const qg_key_list *passages) {
    for (uint32_t i = 0; i < passages->count; i++) {
        const uint32_t place = qg_key_index(passages->items[i]), cell = place / 2;
        const uint32_t one = set_of(f, cell),
                       two =
                           set_of(f, qg_neighbour(f->floor, cell, place % 2 ? QG_SOUTH : QG_EAST));
        const uint32_t a = one < two ? one : two, b = one + two - a;
        basin *root = &f->basins.items[a], *other = &f->basins.items[b];
        if (a == b || root->refused == b || other->refused == a) continue;
        if (would_overlap(f, a, b)) {
            root->refused = b;
            other->refused = a;
            continue;
        }
        /* Swapping two successors splices the two rings into one. */
        const uint32_t after_root = root->next;
        root->next = other->next;
        other->next = after_root;
        root->set_rim_count += other->set_rim_count;
        qg_region_widen(&root->region, other->region.low, other->region.high);
        qg_union_find_merge(f->sets, a, b);
    }
}

/* Makes each set of basins a region. */
static bool number_regions(const flood *f, qg_regions *out, qg_arena *arena) {
    qg_region *regions = QG_NEW(arena, qg_region, out->count + f->basins.count);
    uint8_t *is_taken = QG_ZEROS(f->scratch, uint8_t, out->count);
    if (!regions || !is_taken || !QG_RESERVE(arena, &out->boundary_cells, f->queued)) return false;
    for (uint32_t r = 0; r < out->count; r++) regions[r] = out->regions[r];
    out->regions = regions;
    /* A root comes before the rest of its set, and each entry is replaced by its region. */
    for (uint32_t b = 0; b < f->basins.count; b++) {
        const basin *own = &f->basins.items[b];
        if (f->sets[b] != b) {
            f->sets[b] = f->sets[f->sets[b]];
            continue;
        }
        f->sets[b] = is_taken[own->component] ? out->count++ : own->component;
        is_taken[own->component] = 1;
        regions[f->sets[b]] = own->region;
    }
    for (uint32_t i = 0; i < f->count; i++)
        f->label[f->cells[i]] = f->sets[basin_of(f, f->cells[i])];
    for (uint32_t i = 0; i < f->queued; i++) {
        /* A cell whose component ends to its west or north is listed already. */
        const uint32_t cell = f->queue[i], west = beside(f, cell, QG_WEST);
        if (west != QG_NONE && f->label[west] != f->label[cell] &&
            beside(f, cell, QG_NORTH) != QG_NONE)
            out->boundary_cells.items[out->boundary_cells.count++] = cell;
    }
    return true;
}

bool qg_watershed(qg_overlap_search *search, qg_regions *regions, const uint8_t *self_overlapping,
                  qg_arena *arena, qg_arena *scratch) {
    const uint32_t cells = search->floor->spans->count;
    uint32_t *label = regions->label;
    flood f = {search->floor, search, scratch, label, .components = regions->count};
    f.cells = QG_NEW(scratch, uint32_t, cells);
    if (scratch->failed) return false;
    /* Storeys alternate in the array, so this loop has no branch on the label. */
    uint32_t count = 0;
    for (uint32_t cell = 0; cell < cells; cell++) {
        f.cells[count] = cell;
        count += self_overlapping[qg_slot(label[cell])];
    }
    f.count = count;
    f.distance = qg_component_distance_field(f.floor, f.cells, f.count, scratch);
    f.queue = QG_NEW(scratch, uint32_t, f.count);
    uint32_t *sorted = QG_NEW(scratch, uint32_t, f.count), end[QG_MAX_DISTANCE + 1] = {0};
    if (scratch->failed || !QG_RESERVE(scratch, &f.basins, QG_TILE_CELLS) || !f.basins.items)
        return false;
    sort_by_distance(&f, sorted, end);
    for (uint32_t distance = QG_MAX_DISTANCE, start = 0; distance > 0; start = end[distance--])
        if (!flood_level(&f, sorted + start, end[distance] - start)) return false;
    f.rims = sorted;
    list_rims(&f);
    qg_key_list passages = {0};
    f.sets = qg_union_find_make(scratch, f.basins.count);
    if (!f.sets || !list_passages(&f, &passages)) return false;
    merge_basins(&f, &passages);
    return number_regions(&f, regions, arena);
}
