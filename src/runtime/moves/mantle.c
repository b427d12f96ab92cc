/* mantle.c: rising straight to a ledge, and moving onto it. The ledge needs no wall below it, but
 * the body must rise from ground, not from over a gap. */
#include "runtime/moves/move_type.h"

static qg_move_envelope envelope(const qg_move_limits *move) {
    return (qg_move_envelope){move->reach, move->rise, 0, move->height / 2};
}

static qg_move_fit fit(const qg_move_limits *move, const qg_way *way) {
    const bool fits = way->up > 0 && !way->has_gap && qg_is_within(way->length, move->reach) &&
                      qg_is_within(way->cross, qg_fmin(move->rise, way->up + move->height / 2));
    return fits ? (qg_move_fit){.tracks = QG_FIT_LEVEL} : QG_CANNOT;
}

const qg_move_type qg_mantle_type = {.name = "mantle",
                                     .figures = QG_FIGURE_RISE | QG_FIGURE_REACH,
                                     .required = QG_FIGURE_RISE | QG_FIGURE_REACH,
                                     .factor = 1,
                                     .penalty = 4,
                                     .tracks = QG_FIT_LEVEL,
                                     .envelope = envelope,
                                     .fit = fit};
