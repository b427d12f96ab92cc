/* import_error.c formats the readers' errors. A message may quote the file and is shown on a
 * terminal, so it is reduced to one line of printable text. */
#include "import_error.h"

#include "unicode.h"

#include <stdio.h>
#include <stdlib.h>

void import_fail_with(import_error *error, const char *path, size_t line, const char *format,
                      va_list arguments) {
    char cause[512], place[32] = "";
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    if (line) (void)snprintf(place, sizeof place, ":%zu", line);
    (void)snprintf(error->message, sizeof error->message, "%.470s%s: %s", path, place, cause);
    char *escaped = escape_text(error->message);
    (void)snprintf(error->message, sizeof error->message, "%s", escaped);
    free(escaped);
}

bool import_fail(import_error *error, const char *path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    import_fail_with(error, path, 0, format, arguments);
    va_end(arguments);
    return false;
}

bool import_fail_at(import_error *error, const char *path, size_t line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    import_fail_with(error, path, line, format, arguments);
    va_end(arguments);
    return false;
}
