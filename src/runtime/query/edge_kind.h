/* edge_kind.h: says whether an edge of the mesh is a wall or a drop. */
#ifndef QG_QUERY_EDGE_KIND_H
#define QG_QUERY_EDGE_KIND_H

#include "qinggong/tactics.h"
#include "runtime/world/world.h"

/* Returns what lies beyond the edge of polygon `id` that is nearest to `on`, at the point of that
 * edge that is nearest to `p`. The two differ so that a corner can be asked about as a part of
 * either of its edges. */
qg_edge_kind qg_edge_kind_at(const qg_snapshot *world, uint32_t id, qg_point on, qg_point p);

#endif
