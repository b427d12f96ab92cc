/* qinggong_backend.h: Qinggong's queries behind the interface of backend.h. */
#ifndef BENCH_QINGGONG_BACKEND_H
#define BENCH_QINGGONG_BACKEND_H

#include "backend.h"

/* What the backend's `self` points to. Sections that measure Qinggong alone use it directly. */
typedef struct qinggong_state {
    const qg_mesh *mesh;
    qg_world *world;
    qg_query *query;
} qinggong_state;

/* Every query of the backend uses the default filter. */
backend qinggong_backend(const qg_mesh *mesh);

qg_vec3 qinggong_random_point(const qinggong_state *state, uint64_t *seed);

/* The default filter, with every link forbidden. */
qg_filter qinggong_walking_filter(void);

#define EVERYWHERE 1e6f /* metres */

/* Warms the whole world for a filter, which may be NULL. */
void qinggong_warm(const qinggong_state *state, const qg_filter *filter);

#endif
