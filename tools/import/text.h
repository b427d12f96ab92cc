/* A text file as lines of UTF-8, whatever its line ends. A byte-order mark may say that the file
 * is UTF-16 or UTF-32. */
#ifndef QINGGONG_IMPORT_TEXT_H
#define QINGGONG_IMPORT_TEXT_H

#include "import_error.h"

#include <iconv.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct text_file {
    const char *path;
    import_error *error;
    bool failed;
    size_t line_number; /* where the last line began, from 1; 0 before the first and at the end */

    FILE *stream;
    uint64_t bytes_read, max_bytes;
    iconv_t decoder; /* NULL for UTF-8, which needs none */
    char *raw;       /* bytes that are read, and not yet decoded */
    size_t raw_count;
    char *chunk, *at, *end; /* decoded text, of which [at, end) is unread; *end is NUL */
    char *line;             /* a growing array */
    size_t lines_read;
    bool after_return; /* the last line ended in CR, so an LF that follows belongs to it */
} text_file;

/** Opens `path`, or standard input for "-", and refuses more than `max_bytes` of it. Call
 *  text_close() whether or not this succeeds. */
bool text_open(text_file *text, const char *path, uint64_t max_bytes, import_error *error);

/** The next line, without its end, and joined to those after it while it ends in a backslash. The
 *  caller may write in it until the next call. NULL at the end of the file, and after a failure. */
char *text_next_line(text_file *text);

/** Records the first failure, as "path:line: message". Returns false, for the caller to pass on. */
PRINTF_LIKE(2) bool text_fail(text_file *text, const char *format, ...);

/** Frees everything. False if anything failed since text_open(). */
bool text_close(text_file *text);

/** The encoding that the byte-order mark at the front of `bytes` names, or NULL for UTF-8. */
const char *marked_encoding(const char *bytes, size_t count);

#endif
