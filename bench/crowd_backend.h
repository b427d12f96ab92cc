/* crowd_backend.h: one interface to the crowds of Qinggong and of Detour, so that the same loop
 * drives both. Agents are numbered from 0, in the order in which they are added. */
#ifndef BENCH_CROWD_BACKEND_H
#define BENCH_CROWD_BACKEND_H

#include "qinggong/base.h"

/* The walkers of both libraries. Their size is that of the default body. */
#define WALKER_RADIUS 0.4f
#define WALKER_HEIGHT 1.8f
#define WALKER_SPEED 2.0f
#define WALKER_ACCELERATION 8.0f

typedef struct crowd_backend {
    void *self; /* NULL if there is no mesh, as when Recast is left out */
    void (*add)(void *self, qg_vec3 position);
    void (*set_goal)(void *self, uint32_t agent, qg_vec3 goal);
    void (*update)(void *self, float seconds);
    qg_vec3 (*position)(void *self, uint32_t agent);
    void (*destroy)(void *self);
} crowd_backend;

#endif
