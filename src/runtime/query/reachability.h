/* reachability.h: uses the world's precomputed connectivity (runtime/graph/connectivity.h) to say,
 * without a search, what can be reached from one polygon.
 *
 * The connectivity assumes that every polygon is open and every link usable. So a "no" is final,
 * but a "yes" is final only if qg_connectivity_is_exact(). Otherwise a search must decide. */
#ifndef QG_QUERY_REACHABILITY_H
#define QG_QUERY_REACHABILITY_H

#include "base/sparse_set.h"
#include "runtime/query/snap.h"

typedef struct qg_reachability {
    const qg_compiled_filter *filter;
    uint32_t island, scc; /* the start's island and strongly connected component */
    qg_sparse_set *sccs;  /* the components that can be reached, once `explored` is set */
    bool explored;
} qg_reachability;

/* Prepares for questions about polygon `start`. The result keeps both pointers. */
qg_reachability qg_reachability_from(const qg_compiled_filter *filter, uint32_t start,
                                     qg_sparse_set *scratch);

/* True if polygon `id` is open, and the connectivity has a way to it. */
bool qg_may_reach(qg_reachability *reach, uint32_t id);

/* Sets up a nearest-point search among the polygons that may be reached. It keeps a pointer to
 * `reach`. */
qg_nearest_search qg_reachable_nearest_search(qg_reachability *reach);

/* True if the filter and the world's switches take away no way that the connectivity counts on. */
static inline bool qg_connectivity_is_exact(const qg_compiled_filter *filter) {
    return filter->access.all_open && (filter->all_links || filter->moves == 0);
}

/* True if a search is certain to arrive at any polygon that qg_may_reach() accepts. */
static inline bool qg_reachability_is_certain(const qg_compiled_filter *filter) {
    return qg_connectivity_is_exact(filter) && filter->max_cost == HUGE_VAL;
}

#endif
