/* crowd_run.h: runs a crowd in a test. Every tick is checked for overlaps, for speed, for jitter
 * and for feet off the mesh. */
#ifndef QG_TEST_CROWD_RUN_H
#define QG_TEST_CROWD_RUN_H

#include "fixture.h"
#include "support/crowd_checks.h"

enum { MOST = 128 };
#define TICK 0.05f
#define SPEED 2.0f

typedef struct scene_run {
    fixture f;
    qg_crowd *crowd;
    qg_crowd_agents agents;
    qg_vec3 goals[MOST];
    float allowed_overlap;
    uint32_t ticks, events[MOST], most_on_links, most_waiting;
    uint32_t lull, longest_lull; /* ticks in a row in which some waited, and none was on a link */
} scene_run;

static inline fixture bake_walking(qg_scene *scene) {
    qg_settings settings = walking_settings();
    settings.flags = QG_KEEP_SPANS;
    return fixture_bake(scene, &settings, NULL, 0);
}

static inline scene_run start(fixture f, const qg_crowd_settings *settings) {
    scene_run r = {.f = f, .agents = QG_CROWD_AGENTS_INIT, .allowed_overlap = 0.02f};
    assert_ok(qg_crowd_create(f.world, settings, &r.crowd, NULL));
    return r;
}

static inline void finish(scene_run *r) {
    qg_crowd_destroy(r->crowd);
    fixture_free(&r->f);
}

static inline qg_agent_id add_with(scene_run *r, qg_vec3 position,
                                   const qg_agent_settings *settings) {
    qg_agent_id id;
    assert_ok(qg_crowd_add(r->crowd, position, settings, &id, NULL));
    assert_ok(qg_crowd_get_agents(r->crowd, &r->agents, NULL));
    r->goals[id] = r->agents.positions[id];
    return id;
}

static inline qg_agent_id go(scene_run *r, qg_agent_id id, qg_vec3 goal) {
    assert_ok(qg_crowd_set_goal(r->crowd, id, r->goals[id] = goal, NULL));
    return id;
}

static inline qg_agent_id send(scene_run *r, qg_vec3 from, qg_vec3 to) {
    return go(r, add_with(r, from, NULL), to);
}

/* Sends a square of agents, centred on (x, 0, 0), by `shift` along the x axis. */
static inline void send_block(scene_run *r, double x, int side, double shift) {
    for (int i = 0; i < side; i++)
        for (int k = 0; k < side; k++) {
            const double px = x + 1.2 * (i - (side - 1) / 2.0), pz = 1.2 * (k - (side - 1) / 2.0);
            send(r, at(px, 0, pz), at(px + shift, 0, pz));
        }
}

static inline void check_step(const scene_run *r, uint32_t id, qg_vec3 from,
                              qg_vec3 velocity_before) {
    const qg_vec3 to = r->agents.positions[id], v = r->agents.velocities[id], u = velocity_before;
    assert_true(plan_gap(from, to) <= 1.001f * SPEED * TICK);
    if (hypotf(u.x, u.z) > 0.1f) assert_true(u.x * v.x + u.z * v.z >= -1e-4f);
    if (r->ticks % 8 == id % 8)
        assert_near(distance_between(nearest(&r->f, to, NULL).position, to), 0, 0.01);
}

static inline void tick(scene_run *r) {
    qg_vec3 positions[MOST], velocities[MOST];
    bool was_walking[MOST];
    const qg_crowd_agents *a = &r->agents;
    const uint32_t count = a->count;
    for (uint32_t id = 0; id < count; id++) {
        positions[id] = a->positions[id], velocities[id] = a->velocities[id];
        was_walking[id] = a->moves[id] == QG_MOVE_WALK;
    }
    assert_ok(qg_crowd_update(r->crowd, TICK, NULL));
    assert_ok(qg_crowd_get_agents(r->crowd, &r->agents, NULL));
    r->ticks++;
    assert_near(deepest_overlap(a), 0, r->allowed_overlap);
    for (uint32_t id = 0; id < count; id++) {
        r->events[id] |= a->events[id];
        if (a->statuses[id] > QG_AGENT_LOST && a->statuses[id] != QG_AGENT_MOVED &&
            was_walking[id] && a->moves[id] == QG_MOVE_WALK && !(a->events[id] & QG_EVENT_MOVED))
            check_step(r, id, positions[id], velocities[id]);
    }
    const uint32_t on_links = count_with_status(a, QG_AGENT_ON_LINK),
                   waiting = count_with_status(a, QG_AGENT_WAITING);
    if (on_links > r->most_on_links) r->most_on_links = on_links;
    if (waiting > r->most_waiting) r->most_waiting = waiting;
    r->lull = waiting > 0 && on_links == 0 ? r->lull + 1 : 0;
    if (r->lull > r->longest_lull) r->longest_lull = r->lull;
}

static inline void run_for(scene_run *r, float seconds) {
    for (long i = lroundf(seconds / TICK); i > 0; i--) tick(r);
}

/* Adds a two-way ladder from `foot` to `top`, whose rungs run from `low` to `high`. */
static inline void add_ladder(const scene_run *r, qg_vec3 foot, qg_vec3 low, qg_vec3 high,
                              qg_vec3 top) {
    const qg_hand_link ladder = {.from = {foot, foot},
                                 .to = {top, top},
                                 .move = QG_MOVE_USER,
                                 .two_way = 1,
                                 .via_count = 2,
                                 .via = {low, high}};
    assert_ok(qg_world_add_link(r->f.world, &ladder, sizeof ladder, NULL, NULL));
}

/* Runs until every agent has arrived and been removed, which must be within `seconds`. */
static inline void run_until_all_have_left(scene_run *r, float seconds) {
    while (count_with_status(&r->agents, QG_AGENT_NONE) < r->agents.count) {
        assert_true((float)r->ticks * TICK < seconds);
        tick(r);
        for (uint32_t id = 0; id < r->agents.count; id++)
            if (distance_between(r->agents.positions[id], r->goals[id]) < 0.45)
                qg_crowd_remove(r->crowd, id);
    }
}

static inline void assert_all_rest_at_their_goals(const scene_run *r, double within) {
    for (uint32_t id = 0; id < r->agents.count; id++) {
        assert_true(r->agents.statuses[id] == QG_AGENT_ARRIVED ||
                    r->agents.statuses[id] == QG_AGENT_IDLE);
        assert_near(distance_between(r->agents.positions[id], r->goals[id]), 0, within);
        assert_at(r->agents.velocities[id], 0, 0, 0, 0.01);
    }
}

#endif
