/* blame.c: from a voxel back to the triangle or volume that made it. Spans forget where they came
 * from, so the faces near the cell are rasterized again, one at a time. */
#include "debug/explain/explain_context.h"

#include "baker/terrain/terrain.h"

/* False if the tile at (x, z) holds no geometry, or on a failure. */
static bool gather_tile(qg_explain_context *q, int32_t x, int32_t z, qg_tile_input *scene) {
    if (q->status != QG_OK) return false;
    q->status = qg_level_gather(&q->job.level, x, z, &q->job.config, scene, &q->arena, &q->error);
    return q->status == QG_OK && !qg_scene_is_empty(scene);
}

bool qg_explain_spans(qg_explain_context *q, int32_t x, int32_t z, qg_tile_input *scene,
                      qg_spans *spans) {
    return gather_tile(q, x, z, scene) &&
           qg_rasterize(scene, &q->job.config, 0, spans, &q->arena, &q->scratch);
}

/* The search for the shares of one cell. */
typedef struct census {
    qg_explain_context *q;
    int32_t x, z;
    qg_tile_input tile;
    qg_share_list shares;
} census;

/* Adds `share`, with the heights that `one`, a tile input of one thing, has in the cell. */
static void count_share(census *c, qg_tile_input one, qg_share share) {
    qg_explain_context *q = c->q;
    qg_bake_config one_cell = q->job.config;
    one_cell.width = 1;
    one.x = c->x;
    one.z = c->z;
    const qg_arena_mark mark = qg_arena_here(&q->arena);
    qg_spans spans;
    if (!qg_rasterize(&one, &one_cell, 0, &spans, &q->arena, &q->scratch)) return;
    share.low = spans.count ? spans.low[0] : QG_HEIGHT_LIMIT;
    share.high = spans.count ? spans.high[0] : QG_HEIGHT_LIMIT;
    qg_arena_rewind(&q->arena, mark);
    if (share.low != QG_HEIGHT_LIMIT) (void)QG_APPEND(&q->arena, &c->shares, share);
}

static void count_face(census *c, qg_face face, uint32_t triangle) {
    count_share(
        c, (qg_tile_input){.face_count = 1, .faces = &face, .surfaces = c->tile.surfaces},
        (qg_share){triangle, 0, 0, qg_face_normal(&face), c->tile.surfaces[face.surface].rules});
}

static void count_triangles(census *c) {
    const qg_level *level = &c->q->job.level;
    const uint32_t tile = qg_level_tile_at(level, c->tile.tile_x, c->tile.tile_z);
    if (tile == QG_NONE) return;
    const qg_index_list triangles = qg_level_triangles(level, tile, &c->q->arena);
    for (uint32_t i = 0; i < triangles.count; i++)
        count_face(c, qg_level_face(level, triangles.items[i]), triangles.items[i]);
}

/* The faces of heightmaps and voxels, and those that the input's callback gave. */
static void count_other_faces(census *c) {
    const qg_tile_input *tile = &c->tile;
    for (uint32_t i = 0; c->q->job.level.input.read_triangles && i < tile->face_count; i++)
        count_face(c, tile->faces[i], QG_NONE);
    const qg_fixed low = {c->x * QG_SUBCELLS, -QG_MAX_HEIGHT_UNIT, c->z * QG_SUBCELLS},
                   high = {low.x + QG_SUBCELLS, QG_MAX_HEIGHT_UNIT, low.z + QG_SUBCELLS};
    qg_face_list faces = {0};
    if (!tile->more_faces || !tile->more_faces(tile->source, low, high, &faces, &c->q->arena))
        return;
    for (uint32_t i = 0; i < faces.count; i++) count_face(c, faces.items[i], QG_NONE);
}

/* An obstacle is flat on top. */
static void count_obstacles(census *c) {
    qg_explain_context *q = c->q;
    const qg_prisms all = qg_terrain_obstacles(&c->tile);
    for (uint32_t i = 0; i < all.count && q->status == QG_OK; i++) {
        const qg_terrain alone = {.obstacles = {all.items + i, 1}};
        qg_tile_input one = {.tile_x = c->tile.tile_x,
                             .tile_z = c->tile.tile_z,
                             .x = c->tile.x,
                             .z = c->tile.z,
                             .surfaces = q->job.level.surfaces,
                             .surface_count = q->job.level.surface_count};
        q->status = qg_terrain_gather(&alone, &q->job.config, &one, &q->arena, &q->error);
        if (q->status == QG_OK)
            count_share(c, one, (qg_share){QG_NONE, 0, 0, {0, 1, 0}, all.items[i].surface.rules});
    }
}

qg_share_list qg_shares_of_cell(qg_explain_context *q, int32_t x, int32_t z) {
    census c = {.q = q, .x = x, .z = z};
    if (!gather_tile(q, x >> QG_TILE_BITS, z >> QG_TILE_BITS, &c.tile)) return c.shares;
    count_triangles(&c);
    count_other_faces(&c);
    count_obstacles(&c);
    return c.shares;
}

void qg_blame_triangle(qg_explain_context *q, int32_t x, int32_t z, int32_t low, int32_t high,
                       int32_t y) {
    const qg_share_list shares = qg_shares_of_cell(q, x, z);
    int32_t nearest = INT32_MAX;
    for (uint32_t i = 0; i < shares.count; i++) {
        const qg_share share = shares.items[i];
        const int32_t distance = qg_max(qg_max(share.low - y, y - share.high), 0);
        if (share.high < low || share.low > high || distance >= nearest) continue;
        nearest = distance;
        q->answer.triangle = (int32_t)share.triangle;
    }
}

bool qg_blame_volume(qg_explain_context *q, int32_t x, int32_t z, int32_t low, int32_t high,
                     uint8_t rules) {
    for (size_t i = q->job.level.input.volume_count; i-- > 0;) {
        const qg_prism *prism = &q->job.level.prisms[i];
        if (!(prism->surface.rules & rules) || prism->high.y < low || prism->low.y > high ||
            !qg_prism_touches(prism, x, z))
            continue;
        q->answer.volume = (int32_t)i;
        return true;
    }
    return false;
}
