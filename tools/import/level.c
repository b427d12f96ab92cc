/* level.c manages a level's arrays. They grow by half their size while a file is read and are
 * trimmed at its end, so that the bake starts with only 12 bytes for each vertex and each
 * triangle. */
#include "level_builder.h"

#include "arrays.h"
#include "import_limits.h"
#include "parts.h"
#include "triangulate.h"

#include <string.h>

#define OUT_OF_MEMORY "the level does not fit in memory"

enum { ITEM_BYTES = 12 }; /* of a vertex, and of a triangle */

typedef struct level_name {
    char *key;
} level_name;

/* Returns the block, which stays as it was if it cannot have room for `count` items. */
static void *resize(void *block, size_t *capacity, size_t count, size_t item_bytes) {
    void *moved =
        count && count <= SIZE_MAX / item_bytes ? realloc(block, count * item_bytes) : NULL;
    if (moved) *capacity = count;
    return moved ? moved : block;
}

static void *grow(void *block, size_t *capacity, size_t needed, size_t item_bytes) {
    if (needed <= *capacity) return block;
    const size_t grown = *capacity + *capacity / 2;
    return resize(block, capacity, needed > grown ? needed : grown, item_bytes);
}

const char *level_reserve(level *scene, uint64_t vertices, uint64_t triangles) {
    vertices += scene->vertex_count;
    triangles += scene->triangle_count;
    if (vertices > MAX_VERTICES) return "more than 2^30 vertices, the limit for a level";
    if (triangles > MAX_TRIANGLES) return "more than 2^30 triangles, the limit for a level";
    scene->vertices = grow(scene->vertices, &scene->vertex_capacity, (size_t)vertices, ITEM_BYTES);
    scene->triangles =
        grow(scene->triangles, &scene->triangle_capacity, (size_t)triangles, ITEM_BYTES);
    return vertices <= scene->vertex_capacity && triangles <= scene->triangle_capacity
               ? NULL
               : OUT_OF_MEMORY;
}

const char *level_add_vertex(level *scene, const float position[3]) {
    const char *fault = level_reserve(scene, 1, 0);
    if (!fault) memcpy(&scene->vertices[3 * scene->vertex_count++], position, ITEM_BYTES);
    return fault;
}

static bool same_names(const level_part *a, const level_part *b) {
    return a->material == b->material && a->group == b->group && a->object == b->object &&
           a->is_node == b->is_node && a->is_two_sided == b->is_two_sided;
}

const char *level_add_triangles(level *scene, const level_part *names, size_t count) {
    const size_t parts = scene->part_count;
    /* Names are interned, so comparing pointers tells whether the last part simply goes on. */
    if (parts == 0 || !same_names(&scene->parts[parts - 1], names)) {
        scene->parts = grow(scene->parts, &scene->part_capacity, parts + 1, sizeof *names);
        if (scene->part_capacity == parts) return OUT_OF_MEMORY;
        level_part *part = &scene->parts[scene->part_count++];
        *part = *names;
        part->first_triangle = scene->triangle_count;
        part->triangle_count = 0;
    }
    scene->parts[scene->part_count - 1].triangle_count += count;
    scene->triangle_count += count;
    return NULL;
}

const char *level_add_face(level *scene, const level_part *names, const uint32_t *corners,
                           size_t count) {
    if (count > MAX_FACE_CORNERS) return "more than 2^20 corners, the limit for a face";
    const char *fault = level_reserve(scene, 0, count - 2);
    if (fault) return fault;
    if (!triangulate_face(scene->vertices, corners, count,
                          &scene->triangles[3 * scene->triangle_count]))
        return "a face is too tangled to cut up; export the level as triangles";
    return level_add_triangles(scene, names, count - 2);
}

const char *level_intern_name(level *scene, const char *text, const char **name) {
    level_name wanted;
    memcpy(&wanted.key, &text, sizeof text); /* the table copies the text, and never writes it */
    if (!scene->names) sh_new_strdup(scene->names);
    ptrdiff_t index = shgeti(scene->names, wanted.key);
    if (index < 0) {
        index = shlen(scene->names);
        scene->name_bytes += strlen(text) + 1;
        if (index == MAX_NAMES || scene->name_bytes > MAX_NAME_BYTES)
            return "more than 2^22 names, or 256 MiB of them, the limit for a level";
        shputs(scene->names, wanted);
    }
    *name = scene->names[index].key;
    return NULL;
}

bool level_end_file(level *scene, const level *before, bool keep) {
    if (keep) {
        level_drop_unused_vertices(scene, before->vertex_count, before->triangle_count);
    } else {
        scene->vertex_count = before->vertex_count;
        scene->triangle_count = before->triangle_count;
        scene->part_count = before->part_count;
        level_part *last = scene->part_count ? &scene->parts[scene->part_count - 1] : NULL;
        if (last) last->triangle_count = scene->triangle_count - last->first_triangle;
    }
    scene->vertices =
        resize(scene->vertices, &scene->vertex_capacity, scene->vertex_count, ITEM_BYTES);
    scene->triangles =
        resize(scene->triangles, &scene->triangle_capacity, scene->triangle_count, ITEM_BYTES);
    return keep;
}

void level_free(level *scene) {
    free(scene->vertices);
    free(scene->triangles);
    free(scene->parts);
    shfree(scene->names);
    arrfree(scene->heightmaps);
    for (size_t i = 0; i < arrlenu(scene->blocks); i++) free(scene->blocks[i]);
    arrfree(scene->blocks);
    *scene = (level){0};
}

qg_input level_input(const level *scene) {
    qg_input input = QG_INPUT_INIT;
    input.vertices = scene->vertices;
    input.vertex_count = scene->vertex_count;
    input.triangles = scene->triangles;
    input.triangle_count = scene->triangle_count;
    input.heightmaps = scene->heightmaps;
    input.heightmap_count = scene->heightmap_count;
    return input;
}
