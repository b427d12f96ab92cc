/* tiles.c: a bake keeps none of its early stages, so to draw them we run them again, on each tile
 * that the drawing's box touches. */
#include "baker/pipeline/job.h"
#include "baker/region/distance_field.h"
#include "base/error.h"
#include "debug/stages/stage_drawing.h"
#include "qinggong/explain.h"

static qg_status run_stages(const qg_baker *baker, const qg_tile_input *scene, qg_stage_drawing *e,
                            qg_worker *w) {
    const qg_bake_config *config = &baker->config;
    qg_status status = qg_spans_pass(baker, scene, &e->spans, w);
    if (status == QG_OK)
        status = qg_floor_build(scene, &e->spans, config, &e->floor, &w->arena, &w->error);
    if (status != QG_OK) return status;
    e->depths = qg_distance_field(&e->floor, &w->arena);
    return e->depths && qg_regions_build(&e->floor, &e->regions, &w->arena) &&
                   qg_outlines_build(&e->floor, &e->regions, config, &e->outlines, &w->arena)
               ? QG_OK
               : QG_OUT_OF_MEMORY(&w->error);
}

static qg_status draw_tile(const qg_job *job, const qg_baker *baker, uint32_t tile, qg_pen *pen,
                           qg_worker *w) {
    qg_stage_drawing e = {.pen = pen,
                          .scale = job->config.scale,
                          .x = qg_address_x(job->level.places[tile]) * QG_TILE_CELLS,
                          .z = qg_address_z(job->level.places[tile]) * QG_TILE_CELLS};
    const qg_vec3 box[2] = {
        qg_stage_drawing_point(&e, 0, -QG_HEIGHT_LIMIT, 0),
        qg_stage_drawing_point(&e, QG_TILE_CELLS, QG_HEIGHT_LIMIT, QG_TILE_CELLS)};
    if (!qg_pen_reaches(pen, box, 2)) return QG_OK;
    qg_worker_begin(w);
    qg_tile_input scene;
    qg_status status = qg_level_gather(&job->level, e.x / QG_TILE_CELLS, e.z / QG_TILE_CELLS,
                                       &job->config, &scene, &w->arena, &w->error);
    if (status != QG_OK || qg_scene_is_empty(&scene)) return status;
    status = run_stages(baker, &scene, &e, w);
    if (status != QG_OK) return status;
    qg_draw_cells(&e);
    if (pen->drawing.layers & QG_DRAW_OUTLINES) qg_draw_outlines(&e);
    return qg_pen_finish(pen, &w->error);
}

static qg_status draw_tiles(qg_job *job, const qg_input *input, qg_pen *pen, qg_error *err) {
    const qg_baker baker = qg_baker_make(&job->settings, job->pool.options.flags);
    qg_worker w = qg_worker_make(&job->memory.allocator);
    qg_status status = qg_level_read(input, &job->config, &job->level, &job->memory, &w.error);
    if (status == QG_OK) status = qg_level_bin(&job->level, &job->config, &job->memory, &w.error);
    for (uint32_t tile = 0; status == QG_OK && tile < job->level.tile_count; tile++)
        status = draw_tile(job, &baker, tile, pen, &w);
    if (status != QG_OK && err) *err = w.error;
    qg_worker_release(&w);
    return status;
}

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
    qg_pen pen;
    qg_job job;
    qg_status status = qg_pen_start(&pen, drawing, err);
    if (status == QG_OK) status = qg_job_start(&job, settings, options, err);
    if (status != QG_OK) return status;
    if (pen.drawing.layers & ~(uint32_t)QG_WORLD_LAYERS)
        status = draw_tiles(&job, input, &pen, err);
    qg_job_release(&job);
    if (status == QG_OK && pen.drawing.layers & QG_WORLD_LAYERS)
        status = draw_mesh(input, settings, options, pen.drawing, err);
    return status;
}
