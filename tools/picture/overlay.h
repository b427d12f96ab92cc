/* What is drawn in lines over the shaded surfaces: polygons, links and a path. */
#ifndef QINGGONG_PICTURE_OVERLAY_H
#define QINGGONG_PICTURE_OVERLAY_H

#include "canvas.h"
#include "picture.h"

void draw_polygon_outlines(canvas *image, const picture_subject *subject);
void draw_links(canvas *image, const picture_subject *subject, uint32_t hidden_moves);
void draw_path(canvas *image, const picture_subject *subject);

/** True if some of a link's track, as it is drawn, lies within `bounds`. */
bool link_is_shown(const qg_world *world, qg_link_id id, const box *bounds, qg_crossing *crossing);

#endif
