/* openings.h: decides whether a change to the world could help a follower whose path falls short of
 * its goal. Most changes cannot, and a search that fails again is the dearest kind. Both tests err
 * only toward "yes". */
#ifndef QG_AGENT_OPENINGS_H
#define QG_AGENT_OPENINGS_H

#include "runtime/query/query.h"

/* True if the query's snapshot may have a way that `before` lacks: tiles have changed, a link has
 * been added, or an id that something carries has been switched on. */
bool qg_world_has_opened(qg_query *query, const qg_snapshot *before);

/* True if the connectivity, which takes every door on the way to be open, leads from `end` to any
 * point that is nearer to `goal`. */
bool qg_may_come_nearer(qg_query *query, const qg_compiled_filter *filter, qg_place end,
                        qg_point goal);

#endif
