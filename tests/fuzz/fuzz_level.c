/* Any bytes as an OBJ file, and then all that the command does to a level before it bakes. */
#include "harness.h"

#include "import/parts.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = input_file(data, size);
    level scene = {0};
    import_error error = {""};
    if (level_read(path, &scene, &error)) {
        require(scene.triangle_count > 0);
        require_sound_level(&scene);
        char pattern[] = "*o*f", *patterns[] = {pattern};
        level_leave_out(&scene, patterns, 1, &(bool){false});
        require_sound_level(&scene);
    } else {
        require_message(&error, path);
        require(scene.vertex_count == 0 && scene.triangle_count == 0 && scene.part_count == 0);
    }
    level_free(&scene);
    return 0;
}
