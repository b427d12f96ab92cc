/* print.c prints numbers with as few digits as lose nothing. It is not enough that a number reads
 * back as the same float: 100 km from the origin floats lie 8 mm apart, and a program that reads
 * the shortest such decimal as a double would be up to 4 mm off. */
#include "print.h"

#include <math.h>
#include <stdarg.h>

enum { MAX_DECIMALS = 12 };

void print(FILE *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(file, format, arguments);
    va_end(arguments);
}

void print_float(FILE *file, float value) {
    const double exact = value == 0 ? 0 : (double)value; /* never -0 */
    double scale = 1;
    for (int decimals = 0; decimals <= MAX_DECIMALS; decimals++) {
        const double rounded = round(exact * scale) / scale;
        if ((float)rounded == value && fabs(rounded - exact) <= 1e-5) {
            print(file, "%.*f", decimals, rounded);
            return;
        }
        scale *= 10;
    }
    print(file, "%.9g", exact);
}

void print_coordinates(FILE *file, qg_vec3 point, const char *separator) {
    print_float(file, point.x);
    print(file, "%s", separator);
    print_float(file, point.y);
    print(file, "%s", separator);
    print_float(file, point.z);
}

void print_json_point(FILE *file, qg_vec3 point) {
    print(file, "[");
    print_coordinates(file, point, ", ");
    print(file, "]");
}

void print_json_points(FILE *file, const qg_vec3 *points, size_t count) {
    print(file, "[");
    for (size_t i = 0; i < count; i++) {
        if (i > 0) print(file, ", ");
        print_json_point(file, points[i]);
    }
    print(file, "]");
}
