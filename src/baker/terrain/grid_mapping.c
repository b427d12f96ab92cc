/* grid_mapping.c: checks the spacing and extent of a heightmap's or a voxel grid's lines, and
 * finds the intervals between them that a tile or a box overlaps. grid_mapping.h has a picture. */
#include "baker/terrain/grid_mapping.h"

#include "base/error.h"

enum { MAX_INTERVALS_PER_CELL = 16 };

qg_status qg_grid_mapping_make(qg_grid_mapping *grid_mapping, float origin, float spacing,
                               uint32_t intervals, qg_scale scale, const char *what, size_t item,
                               qg_error *err) {
    const double subcell = scale.cell / QG_SUBCELLS;
    if (!isfinite(origin))
        return QG_FAIL_AT(err, QG_ERR_INPUT, item, "%s %zu: its origin is not finite", what, item);
    if (!(isfinite(spacing) && qg_decimal_value(spacing) * MAX_INTERVALS_PER_CELL >= scale.cell))
        return QG_FAIL_AT(err, QG_ERR_INPUT, item,
                          "%s %zu: its columns are %g m apart; need finite and at least %g m, "
                          "which is 1/%d of a cell",
                          what, item, (double)spacing, scale.cell / MAX_INTERVALS_PER_CELL,
                          MAX_INTERVALS_PER_CELL);
    *grid_mapping = (qg_grid_mapping){qg_decimal_value(origin) / subcell,
                                      qg_decimal_value(spacing) / subcell, intervals};
    /* Both ends must be in the world, so that every line fits in fixed point. */
    const double end = grid_mapping->origin + intervals * grid_mapping->spacing;
    if (qg_fmax(fabs(grid_mapping->origin), fabs(end)) <= QG_FARTHEST_SUBCELL) return QG_OK;
    return QG_FAIL_AT(err, QG_ERR_LIMIT, item,
                      "%s %zu runs from %g to %g m; with these cells the world reaches %.0f m from "
                      "the origin",
                      what, item, (double)origin, end * subcell, QG_FARTHEST_SUBCELL * subcell);
}

/* Counts the grid lines that are at or before `at`. */
static uint32_t lines_up_to(const qg_grid_mapping *grid_mapping, int32_t at) {
    /* Division gives an estimate that is never too high. The snapped lines then decide. */
    uint32_t count = (uint32_t)qg_clamp((at - grid_mapping->origin) / grid_mapping->spacing - 1, 0,
                                        (double)grid_mapping->intervals + 1);
    while (count <= grid_mapping->intervals && qg_grid_mapping_line(grid_mapping, count) <= at)
        count++;
    return count;
}

qg_grid_intervals qg_grid_mapping_clip(const qg_grid_mapping *grid_mapping, int32_t cell,
                                       int32_t cells, uint32_t spare, qg_arena *arena) {
    const uint32_t before = lines_up_to(grid_mapping, cell * QG_SUBCELLS),
                   within = lines_up_to(grid_mapping, (cell + cells) * QG_SUBCELLS - 1);
    /* The grid starts after the last cell, or ends before the first. */
    if (within == 0 || before > grid_mapping->intervals) return (qg_grid_intervals){0};
    /* Add the spare intervals on each side, as far as the grid has them. */
    const uint32_t first = before > spare ? before - spare - 1 : 0;
    const uint32_t end =
        within + spare < grid_mapping->intervals ? within + spare : grid_mapping->intervals;
    int32_t *lines = QG_NEW(arena, int32_t, end - first + 1);
    if (!lines) return (qg_grid_intervals){0};
    for (uint32_t i = first; i <= end; i++)
        lines[i - first] = qg_grid_mapping_line(grid_mapping, i);
    return (qg_grid_intervals){first, end - first, lines};
}

qg_grid_range qg_intervals_touched(const qg_grid_intervals *intervals, int32_t low, int32_t high) {
    const int32_t count = (int32_t)intervals->count;
    qg_grid_range run = {0, 0};
    while (run.first < count && intervals->lines[run.first + 1] < low) run.first++;
    for (run.end = run.first; run.end < count && intervals->lines[run.end] <= high;) run.end++;
    return run;
}
