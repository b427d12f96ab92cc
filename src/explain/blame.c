/* blame.c: from a voxel back to the triangle or volume that made it. Spans forget where they came
 * from, so the triangles near the cell are rasterized again, one at a time. */
#include "base/sort.h"
#include "explain/inquiry.h"

bool qg_inquiry_spans(qg_inquiry *q, int32_t x, int32_t z, qg_scenery *scene, qg_spans *spans) {
    const uint32_t tile = qg_level_tile_at(&q->job.level, x, z);
    return tile != QG_NONE &&
           qg_level_scene(&q->job.level, tile, &q->job.measures, scene, &q->arena) &&
           qg_rasterize(scene, &q->job.measures, 0, spans, &q->arena, &q->scratch);
}

qg_share_list qg_shares_of_cell(qg_inquiry *q, int32_t x, int32_t z) {
    const qg_level *level = &q->job.level;
    const uint32_t tile = qg_level_tile_at(level, x >> QG_TILE_BITS, z >> QG_TILE_BITS);
    qg_share_list shares = {0};
    if (tile == QG_NONE) return shares;
    qg_measures one_cell = q->job.measures;
    one_cell.width = 1;
    for (uint32_t i = level->first[tile]; i < level->first[tile + 1]; i++) {
        const uint32_t triangle = qg_key_index(level->entries[i]);
        const qg_face face = qg_level_face(level, triangle);
        const qg_scenery scene = {
            .x = x, .z = z, .face_count = 1, .faces = &face, .surfaces = level->surfaces};
        const qg_arena_mark mark = qg_arena_here(&q->arena);
        qg_spans spans;
        if (!qg_rasterize(&scene, &one_cell, 0, &spans, &q->arena, &q->scratch)) break;
        const qg_share share = spans.count ? (qg_share){triangle, spans.low[0], spans.high[0]}
                                           : (qg_share){QG_NONE, 0, 0};
        qg_arena_rewind(&q->arena, mark);
        if (share.triangle != QG_NONE) (void)QG_APPEND(&q->arena, &shares, share);
    }
    return shares;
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
