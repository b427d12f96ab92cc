/* A file of named moves. Each [heading] is a move's name, and its fields follow:
 *
 *     [soar]
 *     type = jump
 *     rise = 4
 *     reach = 22
 *     fall = 15 */
#ifndef QINGGONG_IMPORT_MOVES_H
#define QINGGONG_IMPORT_MOVES_H

#include "import_error.h"

#include <qinggong/moves.h>

/** One of the numbers in a qg_named_move. */
typedef struct move_field {
    const char *name;
    size_t offset;
    uint32_t figure; /* its QG_FIGURE_ bit, or 0 if every type takes it */
} move_field;

enum { MOVE_FIELD_COUNT = 7 };
extern const move_field move_fields[MOVE_FIELD_COUNT];

float move_field_value(const qg_named_move *move, const move_field *field);

/** Replaces the table in `settings` with the file's, and checks it against the other settings. A
 *  fault in those is left for the caller to find. On failure it fills `error`. */
bool moves_read(const char *path, qg_settings *settings, import_error *error);

#endif
