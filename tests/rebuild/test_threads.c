/* Rebuilds beside running queries. ThreadSanitizer runs this too. */
#include "base/system.h"
#include "rebuild/world_fixture.h"

enum { CHANGES = 8, SEARCHERS = 2 };

typedef struct shared_state {
    world_fixture v;
    atomic_int changing; /* threads that are still changing the world */
    atomic_int faults, paths;
} shared_state;

static void check(shared_state *p, bool holds) {
    if (!holds) p->faults++;
}

/* The wall has one gap or the other, and never both or neither. */
static qg_obstacle gate_at(int step) {
    return crate(1, (qg_vec3){0, 0, step % 2 ? 4.0f : -4.0f}, 4, 30);
}

static void retry_until_committed(shared_state *p, qg_rebuilder *rebuilder, qg_obstacle obstacle) {
    qg_change change = QG_CHANGE_INIT;
    change.obstacles = &obstacle;
    change.obstacle_count = 1;
    qg_status status;
    do status = qg_rebuild(rebuilder, p->v.world, &change, NULL);
    while (status == QG_ERR_STALE);
    check(p, status == QG_OK);
}

static qg_obstacle barrel_at(int step) {
    return crate(2, (qg_vec3){-6 + 0.1f * (float)step, 0, 8}, 1, 1);
}

static void change_world(shared_state *p, qg_obstacle (*obstacle_at)(int), uint32_t threads) {
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    options.threads = threads;
    qg_rebuilder *rebuilder;
    check(p, qg_rebuilder_create(p->v.mesh, &options, &rebuilder, NULL) == QG_OK);
    for (int step = 1; step <= CHANGES; step++)
        retry_until_committed(p, rebuilder, obstacle_at(step));
    qg_rebuilder_destroy(rebuilder);
    p->changing--;
}

static void stream_far_tile(shared_state *p) {
    const qg_vec3 far = {55, 0, 1};
    do {
        check(p, qg_world_unload(p->v.world, far, far, NULL) == QG_OK);
        check(p, qg_world_load(p->v.world, far, far, NULL) == QG_OK);
    } while (p->changing > 0);
}

static void search_paths(shared_state *p, uint32_t budget) {
    const qg_vec3 start = {-8, 0, 0}, goal = {8, 0, 0};
    qg_query *query;
    check(p, qg_query_create(p->v.world, &query, NULL) == QG_OK);
    do {
        qg_path path = QG_PATH_INIT;
        qg_status status = qg_search_begin(query, start, &goal, 1, NULL, NULL);
        do status = status == QG_OK ? qg_search_continue(query, budget, &path, NULL) : status;
        while (status == QG_OK && path.status == QG_PATH_SEARCHING);
        check(p, status == QG_OK && path.status == QG_PATH_COMPLETE && path.length > 16.5f);
        p->paths++;
    } while (p->changing > 0);
    qg_query_destroy(query);
}

/* The threads that change the world come first, in case the others get none of their own. */
static void run_role(void *context, uint32_t role) {
    shared_state *p = context;
    if (role < 2)
        change_world(p, role ? barrel_at : gate_at, 1 + role);
    else if (role == 2)
        stream_far_tile(p);
    else
        search_paths(p, role == 3 ? 2 : UINT32_MAX);
}

static void queries_see_each_change_whole_while_two_threads_rebuild_and_one_streams(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -10, -10, 60, 10, 0);
    const float walls[3][2] = {{-20, -5}, {-3, 3}, {5, 20}};
    for (int i = 0; i < 3; i++)
        qg_scene_box(&scene, (qg_vec3){-1, 0, walls[i][0]}, (qg_vec3){1, 30, walls[i][1]});
    static shared_state p;
    fixture_open(&p.v, qg_scene_input(&scene), kept_spans_settings(), true);
    assert_int_equal(qg_world_load(p.v.world, EVERYWHERE, NULL), QG_OK);
    fixture_put(&p.v, gate_at(CHANGES));
    fixture_put(&p.v, barrel_at(CHANGES));
    p.changing = 2;
    qg_run_on_threads(NULL, run_role, &p, 3 + SEARCHERS);
    assert_int_equal(p.faults, 0);
    assert_true(p.paths >= SEARCHERS);
    assert_as_fresh(&p.v);
    fixture_close(&p.v);
    qg_scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_see_each_change_whole_while_two_threads_rebuild_and_one_streams),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
