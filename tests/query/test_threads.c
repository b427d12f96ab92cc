/* One world, many threads, each with its own query. Run it under ThreadSanitizer. */
#include <pthread.h>

#include "fixture.h"

enum { THREADS = 4, TRIPS = 40, SHUT = 3 };

typedef struct job {
    const qg_mesh *mesh;
    const qg_world *world; /* shared; if NULL, the job makes and changes a world of its own */
    double sum;            /* of its answers */
    int failures;
    qg_world *changing; /* the shared world, if the job is to change it and warm it as it goes */
} job;

static void make_trip(job *j, qg_query *query, qg_follower *follower, uint64_t *seed) {
    qg_spot a, b;
    qg_path path = QG_PATH_INIT;
    qg_ray_hit hit = QG_RAY_HIT_INIT;
    qg_safe_place place = QG_SAFE_PLACE_INIT;
    qg_follow_state state = QG_FOLLOW_STATE_INIT;
    qg_wall wall;
    j->failures += qg_random_point(query, NULL, seed, &a, NULL) != QG_OK;
    j->failures += qg_random_point(query, NULL, seed, &b, NULL) != QG_OK;
    j->failures += qg_find_path(query, a.position, b.position, NULL, &path, NULL) != QG_OK;
    j->failures += qg_raycast(query, a, b.position, NULL, &hit, NULL) != QG_OK;
    j->failures += qg_nearest_wall(query, a, 5, NULL, &wall, NULL) != QG_OK;
    j->failures += qg_find_safe_place(query, a.position, &b.position, NULL, &place, NULL) != QG_OK;
    j->failures += qg_follower_place(follower, query, a.position, NULL) != QG_OK;
    j->failures += qg_follower_set_goal(follower, b.position, NULL) != QG_OK;
    for (int tick = 0; tick < 10; tick++)
        j->failures += qg_follower_update(follower, query, 4, 0.5f, &state, NULL) != QG_OK;
    j->sum +=
        (double)path.cost + hit.fraction + wall.distance + place.moved + state.spot.position.x;
}

static qg_world *make_world(const qg_mesh *mesh) {
    const qg_vec3 a = {-34, 0, -34}, b = {34, 0, 34};
    const qg_hand_link link = {
        .from = {a, a}, .to = {b, b}, .move = QG_MOVE_TELEPORT, .two_way = 1};
    qg_world *world;
    if (qg_world_create(mesh, &world, NULL) == QG_OK &&
        qg_world_add_link(world, &link, sizeof link, NULL, NULL) == QG_OK &&
        qg_world_switch_polygons(world, SHUT, false, NULL) == QG_OK)
        return world;
    qg_world_destroy(world);
    return NULL;
}

/* cmocka's assertions are for the main thread only, so a job counts its failures. */
static void *run_job(void *context) {
    job *j = context;
    qg_world *own = j->world ? NULL : make_world(j->mesh);
    qg_query *query;
    qg_follower *follower;
    j->failures += qg_query_create(own ? own : j->world, &query, NULL) != QG_OK;
    j->failures += qg_follower_create(own ? own : j->world, NULL, &follower, NULL) != QG_OK;
    uint64_t seed = 1;
    for (int trip = 0; trip < TRIPS && j->failures == 0; trip++)
        make_trip(j, query, follower, &seed);
    qg_follower_destroy(follower);
    qg_query_destroy(query);
    qg_world_destroy(own);
    return NULL;
}

static void threads_that_share_a_world_or_a_mesh_get_one_threads_answers(void **state) {
    (void)state;
    qg_scene scene = {0};
    build_town(&scene, 1);
    float outline[8];
    const qg_volume shut = box_volume(outline, -12, -25, 6, -3, 0, SHUT);
    fixture f = fixture_bake(&scene, NULL, &shut, 1);
    qg_world *shared = make_world(f.mesh);
    assert_non_null(shared);
    job alone = {.world = shared}, jobs[THREADS];
    (void)run_job(&alone);
    assert_int_equal(alone.failures, 0);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        jobs[i] = (job){.mesh = f.mesh, .world = i == 0 ? NULL : shared};
        assert_int_equal(pthread_create(&threads[i], NULL, run_job, &jobs[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) assert_int_equal(pthread_join(threads[i], NULL), 0);
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(jobs[i].failures, 0);
        assert_near(jobs[i].sum, alone.sum, 0);
    }
    qg_world_destroy(shared);
    fixture_free(&f);
}

/* Sums the costs of long walks, each under one of two filters. */
static void *run_long_trips(void *context) {
    job *j = context;
    qg_query *query;
    j->failures += qg_query_create(j->world, &query, NULL) != QG_OK;
    qg_filter filter = walking_filter();
    for (int trip = 0; trip < TRIPS / 4 && j->failures == 0; trip++) {
        qg_path path = QG_PATH_INIT;
        filter.area_cost[0] = trip % 2 ? 1.0f : 2.0f;
        if (j->changing && trip % 3 == 0) {
            j->failures += qg_world_switch_links(j->changing, SHUT, trip % 2, NULL) != QG_OK;
            j->failures +=
                qg_warm_filter(query, &filter, at(0, 0, 0), at(420, 0, 36), NULL) != QG_OK;
        }
        j->failures += qg_find_path(query, at(1, 0, 1 + trip % 8 * 4),
                                    at(419, 0, 35 - trip % 5 * 4), &filter, &path, NULL) != QG_OK;
        j->sum += (double)path.cost + path.steps;
    }
    qg_query_destroy(query);
    return NULL;
}

/* Runs the long trips on several threads at once, each as `model` says. */
static void check_long_trips(job model, double sum) {
    job jobs[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        jobs[i] = model;
        assert_int_equal(pthread_create(&threads[i], NULL, run_long_trips, &jobs[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) assert_int_equal(pthread_join(threads[i], NULL), 0);
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(jobs[i].failures, 0);
        assert_near(jobs[i].sum, sum, 0);
    }
}

static void threads_that_fill_and_evict_one_cache_get_one_threads_answers(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, 0, 0, 420, 36, 0);
    for (int x = 3; x < 417; x += 4)
        for (int z = 3; z < 34; z += 3) qg_scene_box(&scene, at(x, 0, z), at(x + 0.4, 30, z + 0.4));
    fixture f = fixture_bake(&scene, NULL, NULL, 0);
    job alone = {.world = f.world};
    (void)run_long_trips(&alone);
    assert_int_equal(alone.failures, 0);
    const size_t limit = qg_mesh_cache_bytes(f.mesh) / 2;
    assert_true(limit > 0);
    qg_mesh_set_cache_limit(f.mesh, limit);
    check_long_trips((job){.world = f.world}, alone.sum);
    assert_true(qg_mesh_cache_bytes(f.mesh) <= limit);
    /* With room for landmarks, the threads build them, read them and bring them up to date. */
    qg_mesh_set_cache_limit(f.mesh, QG_DEFAULT_CACHE_LIMIT);
    check_long_trips((job){.world = f.world, .changing = f.world}, alone.sum);
    fixture_free(&f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_that_share_a_world_or_a_mesh_get_one_threads_answers),
        cmocka_unit_test(threads_that_fill_and_evict_one_cache_get_one_threads_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
