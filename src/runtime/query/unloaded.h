/* unloaded.h: whether land that is not loaded may change a search's answer. Nothing is known of
 * that land but where it is, so a "no" is final and a "yes" is only a "maybe". */
#ifndef QG_QUERY_UNLOADED_H
#define QG_QUERY_UNLOADED_H

#include "runtime/query/reach.h"
#include "runtime/world/tile_range.h"

/* Whether `p`, which snapped to `place`, is in land that is not loaded. */
bool qg_is_past_frontier(const qg_snapshot *world, qg_point p, qg_place place);

/* Whether `p` is on the border of such land. */
static inline bool qg_is_at_frontier(const qg_snapshot *world, qg_point p) {
    return world->unloaded > 0 && qg_is_unloaded(world, (qg_zone){p, p, qg_float_error(p)});
}

/* Whether a walk or a link may lead from what can be reached into such land. */
bool qg_reaches_frontier(qg_reach *reach);

/* Whether a way through it may cost less than `cost`. */
bool qg_frontier_may_save(const qg_compiled_filter *rules, qg_point start, qg_point goal,
                          double cost);

#endif
