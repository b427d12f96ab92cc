/* workload.h: what the query sections run on: every mesh of the level behind one interface, and the
 * trips that all of them are given. A trip is a start and a goal. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "bench.h"

/* Indices of the backends. Detour has one for each of Recast's configurations. */
enum { QINGGONG, QINGGONG_WITH_LINKS, FIRST_DETOUR, BACKENDS = FIRST_DETOUR + RECAST_CONFIGS };

/* Both ends lie on every backend's mesh. */
typedef struct trip {
    qg_vec3 start, goal;
} trip;

/* The trips are stb_ds arrays. Qinggong without links and all of Detour's meshes agree on which
 * array a trip belongs in, so that they all do the same job. */
typedef struct workload {
    backend backends[BACKENDS];
    trip *connected;   /* the path is complete */
    trip *unreachable; /* the path is partial */
} workload;

/* Returns the level's workload. The first call makes it, and draws the trips from a fixed seed. */
const workload *shared_workload(bench *b);
void free_shared_workload(bench *b);

#endif
