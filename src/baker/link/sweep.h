/* sweep.h: cuts a proposal into lanes, and finds which tracks are clear along each. It also says
 * how a move can make a lane that has been swept. */
#ifndef QG_LINK_SWEEP_H
#define QG_LINK_SWEEP_H

#include "baker/link/proposals.h"

/* A stretch of a lane, over which its cells are all alike. It ends where the next one starts, and
 * after the last there is one more that only has `enter`. */
typedef struct qg_stretch {
    qg_extent_list blocked, solid;
    double enter;  /* a fraction of the way, from the high end */
    int32_t floor; /* height units; the top of what is blocked below the level of the crossing */
} qg_stretch;

static inline double qg_stretch_leave(const qg_stretch *stretch) {
    return stretch[1].enter;
}

/* One face of a wall, as a climb from one end of a lane. Each knot is a range of fractions of the
 * way from that end: from just in reach of the wall to just clear of it. */
typedef struct qg_wall_face {
    bool can_be_climbed;
    qg_range knots[QG_KNOTS];
} qg_wall_face;

enum { QG_ARC_RANGES = 2 }; /* such as under a beam, and over it */

/* A lane is one straight line across a crossing. This holds its ends and what the sweep found.
 * Heights are in height units, and fractions of the way are from the high end. */
typedef struct qg_lane {
    qg_surface_point high, low;
    bool joins_last; /* it and the lane before it can be in one link */
    double length;   /* cells, in plan view */
    bool is_pinched; /* it enters a cell that has fine detail */
    /* A fraction of the way that is inside what stopped it, or else inside the last thing that it
     * had to rise over; 0 if there is neither. */
    double obstacle;
    int32_t highest; /* that any of its tracks may go */

    bool is_clear;                /* by some track; if not, nothing below is set */
    bool has_level;               /* rise, cross and fall is clear */
    qg_extent cross;              /* the heights at which it, or the top of a climb, can cross */
    qg_range arcs[QG_ARC_RANGES]; /* the bulges of the parabolas that are clear, lowest first */
    uint8_t hop;      /* if a glide is clear: where its hop ends, as a link stores it; else 0 */
    int8_t wall_side; /* 1 or -1 if a wall can be run along on the left or on the right; else 0 */

    bool is_allowed[2]; /* by the rules of the ground at its ends: going down, and going up */
    bool has_gap, has_obstacle; /* ground more than a step below both ends; or above both */
    double ledge;               /* where the high ground stops, or the top of a wall between */
    int32_t ledge_y;

    bool is_over_wall;     /* a climb would go over a wall between the ends */
    qg_wall_face faces[2]; /* from the low end; and, over a wall, from the high end */
    double climb_fails_at; /* with no hold: a fraction of the way, from the low end */
    int32_t climb_fails_y;
} qg_lane;

typedef QG_LIST(qg_lane) qg_lane_list;

/* Where the floor of a lane rises, coming from the foot of a climb. */
typedef struct qg_floor_rise {
    double start; /* a fraction of the way */
    int32_t top;
} qg_floor_rise;

/* The sweep's working memory. Start it as {.context = context}. */
typedef struct qg_sweeper {
    const qg_link_context *context;
    uint32_t tracks;   /* those that are wanted, as in qg_move_type */
    int32_t over;      /* height units above the higher end that the tracks other than climbs go */
    int32_t hop;       /* height units; the hop of the glide that is wanted */
    bool is_for_climb; /* a climb is wanted for itself, and not only for a flight to carry */
    bool needs_side_wall; /* all that is wanted is a wall run */
    qg_lane_list lanes;
    QG_LIST(qg_stretch) stretches;   /* of the last lane, from its high end */
    QG_LIST(qg_extent) fine_extents; /* the lists of those that are in pinched cells */
    QG_LIST(qg_floor_rise) floor_rises;
} qg_sweeper;

/* lanes.c: returns a proposal's lanes, from left to right, and then any that were found between
 * those. They last until the next call. */
const qg_lane_list *qg_sweep_proposal(qg_sweeper *sweeper, const qg_proposal *proposal);

/* These are its two parts. The first chooses the tracks to sweep: those of a set of moves. The
 * second fills in a lane whose two ends are set; `last` is the lane beside it, or itself. */
void qg_sweep_for(qg_sweeper *sweeper, qg_move_set moves);
void qg_sweep_lane(qg_sweeper *sweeper, qg_lane *lane, const qg_lane *last);

/* Within this many cells of an end, the floor that the body stands on may be above its feet. */
static inline double qg_near_end(const qg_link_context *context) {
    return context->config->radius + 1;
}

/* Returns how high the feet must be in a stretch that is blocked up to `top`. Floor that is within
 * the body's radius of an end, on a slope or a stair, is above the feet there; they may sink into
 * it by a step, as they do when walking. */
static inline int32_t qg_floor_near_end(const qg_link_context *context, const qg_lane *lane,
                                        const qg_stretch *stretch, int32_t top) {
    const double near = qg_near_end(context);
    if ((uint32_t)(top - lane->high.at.y - 1) < (uint32_t)context->foot_tolerance &&
        stretch->enter * lane->length <= near)
        return qg_max(top - context->config->step, lane->high.at.y);
    if ((uint32_t)(top - lane->low.at.y - 1) < (uint32_t)context->foot_tolerance &&
        (1 - qg_stretch_leave(stretch)) * lane->length <= near)
        return qg_max(top - context->config->step, lane->low.at.y);
    return top;
}

/* stretches.c: lists a lane's stretches, with or without the fine detail of pinched cells.
 * Returns false if memory runs out. */
bool qg_list_stretches(qg_sweeper *sweeper, qg_lane *lane, bool by_fine_cells);

/* Returns how far above its higher end a lane must go, or QG_HEIGHT_LIMIT if it is not clear. */
static inline int32_t qg_lane_rise(const qg_lane *lane) {
    if (!lane->is_clear) return QG_HEIGHT_LIMIT;
    return lane->has_level ? lane->cross.low - qg_max(lane->high.at.y, lane->low.at.y) : 0;
}

/* Returns the point in plan view at a fraction of the way from a lane's high end. */
static inline qg_point qg_lane_point(const qg_lane *lane, double s) {
    return (qg_point){qg_mix(lane->high.at.x, lane->low.at.x, s) * QG_SUBCELL, 0,
                      qg_mix(lane->high.at.z, lane->low.at.z, s) * QG_SUBCELL};
}

/* Returns a fraction of the way that is a little inside a stretch. */
static inline double qg_inside_stretch(const qg_lane *lane, const qg_stretch *stretch) {
    return qg_fmin(stretch->enter + 0.5 / lane->length,
                   (stretch->enter + qg_stretch_leave(stretch)) / 2);
}

/* True if, at or just past a fraction `s` of the way between two points, the feet would have to go
 * above `highest`. It is false if `s` is 0. */
bool qg_is_stopped_at(const qg_link_context *context, qg_point high, qg_point low, double s,
                      int32_t highest);

/* Returns how a move makes a lane, going up it or down. Its bulges are in height units. `raised` is
 * how far above the lowest clear level it crosses. */
qg_move_fit qg_fit_lane(const qg_link_context *context, const qg_lane *lane,
                        const qg_link_move *move, bool upward, int32_t raised);

/* True if a lane crosses a gap or an obstacle, or if its ends are nearly level. */
static inline bool qg_is_leap(const qg_link_context *context, const qg_lane *lane) {
    return lane->has_gap || lane->has_obstacle ||
           qg_abs(lane->high.at.y - lane->low.at.y) <= context->config->max_rise;
}

/* A link may cross this much higher than a lane's climb needs to. */
static inline int32_t qg_climb_headroom(const qg_bake_config *config) {
    return config->height / 3;
}

/* holds.c: these fill in the climb and the wall run of the lane that was swept last. A climb from
 * the low end may leave the ground no nearer to it than the fraction `first_open`. */
void qg_find_climb(qg_sweeper *sweeper, qg_lane *lane, double first_open);
int8_t qg_find_wall_to_run(const qg_link_context *context, const qg_lane *lane);

#endif
