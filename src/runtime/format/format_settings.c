/* format_settings.c: encodes and decodes the settings that a mesh was baked with, as a fixed
 * sequence of floats followed by the flags, and then by the rows of the table of moves, if any. */
#include "runtime/format/format.h"

#include "base/error.h"
#include "runtime/moves/move_table.h"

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

enum { MOVE_FLOATS = 7 };

static void list_figures(qg_named_move *m, float *fields[MOVE_FLOATS]) {
    float *const all[MOVE_FLOATS] = {&m->rise,   &m->reach,   &m->fall, &m->ratio,
                                     &m->factor, &m->penalty, &m->speed};
    memcpy(fields, all, sizeof all);
}

static void put_move(qg_byte_writer *out, qg_named_move move) {
    float *fields[MOVE_FLOATS];
    list_figures(&move, fields);
    qg_put_bytes(out, move.name, sizeof move.name);
    qg_put_u32(out, move.type);
    for (int i = 0; i < MOVE_FLOATS; i++) qg_put_float(out, *fields[i]);
}

static qg_named_move get_move(qg_byte_reader *in) {
    qg_named_move move = QG_NAMED_MOVE_INIT;
    float *fields[MOVE_FLOATS];
    list_figures(&move, fields);
    for (int i = 0; i < QG_MOVE_NAME_SIZE; i++) move.name[i] = (char)qg_get_byte(in);
    move.type = qg_get_u32(in);
    for (int i = 0; i < MOVE_FLOATS; i++) *fields[i] = qg_get_float(in);
    return move;
}

void qg_put_settings(qg_byte_writer *out, qg_settings settings) {
    float *fields[FLOAT_SETTINGS];
    list_settings(&settings, fields);
    for (int i = 0; i < FLOAT_SETTINGS; i++) qg_put_float(out, *fields[i]);
    qg_put_u32(out, settings.flags);
    for (uint32_t i = 0; i < settings.move_count; i++) put_move(out, settings.moves[i]);
}

qg_status qg_get_settings(qg_byte_reader *in, qg_settings *full, qg_error *err) {
    qg_settings stored = QG_SETTINGS_INIT;
    float *fields[FLOAT_SETTINGS];
    list_settings(&stored, fields);
    for (int i = 0; i < FLOAT_SETTINGS; i++) *fields[i] = qg_get_float(in);
    const uint32_t flags = qg_get_u32(in);
    stored.flags = flags & ~QG_COARSE_MESH;
    while (qg_bytes_left(in) > 0 && !in->bad && stored.move_count < QG_MAX_NAMED_MOVES)
        stored.moves[stored.move_count++] = get_move(in);
    qg_error cause = {.message = "the section has the wrong size"};
    if (qg_was_read_to_end(in) && qg_resolve_with_moves(&stored, full, &cause) == QG_OK) {
        full->flags = flags;
        return QG_OK;
    }
    return QG_FAIL(err, QG_ERR_FORMAT, "the settings are malformed: %s", cause.message);
}
