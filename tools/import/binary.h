/* Files that are not read as lines. */
#ifndef QINGGONG_IMPORT_BINARY_H
#define QINGGONG_IMPORT_BINARY_H

#include "import_error.h"

#include <stdint.h>
#include <stdio.h>

/** Opens an ordinary file of 1 to `max_bytes` bytes, and gives its size. NULL on failure. */
FILE *binary_open(const char *path, uint64_t max_bytes, size_t *size, import_error *error);

/** All of such a file, with a NUL after it; free it. NULL on failure. */
uint8_t *binary_read(const char *path, uint64_t max_bytes, size_t *size, import_error *error);

/** The unsigned number in 1 to 4 bytes. */
uint32_t binary_number(const uint8_t *bytes, size_t size, bool big_endian);

/** The checksum that PNG uses. */
uint32_t binary_crc32(const uint8_t *bytes, size_t size);

#endif
