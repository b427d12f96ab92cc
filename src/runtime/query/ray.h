/* ray.h: a straight walk over the surface. */
#ifndef QG_QUERY_RAY_H
#define QG_QUERY_RAY_H

#include "base/sparse_set.h"
#include "runtime/query/snap.h"

typedef struct qg_ray_end {
    qg_place place;  /* in plan view only */
    double fraction; /* of the way to the target */
    bool blocked;
    qg_vec3 normal; /* of the wall, if the ray met just one; otherwise zero */
} qg_ray_end;

/* Walks straight toward `target`, in plan view. `touched` receives the polygons around the end, and
 * perhaps others on the way. */
qg_ray_end qg_cast(const qg_access *access, qg_place start, qg_point target,
                   qg_sparse_set *touched);

#endif
