/* A depth buffer: for each sample, how far the nearest triangle is, and that triangle's tag. */
#ifndef QINGGONG_PICTURE_LAYER_H
#define QINGGONG_PICTURE_LAYER_H

#include "camera.h"
#include "triangles.h"

/** What the shading needs to know of a triangle. */
typedef struct layer_tag {
    int8_t normal[3]; /* times 127, on the side that the camera sees */
    triangle_look look;
} layer_tag;

typedef struct layer {
    camera eye;
    int width, height;
    float *depth; /* in rows from the top; INFINITY where there is nothing */
    layer_tag *tags;
} layer;

layer layer_create(const camera *eye, int width, int height);
void layer_free(layer *buffer);

/** Draws a triangle, from either side, into the layer that is `user`. */
triangle_visitor layer_add_triangle;

static inline vector tag_normal(layer_tag tag) {
    return times((vector){tag.normal[0], tag.normal[1], tag.normal[2]}, 1.0 / 127);
}

#endif
