/* drop.c: stepping off a ledge, and falling straight. */
#include "runtime/moves/move_type.h"

static qg_move_envelope envelope(const qg_move_limits *move) {
    return (qg_move_envelope){move->reach, 0, move->fall, move->step};
}

static qg_move_fit fit(const qg_move_limits *move, const qg_way *way) {
    const bool fits = way->up < 0 && qg_is_within(-way->up, move->fall) &&
                      qg_is_within(way->length, move->reach) &&
                      qg_is_within(way->cross, move->step);
    return fits ? (qg_move_fit){.tracks = QG_FIT_LEVEL} : QG_CANNOT;
}

const qg_move_type qg_drop_type = {.name = "drop",
                                   .figures = QG_FIGURE_FALL | QG_FIGURE_REACH,
                                   .required = QG_FIGURE_FALL | QG_FIGURE_REACH,
                                   .factor = 1,
                                   .penalty = 3,
                                   .tracks = QG_FIT_LEVEL,
                                   .envelope = envelope,
                                   .fit = fit};
