/* solid_columns.c: makes a tile's solid columns. blocks.c dilates the spans, pinches.c adds detail
 * in narrow places, and this file then adds the volumes that forbid links. */
#include "baker/link/blocks.h"
#include "base/sort.h"

enum { BLOCKS = QG_TILE_BLOCKS * QG_TILE_BLOCKS };

static const uint16_t first_place[QG_BLOCK_AREA] = {0};

qg_list_grid qg_uniform_grid(qg_extent_list list) {
    return (qg_list_grid){first_place, list, 0};
}

const qg_column_block *qg_empty_block(void) {
    static const qg_extent end = {QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT};
    static const qg_column_block empty = {{first_place, &end, 0}, {first_place, &end, 0}, NULL};
    return &empty;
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

/* The volumes of a tile, and the body that they keep out. */
typedef struct forbidder {
    const qg_tile_input *input;
    qg_key_list order;
    const qg_bake_config *config;
} forbidder;

/* Returns the heights that a volume forbids to the feet, in a cell that has `solid`. The sweep
 * takes anything low at a link's end for the floor. So a volume that hangs just above the floor,
 * and therefore gives it no rule, is made too tall for that. */
static qg_extent forbidden_by(const forbidder *f, const qg_prism *prism, qg_extent_list solid) {
    const int32_t floor = qg_extents_top(solid, prism->low.y),
                  too_tall = floor + qg_most_foot_tolerance(f->config) + QG_HEAD_ERROR;
    return (qg_extent){prism->low.y - f->config->height,
                       floor < prism->low.y ? qg_max(prism->high.y, too_tall) : prism->high.y};
}

/* Copies the blocked heights of cell (x, z) to `first`, with those that the volumes forbid added.
 * Returns how many extents that makes. */
static size_t add_forbidden(const forbidder *f, int32_t x, int32_t z, qg_column column,
                            qg_extent *first) {
    qg_extent_list list = column.blocked;
    qg_extent *end = first;
    for (uint32_t i = 0; i < f->order.count; i++) {
        const qg_prism *prism = &f->input->prisms[qg_key_index(f->order.items[i])];
        if (!comes_near(prism, x, z)) continue;
        const qg_extent forbidden = forbidden_by(f, prism, column.solid);
        while (list->low < forbidden.low) end = qg_extents_add(first, end, *list++);
        end = qg_extents_add(first, end, forbidden);
    }
    while (list->low != QG_HEIGHT_LIMIT) end = qg_extents_add(first, end, *list++);
    *end = QG_EXTENTS_END;
    return (size_t)(end - first);
}

/* Replaces one of a pinched cell's lists. `buffer` has room for the new one. */
static void forbid_in_detail(const forbidder *f, int32_t x, int32_t z, qg_extent_list solid,
                             qg_extent_list *list, qg_extent *buffer, qg_arena *memory) {
    const size_t count = add_forbidden(f, x, z, (qg_column){solid, *list}, buffer);
    *list = QG_COPY(memory, qg_extent, buffer, count + 1);
}

static size_t longest_blocked_list(const qg_column_block *block) {
    size_t longest = 0;
    for (uint32_t cell = 0; cell < QG_BLOCK_AREA; cell++) {
        const qg_fine_detail *detail = qg_detail_in_block(block, cell);
        const size_t count = qg_count_extents(qg_column_in_block(block, cell).blocked) +
                             (detail ? qg_count_extents(detail->coarse) : 0);
        if (count > longest) longest = count;
    }
    return longest;
}

/* Gives a block a new grid of blocked heights, in which each cell has a list of its own. `details`
 * are the tile's. */
static bool forbid_block(const forbidder *f, qg_bounds cells, qg_column_block *block,
                         qg_fine_detail *details, qg_arena *memory, qg_arena *scratch) {
    const size_t longest = longest_blocked_list(block) + f->order.count;
    const uint32_t shift = qg_shift_for_lists(longest);
    uint16_t *places = QG_COPY(memory, uint16_t, block->blocked.places, QG_BLOCK_AREA);
    const qg_arena_mark mark = qg_arena_get_mark(scratch);
    qg_extent *extents = QG_NEW(
        scratch, qg_extent, (size_t)QG_BLOCK_AREA * qg_places_for_list(longest, shift) << shift);
    if (!places || !extents) return false;
    size_t next = 0;
    for (int32_t cell = 0; cell < QG_BLOCK_AREA; cell++) {
        const int32_t x = cells.low_x + cell % QG_BLOCK_CELLS,
                      z = cells.low_z + cell / QG_BLOCK_CELLS;
        const qg_column column = qg_column_in_block(block, (uint32_t)cell);
        qg_extent *end = extents + (next << shift);
        if (places[cell] >= QG_PINCHED) {
            forbid_in_detail(f, x, z, column.solid, &details[places[cell] - QG_PINCHED].whole, end,
                             memory);
            forbid_in_detail(f, x, z, column.solid, &details[places[cell] - QG_PINCHED].coarse, end,
                             memory);
            continue;
        }
        const size_t count = add_forbidden(f, x, z, column, end);
        places[cell] = (uint16_t)next;
        next += qg_places_for_list(count, shift);
    }
    block->blocked =
        (qg_list_grid){places, QG_COPY(memory, qg_extent, extents, next << shift), shift};
    qg_arena_rewind(scratch, mark);
    return !memory->failed;
}

/* ---- The tile ---- */

/* Pinches are refined a row of blocks at a time, which keeps their fragments few. */
static bool build_row(qg_block_builder *builder, qg_pinches *pinches, const forbidder *volumes,
                      int32_t row, qg_solid_columns *out) {
    const qg_solids *solids = pinches->solids;
    const int32_t first = row * QG_TILE_BLOCKS, end = first + QG_TILE_BLOCKS;
    for (int32_t i = first; i < end; i++)
        if (qg_bounds_meet(cells_of_block(solids->input, i), solids->wanted) &&
            !qg_build_block(builder, (i - first) * QG_BLOCK_CELLS, row * QG_BLOCK_CELLS,
                            &out->blocks[i], &out->memory))
            return false;
    qg_fine_detail *details = NULL;
    if (!qg_refine_pinches(pinches, &details, &out->memory)) return false;
    for (int32_t i = first; i < end; i++) {
        const qg_bounds cells = cells_of_block(solids->input, i),
                        near = {cells.low_x - 1, cells.low_z - 1, cells.high_x + 1,
                                cells.high_z + 1};
        out->blocks[i].details = details;
        if (qg_bounds_meet(cells, solids->wanted) &&
            meets_volume(solids->input, &volumes->order, near) &&
            !forbid_block(volumes, cells, &out->blocks[i], details, &out->memory, pinches->scratch))
            return false;
    }
    return true;
}

static bool build_blocks(const qg_solids *solids, const qg_bake_config *config,
                         qg_solid_columns *out, qg_arena *scratch) {
    qg_pinches pinches = qg_pinches_make(solids, config, scratch);
    qg_block_builder *builder = qg_block_builder_make(solids->spans, config, &pinches, scratch);
    forbidder volumes = {solids->input, {0}, config};
    if (!builder || !list_forbidding(solids->input, &volumes.order, scratch)) return false;
    for (int32_t row = QG_TILE_BLOCKS - 1; row >= 0; row--) {
        out->row_starts[row] = qg_arena_get_mark(&out->memory);
        if (!build_row(builder, &pinches, &volumes, row, out)) return false;
    }
    return true;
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
    for (int32_t i = 0; i < BLOCKS; i++) columns->blocks[i] = *qg_empty_block();
    if (has_unclimbable_faces(solids->input) && !keep_unclimbable(solids, config, columns, scratch))
        return false;
    if (solids->will_validate && !config->is_coarse && !keep_all_fragments(solids, config, columns))
        return false;
    return build_blocks(solids, config, columns, scratch);
}

void qg_solid_columns_trim(qg_solid_columns *columns, int32_t cells) {
    const int32_t freed = QG_TILE_BLOCKS - (cells + QG_BLOCK_CELLS - 1) / QG_BLOCK_CELLS;
    if (freed <= 0) return;
    qg_arena_release_after(&columns->memory, columns->row_starts[freed - 1]);
    for (int32_t i = 0; i < freed * QG_TILE_BLOCKS; i++) columns->blocks[i] = *qg_empty_block();
}
