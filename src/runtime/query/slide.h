/* slide.h: a move over the surface of the mesh that slides along the walls that it meets. */
#ifndef QG_QUERY_SLIDE_H
#define QG_QUERY_SLIDE_H

#include "runtime/query/ray.h"

/* Returns where a move from `start` toward `target` ends, in plan view. */
qg_place qg_slide(const qg_access *access, qg_place start, qg_point target, qg_sparse_set *scratch);

#endif
