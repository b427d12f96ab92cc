/* A level: the triangles and heightmaps of one or more files, and the names that they carry.
 *
 *     level town = {0};
 *     import_error error;
 *     if (!level_read("town.obj", &town, &error)) fprintf(stderr, "%s\n", error.message);
 *     level_free(&town);
 *
 * formats.h reads the other kinds of file.                                                     */
#ifndef QINGGONG_IMPORT_LEVEL_H
#define QINGGONG_IMPORT_LEVEL_H

#include "import_error.h"

#include <qinggong/terrain.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A run of triangles that share their names. A name that the file did not give is "". In a file
 *  with a tree of nodes, the object is the node, and the group is those above it: "town/inn". */
typedef struct level_part {
    size_t first_triangle, triangle_count;
    const char *material, *group, *object;
    bool is_node;
    bool is_two_sided; /* its material says that its faces have no back */
} level_part;

/** Start it zeroed. The arrays have the layout that qg_input takes. */
typedef struct level {
    float *vertices; /* x, y, z of each vertex; all finite */
    size_t vertex_count;
    uint32_t *triangles; /* three vertex indices each */
    size_t triangle_count;
    level_part *parts; /* in order; every triangle is in exactly one */
    size_t part_count;
    qg_heightmap *heightmaps;
    size_t heightmap_count;

    /* Private. */
    size_t vertex_capacity, triangle_capacity, part_capacity, name_bytes;
    struct level_name *names; /* the text that the parts point to */
    void **blocks;            /* what the heightmaps point to; a growing array */
} level;

/** Appends the Wavefront OBJ file at `path` to `scene`. On failure it fills `error`, and `scene`
 *  holds what it held before. */
bool level_read(const char *path, level *scene, import_error *error);

/** The level's geometry as a bake's input, good until the level changes. */
qg_input level_input(const level *scene);

/** Frees a level's arrays and leaves it empty. */
void level_free(level *scene);

#ifdef __cplusplus
}
#endif
#endif
