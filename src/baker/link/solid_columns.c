/* solid_columns.c: makes a tile's solid columns. blocks.c dilates the spans, pinches.c adds detail
 * in narrow places, and this file then adds the volumes that forbid links. */
#include "baker/link/blocks.h"
#include "base/sort.h"

enum { BLOCKS = QG_TILE_BLOCKS * QG_TILE_BLOCKS };

const qg_column *qg_empty_column(void) {
    static const qg_extent end = {QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT};
    static const qg_column empty = {&end, &end};
    return &empty;
}

qg_column_block qg_uniform_block(const qg_column *column) {
    static const uint16_t zeros[QG_BLOCK_CELLS * QG_BLOCK_CELLS] = {0};
    return (qg_column_block){zeros, column, NULL, 1};
}

/* Returns the cells of the world that a block of the tile covers. */
static qg_bounds cells_of_block(const qg_tile_input *input, int32_t block) {
    const int32_t x = input->tile_x * QG_TILE_CELLS + block % QG_TILE_BLOCKS * QG_BLOCK_CELLS,
                  z = input->tile_z * QG_TILE_CELLS + block / QG_TILE_BLOCKS * QG_BLOCK_CELLS;
    return (qg_bounds){x, z, x + QG_BLOCK_CELLS - 1, z + QG_BLOCK_CELLS - 1};
}

/* ---- Volumes that forbid links ---- */

/* Lists those volumes, from the lowest up. */
static bool list_forbidding(const qg_tile_input *input, qg_key_list *order, qg_arena *scratch) {
    for (uint32_t i = 0; i < input->prism_count; i++) {
        const qg_prism *prism = &input->prisms[i];
        if (prism->surface.rules & QG_RULE_NO_LINKS &&
            !QG_APPEND(scratch, order, qg_key(qg_signed_rank(prism->low.y), i)))
            return false;
    }
    return qg_sort(order->items, order->count, scratch);
}

static bool meets_volume(const qg_tile_input *input, const qg_key_list *order, qg_bounds cells) {
    for (uint32_t i = 0; i < order->count; i++) {
        const qg_prism *prism = &input->prisms[qg_key_index(order->items[i])];
        const qg_bounds box = {(prism->low.x >> QG_SUBCELL_BITS) - 1,
                               (prism->low.z >> QG_SUBCELL_BITS) - 1,
                               prism->high.x >> QG_SUBCELL_BITS, prism->high.z >> QG_SUBCELL_BITS};
        if (qg_bounds_meet(box, cells)) return true;
    }
    return false;
}

/* Such a volume is solid to links. It is not dilated sideways by the body, but only by the cell
 * that a track may be from a swept one. */
static bool comes_near(const qg_prism *prism, int32_t x, int32_t z) {
    for (int32_t i = 0; i < 9; i++)
        if (qg_prism_touches(prism, x + i % 3 - 1, z + i / 3 - 1)) return true;
    return false;
}

/* Returns a list of blocked heights with those that the volumes forbid in a cell added. */
static qg_extent_list with_forbidden(const qg_tile_input *input, const qg_key_list *order,
                                     int32_t x, int32_t z, int32_t height, qg_extent_list list,
                                     qg_arena *memory) {
    qg_extent *first = NULL, *end = NULL;
    for (uint32_t i = 0; i < order->count; i++) {
        const qg_prism *prism = &input->prisms[qg_key_index(order->items[i])];
        if (!comes_near(prism, x, z)) continue;
        if (!first)
            first = end = QG_NEW(memory, qg_extent, qg_count_extents(list) + order->count - i + 1);
        if (!first) break;
        while (list->low < prism->low.y - height) end = qg_extents_add(first, end, *list++);
        end = qg_extents_add(first, end, (qg_extent){prism->low.y - height, prism->high.y});
    }
    if (!first) return list;
    while (list->low != QG_HEIGHT_LIMIT) end = qg_extents_add(first, end, *list++);
    *end = QG_EXTENTS_END;
    return first;
}

/* Adds the volumes to a block, in which each cell has one of `columns` to itself. */
static void forbid_block(const qg_tile_input *input, const qg_key_list *order, int32_t height,
                         int32_t number, qg_column *columns, qg_solid_columns *out) {
    const qg_column_block *block = &out->blocks[number];
    const qg_bounds cells = cells_of_block(input, number);
    for (int32_t z = cells.low_z; z <= cells.high_z; z++)
        for (int32_t x = cells.low_x; x <= cells.high_x; x++) {
            const uint32_t index = qg_column_index(block, (uint32_t)x, (uint32_t)z);
            qg_extent_list *list = &columns[index].blocked;
            *list = with_forbidden(input, order, x, z, height, *list, &out->memory);
            if (index < block->first_pinched) continue;
            list = &block->details[index - block->first_pinched].coarse;
            *list = with_forbidden(input, order, x, z, height, *list, &out->memory);
        }
}

/* ---- The tile ---- */

static bool build_blocks(const qg_solids *solids, const qg_bake_config *config,
                         qg_solid_columns *out, qg_arena *scratch) {
    const qg_tile_input *input = solids->input;
    qg_key_list volumes = {0};
    qg_pinches pinches = qg_pinches_make(solids, config, &out->memory, scratch);
    qg_block_builder *builder =
        qg_block_builder_make(solids->spans, config, &pinches, &out->memory, scratch);
    if (!builder || !list_forbidding(input, &volumes, scratch)) return false;
    qg_column *forbidden[BLOCKS] = {0};
    for (int32_t i = 0; i < BLOCKS; i++) {
        const qg_bounds cells = cells_of_block(input, i),
                        near = {cells.low_x - 1, cells.low_z - 1, cells.high_x + 1,
                                cells.high_z + 1};
        if (qg_bounds_meet(cells, solids->wanted) &&
            !qg_build_block(builder, i % QG_TILE_BLOCKS * QG_BLOCK_CELLS,
                            i / QG_TILE_BLOCKS * QG_BLOCK_CELLS, &out->blocks[i],
                            meets_volume(input, &volumes, near) ? &forbidden[i] : NULL))
            return false;
    }
    if (!qg_refine_pinches(&pinches)) return false;
    for (int32_t i = 0; i < BLOCKS; i++)
        if (forbidden[i]) forbid_block(input, &volumes, config->height, i, forbidden[i], out);
    return !out->memory.failed;
}

static bool has_unclimbable_faces(const qg_tile_input *input) {
    uint8_t rules = 0;
    for (uint32_t i = 0; i < input->surface_count; i++) rules |= input->surfaces[i].rules;
    if (rules & QG_RULE_NO_CLIMB && input->more_spans) return true;
    for (uint32_t i = 0; rules & QG_RULE_NO_CLIMB && i < input->face_count; i++)
        if (input->surfaces[input->faces[i].surface].rules & QG_RULE_NO_CLIMB) return true;
    return false;
}

static bool keep_unclimbable(const qg_solids *solids, const qg_bake_config *config,
                             qg_solid_columns *out, qg_arena *scratch) {
    qg_arena arena = qg_arena_make(&scratch->allocator, 0);
    qg_spans spans;
    const bool is_made =
        qg_rasterize(solids->input, config, QG_RULE_NO_CLIMB, &spans, &arena, scratch);
    if (is_made)
        out->unclimbable =
            (qg_spans){.width = spans.width,
                       .count = spans.count,
                       .first = QG_COPY(&out->memory, uint32_t, spans.first,
                                        qg_count_columns(spans.width) + 1),
                       .low = QG_COPY(&out->memory, int32_t, spans.low, spans.count),
                       .high = QG_COPY(&out->memory, int32_t, spans.high, spans.count)};
    qg_arena_release(&arena);
    return is_made && !out->memory.failed;
}

static bool keep_all_fragments(const qg_solids *solids, const qg_bake_config *config,
                               qg_solid_columns *out) {
    out->fragments = qg_coverage_make(config, &out->memory);
    for (int32_t z = 0; z < QG_TILE_CELLS && !out->memory.failed; z++)
        for (int32_t x = 0; x < QG_TILE_CELLS; x++)
            qg_coverage_want(&out->fragments, x + config->margin, z + config->margin,
                             -QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT);
    return qg_coverage_fill(&out->fragments, solids->input, solids->spans, config);
}

bool qg_solid_columns_build(const qg_solids *solids, const qg_bake_config *config,
                            qg_solid_columns *columns, qg_arena *scratch) {
    *columns = (qg_solid_columns){.memory = columns->memory};
    for (int32_t i = 0; i < BLOCKS; i++) columns->blocks[i] = qg_uniform_block(qg_empty_column());
    if (has_unclimbable_faces(solids->input) && !keep_unclimbable(solids, config, columns, scratch))
        return false;
    return build_blocks(solids, config, columns, scratch) &&
           (!solids->will_validate || config->is_coarse ||
            keep_all_fragments(solids, config, columns));
}
