/* Draws lines, dots, arrows and flat triangles over the shaded picture. They are tested against the
 * depth buffer, and do not write to it. */
#ifndef QINGGONG_PICTURE_STROKE_H
#define QINGGONG_PICTURE_STROKE_H

#include "framebuffer.h"

/** A depth on the screen that nothing hides. */
#define IN_FRONT (-1e30)

typedef struct pen {
    colour rgb;
    double width;          /* points */
    double opacity;        /* 0 to 1, where it can be seen */
    double hidden_opacity; /* 0 to 1, where a surface is in front of it; it is dashed there */
} pen;

/** These take points on the screen. A line has round ends, so a line of one point is a dot. */
void stroke_line(framebuffer *image, const pen *style, const vector *screen_points, size_t count);
void fill_triangle(framebuffer *image, const pen *style, const vector screen_points[3]);

/** These take points in the world, and draw what lies within the framebuffer's bounds. */
void stroke_world_segment(framebuffer *image, const pen *style, vector a, vector b);
void fill_world_triangle(framebuffer *image, const pen *style, vector a, vector b, vector c);

/** Draws a line through points on the screen, with a head at the last. `head` is the head's length
 *  in points, or 0 for none; a short line gets a smaller one. It overwrites `screen_points`. */
void draw_arrow(framebuffer *image, const pen *style, double head, vector *screen_points,
                size_t count);

/** As draw_arrow(), but through points of the world, and clipped to the framebuffer's bounds. */
void draw_world_arrow(framebuffer *image, const pen *style, double head, const qg_vec3 *points,
                      size_t count);

#endif
