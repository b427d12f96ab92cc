/* Triangle rasterization, and the geometry buffer (G-buffer) that it fills. A scanline visits the
 * samples whose centres a triangle on the screen covers, one row at a time:
 *
 *     for (scanline row = scanline_begin(corners, width, height); scanline_next(&row);)
 *         for (int x = row.left; x < row.right; x++) ... */
#ifndef QINGGONG_PICTURE_RASTERIZER_H
#define QINGGONG_PICTURE_RASTERIZER_H

#include "camera.h"
#include "triangles.h"

typedef struct scanline {
    int y, left, right;         /* this row covers x from left up to, but not including, right */
    double left_depth, slope;   /* at x = left, and its change with each step in x */
    vector top, middle, bottom; /* the corners */
    int width, end_y;
} scanline;

scanline scanline_begin(const vector corners[3], int width, int height);

/** Moves to the next row. False after the last. */
bool scanline_next(scanline *row);

static inline double scanline_depth(const scanline *row, int x) {
    return row->left_depth + row->slope * (x - row->left);
}

/** What the shading needs to know of a triangle. */
typedef struct gbuffer_sample {
    int8_t normal[3]; /* times 127, on the side that the camera sees */
    material surface;
} gbuffer_sample;

/** For each sample, the depth, normal and material of the nearest triangle. */
typedef struct gbuffer {
    camera eye;
    int width, height;
    float *depth; /* in rows from the top; INFINITY where there is nothing */
    gbuffer_sample *samples;
} gbuffer;

gbuffer gbuffer_create(const camera *eye, int width, int height);
void gbuffer_free(gbuffer *buffer);

/** Draws a triangle, whichever way it faces, into the gbuffer that is passed as `user`. */
triangle_visitor gbuffer_add_triangle;

static inline size_t gbuffer_index(const gbuffer *buffer, int x, int y) {
    return (size_t)y * (size_t)buffer->width + (size_t)x;
}

static inline vector sample_normal(gbuffer_sample sample) {
    return times((vector){sample.normal[0], sample.normal[1], sample.normal[2]}, 1.0 / 127);
}

#endif
