/* formats.c picks a reader by the file's extension. We read OBJ, PLY and heightmaps ourselves, and
 * the other formats through Assimp. */
#include "formats.h"

#include "binary.h"
#include "level_builder.h"
#include "model.h"
#include "ply.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

level_format level_format_of(const char *path) {
    static const struct {
        const char *extension;
        level_format format;
    } known[] = {{".obj", FORMAT_OBJ},  {".gltf", FORMAT_GLTF},   {".glb", FORMAT_GLTF},
                 {".fbx", FORMAT_FBX},  {".dae", FORMAT_COLLADA}, {".ply", FORMAT_PLY},
                 {".stl", FORMAT_STL},  {".png", FORMAT_PNG},     {".raw", FORMAT_RAW},
                 {".r8", FORMAT_RAW_8}, {".r16", FORMAT_RAW_16},  {".r32", FORMAT_RAW_FLOAT}};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < sizeof known / sizeof *known; i++)
        if (strcasecmp(dot, known[i].extension) == 0) return known[i].format;
    return FORMAT_UNKNOWN;
}

bool is_heightmap(level_format format) {
    return format >= FORMAT_PNG;
}

/* Takes the vertices that a file has added from its own frame to the mesh's. */
static bool apply_frame(const char *path, file_frame frame, const level *before, level *scene,
                        import_error *error) {
    if (frame.up == 0 && frame.unit == 0) return true;
    const affine_transform matrix = transform_of_frame(frame, (file_frame){0});
    for (size_t i = before->vertex_count; i < scene->vertex_count; i++) {
        if (transform_point(&matrix, &scene->vertices[3 * i])) continue;
        import_fail(error, path, "--scale %g makes the level too large", frame.unit);
        return level_end_file(scene, before, false);
    }
    return true;
}

static bool load_by_format(const char *path, file_frame frame, const heightmap_layout *layout,
                           level *scene, import_error *error) {
    const level_format format = level_format_of(path);
    const level before = *scene;
    switch (format) {
    case FORMAT_UNKNOWN:
    case FORMAT_OBJ:
        return level_read(path, scene, error) && apply_frame(path, frame, &before, scene, error);
    case FORMAT_PLY:
        return ply_read(path, scene, error) && apply_frame(path, frame, &before, scene, error);
    case FORMAT_PNG: return heightmap_read_png(path, layout, scene, error);
    case FORMAT_RAW: return heightmap_read_raw(path, 0, layout, scene, error);
    case FORMAT_RAW_8: return heightmap_read_raw(path, 1, layout, scene, error);
    case FORMAT_RAW_16: return heightmap_read_raw(path, 2, layout, scene, error);
    case FORMAT_RAW_FLOAT: return heightmap_read_raw(path, sizeof(float), layout, scene, error);
    default: return model_read(path, frame, scene, error);
    }
}

enum { MAX_LFS_POINTER_BYTES = 1024 };

/* True for the small text file that Git LFS leaves in place of a file that has not been fetched. */
static bool is_lfs_pointer(const char *path) {
    size_t size = 0;
    char *text = (char *)binary_read(path, MAX_LFS_POINTER_BYTES, &size, &(import_error){""});
    const bool is_pointer =
        text && strncmp(text, "version ", 8) == 0 && strstr(text, "\noid sha256:");
    free(text);
    return is_pointer;
}

bool level_load(const char *path, file_frame frame, const heightmap_layout *layout, level *scene,
                import_error *error) {
    if (is_lfs_pointer(path))
        return import_fail(error, path,
                           "it is a Git LFS pointer, not the level; run 'git lfs pull'");
    return load_by_format(path, frame, layout, scene, error);
}
