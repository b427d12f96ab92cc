/* moves.c reads a table of named moves. The library judges the figures, and this file remembers
 * the line of each, so that the library's message can be given a place in the file. */
#include "moves.h"

#include "key_value.h"
#include "names.h"
#include "number.h"

#include <string.h>

#define AT(field) #field, offsetof(qg_named_move, field)
const move_field move_fields[MOVE_FIELD_COUNT] = {{AT(rise), QG_FIGURE_RISE},
                                                  {AT(reach), QG_FIGURE_REACH},
                                                  {AT(fall), QG_FIGURE_FALL},
                                                  {AT(ratio), QG_FIGURE_RATIO},
                                                  {AT(factor), 0},
                                                  {AT(penalty), 0},
                                                  {AT(speed), 0}};

#define TYPE_NAMES "jump, flight, drop, mantle, vault, climb, glide or wall_run"

/* Where a move's parts are in the file. A part that is not given has line 0. */
typedef struct move_lines {
    size_t heading, type, fields[MOVE_FIELD_COUNT];
} move_lines;

typedef struct moves_reader {
    qg_settings *settings;
    move_lines lines[QG_MAX_NAMED_MOVES];
} moves_reader;

float move_field_value(const qg_named_move *move, const move_field *field) {
    float value = 0;
    memcpy(&value, (const char *)move + field->offset, sizeof value);
    return value;
}

/* Returns MOVE_FIELD_COUNT if no field has the name. */
static size_t field_named(const char *name) {
    size_t i = 0;
    while (i < MOVE_FIELD_COUNT && !same_name(name, move_fields[i].name)) i++;
    return i;
}

static bool read_heading(moves_reader *reader, const key_value *line) {
    qg_settings *settings = reader->settings;
    if (settings->move_count == QG_MAX_NAMED_MOVES)
        return text_fail(line->text, "move %s: a table has at most %d moves", line->name,
                         QG_MAX_NAMED_MOVES);
    if (strlen(line->name) >= QG_MOVE_NAME_SIZE)
        return text_fail(line->text, "move %s: name has more than %d letters", line->name,
                         QG_MOVE_NAME_SIZE - 1);
    /* Flags ignore case, so two names must differ by more than that. */
    for (uint32_t row = 0; row < settings->move_count; row++)
        if (same_name(settings->moves[row].name, line->name))
            return text_fail(line->text, "move %s: name was already given on line %zu", line->name,
                             reader->lines[row].heading);
    qg_named_move move = QG_NAMED_MOVE_INIT;
    memcpy(move.name, line->name, strlen(line->name));
    reader->lines[settings->move_count].heading = line->text->line_number;
    settings->moves[settings->move_count++] = move;
    return true;
}

static bool read_type(const key_value *line, qg_named_move *move) {
    for (move->type = 1; qg_move_type_name(move->type); move->type++)
        if (same_name(line->value, qg_move_type_name(move->type))) return true;
    return text_fail(line->text, "move %s: type is '%.40s'; need " TYPE_NAMES, move->name,
                     line->value);
}

static bool read_number(const key_value *line, qg_named_move *move, const move_field *field) {
    float value = 0;
    if (!parse_float(line->value, &value))
        return text_fail(line->text, "move %s: %s '%.40s' %s", move->name, field->name, line->value,
                         why_not_a_float(line->value));
    /* The library would take -1 for QG_AUTO. */
    if (value < 0)
        return text_fail(line->text, "move %s: %s is %g; it must not be negative", move->name,
                         field->name, (double)value);
    memcpy((char *)move + field->offset, &value, sizeof value);
    return true;
}

static bool read_line(const key_value *line, void *user) {
    moves_reader *reader = user;
    if (!line->value) return read_heading(reader, line);
    const uint32_t count = reader->settings->move_count;
    if (count == 0)
        return text_fail(line->text, "'%.40s' belongs to no move; put a [name] above it",
                         line->name);
    qg_named_move *move = &reader->settings->moves[count - 1];
    const bool is_type = same_name(line->name, "type");
    const size_t field = field_named(line->name);
    if (!is_type && field == MOVE_FIELD_COUNT)
        return text_fail(line->text,
                         "move %s: '%.40s' is no field; need type, rise, reach, fall, ratio, "
                         "factor, penalty or speed",
                         move->name, line->name);
    move_lines *lines = &reader->lines[count - 1];
    size_t *given = is_type ? &lines->type : &lines->fields[field];
    if (*given)
        return text_fail(line->text, "move %s: %s was already given on line %zu", move->name,
                         line->name, *given);
    *given = line->text->line_number;
    return is_type ? read_type(line, move) : read_number(line, move, &move_fields[field]);
}

/* The library's message reads "move NAME: FIELD ...". A field that was left out is blamed on the
 * move's heading. */
static size_t line_at_fault(const move_lines *lines, const char *message) {
    char name[16] = "";
    const size_t field =
        sscanf(message, "%*[^:]: %15s", name) == 1 ? field_named(name) : MOVE_FIELD_COUNT;
    return field < MOVE_FIELD_COUNT && lines->fields[field] ? lines->fields[field] : lines->heading;
}

bool moves_read(const char *path, qg_settings *settings, import_error *error) {
    moves_reader reader = {.settings = settings};
    settings->move_count = 0;
    if (!key_values_read(path, read_line, &reader, error)) return false;
    text_file place = {.path = path, .error = error};
    if (settings->move_count == 0)
        return text_fail(&place, "it holds no moves; each starts with its [name]");
    for (uint32_t row = 0; row < settings->move_count; row++) {
        place.line_number = reader.lines[row].heading;
        if (!reader.lines[row].type)
            return text_fail(&place, "move %s: type is missing; need " TYPE_NAMES,
                             settings->moves[row].name);
    }
    qg_error fault;
    if (qg_settings_check(settings, &fault) == QG_OK || fault.item < 0) return true;
    place.line_number = line_at_fault(&reader.lines[fault.item], fault.message);
    return text_fail(&place, "%s", fault.message);
}
