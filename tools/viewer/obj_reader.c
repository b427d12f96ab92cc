/* obj_reader.c: the command's own OBJ reader, as the page calls it. It is compiled to WebAssembly
 * with the files of tools/import that it needs, so that a level which is dropped on the page has
 * the triangles that `qinggong bake` would read. page/obj.js is the other side.
 *
 * The page makes a new instance for each file, so the state is static and nothing is freed. */
#include "import/level.h"

#include <qinggong/base.h>

/** Reads standard input. Returns NULL, or why the file cannot be read. */
QG_API const char *obj_read(void);

/** What was read, as eight words: for the vertices, the triangles and the parts, the address and
 *  the count; then the size of a level_part, and where its three names begin. */
QG_API const uintptr_t *obj_arrays(void);

static level scene;

const char *obj_read(void) {
    static import_error error;
    return level_read("-", &scene, &error) ? NULL : error.message;
}

const uintptr_t *obj_arrays(void) {
    static uintptr_t words[8] = {[6] = sizeof(level_part), [7] = offsetof(level_part, material)};
    words[0] = (uintptr_t)scene.vertices, words[1] = scene.vertex_count;
    words[2] = (uintptr_t)scene.triangles, words[3] = scene.triangle_count;
    words[4] = (uintptr_t)scene.parts, words[5] = scene.part_count;
    return words;
}
