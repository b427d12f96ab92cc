/* pen.h: hands primitives to a caller's painter, if they are in its box, until it says to stop. */
#ifndef QG_DRAW_PEN_H
#define QG_DRAW_PEN_H

#include "qinggong/draw.h"

enum { QG_WORLD_LAYERS = QG_DRAW_POLYGONS | QG_DRAW_LINKS, QG_ALL_LAYERS = 2 * QG_DRAW_LINKS - 1 };

typedef struct qg_pen {
    qg_drawing drawing;
    bool stopped;
} qg_pen;

/* Checks and copies a caller's drawing. */
qg_status qg_pen_start(qg_pen *pen, const qg_drawing *drawing, qg_error *err);

/* QG_OK, or QG_ERR_CANCELLED if the painter stopped it. */
qg_status qg_pen_finish(const qg_pen *pen, qg_error *err);

/* True if the box around some points meets the drawing's. */
bool qg_pen_reaches(const qg_pen *pen, const qg_vec3 *points, uint32_t count);

void qg_pen_face(qg_pen *pen, qg_feature feature, uint32_t value, const qg_vec3 *points,
                 uint32_t count);
void qg_pen_line(qg_pen *pen, qg_feature feature, uint32_t value, const qg_vec3 *points,
                 uint32_t count);

#endif
