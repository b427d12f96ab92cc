/* reach.h: what the connectivity says can be reached from one polygon. A "no" is final. A "yes" is
 * final only if qg_connectivity_is_exact(); otherwise the search decides. */
#ifndef QG_QUERY_REACH_H
#define QG_QUERY_REACH_H

#include "base/sparse_set.h"
#include "runtime/query/snap.h"

typedef struct qg_reach {
    const qg_compiled_filter *rules;
    uint32_t island, scc;
    qg_sparse_set *sccs; /* scratch; those that can be reached, once `explored` */
    bool explored;
} qg_reach;

qg_reach qg_reach_from(const qg_compiled_filter *rules, uint32_t start, qg_sparse_set *scratch);

/* Whether a path may end in polygon `id`, which must be open for that. */
bool qg_may_reach(qg_reach *reach, uint32_t id);

/* A hunt among the polygons that may be reached. It points to `reach`. */
qg_hunt qg_reach_hunt(qg_reach *reach);

/* True if the rules take away no way that the connectivity counts on. */
static inline bool qg_connectivity_is_exact(const qg_compiled_filter *rules) {
    return rules->access.all_open && (rules->all_links || rules->moves == 0);
}

#endif
