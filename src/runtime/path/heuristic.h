/* heuristic.h: the heuristic of the search, which is a lower bound on the cost from any point to a
 * goal.
 *
 * The straight line at the lowest rate is such a bound, until a teleport offers a cheaper way. So
 * the bound is the minimum over a few goal discs: circles from which the rest of the path costs at
 * least a known amount. Each goal is a disc with nothing left to pay. The entrance of each useful
 * hand-placed link is a disc too, with the link's price plus the bound from its exit left to pay.
 *
 * A path from another island must also pay for links (runtime/graph/island_costs.h). That part is
 * returned separately. */
#ifndef QG_PATH_HEURISTIC_H
#define QG_PATH_HEURISTIC_H

#include "runtime/path/funnel.h"
#include "runtime/query/filter.h"

enum { QG_MAX_GOAL_DISCS = 6, QG_MAX_DISCS = 12 };

typedef struct qg_goal_disc {
    qg_point centre;
    double radius;
    double rest; /* a lower bound on the cost from anywhere in the disc to a goal */
} qg_goal_disc;

typedef struct qg_heuristic {
    double rate;     /* the lowest cost of a cell of progress */
    double cap;      /* the least cost by way of any teleport that did not fit among the discs */
    uint32_t island; /* the island of all the targets, or QG_NONE */
    /* The mesh's table, by island. If that is not valid in this world, this is NULL, and every
     * change of island counts as 1. */
    const qg_island_costs *island_costs;
    double island_cost_scale; /* converts those costs to the filter's prices */
    uint32_t count;
    qg_goal_disc discs[QG_MAX_DISCS];
} qg_heuristic;

/* To set up a heuristic, start it, add every goal, and finish it with the island that holds all the
 * targets, or with QG_NONE. */
void qg_heuristic_start(qg_heuristic *heuristic, const qg_compiled_filter *filter);
void qg_heuristic_add_goal(qg_heuristic *heuristic, qg_point goal, double radius);
void qg_heuristic_finish(qg_heuristic *heuristic, const qg_compiled_filter *filter,
                         uint32_t island);

/* Returns a lower bound on the extra cost of the links from polygon `id` to the targets' island. It
 * may be added to any of the bounds below. */
static inline double qg_heuristic_island_cost(const qg_heuristic *heuristic, const qg_map *map,
                                              uint32_t id) {
    if (heuristic->island_cost_scale == 0) return 0;
    const uint32_t island = qg_island_of(map, id);
    if (island == heuristic->island) return 0;
    const qg_island_costs *island_costs = heuristic->island_costs;
    return heuristic->island_cost_scale *
           (island_costs
                ? qg_island_cost_between(&island_costs[island], &island_costs[heuristic->island])
                : 1);
}

/* Returns a lower bound on the cost from `p` to a goal. `heading`, unless NULL, receives the centre
 * of the disc that gives it. */
double qg_heuristic_from(const qg_heuristic *heuristic, qg_point p, qg_point *heading);

/* Returns the disc at the entrance of a hand-placed link. Its `rest` is HUGE_VAL if the link is
 * forbidden. */
qg_goal_disc qg_disc_of_link(const qg_heuristic *heuristic, const qg_compiled_filter *filter,
                             const qg_link *link);

/* This is the general case of qg_heuristic_through(). */
double qg_heuristic_through_discs(const qg_heuristic *heuristic, const qg_bend *bends,
                                  qg_funnel funnel, double rate);

/* Returns a lower bound on the cost of a whole path, from start to goal, that passes through a
 * funnel's portal. */
static inline double qg_heuristic_through(const qg_heuristic *heuristic, const qg_bend *bends,
                                          qg_funnel funnel, double rate) {
    if (heuristic->count > 1 || heuristic->discs[0].radius > 0 || rate != heuristic->rate)
        return qg_heuristic_through_discs(heuristic, bends, funnel, rate);
    /* With one goal point, on the cheapest ground, the funnel itself gives the bound. */
    return qg_funnel_cost_through(bends, funnel, rate, heuristic->discs[0].centre);
}

#endif
