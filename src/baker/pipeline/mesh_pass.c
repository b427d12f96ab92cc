/* mesh_pass.c: runs the stages of pass 1 on one tile: spans, floor, enclosures, fine cells,
 * regions, outlines, polygons, heights and edge gaps. Each stage reads the results of those before
 * it, and is validated if the caller asked for that. Each works in the scratch arena, reusing the
 * memory of the one before. */
#include "baker/pipeline/passes.h"

#include "baker/pipeline/classify_islands.h"
#include "baker/pipeline/enclosed_floor.h"
#include "baker/pipeline/summary.h"
#include "baker/polygon/edge_gaps.h"
#include "baker/polygon/polygons.h"
#include "baker/region/distance_field.h"
#include "base/error.h"

typedef struct stages {
    qg_tile_input tile_input;
    qg_spans spans;
    qg_floor floor;
    qg_enclosure_map enclosure_map;
    qg_regions regions;
    qg_outlines outlines;
    qg_polygons polygons;
    qg_enclosed_floor enclosed;
} stages;

qg_status qg_fail_to_rasterize(qg_worker *w) {
    if (w->arena.failed || w->scratch.failed) return QG_OUT_OF_MEMORY(&w->error);
    return QG_FAIL(&w->error, QG_ERR_LIMIT, "more than %d solid spans in one tile", QG_MAX_SPANS);
}

qg_status qg_spans_pass(const qg_baker *baker, const qg_tile_input *tile_input, qg_spans *spans,
                        qg_worker *w) {
    if (!qg_rasterize(tile_input, &baker->config, 0, spans, &w->arena, &w->scratch))
        return qg_fail_to_rasterize(w);
    qg_end_stage(w, QG_STAGE_RASTERIZE);
    return QG_OK;
}

static qg_status find_enclosures(const qg_baker *baker, qg_worker *w, stages *s) {
    if (s->tile_input.enclosure_map) s->enclosure_map = *s->tile_input.enclosure_map;
    if (s->tile_input.enclosure_map || !baker->config.seal) return QG_OK;
    if (!qg_enclosures_find(&s->tile_input, &s->floor, &baker->config, &s->enclosure_map, &w->arena,
                            &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    return baker->config.is_validated
               ? qg_enclosures_validate(&s->floor, &s->enclosure_map, &w->scratch, &w->error)
               : QG_OK;
}

static qg_status make_floor(const qg_baker *baker, qg_worker *w, stages *s) {
    const qg_bake_config *config = &baker->config;
    const qg_arena_mark before_matches = qg_arena_get_mark(&w->scratch);
    qg_status status =
        baker->config.is_validated ? qg_spans_validate(&s->spans, config, &w->error) : QG_OK;
    if (status == QG_OK)
        status = qg_floor_build(&s->tile_input, &s->spans, config, &s->floor, &w->arena,
                                &w->scratch, &w->error);
    qg_end_stage(w, QG_STAGE_FLOOR);
    if (status == QG_OK) status = find_enclosures(baker, w, s);
    qg_end_stage(w, QG_STAGE_CHAMBERS);
    if (status != QG_OK) return status;
    qg_arena_rewind(&w->scratch, before_matches);
    if (!qg_floor_refine(&s->floor, &s->tile_input, config, &s->enclosure_map, &w->arena,
                         &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    if (baker->config.is_validated) status = qg_floor_validate(&s->floor, config, &w->error);
    qg_end_stage(w, QG_STAGE_FLOOR);
    return status;
}

/* A bake needs distances only for the components that the watershed cuts. A cell's distance depends
 * on its own component alone, so checking the whole tile's field covers those. */
static qg_status validate_regions(qg_worker *w, const stages *s) {
    const uint8_t *distance = qg_distance_field(&s->floor, &w->scratch);
    if (!distance) return QG_OUT_OF_MEMORY(&w->error);
    const qg_status status = qg_distance_field_validate(&s->floor, distance, &w->error);
    return status == QG_OK ? qg_regions_validate(&s->floor, &s->regions, &w->error) : status;
}

static qg_status make_outlines(const qg_baker *baker, qg_worker *w, stages *s) {
    if (!qg_regions_build(&s->floor, &baker->config, &s->regions, &w->arena, &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    const qg_status status = baker->config.is_validated ? validate_regions(w, s) : QG_OK;
    qg_end_stage(w, QG_STAGE_REGIONS);
    if (status != QG_OK) return status;
    if (!qg_outlines_build(&s->floor, &s->regions, &baker->config, &s->outlines, &w->arena,
                           &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_CONTOURS);
    return baker->config.is_validated ? qg_outlines_validate(&s->outlines, &w->error) : QG_OK;
}

/* Returns true if a region is sure to be sealed or pruned, whatever other tiles hold or become: it
 * joins nothing, and is in a solid of this tile or is too small. */
static bool is_sure_to_be_masked(const stages *s, uint32_t region, double least_area2) {
    const qg_outlines *outlines = &s->outlines;
    for (uint32_t v = outlines->first[region]; v < outlines->first[region + 1]; v++)
        if (outlines->vertices[v].across != QG_OPEN_EDGE) return false;
    if (qg_region_is_in_solid(&s->enclosed, region)) return true;
    return least_area2 > 0 && (double)(qg_outlines_area2(outlines, region) * QG_FINE_SUBCELLS *
                                       QG_FINE_SUBCELLS) < least_area2;
}

/* Returns whether each polygon is in such a region, or NULL if memory runs out. */
static const bool *find_masked_polygons(const stages *s, const qg_settings *settings,
                                        qg_arena *scratch) {
    const uint32_t *region = s->polygons.region, count = s->polygons.draft.polygon_count;
    const double least_area2 = qg_least_island_area2(settings);
    bool *is_masked = QG_NEW(scratch, bool, count);
    for (uint32_t p = 0; is_masked && p < count; p++)
        is_masked[p] = p > 0 && region[p] == region[p - 1]
                           ? is_masked[p - 1]
                           : is_sure_to_be_masked(s, region[p], least_area2);
    return is_masked;
}

static qg_status make_polygons(const qg_baker *baker, qg_worker *w, stages *s) {
    s->polygons.draft = (qg_tile_draft){.x = s->tile_input.tile_x, .z = s->tile_input.tile_z};
    s->polygons.draft.doors = s->floor.doors;
    qg_status status = qg_polygons_build(&s->floor, &s->regions, &s->outlines, &s->polygons,
                                         &w->scratch, &w->error);
    qg_end_stage(w, QG_STAGE_POLYGONS);
    if (status != QG_OK) return status;
    if (!qg_heights_build(&s->floor, &s->regions, &baker->config, &s->polygons, &w->arena,
                          &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_HEIGHTS);
    if (!qg_enclosed_floor_measure(&s->floor, &s->regions, &s->enclosure_map, &baker->config,
                                   &s->enclosed, &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_CHAMBERS);
    /* No query ever asks what is beyond a masked polygon. */
    const bool *is_masked = find_masked_polygons(s, &baker->settings, &w->scratch);
    if (!is_masked || !qg_edge_gaps_measure(&s->floor, &baker->settings, &baker->config, is_masked,
                                            &s->polygons.draft, &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_POLYGONS);
    if (!baker->config.is_validated) return QG_OK;
    status = qg_polygons_validate(&s->polygons, &s->outlines, &w->error);
    return status == QG_OK ? qg_safety_validate(&s->polygons.draft, &s->floor, &baker->config,
                                                &w->scratch, &w->error)
                           : status;
}

/* Stores the tile's enclosures with it, followed by the `given` sections. */
static bool attach_optional_sections(const stages *s, qg_bytes given, qg_tile *tile,
                                     qg_arena *scratch) {
    qg_byte_writer optional_sections = {.arena = scratch};
    if (s->enclosure_map.enclosures.count > 0) {
        const uint32_t *of_piece =
            qg_piece_enclosures(&s->enclosed, tile, s->polygons.region, scratch);
        if (!of_piece) return false;
        qg_put_enclosures(&optional_sections, &s->enclosure_map.enclosures, of_piece,
                          tile->piece_count);
    }
    qg_put_bytes(&optional_sections, given.bytes, given.size);
    return !scratch->failed && qg_tile_set_optional_sections(tile, qg_bytes_of(&optional_sections));
}

/* Counts the tile's columns that hold geometry, for the bake's report. */
static uint32_t count_columns(const stages *s) {
    uint32_t columns = 0;
    for (int32_t z = 0; z < QG_TILE_CELLS; z++) {
        const uint32_t *row = s->spans.first + qg_tile_column(&s->floor, 0, z);
        if (row[0] == row[QG_TILE_CELLS]) continue;
        for (int32_t x = 0; x < QG_TILE_CELLS; x++) columns += row[x] != row[x + 1];
    }
    return columns;
}

qg_status qg_mesh_pass(const qg_baker *baker, const qg_tile_input *tile_input,
                       const qg_spans *spans, qg_bytes optional_sections, qg_tile_result *result,
                       qg_worker *w) {
    const qg_arena_mark arena_mark = qg_arena_get_mark(&w->arena),
                        scratch_mark = qg_arena_get_mark(&w->scratch);
    stages s = {.tile_input = *tile_input, .spans = *spans};
    qg_status status = make_floor(baker, w, &s);
    if (status == QG_OK) status = make_outlines(baker, w, &s);
    if (status == QG_OK) status = make_polygons(baker, w, &s);
    if (status != QG_OK) return status;
    /* Copy the draft out of the arenas, into memory that the tile owns. */
    result->tile = qg_tile_create(&s.polygons.draft, &w->arena.allocator);
    qg_end_stage(w, QG_STAGE_POLYGONS);
    if (!result->tile ||
        !attach_optional_sections(&s, optional_sections, result->tile, &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    result->column_count = count_columns(&s);
    qg_arena_rewind(&w->arena, arena_mark);
    qg_arena_rewind(&w->scratch, scratch_mark);
    qg_end_stage(w, QG_STAGE_CHAMBERS);
    return QG_OK;
}

qg_status qg_solid_columns_pass(const qg_baker *baker, const qg_tile_input *tile_input,
                                const qg_spans *spans, qg_bounds wanted, qg_tile_result *result,
                                qg_worker *w) {
    qg_arena_reset(&w->scratch);
    const qg_tile *tile = result->tile;
    uint8_t *mask = QG_ZEROS(&w->scratch, uint8_t, tile ? tile->piece_count : 0);
    if (!mask) return QG_OUT_OF_MEMORY(&w->error);
    const qg_status status =
        tile ? qg_mask_lone_pieces(&baker->settings, tile, mask, &w->scratch, &w->error) : QG_OK;
    if (status != QG_OK) return status;
    const qg_solids solids = {tile_input, spans, tile, mask, wanted, baker->config.is_validated};
    if (!qg_solid_columns_build(&solids, &baker->config, &result->solid_columns, &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_LINKS);
    return QG_OK;
}
