/* model_checks.c: the file must be there, and within its limit. */
#include "model_checks.h"

#include "binary.h"
#include "import_limits.h"

bool model_check(const char *path, size_t *size, import_error *error) {
    FILE *file = binary_open(path, LARGEST_MODEL_FILE, size, error);
    if (file) (void)fclose(file);
    return file != NULL;
}
