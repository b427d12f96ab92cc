/* crowd_checks.h: what must hold of a crowd of default bodies after every tick. */
#ifndef QG_TEST_CROWD_CHECKS_H
#define QG_TEST_CROWD_CHECKS_H

#include "qinggong/crowd.h"

#include <math.h>

#define BODY_WIDTH 0.8f
#define BODY_HEIGHT 1.8f

static inline float plan_gap(qg_vec3 a, qg_vec3 b) {
    return sqrtf((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

/* Returns the metres by which a body with its feet at `feet` overlaps any of the first `count`
 * agents, at most; or 0. */
static inline float overlap_at(const qg_crowd_agents *agents, uint32_t count, qg_vec3 feet) {
    float deepest = 0;
    for (uint32_t id = 0; id < count; id++) {
        const qg_vec3 other = agents->positions[id];
        if (fabsf(other.x - feet.x) >= BODY_WIDTH || agents->statuses[id] <= QG_AGENT_LOST)
            continue;
        const float depth =
            fminf(BODY_WIDTH - plan_gap(feet, other), BODY_HEIGHT - fabsf(feet.y - other.y));
        deepest = fmaxf(deepest, depth);
    }
    return deepest;
}

static inline float deepest_overlap(const qg_crowd_agents *agents) {
    float deepest = 0;
    for (uint32_t id = 0; id < agents->count; id++)
        if (agents->statuses[id] > QG_AGENT_LOST)
            deepest = fmaxf(deepest, overlap_at(agents, id, agents->positions[id]));
    return deepest;
}

static inline uint32_t count_with_status(const qg_crowd_agents *agents, qg_agent_status status) {
    uint32_t count = 0;
    for (uint32_t id = 0; id < agents->count; id++) count += agents->statuses[id] == status;
    return count;
}

#endif
