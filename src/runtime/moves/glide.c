/* glide.c: hopping off, and then descending in a straight line. The hop takes the move's whole
 * rise. Ground that is less than the body's height below is not worth spreading the wings for. */
#include "runtime/moves/move_type.h"

static qg_move_envelope envelope(const qg_move_limits *move) {
    return (qg_move_envelope){move->reach, 0, QG_HEIGHT_LIMIT, move->rise};
}

static double carry(const qg_move_limits *move, double up) {
    return -up >= move->height ? qg_fmin(move->reach, move->ratio * (move->rise - up)) : 0;
}

static qg_move_fit fit(const qg_move_limits *move, const qg_way *way) {
    const bool fits = way->clear & QG_LINK_GLIDE && qg_is_within(way->length, carry(move, way->up));
    return fits ? (qg_move_fit){.tracks = QG_LINK_GLIDE} : QG_CANNOT;
}

const qg_move_type qg_glide_type = {.name = "glide",
                                    .figures = QG_FIGURE_RISE | QG_FIGURE_REACH | QG_FIGURE_RATIO,
                                    .required = QG_FIGURE_REACH | QG_FIGURE_RATIO,
                                    .factor = 1,
                                    .penalty = 4,
                                    .tracks = QG_LINK_GLIDE,
                                    .envelope = envelope,
                                    .fit = fit,
                                    .carry = carry};
