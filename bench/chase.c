/* chase.c: a crowd's tick. Runners roam the level by every move, each with a pack of chasers behind
 * it. Half of the chasers can only walk, so a runner on a roof is out of their reach. A tick gives
 * each chaser its runner's position and moves it; the runners' own time is not counted. */
#include "bench.h"

#include "import/arrays.h"
#include "ours.h"
#include "qinggong/follow.h"

enum { CHASERS = 5000, RUNNERS = 100, TICKS = 300 };
#define TICK_SECONDS (1.0f / 30)
#define RUNNER_SPEED 5.0f /* metres a second */
#define CHASER_SPEED 4.0f
#define NEARBY 30.0f /* metres; how far a runner's next goal is, and how far its pack starts */

typedef struct crowd {
    ours *us;
    uint64_t seed;
    qg_filter walking;
    qg_follower *runners[RUNNERS], *chasers[CHASERS];
    qg_follow_state runner_states[RUNNERS];
    double plans, out_of_reach; /* summed over chasers and ticks */
} crowd;

static qg_vec3 point_near(crowd *c, qg_spot centre) {
    qg_spot point;
    qg_error err;
    require_ok(qg_random_point_near(c->us->query, centre, NEARBY, NULL, &c->seed, &point, &err),
               &err);
    return point.polygon ? point.position : centre.position;
}

static qg_follower *follower_at(const crowd *c, qg_vec3 position, uint32_t seed) {
    qg_follower_settings settings = QG_FOLLOWER_SETTINGS_INIT;
    settings.seed = seed;
    qg_follower *follower;
    qg_error err;
    require_ok(qg_follower_create(c->us->world, &settings, &follower, &err), &err);
    require_ok(qg_follower_place(follower, c->us->query, position, &err), &err);
    return follower;
}

static void gather(crowd *c) {
    qg_error err;
    c->walking = our_walking_filter();
    for (int i = 0; i < RUNNERS; i++) {
        qg_follow_state *state = &c->runner_states[i];
        *state = (qg_follow_state)QG_FOLLOW_STATE_INIT;
        require_ok(qg_random_point(c->us->query, NULL, &c->seed, &state->spot, &err), &err);
        c->runners[i] = follower_at(c, state->spot.position, 0);
    }
    for (uint32_t i = 0; i < CHASERS; i++) {
        c->chasers[i] = follower_at(c, point_near(c, c->runner_states[i % RUNNERS].spot), i + 1);
        if (i < CHASERS / 2)
            require_ok(qg_follower_set_filter(c->chasers[i], &c->walking, &err), &err);
    }
}

static void move_runners(crowd *c) {
    qg_error err;
    for (int i = 0; i < RUNNERS; i++) {
        qg_follow_state *state = &c->runner_states[i];
        if (state->status != QG_FOLLOW_WALKING && state->status != QG_FOLLOW_ON_LINK)
            require_ok(qg_follower_set_goal(c->runners[i], point_near(c, state->spot), &err), &err);
        require_ok(qg_follower_update(c->runners[i], c->us->query, RUNNER_SPEED, TICK_SECONDS,
                                      state, &err),
                   &err);
    }
}

/* Returns the milliseconds that it took. */
static double move_chasers(crowd *c) {
    const double start = now_ms();
    qg_follow_state state = QG_FOLLOW_STATE_INIT;
    qg_error err;
    for (int i = 0; i < CHASERS; i++) {
        const qg_vec3 goal = c->runner_states[i % RUNNERS].spot.position;
        require_ok(qg_follower_set_goal(c->chasers[i], goal, &err), &err);
        require_ok(qg_follower_update(c->chasers[i], c->us->query, CHASER_SPEED, TICK_SECONDS,
                                      &state, &err),
                   &err);
        c->plans += (state.events & QG_EVENT_PLANNED) != 0;
        c->out_of_reach += !state.complete;
    }
    return now_ms() - start;
}

static void run_chase(crowd *c, report *results) {
    double ticks[TICKS];
    move_runners(c);
    const double first = move_chasers(c); /* in which every chaser plans */
    c->plans = c->out_of_reach = 0;
    for (int i = 0; i < TICKS; i++) {
        move_runners(c);
        ticks[i] = move_chasers(c);
    }
    report_open_table(results, "A tick of 5,000 followers who chase moving targets, one thread");
    report_put(results, "Median, ms", exactly(quantile(ticks, TICKS, 0.5)));
    report_put(results, "99th percentile, ms", exactly(quantile(ticks, TICKS, 0.99)));
    report_put(results, "First tick, ms", exactly(first));
    report_put(results, "Plans in a tick", exactly(c->plans / TICKS));
    report_put(results, "Out of reach, %", exactly(100 * c->out_of_reach / TICKS / CHASERS));
}

void measure_chase(const bench *b) {
    size_t live_bytes = 0;
    const qg_allocator counter = counting_allocator(&live_bytes);
    bench counted = *b;
    counted.allocator = &counter;
    const contender holder = our_contender(bake_ours(&counted, true, 1, NULL));
    crowd c = {.us = holder.self, .seed = 1};
    gather(&c);
    run_chase(&c, b->results);
    const size_t with_chasers = live_bytes;
    for (int i = 0; i < CHASERS; i++) qg_follower_destroy(c.chasers[i]);
    report_put(b->results, "Bytes a follower",
               exactly((double)(with_chasers - live_bytes) / CHASERS));
    for (int i = 0; i < RUNNERS; i++) qg_follower_destroy(c.runners[i]);
    holder.destroy(holder.self);
}
