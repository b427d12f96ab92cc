/* slopes.c: joins the floor cells that only a slope has kept apart.
 *
 * Joining first compares whole cells: their grounds from centre to centre, and the higher top with
 * the lower ceiling. On a slope, both count one cell's rise against the body.
 *
 *                                    _.-'      Left: the grounds differ by the step, and also by
 *             _.-'               _.-'          the slope between the two centres.
 *          .-'
 *      _.-'|                         _.-'      Right: the ceiling is lowest at the far side of a,
 *                                _.-'          and the ground is highest at the far side of b.
 *       a    b                    a   b
 *
 * So where a cell that slopes, or has a low ceiling, has a wall, this tries again without that
 * rise. It reads only the spans of one column past each of the two cells, so it needs no more
 * margin than the footing does. */
#include "baker/voxel/floor.h"

/* Returns how far a span's top is above its walkable face at the centre, or 0 if no slope could
 * account for that. On a plane, it is half the sum of the rises along the two axes. */
static int32_t tilt_of(const qg_spans *spans, const qg_bake_config *config, uint32_t span) {
    const int32_t depth = spans->high[span] - (spans->floor[span] >> QG_SURFACE_BITS);
    return depth > 0 && depth <= config->slope ? depth : 0;
}

enum { DOWNHILL = -1, UPHILL = 1 };

/* Returns by how much the floor goes on up or down (`sense`) from a cell to the next column in a
 * direction. It is no more than the tilt of either allows, so a stair does not count as a slope. */
static int32_t slope_toward(const qg_floor *floor, const qg_bake_config *config, uint32_t cell,
                            int direction, int32_t sense) {
    const qg_spans *spans = floor->spans;
    const uint32_t *first =
        spans->first + qg_column_beside(spans, floor->gaps.column[cell], direction);
    for (uint32_t s = first[0]; s < first[1]; s++) {
        const int32_t rise = sense * (spans->high[s] - spans->high[cell]);
        if (rise <= 0 || rise > config->slope) continue;
        return qg_min(rise, 2 * qg_min(tilt_of(spans, config, cell), tilt_of(spans, config, s)));
    }
    return 0;
}

/* Returns true if the ceiling goes on up or down (`sense`) from a roofed cell to the next column in
 * a direction, no more steeply than floor may. */
static bool ceiling_slopes_toward(const qg_floor *floor, const qg_bake_config *config,
                                  uint32_t cell, int direction, int32_t sense) {
    const qg_spans *spans = floor->spans;
    const uint32_t *first =
        spans->first + qg_column_beside(spans, floor->gaps.column[cell], direction);
    for (uint32_t s = first[0]; s < first[1]; s++) {
        const int32_t rise = sense * (spans->low[s] - qg_ceiling(&floor->gaps, cell));
        if (rise > 0 && rise <= config->slope) return true;
    }
    return false;
}

/* Returns true if one sloping ceiling covers `lower`, and `upper`, which lies in `direction` from
 * it. A level lintel that ends between them does not count. */
static bool share_sloping_ceiling(const qg_floor *floor, const qg_bake_config *config,
                                  uint32_t lower, uint32_t upper, int direction) {
    const int32_t rise = qg_ceiling(&floor->gaps, upper) - qg_ceiling(&floor->gaps, lower);
    return rise > 0 && rise <= config->slope &&
           (ceiling_slopes_toward(floor, config, lower, direction ^ 2, DOWNHILL) ||
            ceiling_slopes_toward(floor, config, upper, direction, UPHILL));
}

/* Returns true if the body can pass from `lower` to `upper`, which lies in `direction` from it. */
static bool can_pass(const qg_floor *floor, const qg_bake_config *config, uint32_t lower,
                     uint32_t upper, int direction) {
    const int32_t below = slope_toward(floor, config, lower, direction ^ 2, DOWNHILL);
    const int32_t above = slope_toward(floor, config, upper, direction, UPHILL);
    /* A riser may be anywhere in the upper cell. The two slopes account for the least of the rise
     * when it is at one side of that cell or the other, and the rest must be within a step. */
    const int32_t rise = floor->ground[upper] - floor->ground[lower];
    const int32_t by_slopes = qg_max(qg_min(below + above, 3 * below - above) / 2, 0);
    if (rise - by_slopes > config->step + 1) return false;
    /* The upper cell is lower at their common side than at its top, by its own rise. At a crest
     * that rise does not show in the next column, but continues the lower cell's. */
    const int32_t own_rise = qg_max(above, qg_min(below, 2 * tilt_of(floor->spans, config, upper)));
    const int32_t feet = qg_max(floor->spans->high[lower], floor->spans->high[upper] - own_rise);
    const int32_t ceiling =
        qg_min(qg_ceiling(&floor->gaps, lower), qg_ceiling(&floor->gaps, upper));
    if (ceiling - feet >= config->height) return true;
    /* The body fits all over each cell, right up to their common side. If the ceiling has no break
     * there, the body therefore fits above the higher of the two grounds. */
    return share_sloping_ceiling(floor, config, lower, upper, direction);
}

static bool is_on_rim(const qg_floor *floor, uint32_t cell) {
    const int32_t x = qg_cell_x(floor, cell), z = qg_cell_z(floor, cell);
    return qg_min(x, z) == -floor->margin || qg_max(x, z) == QG_TILE_CELLS + floor->margin - 1;
}

/* Joins a cell to higher floor in the next column, and returns true, if the body can pass. */
static bool join_uphill(qg_floor *floor, const qg_bake_config *config, uint32_t cell,
                        int direction) {
    const uint32_t *first =
        floor->spans->first + qg_column_beside(floor->spans, floor->gaps.column[cell], direction);
    for (uint32_t s = first[0]; s < first[1]; s++) {
        if (floor->cell_class[s] >= QG_STEEP || floor->ground[s] < floor->ground[cell]) continue;
        if (floor->ground[s] - floor->ground[cell] > qg_max_rise_from(floor, config, cell) ||
            qg_is_cell(floor->next[direction ^ 2][s]) || is_on_rim(floor, s) ||
            !can_pass(floor, config, cell, s, direction))
            return false;
        floor->next[direction][cell] = s;
        floor->next[direction ^ 2][s] = cell;
        return true;
    }
    return false;
}

/* Takes out of a list of hazards the cells that now have a neighbour in `next`. */
static void remove_joined(qg_index_list *cells, const uint32_t *next) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < cells->count; i++) {
        const uint32_t cell = cells->items[count] = cells->items[i];
        count += !qg_is_cell(next[cell]);
    }
    cells->count = count;
}

void qg_floor_join_slopes(qg_floor *floor, qg_hazards *hazards, const qg_bake_config *config) {
    const int32_t *top = floor->spans->high, *ground = floor->ground;
    const int32_t low_ceiling = config->height + config->max_rise;
    uint32_t joined_sides = 0; /* a bit for each direction */
    for (int d = 0; d < 4; d++)
        for (uint32_t i = 0; i < hazards->walls[d].count; i++) {
            const uint32_t cell = hazards->walls[d].items[i];
            /* Rounding alone can put a level cell's top one height unit above its ground. */
            const bool is_tilted = top[cell] - ground[cell] > 1;
            const bool is_low = qg_ceiling(&floor->gaps, cell) - top[cell] < low_ceiling;
            if ((is_tilted | is_low) && floor->next[d][cell] == QG_WALL &&
                join_uphill(floor, config, cell, d))
                joined_sides |= 1U << d | 1U << (d ^ 2);
        }
    for (int d = 0; d < 4; d++) {
        if (!(joined_sides >> d & 1)) continue;
        remove_joined(&hazards->walls[d], floor->next[d]);
        remove_joined(&hazards->drops[d], floor->next[d]);
    }
}
