/* Axis-aligned bounding boxes, and the clipping of triangles and segments to them. */
#ifndef QINGGONG_PICTURE_BOX_H
#define QINGGONG_PICTURE_BOX_H

#include "vector.h"

typedef struct box {
    vector low, high;
} box;

enum { MAX_CLIPPED_CORNERS = 16 };

/** A box that holds nothing, until box_add() gives it a point. */
box box_empty(void);
bool box_is_empty(const box *bounds);
void box_add(box *bounds, vector point);
bool box_contains(const box *bounds, vector point);
box box_expanded(box bounds, vector margin);
box box_intersection(box a, box b);

/** Cuts the triangle in the first three `corners` down to its part in the box. Returns how many
 *  corners that has, or fewer than 3 if there is no such part. */
size_t box_clip_triangle(const box *bounds, vector corners[MAX_CLIPPED_CORNERS]);

/** Cuts a segment down to its part in the box. False if there is none. */
bool box_clip_segment(const box *bounds, vector *a, vector *b);

#endif
