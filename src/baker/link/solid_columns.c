/* solid_columns.c: makes a tile's solid columns. blocks.c dilates the spans, forbidden.c adds the
 * volumes that forbid links, and pinches.c adds detail in narrow places. */
#include "baker/link/blocks.h"

static bool build_block(qg_block_builder *builder, qg_pinches *pinches, int32_t x, int32_t z,
                        qg_column_block *out, qg_arena *memory) {
    qg_pinches_start_block(pinches, x, z);
    qg_block_lists *lists = qg_build_block(builder, x, z);
    if (!lists) return false;
    qg_forbid_in_block(&pinches->forbidder, x, z, &lists->solid, &lists->blocked);
    if (pinches->scratch->failed) return false;
    if (lists->blocked.lists.count == 1) return true; /* The one list is empty. */
    qg_pinches_end_block(pinches, &lists->solid, &lists->blocked, out);
    out->solid = qg_pack_grid(&lists->solid, memory, pinches->scratch);
    out->blocked = qg_pack_grid(&lists->blocked, memory, pinches->scratch);
    return !memory->failed && !pinches->scratch->failed;
}

/* Pinches are refined a row of blocks at a time, which keeps their fragments few. */
static bool build_blocks(const qg_solids *solids, const qg_bake_config *config,
                         qg_solid_columns *out, qg_arena *scratch) {
    qg_pinches pinches = qg_pinches_make(solids, config, scratch);
    qg_block_builder *builder = qg_block_builder_make(solids->spans, config, &pinches, scratch);
    if (scratch->failed) return false;
    for (int32_t row = QG_TILE_BLOCKS - 1; row >= 0; row--) {
        out->row_starts[row] = qg_arena_get_mark(&out->memory);
        for (int32_t i = 0; i < QG_TILE_BLOCKS; i++) {
            const int32_t x = i * QG_BLOCK_CELLS, z = row * QG_BLOCK_CELLS;
            if (qg_bounds_meet(qg_cells_of_block(solids->input, x, z), solids->wanted) &&
                !build_block(builder, &pinches, x, z, &out->blocks[row * QG_TILE_BLOCKS + i],
                             &out->memory))
                return false;
        }
        if (!qg_refine_pinches(&pinches, &out->memory)) return false;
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
    for (int32_t i = 0; i < freed * QG_TILE_BLOCKS; i++) columns->blocks[i] = (qg_column_block){0};
}
