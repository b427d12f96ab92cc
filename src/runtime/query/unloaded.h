/* unloaded.h: in a streamed world some tiles are not loaded, and these functions say whether that
 * could change the answer to a query. Nothing is known about such land except where it is, so a
 * "no" is final and a "yes" means only "maybe". */
#ifndef QG_QUERY_UNLOADED_H
#define QG_QUERY_UNLOADED_H

#include "runtime/query/reachability.h"
#include "runtime/world/tile_range.h"

/* Whether `p`, which snapped to `place`, is in land that is not loaded. */
bool qg_is_in_unloaded_land(const qg_snapshot *world, qg_point p, qg_place place);

/* Whether `p` is on the border of such land. */
static inline bool qg_borders_unloaded_land(const qg_snapshot *world, qg_point p) {
    return world->unloaded_count > 0 &&
           qg_is_unloaded(world, (qg_rounded_box){p, p, qg_float_error(p)});
}

/* Whether a walk or a link may lead from what can be reached into such land. */
bool qg_may_reach_unloaded_land(qg_reachability *reach);

/* Whether a path from `start` to `goal` through such land may cost less than `cost`. */
bool qg_unloaded_land_may_be_cheaper(const qg_compiled_filter *filter, qg_point start,
                                     qg_point goal, double cost);

#endif
