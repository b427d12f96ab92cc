/* move_table.c: the list of the types of move, and the checks on a table of named moves. */
#include "runtime/moves/move_table.h"

#include "base/error.h"
#include "runtime/moves/move_type.h"

#include <string.h>

#define MAX_COST 1e9
#define MAX_RATIO 1000
#define MAX_SPEED 1e6

const qg_move_type *qg_move_type_of(uint32_t type) {
    static const qg_move_type *const types[] = {
        [QG_TYPE_JUMP] = &qg_jump_type,   [QG_TYPE_FLIGHT] = &qg_flight_type,
        [QG_TYPE_DROP] = &qg_drop_type,   [QG_TYPE_MANTLE] = &qg_mantle_type,
        [QG_TYPE_VAULT] = &qg_vault_type, [QG_TYPE_CLIMB] = &qg_climb_type,
        [QG_TYPE_GLIDE] = &qg_glide_type, [QG_TYPE_WALL_RUN] = &qg_wall_run_type};
    return type < sizeof types / sizeof(const qg_move_type *) ? types[type] : NULL;
}

const char *qg_move_type_name(uint32_t type) {
    return qg_move_type_of(type) ? qg_move_type_of(type)->name : NULL;
}

uint32_t qg_move_type_figures(uint32_t type) {
    return qg_move_type_of(type) ? qg_move_type_of(type)->figures : 0;
}

const char *qg_settings_move_name(const qg_settings *settings, qg_move move) {
    const bool has_table = settings && settings->struct_size >= sizeof *settings &&
                           settings->move_count <= QG_MAX_NAMED_MOVES;
    const qg_named_move *row = has_table ? qg_named_move_of(settings, move) : NULL;
    return row ? row->name : qg_move_name(move);
}

/* A name goes unquoted into lists, JSON and file formats, so it keeps to a few characters. */
static bool is_well_formed(const char name[QG_MOVE_NAME_SIZE]) {
    return name[0] && memchr(name, 0, QG_MOVE_NAME_SIZE) &&
           strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") ==
               strlen(name);
}

static qg_status check_name(const qg_settings *s, uint32_t row, qg_error *err) {
    const char *name = s->moves[row].name;
    if (!is_well_formed(name))
        return QG_FAIL_AT(err, QG_ERR_SETTING, row,
                          "moves[%u]: name is \"%.*s\"; need 1 to %d letters, digits, _ or -", row,
                          QG_MOVE_NAME_SIZE - 1, name, QG_MOVE_NAME_SIZE - 1);
    /* The built-in kinds of link are free to use as names, since a table replaces them. */
    for (qg_move other = 0; other < QG_MOVE_COUNT; other++) {
        const bool is_in_use = other == QG_MOVE_WALK || other == QG_MOVE_TELEPORT ||
                               (other >= QG_MOVE_USER && other < QG_MOVE_USER + row) ||
                               other >= QG_MOVE_USER + s->move_count;
        if (is_in_use && strcmp(name, qg_settings_move_name(s, other)) == 0)
            return QG_FAIL_AT(err, QG_ERR_SETTING, row,
                              "move %s: name is already that of another move", name);
    }
    return QG_OK;
}

typedef struct field_limits {
    const char *name;
    uint32_t figure; /* its QG_FIGURE_ bit, or 0 if every type takes it */
    float value;
    double most;
} field_limits;

static qg_status check_fields(const qg_settings *s, uint32_t row, qg_error *err) {
    const qg_named_move *move = &s->moves[row];
    const qg_move_type *type = qg_move_type_of(move->type);
    const double tallest = qg_decimal_value(s->cell_height) * QG_MAX_HEIGHT_UNIT / QG_HEIGHT_UNITS;
    const field_limits fields[] = {
        {"rise", QG_FIGURE_RISE, move->rise, tallest},
        {"reach", QG_FIGURE_REACH, move->reach, qg_scale_of(s).cell * QG_MAX_LEAP_CELLS},
        {"fall", QG_FIGURE_FALL, move->fall, tallest},
        {"ratio", QG_FIGURE_RATIO, move->ratio, MAX_RATIO},
        {"factor", 0, move->factor, MAX_COST},
        {"penalty", 0, move->penalty, MAX_COST},
        {"speed", 0, move->speed, MAX_SPEED}};
    for (const field_limits *f = fields; f < fields + sizeof fields / sizeof *fields; f++) {
        if (f->figure & ~type->figures && f->value != 0)
            return QG_FAIL_AT(err, QG_ERR_SETTING, row, "move %s: %s is %g, but a %s has no %s",
                              move->name, f->name, (double)f->value, type->name, f->name);
        /* The test is written so that NaN fails it. */
        const bool is_required = f->figure & type->required;
        if (!((is_required ? f->value > 0 : f->value >= 0) && f->value <= (float)f->most))
            return QG_FAIL_AT(err, QG_ERR_SETTING, row, "move %s: %s is %g; need %s %g", move->name,
                              f->name, (double)f->value,
                              is_required ? "more than 0, and at most" : "0 to", f->most);
    }
    if (move->reserved[0] || move->reserved[1])
        return QG_FAIL_AT(err, QG_ERR_SETTING, row, "move %s: reserved is not 0", move->name);
    return QG_OK;
}

qg_move_limits qg_move_limits_of(const qg_settings *settings, const qg_named_move *move) {
    const double cell = qg_decimal_value(settings->cell_size);
    return (qg_move_limits){.rise = qg_decimal_value(move->rise) / cell,
                            .reach = qg_decimal_value(move->reach) / cell,
                            .fall = qg_decimal_value(move->fall) / cell,
                            .ratio = qg_decimal_value(move->ratio),
                            .step = qg_decimal_value(settings->step) / cell,
                            .height = qg_decimal_value(settings->height) / cell,
                            .radius = qg_decimal_value(settings->radius) / cell};
}

/* Checks one row, fills in its defaults, and lengthens the leap distance to cover it. */
static qg_status resolve_row(qg_settings *s, uint32_t row, qg_error *err) {
    qg_named_move *move = &s->moves[row];
    qg_status status = check_name(s, row, err);
    if (status != QG_OK) return status;
    const size_t length = strlen(move->name);
    memset(move->name + length, 0, sizeof move->name - length);
    const qg_move_type *type = qg_move_type_of(move->type);
    if (!type)
        return QG_FAIL_AT(err, QG_ERR_SETTING, row, "move %s: type is %u, which is no type of move",
                          move->name, move->type);
    if (move->factor == QG_AUTO) move->factor = type->factor;
    if (move->penalty == QG_AUTO) move->penalty = type->penalty;
    status = check_fields(s, row, err);
    if (status != QG_OK) return status;
    const qg_move_limits limits = qg_move_limits_of(s, move);
    const double farthest = type->envelope(&limits).farthest, cell = qg_scale_of(s).cell;
    if (farthest > QG_MAX_LEAP_CELLS)
        return QG_FAIL_AT(err, QG_ERR_SETTING, row,
                          "move %s: reach is %g m, which carries %g m at its full fall; need at "
                          "most %g at this cell size",
                          move->name, (double)move->reach, farthest * cell,
                          cell * QG_MAX_LEAP_CELLS);
    s->leap_distance = fmaxf(s->leap_distance, (float)(farthest * cell));
    return QG_OK;
}

qg_status qg_resolve_with_moves(const qg_settings *given, qg_settings *full, qg_error *err) {
    qg_status status = qg_settings_resolve(given, full, err);
    if (status != QG_OK) return status;
    if (full->move_count > QG_MAX_NAMED_MOVES)
        return QG_FAIL(err, QG_ERR_SETTING, "move_count is %u; need at most %d", full->move_count,
                       QG_MAX_NAMED_MOVES);
    memset(full->moves + full->move_count, 0,
           (QG_MAX_NAMED_MOVES - full->move_count) * sizeof *full->moves);
    if (full->move_count > 0)
        full->jump_height = full->drop_height = full->leap_distance = full->climb_height = 0;
    for (uint32_t row = 0; status == QG_OK && row < full->move_count; row++)
        status = resolve_row(full, row, err);
    return status;
}

qg_status qg_settings_check(const qg_settings *settings, qg_error *err) {
    qg_settings full;
    return qg_resolve_with_moves(settings, &full, err);
}
