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

typedef struct flood {
    const qg_floor *floor;
    qg_arena *arena;
    uint32_t *label;             /* the component, until the cell is flooded; then its basin */
    uint32_t components, labels; /* basins are the labels from `components` up to `labels` */
    uint32_t count, *cells;      /* those of the components to cut, in ascending order */
    const uint8_t *distance;     /* by cell; 0 outside those components */
    uint32_t *queue, queued;
} flood;

static bool is_basin(const flood *f, uint32_t label) {
    return label != QG_NONE && label >= f->components;
}

/* Returns the neighbour in the same component, or QG_NONE. */
static uint32_t beside(const flood *f, uint32_t cell, int direction) {
    const uint32_t next = qg_neighbour(f->floor, cell, direction);
    return qg_is_cell(next) && f->distance[next] &&
                   f->floor->attributes[next] == f->floor->attributes[cell]
               ? next
               : QG_NONE;
}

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

/* Puts a cell in a basin and queues it, unless it overlaps that basin. */
static bool try_join(flood *f, uint32_t cell, uint32_t basin) {
    if (qg_overlaps_label(f->floor, f->label, cell, basin)) return false;
    f->label[cell] = basin;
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

/* Floods all the cells at one distance. */
static void flood_level(flood *f, const uint32_t *cells, uint32_t count) {
    /* Extend the existing basins by one step, and from there across the level. */
    for (uint32_t i = 0; i < count; i++)
        for (int d = 0; d < 4; d++) {
            const uint32_t next = beside(f, cells[i], d);
            if (next != QG_NONE && f->distance[next] > f->distance[cells[i]] &&
                try_join(f, cells[i], f->label[next]))
                break;
        }
    if (f->queued == count) f->queued = 0;
    spread(f);
    /* Whatever no basin reached, or could take, starts a new one. */
    for (uint32_t i = 0; i < count; i++) {
        if (is_basin(f, f->label[cells[i]])) continue;
        (void)try_join(f, cells[i], f->labels++);
        spread(f);
    }
}

/* Which basins are adjacent, and which overlap each other. */
typedef struct basin_graph {
    qg_key_list adjacent; /* pairs of basins */
    qg_key_list by_width; /* those pairs' indices, keyed so that the widest passage is first */
    qg_key_list overlaps; /* pairs of basins, both ways round */
    /* Two basins overlap in many columns, and under many storeys there are many such pairs. This
     * direct-mapped cache of the pairs that have been listed keeps nearly all repeats out. */
    uint64_t *listed;
    int listed_bits; /* it has 1 << `listed_bits` entries */
} basin_graph;

/* Lists the basins in `column` that `cell` overlaps. `except` is its neighbour there, if any. */
static void list_overlaps(const flood *f, basin_graph *r, uint32_t cell, uint32_t column,
                          uint32_t except) {
    const uint32_t *first = f->floor->spans->first, basin = f->label[cell] - f->components;
    for (uint32_t s = column == f->floor->gaps.column[cell] ? cell + 1 : first[column];
         s < first[column + 1]; s++) {
        if (s == except || !is_basin(f, f->label[s])) continue;
        const uint32_t other = f->label[s] - f->components;
        /* The key is inverted so that none equals an empty entry. */
        const uint64_t key = ~qg_key(basin, other);
        uint64_t *entry = &r->listed[key * 0x9e3779b97f4a7c15U >> (64 - r->listed_bits)];
        if (*entry == key) continue;
        *entry = key;
        (void)QG_APPEND(f->arena, &r->overlaps, qg_key(basin, other));
        (void)QG_APPEND(f->arena, &r->overlaps, qg_key(other, basin));
    }
}

static bool build_basin_graph(const flood *f, basin_graph *r) {
    r->listed_bits = 8;
    while (1U << r->listed_bits < f->count / 8) r->listed_bits++;
    r->listed = QG_ZEROS(f->arena, uint64_t, (size_t)1 << r->listed_bits);
    for (uint32_t i = 0; i < f->count && !f->arena->failed; i++) {
        const uint32_t cell = f->cells[i];
        list_overlaps(f, r, cell, f->floor->gaps.column[cell], QG_NONE);
        for (int d = QG_EAST; d <= QG_SOUTH; d += QG_SOUTH - QG_EAST) {
            const uint32_t next = beside(f, cell, d);
            const bool same_basin = next != QG_NONE && f->label[next] == f->label[cell];
            /* A neighbour in the same basin will list the overlaps in its own column. */
            if (!same_basin)
                list_overlaps(f, r, cell,
                              qg_column_beside(f->floor->spans, f->floor->gaps.column[cell], d),
                              qg_neighbour(f->floor, cell, d));
            if (next == QG_NONE || same_basin) continue;
            const uint32_t width = (uint32_t)qg_min(f->distance[cell], f->distance[next]);
            (void)QG_APPEND(f->arena, &r->by_width,
                            qg_key(QG_MAX_DISTANCE - width, r->adjacent.count));
            (void)QG_APPEND(f->arena, &r->adjacent,
                            qg_key(f->label[cell] - f->components, f->label[next] - f->components));
        }
    }
    if (f->arena->failed || !qg_sort(r->by_width.items, r->by_width.count, f->arena) ||
        !qg_sort(r->overlaps.items, r->overlaps.count, f->arena))
        return false;
    r->overlaps.count = qg_unique(r->overlaps.items, r->overlaps.count);
    return true;
}

/* Merged basins. Each set's members form a ring, so that they can be listed. */
typedef struct merger {
    uint32_t *sets, *ring, *size, *first_overlap;
    uint32_t *refused; /* by root: a root that it is known to overlap */
} merger;

/* Returns true if any basin of set `a` overlaps one of set `b`. It searches from the smaller
 * set. */
static bool would_overlap(merger *g, const basin_graph *r, uint32_t a, uint32_t b) {
    const uint32_t small = g->size[a] < g->size[b] ? a : b, large = a + b - small;
    uint32_t basin = small;
    do {
        for (uint32_t i = g->first_overlap[basin]; i < g->first_overlap[basin + 1]; i++)
            if (qg_union_find_root(g->sets, qg_key_index(r->overlaps.items[i])) == large)
                return true;
        basin = g->ring[basin];
    } while (basin != small);
    return false;
}

/* Merges adjacent basins in order of their passages' width, as Kruskal's algorithm takes edges,
 * but skips any merge that would make an overlap. */
static bool merge_basins(flood *f, const basin_graph *r) {
    const uint32_t basins = f->labels - f->components;
    merger g = {qg_union_find_make(f->arena, basins), qg_union_find_make(f->arena, basins),
                QG_ZEROS(f->arena, uint32_t, basins), QG_NEW(f->arena, uint32_t, basins + 1),
                QG_NONES(f->arena, basins)};
    if (!g.sets || !g.ring || f->arena->failed) return false;
    for (uint32_t b = 0; b <= basins; b++)
        g.first_overlap[b] = qg_lower_bound(r->overlaps.items, r->overlaps.count, qg_key(b, 0));
    for (uint32_t i = 0; i < r->by_width.count; i++) {
        const uint64_t pair = r->adjacent.items[qg_key_index(r->by_width.items[i])];
        const uint32_t a = qg_union_find_root(g.sets, qg_key_rank(pair)),
                       b = qg_union_find_root(g.sets, qg_key_index(pair));
        if (a == b || g.refused[a] == b) continue;
        if (would_overlap(&g, r, a, b)) {
            g.refused[a] = b;
            continue;
        }
        /* Swapping two successors splices the two rings into one. */
        const uint32_t after_a = g.ring[a];
        g.ring[a] = g.ring[b];
        g.ring[b] = after_a;
        g.size[a] = g.size[b] = g.size[a] + g.size[b] + 1;
        qg_union_find_merge(g.sets, a, b);
    }
    f->labels = f->components + qg_union_find_number(g.sets, basins);
    for (uint32_t i = 0; i < f->count; i++)
        f->label[f->cells[i]] = f->components + g.sets[f->label[f->cells[i]] - f->components];
    return true;
}

bool qg_watershed(const qg_floor *floor, uint32_t *label, uint32_t *count,
                  const uint8_t *self_overlapping, qg_arena *arena) {
    const uint32_t cells = floor->spans->count;
    flood f = {.floor = floor, .arena = arena, .components = *count, .labels = *count};
    f.label = label;
    f.cells = QG_NEW(arena, uint32_t, cells);
    if (arena->failed) return false;
    for (uint32_t cell = 0; cell < cells; cell++)
        if (label[cell] != QG_NONE && self_overlapping[label[cell]]) f.cells[f.count++] = cell;
    f.distance = qg_component_distance_field(floor, f.cells, f.count, arena);
    f.queue = QG_NEW(arena, uint32_t, f.count);
    uint32_t *sorted = QG_NEW(arena, uint32_t, f.count), end[QG_MAX_DISTANCE + 1] = {0};
    if (arena->failed) return false;
    sort_by_distance(&f, sorted, end);
    for (uint32_t distance = QG_MAX_DISTANCE, start = 0; distance > 0; start = end[distance--])
        flood_level(&f, sorted + start, end[distance] - start);
    basin_graph r = {0};
    if (!build_basin_graph(&f, &r) || !merge_basins(&f, &r)) return false;
    *count = f.labels;
    return true;
}
