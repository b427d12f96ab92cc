/* Draws the stages of a bake that come before its polygons. Each pass of the picture has the
 * library bake them again, so they are never held in memory. */
#ifndef QINGGONG_PICTURE_STAGES_H
#define QINGGONG_PICTURE_STAGES_H

#include "framebuffer.h"
#include "picture.h"
#include "triangles.h"

/** Calls `paint` for each primitive of the early layers that are in both `layers` and the subject.
 *  An error is left in the subject's `failure`. */
void draw_stage_primitives(const picture_subject *subject, uint32_t layers, const box *bounds,
                           qg_painter *paint, void *user);

/** Calls `visit` for the faces of those layers, as triangles clipped to `bounds`. */
void visit_stages(const picture_subject *subject, uint32_t layers, const box *bounds,
                  triangle_visitor *visit, void *user);

void draw_stage_lines(framebuffer *image, const picture_subject *subject);

#endif
