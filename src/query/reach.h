/* reach.h: what the survey says can be reached from one polygon. A "no" is final. A "yes" is final
 * only if qg_survey_is_exact(); otherwise the search decides. */
#ifndef QG_REACH_H
#define QG_REACH_H

#include "query/marks.h"
#include "query/snap.h"

typedef struct qg_reach {
    const qg_rules *rules;
    uint32_t island, realm;
    qg_marks *realms; /* scratch; those that can be reached, once `explored` */
    bool explored;
} qg_reach;

qg_reach qg_reach_from(const qg_rules *rules, uint32_t start, qg_marks *scratch);

/* Whether a path may end in polygon `id`, which must be open for that. */
bool qg_may_reach(qg_reach *reach, uint32_t id);

/* A hunt among the polygons that may be reached. It points to `reach`. */
qg_hunt qg_reach_hunt(qg_reach *reach);

/* True if the rules take away no way that the survey counts on. */
static inline bool qg_survey_is_exact(const qg_rules *rules) {
    return rules->access.all_open && (rules->all_links || rules->moves == 0);
}

#endif
