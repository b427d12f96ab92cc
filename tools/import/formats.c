/* formats.c picks a reader by the file's extension. We read OBJ files and heightmaps ourselves, and
 * the other formats through Assimp. */
#include "formats.h"

#include "binary.h"
#include "level_builder.h"
#include "model.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

level_format level_format_of(const char *path) {
    static const struct {
        const char *extension;
        level_format format;
    } known[] = {{".obj", FORMAT_OBJ},    {".gltf", FORMAT_GLTF},    {".glb", FORMAT_GLTF},
                 {".fbx", FORMAT_FBX},    {".dae", FORMAT_COLLADA},  {".ply", FORMAT_PLY},
                 {".stl", FORMAT_STL},    {".png", FORMAT_PNG},      {".raw", FORMAT_RAW_16},
                 {".r16", FORMAT_RAW_16}, {".r32", FORMAT_RAW_FLOAT}};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < sizeof known / sizeof *known; i++)
        if (strcasecmp(dot, known[i].extension) == 0) return known[i].format;
    return FORMAT_UNKNOWN;
}

bool is_heightmap(level_format format) {
    return format == FORMAT_PNG || format == FORMAT_RAW_16 || format == FORMAT_RAW_FLOAT;
}

static bool load_obj(const char *path, file_frame frame, level *scene, import_error *error) {
    const level before = *scene;
    if (!level_read(path, scene, error)) return false;
    const affine_transform matrix = transform_of_frame(frame, (file_frame){0});
    for (size_t i = before.vertex_count; i < scene->vertex_count; i++) {
        if (transform_point(&matrix, &scene->vertices[3 * i])) continue;
        import_fail(error, path, "--scale %g makes the level too large", frame.unit);
        return level_end_file(scene, &before, false);
    }
    return true;
}

static bool load_by_format(const char *path, file_frame frame, const heightmap_layout *layout,
                           level *scene, import_error *error) {
    const level_format format = level_format_of(path);
    if (format == FORMAT_OBJ || format == FORMAT_UNKNOWN)
        return load_obj(path, frame, scene, error);
    if (format == FORMAT_PNG) return heightmap_read_png(path, layout, scene, error);
    if (is_heightmap(format))
        return heightmap_read_raw(path, format == FORMAT_RAW_FLOAT, layout, scene, error);
    return model_read(path, frame, scene, error);
}

/* True for the small text file that Git LFS leaves in place of a file that has not been fetched. */
static bool is_lfs_pointer(const char *path) {
    size_t size = 0;
    char *text = (char *)binary_read(path, 1024, &size, &(import_error){""});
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
