/* contender.h: a mesh that answers queries, ours or the rival's, behind one interface, so that the
 * same loop times both. */
#ifndef BENCH_CONTENDER_H
#define BENCH_CONTENDER_H

#include "exact.h"
#include "qinggong/query.h"

/* How far both libraries look for the mesh, in metres: Qinggong's defaults for the default body. */
#define SNAP_REACH 2.6f
#define SNAP_RISE 3.6f

typedef struct route {
    qg_path_status status;
    size_t point_count;
    const qg_vec3 *points; /* good until the contender's next path */
} route;

typedef struct contender {
    void *self;                                             /* NULL if there is no such contender */
    route (*path)(void *self, qg_vec3 start, qg_vec3 goal); /* snaps, searches and straightens */
    qg_spot (*nearest)(void *self, qg_vec3 point);
    void (*raycast)(void *self, qg_spot start, qg_vec3 target);
    void (*test_walk)(void *self, qg_spot start, qg_vec3 target); /* a ray that finds no height */
    exact_solver *(*solver)(void *self); /* of walks on this mesh; the caller frees it */
    exact_point (*locate)(void *self, qg_spot spot); /* a spot as that solver knows it */
    void (*destroy)(void *self);                     /* and its mesh */
} contender;

#endif
