/* followers.c: the time of one tick for 5,000 followers (agents) whose goals keep moving. A hundred
 * targets roam the level by every move, and each is pursued by fifty followers. Half of those can
 * only walk, so a target on a roof is out of their reach. A tick gives each pursuer its target's
 * position and moves it. The targets' own time is not counted. */
#include "bench.h"

#include "import/arrays.h"
#include "qinggong/follow.h"
#include "qinggong_backend.h"

enum { PURSUERS = 5000, TARGETS = 100, TICKS = 300 };
#define TICK_SECONDS (1.0f / 30)
#define TARGET_SPEED 5.0f /* metres a second */
#define PURSUER_SPEED 4.0f

/* A target's next goal, and its pursuers' starts, are within this many metres of it. */
#define NEARBY 30.0f

typedef struct crowd {
    qinggong_state *qinggong;
    uint64_t seed;
    qg_filter walking;
    qg_follower *targets[TARGETS], *pursuers[PURSUERS];
    qg_follow_state target_states[TARGETS];
    double plans, waits, out_of_reach; /* summed over pursuers and ticks */
} crowd;

static qg_vec3 point_near(crowd *c, qg_spot centre) {
    qg_spot point;
    qg_error err;
    require_ok(
        qg_random_point_near(c->qinggong->query, centre, NEARBY, NULL, &c->seed, &point, &err),
        &err);
    return point.polygon ? point.position : centre.position;
}

static qg_follower *follower_at(const crowd *c, qg_vec3 position, uint32_t seed) {
    qg_follower_settings settings = QG_FOLLOWER_SETTINGS_INIT;
    settings.seed = seed;
    qg_follower *follower;
    qg_error err;
    require_ok(qg_follower_create(c->qinggong->world, &settings, &follower, &err), &err);
    require_ok(qg_follower_place(follower, c->qinggong->query, position, &err), &err);
    return follower;
}

static void place_followers(crowd *c) {
    qg_error err;
    c->walking = qinggong_walking_filter();
    for (int i = 0; i < TARGETS; i++) {
        qg_follow_state *state = &c->target_states[i];
        *state = (qg_follow_state)QG_FOLLOW_STATE_INIT;
        require_ok(qg_random_point(c->qinggong->query, NULL, &c->seed, &state->spot, &err), &err);
        c->targets[i] = follower_at(c, state->spot.position, 0);
    }
    for (uint32_t i = 0; i < PURSUERS; i++) {
        c->pursuers[i] = follower_at(c, point_near(c, c->target_states[i % TARGETS].spot), i + 1);
        if (i < PURSUERS / 2)
            require_ok(qg_follower_set_filter(c->pursuers[i], &c->walking, &err), &err);
    }
}

static void move_targets(crowd *c) {
    qg_error err;
    for (int i = 0; i < TARGETS; i++) {
        qg_follow_state *state = &c->target_states[i];
        if (state->status != QG_FOLLOW_WALKING && state->status != QG_FOLLOW_ON_LINK)
            require_ok(qg_follower_set_goal(c->targets[i], point_near(c, state->spot), &err), &err);
        require_ok(qg_follower_update(c->targets[i], c->qinggong->query, TARGET_SPEED, TICK_SECONDS,
                                      state, &err),
                   &err);
    }
}

/* Returns the milliseconds that it took. */
static double move_pursuers(crowd *c) {
    const double start = thread_ms();
    qg_follow_state state = QG_FOLLOW_STATE_INIT;
    qg_error err;
    for (int i = 0; i < PURSUERS; i++) {
        const qg_vec3 goal = c->target_states[i % TARGETS].spot.position;
        require_ok(qg_follower_set_goal(c->pursuers[i], goal, &err), &err);
        require_ok(qg_follower_update(c->pursuers[i], c->qinggong->query, PURSUER_SPEED,
                                      TICK_SECONDS, &state, &err),
                   &err);
        c->plans += (state.events & QG_EVENT_PLANNED) != 0;
        c->waits += state.planning;
        c->out_of_reach += !state.complete;
    }
    return thread_ms() - start;
}

static void time_ticks(crowd *c, report *results) {
    double ticks[TICKS];
    move_targets(c);
    /* Every pursuer wants a plan in the first tick, so that one is reported on its own. */
    const double first = move_pursuers(c);
    c->plans = c->waits = c->out_of_reach = 0;
    for (int i = 0; i < TICKS; i++) {
        move_targets(c);
        ticks[i] = move_pursuers(c);
    }
    report_open_table(results, "A tick of 5,000 followers that pursue moving targets, one thread");
    report_put(results, "Median, ms", exactly(quantile(ticks, TICKS, 0.5)));
    report_put(results, "99th percentile, ms", exactly(quantile(ticks, TICKS, 0.99)));
    report_put(results, "First tick, ms", exactly(first));
    report_put(results, "Plans in a tick", exactly(c->plans / TICKS));
    report_put(results, "Waiting for a plan, %", exactly(100 * c->waits / TICKS / PURSUERS));
    report_put(results, "Out of reach, %", exactly(100 * c->out_of_reach / TICKS / PURSUERS));
}

void measure_followers(bench *b) {
    const backend qinggong = qinggong_backend(shared_qinggong_mesh(b, true));
    crowd c = {.qinggong = qinggong.self, .seed = 1};
    place_followers(&c);
    time_ticks(&c, b->results);
    /* The pursuers' memory is what destroying them gives back. */
    const size_t with_pursuers = b->heap.live_bytes;
    for (int i = 0; i < PURSUERS; i++) qg_follower_destroy(c.pursuers[i]);
    report_put(b->results, "Bytes a follower",
               exactly((double)(with_pursuers - b->heap.live_bytes) / PURSUERS));
    for (int i = 0; i < TARGETS; i++) qg_follower_destroy(c.targets[i]);
    qinggong.destroy(qinggong.self);
}
