/* pile.h: pieces of solid, dropped on a tile's grid in any order and then settled into its spans.
 * They merge by the rasterizer's rule, so it does not matter what a piece came from, or when. */
#ifndef QG_PILE_H
#define QG_PILE_H

#include "voxel/spans.h"

enum { QG_MAX_SURFACES = 1 << QG_SURFACE_BITS };

/* As a span: see voxel/spans.h. */
typedef struct qg_lump {
    int32_t low, high, floor;
} qg_lump;

typedef struct qg_pile {
    qg_arena *arena;
    const qg_measures *m;
    const qg_scenery *scene;
    uint8_t rules;  /* only surfaces with all these bits are wanted */
    uint32_t *last; /* by column: the lump that fell on it last, or QG_NONE */
    QG_LIST(qg_lump) lumps;
    qg_index_list before; /* by lump: the one that fell on its column before it, or QG_NONE */
} qg_pile;

/* An empty pile. If memory runs out, `arena` says so. */
qg_pile qg_pile_make(const qg_scenery *scene, const qg_measures *m, uint8_t rules, qg_arena *arena);

static inline bool qg_pile_wants(const qg_pile *pile, uint32_t surface) {
    return (pile->scene->surfaces[surface].rules & pile->rules) == pile->rules;
}

/* A lump's `floor`, for a level face whose plane is at `ground` in the middle of the cell and which
 * rises to `high` within it. As with a triangle, a walkable face gives no ground above its own top,
 * and one that is not walkable wins a tie. */
static inline int32_t qg_pile_floor(const qg_pile *pile, int32_t ground, int32_t high,
                                    uint32_t surface) {
    const bool barred = pile->scene->surfaces[surface].rules & QG_RULE_NOT_WALKABLE;
    const int32_t lead = 2;
    ground = barred ? qg_min(ground, high + pile->m->slope) + lead : qg_min(ground, high);
    return ground * (1 << QG_SURFACE_BITS) + (int32_t)surface;
}

static inline qg_lump qg_lump_join(qg_lump a, qg_lump b) {
    return (qg_lump){qg_min(a.low, b.low), qg_max(a.high, b.high), qg_max(a.floor, b.floor)};
}

/* Drops a lump on the cell (x, z) of the grid. If memory runs out, the pile's arena says so. */
static inline void qg_pile_drop(qg_pile *pile, int32_t x, int32_t z, qg_lump lump) {
    uint32_t *last = &pile->last[z * pile->m->width + x];
    if (*last != QG_NONE) {
        qg_lump *top = &pile->lumps.items[*last];
        if (lump.low - top->high < pile->m->height && top->low - lump.high < pile->m->height) {
            *top = qg_lump_join(*top, lump);
            return;
        }
    }
    if (QG_APPEND(pile->arena, &pile->lumps, lump) && QG_APPEND(pile->arena, &pile->before, *last))
        *last = pile->lumps.count - 1;
}

/* Replaces `*spans` with new ones, in `arena`, that hold the pile too; the old ones are not
 * changed. False if memory runs out, or ran out before. */
bool qg_pile_settle(const qg_pile *pile, qg_spans *spans, qg_arena *arena);

static inline qg_lump qg_lump_of(const qg_spans *spans, uint32_t s) {
    return (qg_lump){spans->low[s], spans->high[s], spans->floor[s]};
}

static inline void qg_lump_store(qg_spans *spans, uint32_t s, qg_lump lump) {
    spans->low[s] = lump.low;
    spans->high[s] = lump.high;
    spans->floor[s] = lump.floor;
}

/* Appends to `to` the columns of `from` from `first` up to `end`, as its own from `at` on. */
void qg_spans_append(qg_spans *to, uint32_t at, const qg_spans *from, uint32_t first, uint32_t end);

#endif
