/* solid_columns.c: packs a tile's spans, and the volumes that forbid links, into a list of
 * extents for each cell. Equal neighbours share one list, and equal rows share one row of
 * indices. */
#include "baker/link/solid_columns.h"

#include "baker/link/pinches.h"
#include "base/sort.h"

#include <string.h>

enum { CELLS = QG_TILE_CELLS * QG_TILE_CELLS };

/* The lists as they are being packed, a row at a time. Extent 0 is the empty list. */
typedef struct packer {
    uint8_t *row_of;
    uint32_t *first; /* after a row of empty extent lists, which stands beside the first real one */
    qg_extent *extents;
    uint32_t rows, count;
} packer;

static bool start_packing(packer *p, size_t extents, qg_arena *scratch) {
    *p = (packer){QG_NEW(scratch, uint8_t, QG_TILE_CELLS),
                  QG_NEW(scratch, uint32_t, QG_TILE_CELLS + CELLS),
                  QG_NEW(scratch, qg_extent, extents + CELLS + 1), 0, 1};
    if (scratch->failed) return false;
    memset(p->first, 0, QG_TILE_CELLS * sizeof *p->first);
    p->first += QG_TILE_CELLS;
    p->extents[0] = QG_EXTENTS_END;
    return true;
}

static inline bool list_equals(qg_extent_list list, const int32_t *low, const int32_t *high,
                               uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (list[i].low != low[i] || list[i].high != high[i]) return false;
    return list[count].low == QG_HEIGHT_LIMIT;
}

/* Packs row `z`. Its cell x has the extents from `starts[x]` up to `starts[x + 1]`. */
static void pack_row(packer *p, int32_t z, const uint32_t *starts, const int32_t *lows,
                     const int32_t *highs) {
    uint32_t *row = p->first + (size_t)p->rows * QG_TILE_CELLS, last = 0, end = p->count;
    const uint32_t *beside = row - QG_TILE_CELLS;
    qg_extent *extents = p->extents;
    for (int32_t x = 0; x < QG_TILE_CELLS; row[x++] = last) {
        const uint32_t count = starts[x + 1] - starts[x];
        const int32_t *low = lows + starts[x], *high = highs + starts[x];
        if (count == 0) {
            last = 0;
        } else if (list_equals(extents + beside[x], low, high, count)) {
            last = beside[x];
        } else if (!list_equals(extents + last, low, high, count)) {
            last = end;
            for (uint32_t i = 0; i < count; i++) extents[end++] = (qg_extent){low[i], high[i]};
            extents[end++] = QG_EXTENTS_END;
        }
    }
    p->count = end;
    p->rows += z == 0 || memcmp(row, beside, QG_TILE_CELLS * sizeof *row) != 0;
    p->row_of[z] = (uint8_t)(p->rows - 1);
}

static bool keep(const packer *p, qg_extent_grid *out, qg_arena *memory) {
    *out = (qg_extent_grid){0};
    if (p->count > 1)
        *out =
            (qg_extent_grid){QG_COPY(memory, uint8_t, p->row_of, QG_TILE_CELLS),
                             QG_COPY(memory, uint32_t, p->first, (size_t)p->rows * QG_TILE_CELLS),
                             QG_COPY(memory, qg_extent, p->extents, p->count)};
    return !memory->failed;
}

static bool keep_spans(const qg_spans *spans, const qg_bake_config *config, qg_extent_grid *out,
                       qg_arena *memory, qg_arena *scratch) {
    const qg_arena_mark mark = qg_arena_get_mark(scratch);
    packer p;
    if (!start_packing(&p, spans->count, scratch)) return false;
    for (int32_t z = 0; z < QG_TILE_CELLS; z++)
        pack_row(&p, z, spans->first + ((config->margin + z) * config->width + config->margin),
                 spans->low, spans->high);
    const bool kept = keep(&p, out, memory);
    qg_arena_rewind(scratch, mark);
    return kept;
}

bool qg_cell_extents_add(qg_cell_extents *all, int32_t cell, const qg_extent *extents, size_t count,
                         qg_arena *arena) {
    for (size_t i = 0; i < count; i++)
        if (!QG_APPEND(arena, &all->lows, extents[i].low) ||
            !QG_APPEND(arena, &all->highs, extents[i].high))
            return false;
    all->starts[cell + 1] = all->lows.count;
    return true;
}

static bool keep_extents(const qg_cell_extents *all, qg_extent_grid *out, qg_arena *memory,
                         qg_arena *scratch) {
    if (all->lows.count == 0) return !scratch->failed;
    packer p;
    if (!start_packing(&p, all->lows.count, scratch)) return false;
    for (int32_t z = 0; z < QG_TILE_CELLS; z++)
        pack_row(&p, z, all->starts + (size_t)z * QG_TILE_CELLS, all->lows.items, all->highs.items);
    return keep(&p, out, memory);
}

static bool keep_pinches(const qg_tile_input *scene, const qg_spans *spans,
                         const qg_bake_config *config, qg_solid_columns *columns,
                         qg_arena *scratch) {
    if (config->is_coarse) return true;
    qg_cell_extents all;
    return qg_find_pinches(scene, spans, config, &all, scratch) &&
           keep_extents(&all, &columns->pinched, &columns->memory, scratch);
}

static bool has_unclimbable_faces(const qg_tile_input *scene) {
    uint8_t rules = 0;
    for (uint32_t i = 0; i < scene->surface_count; i++) rules |= scene->surfaces[i].rules;
    if (rules & QG_RULE_NO_CLIMB && scene->more_spans) return true;
    for (uint32_t i = 0; rules & QG_RULE_NO_CLIMB && i < scene->face_count; i++)
        if (scene->surfaces[scene->faces[i].surface].rules & QG_RULE_NO_CLIMB) return true;
    return false;
}

/* The volumes that forbid links, from the lowest up. */
static bool list_forbidding(const qg_tile_input *scene, qg_key_list *order, qg_arena *scratch) {
    for (uint32_t i = 0; i < scene->prism_count; i++) {
        const qg_prism *prism = &scene->prisms[i];
        if (prism->surface.rules & QG_RULE_NO_LINKS &&
            !QG_APPEND(scratch, order, qg_key(qg_signed_rank(prism->low.y), i)))
            return false;
    }
    return qg_sort(order->items, order->count, scratch);
}

/* Fills `out` with the heights that those volumes forbid in one cell, and returns its end. */
static qg_extent *forbid(const qg_tile_input *scene, const qg_key_list *order, int32_t x, int32_t z,
                         int32_t height, qg_extent *out) {
    qg_extent *end = out;
    for (uint32_t i = 0; i < order->count; i++) {
        const qg_prism *prism = &scene->prisms[qg_key_index(order->items[i])];
        if (qg_prism_touches(prism, x, z))
            end = qg_extents_add(out, end, (qg_extent){prism->low.y - height, prism->high.y});
    }
    return end;
}

static bool keep_volumes(const qg_tile_input *scene, const qg_bake_config *config,
                         qg_solid_columns *columns, qg_arena *scratch) {
    qg_key_list order = {0};
    if (!list_forbidding(scene, &order, scratch)) return false;
    if (order.count == 0) return true;
    qg_cell_extents all = {.starts = QG_ZEROS(scratch, uint32_t, CELLS + 1)};
    qg_extent *list = QG_NEW(scratch, qg_extent, order.count);
    for (int32_t cell = 0; cell < CELLS && !scratch->failed; cell++) {
        const qg_extent *end =
            forbid(scene, &order, scene->x + config->margin + cell % QG_TILE_CELLS,
                   scene->z + config->margin + cell / QG_TILE_CELLS, config->height, list);
        if (!qg_cell_extents_add(&all, cell, list, (size_t)(end - list), scratch)) return false;
    }
    return keep_extents(&all, &columns->forbidden, &columns->memory, scratch);
}

bool qg_solid_columns_build(const qg_tile_input *scene, const qg_spans *spans,
                            const qg_bake_config *config, qg_solid_columns *columns,
                            qg_arena *arena, qg_arena *scratch) {
    columns->pinched = columns->unclimbable = columns->forbidden = (qg_extent_grid){0};
    qg_spans unclimbable;
    if (has_unclimbable_faces(scene) &&
        !(qg_rasterize(scene, config, QG_RULE_NO_CLIMB, &unclimbable, arena, scratch) &&
          keep_spans(&unclimbable, config, &columns->unclimbable, &columns->memory, scratch)))
        return false;
    return keep_spans(spans, config, &columns->solid, &columns->memory, scratch) &&
           keep_pinches(scene, spans, config, columns, scratch) &&
           keep_volumes(scene, config, columns, scratch);
}
