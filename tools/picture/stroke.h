/* Lines, dots and flat shapes over the shaded picture. They test depth, and do not change it. */
#ifndef QINGGONG_PICTURE_STROKE_H
#define QINGGONG_PICTURE_STROKE_H

#include "canvas.h"

/** A depth on the screen that nothing hides. */
#define IN_FRONT (-1e30)

typedef struct pen {
    colour paint;
    double width;          /* points */
    double opacity;        /* 0 to 1, where it can be seen */
    double hidden_opacity; /* 0 to 1, where a surface is in front of it; it is dashed there */
} pen;

/** These take spots on the screen. A line has round ends, so one of a single spot is a dot. */
void stroke_line(canvas *image, const pen *style, const vector *spots, size_t count);
void fill_triangle(canvas *image, const pen *style, const vector spots[3]);

/** These take points in the world, and draw what lies within the canvas's bounds. */
void stroke_world_segment(canvas *image, const pen *style, vector a, vector b);
void fill_world_triangle(canvas *image, const pen *style, vector a, vector b, vector c);

#endif
