/* JSON output. Build a value with Jansson's json_pack() and the functions here, each of which
 * returns a new reference, and give it to print_json():
 *
 *     print_json(stdout, json_pack("{s:o, s:o}", "name", json_text(name), "at", json_point(at)));
 */
#ifndef QINGGONG_CLI_JSON_H
#define QINGGONG_CLI_JSON_H

#include <jansson.h>
#include <qinggong/base.h>
#include <stdio.h>

/** A number with the fewest decimals that read back as `value` and are within 0.01 mm of it. */
json_t *json_float(float value);

/** A measurement, rounded to three decimals. */
json_t *json_measure(double value);

json_t *json_count(uint64_t count);

/** [x, y, z], and a list of those. */
json_t *json_point(qg_vec3 point);
json_t *json_points(const qg_vec3 *points, size_t count);

/** A string from a name of the user's, which need not be valid UTF-8. */
json_t *json_text(const char *text);

/** Moves the members of the object `more` to the end of `object`, and returns `object`. */
json_t *json_join(json_t *object, json_t *more);

/** Prints a value between two texts, and releases it. */
void print_json_between(FILE *file, const char *before, json_t *value, const char *after);

/** Prints a value as one line, and releases it. */
void print_json(FILE *file, json_t *value);

#endif
