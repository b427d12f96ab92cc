/* span_accumulator.h: pieces of solid, dropped on a tile's grid in any order and then settled into
 * its spans. They merge by the rasterizer's rule, so it does not matter what a piece came from, or
 * when. */
#ifndef QG_TERRAIN_SPAN_ACCUMULATOR_H
#define QG_TERRAIN_SPAN_ACCUMULATOR_H

#include "baker/voxel/spans.h"

enum { QG_MAX_SURFACES = 1 << QG_SURFACE_BITS };

/* As a span: see baker/voxel/spans.h. */
typedef struct qg_span {
    int32_t low, high, floor;
} qg_span;

typedef struct qg_span_accumulator {
    qg_arena *arena;
    const qg_bake_config *config;
    const qg_tile_input *scene;
    uint8_t rules;  /* only surfaces with all these bits are wanted */
    uint32_t *last; /* by column: the lump that fell on it last, or QG_NONE */
    QG_LIST(qg_span) lumps;
    qg_index_list before; /* by lump: the one that fell on its column before it, or QG_NONE */
} qg_span_accumulator;

/* An empty span accumulator. If memory runs out, `arena` says so. */
qg_span_accumulator qg_accumulator_make(const qg_tile_input *scene, const qg_bake_config *config,
                                        uint8_t rules, qg_arena *arena);

static inline bool qg_accumulator_wants(const qg_span_accumulator *accumulator, uint32_t surface) {
    return (accumulator->scene->surfaces[surface].rules & accumulator->rules) == accumulator->rules;
}

/* A lump's `floor`, for a level face whose plane is at `ground` in the middle of the cell and which
 * rises to `high` within it. As with a triangle, a walkable face gives no ground above its own top,
 * and one that is not walkable wins a tie. */
static inline int32_t qg_accumulator_floor(const qg_span_accumulator *accumulator, int32_t ground,
                                           int32_t high, uint32_t surface) {
    const bool barred = accumulator->scene->surfaces[surface].rules & QG_RULE_NOT_WALKABLE;
    const int32_t lead = 2;
    ground =
        barred ? qg_min(ground, high + accumulator->config->slope) + lead : qg_min(ground, high);
    return ground * (1 << QG_SURFACE_BITS) + (int32_t)surface;
}

static inline qg_span qg_lump_join(qg_span a, qg_span b) {
    return (qg_span){qg_min(a.low, b.low), qg_max(a.high, b.high), qg_max(a.floor, b.floor)};
}

/* Drops a lump on the cell (x, z) of the grid. If memory runs out, the span accumulator's arena
 * says so. */
static inline void qg_accumulator_add(qg_span_accumulator *accumulator, int32_t x, int32_t z,
                                      qg_span lump) {
    uint32_t *last = &accumulator->last[z * accumulator->config->width + x];
    if (*last != QG_NONE) {
        qg_span *top = &accumulator->lumps.items[*last];
        if (lump.low - top->high < accumulator->config->height &&
            top->low - lump.high < accumulator->config->height) {
            *top = qg_lump_join(*top, lump);
            return;
        }
    }
    if (QG_APPEND(accumulator->arena, &accumulator->lumps, lump) &&
        QG_APPEND(accumulator->arena, &accumulator->before, *last))
        *last = accumulator->lumps.count - 1;
}

/* Replaces `*spans` with new ones, in `arena`, that hold the span accumulator too; the old ones are
 * not changed. False if memory runs out, or ran out before. */
bool qg_accumulator_merge_into(const qg_span_accumulator *accumulator, qg_spans *spans,
                               qg_arena *arena);

static inline qg_span qg_lump_of(const qg_spans *spans, uint32_t s) {
    return (qg_span){spans->low[s], spans->high[s], spans->floor[s]};
}

static inline void qg_lump_store(qg_spans *spans, uint32_t s, qg_span lump) {
    spans->low[s] = lump.low;
    spans->high[s] = lump.high;
    spans->floor[s] = lump.floor;
}

/* Appends to `to` the columns of `from` from `first` up to `end`, as its own from `at` on. */
void qg_spans_append(qg_spans *to, uint32_t at, const qg_spans *from, uint32_t first, uint32_t end);

#endif
