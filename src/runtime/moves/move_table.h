/* move_table.h: checks a bake's table of named moves, and looks up its rows. */
#ifndef QG_MOVES_MOVE_TABLE_H
#define QG_MOVES_MOVE_TABLE_H

#include "qinggong/moves.h"
#include "runtime/mesh/link.h"

/* Does what qg_settings_resolve() does, and then checks the table and fills in its default costs.
 * A table replaces the abilities: the leap distance becomes the farthest that any of its moves
 * goes, and the other three become 0. */
qg_status qg_resolve_with_moves(const qg_settings *given, qg_settings *full, qg_error *err);

/* Returns the row of a named move in resolved settings, or NULL if `move` is not one. */
static inline const qg_named_move *qg_named_move_of(const qg_settings *settings, qg_move move) {
    return move - QG_MOVE_USER < settings->move_count ? &settings->moves[move - QG_MOVE_USER]
                                                      : NULL;
}

/* Returns the QG_MOVE_BIT of each move that a bake with these settings looks for. */
static inline uint32_t qg_baked_moves(const qg_settings *settings) {
    if (settings->move_count > 0) return (QG_MOVE_BIT(settings->move_count) - 1) << QG_MOVE_USER;
    return qg_with_climb_over(QG_MOVE_BIT(QG_MOVE_TELEPORT) - QG_MOVE_BIT(QG_MOVE_JUMP_UP));
}

#endif
