/* The image being drawn, with several samples for each pixel to smooth its edges. */
#ifndef QINGGONG_PICTURE_CANVAS_H
#define QINGGONG_PICTURE_CANVAS_H

#include "camera.h"
#include "palette.h"

#include <stdio.h>

enum { SAMPLES_ACROSS_A_PIXEL = 2 };

typedef struct canvas {
    int width, height; /* samples */
    double point;      /* samples in the unit of line widths and lettering; follows the size */
    colour *colours;   /* in rows from the top */
    float *depth;      /* of the surface that each sample shows; INFINITY for bare paper */
    camera eye;
    box bounds;   /* of the world; nothing outside is drawn */
    double slack; /* how far behind a surface, in samples, a mark still counts as on it */
} canvas;

/** Bare paper, for a picture of this many pixels. */
canvas canvas_create(int pixels_wide, int pixels_high);
void canvas_free(canvas *image);

static inline size_t canvas_index(const canvas *image, int x, int y) {
    return (size_t)y * (size_t)image->width + (size_t)x;
}

/** Paints over a rectangle, given in samples. */
void canvas_fill(canvas *image, double left, double top, double right, double bottom, colour paint);

/** Averages the samples into pixels and writes them. False if memory ran out. */
bool canvas_write_png(const canvas *image, FILE *file);

#endif
