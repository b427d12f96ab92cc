/* draw_bake.c: draws the intermediate stages of a bake. A bake keeps none of them, so they are run
 * again on each tile that the drawing's box touches. Spans are drawn as boxes, the cells on top of
 * them as squares coloured by what a stage made of each, and outlines as lines. A tile's margin is
 * left out, so that the tiles of a level fit together. */
#include "baker/contour/outlines.h"
#include "baker/pipeline/job.h"
#include "baker/region/distance_field.h"
#include "base/error.h"
#include "debug/draw/primitive_sink.h"
#include "qinggong/explain.h"

/* The results of one tile's stages, and the sink to draw them to. */
typedef struct stage_drawing {
    qg_primitive_sink *sink;
    qg_scale scale;
    int32_t x, z; /* the tile's origin, in cells */
    qg_spans spans;
    qg_floor floor;
    qg_regions regions;
    const uint8_t *distances; /* by cell */
    qg_outlines outlines;
} stage_drawing;

/* Returns a point of the tile in metres. `x` and `z` are in fine cells, and `y` in height units. */
static inline qg_vec3 grid_point(const stage_drawing *stages, int32_t x, int32_t y, int32_t z) {
    return qg_point_to_metres(stages->scale, (qg_point){stages->x + (double)x / QG_FINE,
                                                        y * stages->scale.height_unit,
                                                        stages->z + (double)z / QG_FINE});
}

typedef struct cell_ref {
    int32_t x, z, size; /* fine cells: a whole cell, or one of its fine cells */
    uint32_t column, cell;
} cell_ref;

/* The side of a cell that faces a direction, with the cell on its left. */
static void side_of(const stage_drawing *stages, cell_ref at, int direction, int32_t y,
                    qg_vec3 ends[2]) {
    /* The corners in order round the cell. The first is repeated, so that side `d` runs from
     * corner `d` to the next. */
    static const int32_t corner_x[] = {1, 1, 0, 0, 1}, corner_z[] = {1, 0, 0, 1, 1};
    for (int i = 0; i < 2; i++)
        ends[i] = grid_point(stages, at.x + corner_x[direction + i] * at.size, y,
                             at.z + corner_z[direction + i] * at.size);
}

static void draw_square(const stage_drawing *stages, cell_ref at, int32_t y, qg_feature feature,
                        uint32_t value) {
    qg_vec3 corners[4];
    side_of(stages, at, QG_EAST, y, corners);
    side_of(stages, at, QG_WEST, y, corners + 2);
    qg_emit_face(stages->sink, feature, value, corners, 4);
}

static bool is_covered(const qg_spans *spans, uint32_t span, uint32_t column) {
    for (uint32_t s = spans->first[column]; s < spans->first[column + 1]; s++)
        if (spans->low[s] <= spans->low[span] && spans->high[s] >= spans->high[span]) return true;
    return false;
}

/* Draws a span as a box, without the sides that the next column hides. A span with no thickness
 * gets only a top. */
static void draw_span(const stage_drawing *stages, cell_ref at) {
    const int32_t low = stages->spans.low[at.cell], high = stages->spans.high[at.cell];
    const bool level = stages->floor.cell_class[at.cell] != QG_STEEP;
    draw_square(stages, at, high, level ? QG_FEATURE_LEVEL_TOP : QG_FEATURE_SOLID, 0);
    if (low == high) return;
    qg_vec3 bottom[4];
    for (int d = 0; d < 4; d++) {
        qg_vec3 foot[2], top[2];
        side_of(stages, at, d, low, foot);
        side_of(stages, at, d, high, top);
        /* The bottom faces down, so its corners go in the opposite order. */
        bottom[3 - d] = foot[0];
        if (!is_covered(&stages->spans, at.cell, qg_column_beside(&stages->spans, at.column, d)))
            qg_emit_face(stages->sink, QG_FEATURE_SOLID, 0,
                         (qg_vec3[]){foot[0], foot[1], top[1], top[0]}, 4);
    }
    qg_emit_face(stages->sink, QG_FEATURE_SOLID, 0, bottom, 4);
}

static uint8_t class_of(const qg_floor *floor, cell_ref at) {
    if (!qg_is_refined(floor, at.cell)) return floor->cell_class[at.cell];
    const uint32_t bit = qg_fine_bit(at.x, at.z);
    return qg_kept_mask(floor, at.cell) & bit   ? QG_KEPT
           : qg_safe_mask(floor, at.cell) & bit ? QG_MARGIN
                                                : QG_UNSAFE;
}

/* Draws the top of a span, coloured by whether it was kept as floor, or by why it was not. */
static void draw_cell_class(const stage_drawing *stages, cell_ref at) {
    static const qg_feature feature_of_class[] = {[QG_KEPT] = QG_FEATURE_KEPT,
                                                  [QG_MARGIN] = QG_FEATURE_MARGIN,
                                                  [QG_UNSAFE] = QG_FEATURE_UNSAFE,
                                                  [QG_STEEP] = QG_FEATURE_STEEP,
                                                  [QG_UNWALKABLE] = QG_FEATURE_NOT_WALKABLE};
    const uint8_t cell_class = class_of(&stages->floor, at);
    const int32_t y =
        cell_class == QG_STEEP ? stages->spans.high[at.cell] : stages->floor.ground[at.cell];
    draw_square(stages, at, y, feature_of_class[cell_class], 0);
}

/* A region's raw outline is every side of its cells that has no cell of its own beyond. */
static void draw_raw_outline(const stage_drawing *stages, cell_ref at) {
    for (int d = 0; d < 4; d++) {
        const bool leaves = at.size > 1 || qg_fine_bit(at.x, at.z) & qg_fine_side(d);
        const cell_ref next = {at.x + qg_step_x(d) * at.size, at.z + qg_step_z(d) * at.size,
                               at.size, 0,
                               leaves ? qg_neighbour(&stages->floor, at.cell, d) : at.cell};
        if (qg_is_cell(next.cell) && class_of(&stages->floor, next) == QG_KEPT &&
            stages->regions.label[next.cell] == stages->regions.label[at.cell])
            continue;
        qg_vec3 ends[2];
        side_of(stages, at, d, stages->floor.ground[at.cell], ends);
        qg_emit_line(stages->sink, QG_FEATURE_RAW_OUTLINE, 0, ends, 2);
    }
}

static void draw_floor(const stage_drawing *stages, cell_ref at) {
    const uint32_t layers = stages->sink->drawing.layers;
    if (layers & QG_DRAW_FLOOR) draw_cell_class(stages, at);
    /* The later stages see only the floor that erosion kept. */
    if (class_of(&stages->floor, at) != QG_KEPT) return;
    const int32_t y = stages->floor.ground[at.cell];
    if (layers & QG_DRAW_DISTANCE)
        draw_square(stages, at, y, QG_FEATURE_DISTANCE, stages->distances[at.cell]);
    if (layers & QG_DRAW_REGIONS)
        draw_square(stages, at, y, QG_FEATURE_REGION, stages->regions.label[at.cell]);
    if (layers & QG_DRAW_RAW_OUTLINES) draw_raw_outline(stages, at);
}

/* A cell that is refined, or is beside one, is drawn a fine cell at a time. */
static void draw_cell(const stage_drawing *stages, cell_ref at) {
    const qg_floor *floor = &stages->floor;
    if (stages->sink->drawing.layers & QG_DRAW_SPANS) draw_span(stages, at);
    bool is_fine = qg_is_refined(floor, at.cell);
    for (int d = 0; d < 4; d++) is_fine |= qg_is_refined(floor, qg_neighbour(floor, at.cell, d));
    const int32_t size = is_fine ? 1 : QG_FINE;
    for (int32_t z = at.z; z < at.z + QG_FINE; z += size)
        for (int32_t x = at.x; x < at.x + QG_FINE; x += size)
            draw_floor(stages, (cell_ref){x, z, size, at.column, at.cell});
}

/* Draws the layers that are made of cells, from the spans to the raw outlines. */
static void draw_cells(const stage_drawing *stages) {
    const uint32_t *first = stages->spans.first;
    for (int32_t z = 0; z < QG_TILE_CELLS && !stages->sink->stopped; z++)
        for (int32_t x = 0; x < QG_TILE_CELLS; x++) {
            const uint32_t column = qg_tile_column(&stages->floor, x, z);
            for (uint32_t cell = first[column]; cell < first[column + 1]; cell++)
                draw_cell(stages, (cell_ref){x * QG_FINE, z * QG_FINE, QG_FINE, column, cell});
        }
}

static qg_feature feature_across(uint32_t across) {
    if (across == QG_OPEN_EDGE) return QG_FEATURE_OUTLINE;
    return qg_is_seam(across) ? QG_FEATURE_SEAM : QG_FEATURE_BORDER;
}

/* Draws the simplified outlines and their vertices. Each edge is coloured by what lies across
 * it. */
static void draw_outlines(const stage_drawing *stages) {
    const qg_outlines *outlines = &stages->outlines;
    for (uint32_t v = 0; v < outlines->first[outlines->region_count]; v++) {
        const qg_outline_vertex *from = &outlines->vertices[v],
                                *to = &outlines->vertices[from->next];
        const qg_vec3 ends[2] = {grid_point(stages, from->x, from->y, from->z),
                                 grid_point(stages, to->x, to->y, to->z)};
        qg_emit_line(stages->sink, feature_across(from->across), 0, ends, 2);
        qg_emit_line(stages->sink, QG_FEATURE_VERTEX, 0, ends, 1);
    }
}

static qg_status run_stages(const qg_baker *baker, const qg_tile_input *tile_input,
                            stage_drawing *stages, qg_worker *w) {
    const qg_bake_config *config = &baker->config;
    qg_status status = qg_spans_pass(baker, tile_input, &stages->spans, w);
    if (status == QG_OK)
        status = qg_floor_build(tile_input, &stages->spans, config, &stages->floor, &w->arena,
                                &w->scratch, &w->error);
    if (status != QG_OK) return status;
    if (!qg_floor_refine(&stages->floor, tile_input, config, NULL, &w->arena, &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    stages->distances = qg_distance_field(&stages->floor, &w->arena);
    return stages->distances &&
                   qg_regions_build(&stages->floor, config, &stages->regions, &w->arena,
                                    &w->scratch) &&
                   qg_outlines_build(&stages->floor, &stages->regions, config, &stages->outlines,
                                     &w->arena, &w->scratch)
               ? QG_OK
               : QG_OUT_OF_MEMORY(&w->error);
}

static qg_status draw_tile(const qg_job *job, const qg_baker *baker, uint32_t tile,
                           qg_primitive_sink *sink, qg_worker *w) {
    stage_drawing stages = {.sink = sink,
                            .scale = job->config.scale,
                            .x = qg_address_x(job->level.addresses[tile]) * QG_TILE_CELLS,
                            .z = qg_address_z(job->level.addresses[tile]) * QG_TILE_CELLS};
    /* Skip a tile that the drawing's box misses, before doing any work on it. */
    const qg_vec3 box[2] = {grid_point(&stages, 0, -QG_HEIGHT_LIMIT, 0),
                            grid_point(&stages, QG_TILE_FINE, QG_HEIGHT_LIMIT, QG_TILE_FINE)};
    if (!qg_sink_overlaps(sink, box, 2)) return QG_OK;
    qg_worker_begin(w);
    qg_tile_input tile_input;
    qg_status status =
        qg_level_gather(&job->level, stages.x / QG_TILE_CELLS, stages.z / QG_TILE_CELLS,
                        &job->config, &tile_input, &w->arena, &w->error);
    if (status != QG_OK || qg_tile_input_is_empty(&tile_input)) return status;
    status = run_stages(baker, &tile_input, &stages, w);
    if (status != QG_OK) return status;
    draw_cells(&stages);
    if (sink->drawing.layers & QG_DRAW_OUTLINES) draw_outlines(&stages);
    return qg_sink_finish(sink, &w->error);
}

static qg_status draw_tiles(qg_job *job, const qg_input *input, qg_primitive_sink *sink,
                            qg_error *err) {
    const qg_baker baker = qg_baker_make(&job->settings, job->pool.options.flags);
    qg_worker w = qg_worker_make(&job->memory.allocator);
    qg_status status = qg_level_read(input, &job->config, &job->level, &job->memory, &w.error);
    if (status == QG_OK) status = qg_level_bin(&job->level, &job->config, &job->memory, &w.error);
    for (uint32_t tile = 0; status == QG_OK && tile < job->level.tile_count; tile++)
        status = draw_tile(job, &baker, tile, sink, &w);
    if (status != QG_OK && err) *err = w.error;
    qg_worker_release(&w);
    return status;
}

/* Polygons and links depend on neighbouring tiles, so they are drawn from a whole bake. */
static qg_status draw_mesh(const qg_input *input, const qg_settings *settings,
                           const qg_bake_options *options, qg_drawing drawing, qg_error *err) {
    qg_mesh *mesh = NULL;
    qg_world *world = NULL;
    drawing.layers &= QG_WORLD_LAYERS;
    qg_status status = qg_bake(input, settings, options, &mesh, err);
    if (status == QG_OK) status = qg_world_create(mesh, &world, err);
    if (status == QG_OK) status = qg_draw_world(world, &drawing, err);
    qg_world_destroy(world);
    qg_mesh_destroy(mesh);
    return status;
}

qg_status qg_draw_bake(const qg_input *input, const qg_settings *settings,
                       const qg_bake_options *options, const qg_drawing *drawing, qg_error *err) {
    if (!input) return QG_FAIL(err, QG_ERR_ARGUMENT, "input is NULL");
    qg_primitive_sink sink;
    qg_job job;
    qg_status status = qg_sink_start(&sink, drawing, err);
    if (status == QG_OK) status = qg_job_start(&job, settings, options, err);
    if (status != QG_OK) return status;
    /* The early layers are drawn tile by tile. Only polygons and links need a full bake. */
    if (sink.drawing.layers & ~(uint32_t)QG_WORLD_LAYERS)
        status = draw_tiles(&job, input, &sink, err);
    qg_job_release(&job);
    if (status == QG_OK && sink.drawing.layers & QG_WORLD_LAYERS)
        status = draw_mesh(input, settings, options, sink.drawing, err);
    return status;
}
