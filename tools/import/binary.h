/* Files that are not read as lines. */
#ifndef QINGGONG_IMPORT_BINARY_H
#define QINGGONG_IMPORT_BINARY_H

#include "import_error.h"

#include <stdint.h>
#include <stdio.h>

/** Opens an ordinary file of 1 to `most_bytes` bytes, and gives its size. NULL on failure. */
FILE *binary_open(const char *path, uint64_t most_bytes, size_t *size, import_error *error);

/** All of such a file, with a NUL after it; free it. NULL on failure. */
uint8_t *binary_read(const char *path, uint64_t most_bytes, size_t *size, import_error *error);

#endif
