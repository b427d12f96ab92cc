/* heuristic.h: the heuristic of the funnel search, which is a lower bound on the cost from any
 * point to a goal. It is evaluated for every node, so it keeps only a few of the goal discs
 * (goal_discs.h), and merges or caps the rest.
 *
 * A path from another island must also pay for links (runtime/graph/island_costs.h). That part is
 * returned separately. A heuristic that is all zeros gives 0 everywhere, which makes the search
 * Dijkstra's algorithm. */
#ifndef QG_PATH_HEURISTIC_H
#define QG_PATH_HEURISTIC_H

#include "runtime/path/funnel.h"
#include "runtime/path/goal_discs.h"

enum { QG_MAX_GOAL_DISCS = 6, QG_MAX_DISCS = 12 };

typedef struct qg_heuristic {
    double rate;     /* the lowest cost of a cell of progress, shortcuts aside */
    double cap;      /* the least cost by way of any shortcut that is not among the discs */
    uint32_t island; /* the island of all the targets, if `island_cost_scale` is not 0 */
    /* The mesh's table, by island. If there is none that is valid in this world, this is NULL, and
     * every change of island counts as 1. */
    const qg_island_costs *island_costs;
    const float *round_trips; /* the mesh's too; read only if there are island costs */
    double island_cost_scale; /* converts those costs to the filter's prices */
    bool is_point; /* there is one disc, with no radius, and no cap: the bound is a straight line */
    uint32_t count;
    qg_goal_disc discs[QG_MAX_DISCS];
} qg_heuristic;

/* Chooses the discs. The bound then holds only for paths that cost at most `max_cost`, and is
 * capped at the first shortcut with more than `max_rest` left to pay. Either may be HUGE_VAL. */
void qg_heuristic_choose(qg_heuristic *heuristic, const qg_goal_discs *discs, double max_cost,
                         double max_rest);

/* Adds island costs to a heuristic whose discs are chosen. Every target must be on `island`. */
void qg_heuristic_set_island(qg_heuristic *heuristic, const qg_compiled_filter *filter,
                             uint32_t island);

/* Returns a lower bound on the extra cost of the links from polygon `id` to the targets' island. It
 * may be added to any of the bounds below. */
static inline double qg_heuristic_island_cost(const qg_heuristic *heuristic, const qg_map *map,
                                              uint32_t id) {
    if (heuristic->island_cost_scale == 0) return 0;
    const uint32_t island = qg_island_of(map, id);
    if (island == heuristic->island) return 0;
    const qg_island_costs *costs = heuristic->island_costs;
    return heuristic->island_cost_scale *
           (costs ? qg_island_cost_between(&costs[island], &costs[heuristic->island]) : 1);
}

/* A lower bound on the extra cost of a path that takes an automatic link from one island. */
typedef struct qg_link_cost_bound {
    const float *round_trips; /* NULL unless that is the targets' island, and the table is valid */
    double scale;             /* of that table */
    double least;             /* the bound without it */
} qg_link_cost_bound;

/* Returns that bound for the island of polygon `id`. */
static inline qg_link_cost_bound qg_heuristic_link_cost(const qg_heuristic *heuristic,
                                                        const qg_compiled_filter *filter,
                                                        uint32_t id) {
    const qg_map *map = filter->access.map;
    if (heuristic->island_cost_scale != 0 && heuristic->island_costs &&
        qg_island_of(map, id) == heuristic->island)
        return (qg_link_cost_bound){heuristic->round_trips, heuristic->island_cost_scale, 0};
    return (qg_link_cost_bound){
        NULL, 0, qg_fmax(filter->min_penalty, qg_heuristic_island_cost(heuristic, map, id))};
}

/* Applies it to the links of one polygon of that island, and of the dead ends beyond it. */
static inline double qg_link_cost_at(const qg_link_cost_bound *bound, uint32_t id) {
    return bound->round_trips ? bound->scale * (double)bound->round_trips[id] : bound->least;
}

/* Returns a lower bound on the cost from `p` to a goal. `heading`, unless NULL, receives the centre
 * of the disc that gives it. */
static inline double qg_heuristic_from(const qg_heuristic *heuristic, qg_point p,
                                       qg_point *heading) {
    double least = HUGE_VAL;
    for (const qg_goal_disc *b = heuristic->discs; b < heuristic->discs + heuristic->count; b++) {
        const double bound = qg_disc_bound(b, heuristic->rate, p, 0);
        if (heading && bound < least) *heading = b->centre;
        least = qg_fmin(least, bound);
    }
    return qg_fmin(least, heuristic->cap);
}

/* This is the general case of qg_heuristic_through(). */
double qg_heuristic_through_discs(const qg_heuristic *heuristic, const qg_bend *bends,
                                  qg_funnel funnel, double rate);

/* Returns a lower bound on the cost of a whole path, from start to goal, that passes through a
 * funnel's portal. */
static inline double qg_heuristic_through(const qg_heuristic *heuristic, const qg_bend *bends,
                                          qg_funnel funnel, double rate) {
    if (!heuristic->is_point || rate != heuristic->rate)
        return qg_heuristic_through_discs(heuristic, bends, funnel, rate);
    /* With one goal point, on the cheapest ground, the funnel itself gives the bound. */
    return qg_funnel_cost_through(bends, funnel, rate, heuristic->discs[0].centre);
}

#endif
