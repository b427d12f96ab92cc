/* landmark_heuristic.h: what a mesh's landmarks (runtime/graph/landmarks.h) tell one search.
 *
 * The best of the landmarks gives a bound on what is left to pay from a post, and a far closer
 * one than the straight line. It is scaled down to the filter's prices. It knows nothing of links
 * that were added or tiles that were replaced, so it holds only for paths cheaper than any that
 * could use one; a search that ends dearer than that starts again without it.
 *
 * Ways from post to post are a little longer than true ones, so a bound is taken at a discount. */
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

/* What the table says of a whole path's cost. */
typedef struct qg_outlook {
    double least, likely;
    double greed; /* what a dive (open_list.h) adds, for being so far from the goal */
} qg_outlook;

typedef struct qg_guide {
    const qg_landmarks *table; /* NULL if the search goes without */
    const qg_compiled_filter *rules;
    const qg_estimate *estimate;
    qg_distances most_to, least_from; /* of any target, for each landmark */
    double rate;     /* the least that a cell of the table's costs under the filter */
    double horizon;  /* the least cost of a path by a way that the table does not know */
    double distance; /* cells from the start to the goal, by the table */
    bool is_far;     /* the path may be a little dearer than the best */
} qg_guide;

/* Start one, and if it has a table add every target, then finish it. It may then have none after
 * all. It points to `rules` and `estimate`, which are complete. */
void qg_guide_start(qg_guide *guide, const qg_compiled_filter *rules, const qg_estimate *estimate,
                    qg_point start);
void qg_guide_add_target(qg_guide *guide, qg_place target, double radius);
void qg_guide_finish(qg_guide *guide, qg_place start);

static inline void qg_guide_drop(qg_guide *guide) {
    guide->table = NULL;
    guide->is_far = false;
}

/* For a path that has paid `cost` to come within `slack` cells of a place. */
qg_outlook qg_guide_at(const qg_guide *guide, qg_place place, double slack, double cost);

/* Starts to bring a polygon's part of the table into the cache. */
void qg_guide_fetch(const qg_guide *guide, uint32_t id);

/* For a path that leaves polygon `id` by a portal, with a funnel whose rate is `rate`. */
qg_outlook qg_guide_through(const qg_guide *guide, uint32_t id, const qg_portal *portal,
                            const qg_bend *bends, qg_funnel funnel, double rate);

#endif
