/* primitive_sink.h: all debug drawing goes through a sink. It passes each primitive that
 * overlaps the drawing's box to the caller's `paint` callback, until that callback asks to stop. */
#ifndef QG_DRAW_PRIMITIVE_SINK_H
#define QG_DRAW_PRIMITIVE_SINK_H

#include "qinggong/draw.h"

enum { QG_WORLD_LAYERS = QG_DRAW_POLYGONS | QG_DRAW_LINKS, QG_ALL_LAYERS = 2 * QG_DRAW_LINKS - 1 };

typedef struct qg_primitive_sink {
    qg_drawing drawing;
    bool stopped;
} qg_primitive_sink;

/* Checks and copies a caller's drawing. An error names the field at fault. */
qg_status qg_sink_start(qg_primitive_sink *sink, const qg_drawing *drawing, qg_error *err);

/* Returns QG_OK, or QG_ERR_CANCELLED if the callback asked to stop. */
qg_status qg_sink_finish(const qg_primitive_sink *sink, qg_error *err);

/* True if the bounding box of the points overlaps the drawing's box. */
bool qg_sink_overlaps(const qg_primitive_sink *sink, const qg_vec3 *points, uint32_t count);

/* These emit a filled polygon and a polyline. `feature` and `value` decide the colour. */
void qg_emit_face(qg_primitive_sink *sink, qg_feature feature, uint32_t value,
                  const qg_vec3 *points, uint32_t count);
void qg_emit_line(qg_primitive_sink *sink, qg_feature feature, uint32_t value,
                  const qg_vec3 *points, uint32_t count);

#endif
