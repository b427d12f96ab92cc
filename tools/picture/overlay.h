/* Draws the lines that lie over the shaded surfaces: polygon edges, links, trails and a path. */
#ifndef QINGGONG_PICTURE_OVERLAY_H
#define QINGGONG_PICTURE_OVERLAY_H

#include "framebuffer.h"
#include "picture.h"

void draw_polygon_outlines(framebuffer *image, const picture_subject *subject);
void draw_links(framebuffer *image, const picture_subject *subject, uint32_t hidden_moves);
void draw_trails(framebuffer *image, const picture_subject *subject);
void draw_marks(framebuffer *image, const picture_subject *subject);
void draw_path(framebuffer *image, const picture_subject *subject);

/** True if some of a link's track, as it is drawn, lies within `bounds`. */
bool link_is_shown(const qg_world *world, qg_link_id id, const box *bounds, qg_crossing *crossing);

/* A path is a line inside a wider, dark one (a casing, in map making). The widths are in points. */
#define PATH_WIDTH 4.0
#define CASING_WIDTH 7.0
#define GUARD_SCALE 0.5 /* the width of a guard's path, as a share of the other's */

#endif
