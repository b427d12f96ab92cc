/* jump.c: free flight. The move's rise fixes its greatest speed upward, and its reach between level
 * ends its greatest speed forward. A flight lasts in proportion to the square root of its bulge, so
 * a longer way needs a greater bulge, whatever gravity is. */
#include "runtime/moves/move_type.h"

static double carry(const qg_move_limits *move, double up) {
    if (up > move->rise) return 0;
    return move->reach * (1 + sqrt(1 - qg_fmax(up, -move->fall) / move->rise)) / 2;
}

static qg_move_envelope envelope(const qg_move_limits *move) {
    return (qg_move_envelope){carry(move, -move->fall), move->rise, move->fall, move->rise};
}

static qg_move_fit fit(const qg_move_limits *move, const qg_way *way) {
    if (!qg_is_within(-way->up, move->fall)) return QG_CANNOT;
    const double share = way->length / move->reach;
    return qg_fit_parabola(way, move->rise * share * share, move->rise);
}

const qg_move_type qg_jump_type = {.name = "jump",
                                   .figures = QG_FIGURE_RISE | QG_FIGURE_REACH | QG_FIGURE_FALL,
                                   .required = QG_FIGURE_RISE | QG_FIGURE_REACH,
                                   .factor = 1,
                                   .penalty = 4,
                                   .tracks = QG_LINK_PARABOLA,
                                   .envelope = envelope,
                                   .fit = fit,
                                   .carry = carry};
