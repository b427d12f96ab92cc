/* Growing arrays and string tables for the tools: stb_ds, with an allocator that never fails. */
#ifndef QINGGONG_IMPORT_ARRAYS_H
#define QINGGONG_IMPORT_ARRAYS_H

#include "import_error.h"

#include <stdlib.h>

/** As realloc(), but when memory runs out it says so and exits with status 1. */
void *resize_or_exit(void *block, size_t size);

/** The same for a new block of zeroes. */
void *zeroed_or_exit(size_t size);

/** These format text into a new block, for free(). */
PRINTF_LIKE(1) char *format_string(const char *format, ...);
VPRINTF_LIKE(1) char *format_string_with(const char *format, va_list arguments);

#define STBDS_REALLOC(context, block, size) resize_or_exit(block, size)
#define STBDS_FREE(context, block) free(block)
#include <stb_ds.h>

#endif
