/* heuristic.h: a lower bound on the cost from anywhere to the goal.
 *
 * The straight line at the cheapest rate is one, until a teleport beats it. So the bound is the
 * least over a few beacons: circles from which the rest of the way costs at least a known amount.
 * The goals are beacons with nothing left to pay, and so is the mouth of each useful teleport, with
 * its price and the bound from its far end. */
#ifndef QG_PATH_HEURISTIC_H
#define QG_PATH_HEURISTIC_H

#include "runtime/path/funnel.h"
#include "runtime/query/filter.h"

enum { QG_GOAL_BEACONS = 6, QG_BEACONS = 12 };

typedef struct qg_beacon {
    qg_point centre;
    double radius, rest;
} qg_beacon;

typedef struct qg_estimate {
    double rate;
    double cap;      /* the least cost by way of any teleport that has no beacon */
    uint32_t island; /* the goals' */
    const qg_island_costs
        *tolls;  /* by island; NULL if the mesh's do not hold, and every toll is 1 */
    double toll; /* the least that a toll of 1 costs under the filter */
    uint32_t count;
    qg_beacon beacons[QG_BEACONS];
} qg_estimate;

/* Start one, add every goal, then finish it with the island that holds them all, or QG_NONE. */
void qg_estimate_start(qg_estimate *estimate, const qg_compiled_filter *rules);
void qg_estimate_add_goal(qg_estimate *estimate, qg_point goal, double radius);
void qg_estimate_finish(qg_estimate *estimate, const qg_compiled_filter *rules, uint32_t island);

/* What the bounds below leave out, for a way that is now in polygon `id`. */
static inline double qg_estimate_toll(const qg_estimate *estimate, const qg_map *map, uint32_t id) {
    if (estimate->toll == 0) return 0;
    const uint32_t island = qg_island_of(map, id);
    if (island == estimate->island) return 0;
    const qg_island_costs *tolls = estimate->tolls;
    return estimate->toll *
           (tolls ? qg_island_cost_between(&tolls[island], &tolls[estimate->island]) : 1);
}

/* The least cost from `p` to a goal. `heading`, if not NULL, receives the beacon that gives it. */
double qg_estimate_from(const qg_estimate *estimate, qg_point p, qg_point *heading);

/* The mouth of a hand-placed link, and the least left to pay by it: HUGE_VAL if it is forbidden. */
qg_beacon qg_beacon_of_link(const qg_estimate *estimate, const qg_compiled_filter *rules,
                            const qg_link *link);

/* Each gives the least cost of a whole path that passes through a funnel's portal. The second is
 * quicker when there is only one goal to think of. */
double qg_estimate_by_beacons(const qg_estimate *estimate, const qg_bend *bends, qg_funnel funnel,
                              double rate);

static inline double qg_estimate_through(const qg_estimate *estimate, const qg_bend *bends,
                                         qg_funnel funnel, double rate) {
    if (estimate->count > 1 || estimate->beacons[0].radius > 0 || rate != estimate->rate)
        return qg_estimate_by_beacons(estimate, bends, funnel, rate);
    return qg_funnel_cost_through(bends, funnel, rate, estimate->beacons[0].centre);
}

#endif
