/* mesh_pass.c: runs the stages of pass 1 on one tile: spans, floor, enclosures, regions,
 * contours, polygons and heights. Each stage reads the results of those before it, and is
 * validated if the caller asked for that. The stages work in the scratch arena, reusing the
 * memory of the raster buffer. */
#include "baker/pipeline/passes.h"

#include "baker/pipeline/classify_islands.h"
#include "baker/pipeline/summary.h"
#include "baker/polygon/edge_gaps.h"
#include "baker/polygon/polygons.h"
#include "baker/region/distance_field.h"
#include "base/error.h"
#include "base/sort.h"

/* How much of a region, or of a piece, is in enclosures that may be solid. */
typedef struct piece_cover {
    uint32_t cells, covered_cells;
    uint32_t enclosure; /* the least key of those enclosures; see rank_enclosures() */
} piece_cover;

typedef struct stages {
    qg_tile_input tile_input;
    qg_spans spans;
    qg_floor floor;
    qg_enclosure_map enclosure_map;
    qg_regions regions;
    qg_outlines outlines;
    qg_polygons polygons;
    piece_cover *covers; /* by region; NULL if no enclosure may be solid */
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
    return baker->validates
               ? qg_enclosures_validate(&s->floor, &s->enclosure_map, &w->scratch, &w->error)
               : QG_OK;
}

static qg_status make_floor(const qg_baker *baker, qg_worker *w, stages *s) {
    const qg_bake_config *config = &baker->config;
    qg_status status = baker->validates ? qg_spans_validate(&s->spans, config, &w->error) : QG_OK;
    if (status == QG_OK)
        status =
            qg_floor_build(&s->tile_input, &s->spans, config, &s->floor, &w->scratch, &w->error);
    qg_end_stage(w, QG_STAGE_FLOOR);
    if (status == QG_OK) status = find_enclosures(baker, w, s);
    qg_end_stage(w, QG_STAGE_CHAMBERS);
    if (status != QG_OK) return status;
    if (!qg_floor_refine(&s->floor, &s->tile_input, config, &s->enclosure_map, &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    if (baker->validates) status = qg_floor_validate(&s->floor, config, &w->error);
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
    if (!qg_regions_build(&s->floor, &baker->config, &s->regions, &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    const qg_status status = baker->validates ? validate_regions(w, s) : QG_OK;
    qg_end_stage(w, QG_STAGE_REGIONS);
    if (status != QG_OK) return status;
    if (!qg_outlines_build(&s->floor, &s->regions, &baker->config, &s->outlines, &w->arena,
                           &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_CONTOURS);
    return baker->validates ? qg_outlines_validate(&s->outlines, &w->error) : QG_OK;
}

/* A hole in a solid's shell lets the sky into a little of the floor inside. That does not open the
 * solid if it is at most this many cells, and this fraction of a piece. */
enum { CRACK_CELLS = 256, CRACK_DIVISOR = 8 };

/* Returns a key for each enclosure, with entry -1 for the open sky. Those that reach another tile,
 * and so may yet prove open, come before those that are known to be solid. An open one gets
 * QG_NONE. Returns NULL if all are open, or if memory runs out. */
static const uint32_t *rank_enclosures(const qg_enclosures *all, qg_arena *scratch) {
    const uint8_t *verdicts = qg_judge_enclosures(all, scratch);
    uint32_t *keys = QG_NONES(scratch, all->count + 1);
    if (scratch->failed) return NULL;
    keys++;
    bool may_seal = false;
    for (uint32_t c = 0; c < all->count; c++) {
        if (verdicts[c] == QG_ENCLOSURE_OPEN) continue;
        keys[c] = verdicts[c] == QG_ENCLOSURE_SOLID ? all->count + c : c;
        may_seal = true;
    }
    return may_seal ? keys : NULL;
}

static void add_cover(piece_cover *whole, piece_cover part) {
    whole->cells += part.cells;
    whole->covered_cells += part.covered_cells;
    if (part.enclosure < whole->enclosure) whole->enclosure = part.enclosure;
}

static piece_cover *make_covers(uint32_t count, qg_arena *scratch) {
    piece_cover *covers = QG_NEW(scratch, piece_cover, count);
    for (uint32_t i = 0; covers && i < count; i++) covers[i] = (piece_cover){0, 0, QG_NONE};
    return covers;
}

/* Finds the cover of each region, by walking east from its west side. It stops as soon as more than
 * a crack is open, which in most regions is soon. Returns false if memory runs out. */
static bool cover_regions(stages *s, qg_arena *scratch) {
    const uint32_t *keys = rank_enclosures(&s->enclosure_map.enclosures, scratch);
    piece_cover *covers = s->covers = keys ? make_covers(s->regions.count, scratch) : NULL;
    if (!covers) return !scratch->failed;
    const uint32_t *label = s->regions.label, *enclosure_of = s->enclosure_map.enclosure_of;
    for (uint32_t i = 0; i < s->regions.boundary_cells.count; i++) {
        uint32_t cell = s->regions.boundary_cells.items[i];
        const uint32_t region = label[cell];
        piece_cover cover = covers[region];
        if (cover.cells - cover.covered_cells > CRACK_CELLS ||
            qg_region_beside(&s->floor, &s->regions, cell, QG_WEST) == region)
            continue;
        for (; label[qg_slot(cell)] == region; cell = qg_neighbour(&s->floor, cell, QG_EAST)) {
            const uint32_t key = keys[qg_slot(enclosure_of[cell])];
            add_cover(&cover, (piece_cover){1, key != QG_NONE, key});
        }
        covers[region] = cover;
    }
    return true;
}

/* Returns true if no more than a crack is open. */
static bool is_covered(piece_cover cover) {
    const uint32_t open_cells = cover.cells - cover.covered_cells;
    return open_cells <= CRACK_CELLS && CRACK_DIVISOR * open_cells < cover.cells;
}

/* Returns true if a region is sure to be sealed or pruned, whatever other tiles hold or become: it
 * joins nothing, and is in a solid of this tile or is too small. */
static bool is_sure_to_be_masked(const stages *s, uint32_t region, double least_area2) {
    const qg_outlines *outlines = &s->outlines;
    for (uint32_t v = outlines->first[region]; v < outlines->first[region + 1]; v++)
        if (outlines->vertices[v].across != QG_OPEN_EDGE) return false;
    if (s->covers && is_covered(s->covers[region]) &&
        s->covers[region].enclosure >= s->enclosure_map.enclosures.count)
        return true;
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
    if (!qg_heights_build(&s->floor, &s->regions, &baker->config, &s->polygons, &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_HEIGHTS);
    if (!cover_regions(s, &w->scratch)) return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_CHAMBERS);
    /* No query ever asks what is beyond a masked polygon. */
    const bool *is_masked = find_masked_polygons(s, &baker->settings, &w->scratch);
    if (!is_masked || !qg_edge_gaps_measure(&s->floor, &baker->settings, &baker->config, is_masked,
                                            &s->polygons.draft, &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_POLYGONS);
    if (!baker->validates) return QG_OK;
    status = qg_polygons_validate(&s->polygons, &s->outlines, &w->error);
    return status == QG_OK ? qg_safety_validate(&s->polygons.draft, &s->floor, &baker->config,
                                                &w->scratch, &w->error)
                           : status;
}

/* Finds the enclosure with which each piece is to be judged, and leaves QG_NONE if more than a
 * crack of it is open. Returns false if memory runs out. */
static bool find_piece_enclosures(const stages *s, const qg_tile *tile, uint32_t *of_piece,
                                  qg_arena *scratch) {
    if (!s->covers) return true;
    piece_cover *covers = make_covers(tile->piece_count, scratch);
    uint32_t *last_region = QG_NONES(scratch, tile->piece_count);
    if (scratch->failed) return false;
    /* A region counts once for each piece that it has a part in. */
    for (uint32_t p = 0; p < tile->polygon_count; p++) {
        const uint32_t piece = tile->piece[p], region = s->polygons.region[p];
        if (last_region[piece] != region) add_cover(&covers[piece], s->covers[region]);
        last_region[piece] = region;
    }
    for (uint32_t piece = 0; piece < tile->piece_count; piece++)
        if (is_covered(covers[piece]))
            of_piece[piece] = covers[piece].enclosure % s->enclosure_map.enclosures.count;
    return true;
}

/* Stores the tile's enclosures with it, followed by the `given` sections. */
static bool attach_optional_sections(const stages *s, qg_bytes given, qg_tile *tile,
                                     qg_arena *scratch) {
    qg_byte_writer optional_sections = {.arena = scratch};
    if (s->enclosure_map.enclosures.count > 0) {
        uint32_t *of_piece = QG_NONES(scratch, tile->piece_count);
        if (!of_piece || !find_piece_enclosures(s, tile, of_piece, scratch)) return false;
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
    const qg_arena_mark mark = qg_arena_get_mark(&w->scratch);
    stages s = {.tile_input = *tile_input, .spans = *spans};
    qg_status status = make_floor(baker, w, &s);
    if (status == QG_OK) status = make_outlines(baker, w, &s);
    if (status == QG_OK) status = make_polygons(baker, w, &s);
    if (status != QG_OK) return status;
    /* Copy the draft out of the scratch arena, into memory that the tile owns. */
    result->tile = qg_tile_create(&s.polygons.draft, &w->arena.allocator);
    qg_end_stage(w, QG_STAGE_POLYGONS);
    if (!result->tile ||
        !attach_optional_sections(&s, optional_sections, result->tile, &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    result->column_count = count_columns(&s);
    qg_arena_rewind(&w->scratch, mark);
    qg_end_stage(w, QG_STAGE_CHAMBERS);
    return QG_OK;
}

qg_status qg_solid_columns_pass(const qg_baker *baker, const qg_tile_input *tile_input,
                                const qg_spans *spans, qg_bounds wanted, qg_tile_result *result,
                                qg_worker *w) {
    const qg_solids solids = {tile_input, spans, result->tile, wanted, baker->validates};
    qg_arena_reset(&w->scratch);
    if (!qg_solid_columns_build(&solids, &baker->config, &result->solid_columns, &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_LINKS);
    return QG_OK;
}
