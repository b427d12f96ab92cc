/* ray.h: a ray is a straight walk over the surface of the mesh, which stops at the first wall or
 * closed polygon. */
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

/* This is the next function, in a form whose arguments all fit in registers. */
void qg_cast_plan_ray(const qg_access *access, uint32_t id, double from_x, double from_z,
                      double to_x, double to_z, qg_sparse_set *touched, qg_ray_end *end);

/* Walks straight from `start` toward `target`, in plan view. `touched` receives the polygons around
 * the end, and perhaps others on the way.
 *
 * qg_surface_walk() (runtime/mesh/surface.h) also walks straight, but by another rule. It serves
 * the baker, whose points are not rounded to floats, and has no tolerance: a corner on the line
 * counts as on its right, so a line that grazes a wall may be stopped. A ray must pass in that
 * case, on either side, and needs a filter and scratch memory to do so. */
static inline qg_ray_end qg_cast_ray(const qg_access *access, qg_place start, qg_point target,
                                     qg_sparse_set *touched) {
    qg_ray_end end;
    qg_cast_plan_ray(access, start.id, start.at.x, start.at.z, target.x, target.z, touched, &end);
    end.place.at.y = qg_mix(start.at.y, target.y, end.fraction);
    return end;
}

#endif
