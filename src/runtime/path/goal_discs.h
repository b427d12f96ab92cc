/* goal_discs.h: a lower bound on the cost from any point to a goal, from which both the funnel
 * search and the search of the tile graph make their heuristics.
 *
 * The straight line at the lowest rate is such a bound, until a teleport offers a cheaper way. So
 * the bound is the minimum over some goal discs: circles from which the rest of the path costs at
 * least a known amount. Each goal is a disc with nothing left to pay. The entrance of each
 * shortcut is a disc too, with the shortcut's price plus the bound from its exit left to pay.
 *
 * A shortcut is whatever beats the straight line. Most are hand-placed links. A small patch of
 * cheap ground is one as well, which leads from anywhere in it to anywhere in it for nothing. The
 * straight line can then be priced at the rate of ordinary ground, so that one cheap patch does not
 * weaken the bound all over the map. */
#ifndef QG_PATH_GOAL_DISCS_H
#define QG_PATH_GOAL_DISCS_H

#include "runtime/query/filter.h"

typedef struct qg_goal_disc {
    qg_point centre;
    double radius;
    double rest; /* a lower bound on the cost from anywhere in the disc to a goal */
} qg_goal_disc;

/* A goal or a shortcut. */
typedef struct qg_shortcut {
    qg_goal_disc entrance;
    qg_goal_disc exit; /* its `rest` is the price of the shortcut itself */
    double from_start; /* a lower bound on the cost from the start to the entrance */
    bool is_settled;   /* `from_start` is final */
} qg_shortcut;

typedef struct qg_goal_discs {
    double rate;       /* the lowest cost of a cell of progress, shortcuts aside */
    double cap;        /* the least that is left to pay by way of any shortcut that is not listed */
    double from_start; /* the bound at the start */
    uint32_t goal_count;
    QG_LIST(qg_shortcut) list; /* the goals, and then the shortcuts in order of their `rest` */
} qg_goal_discs;

/* To set up the discs, empty `list`, add at least one goal, and finish. Shortcuts with more than
 * `horizon` cells of walking left to pay may be left out. Check `memory` for failure. */
void qg_goal_discs_add_goal(qg_goal_discs *discs, qg_point goal, double radius, qg_arena *memory);
void qg_goal_discs_finish(qg_goal_discs *discs, const qg_compiled_filter *filter, qg_point start,
                          double horizon, qg_arena *memory);

/* Returns the bound that one disc gives for every point within `radius` of `p`. */
static inline double qg_disc_bound(const qg_goal_disc *disc, double rate, qg_point p,
                                   double radius) {
    return disc->rest +
           rate * qg_fmax(qg_plan_distance(p, disc->centre) - disc->radius - radius, 0);
}

#endif
