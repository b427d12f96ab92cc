/* draw_world.c: draws a world's polygons and links as faces and lines. It uses only the public
 * calls of world.h, so a game could write the same code. */
#include "base/error.h"
#include "debug/draw/primitive_sink.h"

static void draw_polygon(qg_primitive_sink *sink, const qg_world *world, qg_polygon_id id) {
    qg_polygon_info polygon = QG_POLYGON_INFO_INIT;
    if (!qg_polygon_get_info(world, id, &polygon)) return;
    qg_vec3 triangle[3];
    for (uint32_t t = 0; qg_polygon_triangle(world, id, t, triangle); t++)
        qg_emit_face(sink, QG_FEATURE_POLYGON, polygon.area, triangle, 3);
    for (uint32_t i = 0; i < polygon.corner_count; i++) {
        const qg_vec3 edge[2] = {polygon.corners[i],
                                 polygon.corners[(i + 1) % polygon.corner_count]};
        const bool open = polygon.open_edges >> i & 1;
        qg_emit_line(sink, open ? QG_FEATURE_OPEN_EDGE : QG_FEATURE_SHARED_EDGE, 0, edge, 2);
    }
}

static bool differ(const qg_vec3 pair[2]) {
    return pair[0].x != pair[1].x || pair[0].y != pair[1].y || pair[0].z != pair[1].z;
}

static void draw_link(qg_primitive_sink *sink, const qg_world *world, qg_link_id id) {
    qg_crossing left = QG_CROSSING_INIT, right = QG_CROSSING_INIT;
    if (!qg_link_crossing(world, id, 0, &left) || !qg_link_crossing(world, id, 1, &right)) return;
    /* A wide link is drawn as the tracks at its two sides, joined by a line across each end. */
    const qg_vec3 take_off[2] = {left.from, right.from}, landing[2] = {left.to, right.to};
    qg_emit_line(sink, QG_FEATURE_LINK, left.move, left.points, left.point_count);
    if (differ(take_off) || differ(landing))
        qg_emit_line(sink, QG_FEATURE_LINK, left.move, right.points, right.point_count);
    if (differ(take_off)) qg_emit_line(sink, QG_FEATURE_LINK, left.move, take_off, 2);
    if (differ(landing)) qg_emit_line(sink, QG_FEATURE_LINK, left.move, landing, 2);
}

qg_status qg_draw_world(const qg_world *world, const qg_drawing *drawing, qg_error *err) {
    if (!world) return QG_FAIL(err, QG_ERR_ARGUMENT, "world is NULL");
    qg_primitive_sink sink;
    const qg_status status = qg_sink_start(&sink, drawing, err);
    if (status != QG_OK) return status;
    if (sink.drawing.layers & ~(uint32_t)QG_WORLD_LAYERS)
        return QG_FAIL(err, QG_ERR_ARGUMENT,
                       "drawing: a world has only polygons and links; see qg_draw_bake");
    if (sink.drawing.layers & QG_DRAW_POLYGONS)
        for (qg_polygon_id id = 0; !sink.stopped && (id = qg_next_polygon(world, id));)
            draw_polygon(&sink, world, id);
    if (sink.drawing.layers & QG_DRAW_LINKS)
        for (qg_link_id id = 0; !sink.stopped && (id = qg_next_link(world, id));)
            draw_link(&sink, world, id);
    return qg_sink_finish(&sink, err);
}
