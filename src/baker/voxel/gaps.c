/* gaps.c: lists the pairs of gaps in adjacent columns that the body can pass between, as the runs
 * that gaps.h calls matches. It only provides the memory, a row at a time; the merge itself is
 * match_row() in kernels_floor.inc. */
#include "baker/voxel/gaps.h"

static bool match_rows(qg_gaps *gaps, const qg_bake_config *config, int axis, qg_arena *arena) {
    const uint32_t *row = gaps->spans->first;
    for (int32_t z = 0; z < config->width; z++, row += config->width) {
        gaps->first_match[axis][z] = gaps->matches[axis].count;
        if (row[0] == row[config->width] || (axis == QG_ALONG_Z && z + 1 == config->width))
            continue;
        const uint32_t *other = axis == QG_ALONG_Z ? row + config->width : row;
        /* Each step of the merge passes at least one gap, which bounds the number of matches. */
        const size_t most =
            (size_t)(row[config->width] - row[0]) + (other[config->width] - other[0]);
        if (!QG_RESERVE(arena, &gaps->matches[axis], most)) return false;
        config->kernels.match_row(gaps, z, axis);
    }
    gaps->first_match[axis][config->width] = gaps->matches[axis].count;
    return true;
}

bool qg_gaps_find(const qg_spans *spans, const qg_bake_config *config, qg_gaps *gaps,
                  qg_arena *arena, qg_arena *scratch) {
    *gaps = (qg_gaps){.spans = spans, .height = config->height};
    gaps->column = QG_NEW(arena, uint32_t, (size_t)spans->count + QG_SPAN_PADDING);
    for (int axis = 0; axis < 2; axis++)
        gaps->first_match[axis] = QG_NEW(arena, uint32_t, (size_t)config->width + 1);
    if (arena->failed) return false;
    config->kernels.fill_span_columns(spans, gaps->column);
    /* The padding is in no column, so the last span has no roof and no match runs past it. */
    for (uint32_t i = 0; i < QG_SPAN_PADDING; i++) gaps->column[spans->count + i] = INT32_MAX;
    return match_rows(gaps, config, QG_ALONG_X, scratch) &&
           match_rows(gaps, config, QG_ALONG_Z, scratch);
}
