/* flight.c: a move whose rise, reach and fall are each a limit on its own. It follows a parabola
 * where one is clear, and otherwise rises, crosses and falls. Lifting the feet or landing by no
 * more than a step takes no ability. */
#include "runtime/moves/move_type.h"

static qg_move_envelope envelope(const qg_move_limits *move) {
    const double rise = qg_fmax(move->rise, move->step);
    return (qg_move_envelope){move->reach, rise, qg_fmax(move->fall, move->step), rise};
}

static double carry(const qg_move_limits *move, double up) {
    return qg_is_within(up, envelope(move).up) ? move->reach : 0;
}

static qg_move_fit fit(const qg_move_limits *move, const qg_way *way) {
    const qg_move_envelope most = envelope(move);
    if (!qg_is_within(way->length, most.farthest) || !qg_is_within(-way->up, most.down))
        return QG_CANNOT;
    qg_move_fit found = qg_fit_parabola(way, 0, most.up);
    if (qg_is_within(way->cross, most.up)) found.tracks |= QG_FIT_LEVEL;
    return found;
}

const qg_move_type qg_flight_type = {.name = "flight",
                                     .figures = QG_FIGURE_RISE | QG_FIGURE_REACH | QG_FIGURE_FALL,
                                     .required = QG_FIGURE_REACH,
                                     .factor = 1,
                                     .penalty = 4,
                                     .tracks = QG_LINK_PARABOLA | QG_FIT_LEVEL,
                                     .envelope = envelope,
                                     .fit = fit,
                                     .carry = carry};
