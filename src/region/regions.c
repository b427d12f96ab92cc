/* regions.c: regions are the basins of a watershed, merged wherever that brings no rivals together.
 *
 * Call a connected stretch of floor with one paint a sheet. If a sheet holds no rivals, all its
 * basins would merge, so we know the answer without flooding it: the sheet is the region. That is
 * most floor. Only tangled sheets (a spiral ramp, stairs to a gallery) go to watershed.c. */
#include "region/regions.h"

#include "base/error.h"
#include "base/sets.h"
#include "region/watershed.h"

/* The label of a neighbour that has one and has the same paint, or QG_NONE. */
static uint32_t label_beside(const qg_floor *floor, const uint32_t *label, uint32_t cell,
                             int direction) {
    const uint32_t next = floor->next[cell][direction];
    return qg_is_cell(next) && floor->paint[next] == floor->paint[cell] ? label[next] : QG_NONE;
}

/* The cells of one row of the tile proper are a range of indices. */
static uint32_t row_start(const qg_floor *floor, int32_t z) {
    return floor->spans->first[qg_tile_column(floor, 0, z)];
}

static uint32_t row_end(const qg_floor *floor, int32_t z) {
    return floor->spans->first[qg_tile_column(floor, QG_TILE_CELLS, z)];
}

/* Two-pass labelling: gives each cell a neighbour's label, and notes in `sets` which labels meet.
 * Returns how many labels it used. */
static uint32_t label_sheets(const qg_floor *floor, uint32_t *label, uint32_t *sets) {
    uint32_t count = 0;
    for (int32_t z = 0; z < QG_TILE_CELLS; z++)
        for (uint32_t cell = row_start(floor, z), end = row_end(floor, z); cell < end; cell++) {
            if (floor->grade[cell] != QG_KEPT) continue;
            const uint32_t west = label_beside(floor, label, cell, QG_WEST);
            const uint32_t north = label_beside(floor, label, cell, QG_NORTH);
            label[cell] = west < north ? west : north;
            if (label[cell] == QG_NONE) {
                label[cell] = sets[count] = count;
                count++;
            } else if (west != north && west != QG_NONE && north != QG_NONE) {
                qg_sets_merge(sets, west, north);
            }
        }
    return count;
}

/* Renames each label to `name[label]`, and describes the regions that result. */
static bool describe(const qg_floor *floor, const uint32_t *name, qg_regions *out,
                     qg_arena *arena) {
    out->regions = QG_NEW(arena, qg_region, out->count);
    if (!out->regions) return false;
    for (uint32_t r = 0; r < out->count; r++) out->regions[r] = (qg_region){QG_SKY, -QG_SKY, 0};
    for (int32_t z = 0; z < QG_TILE_CELLS; z++)
        for (uint32_t cell = row_start(floor, z), end = row_end(floor, z); cell < end; cell++) {
            if (out->label[cell] == QG_NONE) continue;
            out->label[cell] = name[out->label[cell]];
            qg_region *region = &out->regions[out->label[cell]];
            const int32_t ground = floor->ground[cell];
            if (ground >= region->low && ground <= region->high) continue;
            *region = (qg_region){qg_min(region->low, ground), qg_max(region->high, ground),
                                  floor->paint[cell]};
        }
    return true;
}

/* One of any two rivals is in a column of several cells: if both were alone in theirs, the higher
 * would be on a rim, and not kept. */
static bool find_tangles(const qg_floor *floor, const uint32_t *label, uint8_t *tangled) {
    const uint32_t *first = floor->spans->first;
    bool any = false;
    for (int32_t z = 0; z < QG_TILE_CELLS; z++)
        for (uint32_t column = qg_tile_column(floor, 0, z), end = column + QG_TILE_CELLS;
             column < end; column++) {
            if (first[column + 1] - first[column] < 2) continue;
            for (uint32_t cell = first[column]; cell < first[column + 1]; cell++) {
                const uint32_t sheet = label[cell];
                if (sheet == QG_NONE || tangled[sheet] ||
                    !qg_has_rival(floor, label, column, cell, sheet))
                    continue;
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

bool qg_regions_build(const qg_floor *floor, qg_regions *out, qg_arena *arena) {
    out->label = QG_NONES(arena, floor->spans->count);
    uint32_t *sets = QG_NEW(arena, uint32_t, floor->spans->count);
    if (arena->failed) return false;
    out->count = qg_sets_number(sets, label_sheets(floor, out->label, sets));
    uint8_t *tangled = QG_ZEROS(arena, uint8_t, out->count);
    if (!tangled || !describe(floor, sets, out, arena)) return false;
    if (!find_tangles(floor, out->label, tangled)) return true;

    const qg_arena_mark mark = qg_arena_here(arena);
    uint32_t count = out->count;
    if (!qg_watershed(floor, out->label, &count, tangled, arena)) return false;
    qg_arena_rewind(arena, mark);
    const uint32_t *name = close_gaps(floor, count, out, arena);
    return name && describe(floor, name, out, arena);
}

static const char *cell_fault(const qg_floor *floor, const qg_regions *regions, uint32_t column,
                              uint32_t cell) {
    const uint32_t region = regions->label[cell];
    if ((region != QG_NONE) != (floor->grade[cell] == QG_KEPT))
        return "is kept or has a region, but not both";
    if (region == QG_NONE) return NULL;
    if (region >= regions->count || regions->regions[region].paint != floor->paint[cell])
        return "is in a region of another paint";
    return qg_has_rival(floor, regions->label, column, cell, region)
               ? "is overlapped by its own region"
               : NULL;
}

qg_status qg_regions_validate(const qg_floor *floor, const qg_regions *regions, qg_error *err) {
    for (int32_t z = 0; z < QG_TILE_CELLS; z++)
        for (int32_t x = 0; x < QG_TILE_CELLS; x++) {
            const uint32_t column = qg_tile_column(floor, x, z);
            for (uint32_t s = floor->spans->first[column]; s < floor->spans->first[column + 1];
                 s++) {
                const char *fault = cell_fault(floor, regions, column, s);
                if (fault)
                    return QG_FAIL(err, QG_ERR_BUG, "regions: cell (%d, %d) %s", x, z, fault);
            }
        }
    return QG_OK;
}
