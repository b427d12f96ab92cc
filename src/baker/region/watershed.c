/* watershed.c: a watershed over the distance field (Vincent and Soille 1991).
 *
 * Each cell's depth is its distance from the edge of its sheet. Flooding from the deepest cells
 * outward grows a basin in the middle of each open space, and basins meet at the doors and stairs
 * between them. A cell never joins a basin that holds a rival of it, so even a spiral is cut.
 * Basins then merge, widest pass first, unless that would bring rivals together; the cuts that are
 * left are the narrowest.
 *
 *     1 1 1 1 1     1 1 1 1          a a a a a     b b b b
 *     1 2 2 2 1     1 2 2 1          a a a a a     b b b b
 *     1 2 3 2 2 1 1 2 2 2 1    ->    a a a a a a b b b b b
 *     1 2 2 2 1     1 2 2 1          a a a a a     b b b b
 *     1 1 1 1 1     1 1 1 1          a a a a a     b b b b                                   */
#include "baker/region/watershed.h"

#include "baker/region/distance_field.h"
#include "base/sort.h"
#include "base/union_find.h"

typedef struct flood {
    const qg_floor *floor;
    qg_arena *arena;
    uint32_t *label;         /* the sheet, until the cell is flooded; then its basin */
    uint32_t sheets, labels; /* basins are the labels from `sheets` up to `labels` */
    uint32_t count, *cells;  /* those of tangled sheets, in the order of the grid */
    const uint8_t *depth;    /* by cell; 0 outside the tangled sheets */
    uint32_t *queue, queued;
} flood;

static bool is_basin(const flood *f, uint32_t label) {
    return label != QG_NONE && label >= f->sheets;
}

/* The neighbour in the same sheet, or QG_NONE. */
static uint32_t beside(const flood *f, uint32_t cell, int direction) {
    const uint32_t next = qg_next(f->floor, cell, direction);
    return qg_is_cell(next) && f->depth[next] &&
                   f->floor->attributes[next] == f->floor->attributes[cell]
               ? next
               : QG_NONE;
}

/* Sorts the cells deepest first; those of depth d end at end[d]. */
static void sort_by_depth(const flood *f, uint32_t *sorted, uint32_t end[QG_DEEPEST + 1]) {
    for (uint32_t i = 0; i < f->count; i++) end[f->depth[f->cells[i]]]++;
    for (uint32_t depth = QG_DEEPEST + 1, total = 0; depth-- > 0;) {
        total += end[depth];
        end[depth] = total - end[depth];
    }
    for (uint32_t i = 0; i < f->count; i++) sorted[end[f->depth[f->cells[i]]]++] = f->cells[i];
}

static bool try_join(flood *f, uint32_t cell, uint32_t basin) {
    if (qg_has_rival(f->floor, f->label, cell, basin)) return false;
    f->label[cell] = basin;
    f->queue[f->queued++] = cell;
    return true;
}

/* Spreads the queued cells' basins over the dry cells of the same depth. */
static void spread(flood *f) {
    for (uint32_t i = 0; i < f->queued; i++)
        for (int d = 0; d < 4; d++) {
            const uint32_t cell = f->queue[i], next = beside(f, cell, d);
            if (next != QG_NONE && f->depth[next] == f->depth[cell] && !is_basin(f, f->label[next]))
                (void)try_join(f, next, f->label[cell]);
        }
    f->queued = 0;
}

static void flood_level(flood *f, const uint32_t *cells, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        for (int d = 0; d < 4; d++) {
            const uint32_t next = beside(f, cells[i], d);
            if (next != QG_NONE && f->depth[next] > f->depth[cells[i]] &&
                try_join(f, cells[i], f->label[next]))
                break;
        }
    if (f->queued == count) f->queued = 0;
    spread(f);
    for (uint32_t i = 0; i < count; i++) {
        if (is_basin(f, f->label[cells[i]])) continue;
        (void)try_join(f, cells[i], f->labels++);
        spread(f);
    }
}

/* Which basins meet, and which hold rivals of each other. */
typedef struct relations {
    qg_key_list meetings; /* pairs of basins */
    qg_key_list passes;   /* the shallowness of a meeting, then its index */
    qg_key_list rivals;   /* pairs of basins, both ways round */
    uint32_t *last_rival; /* by basin: saves listing a pair again at once */
} relations;

static void note_rivals(const flood *f, relations *r, uint32_t cell, uint32_t column,
                        uint32_t except) {
    const uint32_t *first = f->floor->spans->first, basin = f->label[cell] - f->sheets;
    for (uint32_t s = column == f->floor->gaps.column[cell] ? cell + 1 : first[column];
         s < first[column + 1]; s++) {
        if (s == except || !is_basin(f, f->label[s])) continue;
        const uint32_t other = f->label[s] - f->sheets;
        if (r->last_rival[basin] == other) continue;
        r->last_rival[basin] = other;
        (void)QG_APPEND(f->arena, &r->rivals, qg_key(basin, other));
        (void)QG_APPEND(f->arena, &r->rivals, qg_key(other, basin));
    }
}

static bool relate(const flood *f, relations *r) {
    r->last_rival = QG_NONES(f->arena, f->labels - f->sheets);
    for (uint32_t i = 0; i < f->count && !f->arena->failed; i++) {
        const uint32_t cell = f->cells[i];
        note_rivals(f, r, cell, f->floor->gaps.column[cell], QG_NONE);
        for (int d = QG_EAST; d <= QG_SOUTH; d += QG_SOUTH - QG_EAST) {
            const uint32_t next = beside(f, cell, d);
            const bool same_basin = next != QG_NONE && f->label[next] == f->label[cell];
            /* A neighbour in the same basin will list the rivals in its own column. */
            if (!same_basin)
                note_rivals(f, r, cell,
                            qg_column_beside(f->floor->spans, f->floor->gaps.column[cell], d),
                            qg_next(f->floor, cell, d));
            if (next == QG_NONE || same_basin) continue;
            const uint32_t width = (uint32_t)qg_min(f->depth[cell], f->depth[next]);
            (void)QG_APPEND(f->arena, &r->passes, qg_key(QG_DEEPEST - width, r->meetings.count));
            (void)QG_APPEND(f->arena, &r->meetings,
                            qg_key(f->label[cell] - f->sheets, f->label[next] - f->sheets));
        }
    }
    if (f->arena->failed || !qg_sort(r->passes.items, r->passes.count, f->arena) ||
        !qg_sort(r->rivals.items, r->rivals.count, f->arena))
        return false;
    r->rivals.count = qg_unique(r->rivals.items, r->rivals.count);
    return true;
}

/* Merged basins. Each set's members form a ring, so that they can be listed. */
typedef struct merger {
    uint32_t *sets, *ring, *size, *first_rival;
    uint32_t *refused; /* by root: a root that it is known to clash with */
} merger;

static bool clash(merger *g, const relations *r, uint32_t a, uint32_t b) {
    const uint32_t small = g->size[a] < g->size[b] ? a : b, large = a + b - small;
    uint32_t basin = small;
    do {
        for (uint32_t i = g->first_rival[basin]; i < g->first_rival[basin + 1]; i++)
            if (qg_union_find_root(g->sets, qg_key_index(r->rivals.items[i])) == large) return true;
        basin = g->ring[basin];
    } while (basin != small);
    return false;
}

static bool merge_basins(flood *f, const relations *r) {
    const uint32_t basins = f->labels - f->sheets;
    merger g = {qg_union_find_make(f->arena, basins), qg_union_find_make(f->arena, basins),
                QG_ZEROS(f->arena, uint32_t, basins), QG_NEW(f->arena, uint32_t, basins + 1),
                QG_NONES(f->arena, basins)};
    if (!g.sets || !g.ring || f->arena->failed) return false;
    for (uint32_t b = 0; b <= basins; b++)
        g.first_rival[b] = qg_lower_bound(r->rivals.items, r->rivals.count, qg_key(b, 0));
    for (uint32_t i = 0; i < r->passes.count; i++) {
        const uint64_t pair = r->meetings.items[qg_key_index(r->passes.items[i])];
        const uint32_t a = qg_union_find_root(g.sets, qg_key_rank(pair)),
                       b = qg_union_find_root(g.sets, qg_key_index(pair));
        if (a == b || g.refused[a] == b) continue;
        if (clash(&g, r, a, b)) {
            g.refused[a] = b;
            continue;
        }
        const uint32_t after_a = g.ring[a];
        g.ring[a] = g.ring[b];
        g.ring[b] = after_a;
        g.size[a] = g.size[b] = g.size[a] + g.size[b] + 1;
        qg_union_find_merge(g.sets, a, b);
    }
    f->labels = f->sheets + qg_union_find_number(g.sets, basins);
    for (uint32_t i = 0; i < f->count; i++)
        f->label[f->cells[i]] = f->sheets + g.sets[f->label[f->cells[i]] - f->sheets];
    return true;
}

bool qg_watershed(const qg_floor *floor, uint32_t *label, uint32_t *count, const uint8_t *tangled,
                  qg_arena *arena) {
    const uint32_t cells = floor->spans->count;
    flood f = {.floor = floor, .arena = arena, .sheets = *count, .labels = *count};
    f.label = label;
    f.cells = QG_NEW(arena, uint32_t, cells);
    if (arena->failed) return false;
    for (uint32_t cell = 0; cell < cells; cell++)
        if (label[cell] != QG_NONE && tangled[label[cell]]) f.cells[f.count++] = cell;
    f.depth = qg_component_distance_field(floor, f.cells, f.count, arena);
    f.queue = QG_NEW(arena, uint32_t, f.count);
    uint32_t *sorted = QG_NEW(arena, uint32_t, f.count), end[QG_DEEPEST + 1] = {0};
    if (arena->failed) return false;
    sort_by_depth(&f, sorted, end);
    for (uint32_t depth = QG_DEEPEST, start = 0; depth > 0; start = end[depth--])
        flood_level(&f, sorted + start, end[depth] - start);
    relations r = {0};
    if (!relate(&f, &r) || !merge_basins(&f, &r)) return false;
    *count = f.labels;
    return true;
}
