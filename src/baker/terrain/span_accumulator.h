/* span_accumulator.h: collects pieces of solid on a tile's grid, in any order, and then merges
 * them into the tile's spans. It merges by the same rule as the triangle rasterizer, so the
 * result does not depend on where a piece came from or on when it was added. */
#ifndef QG_TERRAIN_SPAN_ACCUMULATOR_H
#define QG_TERRAIN_SPAN_ACCUMULATOR_H

#include "baker/voxel/spans.h"

typedef struct qg_span_accumulator {
    qg_arena *arena;
    const qg_bake_config *config;
    const qg_tile_input *tile_input;
    uint8_t rules;  /* only surfaces with all these bits are accepted */
    uint32_t *last; /* by column: the piece added to it last, or QG_NONE */
    QG_LIST(qg_span) pieces;
    qg_index_list before; /* by piece: the previous one in its column, or QG_NONE */
} qg_span_accumulator;

/* Makes an empty accumulator. If memory runs out, `arena` is marked as failed. */
qg_span_accumulator qg_accumulator_make(const qg_tile_input *tile_input,
                                        const qg_bake_config *config, uint8_t rules,
                                        qg_arena *arena);

/* True if pieces with this surface should be added. */
static inline bool qg_accumulator_accepts(const qg_span_accumulator *accumulator,
                                          uint32_t surface) {
    return (accumulator->tile_input->surfaces[surface].rules & accumulator->rules) ==
           accumulator->rules;
}

/* Returns a span's `floor` for a level face whose plane is at `ground` in the middle of the
 * cell, and which rises to `high` within it. As with a triangle, a walkable face gives no ground
 * above its own top, and a face that is not walkable wins a tie. */
static inline int32_t qg_accumulator_floor(const qg_span_accumulator *accumulator, int32_t ground,
                                           int32_t high, uint32_t surface) {
    const bool not_walkable =
        accumulator->tile_input->surfaces[surface].rules & QG_RULE_NOT_WALKABLE;
    ground = not_walkable ? qg_min(ground, high + accumulator->config->slope) + QG_UNWALKABLE_BIAS
                          : qg_min(ground, high);
    return ground * (1 << QG_SURFACE_BITS) + (int32_t)surface;
}

/* Adds a piece to cell (x, z) of the grid. If memory runs out, the accumulator's arena is marked
 * as failed. */
static inline void qg_accumulator_add(qg_span_accumulator *accumulator, int32_t x, int32_t z,
                                      qg_span span) {
    uint32_t *last = &accumulator->last[z * accumulator->config->width + x];
    /* If no body fits between this piece and the column's last, merge the two at once. */
    if (*last != QG_NONE) {
        qg_span *top = &accumulator->pieces.items[*last];
        if (span.low - top->high < accumulator->config->height &&
            top->low - span.high < accumulator->config->height) {
            *top = qg_span_union(*top, span);
            return;
        }
    }
    if (QG_APPEND(accumulator->arena, &accumulator->pieces, span) &&
        QG_APPEND(accumulator->arena, &accumulator->before, *last))
        *last = accumulator->pieces.count - 1;
}

/* Replaces `*spans` with new spans, in `arena`, that include the accumulated pieces. The old
 * arrays are not changed. Returns false if memory runs out, or ran out earlier. */
bool qg_accumulator_merge_into(const qg_span_accumulator *accumulator, qg_spans *spans,
                               qg_arena *arena);

/* Copies the columns of `from` from `first` up to `end` onto the end of `to`, where they become
 * columns `at` onward. */
void qg_spans_append(qg_spans *to, uint32_t at, const qg_spans *from, uint32_t first, uint32_t end);

#endif
