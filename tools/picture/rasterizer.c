/* rasterizer.c is a scanline rasterizer. With a triangle's corners sorted from top to bottom, each
 * row runs from the long edge (top to bottom) to one of the two short edges. The projection is
 * orthographic, so depth is linear along a row.
 *
 * A sample exactly on an edge belongs to the triangle to its right or below it (the top-left rule),
 * so neighbouring triangles neither overlap nor leave a gap. */
#include "rasterizer.h"

#include "import/arrays.h"

#include <string.h>

/* The first sample whose centre is at or past `coordinate`. */
static int first_sample(double coordinate, int limit) {
    return (int)clamp(ceil(coordinate - 0.5), 0, limit);
}

static void order_by_height(vector *upper, vector *lower) {
    if (upper->y <= lower->y) return;
    const vector swapped = *upper;
    *upper = *lower;
    *lower = swapped;
}

scanline scanline_begin(const vector corners[3], int width, int height) {
    scanline row = {.top = corners[0], .middle = corners[1], .bottom = corners[2], .width = width};
    order_by_height(&row.top, &row.middle);
    order_by_height(&row.middle, &row.bottom);
    order_by_height(&row.top, &row.middle);
    row.y = first_sample(row.top.y, height) - 1;
    row.end_y = first_sample(row.bottom.y, height);
    return row;
}

static vector edge_at(vector upper, vector lower, double y) {
    return lower.y > upper.y ? lerp(upper, lower, (y - upper.y) / (lower.y - upper.y)) : upper;
}

bool scanline_next(scanline *row) {
    if (++row->y >= row->end_y) return false;
    const double y = row->y + 0.5;
    const vector a = edge_at(row->top, row->bottom, y);
    const vector b = y < row->middle.y ? edge_at(row->top, row->middle, y)
                                       : edge_at(row->middle, row->bottom, y);
    const vector left = a.x < b.x ? a : b, right = a.x < b.x ? b : a;
    row->left = first_sample(left.x, row->width);
    row->right = first_sample(right.x, row->width);
    row->slope = right.x > left.x ? (right.z - left.z) / (right.x - left.x) : 0;
    row->left_depth = left.z + row->slope * (row->left + 0.5 - left.x);
    return true;
}

gbuffer gbuffer_create(const camera *eye, int width, int height) {
    const size_t count = (size_t)width * (size_t)height;
    gbuffer buffer = {.eye = *eye,
                      .width = width,
                      .height = height,
                      .depth = resize_or_exit(NULL, count * sizeof(float)),
                      .samples = resize_or_exit(NULL, count * sizeof(gbuffer_sample))};
    for (size_t i = 0; i < count; i++) buffer.depth[i] = INFINITY;
    memset(buffer.samples, 0, count * sizeof(gbuffer_sample));
    return buffer;
}

void gbuffer_free(gbuffer *buffer) {
    free(buffer->depth);
    free(buffer->samples);
}

static gbuffer_sample sample_of(const triangle *face, const camera *eye) {
    const vector normal = triangle_normal(face);
    /* Faces are two-sided, so the normal is turned toward the camera before it is packed. */
    const vector seen = times(normal, dot(normal, eye->forward) > 0 ? -127 : 127);
    return (gbuffer_sample){
        {(int8_t)lround(seen.x), (int8_t)lround(seen.y), (int8_t)lround(seen.z)}, face->surface};
}

void gbuffer_add_triangle(const triangle *face, void *user) {
    gbuffer *buffer = user;
    vector screen_points[3];
    for (size_t i = 0; i < 3; i++) screen_points[i] = to_screen(&buffer->eye, face->corners[i]);
    const gbuffer_sample sample = sample_of(face, &buffer->eye);
    for (scanline row = scanline_begin(screen_points, buffer->width, buffer->height);
         scanline_next(&row);) {
        for (int x = row.left; x < row.right; x++) {
            const size_t at = gbuffer_index(buffer, x, row.y);
            const float depth = (float)scanline_depth(&row, x);
            if (depth >= buffer->depth[at]) continue;
            buffer->depth[at] = depth;
            buffer->samples[at] = sample;
        }
    }
}
