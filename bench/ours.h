/* ours.h: Qinggong as a contender. */
#ifndef BENCH_OURS_H
#define BENCH_OURS_H

#include "contender.h"

/* What the contender's `self` points to. */
typedef struct ours {
    qg_mesh *mesh;
    qg_world *world;
    qg_query *query;
} ours;

/* Takes over the mesh. Every query uses the default filter. */
contender our_contender(qg_mesh *mesh);

qg_vec3 our_random_point(const ours *us, uint64_t *seed);

/* The default filter, with every link forbidden. */
qg_filter our_walking_filter(void);

#endif
