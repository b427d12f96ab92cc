/* Any bytes as a PLY, an STL and a glTF file, for the checks that run before Assimp does. */
#include "harness.h"

#include "import/model_checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const level_format formats[] = {FORMAT_PLY, FORMAT_STL, FORMAT_GLTF};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        const char *path = input_file(data, size);
        import_error error = {""};
        size_t found = 0;
        if (model_check(path, formats[i], &found, &error))
            require(found == size);
        else
            require_message(&error, path);
    }
    return 0;
}
