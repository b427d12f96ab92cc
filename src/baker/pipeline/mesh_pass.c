/* mesh_pass.c: runs the stages of pass 1 on one tile: spans, floor, enclosures, regions,
 * contours, polygons and heights. Each stage reads the results of those before it, and is
 * validated if the caller asked for that. The stages work in the scratch arena, reusing the
 * memory of the raster buffer. */
#include "baker/pipeline/passes.h"

#include "baker/pipeline/summary.h"
#include "baker/polygon/edge_gaps.h"
#include "baker/polygon/polygons.h"
#include "baker/region/distance_field.h"
#include "base/error.h"
#include "base/sort.h"

typedef struct stages {
    qg_tile_input tile_input;
    qg_spans spans;
    qg_floor floor;
    qg_enclosure_map enclosure_map;
    qg_regions regions;
    qg_outlines outlines;
    qg_polygons polygons;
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
    if (!qg_enclosures_find(&s->tile_input, &s->floor, &baker->config, baker->validates,
                            &s->enclosure_map, &w->arena, &w->scratch))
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
    if (!qg_outlines_build(&s->floor, &s->regions, &baker->config, &s->outlines, &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_CONTOURS);
    return baker->validates ? qg_outlines_validate(&s->outlines, &w->error) : QG_OK;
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
    if (!qg_edge_gaps_measure(&s->floor, &baker->settings, &baker->config, &s->polygons.draft,
                              &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_POLYGONS);
    if (!baker->validates) return QG_OK;
    status = qg_polygons_validate(&s->polygons, &s->outlines, &w->error);
    return status == QG_OK ? qg_safety_validate(&s->polygons.draft, &s->floor, &baker->config,
                                                &w->scratch, &w->error)
                           : status;
}

/* A hole in a solid's shell lets the sky into a little of the floor inside. That does not open the
 * solid if it is at most this many cells, and this fraction of a piece. */
enum { CRACK_CELLS = 256, CRACK_DIVISOR = 8 };

typedef struct piece_cover {
    uint32_t cells, covered_cells; /* the latter are in enclosures that may be solid */
    uint32_t enclosure;            /* the least key of those enclosures */
} piece_cover;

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

/* Adds each cell to the cover of its region. */
static void cover_regions(const stages *s, const uint32_t *keys, piece_cover *covers) {
    const uint32_t *label = s->regions.label, *enclosure_of = s->enclosure_map.enclosure_of;
    for (int32_t z = 0; z < QG_TILE_CELLS; z++)
        for (qg_cell_row row = qg_tile_row(&s->floor, z); row.first < row.end; row.first++) {
            const uint32_t region = label[row.first];
            if (region == QG_NONE) continue;
            const uint32_t key = keys[qg_slot(enclosure_of[row.first])];
            if (key == QG_NONE)
                covers[region].cells++;
            else
                add_cover(&covers[region], (piece_cover){1, 1, key});
        }
}

/* Finds the enclosure with which each piece is to be judged, and leaves QG_NONE if more than a
 * crack of it is open. Returns false if memory runs out. */
static bool find_piece_enclosures(const stages *s, const qg_tile *tile, uint32_t *of_piece,
                                  qg_arena *scratch) {
    const uint32_t *keys = rank_enclosures(&s->enclosure_map.enclosures, scratch);
    if (!keys) return !scratch->failed;
    const uint32_t count = tile->piece_count + s->regions.count;
    piece_cover *covers = QG_NEW(scratch, piece_cover, count);
    if (!covers) return false;
    for (uint32_t i = 0; i < count; i++) covers[i] = (piece_cover){0, 0, QG_NONE};
    piece_cover *of_region = covers + tile->piece_count;
    cover_regions(s, keys, of_region);
    for (uint32_t p = 0; p < tile->polygon_count; p++) {
        piece_cover *region = &of_region[s->polygons.region[p]];
        add_cover(&covers[tile->piece[p]], *region);
        region->cells = region->covered_cells = 0; /* A region counts once. */
    }
    for (uint32_t piece = 0; piece < tile->piece_count; piece++) {
        const uint32_t open_cells = covers[piece].cells - covers[piece].covered_cells;
        if (open_cells <= CRACK_CELLS && CRACK_DIVISOR * open_cells < covers[piece].cells)
            of_piece[piece] = covers[piece].enclosure % s->enclosure_map.enclosures.count;
    }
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
