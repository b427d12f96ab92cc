/* backend.h: one interface to the queries of Qinggong and of Detour, so that the same loop times
 * both and each pays for the same indirect call. */
#ifndef BENCH_BACKEND_H
#define BENCH_BACKEND_H

#include "exact.h"
#include "qinggong/query.h"

/* How far both libraries look for the mesh, in metres: Qinggong's defaults for the default body. */
#define SNAP_HORIZONTAL 2.6f
#define SNAP_VERTICAL 3.6f

typedef struct path_result {
    qg_path_status status;
    size_t point_count;
    const qg_vec3 *points; /* valid until the backend's next path */
} path_result;

/* A library's queries on one mesh. The mesh is borrowed, and must outlive the backend. */
typedef struct backend {
    void *self; /* NULL if there is no mesh, as when Recast is left out */
    /* Snaps both ends to the mesh, searches, and straightens the result. */
    path_result (*path)(void *self, qg_vec3 start, qg_vec3 goal);
    qg_spot (*nearest)(void *self, qg_vec3 point);
    void (*raycast)(void *self, qg_spot start, qg_vec3 target);
    void (*raycast_no_height)(void *self, qg_spot start, qg_vec3 target);
    /* Makes an exact shortest-path solver for this mesh, which the caller frees. */
    exact_solver *(*solver)(void *self);
    /* Converts a point of the mesh to that solver's numbering of polygons. */
    exact_point (*locate)(void *self, qg_spot spot);
    void (*destroy)(void *self);
} backend;

#endif
