/* spans.h: a tile's geometry as solid spans.
 *
 * A column is a sorted run of spans. Solids with less than the body's height between them are one
 * span, because nothing can pass there; so above every span is a gap in which a body fits. */
#ifndef QG_VOXEL_SPANS_H
#define QG_VOXEL_SPANS_H

#include "baker/voxel/tile_input.h"
#include "base/arena.h"

/* A span's `floor` packs the height of its highest level face, at the cell's centre, above that
 * face's surface. Merging spans keeps the greater, so the order of the faces cannot matter. */
#define QG_NO_FLOOR INT32_MIN
enum { QG_SURFACE_BITS = 8, QG_SPAN_PADDING = QG_MAX_LANES + 1 };
enum { QG_MAX_SPANS = 1 << 22 }; /* in one tile's grid */

typedef struct qg_spans {
    int32_t width; /* the grid is width by width cells; column (x, z) is z * width + x */
    uint32_t count;
    uint32_t *first;             /* by column, with one more at the end */
    int32_t *low, *high, *floor; /* height units */
} qg_spans;

static inline uint32_t qg_count_columns(int32_t width) {
    return (uint32_t)(width * width);
}

/* No spans, but room for `count`, and padding for the kernels. False if memory runs out. */
bool qg_spans_make(qg_spans *spans, const qg_bake_config *config, size_t count, qg_arena *arena);

/* Rasterizes the faces of `scene` whose surfaces have all the bits of `rules` (0: every face).
 * Leaves only the result in `arena`. False if memory runs out or, with neither arena failed, if
 * there are more than QG_MAX_SPANS. */
bool qg_rasterize(const qg_tile_input *scene, const qg_bake_config *config, uint8_t rules,
                  qg_spans *spans, qg_arena *arena, qg_arena *scratch);

/* The column that is one step from `column` in a direction. */
static inline uint32_t qg_column_beside(const qg_spans *spans, uint32_t column, int direction) {
    return column + (uint32_t)(qg_step_x(direction) + qg_step_z(direction) * spans->width);
}

/* True if `column` has solid strictly between two heights. */
static inline bool qg_column_blocks(const qg_spans *spans, uint32_t column, int32_t low,
                                    int32_t high) {
    for (uint32_t s = spans->first[column]; s < spans->first[column + 1]; s++)
        if (spans->high[s] > low) return spans->low[s] < high;
    return false;
}

qg_status qg_spans_validate(const qg_spans *spans, const qg_bake_config *config, qg_error *err);

#endif
