/* mesh_pass.c: one tile, from triangles to polygons. Each stage reads the results of those before.
 */
#include "bake/job.h"

#include "base/error.h"
#include "polygon/polygons.h"

typedef struct stages {
    qg_scenery scene;
    qg_spans spans;
    qg_floor floor;
    qg_chambers chambers;
    uint32_t *chamber_of; /* by cell */
    qg_regions regions;
    qg_outlines outlines;
    qg_polygons polygons;
} stages;

static qg_status make_voxels(const qg_job *job, uint32_t tile, qg_worker *w, stages *s) {
    const qg_measures *m = &job->measures;
    if (!qg_level_scene(&job->level, tile, m, &s->scene, &w->arena))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_BIN);
    if (!qg_rasterize(&s->scene, m, 0, &s->spans, &w->arena, &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_RASTERIZE);
    qg_status status = qg_validates(job) ? qg_spans_validate(&s->spans, m, &w->error) : QG_OK;
    if (status == QG_OK)
        status = qg_floor_build(&s->scene, &s->spans, m, &s->floor, &w->arena, &w->error);
    if (status == QG_OK && qg_validates(job)) status = qg_floor_validate(&s->floor, m, &w->error);
    qg_end_stage(w, QG_STAGE_FLOOR);
    if (status == QG_OK && m->seal &&
        !qg_chambers_find(&s->scene, &s->floor, m, &s->chambers, &s->chamber_of, &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_CHAMBERS);
    return status;
}

static qg_status make_outlines(const qg_job *job, qg_worker *w, stages *s) {
    if (!qg_regions_build(&s->floor, &s->regions, &w->arena)) return QG_OUT_OF_MEMORY(&w->error);
    const qg_status status =
        qg_validates(job) ? qg_regions_validate(&s->floor, &s->regions, &w->error) : QG_OK;
    qg_end_stage(w, QG_STAGE_REGIONS);
    if (status != QG_OK) return status;
    if (!qg_outlines_build(&s->floor, &s->regions, &job->measures, &s->outlines, &w->arena))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_CONTOURS);
    return qg_validates(job) ? qg_outlines_validate(&s->outlines, &w->error) : QG_OK;
}

static qg_status make_polygons(const qg_job *job, qg_worker *w, stages *s) {
    s->polygons.draft = (qg_tile){.x = s->scene.tile_x, .z = s->scene.tile_z};
    qg_status status =
        qg_polygons_build(&s->floor, &s->regions, &s->outlines, &s->polygons, &w->arena, &w->error);
    qg_end_stage(w, QG_STAGE_POLYGONS);
    if (status != QG_OK) return status;
    if (!qg_heights_build(&s->floor, &s->regions, &s->polygons, &w->arena))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_HEIGHTS);
    if (!qg_validates(job)) return QG_OK;
    status = qg_polygons_validate(&s->polygons, &s->outlines, &w->error);
    return status == QG_OK
               ? qg_safety_validate(&s->polygons.draft, &s->floor, &job->measures, &w->error)
               : status;
}

/* A walk never leaves its chamber but for the open sky, so a piece that is all roofed has just one.
 */
static void find_piece_chambers(const stages *s, const qg_tile *tile, uint32_t *of_region,
                                uint32_t *of_piece) {
    for (uint32_t cell = 0; cell < s->spans.count; cell++) {
        const uint32_t region = s->regions.label[cell];
        if (region != QG_NONE && s->chamber_of[cell] > of_region[region])
            of_region[region] = s->chamber_of[cell];
    }
    for (uint32_t p = 0; p < tile->polygon_count; p++)
        if (of_region[s->polygons.region[p]] > of_piece[tile->piece[p]])
            of_piece[tile->piece[p]] = of_region[s->polygons.region[p]];
}

static bool summarize(const stages *s, const qg_tile *tile, qg_summary *out, qg_arena *scratch) {
    for (int32_t z = 0; z < QG_TILE_CELLS; z++) {
        const uint32_t *row = s->spans.first + qg_tile_column(&s->floor, 0, z);
        for (int32_t x = 0; x < QG_TILE_CELLS; x++) out->columns += row[x] != row[x + 1];
    }
    if (s->chambers.count == 0) return true;
    out->chambers = s->chambers;
    out->chambers.chambers =
        QG_COPY(&out->memory, qg_chamber, s->chambers.chambers, s->chambers.count);
    for (int side = 0; side < 4; side++)
        out->chambers.contacts[side].items =
            QG_COPY(&out->memory, qg_contact, s->chambers.contacts[side].items,
                    s->chambers.contacts[side].count);
    out->chamber_of = QG_ZEROS(&out->memory, uint32_t, tile ? tile->piece_count : 0);
    uint32_t *of_region = QG_ZEROS(scratch, uint32_t, s->regions.count);
    if (out->memory.failed || !of_region) return false;
    if (tile) find_piece_chambers(s, tile, of_region, out->chamber_of);
    return true;
}

qg_status qg_mesh_pass(const qg_job *job, uint32_t index, qg_worker *w) {
    qg_plot *plot = &job->plots[index];
    stages s = {0};
    qg_status status = make_voxels(job, index, w, &s);
    if (status == QG_OK) status = make_outlines(job, w, &s);
    if (status == QG_OK) status = make_polygons(job, w, &s);
    if (status != QG_OK) return status;
    if (s.polygons.draft.polygon_count > 0) {
        plot->tile = qg_tile_create(&s.polygons.draft, job->options.allocator);
        if (!plot->tile) return QG_OUT_OF_MEMORY(&w->error);
    }
    qg_end_stage(w, QG_STAGE_POLYGONS);
    if (!summarize(&s, plot->tile, &plot->summary, &w->scratch)) return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_CHAMBERS);
    qg_arena_reset(&w->scratch);
    if (qg_wants_links(job) &&
        !qg_air_build(&s.scene, &s.spans, &job->measures, &plot->air, &w->arena, &w->scratch))
        return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_LINKS);
    return QG_OK;
}
