/* wall_run.c: running along a wall, over a gap. The feet follow a low parabola. */
#include "runtime/moves/move_type.h"

static qg_move_envelope envelope(const qg_move_limits *move) {
    return (qg_move_envelope){move->reach, move->rise, move->fall, move->rise};
}

static qg_move_fit fit(const qg_move_limits *move, const qg_way *way) {
    if (!(way->clear & QG_LINK_WALL_RUN) || !way->has_gap ||
        !qg_is_within(way->length, move->reach) || !qg_is_within(-way->up, move->fall))
        return QG_CANNOT;
    qg_move_fit found = qg_fit_parabola(way, 0, move->rise);
    /* The wall is only known to be there beside a low arc. */
    found.bulge.high = qg_fmin(found.bulge.high, 0.75 * move->height);
    if (found.bulge.low > found.bulge.high) return QG_CANNOT;
    return (qg_move_fit){QG_LINK_PARABOLA | QG_LINK_WALL_RUN, found.bulge};
}

const qg_move_type qg_wall_run_type = {.name = "wall_run",
                                       .figures = QG_FIGURE_RISE | QG_FIGURE_REACH | QG_FIGURE_FALL,
                                       .required = QG_FIGURE_RISE | QG_FIGURE_REACH,
                                       .factor = 1,
                                       .penalty = 3,
                                       .tracks = QG_LINK_PARABOLA | QG_LINK_WALL_RUN,
                                       .envelope = envelope,
                                       .fit = fit};
