/* footing.c: judges steepness over the body's footing, and not face by face, and keeps the step
 * apart from the slope.
 *
 *     /\/\/\/\/\        ____/~~~~       ~~~\_/~~~
 *     ribs, gravel      a kerb          a gutter
 *
 * A top made of small steep faces is rough (spans.h). It is floor if the tops around it slope
 * gently, or if it lies between two floors with no more than a step between the three.
 *
 * Where the steepest floor rises by more than a step in one cell, a difference in height may be a
 * slope or an obstacle. It is a slope only if the ground in the cells is itself tilted that much.
 */
#include "baker/voxel/floor.h"

#include <string.h>

/* A rough top that is accepted has this class until all have been judged, so that the order in
 * which they are judged cannot matter. */
enum { ACCEPTED = QG_MARGIN };

/* Returns the span in the next column whose top is within `limit` of a cell's and shares the body's
 * height of air with it, or QG_NONE. The cell must not be on the grid's rim. */
static uint32_t top_beside(const qg_floor *floor, uint32_t cell, int direction, int32_t limit) {
    const qg_spans *spans = floor->spans;
    const uint32_t *first =
        spans->first + qg_column_beside(spans, floor->gaps.column[cell], direction);
    for (uint32_t s = first[0]; s < first[1]; s++)
        if (qg_abs(spans->high[s] - spans->high[cell]) <= limit &&
            qg_gaps_meet(&floor->gaps, cell, s))
            return s;
    return QG_NONE;
}

/* Returns true if the tops around a cell slope no more than floor may, by central differences. */
static bool slopes_gently(const qg_floor *floor, const qg_bake_config *config, uint32_t cell) {
    const int32_t *high = floor->spans->high;
    double gradient2 = 0;
    for (int axis = 0; axis < 2; axis++) {
        const uint32_t a = top_beside(floor, cell, axis, config->step),
                       b = top_beside(floor, cell, axis + 2, config->step);
        if (a == QG_NONE && b == QG_NONE) return false;
        const int32_t rise = high[a != QG_NONE ? a : cell] - high[b != QG_NONE ? b : cell];
        /* The 1 allows for rounding, which must not make floor of a slope that is just too steep.
         */
        const double gradient =
            (qg_abs(rise) + 1.0) / (a != QG_NONE && b != QG_NONE ? 2 : 1) / QG_SUBCELLS;
        gradient2 += gradient * gradient;
    }
    return gradient2 <= config->gradient2;
}

/* Returns true if, along an axis, there is level floor within the footing on both sides of a cell,
 * and all from the one to the other is within a step in height. */
static bool is_within_step(const qg_floor *floor, const qg_bake_config *config, uint32_t cell,
                           int axis) {
    int32_t low = floor->spans->high[cell], high = low;
    for (int d = axis; d < 4; d += 2) {
        uint32_t at = cell;
        for (int32_t i = 0; floor->cell_class[at] != QG_KEPT; i++) {
            at = i < config->footing ? top_beside(floor, at, d, config->step + 1) : QG_NONE;
            if (at == QG_NONE) return false;
            const int32_t y =
                floor->cell_class[at] == QG_KEPT ? floor->ground[at] : floor->spans->high[at];
            low = qg_min(low, y);
            high = qg_max(high, y);
        }
    }
    return high - low <= config->step + 1;
}

/* Returns true if a cell whose top is more than a step above its ground is so because the ground
 * slopes, and not because something stands on it. */
static bool is_tilted(const qg_floor *floor, const qg_bake_config *config, uint32_t cell) {
    const int32_t excess = floor->spans->high[cell] - floor->ground[cell] - config->step - 1;
    for (int d = 0; d < 4; d++) {
        const uint32_t next = top_beside(floor, cell, d, 2 * config->max_rise);
        if (next == QG_NONE || floor->spans->floor[next] == QG_NO_FLOOR) continue;
        if (qg_abs(floor->ground[next] - floor->ground[cell]) >= excess) return true;
    }
    return false;
}

/* Returns the cells of row `z` of the grid that are at least `inset` columns from its rim. */
static qg_cell_row inner_row(const qg_spans *spans, int32_t z, int32_t inset) {
    const uint32_t *first = spans->first + (ptrdiff_t)z * spans->width;
    return (qg_cell_row){first[inset], first[spans->width - inset]};
}

void qg_floor_reject_obstructed(qg_floor *floor, const qg_bake_config *config) {
    for (int32_t z = 1; z + 1 < config->width; z++)
        for (qg_cell_row row = inner_row(floor->spans, z, 1); row.first < row.end; row.first++)
            if (floor->cell_class[row.first] == QG_KEPT &&
                floor->spans->high[row.first] - floor->ground[row.first] > config->step + 1 &&
                !is_tilted(floor, config, row.first))
                floor->cell_class[row.first] = QG_STEEP;
}

/* Returns the first cell from `cell` on that has a class, or the number of cells. */
static uint32_t next_of_class(const qg_floor *floor, uint32_t cell, int cell_class) {
    if (cell < floor->spans->count && floor->cell_class[cell] == cell_class) return cell;
    const uint8_t *found = memchr(floor->cell_class + cell, cell_class, floor->spans->count - cell);
    return found ? (uint32_t)(found - floor->cell_class) : floor->spans->count;
}

static bool has_footing(const qg_floor *floor, const qg_bake_config *config, uint32_t cell) {
    const int32_t x = qg_cell_x(floor, cell), z = qg_cell_z(floor, cell);
    const int32_t outside = floor->margin - config->footing; /* the grid's rim cannot be judged */
    return qg_min(x, z) >= -outside && qg_max(x, z) < QG_TILE_CELLS + outside &&
           (slopes_gently(floor, config, cell) || is_within_step(floor, config, cell, 0) ||
            is_within_step(floor, config, cell, 1));
}

void qg_floor_accept_rough(qg_floor *floor, const qg_bake_config *config) {
    const uint32_t count = floor->spans->count, first = next_of_class(floor, 0, QG_ROUGH);
    for (uint32_t cell = first; cell < count; cell = next_of_class(floor, cell + 1, QG_ROUGH))
        floor->cell_class[cell] = has_footing(floor, config, cell) ? ACCEPTED : QG_STEEP;
    for (uint32_t cell = first; (cell = next_of_class(floor, cell, ACCEPTED)) < count; cell++) {
        floor->cell_class[cell] = QG_KEPT;
        floor->ground[cell] = floor->spans->high[cell];
    }
}

void qg_floor_part_at_steps(qg_floor *floor, const qg_bake_config *config) {
    const int32_t *high = floor->spans->high, *ground = floor->ground;
    for (int d = QG_EAST; d <= QG_NORTH; d++)
        for (uint32_t a = 0; a < floor->spans->count; a++) {
            const uint32_t b = floor->next[d][a];
            if (!qg_is_cell(b)) continue;
            /* A tilted cell's top is half a cell's rise above its ground. Where a slope ends, it
             * may run on from the one centre to the far side of the other cell. */
            const int32_t tilt = qg_max(qg_max(high[a] - ground[a], high[b] - ground[b]), 0);
            if (qg_abs(ground[a] - ground[b]) > config->step + 1 + 3 * tilt)
                floor->next[d][a] = floor->next[d + 2][b] = QG_DROP;
        }
}
