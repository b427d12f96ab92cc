/* default_costs.h: what a link costs under the default filter, which is its length times a
 * factor, plus a penalty. The penalty is the longest detour that a character would rather walk
 * than make the move. A named move's are in the mesh's `settings`, which may be NULL for any other.
 */
#ifndef QG_MOVES_DEFAULT_COSTS_H
#define QG_MOVES_DEFAULT_COSTS_H

#include "runtime/moves/move_table.h"

/* Returns the cost of each metre of a link's length. */
static inline float qg_default_factor(const qg_settings *settings, qg_move move) {
    const qg_named_move *row = settings ? qg_named_move_of(settings, move) : NULL;
    if (row) return row->factor;
    if (move == QG_MOVE_TELEPORT) return 0;
    return qg_is_climb(move) ? 2 : 1;
}

/* Returns the fixed cost of making a move, in metres. */
static inline float qg_default_penalty(const qg_settings *settings, qg_move move) {
    static const float penalties[QG_MOVE_COUNT] = {
        [QG_MOVE_JUMP_UP] = 4,   [QG_MOVE_DROP] = 3,       [QG_MOVE_LEAP] = 4,
        [QG_MOVE_CLIMB_UP] = 5,  [QG_MOVE_CLIMB_DOWN] = 5, [QG_MOVE_TELEPORT] = 1,
        [QG_MOVE_CLIMB_OVER] = 5};
    const qg_named_move *row = settings ? qg_named_move_of(settings, move) : NULL;
    return row ? row->penalty : penalties[move];
}

#endif
