/* replanning.c: the worst tick of a group of followers that all have a reason to plan at once, as a
 * multiple of the mean time of a path between two random points. Their goal is a roof that they
 * cannot reach, because they only walk or are too weak. Every tick counts, the first included.
 *
 * Each case is run several times, and does the same work each time. A tick's time is its least over
 * those runs, so the worst tick is the library's and not an interruption. */
#include "bench.h"

#include "qinggong/follow.h"
#include "qinggong_backend.h"

#include <math.h>

enum { BLOCKED = 200, GUARDS = 50, TICKS = 600, DRAWS = 1000, UNUSED_ID = 0x7fffffff };
#define TICK_SECONDS (1.0f / 30)
#define SPEED 4.0f        /* metres a second, of the followers and the hero */
#define NEARBY 60.0f      /* metres from the roof within which the followers start */
#define ROOF_HEIGHT 2.5f  /* metres above the nearest point that they can reach */
#define ROOF_RADIUS 10.0f /* metres within which the hero roams */
#define WEAK_JUMP 1.0f    /* metres; every other follower jumps this high, and does not climb */

typedef struct chase {
    qinggong_state *qinggong;
    qg_filter walking, weak;
    qg_spot roof, street;
} chase;

/* Returns the mean milliseconds of a path under the default filter, between points that it joins.
 */
static double default_path_ms(const qinggong_state *state, size_t trips) {
    double total = 0, count = 0;
    uint64_t seed = 1;
    qg_error err;
    const qg_mesh_info info = info_of(state->mesh);
    require_ok(qg_warm_filter(state->query, NULL, info.low, info.high, &err), &err);
    for (size_t i = 0; i < trips; i++) {
        const qg_vec3 start = qinggong_random_point(state, &seed),
                      goal = qinggong_random_point(state, &seed);
        qg_path path = QG_PATH_INIT;
        const double began = thread_ms();
        require_ok(qg_find_path(state->query, start, goal, NULL, &path, &err), &err);
        if (path.status != QG_PATH_COMPLETE) continue;
        total += thread_ms() - began;
        count++;
    }
    return total / count;
}

/* Finds a place that is well above the nearest point to which a weak character can get. */
static bool find_roof(chase *s) {
    qg_query *query = s->qinggong->query;
    uint64_t seed = 2;
    qg_error err;
    for (int i = 0; i < DRAWS; i++) {
        const qg_vec3 start = qinggong_random_point(s->qinggong, &seed);
        require_ok(qg_random_point(query, NULL, &seed, &s->roof, &err), &err);
        qg_path path = QG_PATH_INIT;
        require_ok(qg_find_path(query, start, s->roof.position, &s->weak, &path, &err), &err);
        if (path.status != QG_PATH_PARTIAL) continue;
        const qg_vec3 end = path.points[path.point_count - 1], roof = s->roof.position;
        s->street = (qg_spot){.position = end};
        /* The hero must be where the mesh's own body could follow him. */
        bool is_joined;
        require_ok(qg_can_reach(query, end, roof, NULL, &is_joined, &err), &err);
        if (is_joined && roof.y - end.y >= ROOF_HEIGHT &&
            hypotf(roof.x - end.x, roof.z - end.z) <= ROOF_RADIUS)
            return true;
    }
    return false;
}

static qg_vec3 walkable_near(const chase *s, qg_spot centre, float radius, uint64_t *seed) {
    qg_spot point;
    qg_error err;
    require_ok(
        qg_random_point_near(s->qinggong->query, centre, radius, &s->walking, seed, &point, &err),
        &err);
    return point.polygon ? point.position : centre.position;
}

static qg_follower *follower_at(const chase *s, qg_vec3 position, const qg_filter *filter) {
    qg_follower *follower;
    qg_error err;
    require_ok(qg_follower_create(s->qinggong->world, NULL, &follower, &err), &err);
    require_ok(qg_follower_set_filter(follower, filter, &err), &err);
    require_ok(qg_follower_place(follower, s->qinggong->query, position, &err), &err);
    return follower;
}

/* Runs one case, and lowers each of `tick_ms` to this run's time. Unless the hero `roams`, he
 * stands, and an id that nothing carries is toggled at every tick. Returns the most ticks in a row
 * for which a follower waited for a plan. */
static int run_case(const chase *s, int count, bool roams, double *tick_ms) {
    qg_query *query = s->qinggong->query;
    uint64_t seed = 3;
    qg_follower *followers[BLOCKED], *hero = follower_at(s, s->roof.position, &s->walking);
    int waited[BLOCKED] = {0}, longest = 0;
    for (int i = 0; i < count; i++)
        followers[i] = follower_at(s, walkable_near(s, s->street, NEARBY, &seed),
                                   i % 2 ? &s->weak : &s->walking);
    qg_follow_state he = QG_FOLLOW_STATE_INIT, state = QG_FOLLOW_STATE_INIT;
    qg_error err;
    for (int tick = 0; tick < TICKS; tick++) {
        if (!roams)
            require_ok(qg_world_switch_polygons(s->qinggong->world, UNUSED_ID, tick % 2, &err),
                       &err);
        else if (he.status != QG_FOLLOW_WALKING)
            require_ok(
                qg_follower_set_goal(hero, walkable_near(s, s->roof, ROOF_RADIUS, &seed), &err),
                &err);
        const double began = thread_ms();
        require_ok(qg_follower_update(hero, query, SPEED, TICK_SECONDS, &he, &err), &err);
        for (int i = 0; i < count; i++) {
            require_ok(qg_follower_set_goal(followers[i], he.spot.position, &err), &err);
            require_ok(qg_follower_update(followers[i], query, SPEED, TICK_SECONDS, &state, &err),
                       &err);
            waited[i] = state.planning ? waited[i] + 1 : 0;
            if (waited[i] > longest) longest = waited[i];
        }
        tick_ms[tick] = fmin(tick_ms[tick], thread_ms() - began);
    }
    for (int i = 0; i < count; i++) qg_follower_destroy(followers[i]);
    qg_follower_destroy(hero);
    return longest;
}

static void measure_case(bench *b, const chase *s, const char *title, int count, bool roams,
                         double path_ms) {
    double tick_ms[TICKS];
    int longest = 0;
    for (int i = 0; i < TICKS; i++) tick_ms[i] = HUGE_VAL;
    for (rounds r = start_rounds(b); next_round(&r);) longest = run_case(s, count, roams, tick_ms);
    const double worst = quantile(tick_ms, TICKS, 1);
    report_open_table(b->results, title);
    report_put(b->results, "Median, ms", exactly(quantile(tick_ms, TICKS, 0.5)));
    report_put(b->results, "Worst, ms", exactly(worst));
    report_put(b->results, "Default path, ms", exactly(path_ms));
    report_put(b->results, "Worst, in default paths", exactly(worst / path_ms));
    report_put(b->results, "Longest wait, ticks", exactly(longest));
}

void measure_replanning(bench *b) {
    const backend qinggong = qinggong_backend(shared_qinggong_mesh(b, true));
    chase s = {.qinggong = qinggong.self, .walking = qinggong_walking_filter()};
    qg_filter_init(&s.weak, sizeof s.weak);
    s.weak.jump_height = WEAK_JUMP;
    s.weak.climb_height = 0;
    if (find_roof(&s)) {
        /* The first pass warms the query. */
        (void)default_path_ms(s.qinggong, b->chosen->trips);
        const double path_ms = default_path_ms(s.qinggong, b->chosen->trips);
        measure_case(b, &s, "A tick of 200 blocked followers while an unused id is toggled",
                     BLOCKED, false, path_ms);
        measure_case(b, &s, "A tick of 50 guards who chase a hero on a roof", GUARDS, true,
                     path_ms);
    }
    qinggong.destroy(qinggong.self);
}
