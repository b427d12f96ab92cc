/* regions.c: regions are the basins of a watershed, merged wherever that brings no rivals together.
 *
 * Call a connected stretch of floor with one paint a sheet. If a sheet holds no rivals, all its
 * basins would merge, so we know the answer without flooding it: the sheet is the region. That is
 * most floor. Only tangled sheets (a spiral ramp, stairs to a gallery) go to watershed.c. */
#include "baker/region/regions.h"

#include "baker/region/watershed.h"
#include "base/error.h"
#include "base/union_find.h"

typedef struct labeller {
    const qg_floor *floor;
    qg_regions *out;
    qg_index_list sets; /* by label, as in union_find.h */
} labeller;

/* The label of a neighbour that has one and has the same paint, or QG_NONE. */
static uint32_t label_beside(const labeller *l, uint32_t cell, int direction) {
    const uint32_t label = qg_region_beside(l->floor, l->out, cell, direction);
    const uint16_t *attributes = l->floor->attributes;
    return label != QG_NONE && attributes[qg_next(l->floor, cell, direction)] == attributes[cell]
               ? label
               : QG_NONE;
}

/* Both lists have room for one more. */
static uint32_t choose_label(labeller *l, uint32_t cell) {
    const uint32_t west = label_beside(l, cell, QG_WEST), north = label_beside(l, cell, QG_NORTH);
    if (west == QG_NONE || north == QG_NONE)
        l->out->fringe.items[l->out->fringe.count++] = cell;
    else
        qg_union_find_merge(l->sets.items, west, north);
    if (west != QG_NONE || north != QG_NONE) return west < north ? west : north;
    l->sets.items[l->sets.count] = l->sets.count;
    return l->sets.count++;
}

/* Two-pass labelling: gives each cell a neighbour's label, and notes which labels meet. */
static bool label_sheets(labeller *l, qg_arena *arena) {
    const uint32_t *west = l->floor->next[QG_WEST], *north = l->floor->next[QG_NORTH];
    const uint8_t *grade = l->floor->grade;
    const uint16_t *attributes = l->floor->attributes;
    const bool has_one_attributes = l->floor->attribute_sets.count == 1;
    uint32_t *label = l->out->label;
    for (int32_t z = 0; z < QG_TILE_CELLS; z++) {
        const qg_row row = qg_tile_row(l->floor, z);
        if (!QG_RESERVE(arena, &l->sets, row.end - row.first) ||
            !QG_RESERVE(arena, &l->out->fringe, row.end - row.first))
            return false;
        for (size_t cell = row.first; cell < row.end; cell++) {
            if (grade[cell] != QG_KEPT) continue;
            const uint32_t usual = label[qg_slot(north[cell])];
            const bool is_inside =
                usual != QG_NONE && usual == label[qg_slot(west[cell])] &&
                (has_one_attributes || attributes[north[cell]] == attributes[cell]);
            label[cell] = is_inside ? usual : choose_label(l, (uint32_t)cell);
        }
    }
    return true;
}

/* Renames each of `count` labels to `name[label]`, and describes the regions that result. Cells
 * with no label go through the same steps, in slot -1, so that the loop has no need to ask. */
static bool describe(const qg_floor *floor, const uint32_t *name, uint32_t count, qg_regions *out,
                     qg_arena *arena) {
    qg_region *regions = QG_NEW(arena, qg_region, out->count + 1);
    uint32_t *new_name = QG_NEW(arena, uint32_t, count + 1), *label = out->label;
    if (arena->failed) return false;
    *regions++ = (qg_region){INT32_MIN, INT32_MAX, 0};
    *new_name++ = QG_NONE;
    for (uint32_t r = 0; r < out->count; r++)
        regions[r] = (qg_region){QG_HEIGHT_LIMIT, -QG_HEIGHT_LIMIT, 0};
    for (uint32_t i = 0; i < count; i++) new_name[i] = name[i];
    const int32_t *ground = floor->ground;
    for (size_t cell = 0, cells = floor->spans->count; cell < cells; cell++) {
        label[cell] = new_name[qg_slot(label[cell])];
        qg_region *region = &regions[qg_slot(label[cell])];
        if (ground[cell] >= region->low && ground[cell] <= region->high) continue;
        *region = (qg_region){qg_min(region->low, ground[cell]), qg_max(region->high, ground[cell]),
                              floor->attributes[cell]};
    }
    out->regions = regions;
    return true;
}

/* How many cells with a label lie in the columns from `column` up to `end`. */
static uint32_t count_labelled(const qg_floor *floor, const uint32_t *label, uint32_t column,
                               uint32_t end, uint32_t wanted) {
    uint32_t count = 0;
    for (uint32_t s = floor->spans->first[column]; s < floor->spans->first[end]; s++)
        count += label[s] == wanted;
    return count;
}

/* Only the fringe need be searched. Of two rivals in one column, follow both west until one has no
 * neighbour there. Of two side by side, the second has none toward the first, or else that
 * neighbour and the first are in one column. */
static bool find_tangles(const qg_floor *floor, const qg_regions *sheets, uint8_t *tangled) {
    const uint32_t width = (uint32_t)floor->spans->width, *label = sheets->label;
    bool any = false;
    for (uint32_t i = 0; i < sheets->fringe.count; i++) {
        const uint32_t cell = sheets->fringe.items[i], sheet = label[cell],
                       column = floor->gaps.column[cell];
        if ((qg_region_beside(floor, sheets, cell, QG_WEST) != sheet &&
             count_labelled(floor, label, column - 1, column + 1, sheet) > 1) ||
            (qg_region_beside(floor, sheets, cell, QG_NORTH) != sheet &&
             count_labelled(floor, label, column - width, column - width + 1, sheet) > 0)) {
            tangled[sheet] = 1;
            any = true;
        }
    }
    return any;
}

/* Numbers from 0 the labels, of `count`, that are in use. */
static uint32_t *close_gaps(const qg_floor *floor, uint32_t count, qg_regions *out,
                            qg_arena *arena) {
    uint32_t *name = QG_NONES(arena, count);
    out->count = 0;
    for (uint32_t cell = 0; name && cell < floor->spans->count; cell++)
        if (out->label[cell] != QG_NONE && name[out->label[cell]] == QG_NONE)
            name[out->label[cell]] = out->count++;
    return name;
}

static bool list_fringe(const qg_floor *floor, qg_regions *out, qg_arena *arena) {
    out->fringe.count = 0;
    for (uint32_t cell = 0; cell < floor->spans->count; cell++) {
        const uint32_t region = out->label[cell];
        if (region != QG_NONE &&
            (qg_region_beside(floor, out, cell, QG_WEST) != region ||
             qg_region_beside(floor, out, cell, QG_NORTH) != region) &&
            !QG_APPEND(arena, &out->fringe, cell))
            return false;
    }
    return true;
}

bool qg_regions_build(const qg_floor *floor, qg_regions *out, qg_arena *arena) {
    *out = (qg_regions){.label = QG_NONES(arena, QG_EXTRA_SLOTS + floor->spans->count)};
    if (!out->label) return false;
    out->label += QG_EXTRA_SLOTS;
    labeller l = {.floor = floor, .out = out};
    if (!QG_RESERVE(arena, &l.sets, QG_TILE_CELLS) ||
        !QG_RESERVE(arena, &out->fringe, QG_TILE_CELLS) || !label_sheets(&l, arena))
        return false;
    out->count = qg_union_find_number(l.sets.items, l.sets.count);
    uint8_t *tangled = QG_ZEROS(arena, uint8_t, out->count);
    if (!tangled || !describe(floor, l.sets.items, l.sets.count, out, arena)) return false;
    if (!find_tangles(floor, out, tangled)) return true;

    const qg_arena_mark mark = qg_arena_here(arena);
    uint32_t count = out->count;
    if (!qg_watershed(floor, out->label, &count, tangled, arena)) return false;
    qg_arena_rewind(arena, mark);
    const uint32_t *name = close_gaps(floor, count, out, arena);
    return name && describe(floor, name, count, out, arena) && list_fringe(floor, out, arena);
}

static const char *cell_fault(const qg_floor *floor, const qg_regions *regions, uint32_t cell) {
    const uint32_t region = regions->label[cell];
    if ((region != QG_NONE) != (floor->grade[cell] == QG_KEPT))
        return "is kept or has a region, but not both";
    if (region == QG_NONE) return NULL;
    if (region >= regions->count || regions->regions[region].attributes != floor->attributes[cell])
        return "is in a region of another paint";
    return qg_has_rival(floor, regions->label, cell, region) ? "is overlapped by its own region"
                                                             : NULL;
}

qg_status qg_regions_validate(const qg_floor *floor, const qg_regions *regions, qg_error *err) {
    for (int32_t z = 0; z < QG_TILE_CELLS; z++)
        for (qg_row row = qg_tile_row(floor, z); row.first < row.end; row.first++) {
            const char *fault = cell_fault(floor, regions, row.first);
            if (fault)
                return QG_FAIL(err, QG_ERR_BUG, "regions: cell (%d, %d) %s",
                               qg_cell_x(floor, row.first), z, fault);
        }
    return QG_OK;
}
