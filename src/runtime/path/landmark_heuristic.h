/* landmark_heuristic.h: a second heuristic for large maps, from the mesh's table of distances to
 * and from a few landmarks (runtime/graph/landmarks.h; Goldberg and Harrelson 2005).
 *
 * By the triangle inequality, each landmark gives a lower bound on the cost from a node of the
 * landmark graph to the goal. The best of these knows about walls, so it is far tighter than the
 * straight line. It is scaled down to the filter's prices, and reduced a little more because paths
 * in that graph are slightly longer than true ones.
 *
 * The table knows nothing of links that were added or tiles that were replaced. Its bounds are
 * therefore valid only for paths that are cheaper than any that could use one of those. A search
 * whose result costs more than that starts again without landmarks. */
#ifndef QG_PATH_LANDMARK_HEURISTIC_H
#define QG_PATH_LANDMARK_HEURISTIC_H

#include "runtime/path/heuristic.h"
#include "runtime/query/snap.h"

/* A large map does not fit in a cache, and much of a step is spent waiting for it. */
#if defined(__GNUC__)
#define QG_PREFETCH(address) __builtin_prefetch(address)
#else
#define QG_PREFETCH(address) ((void)(address))
#endif

/* What the table says about the cost of a whole path. */
typedef struct qg_landmark_estimate {
    double least, likely;  /* a lower bound, and a best guess */
    double greedy_penalty; /* what the greedy pass (open_list.h) adds for the distance left */
} qg_landmark_estimate;

typedef struct qg_landmark_heuristic {
    const qg_landmarks *table; /* NULL if this search uses no landmarks */
    const qg_compiled_filter *filter;
    const qg_heuristic *heuristic;
    qg_landmark_distances most_to, least_from; /* of any target, for each landmark */
    double rate;        /* converts the table's distances to the filter's lowest prices */
    double valid_below; /* the least cost of a path by a way that the table does not know */
    double distance;    /* cells from the start to the goal, by the table */
    bool is_far;        /* the trip is long enough to start with a greedy pass */
} qg_landmark_heuristic;

/* To set one up, start it, and if it then has a table, add every target and finish it. Finishing
 * may still disable it. It keeps pointers to `filter` and `heuristic`, which must be complete. */
void qg_landmark_heuristic_start(qg_landmark_heuristic *landmarks, const qg_compiled_filter *filter,
                                 const qg_heuristic *heuristic, qg_point start);
void qg_landmark_heuristic_add_target(qg_landmark_heuristic *landmarks, qg_place target,
                                      double radius);
void qg_landmark_heuristic_finish(qg_landmark_heuristic *landmarks, qg_place start);

static inline void qg_landmark_heuristic_disable(qg_landmark_heuristic *landmarks) {
    landmarks->table = NULL;
    landmarks->is_far = false;
}

/* Estimates a path that has cost `cost` to come within `slack` cells of a place. */
qg_landmark_estimate qg_landmark_estimate_at(const qg_landmark_heuristic *landmarks, qg_place place,
                                             double slack, double cost);

/* Starts to bring a polygon's part of the table into the cache. */
void qg_landmark_prefetch(const qg_landmark_heuristic *landmarks, uint32_t id);

/* Estimates a path that leaves polygon `id` by a portal, with a funnel whose rate is `rate`. */
qg_landmark_estimate qg_landmark_estimate_through(const qg_landmark_heuristic *landmarks,
                                                  uint32_t id, const qg_portal *portal,
                                                  const qg_bend *bends, qg_funnel funnel,
                                                  double rate);

#endif
