/* Any bytes as a PLY file, and as each kind of model that is checked and repaired before Assimp
 * reads it. */
#include "harness.h"

#include "import/model_repair.h"
#include "import/ply.h"

#include <stdlib.h>

static void try_ply(const char *path) {
    level scene = {0};
    import_error error = {""};
    if (ply_read(path, &scene, &error))
        require_sound_level(&scene);
    else
        require_message(&error, path);
    level_free(&scene);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    try_ply(input_file(data, size));
    const level_format formats[] = {FORMAT_STL, FORMAT_GLTF, FORMAT_FBX, FORMAT_COLLADA};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        model_file file = {.path = input_file(data, size)};
        import_error error = {""};
        if (model_load(&file, formats[i], &error) && model_repair(&file, formats[i], &error))
            require(formats[i] == FORMAT_GLTF || file.size <= size);
        else
            require_message(&error, file.path);
        free(file.bytes);
    }
    return 0;
}
