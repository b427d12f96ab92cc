/* Arrows along tracks, on the screen. */
#ifndef QINGGONG_PICTURE_ARROWS_H
#define QINGGONG_PICTURE_ARROWS_H

#include "stroke.h"

/** A line through spots on the screen, with a head at its last. `head` is the head's length in
 *  points, or 0 for none; a short line gets a smaller one. It changes the spots. */
void draw_arrow(canvas *image, const pen *style, double head, vector *spots, size_t count);

/** The same, through points of the world. Only what lies within the canvas's bounds is drawn. */
void draw_world_arrow(canvas *image, const pen *style, double head, const qg_vec3 *points,
                      size_t count);

#endif
