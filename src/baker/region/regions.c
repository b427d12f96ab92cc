/* regions.c: finds regions as connected components, by two-pass labelling with union-find
 * (Rosenfeld and Pfaltz 1966). It then looks for components that overlap themselves. Most tiles
 * have none, and are done; only such components go to watershed.c. */
#include "baker/region/regions.h"

#include "baker/region/watershed.h"
#include "base/error.h"
#include "base/union_find.h"

typedef struct labeller {
    const qg_floor *floor;
    qg_regions *out;
    qg_index_list sets; /* by label, as in union_find.h */
} labeller;

/* Returns the label of a neighbour that has one and has the same attributes, or QG_NONE. */
static uint32_t label_beside(const labeller *l, uint32_t cell, int direction) {
    const uint32_t label = qg_region_beside(l->floor, l->out, cell, direction);
    const uint16_t *attributes = l->floor->attributes;
    return label != QG_NONE &&
                   attributes[qg_neighbour(l->floor, cell, direction)] == attributes[cell]
               ? label
               : QG_NONE;
}

/* Labels a cell from its west and north neighbours, merging their sets if it has both, or starts
 * a new label. The caller has reserved one more place in both lists. */
static uint32_t choose_label(labeller *l, uint32_t cell) {
    const uint32_t west = label_beside(l, cell, QG_WEST), north = label_beside(l, cell, QG_NORTH);
    if (west == QG_NONE || north == QG_NONE)
        l->out->boundary_cells.items[l->out->boundary_cells.count++] = cell;
    else
        qg_union_find_merge(l->sets.items, west, north);
    if (west != QG_NONE || north != QG_NONE) return west < north ? west : north;
    l->sets.items[l->sets.count] = l->sets.count;
    return l->sets.count++;
}

/* The first pass: gives each kept cell a provisional label, and records which labels meet. */
static bool label_components(labeller *l, qg_arena *arena) {
    const uint32_t *west = l->floor->next[QG_WEST], *north = l->floor->next[QG_NORTH];
    const uint8_t *cell_class = l->floor->cell_class;
    const uint16_t *attributes = l->floor->attributes;
    const bool has_uniform_attributes = l->floor->attribute_sets.count == 1;
    uint32_t *label = l->out->label;
    for (int32_t z = 0; z < QG_TILE_CELLS; z++) {
        const qg_cell_row row = qg_tile_row(l->floor, z);
        if (!QG_RESERVE(arena, &l->sets, row.end - row.first) ||
            !QG_RESERVE(arena, &l->out->boundary_cells, row.end - row.first))
            return false;
        for (size_t cell = row.first; cell < row.end; cell++) {
            if (cell_class[cell] != QG_KEPT) continue;
            /* Inside a component both neighbours have the same label, and the cell just copies
             * it. */
            const uint32_t usual = label[qg_slot(north[cell])];
            const bool is_inside =
                usual != QG_NONE && usual == label[qg_slot(west[cell])] &&
                (has_uniform_attributes || attributes[north[cell]] == attributes[cell]);
            label[cell] = is_inside ? usual : choose_label(l, (uint32_t)cell);
        }
    }
    return true;
}

/* The second pass: replaces each of `count` labels by `renumbering[label]`, and finds each
 * region's attributes and range of heights. */
static bool relabel_and_measure(const qg_floor *floor, const uint32_t *renumbering, uint32_t count,
                                qg_regions *out, qg_arena *arena) {
    qg_region *regions = QG_NEW(arena, qg_region, out->count + 1);
    uint32_t *new_label = QG_NEW(arena, uint32_t, count + 1), *label = out->label;
    if (arena->failed) return false;
    /* Cells with no label take the same steps in slot -1, so the loop needs no test for them.
     * That slot's range contains every height, so it is never written. */
    *regions++ = (qg_region){INT32_MIN, INT32_MAX, 0};
    *new_label++ = QG_NONE;
    for (uint32_t r = 0; r < out->count; r++)
        regions[r] = (qg_region){QG_HEIGHT_LIMIT, -QG_HEIGHT_LIMIT, 0};
    for (uint32_t i = 0; i < count; i++) new_label[i] = renumbering[i];
    const int32_t *ground = floor->ground;
    for (size_t cell = 0, cells = floor->spans->count; cell < cells; cell++) {
        label[cell] = new_label[qg_slot(label[cell])];
        qg_region *region = &regions[qg_slot(label[cell])];
        if (ground[cell] >= region->low && ground[cell] <= region->high) continue;
        *region = (qg_region){qg_min(region->low, ground[cell]), qg_max(region->high, ground[cell]),
                              floor->attributes[cell]};
    }
    out->regions = regions;
    return true;
}

/* Counts the cells with the label `wanted` in the columns from `column` up to `end`. */
static uint32_t count_labelled(const qg_floor *floor, const uint32_t *label, uint32_t column,
                               uint32_t end, uint32_t wanted) {
    uint32_t count = 0;
    for (uint32_t s = floor->spans->first[column]; s < floor->spans->first[end]; s++)
        count += label[s] == wanted;
    return count;
}

/* Marks the components that overlap themselves, and returns true if there are any.
 *
 * Only boundary cells need to be searched. If two cells are in one column, follow both west
 * until one has no neighbour there: that one is a boundary cell, and still overlaps. If two are
 * in adjacent columns, either the second has no neighbour toward the first, or that neighbour
 * and the first are in one column. */
static bool find_self_overlaps(const qg_floor *floor, const qg_regions *components,
                               uint8_t *self_overlapping) {
    const uint32_t width = (uint32_t)floor->spans->width, *label = components->label;
    bool any = false;
    for (uint32_t i = 0; i < components->boundary_cells.count; i++) {
        const uint32_t cell = components->boundary_cells.items[i], component = label[cell],
                       column = floor->gaps.column[cell];
        if ((qg_region_beside(floor, components, cell, QG_WEST) != component &&
             count_labelled(floor, label, column - 1, column + 1, component) > 1) ||
            (qg_region_beside(floor, components, cell, QG_NORTH) != component &&
             count_labelled(floor, label, column - width, column - width + 1, component) > 0)) {
            self_overlapping[component] = 1;
            any = true;
        }
    }
    return any;
}

/* Returns new numbers, from 0, for those of `count` labels that are in use. Returns NULL if
 * memory runs out. */
static uint32_t *compact_labels(const qg_floor *floor, uint32_t count, qg_regions *out,
                                qg_arena *arena) {
    uint32_t *renumbering = QG_NONES(arena, count);
    out->count = 0;
    for (uint32_t cell = 0; renumbering && cell < floor->spans->count; cell++)
        if (out->label[cell] != QG_NONE && renumbering[out->label[cell]] == QG_NONE)
            renumbering[out->label[cell]] = out->count++;
    return renumbering;
}

static bool list_boundary_cells(const qg_floor *floor, qg_regions *out, qg_arena *arena) {
    out->boundary_cells.count = 0;
    for (uint32_t cell = 0; cell < floor->spans->count; cell++) {
        const uint32_t region = out->label[cell];
        if (region != QG_NONE &&
            (qg_region_beside(floor, out, cell, QG_WEST) != region ||
             qg_region_beside(floor, out, cell, QG_NORTH) != region) &&
            !QG_APPEND(arena, &out->boundary_cells, cell))
            return false;
    }
    return true;
}

bool qg_regions_build(const qg_floor *floor, qg_regions *out, qg_arena *arena) {
    *out = (qg_regions){.label = QG_NONES(arena, QG_SENTINEL_SLOTS + floor->spans->count)};
    if (!out->label) return false;
    out->label += QG_SENTINEL_SLOTS;
    /* Find the connected components. */
    labeller l = {.floor = floor, .out = out};
    if (!QG_RESERVE(arena, &l.sets, QG_TILE_CELLS) ||
        !QG_RESERVE(arena, &out->boundary_cells, QG_TILE_CELLS) || !label_components(&l, arena))
        return false;
    out->count = qg_union_find_number(l.sets.items, l.sets.count);
    uint8_t *self_overlapping = QG_ZEROS(arena, uint8_t, out->count);
    if (!self_overlapping || !relabel_and_measure(floor, l.sets.items, l.sets.count, out, arena))
        return false;
    if (!find_self_overlaps(floor, out, self_overlapping)) return true;

    /* Cut the components that overlap themselves. That leaves their old labels unused and makes
     * new borders, so the regions are numbered and measured again. */
    const qg_arena_mark mark = qg_arena_get_mark(arena);
    uint32_t count = out->count;
    if (!qg_watershed(floor, out->label, &count, self_overlapping, arena)) return false;
    qg_arena_rewind(arena, mark);
    const uint32_t *renumbering = compact_labels(floor, count, out, arena);
    return renumbering && relabel_and_measure(floor, renumbering, count, out, arena) &&
           list_boundary_cells(floor, out, arena);
}

static const char *cell_fault(const qg_floor *floor, const qg_regions *regions, uint32_t cell) {
    const uint32_t region = regions->label[cell];
    if ((region != QG_NONE) != (floor->cell_class[cell] == QG_KEPT))
        return "is kept or has a region, but not both";
    if (region == QG_NONE) return NULL;
    if (region >= regions->count || regions->regions[region].attributes != floor->attributes[cell])
        return "is in a region with other attributes";
    return qg_overlaps_label(floor, regions->label, cell, region)
               ? "is overlapped by its own region"
               : NULL;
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
