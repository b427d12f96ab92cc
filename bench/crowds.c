/* crowds.c: the time of a crowd's tick, beside DetourCrowd, and how it grows with the crowd and
 * shrinks with threads. Walkers start at random points of the level's main walking area, and go to
 * one after another. The time includes giving goals and all planning, from the first tick on. */
#include "bench.h"

#include "import/arrays.h"
#include "jobs/thread_pool.h"
#include "qinggong/crowd.h"
#include "qinggong_backend.h"

#include <math.h>
#include <stdlib.h>

enum { TICKS = 400, GOALS = 4096, HUBS = 24, SMALL = 600, MEDIUM = 5000, LARGE = 50000 };
#define TICK_SECONDS 0.05f
#define ARRIVED 1.0f         /* metres from a goal, at which a walker gets the next */
#define LEAST_FLOOR 1.0      /* square metres for each walker; on less, they can hardly stand */
#define LARGE_LEVEL 200000.0 /* square metres, from which the largest crowd is measured */

/* ---- Qinggong's backend ---- */

typedef struct our_crowd {
    qg_crowd *crowd;
    qg_crowd_agents agents;
    thread_pool *pool;
} our_crowd;

static void add(void *self, qg_vec3 position) {
    our_crowd *c = self;
    qg_agent_settings walker = QG_AGENT_SETTINGS_INIT;
    walker.speed = WALKER_SPEED;
    walker.acceleration = WALKER_ACCELERATION;
    qg_agent_id id;
    qg_error err;
    require_ok(qg_crowd_add(c->crowd, position, &walker, &id, &err), &err);
    require_ok(qg_crowd_get_agents(c->crowd, &c->agents, &err), &err);
}

static void set_goal(void *self, uint32_t agent, qg_vec3 goal) {
    qg_error err;
    require_ok(qg_crowd_set_goal(((our_crowd *)self)->crowd, agent, goal, &err), &err);
}

static void update(void *self, float seconds) {
    qg_error err;
    require_ok(qg_crowd_update(((our_crowd *)self)->crowd, seconds, &err), &err);
}

static qg_vec3 position(void *self, uint32_t agent) {
    return ((our_crowd *)self)->agents.positions[agent];
}

static void destroy(void *self) {
    our_crowd *c = self;
    qg_crowd_destroy(c->crowd);
    thread_pool_destroy(c->pool);
    free(c);
}

static crowd_backend qinggong_crowd(const qg_world *world, uint32_t threads) {
    our_crowd *c = resize_or_exit(NULL, sizeof *c);
    *c = (our_crowd){.agents = QG_CROWD_AGENTS_INIT, .pool = thread_pool_create(threads)};
    qg_crowd_settings settings = QG_CROWD_SETTINGS_INIT;
    settings.threads = threads;
    settings.run_jobs = c->pool ? thread_pool_run : NULL;
    settings.user = c->pool;
    qg_error err;
    require_ok(qg_crowd_create(world, &settings, &c->crowd, &err), &err);
    return (crowd_backend){c, add, set_goal, update, position, destroy};
}

/* ---- The walk ---- */

static bool can_reach(const qinggong_state *level, qg_vec3 from, qg_vec3 to) {
    bool reachable;
    qg_error err;
    require_ok(qg_can_reach(level->query, from, to, NULL, &reachable, &err), &err);
    return reachable;
}

/* Returns `count` random points of the island on which most of a small sample lie, as an stb_ds
 * array. Sets `*area` to an estimate of that island's square metres. */
static qg_vec3 *connected_points(const qinggong_state *level, size_t count, double *area) {
    uint64_t seed = 1;
    qg_vec3 sample[HUBS], hub = {0}, *points = NULL;
    for (int i = 0; i < HUBS; i++) sample[i] = qinggong_random_point(level, &seed);
    for (int i = 0, most = 0; i < HUBS; i++) {
        int reached = 0;
        for (int k = 0; k < HUBS; k++) reached += can_reach(level, sample[i], sample[k]);
        if (reached > most) hub = sample[i], most = reached;
    }
    size_t tries = 0;
    for (; arrlenu(points) < count; tries++) {
        const qg_vec3 p = qinggong_random_point(level, &seed);
        if (can_reach(level, hub, p)) arrput(points, p);
    }
    *area = (double)info_of(level->mesh).area * (double)count / (double)tries;
    return points;
}

static float plan_distance(qg_vec3 a, qg_vec3 b) {
    return hypotf(a.x - b.x, a.z - b.z);
}

/* Walks a crowd, destroys it, and returns the microseconds of one walker's tick by `clock`. The
 * first GOALS of `points` are goals, and the rest are starts. */
static double walk(crowd_backend c, const qg_vec3 *points, uint32_t count, double (*clock)(void)) {
    if (!c.self) return NAN;
    uint32_t *goals = NULL, *due = NULL, given = 0;
    for (uint32_t i = 0; i < count; i++) {
        c.add(c.self, points[GOALS + i]);
        arrput(goals, 0);
        arrput(due, i);
    }
    double ms = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        const double start = clock();
        for (size_t i = 0; i < arrlenu(due); i++) {
            goals[due[i]] = given++ % GOALS;
            c.set_goal(c.self, due[i], points[goals[due[i]]]);
        }
        c.update(c.self, TICK_SECONDS);
        ms += clock() - start;
        arrfree(due);
        for (uint32_t i = 0; i < count; i++)
            if (plan_distance(c.position(c.self, i), points[goals[i]]) < ARRIVED) arrput(due, i);
    }
    arrfree(due);
    arrfree(goals);
    c.destroy(c.self);
    return 1000 * ms / TICKS / count;
}

static void compare(bench *b, const qg_world *world, const qg_vec3 *points, uint32_t count,
                    double area, const char *title, const char *headline) {
    if (area < LEAST_FLOOR * count) return;
    report_open_table(b->results, title);
    report_put(b->results, "Floor for each, m²", exactly(area / count));
    series ours = {0}, theirs = {0};
    const detour_mesh *mesh = shared_detour_mesh(b, WATERSHED_128);
    for (rounds r = start_rounds(b); next_round(&r);) {
        series_add(&ours, walk(qinggong_crowd(world, 1), points, count, thread_ms));
        if (mesh) series_add(&theirs, walk(detour_crowd(mesh, count), points, count, thread_ms));
    }
    report_put(b->results, "Qinggong, µs", series_median(&ours));
    if (!mesh) return;
    report_put(b->results, "DetourCrowd, µs", series_median(&theirs));
    report_put_ratio(b->results, "Speed", headline,
                     series_median(&theirs).value / series_median(&ours).value);
}

void measure_crowds(bench *b) {
    const backend level = qinggong_backend(shared_qinggong_mesh(b, false));
    const qinggong_state *state = level.self;
    double area;
    qg_vec3 *points = connected_points(state, GOALS + MEDIUM, &area);
    compare(b, state->world, points, SMALL, area, "One walker's tick in a crowd of 600, one thread",
            "Crowd of 600: speed against DetourCrowd");
    compare(b, state->world, points, MEDIUM, area,
            "One walker's tick in a crowd of 5,000, one thread",
            "Crowd of 5,000: speed against DetourCrowd");
    arrfree(points);
    level.destroy(level.self);
}

void measure_large_crowds(bench *b) {
    if (info_of(shared_qinggong_mesh(b, false)).area < LARGE_LEVEL) return;
    const backend level = qinggong_backend(shared_qinggong_mesh(b, false));
    const qinggong_state *state = level.self;
    double area;
    qg_vec3 *points = connected_points(state, GOALS + LARGE, &area);
    series medium = {0}, large = {0}, shared = {0};
    for (rounds r = start_rounds(b); next_round(&r);) {
        series_add(&medium,
                   walk(qinggong_crowd(state->world, 1), points, MEDIUM, now_ms) * MEDIUM / 1000);
        series_add(&large,
                   walk(qinggong_crowd(state->world, 1), points, LARGE, now_ms) * LARGE / 1000);
        series_add(&shared,
                   walk(qinggong_crowd(state->world, 2), points, LARGE, now_ms) * LARGE / 1000);
    }
    report_open_table(b->results, "A tick of a large crowd, in wall time");
    report_put(b->results, "5,000, ms", series_median(&medium));
    report_put(b->results, "50,000, ms", series_median(&large));
    report_put(b->results, "50,000 on two threads, ms", series_median(&shared));
    report_put_ratio(b->results, "Growth", "Crowd of 50,000: time over that of 5,000",
                     series_median(&large).value / series_median(&medium).value);
    report_put_ratio(b->results, "Two threads", "Crowd on two threads: speed against one",
                     series_median(&large).value / series_median(&shared).value);
    arrfree(points);
    level.destroy(level.self);
}
