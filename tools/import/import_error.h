/* Why a file could not be read. */
#ifndef QINGGONG_IMPORT_ERROR_H
#define QINGGONG_IMPORT_ERROR_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __GNUC__
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define VPRINTF_LIKE(format_index) __attribute__((format(printf, format_index, 0)))
#else
#define PRINTF_LIKE(format_index)
#define VPRINTF_LIKE(format_index)
#endif

#define TOO_LARGE_FORMAT "larger than %llu MiB, the limit for such a file"

/** One line for a person: the file, the line if there is one, and the cause. */
typedef struct import_error {
    char message[1024];
} import_error;

/** Writes "path: cause". Returns false, for the caller to pass on. */
PRINTF_LIKE(3) bool import_fail(import_error *error, const char *path, const char *format, ...);

/** Writes "path:line: cause", or as import_fail() if `line` is 0. */
PRINTF_LIKE(4)
bool import_fail_at(import_error *error, const char *path, size_t line, const char *format, ...);

/** The same, for a function that takes a format of its own. */
VPRINTF_LIKE(4)
void import_fail_with(import_error *error, const char *path, size_t line, const char *format,
                      va_list arguments);

#endif
