/* ray.h: moving over the surface in a straight line, and sliding along walls. */
#ifndef QG_RAY_H
#define QG_RAY_H

#include "query/marks.h"
#include "query/snap.h"

typedef struct qg_ray_end {
    qg_place place;
    double fraction; /* of the way to the target */
    bool blocked;
} qg_ray_end;

/* Walks straight toward `target`, in plan view. `touched` receives the polygons on the way. */
qg_ray_end qg_cast(const qg_access *access, qg_place start, qg_point target, qg_marks *touched);

/* Where a move toward `target` ends, if it slides along the walls that it meets. */
qg_place qg_slide(const qg_access *access, qg_place start, qg_point target, qg_marks *scratch);

#endif
