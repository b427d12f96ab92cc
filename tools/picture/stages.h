/* The stages of a bake that come before its polygons. Each pass of the picture has the library bake
 * them afresh, so they are never held in memory. */
#ifndef QINGGONG_PICTURE_STAGES_H
#define QINGGONG_PICTURE_STAGES_H

#include "canvas.h"
#include "picture.h"
#include "triangles.h"

/** Paints the early layers that are both in `layers` and the subject's. A failure is left in the
 *  subject's `failure`. */
void paint_stages(const picture_subject *subject, uint32_t layers, const box *bounds,
                  qg_painter *paint, void *user);

/** The faces of those layers, as far as they lie in `bounds`. */
void visit_stages(const picture_subject *subject, uint32_t layers, const box *bounds,
                  triangle_visitor *visit, void *user);

void draw_stage_lines(canvas *image, const picture_subject *subject);

#endif
