/* move_table.h: checks a bake's table of named moves, and looks up its rows. */
#ifndef QG_MOVES_MOVE_TABLE_H
#define QG_MOVES_MOVE_TABLE_H

#include "base/settings.h"
#include "qinggong/moves.h"

/* Does what qg_settings_resolve() does, and then checks the table and fills in its default costs.
 * A table replaces the abilities: the leap distance becomes the farthest that any of its moves
 * goes, and the other three become 0. */
qg_status qg_resolve_with_moves(const qg_settings *given, qg_settings *full, qg_error *err);

/* Returns the row of a named move in resolved settings, or NULL if `move` is not one. */
static inline const qg_named_move *qg_named_move_of(const qg_settings *settings, qg_move move) {
    return move - QG_MOVE_USER < settings->move_count ? &settings->moves[move - QG_MOVE_USER]
                                                      : NULL;
}

#endif
