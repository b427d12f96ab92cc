/* Followers in a world that changes around them, and under them. */
#include "world_fixture.h"

#include "qinggong/qinggong.h"

#include <math.h>

#define SPEED 4.0f
#define TICK 0.05f

typedef struct yard {
    qg_scene scene;
    world_fixture v;
    qg_follower *follower;
    qg_follow_state state;
} yard;

/* A thin wall along x = 0, a catwalk 2.6 m up along z = -8, and an island from x = 14. */
static void open_yard(yard *y, qg_vec3 position) {
    *y = (yard){.state = QG_FOLLOW_STATE_INIT};
    qg_scene_plane(&y->scene, -12, -12, 12, 12, 0);
    qg_scene_plane(&y->scene, 14, -4, 22, 4, 0);
    qg_scene_box(&y->scene, (qg_vec3){-0.1f, 0, -4}, (qg_vec3){0.1f, 9, 13});
    qg_scene_slab(&y->scene, -11, -8.7f, 11, -7.3f, 2.6f);
    fixture_open(&y->v, qg_scene_input(&y->scene), kept_spans_settings(), false);
    assert_int_equal(qg_follower_create(y->v.world, NULL, &y->follower, NULL), QG_OK);
    assert_int_equal(qg_follower_place(y->follower, y->v.query, position, NULL), QG_OK);
}

static void close_yard(yard *y) {
    qg_follower_destroy(y->follower);
    fixture_close(&y->v);
    qg_scene_free(&y->scene);
}

static void put_box(yard *y, qg_vec3 position, float size_x, float height, float size_z) {
    qg_obstacle box = QG_OBSTACLE_INIT;
    box.id = 1;
    box.shape = QG_OBSTACLE_BOX;
    box.position = position;
    box.size_x = size_x;
    box.height = height;
    box.size_z = size_z;
    fixture_put(&y->v, box);
}

static qg_vec3 tick(yard *y) {
    assert_int_equal(qg_follower_update(y->follower, y->v.query, SPEED, TICK, &y->state, NULL),
                     QG_OK);
    return y->state.spot.position;
}

static void run_until(yard *y, uint32_t event) {
    for (int i = 0; !(y->state.events & event); i++) {
        assert_true(i < 500);
        (void)tick(y);
    }
}

static float speed_of(const yard *y) {
    return hypotf(y->state.velocity.x, y->state.velocity.z);
}

static void a_van_by_a_wall_leaves_it_on_its_own_side(void **state) {
    (void)state;
    yard y;
    const qg_vec3 stood = {0.7f, 0, 5};
    open_yard(&y, stood);
    put_box(&y, (qg_vec3){1.2f, 0, 5}, 2.2f, 2, 6);
    const qg_vec3 now = tick(&y);
    assert_int_equal(y.state.events, QG_EVENT_MOVED);
    assert_near(now.x, 2.75, 0.25);
    assert_near(now.y, 0, 0.05);
    assert_near(speed_of(&y), 0, 0);
    /* A game that steers, and leaves its body in the van, does not pull it through either. */
    for (int i = 0; i < 3; i++) {
        assert_int_equal(
            qg_follower_steer(y.follower, y.v.query, stood, SPEED, TICK, &y.state, NULL), QG_OK);
        assert_near(y.state.spot.position.x, now.x, 0.1);
        assert_int_equal(y.state.events, 0);
    }
    close_yard(&y);
}

static void a_cart_on_a_catwalk_leaves_it_on_the_catwalk(void **state) {
    (void)state;
    yard y;
    open_yard(&y, (qg_vec3){0.2f, 2.6f, -8});
    put_box(&y, (qg_vec3){0, 2.6f, -8}, 6, 2.5f, 1.4f);
    const qg_vec3 now = tick(&y);
    assert_int_equal(y.state.events, QG_EVENT_MOVED);
    assert_near(now.x, 3.45, 0.25);
    assert_near(now.y, 2.6, 0.05);
    close_yard(&y);
}

static void with_no_way_out_it_is_lost_until_the_obstacle_goes(void **state) {
    (void)state;
    yard y;
    const qg_vec3 stood = {1, 2.6f, -8};
    open_yard(&y, stood);
    put_box(&y, (qg_vec3){0, 2.6f, -8}, 22, 1, 1.4f);
    (void)tick(&y);
    assert_int_equal(y.state.status, QG_FOLLOW_LOST);
    assert_int_equal(qg_world_switch_polygons(y.v.world, 9, false, NULL), QG_OK);
    assert_int_equal(qg_follower_steer(y.follower, y.v.query, stood, SPEED, TICK, &y.state, NULL),
                     QG_OK);
    assert_int_equal(y.state.status, QG_FOLLOW_LOST);
    fixture_remove(&y.v, 1);
    assert_near(tick(&y).y, 2.6, 0.05);
    assert_true(y.state.status == QG_FOLLOW_IDLE && y.state.events == 0);
    close_yard(&y);
}

static void it_comes_down_when_the_crate_under_it_is_taken_away(void **state) {
    (void)state;
    yard y;
    open_yard(&y, (qg_vec3){6, 0, 0});
    put_box(&y, (qg_vec3){6, 0, 6}, 3, 1.5f, 3);
    (void)tick(&y);
    assert_int_equal(y.state.events, 0); /* a rebuild beside it moves nothing */
    assert_int_equal(qg_follower_place(y.follower, y.v.query, (qg_vec3){6, 1.5f, 6}, NULL), QG_OK);
    fixture_remove(&y.v, 1);
    const qg_vec3 now = tick(&y);
    assert_int_equal(y.state.events, QG_EVENT_MOVED);
    assert_near(fabsf(now.x - 6) + fabsf(now.y) + fabsf(now.z - 6), 0, 0.05);
    close_yard(&y);
}

static void a_crate_on_its_landing_gives_no_false_velocity(void **state) {
    (void)state;
    yard y;
    open_yard(&y, (qg_vec3){9, 0, 0});
    assert_int_equal(qg_follower_set_goal(y.follower, (qg_vec3){21, 0, 0}, NULL), QG_OK);
    run_until(&y, QG_EVENT_LINK_START);
    (void)tick(&y);
    const float in_flight = speed_of(&y);
    put_box(&y, (qg_vec3){14.5f, 0, 0}, 3, 3, 3);
    run_until(&y, QG_EVENT_LINK_END);
    assert_int_equal(y.state.events, QG_EVENT_LINK_END | QG_EVENT_MOVED);
    assert_near(speed_of(&y), in_flight, 0.01);
    run_until(&y, QG_EVENT_ARRIVED);
    close_yard(&y);
}

static void it_goes_on_when_the_obstacle_that_blocked_it_is_removed(void **state) {
    (void)state;
    yard y;
    open_yard(&y, (qg_vec3){-8, 2.6f, -8});
    qg_filter walking;
    qg_filter_init(&walking, sizeof walking);
    walking.forbidden_moves = ~0U;
    put_box(&y, (qg_vec3){5, 2.6f, -8}, 1, 2, 1.4f);
    assert_int_equal(qg_follower_set_filter(y.follower, &walking, NULL), QG_OK);
    assert_int_equal(qg_follower_set_goal(y.follower, (qg_vec3){9, 2.6f, -8}, NULL), QG_OK);
    run_until(&y, QG_EVENT_BLOCKED);
    fixture_remove(&y.v, 1);
    run_until(&y, QG_EVENT_ARRIVED);
    close_yard(&y);
}

/* Obstacles rain on followers who share a small budget. A wall cuts the floor in two, and nothing
 * may ever take one of them across it. */
static void under_random_obstacles_none_crosses_the_wall_and_all_recover(void **state) {
    (void)state;
    enum { COUNT = 24, CHANGES = 40 };
    qg_scene scene = {0};
    qg_scene_plane(&scene, -6, -14, 6, 14, 0);
    qg_scene_box(&scene, (qg_vec3){-0.1f, 0, -20}, (qg_vec3){0.1f, 30, 20});
    world_fixture v;
    fixture_open(&v, qg_scene_input(&scene), kept_spans_settings(), false);
    assert_int_equal(qg_query_set_plan_budget(v.query, 60, NULL), QG_OK);
    qg_follower *followers[COUNT];
    qg_vec3 homes[COUNT];
    for (int i = 0; i < COUNT; i++) {
        homes[i] = (qg_vec3){0.6f, 0, (float)i - COUNT / 2.0f};
        assert_int_equal(qg_follower_create(v.world, NULL, &followers[i], NULL), QG_OK);
        assert_int_equal(qg_follower_place(followers[i], v.query, homes[i], NULL), QG_OK);
    }
    qg_random random = {11};
    qg_follow_state now = QG_FOLLOW_STATE_INIT;
    int moves = 0;
    for (uint32_t change = 0; change <= CHANGES; change++) {
        const bool is_last = change == CHANGES;
        if (!is_last)
            fixture_put(&v, random_obstacle(&random, 1 + change % 3, homes[change % COUNT], 2));
        for (uint32_t id = 1; is_last && id <= 3; id++) fixture_remove(&v, id);
        for (int ticks = 0; ticks < (is_last ? 300 : 8); ticks++)
            for (uint32_t i = 0; i < COUNT; i++) {
                const qg_vec3 goal = homes[(i + change / 8 * 7) % COUNT];
                assert_int_equal(qg_follower_set_goal(followers[i], goal, NULL), QG_OK);
                assert_int_equal(qg_follower_update(followers[i], v.query, SPEED, TICK, &now, NULL),
                                 QG_OK);
                assert_true(now.spot.position.x > 0);
                if (now.status == QG_FOLLOW_WALKING && !(now.events & QG_EVENT_LINK_END))
                    assert_true(hypotf(now.velocity.x, now.velocity.z) <= SPEED * 1.001f);
                if (ticks == 299) assert_int_equal(now.status, QG_FOLLOW_ARRIVED);
                moves += (now.events & QG_EVENT_MOVED) != 0;
            }
    }
    assert_true(moves > 10);
    for (int i = 0; i < COUNT; i++) qg_follower_destroy(followers[i]);
    fixture_close(&v);
    qg_scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_van_by_a_wall_leaves_it_on_its_own_side),
        cmocka_unit_test(a_cart_on_a_catwalk_leaves_it_on_the_catwalk),
        cmocka_unit_test(with_no_way_out_it_is_lost_until_the_obstacle_goes),
        cmocka_unit_test(it_comes_down_when_the_crate_under_it_is_taken_away),
        cmocka_unit_test(a_crate_on_its_landing_gives_no_false_velocity),
        cmocka_unit_test(it_goes_on_when_the_obstacle_that_blocked_it_is_removed),
        cmocka_unit_test(under_random_obstacles_none_crosses_the_wall_and_all_recover),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
