/* Threads that change two worlds of one open file while others query them. Run it under
 * ThreadSanitizer. An argument multiplies the number of changes. */
#include <pthread.h>

#include "oracle.h"
#include "random_level.h"
#include "support/heap.h"

enum { WORLDS = 2, JOBS = 8, CHANGES = 150, WIDTH = 8 };

static int rounds = 1;

typedef struct shared_state {
    qg_world *worlds[WORLDS];
    qg_test_heap heap;
    atomic_int writers;
    atomic_int trips;    /* only those that reached their goal */
    atomic_int failures; /* cmocka's assertions are for the main thread only */
} shared_state;

typedef struct job {
    shared_state *shared_state;
    qg_world *world;
    level_generator level_generator;
} job;

static void expect(const job *j, bool holds) {
    if (!holds) j->shared_state->failures++;
}

static qg_vec3 random_point(job *j) {
    const float half = (float)(WIDTH * TILE / 2);
    const float x = qg_random_between(&j->level_generator.random, -half, half);
    return (qg_vec3){x, 0, qg_random_between(&j->level_generator.random, -half, half)};
}

/* Loads, unloads and swaps. A swap is stale if the other writer got one in first. */
static void change_tiles(job *j) {
    const qg_status status = random_change(&j->level_generator, j->world);
    expect(j, status == QG_OK || status == QG_ERR_STALE);
}

static void change_the_rest(job *j, qg_link_id *added) {
    const qg_vec3 a = random_point(j), b = random_point(j);
    const qg_hand_link link = {
        .from = {a, a}, .to = {b, b}, .move = QG_MOVE_TELEPORT, .user_id = 1, .two_way = 1};
    expect(j, *added == 0 || qg_world_remove_link(j->world, *added, NULL) == QG_OK);
    const qg_status status = qg_world_add_link(j->world, &link, sizeof link, added, NULL);
    expect(j, status == QG_OK || status == QG_ERR_LINK || status == QG_ERR_UNLOADED);
    expect(j, qg_world_switch_links(j->world, 1, a.x < b.x, NULL) == QG_OK);
    expect(j, qg_world_switch_polygons(j->world, 1, a.z < b.z, NULL) == QG_OK);
}

/* It goes on until the readers have had their share, however the threads are scheduled. */
static void *write_world(void *context) {
    job *j = context;
    qg_link_id added = 0;
    for (int i = 0; i < CHANGES * rounds ||
                    (j->shared_state->trips < CHANGES * rounds && !j->shared_state->failures);
         i++) {
        change_tiles(j);
        if (i % 4 == 0) change_the_rest(j, &added);
    }
    j->shared_state->writers--;
    return NULL;
}

static void search_in_slices(job *j, qg_query *query, qg_follower *follower) {
    const qg_vec3 start = random_point(j), goal = random_point(j);
    qg_path path = QG_PATH_INIT;
    qg_follow_state state = QG_FOLLOW_STATE_INIT;
    qg_spot spot;
    expect(j, qg_search_begin(query, start, &goal, 1, NULL, NULL) == QG_OK);
    do {
        expect(j, qg_search_continue(query, 5, &path, NULL) == QG_OK);
        expect(j, qg_nearest_point(query, goal, NULL, &spot, NULL) == QG_OK);
    } while (path.status == QG_PATH_SEARCHING);
    if (path.status == QG_PATH_FAILED) return;
    j->shared_state->trips += path.status == QG_PATH_COMPLETE;
    for (size_t leg = 0; leg + 1 < path.point_count; leg++) {
        qg_crossing crossing = QG_CROSSING_INIT;
        if (qg_path_crossing(query, leg, &crossing))
            expect(j, distance_between(crossing.from, path.points[leg]) < 0.01);
    }
    qg_follower_stop(follower); /* so that placing it leaves the query's path alone */
    expect(j, qg_follower_place(follower, query, start, NULL) == QG_OK);
    expect(j, qg_follower_take_path(follower, query, NULL) == QG_OK);
    for (int tick = 0; tick < 20; tick++)
        expect(j, qg_follower_update(follower, query, 10, 0.5f, &state, NULL) == QG_OK);
}

static void look_around(job *j, qg_query *query) {
    qg_spot spot;
    qg_polygon_info polygon = QG_POLYGON_INFO_INIT;
    qg_ray_hit hit = QG_RAY_HIT_INIT;
    qg_crossing crossing = QG_CROSSING_INIT;
    expect(j, qg_random_point(query, NULL, &j->level_generator.random.state, &spot, NULL) == QG_OK);
    expect(j, qg_raycast(query, spot, random_point(j), NULL, &hit, NULL) == QG_OK);
    if (qg_polygon_get_info(j->world, spot.polygon, &polygon))
        expect(j, fabsf(polygon.corners[0].y - spot.position.y) < 0.01f);
    for (qg_link_id link = 0; (link = qg_next_link(j->world, link));)
        (void)qg_link_crossing(j->world, link, 0, &crossing);
    (void)qg_world_is_loaded(j->world, spot.position, spot.position);
    (void)qg_world_links_are_on(j->world, 1);
}

static void *read_world(void *context) {
    job *j = context;
    qg_query *query = NULL;
    qg_follower *follower = NULL;
    expect(j, qg_query_create(j->world, &query, NULL) == QG_OK);
    expect(j, qg_follower_create(j->world, NULL, &follower, NULL) == QG_OK);
    while (j->shared_state->writers > 0) {
        search_in_slices(j, query, follower);
        look_around(j, query);
    }
    qg_follower_destroy(follower);
    qg_query_destroy(query);
    return NULL;
}

/* Each world has two writers and two readers. */
static void worlds_change_safely_while_they_are_queried(void **state) {
    (void)state;
    shared_state s = {.writers = JOBS / 2};
    qg_test_heap_init(&s.heap);
    level_generator generator = {{1}, WIDTH, 90, 6, NULL};
    qg_mesh *whole = random_mesh(&generator);
    streamed_mesh file = streamed_mesh_of(whole, &s.heap.allocator);
    for (int w = 0; w < WORLDS; w++) {
        assert_ok(qg_world_create(file.mesh, &s.worlds[w], NULL));
        load_tile(s.worlds[w], 0, 0);
    }
    job jobs[JOBS];
    pthread_t threads[JOBS];
    for (int i = 0; i < JOBS; i++) {
        jobs[i] = (job){&s, s.worlds[i % WORLDS], {{(uint64_t)i}, WIDTH, 90, 6, &s.heap.allocator}};
        assert_ok(
            pthread_create(&threads[i], NULL, i < JOBS / 2 ? read_world : write_world, &jobs[i]));
    }
    for (int i = 0; i < JOBS; i++) assert_ok(pthread_join(threads[i], NULL));
    assert_int_equal(s.failures, 0);
    for (int w = 0; w < WORLDS; w++) {
        assert_as_built(s.worlds[w]);
        qg_world_destroy(s.worlds[w]);
    }
    streamed_mesh_free(&file);
    qg_mesh_destroy(whole);
    assert_int_equal(s.heap.live_bytes, 0);
}

int main(int argc, char **argv) {
    if (argc > 1) rounds = (int)strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worlds_change_safely_while_they_are_queried),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
