/* grid_mapping.c: making a grid mapping, and finding the stripes that a tile or a box touches. */
#include "baker/terrain/grid_mapping.h"

#include "base/error.h"

enum { FINEST = 16 }; /* stripes in a cell */

qg_status qg_grid_mapping_make(qg_grid_mapping *grid_mapping, float origin, float spacing,
                               uint32_t stripes, qg_scale scale, const char *what, size_t item,
                               qg_error *err) {
    const double subcell = scale.cell / QG_SUBCELLS;
    if (!isfinite(origin))
        return QG_FAIL_AT(err, QG_ERR_INPUT, item, "%s %zu: its origin is not finite", what, item);
    if (!(isfinite(spacing) && qg_as_written(spacing) * FINEST >= scale.cell))
        return QG_FAIL_AT(err, QG_ERR_INPUT, item,
                          "%s %zu: its columns are %g m apart; need finite and at least %g m, "
                          "which is 1/%d of a cell",
                          what, item, (double)spacing, scale.cell / FINEST, FINEST);
    *grid_mapping = (qg_grid_mapping){qg_as_written(origin) / subcell,
                                      qg_as_written(spacing) / subcell, stripes};
    const double end = grid_mapping->origin + stripes * grid_mapping->spacing;
    if (qg_fmax(fabs(grid_mapping->origin), fabs(end)) <= QG_FARTHEST_SUBCELL) return QG_OK;
    return QG_FAIL_AT(err, QG_ERR_LIMIT, item,
                      "%s %zu runs from %g to %g m; with these cells the world reaches %.0f m from "
                      "the origin",
                      what, item, (double)origin, end * subcell, QG_FARTHEST_SUBCELL * subcell);
}

/* How many of a grid mapping's lines are at or before `at`. */
static uint32_t lines_up_to(const qg_grid_mapping *grid_mapping, int32_t at) {
    uint32_t count = (uint32_t)qg_clamp((at - grid_mapping->origin) / grid_mapping->spacing - 1, 0,
                                        (double)grid_mapping->stripes + 1);
    while (count <= grid_mapping->stripes && qg_grid_mapping_line(grid_mapping, count) <= at)
        count++;
    return count;
}

qg_stripes qg_grid_mapping_cut(const qg_grid_mapping *grid_mapping, int32_t cell, int32_t cells,
                               uint32_t spare, qg_arena *arena) {
    const uint32_t before = lines_up_to(grid_mapping, cell * QG_SUBCELLS),
                   within = lines_up_to(grid_mapping, (cell + cells) * QG_SUBCELLS - 1);
    if (within == 0 || before > grid_mapping->stripes) return (qg_stripes){0};
    const uint32_t first = before > spare ? before - spare - 1 : 0;
    const uint32_t end =
        within + spare < grid_mapping->stripes ? within + spare : grid_mapping->stripes;
    int32_t *lines = QG_NEW(arena, int32_t, end - first + 1);
    if (!lines) return (qg_stripes){0};
    for (uint32_t i = first; i <= end; i++)
        lines[i - first] = qg_grid_mapping_line(grid_mapping, i);
    return (qg_stripes){first, end - first, lines};
}

qg_run qg_stripes_touched(const qg_stripes *stripes, int32_t low, int32_t high) {
    const int32_t count = (int32_t)stripes->count;
    qg_run run = {0, 0};
    while (run.first < count && stripes->lines[run.first + 1] < low) run.first++;
    for (run.end = run.first; run.end < count && stripes->lines[run.end] <= high;) run.end++;
    return run;
}
