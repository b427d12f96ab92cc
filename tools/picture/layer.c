/* layer.c: fills a triangle row by row. Depth is a plane over the screen, as there is no
 * perspective. */
#include "layer.h"

#include "import/arrays.h"
#include "scan.h"

#include <string.h>

layer layer_create(const camera *eye, int width, int height) {
    const size_t count = (size_t)width * (size_t)height;
    layer buffer = {.eye = *eye,
                    .width = width,
                    .height = height,
                    .depth = resize_or_exit(NULL, count * sizeof(float)),
                    .tags = resize_or_exit(NULL, count * sizeof(layer_tag))};
    for (size_t i = 0; i < count; i++) buffer.depth[i] = INFINITY;
    memset(buffer.tags, 0, count * sizeof(layer_tag));
    return buffer;
}

void layer_free(layer *buffer) {
    free(buffer->depth);
    free(buffer->tags);
}

static layer_tag tag_of(const triangle *face, const camera *eye) {
    const vector normal = triangle_normal(face);
    const vector seen = times(normal, dot(normal, eye->forward) > 0 ? -127 : 127);
    return (layer_tag){{(int8_t)lround(seen.x), (int8_t)lround(seen.y), (int8_t)lround(seen.z)},
                       face->look};
}

void layer_add_triangle(const triangle *face, void *user) {
    layer *buffer = user;
    vector spots[3];
    for (size_t i = 0; i < 3; i++) spots[i] = to_screen(&buffer->eye, face->corners[i]);
    const layer_tag tag = tag_of(face, &buffer->eye);
    for (scan row = scan_begin(spots, buffer->width, buffer->height); scan_next_row(&row);) {
        for (int x = row.left; x < row.right; x++) {
            const size_t at = (size_t)row.y * (size_t)buffer->width + (size_t)x;
            const float depth = (float)scan_depth(&row, x);
            if (depth >= buffer->depth[at]) continue;
            buffer->depth[at] = depth;
            buffer->tags[at] = tag;
        }
    }
}
