/* crop.c clips each triangle to the box, and builds a new level from what is left. */
#include "crop.h"

#include "box.h"
#include "import/level_builder.h"

static const char *add_clipped(level *cropped, const level_part *part, const vector *corners,
                               size_t count) {
    level_part names = *part;
    const char *fault = level_intern_name(cropped, part->material, &names.material);
    if (!fault) fault = level_intern_name(cropped, part->group, &names.group);
    if (!fault) fault = level_intern_name(cropped, part->object, &names.object);
    uint32_t indices[MAX_CLIPPED_CORNERS];
    for (size_t i = 0; !fault && i < count; i++) {
        const qg_vec3 at = point_of(corners[i]);
        indices[i] = (uint32_t)cropped->vertex_count;
        fault = level_add_vertex(cropped, (float[]){at.x, at.y, at.z});
    }
    return fault ? fault : level_add_face(cropped, &names, indices, count);
}

const char *level_crop(level *scene, qg_vec3 low, qg_vec3 high) {
    const box bounds = {vector_of(low), vector_of(high)};
    level cropped = {0};
    const char *fault = NULL;
    for (size_t p = 0; p < scene->part_count; p++) {
        const level_part *part = &scene->parts[p];
        for (size_t i = 0; !fault && i < part->triangle_count; i++) {
            vector corners[MAX_CLIPPED_CORNERS];
            for (size_t k = 0; k < 3; k++) {
                const float *v =
                    &scene->vertices[3 *
                                     (size_t)scene->triangles[3 * (part->first_triangle + i) + k]];
                corners[k] = (vector){v[0], v[1], v[2]};
            }
            const size_t count = box_clip_triangle(&bounds, corners);
            if (count >= 3) fault = add_clipped(&cropped, part, corners, count);
        }
    }
    level_free(scene);
    *scene = cropped;
    return fault;
}
