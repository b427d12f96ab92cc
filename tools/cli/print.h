/* Prints to a stream. Nothing here returns an error, because the stream records it, and the code
 * that closes the stream checks. */
#ifndef QINGGONG_CLI_PRINT_H
#define QINGGONG_CLI_PRINT_H

#include "import/text.h"

#include <qinggong/base.h>

PRINTF_LIKE(2) void print(FILE *file, const char *format, ...);

/** As print(), for text that holds names of the user's: every control character is escaped, a line
 *  end in `format` too. */
PRINTF_LIKE(2) void print_escaped(FILE *file, const char *format, ...);

/** Text that is printed into memory. */
typedef struct text_buffer {
    FILE *stream;
    char *text; /* for free(), once the buffer is closed */
    size_t size;
} text_buffer;

/** These return the stream and the text. When memory runs out they say so and exit. */
FILE *buffer_open(text_buffer *buffer);
char *buffer_close(text_buffer *buffer);

/** Printed with this many significant digits, a double that is a short decimal comes out as one. */
enum { DECIMAL_DIGITS = 15 };

/** The number with the fewest decimals that reads back as `value` and is within 0.01 mm of it. */
double shortest_decimal(float value);

/** Prints that number. */
void print_float(FILE *file, float value);

/** Prints x, y and z with `separator` between them. */
void print_coordinates(FILE *file, qg_vec3 point, const char *separator);

#endif
