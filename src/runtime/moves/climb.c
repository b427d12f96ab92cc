/* climb.c: going up, down or over a wall, with a hold in reach all the way. The climber may cross
 * a level gap to catch a wall that is at least its own height. On the far side of a wall it may
 * let go, if the move has a fall, as the one made from the four abilities does. */
#include "runtime/moves/move_type.h"

static qg_move_envelope envelope(const qg_move_limits *move) {
    return (qg_move_envelope){move->reach, move->rise, move->rise, move->rise};
}

static qg_move_fit fit(const qg_move_limits *move, const qg_way *way) {
    if (!(way->clear & QG_LINK_WALL) || !qg_is_within(way->length, move->reach)) return QG_CANNOT;
    /* A low wall is climbed only from near its foot. */
    const double height = way->cross - qg_fmin(way->up, 0);
    const bool is_tall = height >= move->height;
    if (!is_tall && way->length > 4 * move->radius + 4) return QG_CANNOT;
    if (way->clear & QG_LINK_OVER) {
        const bool gets_down =
            way->clear & QG_LINK_FAR_WALL || qg_is_within(way->cross - way->up, move->fall);
        return gets_down && qg_is_within(height, move->rise)
                   ? (qg_move_fit){.tracks = way->clear & QG_LINK_CLIMBS}
                   : QG_CANNOT;
    }
    /* A wall is caught across a gap only on the way up. */
    if (way->has_gap && !(is_tall && way->up > 0)) return QG_CANNOT;
    const bool fits = qg_is_within(qg_fmax(fabs(way->up), height - move->step), move->rise);
    return fits ? (qg_move_fit){.tracks = QG_LINK_WALL} : QG_CANNOT;
}

const qg_move_type qg_climb_type = {.name = "climb",
                                    .figures = QG_FIGURE_RISE | QG_FIGURE_REACH,
                                    .required = QG_FIGURE_RISE | QG_FIGURE_REACH,
                                    .factor = 2,
                                    .penalty = 5,
                                    .tracks = QG_LINK_CLIMBS,
                                    .envelope = envelope,
                                    .fit = fit};
