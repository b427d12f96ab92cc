/* print.c prints numbers with as few digits as lose nothing. It is not enough that a number reads
 * back as the same float: 100 km from the origin floats lie 8 mm apart, and a program that reads
 * the shortest such decimal as a double would be up to 4 mm off. */
#include "print.h"

#include "import/arrays.h"
#include "import/unicode.h"
#include "report.h"

#include <math.h>
#include <stdarg.h>

enum { MAX_DECIMALS = 12 };
#define MAX_ROUNDING 1e-5 /* metres by which a printed number may differ from the float */

void print(FILE *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(file, format, arguments);
    va_end(arguments);
}

void print_escaped(FILE *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_string_with(format, arguments), *escaped = escape_text(text);
    va_end(arguments);
    (void)fputs(escaped, file);
    free(escaped);
    free(text);
}

double shortest_decimal(float value) {
    const double exact = value == 0 ? 0 : (double)value; /* never -0 */
    double scale = 1;
    for (int decimals = 0; decimals <= MAX_DECIMALS; decimals++) {
        const double rounded = round(exact * scale) / scale;
        if ((float)rounded == value && fabs(rounded - exact) <= MAX_ROUNDING) return rounded;
        scale *= 10;
    }
    return exact;
}

void print_float(FILE *file, float value) {
    print(file, "%.*g", DECIMAL_DIGITS, shortest_decimal(value));
}

void print_coordinates(FILE *file, qg_vec3 point, const char *separator) {
    print_float(file, point.x);
    print(file, "%s", separator);
    print_float(file, point.y);
    print(file, "%s", separator);
    print_float(file, point.z);
}

static void exit_unless(bool has_memory) {
    if (!has_memory) exit(fail("out of memory"));
}

FILE *buffer_open(text_buffer *buffer) {
    buffer->stream = open_memstream(&buffer->text, &buffer->size);
    exit_unless(buffer->stream != NULL);
    return buffer->stream;
}

char *buffer_close(text_buffer *buffer) {
    const bool is_whole = !ferror(buffer->stream);
    exit_unless(fclose(buffer->stream) == 0 && is_whole);
    return buffer->text;
}
