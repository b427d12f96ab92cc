/* Does a PLY file hold what its header promises? */
#ifndef QINGGONG_IMPORT_PLY_CHECK_H
#define QINGGONG_IMPORT_PLY_CHECK_H

#include "import_error.h"

#include <stdint.h>

/** `bytes` is the whole file, with a NUL after it. */
bool ply_check(const char *path, const uint8_t *bytes, size_t size, import_error *error);

#endif
