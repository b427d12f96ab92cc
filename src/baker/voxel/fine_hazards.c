/* fine_hazards.c: finds the hazard columns around a floor cell, and their solid and void fine
 * cells. Each column of the window is entered from the one or two beside it that are nearer to the
 * middle, so a single pass outward visits them all. */
#include "baker/voxel/fine_hazards.h"

qg_hazard_finder qg_hazard_finder_make(const qg_floor *floor, const qg_bake_config *config,
                                       qg_arena *arena) {
    const size_t side = 2 * (size_t)config->fine_reach + 1;
    return (qg_hazard_finder){floor, config, arena, QG_NEW(arena, qg_spread_entry, side * side),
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

/* Enters a column from `a` in the direction `way_a`, and from `b` in `way_b`. */
static qg_spread_entry enter(const qg_hazard_finder *f, qg_spread_entry a, int way_a,
                             qg_spread_entry b, int way_b, uint32_t column) {
    const uint32_t by_a = qg_neighbour(f->floor, a.cell, way_a),
                   by_b = qg_neighbour(f->floor, b.cell, way_b);
    if (a.is_reached && !qg_is_cell(by_a)) return (qg_spread_entry){a.cell, false};
    if (b.is_reached && !qg_is_cell(by_b)) return (qg_spread_entry){b.cell, false};
    if (a.is_reached || b.is_reached) return (qg_spread_entry){a.is_reached ? by_a : by_b, true};
    /* The column is behind a hazard, where the floor may go on. */
    const uint32_t behind = floor_level_with(f, a.cell, column);
    return behind != QG_NONE ? (qg_spread_entry){behind, true} : a;
}

/* Spreads over one quadrant of the window. `sx` and `sz` are its signs. A quadrant records the axis
 * on one of its sides, so that the four together record every column once. */
static void spread(qg_hazard_finder *f, uint32_t middle, int32_t sx, int32_t sz) {
    const int32_t reach = f->config->fine_reach, side = reach + 1, width = f->config->width;
    const int way_x = sx > 0 ? QG_EAST : QG_WEST, way_z = sz > 0 ? QG_SOUTH : QG_NORTH;
    const int32_t first_i = sx != sz, first_k = sx == sz;
    f->window[0] = (qg_spread_entry){middle, true};
    for (int32_t k = 0; k <= reach; k++)
        for (int32_t i = k == 0; i <= reach; i++) {
            qg_spread_entry *at = &f->window[k * side + i];
            const uint32_t column =
                f->floor->gaps.column[middle] + (uint32_t)(sz * k * width + sx * i);
            *at = enter(f, at[i ? -1 : -side], i ? way_x : way_z, at[k ? -side : -1],
                        k ? way_z : way_x, column);
            if (i >= first_i && k >= first_k &&
                (!at->is_reached || f->floor->marks[at->cell] & QG_MARK_LEDGE))
                f->found.items[f->found.count++] = (qg_hazard_column){
                    (int16_t)(sx * i), (int16_t)(sz * k), at->is_reached, at->cell, column};
        }
}

void qg_find_hazard_columns(qg_hazard_finder *f, uint32_t cell) {
    const size_t side = 2 * (size_t)f->config->fine_reach + 1;
    if (!f->window || !QG_RESERVE(f->arena, &f->found, side * side)) return;
    if (f->floor->marks[cell] & QG_MARK_LEDGE)
        f->found.items[f->found.count++] =
            (qg_hazard_column){0, 0, true, cell, f->floor->gaps.column[cell]};
    for (int quadrant = 0; quadrant < 4; quadrant++)
        spread(f, cell, quadrant & 1 ? 1 : -1, quadrant & 2 ? 1 : -1);
}

/* The heights that matter to a body on a cell: the lowest floor that bears it, the highest solid
 * that it steps over, and its head. */
typedef struct stance {
    int32_t lowest, knee, head;
} stance;

static stance stance_on(const qg_hazard_finder *f, uint32_t cell) {
    const int32_t ground = f->floor->ground[cell], top = f->floor->spans->high[cell];
    /* On a slope the top is above the ground at the centre, and the far side as much below. */
    const int32_t tilt = qg_min(qg_max(top - ground, 0), f->config->slope);
    return (stance){ground - tilt - f->config->step, ground + tilt + f->config->step + 1,
                    top + f->config->height};
}

void qg_want_hazard(const qg_hazard_finder *f, const qg_hazard_column *hazard, int32_t x, int32_t z,
                    qg_coverage *coverage) {
    const stance s = stance_on(f, hazard->from);
    if (hazard->is_ledge)
        qg_coverage_want(coverage, x, z, s.lowest, f->floor->spans->high[hazard->from]);
    else if (qg_column_blocks(f->floor->spans, hazard->column, s.knee, s.head))
        qg_coverage_want(coverage, x, z, s.lowest, s.head);
}

static bool has_unwalkable_floor(const qg_floor *floor, uint32_t column, stance s) {
    for (uint32_t c = floor->spans->first[column]; c < floor->spans->first[column + 1]; c++)
        if (floor->cell_class[c] == QG_UNWALKABLE && floor->spans->high[c] >= s.lowest &&
            floor->spans->low[c] < s.head)
            return true;
    return false;
}

qg_hazard_masks qg_hazard_masks_of(const qg_hazard_finder *f, const qg_hazard_column *hazard) {
    const qg_floor *floor = f->floor;
    const stance s = stance_on(f, hazard->from);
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
    uint32_t solid = 0, borne = 0;
    const qg_masked_fragment *fragments = floor->coverage.fragments.items;
    for (uint32_t p = floor->coverage.columns[hazard->column].first; p != QG_NONE;
         p = fragments[p].next) {
        const qg_masked_fragment fragment = fragments[p];
        if (fragment.high < s.lowest || fragment.low >= (hazard->is_ledge ? top + 1 : s.head))
            continue;
        if (!hazard->is_ledge && fragment.high > s.knee) solid |= fragment.mask;
        if (fragment.is_floor) borne |= fragment.mask;
    }
    return (qg_hazard_masks){solid, QG_WHOLE_CELL & ~(solid | borne)};
}
