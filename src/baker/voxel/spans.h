/* spans.h: a tile's geometry as solid spans, which is the first stage of a bake.
 *
 * The tile and its margin are a grid of columns. A span is a range of heights in one column that
 * is solid, and each column's spans are sorted from the bottom up. Solids with less than the
 * body's height between them are one span, because nothing can pass there. So above every span
 * is a gap in which the body fits. */
#ifndef QG_VOXEL_SPANS_H
#define QG_VOXEL_SPANS_H

#include "baker/voxel/tile_input.h"
#include "base/arena.h"

/* A span's `floor` describes its highest walkable face. The high bits are that face's height at
 * the cell's centre, and the low QG_SURFACE_BITS are its surface. Merging two spans keeps the
 * greater number, so the order of the faces cannot matter.
 *
 * A small steep face (qg_is_rough()) gives a height exactly `rough_depth` below its own top. It
 * then loses to a level face just under it, beats one that is buried, and marks the span's top as
 * rough, for footing.c to judge. */
#define QG_NO_FLOOR INT32_MIN
enum { QG_SURFACE_BITS = 8, QG_MAX_SURFACES = 1 << QG_SURFACE_BITS };
enum { QG_UNWALKABLE_BIAS = 2 }; /* height units added to unwalkable floor, so that it wins a tie */

/* A kernel may read a vector that starts one past the last span. */
enum { QG_SPAN_PADDING = QG_MAX_LANES + 1 };
enum { QG_MAX_SPANS = 1 << 22 }; /* in one tile's grid */

/* A structure of arrays. The spans of column c are those from `first[c]` up to `first[c + 1]`. */
typedef struct qg_spans {
    int32_t width; /* the grid is width by width cells; column (x, z) is z * width + x */
    uint32_t count;
    uint32_t *first;             /* by column, with one more at the end */
    int32_t *low, *high, *floor; /* height units */
} qg_spans;

/* One span, with the fields that qg_spans keeps in separate arrays. */
typedef struct qg_span {
    int32_t low, high, floor;
} qg_span;

static inline qg_span qg_span_get(const qg_spans *spans, uint32_t s) {
    return (qg_span){spans->low[s], spans->high[s], spans->floor[s]};
}

static inline void qg_span_set(const qg_spans *spans, uint32_t s, qg_span span) {
    spans->low[s] = span.low;
    spans->high[s] = span.high;
    spans->floor[s] = span.floor;
}

/* Returns the span that covers both, with the higher of their floors. */
static inline qg_span qg_span_union(qg_span a, qg_span b) {
    return (qg_span){qg_min(a.low, b.low), qg_max(a.high, b.high), qg_max(a.floor, b.floor)};
}

/* Makes one column's spans from the pieces of solid that are stored from `first` up to `end`, of
 * which there is at least one. It sorts them, merges those less than `gap` apart, and writes the
 * spans from `to` on, which is no later than `first`. Returns their end. */
static inline uint32_t qg_merge_column(const qg_spans *spans, uint32_t first, uint32_t end,
                                       uint32_t to, int32_t gap) {
    /* An insertion sort by the bottom suits pieces that are few and nearly in order. */
    for (uint32_t s = first + 1; s < end; s++) {
        const qg_span piece = qg_span_get(spans, s);
        uint32_t at = s;
        for (; at > first && spans->low[at - 1] > piece.low; at--)
            qg_span_set(spans, at, qg_span_get(spans, at - 1));
        qg_span_set(spans, at, piece);
    }
    /* Grow one span upward, and start another wherever the body fits between. */
    qg_span span = qg_span_get(spans, first);
    for (uint32_t s = first + 1; s < end; s++) {
        const qg_span piece = qg_span_get(spans, s);
        if (piece.low - span.high >= gap) {
            qg_span_set(spans, to++, span);
            span = piece;
        }
        span = qg_span_union(span, piece);
    }
    qg_span_set(spans, to, span);
    return to + 1;
}

static inline uint32_t qg_count_columns(int32_t width) {
    return (uint32_t)(width * width);
}

/* Makes an empty grid with capacity for `count` spans, and padding for the kernels. Returns
 * false if memory runs out. */
bool qg_spans_make(qg_spans *spans, const qg_bake_config *config, size_t count, qg_arena *arena);

/* Rasterizes the faces of `input` whose surfaces have all the bits of `rules` (0: every face).
 * Leaves only the result in `arena`. Returns false if memory runs out or, with neither arena
 * failed, if there are more than QG_MAX_SPANS. */
bool qg_rasterize(const qg_tile_input *input, const qg_bake_config *config, uint8_t rules,
                  qg_spans *spans, qg_arena *arena, qg_arena *scratch);

/* Derives the spans that rasterizing for `to` would have given from those rasterized for `from`,
 * so that several bodies can share one rasterization. A narrower margin is a part of the same
 * grid, and a taller body only fills more gaps. The result may share arrays with `wide`. Returns
 * false if memory runs out. */
bool qg_spans_crop(const qg_spans *wide, const qg_bake_config *from, const qg_bake_config *to,
                   qg_spans *out, qg_arena *arena);

/* Returns the column that is one step from `column` in a direction. */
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

/* Checks that no span is upside down, and that the body fits in every gap. Fails with
 * QG_ERR_BUG. */
qg_status qg_spans_validate(const qg_spans *spans, const qg_bake_config *config, qg_error *err);

#endif
