/* fine_hazards.c: finds the hazard columns around a floor cell, and their solid and void fine
 * cells. Each column of the window is entered from the one or two beside it that are nearer to the
 * middle, so a single pass outward visits them all. */
#include "baker/voxel/fine_hazards.h"

qg_hazard_finder qg_hazard_finder_make(const qg_floor *floor, const qg_bake_config *config,
                                       qg_arena *arena) {
    const size_t side = 2 * (size_t)config->fine_reach + 1;
    return (qg_hazard_finder){floor, config, arena, QG_NEW(arena, qg_spread_entry, 2 * side),
                              .found = {0}};
}

/* Returns the floor cell of a column that is within a step of `from`, or QG_NONE. */
static uint32_t floor_level_with(const qg_hazard_finder *f, uint32_t from, uint32_t column) {
    const qg_floor *floor = f->floor;
    for (uint32_t s = floor->spans->first[column]; s < floor->spans->first[column + 1]; s++)
        if (qg_abs(floor->ground[s] - floor->ground[from]) <= f->config->step &&
            floor->cell_class[s] < QG_STEEP && qg_gaps_meet(&floor->gaps, from, s))
            return s;
    return QG_NONE;
}

/* Enters a column from the one before it, whose neighbours that way are `next`. */
static inline qg_spread_entry enter(const qg_hazard_finder *f, qg_spread_entry from,
                                    const uint32_t *next, uint32_t column) {
    const uint32_t cell =
        from.is_reached ? next[from.cell] : floor_level_with(f, from.cell, column);
    return (qg_spread_entry){qg_is_cell(cell) ? cell : from.cell, qg_is_cell(cell)};
}

/* Enters a column that is off both axes, from `a` along x and from `b` along z. If neither was
 * reached, the column is behind a hazard, where the floor may go on. */
static inline qg_spread_entry enter_both_ways(const qg_hazard_finder *f, qg_spread_entry a,
                                              qg_spread_entry b, const uint32_t *const next[2],
                                              uint32_t column) {
    const bool is_open_by_a = a.is_reached & qg_is_cell(next[0][a.cell]),
               is_open_by_b = qg_is_cell(next[1][b.cell]);
    const bool b_decides = b.is_reached & ((!a.is_reached) | (is_open_by_a & !is_open_by_b));
    return enter(f, b_decides ? b : a, next[b_decides], column);
}

/* Appends a column to the list that ends at `end`, if it is a hazard. Returns the new end. */
static inline qg_hazard_column *append_if_hazard(qg_hazard_column *end, const uint8_t *marks,
                                                 qg_spread_entry entry, int32_t i, int32_t k,
                                                 uint32_t column) {
    *end = (qg_hazard_column){(int16_t)i, (int16_t)k, entry.is_reached, entry.cell, column};
    return end + ((!entry.is_reached) | ((marks[entry.cell] & QG_MARK_LEDGE) != 0));
}

void qg_find_hazard_columns(qg_hazard_finder *f, uint32_t cell) {
    const int32_t reach = f->config->fine_reach, width = f->config->width;
    const size_t side = 2 * (size_t)reach + 1;
    if (!f->rows || !QG_RESERVE(f->arena, &f->found, side * side)) return;
    const qg_floor *floor = f->floor;
    const uint8_t *marks = floor->marks;
    const uint32_t middle = floor->gaps.column[cell];
    const uint32_t *east = floor->next[QG_EAST], *west = floor->next[QG_WEST];
    /* Spread both ways along the middle row. */
    qg_spread_entry *first_row = f->rows + reach, *row = first_row + side;
    first_row[0] = (qg_spread_entry){cell, true};
    qg_hazard_column *end =
        append_if_hazard(f->found.items + f->found.count, marks, first_row[0], 0, 0, middle);
    for (int32_t sx = -1; sx <= 1; sx += 2)
        for (int32_t i = sx; i * sx <= reach; i += sx) {
            const uint32_t column = middle + (uint32_t)i;
            first_row[i] = enter(f, first_row[i - sx], sx > 0 ? east : west, column);
            end = append_if_hazard(end, marks, first_row[i], i, 0, column);
        }
    /* Then go north and south, making each row from the one before it. */
    for (int32_t sz = -1; sz <= 1; sz += 2) {
        const uint32_t *along_z = floor->next[sz > 0 ? QG_SOUTH : QG_NORTH];
        const qg_spread_entry *before = first_row;
        for (int32_t k = sz; k * sz <= reach; k += sz, before = row) {
            const uint32_t on_axis = middle + (uint32_t)(k * width);
            row[0] = enter(f, before[0], along_z, on_axis);
            end = append_if_hazard(end, marks, row[0], 0, k, on_axis);
            for (int32_t sx = -1; sx <= 1; sx += 2) {
                const uint32_t *const next[2] = {sx > 0 ? east : west, along_z};
                for (int32_t i = sx; i * sx <= reach; i += sx) {
                    const uint32_t column = on_axis + (uint32_t)i;
                    row[i] = enter_both_ways(f, row[i - sx], before[i], next, column);
                    end = append_if_hazard(end, marks, row[i], i, k, column);
                }
            }
        }
    }
    f->found.count = (uint32_t)(end - f->found.items);
}

/* The heights that matter to a body on a cell: the lowest floor that bears it, the highest solid
 * that it steps over, and its head. */
typedef struct body_heights {
    int32_t lowest, knee, head;
} body_heights;

static body_heights body_heights_on(const qg_hazard_finder *f, uint32_t cell) {
    const int32_t ground = f->floor->ground[cell], top = f->floor->spans->high[cell];
    /* On a slope the top is above the ground at the centre, and the far side as much below. */
    const int32_t tilt = qg_min(qg_max(top - ground, 0), f->config->slope);
    return (body_heights){ground - tilt - f->config->step, ground + tilt + f->config->step + 1,
                          top + f->config->height};
}

void qg_want_hazard(const qg_hazard_finder *f, const qg_hazard_column *hazard, int32_t x, int32_t z,
                    qg_coverage *coverage) {
    const body_heights s = body_heights_on(f, hazard->from);
    if (hazard->is_ledge)
        qg_coverage_want(coverage, x, z, s.lowest, f->floor->spans->high[hazard->from]);
    else if (qg_column_blocks(f->floor->spans, hazard->column, s.knee, s.head))
        qg_coverage_want(coverage, x, z, s.lowest, s.head);
}

static bool has_unwalkable_floor(const qg_floor *floor, uint32_t column, body_heights s) {
    for (uint32_t c = floor->spans->first[column]; c < floor->spans->first[column + 1]; c++)
        if (floor->cell_class[c] == QG_UNWALKABLE && floor->spans->high[c] >= s.lowest &&
            floor->spans->low[c] < s.head)
            return true;
    return false;
}

qg_hazard_masks qg_hazard_masks_of(const qg_hazard_finder *f, const qg_hazard_column *hazard) {
    const qg_floor *floor = f->floor;
    const body_heights s = body_heights_on(f, hazard->from);
    const int32_t top = floor->spans->high[hazard->from];
    if (!hazard->is_ledge) {
        if (has_unwalkable_floor(floor, hazard->column, s))
            return (qg_hazard_masks){QG_WHOLE_CELL, 0};
        /* With nothing above a step, it is a steep slope or a drop, and is that all over. */
        if (!qg_column_blocks(floor->spans, hazard->column, s.knee, s.head))
            return qg_column_blocks(floor->spans, hazard->column, top, s.head)
                       ? (qg_hazard_masks){QG_WHOLE_CELL, 0}
                       : (qg_hazard_masks){0, QG_WHOLE_CELL};
    }
    uint32_t solid = 0, supported = 0;
    const qg_masked_fragment *fragments = floor->coverage.fragments.items;
    for (uint32_t p = qg_coverage_column(&floor->coverage, hazard->column)->first; p != QG_NONE;
         p = fragments[p].next) {
        const qg_masked_fragment fragment = fragments[p];
        if (fragment.high < s.lowest || fragment.low >= (hazard->is_ledge ? top + 1 : s.head))
            continue;
        if (!hazard->is_ledge && fragment.high > s.knee) solid |= fragment.mask;
        if (fragment.is_floor) supported |= fragment.mask;
    }
    return (qg_hazard_masks){(uint16_t)solid, (uint16_t) ~(solid | supported)};
}
