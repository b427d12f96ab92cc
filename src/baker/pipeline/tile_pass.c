/* tile_pass.c: a ground is the level without its obstacles, and with its sealing settled. */
#include "baker/pipeline/tile_pass.h"

#include "baker/terrain/terrain.h"
#include "base/error.h"

static qg_status find_enclosure(const qg_bake_config *config, qg_base_geometry *ground,
                                qg_worker *w) {
    const qg_arena_mark mark = qg_arena_here(&w->scratch);
    qg_floor floor;
    qg_enclosure_map found;
    const qg_status status =
        qg_floor_build(&ground->scene, &ground->spans, config, &floor, &w->scratch, &w->error);
    if (status != QG_OK) return status;
    if (!qg_enclosures_find(&ground->scene, &floor, &found, &w->arena) ||
        !qg_base_geometry_set_enclosures(ground, found, &w->arena))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_arena_rewind(&w->scratch, mark);
    qg_end_stage(w, QG_STAGE_CHAMBERS);
    return QG_OK;
}

qg_status qg_base_geometry_pass(const qg_baker *baker, const qg_tile_input *scene,
                                const qg_spans *spans, qg_base_geometry *ground, qg_worker *w) {
    const qg_bake_config *config = &baker->config;
    *ground = (qg_base_geometry){.scene = *scene};
    qg_tile_input *bare = &ground->scene;
    if (!qg_terrain_remove_obstacles(bare, &w->arena)) return QG_OUT_OF_MEMORY(&w->error);
    qg_status status = QG_OK;
    if (spans && qg_terrain_obstacles(scene).count == 0)
        ground->spans = *spans;
    else
        status = qg_spans_pass(baker, bare, &ground->spans, w);
    if (status != QG_OK) return status;
    uint8_t rules = 0;
    for (uint32_t i = 0; i < bare->surface_count; i++) rules |= bare->surfaces[i].rules;
    if (rules & QG_RULE_NO_CLIMB &&
        !qg_rasterize(bare, config, QG_RULE_NO_CLIMB, &ground->slippery, &w->arena, &w->scratch))
        return qg_fail_to_rasterize(w);
    qg_end_stage(w, QG_STAGE_RASTERIZE);
    return config->seal ? find_enclosure(config, ground, w) : QG_OK;
}

static qg_status make_tile_and_air(const qg_baker *baker, const qg_tile_input *scene,
                                   const qg_spans *spans, qg_bytes optional_sections,
                                   qg_tile_result *plot, qg_worker *w) {
    const qg_status status = qg_mesh_pass(baker, scene, spans, optional_sections, plot, w);
    return status == QG_OK && qg_wants_links(baker)
               ? qg_solid_columns_pass(baker, scene, spans, plot, w)
               : status;
}

qg_status qg_obstacle_pass(const qg_baker *baker, const qg_base_geometry *ground,
                           qg_prisms obstacles, bool keeps, qg_tile_result *plot, qg_worker *w) {
    qg_out note = {.arena = &w->arena};
    if (keeps) qg_put_base_geometry(&note, ground, &baker->config);
    qg_tile_input scene;
    qg_spans spans;
    const qg_status status = qg_base_geometry_add_obstacles(
        ground, obstacles, &baker->config, &scene, &spans, &w->arena, &w->scratch, &w->error);
    if (status != QG_OK) return status;
    qg_end_stage(w, QG_STAGE_RASTERIZE);
    return make_tile_and_air(baker, &scene, &spans, qg_bytes_of(&note), plot, w);
}

qg_status qg_tile_pass(const qg_baker *baker, const qg_tile_input *scene, const qg_spans *spans,
                       qg_tile_result *plot, qg_worker *w) {
    const qg_prisms obstacles = qg_terrain_obstacles(scene);
    const bool keeps = qg_keeps_spans(baker);
    if (obstacles.count == 0 && !keeps)
        return make_tile_and_air(baker, scene, spans, (qg_bytes){0}, plot, w);
    qg_base_geometry ground;
    const qg_status status = qg_base_geometry_pass(baker, scene, spans, &ground, w);
    return status == QG_OK ? qg_obstacle_pass(baker, &ground, obstacles, keeps, plot, w) : status;
}
