/* Prints to a stream. Nothing here returns an error, because the stream records it, and the code
 * that closes the stream checks. */
#ifndef QINGGONG_CLI_PRINT_H
#define QINGGONG_CLI_PRINT_H

#include "import/text.h"

#include <qinggong/base.h>

PRINTF_LIKE(2) void print(FILE *file, const char *format, ...);

/** Prints the fewest decimals that read back as `value` and are within 0.01 mm of it. */
void print_float(FILE *file, float value);

/** Prints x, y and z with `separator` between them. */
void print_coordinates(FILE *file, qg_vec3 point, const char *separator);

/** Prints [x, y, z]. */
void print_json_point(FILE *file, qg_vec3 point);

/** Prints [[x, y, z], ...]. */
void print_json_points(FILE *file, const qg_vec3 *points, size_t count);

#endif
