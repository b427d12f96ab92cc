/* replay.c: stands in for libFuzzer, so that any compiler's build can run a harness on the files
 * in a folder: its seeds, and the inputs that once broke it. */
#include "harness.h"

#include "import/binary.h"

#include <dirent.h>
#include <stdlib.h>

static void replay(const char *folder, const char *name) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    printf("%s\n", path);
    size_t size = 0;
    import_error error;
    uint8_t *bytes = binary_read(path, UINT32_MAX, &size, &error);
    require(bytes);
    LLVMFuzzerTestOneInput(bytes, size);
    free(bytes);
}

int main(int argc, char **argv) {
    DIR *folder = argc == 2 ? opendir(argv[1]) : NULL;
    require(folder);
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (entry->d_name[0] == '.') continue;
        replay(argv[1], entry->d_name);
        count++;
    }
    require(closedir(folder) == 0 && count > 0);
    return EXIT_SUCCESS;
}
