/* json.c makes Jansson's values from the library's, and prints them. */
#include "json.h"

#include "import/arrays.h"
#include "import/unicode.h"
#include "print.h"
#include "report.h"

#include <math.h>

#define MAX_WHOLE_NUMBER 1e15 /* A double holds every whole number below this exactly. */

/* A whole number is printed as 3, not as 3.0. JSON has no infinity, so that is null. */
static json_t *json_decimal(double value) {
    if (!isfinite(value)) return json_null();
    return value == floor(value) && fabs(value) < MAX_WHOLE_NUMBER ? json_integer((json_int_t)value)
                                                                   : json_real(value);
}

json_t *json_float(float value) {
    return json_decimal(shortest_decimal(value));
}

json_t *json_measure(double value) {
    return json_decimal(round(value * 1000) / 1000);
}

json_t *json_count(uint64_t count) {
    return json_integer((json_int_t)count);
}

json_t *json_point(qg_vec3 point) {
    return json_pack("[ooo]", json_float(point.x), json_float(point.y), json_float(point.z));
}

json_t *json_points(const qg_vec3 *points, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) json_array_append_new(list, json_point(points[i]));
    return list;
}

json_t *json_text(const char *text) {
    json_t *string = json_string(text);
    if (string) return string;
    char *escaped = escape_text(text);
    string = json_string(escaped);
    free(escaped);
    return string;
}

json_t *json_join(json_t *object, json_t *more) {
    json_object_update_new(object, more);
    return object;
}

void print_json_between(FILE *file, const char *before, json_t *value, const char *after) {
    char *text = json_dumps(value, JSON_REAL_PRECISION(DECIMAL_DIGITS) | JSON_ENCODE_ANY);
    json_decref(value);
    if (!text) exit(fail("cannot write the result as JSON"));
    /* Jansson leaves the control characters from U+007F up as they are. */
    char *escaped = escape_text(text);
    print(file, "%s%s%s", before, escaped, after);
    free(escaped);
    free(text);
}

void print_json(FILE *file, json_t *value) {
    print_json_between(file, "", value, "\n");
}
