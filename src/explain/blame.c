/* blame.c: from a voxel back to the triangle or volume that made it. Spans forget where they came
 * from, so the faces near the cell are rasterized again, one at a time. */
#include "explain/inquiry.h"

/* False if the tile at (x, z) holds no geometry, or on a failure. */
static bool gather_tile(qg_inquiry *q, int32_t x, int32_t z, qg_scenery *scene) {
    if (q->status != QG_OK) return false;
    q->status = qg_level_gather(&q->job.level, x, z, &q->job.measures, scene, &q->arena, &q->error);
    return q->status == QG_OK && !qg_scene_is_empty(scene);
}

bool qg_inquiry_spans(qg_inquiry *q, int32_t x, int32_t z, qg_scenery *scene, qg_spans *spans) {
    return gather_tile(q, x, z, scene) &&
           qg_rasterize(scene, &q->job.measures, 0, spans, &q->arena, &q->scratch);
}

/* The search for the shares of one cell. */
typedef struct census {
    qg_inquiry *q;
    int32_t x, z;
    qg_scenery tile;
    qg_share_list shares;
} census;

static void count_face(census *c, qg_face face, uint32_t triangle) {
    qg_inquiry *q = c->q;
    qg_measures one_cell = q->job.measures;
    one_cell.width = 1;
    const qg_scenery scene = {
        .x = c->x, .z = c->z, .face_count = 1, .faces = &face, .surfaces = c->tile.surfaces};
    const qg_arena_mark mark = qg_arena_here(&q->arena);
    qg_spans spans;
    if (!qg_rasterize(&scene, &one_cell, 0, &spans, &q->arena, &q->scratch)) return;
    const qg_extent solid = spans.count ? (qg_extent){spans.low[0], spans.high[0]} : QG_STACK_END;
    qg_arena_rewind(&q->arena, mark);
    if (solid.low != QG_SKY)
        (void)QG_APPEND(&q->arena, &c->shares,
                        (qg_share){triangle, solid.low, solid.high, qg_face_normal(&face),
                                   c->tile.surfaces[face.surface].rules});
}

static void count_triangles(census *c) {
    const qg_level *level = &c->q->job.level;
    const uint32_t tile = qg_level_tile_at(level, c->tile.tile_x, c->tile.tile_z);
    if (tile == QG_NONE) return;
    const qg_index_list triangles = qg_level_triangles(level, tile, &c->q->arena);
    for (uint32_t i = 0; i < triangles.count; i++)
        count_face(c, qg_level_face(level, triangles.items[i]), triangles.items[i]);
}

qg_share_list qg_shares_of_cell(qg_inquiry *q, int32_t x, int32_t z) {
    census c = {.q = q, .x = x, .z = z};
    if (!gather_tile(q, x >> QG_TILE_BITS, z >> QG_TILE_BITS, &c.tile)) return c.shares;
    count_triangles(&c);
    return c.shares;
}

void qg_blame_triangle(qg_inquiry *q, int32_t x, int32_t z, int32_t low, int32_t high, int32_t y) {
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

bool qg_blame_volume(qg_inquiry *q, int32_t x, int32_t z, int32_t low, int32_t high,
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
