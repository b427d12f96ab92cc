/* vault.c: passing over an obstacle that the hands can push on. The feet follow a parabola if one
 * is clear within the move's rise, and otherwise rise, cross and fall. */
#include "runtime/moves/move_type.h"

static qg_move_envelope envelope(const qg_move_limits *move) {
    return (qg_move_envelope){move->reach, move->rise, move->rise, move->rise};
}

static qg_move_fit fit(const qg_move_limits *move, const qg_way *way) {
    if (!way->has_obstacle || !qg_is_within(way->length, move->reach) ||
        !qg_is_within(-way->up, move->rise) || !qg_is_within(way->cross, move->rise))
        return QG_CANNOT;
    /* The hands reach down to the obstacle only if the feet pass close above it. */
    qg_move_fit found = qg_fit_parabola(way, 0, qg_fmin(move->rise, way->cross + move->height / 3));
    found.tracks |= QG_FIT_LEVEL;
    return found;
}

const qg_move_type qg_vault_type = {.name = "vault",
                                    .figures = QG_FIGURE_RISE | QG_FIGURE_REACH,
                                    .required = QG_FIGURE_RISE | QG_FIGURE_REACH,
                                    .factor = 1,
                                    .penalty = 2,
                                    .tracks = QG_LINK_PARABOLA | QG_FIT_LEVEL,
                                    .envelope = envelope,
                                    .fit = fit};
