/* model_checks.c: each check here is for a file that Assimp 5.2 takes, and gets wrong. */
#include "model_checks.h"

#include "binary.h"
#include "import_limits.h"
#include "ply_check.h"

#include <stdlib.h>
#include <string.h>

/* A binary STL file is 84 bytes, of which the last four count its triangles, and 50 for each. */
static bool check_stl(const char *path, const uint8_t *bytes, size_t size, import_error *error) {
    if (size >= 84 && size == 84 + 50 * (uint64_t)binary_number(bytes + 80, 4, false)) return true;
    const char *text = (const char *)bytes;
    if (strlen(text) < size)
        return import_fail(error, path,
                           "its size does not suit its count of triangles; it may be cut short");
    const char *last_line = text + size;
    while (last_line > text && (unsigned char)last_line[-1] <= ' ') last_line--;
    while (last_line > text && !strchr("\r\n", last_line[-1])) last_line--;
    return strstr(last_line, "endsolid") ||
           import_fail(error, path, "it does not end with 'endsolid'; it may be cut short");
}

/* A GLB file's JSON follows 20 bytes of headings, and the next heading holds a NUL. */
static bool check_gltf(const char *path, const uint8_t *bytes, size_t size, import_error *error) {
    static const char *const misread[] = {
        "\"KHR_mesh_quantization\"", "\"EXT_meshopt_compression\"", "\"KHR_meshopt_compression\"",
        "\"EXT_mesh_gpu_instancing\""};
    const bool is_binary = size >= 20 && memcmp(bytes, "glTF", 4) == 0;
    if (is_binary && binary_number(bytes + 8, 4, false) > size)
        return import_fail(error, path, "it is shorter than its heading says; it may be cut short");
    for (size_t i = 0; i < sizeof misread / sizeof *misread; i++)
        if (strstr((const char *)bytes + (is_binary ? 20 : 0), misread[i]))
            return import_fail(error, path,
                               "Assimp cannot read the extension %s; export the level without it",
                               misread[i]);
    return true;
}

bool model_check(const char *path, level_format format, size_t *size, import_error *error) {
    uint8_t *bytes = binary_read(path, LARGEST_MODEL_FILE, size, error);
    bool good = bytes != NULL;
    if (good && format == FORMAT_PLY) good = ply_check(path, bytes, *size, error);
    if (good && format == FORMAT_STL) good = check_stl(path, bytes, *size, error);
    if (good && format == FORMAT_GLTF) good = check_gltf(path, bytes, *size, error);
    free(bytes);
    return good;
}
