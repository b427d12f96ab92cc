/* format_settings.c: encodes and decodes the settings that a mesh was baked with, as a fixed
 * sequence of floats followed by the flags. */
#include "runtime/format/format.h"

#include "base/error.h"

#include <string.h>

enum { FLOAT_SETTINGS = 13 };

/* Points `fields` at the float settings, in the order in which the file stores them. */
static void list_settings(qg_settings *s, float *fields[FLOAT_SETTINGS]) {
    float *const all[FLOAT_SETTINGS] = {
        &s->cell_size,     &s->cell_height,  &s->radius,         &s->ledge_radius, &s->height,
        &s->step,          &s->slope,        &s->max_deviation,  &s->jump_height,  &s->drop_height,
        &s->leap_distance, &s->climb_height, &s->min_island_area};
    memcpy(fields, all, sizeof all);
}

void qg_put_settings(qg_byte_writer *out, qg_settings settings) {
    float *fields[FLOAT_SETTINGS];
    list_settings(&settings, fields);
    for (int i = 0; i < FLOAT_SETTINGS; i++) qg_put_float(out, *fields[i]);
    qg_put_u32(out, settings.flags);
}

qg_status qg_get_settings(qg_byte_reader *in, qg_settings *full, qg_error *err) {
    qg_settings stored = QG_SETTINGS_INIT;
    float *fields[FLOAT_SETTINGS];
    list_settings(&stored, fields);
    for (int i = 0; i < FLOAT_SETTINGS; i++) *fields[i] = qg_get_float(in);
    stored.flags = qg_get_u32(in);
    qg_error cause = {.message = "the section has the wrong size"};
    if (qg_was_read_to_end(in) && qg_settings_resolve(&stored, full, &cause) == QG_OK) return QG_OK;
    return QG_FAIL(err, QG_ERR_FORMAT, "the settings are malformed: %s", cause.message);
}
