/* move_type.h: what a type of move allows. Each type is one file beside this one, and one row of
 * the list in move_table.c. A type knows nothing of voxels or meshes. The link stage measures a
 * straight way between two points, and the type says whether a move with given limits can make
 * it, and by which track. All lengths here are in cells. */
#ifndef QG_MOVES_MOVE_TYPE_H
#define QG_MOVES_MOVE_TYPE_H

#include "qinggong/moves.h"
#include "runtime/mesh/link.h"

/* The figures of one move, and the body that makes it. */
typedef struct qg_move_limits {
    double rise, reach, fall, ratio;
    double step, height, radius;
} qg_move_limits;

/* The space that a move can use. Nothing outside it need be proposed or swept. */
typedef struct qg_move_envelope {
    double farthest; /* in plan view */
    double up, down; /* the highest and the deepest landing, from take-off */
    double over;     /* the most that the feet go above the higher end */
} qg_move_envelope;

/* A straight way from a take-off to a landing, as a sweep measured it. Heights are those of the
 * feet, above take-off. */
typedef struct qg_way {
    double length, up; /* the landing's distance in plan view, and its height */
    double cross;      /* the lowest clear level of a rise, cross and fall; HUGE_VAL if none is */
    qg_range bulge;    /* of the parabolas that are clear */
    bool has_gap;      /* the ground between is more than a step below both ends */
    bool has_obstacle; /* it is more than a step above both */
    uint32_t clear;    /* which of QG_LINK_WALL, _OVER, _FAR_WALL, _GLIDE and _WALL_RUN it allows */
} qg_way;

static inline qg_way qg_way_in_empty_air(double length, double up) {
    return (qg_way){length, up, qg_fmax(up, 0), {0, HUGE_VAL}, true, false, QG_LINK_GLIDE};
}

/* How a move makes a way. */
typedef struct qg_move_fit {
    uint32_t tracks; /* a set of QG_FIT_LEVEL and the QG_LINK_ bits; 0 if it cannot */
    qg_range bulge;  /* with QG_LINK_PARABOLA: of the clear parabolas that it can fly */
} qg_move_fit;

enum { QG_FIT_LEVEL = 1 << 15 }; /* rise, cross and fall */

typedef struct qg_move_type {
    const char *name;
    uint32_t figures, required; /* the QG_FIGURE_ bits that it takes, and those that cannot be 0 */
    float factor, penalty;      /* its default cost */
    uint32_t tracks;            /* all that `fit` can give, so that no others are swept */
    qg_move_envelope (*envelope)(const qg_move_limits *move);
    qg_move_fit (*fit)(const qg_move_limits *move, const qg_way *way);
    /* Only a long move has this. Such a move may start and end on open ground, away from any edge.
     * It returns how far the move can go to a landing that is at least `up` above take-off. */
    double (*carry)(const qg_move_limits *move, double up);
} qg_move_type;

extern const qg_move_type qg_jump_type, qg_flight_type, qg_drop_type, qg_mantle_type, qg_vault_type,
    qg_climb_type, qg_glide_type, qg_wall_run_type;

/* Returns NULL for a number that is no type. */
const qg_move_type *qg_move_type_of(uint32_t type);

/* Converts a row of valid settings to cells. */
qg_move_limits qg_move_limits_of(const qg_settings *settings, const qg_named_move *move);

#define QG_CANNOT ((qg_move_fit){0, {1, 0}})
#define QG_LIMIT_TOLERANCE 1e-6 /* a limit that exactly equals the need is enough */

static inline bool qg_is_within(double need, double limit) {
    return need <= limit + QG_LIMIT_TOLERANCE;
}

/* Returns the bulge of the parabola that peaks `apex` above take-off and lands `up` above it. */
static inline double qg_bulge_for(double apex, double up) {
    const double sum = sqrt(apex) + sqrt(apex - up);
    return sum * sum / 4;
}

/* Returns a fit by the way's clear parabolas that have at least the bulge `least`, and peak at most
 * `rise` above take-off. Each has its peak between the ends, so it leaves the ground going up and
 * meets it coming down. */
static inline qg_move_fit qg_fit_parabola(const qg_way *way, double least, double rise) {
    if (way->up > rise || way->bulge.low > way->bulge.high) return QG_CANNOT;
    const qg_range bulge = qg_range_overlap(
        way->bulge, (qg_range){qg_fmax(least, fabs(way->up) / 4), qg_bulge_for(rise, way->up)});
    return bulge.low <= bulge.high ? (qg_move_fit){QG_LINK_PARABOLA, bulge} : QG_CANNOT;
}

#endif
