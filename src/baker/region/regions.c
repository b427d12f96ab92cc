/* regions.c: finds regions as connected components, by two-pass labelling with union-find
 * (Rosenfeld and Pfaltz 1966). It then looks for components that overlap themselves. Most tiles
 * have none, and are done; only such components go to watershed.c. */
#include "baker/region/regions.h"

#include "baker/region/overlap.h"
#include "baker/region/watershed.h"
#include "base/error.h"
#include "base/union_find.h"

#include <string.h>

typedef struct labeller {
    const qg_floor *floor;
    qg_regions *out;
    qg_index_list sets;       /* by label, as in union_find.h */
    QG_LIST(qg_region) parts; /* by label */
} labeller;

/* Returns the label of a neighbour that has one and has the same attributes, or QG_NONE. */
static uint32_t label_beside(const labeller *l, uint32_t cell, int direction) {
    const uint32_t label = qg_region_beside(l->floor, l->out, cell, direction);
    return label != QG_NONE &&
                   l->parts.items[label].attributes == qg_cell_attributes(l->floor, cell)
               ? label
               : QG_NONE;
}

/* Labels a cell from its west and north neighbours, merging their sets if it has both, or starts
 * a new label. The caller has reserved one more place in each list. */
static uint32_t choose_label(labeller *l, uint32_t cell) {
    const uint32_t west = label_beside(l, cell, QG_WEST), north = label_beside(l, cell, QG_NORTH);
    if (west == QG_NONE || north == QG_NONE)
        l->out->boundary_cells.items[l->out->boundary_cells.count++] = cell;
    else if (west != north)
        qg_union_find_merge(l->sets.items, west, north);
    const int32_t ground = l->floor->ground[cell];
    if (west != QG_NONE || north != QG_NONE) {
        const uint32_t label = west < north ? west : north;
        qg_region_widen(&l->parts.items[label], ground, ground);
        return label;
    }
    l->parts.items[l->parts.count++] =
        (qg_region){ground, ground, qg_cell_attributes(l->floor, cell)};
    l->sets.items[l->sets.count] = l->sets.count;
    return l->sets.count++;
}

/* Labels the cells from `cell` on for as long as they are inside a component, where both neighbours
 * have the same label and the cell just copies it. Returns the first that is not, or `end`. */
static inline size_t copy_labels(const labeller *l, size_t cell, size_t end,
                                 bool has_uniform_attributes) {
    const uint32_t *west = l->floor->next[QG_WEST], *north = l->floor->next[QG_NORTH];
    const uint8_t *cell_class = l->floor->cell_class;
    const int32_t *ground = l->floor->ground;
    uint32_t *label = l->out->label;
    qg_region *parts = l->parts.items;
    for (; cell < end; cell++) {
        if (cell_class[cell] != QG_KEPT) continue;
        const int32_t above = qg_slot(north[cell]);
        const uint32_t usual = label[above];
        if (usual != label[qg_slot(west[cell])] || usual == QG_NONE ||
            (!has_uniform_attributes && l->floor->attributes[cell] != parts[usual].attributes))
            break;
        const int32_t height = ground[cell];
        label[cell] = usual;
        if (height != ground[above] && (height < parts[usual].low || height > parts[usual].high))
            qg_region_widen(&parts[usual], height, height);
    }
    return cell;
}

/* The first pass, on one row: gives each kept cell a provisional label, and records which labels
 * meet. */
static void label_row(labeller *l, qg_cell_row row) {
    const bool is_uniform = l->floor->attribute_sets.count == 1;
    for (size_t cell = row.first; cell < row.end; cell++) {
        /* With a constant flag, each call gets a loop of its own. */
        cell =
            is_uniform ? copy_labels(l, cell, row.end, true) : copy_labels(l, cell, row.end, false);
        if (cell < row.end) l->out->label[cell] = choose_label(l, (uint32_t)cell);
    }
}

/* The second pass: numbers the sets of labels, and gives each cell its set's number. */
static void number_components(labeller *l) {
    qg_regions *out = l->out;
    out->count = qg_union_find_number(l->sets.items, l->sets.count);
    out->regions = l->parts.items;
    if (out->count == l->sets.count) return;
    /* A set's number is no greater than any of its labels, so the parts can be joined in place. */
    for (uint32_t i = 0, count = 0; i < l->sets.count; i++) {
        const qg_region part = l->parts.items[i];
        if (l->sets.items[i] == count)
            out->regions[count++] = part;
        else
            qg_region_widen(&out->regions[l->sets.items[i]], part.low, part.high);
    }
    /* Moving the numbers up by one makes a slot for cells with no label, so they need no test. */
    uint32_t *restrict number = l->sets.items + 1, *restrict label = out->label;
    memmove(number, l->sets.items, l->sets.count * sizeof *number);
    number[qg_slot(QG_NONE)] = QG_NONE;
    for (int32_t z = 0; z < QG_TILE_CELLS; z++) {
        const qg_cell_row row = qg_tile_row(l->floor, z);
        for (size_t cell = row.first; cell < row.end; cell++)
            label[cell] = number[qg_slot(label[cell])];
    }
}

/* Marks the components that overlap themselves, and returns true if there are any.
 *
 * Only boundary cells need to be searched. If two cells are in one column, follow both west
 * until one has no neighbour there: that one is a boundary cell, and still overlaps. If two are
 * in adjacent columns, either the second has no neighbour toward the first, or that neighbour
 * and the first are in one column. */
static bool find_self_overlaps(qg_overlap_search *s, const qg_regions *components,
                               uint8_t *self_overlapping) {
    const qg_floor *floor = s->floor;
    bool any = false;
    for (uint32_t i = 0; i < components->boundary_cells.count; i++) {
        const uint32_t cell = components->boundary_cells.items[i], component = s->label[cell],
                       column = floor->gaps.column[cell];
        if (self_overlapping[component]) continue;
        const qg_region *region = &components->regions[component];
        bool overlaps = qg_column_has_label(s, column, cell, component, region);
        for (int d = QG_NORTH; d <= QG_WEST; d++) {
            const uint32_t next = qg_neighbour(floor, cell, d);
            overlaps |= s->label[qg_slot(next)] != component &&
                        qg_column_has_label(s, qg_column_beside(floor->spans, column, d), next,
                                            component, region);
        }
        self_overlapping[component] = overlaps;
        any |= overlaps;
    }
    return any;
}

bool qg_regions_build(const qg_floor *floor, const qg_bake_config *config, qg_regions *out,
                      qg_arena *arena, qg_arena *scratch) {
    *out = (qg_regions){.label = QG_NONES(arena, QG_SENTINEL_SLOTS + floor->spans->count)};
    if (!out->label) return false;
    out->label += QG_SENTINEL_SLOTS;
    const qg_arena_mark mark = qg_arena_get_mark(scratch);
    labeller l = {.floor = floor, .out = out};
    for (int32_t z = 0; z < QG_TILE_CELLS; z++) {
        const qg_cell_row row = qg_tile_row(floor, z);
        const uint32_t most = row.end - row.first + 1;
        if (!QG_RESERVE(scratch, &l.sets, most) || !QG_RESERVE(scratch, &l.parts, most) ||
            !QG_RESERVE(arena, &out->boundary_cells, most) || !l.parts.items)
            return false;
        label_row(&l, row);
    }
    number_components(&l);
    out->regions = QG_COPY(arena, qg_region, out->regions, out->count);
    uint8_t *self_overlapping = QG_ZEROS(scratch, uint8_t, 1 + out->count);
    if (!out->regions || !self_overlapping) return false;
    self_overlapping++;
    qg_overlap_search search = qg_overlap_search_make(floor, config, out->label);
    const bool is_done = !find_self_overlaps(&search, out, self_overlapping) ||
                         qg_watershed(&search, out, self_overlapping, arena, scratch);
    out->spans_searched = search.spans_searched;
    qg_arena_rewind(scratch, mark);
    return is_done;
}

/* Returns true if a cell overlaps another of its region, by trying every span near it. */
static bool is_overlapped(const qg_floor *floor, const uint32_t *label, uint32_t cell) {
    const uint32_t *first = floor->spans->first, own = floor->gaps.column[cell];
    for (int d = -1; d < 4; d++) {
        const uint32_t column = d < 0 ? own : qg_column_beside(floor->spans, own, d),
                       except = d < 0 ? cell : qg_neighbour(floor, cell, d);
        for (uint32_t s = first[column]; s < first[column + 1]; s++)
            if (s != except && label[s] == label[cell]) return true;
    }
    return false;
}

static const char *cell_fault(const qg_floor *floor, const qg_regions *regions, uint32_t cell) {
    const uint32_t region = regions->label[cell];
    if ((region != QG_NONE) != (floor->cell_class[cell] == QG_KEPT))
        return "is kept or has a region, but not both";
    if (region == QG_NONE) return NULL;
    if (region >= regions->count ||
        regions->regions[region].attributes != qg_cell_attributes(floor, cell))
        return "is in a region with other attributes";
    return is_overlapped(floor, regions->label, cell) ? "is overlapped by its own region" : NULL;
}

qg_status qg_regions_validate(const qg_floor *floor, const qg_regions *regions, qg_error *err) {
    for (int32_t z = 0; z < QG_TILE_CELLS; z++)
        for (qg_cell_row row = qg_tile_row(floor, z); row.first < row.end; row.first++) {
            const char *fault = cell_fault(floor, regions, row.first);
            if (fault)
                return QG_FAIL(err, QG_ERR_BUG, "regions: cell (%d, %d) %s",
                               qg_cell_x(floor, row.first), z, fault);
        }
    return QG_OK;
}
