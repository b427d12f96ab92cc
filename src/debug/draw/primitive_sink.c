/* primitive_sink.c: checks a caller's drawing, culls primitives against its box and gives them
 * their colours. This is the only place that calls the caller's `paint` callback. */
#include "debug/draw/primitive_sink.h"

#include "base/error.h"

qg_status qg_sink_start(qg_primitive_sink *sink, const qg_drawing *drawing, qg_error *err) {
    *sink = (qg_primitive_sink){.drawing = QG_DRAWING_INIT};
    if (!drawing) return QG_FAIL(err, QG_ERR_ARGUMENT, "drawing is NULL");
    qg_drawing *full = &sink->drawing;
    const qg_status status =
        qg_read_struct(full, sizeof *full, QG_DRAWING_SIZE_V1, drawing, "drawing", err);
    if (status != QG_OK) return status;
    if (!full->paint) return QG_FAIL(err, QG_ERR_ARGUMENT, "drawing: paint is NULL");
    if (full->layers & ~(uint32_t)QG_ALL_LAYERS)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "drawing: layers has a bit that is no layer");
    if (!(full->low.x <= full->high.x && full->low.y <= full->high.y &&
          full->low.z <= full->high.z))
        return QG_FAIL(err, QG_ERR_ARGUMENT, "drawing: low is above high, or not a number");
    return QG_OK;
}

qg_status qg_sink_finish(const qg_primitive_sink *sink, qg_error *err) {
    return sink->stopped ? QG_FAIL(err, QG_ERR_CANCELLED, "the painter stopped the drawing")
                         : QG_OK;
}

/* The points miss the box only if all of them are outside the same one of its six sides. */
bool qg_sink_overlaps(const qg_primitive_sink *sink, const qg_vec3 *points, uint32_t count) {
    const qg_vec3 low = sink->drawing.low, high = sink->drawing.high;
    /* There is one bit for each side, which stays set while every point is outside it. */
    int outside = 63;
    for (uint32_t i = 0; i < count; i++) {
        const qg_vec3 p = points[i];
        outside &= (p.x < low.x) | (p.y < low.y) << 1 | (p.z < low.z) << 2 | (p.x > high.x) << 3 |
                   (p.y > high.y) << 4 | (p.z > high.z) << 5;
    }
    return outside == 0;
}

static void emit(qg_primitive_sink *sink, qg_primitive primitive) {
    if (sink->stopped || !qg_sink_overlaps(sink, primitive.points, primitive.point_count)) return;
    primitive.struct_size = sizeof primitive;
    primitive.colour = qg_feature_colour(primitive.feature, primitive.value);
    sink->stopped = !sink->drawing.paint(sink->drawing.user, &primitive);
}

void qg_emit_face(qg_primitive_sink *sink, qg_feature feature, uint32_t value,
                  const qg_vec3 *points, uint32_t count) {
    emit(sink, (qg_primitive){.feature = feature,
                              .value = value,
                              .filled = 1,
                              .point_count = count,
                              .points = points});
}

void qg_emit_line(qg_primitive_sink *sink, qg_feature feature, uint32_t value,
                  const qg_vec3 *points, uint32_t count) {
    emit(sink, (qg_primitive){
                   .feature = feature, .value = value, .point_count = count, .points = points});
}
