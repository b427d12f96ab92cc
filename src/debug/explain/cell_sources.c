/* cell_sources.c: finds the triangle or volume that is responsible for a voxel. Spans do not
 * record where they came from, so the faces near the cell are rasterized again, one at a time. */
#include "debug/explain/explain_context.h"

#include "baker/terrain/terrain.h"

/* False if the tile at (x, z) holds no geometry, or on a failure. */
static bool gather_tile(qg_explain_context *context, int32_t x, int32_t z,
                        qg_tile_input *tile_input) {
    if (context->status != QG_OK) return false;
    context->status = qg_level_gather(&context->job.level, x, z, &context->job.config, tile_input,
                                      &context->arena, &context->error);
    return context->status == QG_OK && !qg_tile_input_is_empty(tile_input);
}

bool qg_explain_spans(qg_explain_context *context, int32_t x, int32_t z, qg_tile_input *tile_input,
                      qg_spans *spans) {
    return gather_tile(context, x, z, tile_input) &&
           qg_rasterize(tile_input, &context->job.config, 0, spans, &context->arena,
                        &context->scratch);
}

/* The state of the search for one cell's sources. */
typedef struct source_search {
    qg_explain_context *context;
    int32_t x, z;
    qg_tile_input tile;
    qg_cell_source_list sources;
} source_search;

/* Rasterizes `one`, a tile input that holds a single face or obstacle. If that reaches the cell,
 * adds `source` with the heights that it fills. */
static void add_source(source_search *c, qg_tile_input one, qg_cell_source source) {
    qg_explain_context *context = c->context;
    /* A grid that is one cell wide makes the rasterizer do only the cell in question. */
    qg_bake_config one_cell = context->job.config;
    one_cell.width = 1;
    one.x = c->x;
    one.z = c->z;
    const qg_arena_mark mark = qg_arena_get_mark(&context->arena);
    qg_spans spans;
    if (!qg_rasterize(&one, &one_cell, 0, &spans, &context->arena, &context->scratch)) return;
    /* Copy the heights out before the rewind frees the spans. */
    source.low = spans.count ? spans.low[0] : QG_HEIGHT_LIMIT;
    source.high = spans.count ? spans.high[0] : QG_HEIGHT_LIMIT;
    qg_arena_rewind(&context->arena, mark);
    if (source.low != QG_HEIGHT_LIMIT) (void)QG_APPEND(&context->arena, &c->sources, source);
}

static void add_face(source_search *c, qg_face face, uint32_t triangle) {
    add_source(c, (qg_tile_input){.face_count = 1, .faces = &face, .surfaces = c->tile.surfaces},
               (qg_cell_source){triangle, 0, 0, qg_face_normal(&face),
                                c->tile.surfaces[face.surface].rules});
}

static void add_triangles(source_search *c) {
    const qg_level *level = &c->context->job.level;
    const uint32_t tile = qg_level_tile_at(level, c->tile.tile_x, c->tile.tile_z);
    if (tile == QG_NONE) return;
    const qg_index_list triangles = qg_level_triangles(level, tile, &c->context->arena);
    for (uint32_t i = 0; i < triangles.count; i++)
        add_face(c, qg_level_face(level, triangles.items[i]), triangles.items[i]);
}

/* Adds the faces of heightmaps and voxels, and those from the input's callback. None of them has
 * an index to report. */
static void add_other_faces(source_search *c) {
    const qg_tile_input *tile = &c->tile;
    for (uint32_t i = 0; c->context->job.level.input.read_triangles && i < tile->face_count; i++)
        add_face(c, tile->faces[i], QG_NONE);
    const qg_fixed low = {c->x * QG_SUBCELLS, -QG_MAX_HEIGHT_UNIT, c->z * QG_SUBCELLS},
                   high = {low.x + QG_SUBCELLS, QG_MAX_HEIGHT_UNIT, low.z + QG_SUBCELLS};
    qg_face_list faces = {0};
    if (!tile->more_faces || !tile->more_faces(tile->source, low, high, &faces, &c->context->arena))
        return;
    for (uint32_t i = 0; i < faces.count; i++) add_face(c, faces.items[i], QG_NONE);
}

/* Adds each obstacle by itself. Its top is flat, so its normal points straight up. */
static void add_obstacles(source_search *c) {
    qg_explain_context *context = c->context;
    const qg_prisms all = qg_terrain_obstacles(&c->tile);
    for (uint32_t i = 0; i < all.count && context->status == QG_OK; i++) {
        /* Make a terrain of just this obstacle, so that it takes the bake's own route to spans. */
        const qg_terrain alone = {.obstacles = {all.items + i, 1}};
        qg_tile_input one = {.tile_x = c->tile.tile_x,
                             .tile_z = c->tile.tile_z,
                             .x = c->tile.x,
                             .z = c->tile.z,
                             .surfaces = context->job.level.surfaces,
                             .surface_count = context->job.level.surface_count};
        context->status =
            qg_terrain_gather(&alone, &context->job.config, &one, &context->arena, &context->error);
        if (context->status == QG_OK)
            add_source(c, one,
                       (qg_cell_source){QG_NONE, 0, 0, {0, 1, 0}, all.items[i].surface.rules});
    }
}

qg_cell_source_list qg_find_cell_sources(qg_explain_context *context, int32_t x, int32_t z) {
    source_search c = {.context = context, .x = x, .z = z};
    if (!gather_tile(context, x >> QG_TILE_BITS, z >> QG_TILE_BITS, &c.tile)) return c.sources;
    add_triangles(&c);
    add_other_faces(&c);
    add_obstacles(&c);
    return c.sources;
}

void qg_report_triangle(qg_explain_context *context, int32_t x, int32_t z, int32_t low,
                        int32_t high, int32_t y) {
    const qg_cell_source_list sources = qg_find_cell_sources(context, x, z);
    int32_t nearest = INT32_MAX;
    for (uint32_t i = 0; i < sources.count; i++) {
        const qg_cell_source source = sources.items[i];
        /* The distance is 0 if `y` is within the source's heights. */
        const int32_t distance = qg_max(qg_max(source.low - y, y - source.high), 0);
        if (source.high < low || source.low > high || distance >= nearest) continue;
        nearest = distance;
        context->answer.triangle = (int32_t)source.triangle;
    }
}

bool qg_report_volume(qg_explain_context *context, int32_t x, int32_t z, int32_t low, int32_t high,
                      uint8_t rules) {
    for (size_t i = context->job.level.input.volume_count; i-- > 0;) {
        const qg_prism *prism = &context->job.level.prisms[i];
        if (!(prism->surface.rules & rules) || prism->high.y < low || prism->low.y > high ||
            !qg_prism_touches(prism, x, z))
            continue;
        context->answer.volume = (int32_t)i;
        return true;
    }
    return false;
}
