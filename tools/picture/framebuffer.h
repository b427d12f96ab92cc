/* The image being drawn: a colour and a depth for each sample. It is supersampled, with 2 by 2
 * samples for each pixel, to smooth its edges.
 *
 * Screen coordinates are in samples. Line widths and text sizes are in points, and a point is one
 * pixel at the default picture size. */
#ifndef QINGGONG_PICTURE_FRAMEBUFFER_H
#define QINGGONG_PICTURE_FRAMEBUFFER_H

#include "camera.h"
#include "palette.h"

#include <stdio.h>

enum { SAMPLES_ACROSS_A_PIXEL = 2 };

typedef struct framebuffer {
    int width, height;        /* samples */
    double samples_per_point; /* grows with the picture */
    colour *colours;          /* in rows from the top */
    float *depth;             /* of the surface that each sample shows; INFINITY if none */
    camera eye;
    box bounds;        /* of the world; nothing outside is drawn */
    double depth_bias; /* samples by which a line may lie behind a surface and still show */
} framebuffer;

/** Creates an image of this many pixels, cleared to the background colour. */
framebuffer framebuffer_create(int pixels_wide, int pixels_high);
void framebuffer_free(framebuffer *image);

static inline size_t framebuffer_index(const framebuffer *image, int x, int y) {
    return (size_t)y * (size_t)image->width + (size_t)x;
}

/** How many points a metre of the world takes up, which is to say how far the view is zoomed in. */
static inline double points_per_metre(const framebuffer *image) {
    return image->eye.scale / image->samples_per_point;
}

/** Fills a rectangle, given in samples, whatever the depth there. */
void framebuffer_fill(framebuffer *image, double left, double top, double right, double bottom,
                      colour rgb);

/** Averages the samples into pixels and writes them. False if memory ran out. */
bool framebuffer_write_png(const framebuffer *image, FILE *file);

#endif
