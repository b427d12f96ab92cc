/* test_unloaded.c: checks how searches and followers treat tiles that are not loaded. This is
 * the level in plan view, by tiles:
 *
 *         x = 0     1     2     3     4           8
 *     z = 0 [ A ............................ B ] [ island ]
 *         1 [ .............................. ]
 *         3 [ islet ] */
#include "random_level.h"

static const qg_vec3 a = {10, 0, 10}, b = {120, 0, 10}, island = {215, 0, 10}, islet = {10, 0, 90};

static int bake_field(void **state) {
    static fixture f;
    qg_scene scene = {0};
    qg_scene_plane(&scene, 2, 2, 126, 49, 0);
    qg_scene_plane(&scene, 210, 5, 220, 15, 0);
    qg_scene_plane(&scene, 8, 86, 14, 94, 0);
    f = fixture_bake(&scene, NULL, NULL, 0);
    *state = &f;
    return 0;
}

static int free_field(void **state) {
    fixture_free(*state);
    return 0;
}

static const fixture *loaded_field(void **state) {
    load_all(((fixture *)*state)->world);
    return *state;
}

static qg_path assert_path(const fixture *f, qg_vec3 from, qg_vec3 to, qg_path_status status,
                           bool meets_unloaded) {
    const qg_path path = checked_path(f, from, to, NULL);
    assert_int_equal(path.status, status);
    assert_int_equal(path.meets_unloaded, meets_unloaded);
    return path;
}

static void assert_reach(const fixture *f, qg_vec3 from, qg_vec3 to, qg_status status,
                         bool answer) {
    bool reachable;
    assert_int_equal(qg_can_reach(f->query, from, to, NULL, &reachable, NULL), status);
    assert_int_equal(reachable, answer);
}

static void a_path_cut_by_unloaded_tiles_says_so(void **state) {
    const fixture *f = loaded_field(state);
    unload_tile(f->world, 2, 0);
    const qg_path detour = assert_path(f, a, b, QG_PATH_COMPLETE, true);
    assert_true(detour.length > 112);
    assert_reach(f, a, b, QG_OK, true);
    unload_tile(f->world, 2, 1);
    const qg_path path = assert_path(f, a, b, QG_PATH_PARTIAL, true);
    assert_at(path.points[path.point_count - 1], 2 * TILE, 0, 10, 0.1);
    assert_reach(f, a, b, QG_ERR_UNLOADED, false);
    load_tile(f->world, 2, 0);
    assert_near(assert_path(f, a, b, QG_PATH_COMPLETE, false).length, 110, 0.01);
}

static void an_answer_that_unloaded_tiles_cannot_change_is_final(void **state) {
    const fixture *f = loaded_field(state);
    unload_tile(f->world, 2, 1);
    (void)assert_path(f, islet, a, QG_PATH_PARTIAL, false);
    assert_reach(f, islet, a, QG_OK, false);
    (void)assert_path(f, a, at(10, 0, 500), QG_PATH_FAILED, false);
}

static void a_path_heads_for_a_goal_that_is_not_loaded(void **state) {
    const fixture *f = loaded_field(state);
    assert_ok(qg_world_unload(f->world, at(80, 0, 0), at(300, 0, 100), NULL));
    qg_path path = assert_path(f, a, b, QG_PATH_PARTIAL, true);
    assert_at(path.points[path.point_count - 1], 3 * TILE, 0, 10, 0.1);
    (void)assert_path(f, a, at(3 * TILE + 1, 0, 10), QG_PATH_PARTIAL, true); /* it would snap */
    (void)assert_path(f, b, a, QG_PATH_FAILED, true);
    assert_reach(f, a, b, QG_ERR_UNLOADED, false);
    assert_reach(f, b, a, QG_ERR_UNLOADED, false);
    const qg_vec3 goals[] = {island, b};
    assert_ok(qg_find_path_to_any(f->query, a, goals, 2, NULL, &path, NULL));
    assert_true(path.status == QG_PATH_PARTIAL && path.meets_unloaded && path.goal == 1);
}

static qg_status find_safe_place(const fixture *f, qg_vec3 saved, qg_vec3 spawn, qg_vec3 *where) {
    qg_safe_place place = QG_SAFE_PLACE_INIT;
    const qg_status status = qg_find_safe_place(f->query, saved, &spawn, NULL, &place, NULL);
    *where = place.spot.position;
    return status;
}

static void a_safe_place_is_not_guessed_while_tiles_are_unloaded(void **state) {
    const fixture *f = loaded_field(state);
    const qg_vec3 between = at(60, 0, 10), mid_jump = at(120, 1, 10);
    qg_vec3 where;
    assert_ok(qg_world_unload(f->world, between, at(60, 0, 40), NULL));
    assert_int_equal(find_safe_place(f, between, a, &where), QG_ERR_UNLOADED);
    assert_int_equal(find_safe_place(f, a, between, &where), QG_ERR_UNLOADED);
    assert_int_equal(find_safe_place(f, b, a, &where), QG_ERR_UNLOADED);
    assert_int_equal(find_safe_place(f, mid_jump, a, &where), QG_ERR_UNLOADED);
    assert_int_equal(find_safe_place(f, island, a, &where),
                     QG_ERR_UNLOADED); /* b's side is nearer */
    assert_int_equal(find_safe_place(f, at(55, 0, 55), a, &where), QG_ERR_UNLOADED);
    assert_ok(find_safe_place(f, mid_jump, b, &where));
    assert_at(where, b.x, 0, b.z, 0.01);
    assert_ok(find_safe_place(f, islet, a, &where));
    assert_at(where, islet.x, 0, 48.4, 0.3);
}

static void rays_and_walls_tell_an_unloaded_tile_from_a_wall(void **state) {
    const fixture *f = loaded_field(state);
    unload_tile(f->world, 2, 0);
    const qg_spot start = nearest(f, at(48, 0, 10), NULL), beyond = {.position = at(60, 0, 10)};
    const struct {
        qg_spot from;
        qg_vec3 to;
        uint32_t blocked, meets_unloaded;
    } rays[] = {
        {start, b, 1, 1}, {start, at(48, 0, -5), 1, 0}, {start, a, 0, 0}, {beyond, a, 1, 1}};
    for (size_t i = 0; i < sizeof rays / sizeof *rays; i++) {
        qg_ray_hit hit = QG_RAY_HIT_INIT;
        assert_ok(qg_raycast(f->query, rays[i].from, rays[i].to, NULL, &hit, NULL));
        assert_int_equal(hit.blocked, rays[i].blocked);
        assert_int_equal(hit.meets_unloaded, rays[i].meets_unloaded);
    }
    qg_wall walls[2];
    size_t count;
    assert_ok(qg_walls_near(f->query, start, 9, NULL, walls, 2, &count, NULL));
    assert_true(count == 2 && walls[0].meets_unloaded && !walls[1].meets_unloaded);
}

static void teleports_through_unloaded_tiles_may_be_a_shortcut(void **state) {
    const fixture *f = loaded_field(state);
    const qg_link_id there = add_teleport(f, at(12, 0, 10), island, 5);
    const qg_link_id back = add_teleport(f, island, at(118, 0, 10), 5);
    assert_true(assert_path(f, a, b, QG_PATH_COMPLETE, false).cost < 50);
    unload_tile(f->world, 8, 0);
    assert_near(assert_path(f, a, b, QG_PATH_COMPLETE, true).cost, 110, 0.01);
    (void)assert_path(f, at(60, 0, 40), at(70, 0, 40), QG_PATH_COMPLETE, false);
    assert_ok(qg_world_switch_links(f->world, 5, false, NULL));
    (void)assert_path(f, a, b, QG_PATH_COMPLETE, false);
    assert_ok(qg_world_remove_link(f->world, there, NULL));
    assert_ok(qg_world_remove_link(f->world, back, NULL));
}

static void an_added_link_waits_for_its_ends(void **state) {
    const fixture *f = loaded_field(state);
    const qg_link_id link = add_teleport(f, islet, island, 0);
    qg_crossing crossing = QG_CROSSING_INIT;
    unload_tile(f->world, 8, 0);
    assert_false(qg_link_crossing(f->world, link, 0, &crossing));
    (void)assert_path(f, islet, a, QG_PATH_PARTIAL, true);
    const qg_hand_link other = {.from = {a, a}, .to = {island, island}, .move = QG_MOVE_TELEPORT};
    assert_int_equal(qg_world_add_link(f->world, &other, sizeof other, NULL, NULL),
                     QG_ERR_UNLOADED);
    load_tile(f->world, 8, 0);
    assert_true(qg_link_crossing(f->world, link, 0, &crossing));
    (void)assert_path(f, islet, island, QG_PATH_COMPLETE, false);
    unload_tile(f->world, 0, 3);
    assert_ok(qg_world_remove_link(f->world, link, NULL));
    load_tile(f->world, 0, 3);
    (void)assert_path(f, islet, island, QG_PATH_PARTIAL, false);
}

static qg_follower *sent_from_a_to_b(const fixture *f) {
    qg_follower *follower;
    assert_ok(qg_follower_create(f->world, NULL, &follower, NULL));
    assert_ok(qg_follower_place(follower, f->query, a, NULL));
    assert_ok(qg_follower_set_goal(follower, b, NULL));
    return follower;
}

static qg_follow_state tick(const fixture *f, qg_follower *follower, float seconds) {
    qg_follow_state state = QG_FOLLOW_STATE_INIT;
    assert_ok(qg_follower_update(follower, f->query, 5, seconds, &state, NULL));
    return state;
}

static void a_follower_crosses_tiles_that_are_loaded_around_it(void **state) {
    const fixture *f = loaded_field(state);
    qg_follower *follower = sent_from_a_to_b(f);
    qg_follow_state now = {.spot.position = a};
    int ticks = 0;
    for (; now.status != QG_FOLLOW_ARRIVED && ticks < 100; ticks++) {
        assert_ok(qg_world_load_around(f->world, &now.spot.position, 1, 5, 5, NULL));
        assert_true(info_of(f->world).loaded_tiles <= 2);
        now = tick(f, follower, 0.5f);
        assert_int_not_equal(now.status, QG_FOLLOW_BLOCKED);
    }
    assert_in_range(ticks, 44, 45);
    assert_at(now.spot.position, b.x, 0, b.z, 0.01);
    qg_follower_destroy(follower);
}

static void a_follower_is_affected_only_by_tiles_under_it_and_ahead(void **state) {
    const fixture *f = loaded_field(state);
    qg_follower *follower = sent_from_a_to_b(f);
    assert_at(tick(f, follower, 6).spot.position, 40, 0, 10, 0.01);
    unload_tile(f->world, 0, 0);
    assert_int_equal(tick(f, follower, 1).events, 0);
    assert_ok(qg_world_unload(f->world, at(80, 0, 0), at(80, 0, 40), NULL));
    qg_follow_state now = tick(f, follower, 10);
    assert_true(now.status == QG_FOLLOW_BLOCKED && now.meets_unloaded);
    unload_tile(f->world, 2, 0);
    now = tick(f, follower, 1);
    assert_true(now.status == QG_FOLLOW_LOST && now.meets_unloaded);
    load_all(f->world);
    assert_at(tick(f, follower, 1).spot.position, 3 * TILE + 5, 0, 10, 0.1);
    assert_int_equal(tick(f, follower, 10).events, QG_EVENT_ARRIVED);
    unload_tile(f->world, 4, 0);
    load_tile(f->world, 4, 0);
    now = tick(f, follower, 1);
    assert_true(now.status == QG_FOLLOW_ARRIVED && now.events == 0 && !now.meets_unloaded);
    assert_int_equal(now.spot.polygon, nearest(f, b, NULL).polygon);
    qg_follower_destroy(follower);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_cut_by_unloaded_tiles_says_so),
        cmocka_unit_test(an_answer_that_unloaded_tiles_cannot_change_is_final),
        cmocka_unit_test(a_path_heads_for_a_goal_that_is_not_loaded),
        cmocka_unit_test(a_safe_place_is_not_guessed_while_tiles_are_unloaded),
        cmocka_unit_test(rays_and_walls_tell_an_unloaded_tile_from_a_wall),
        cmocka_unit_test(teleports_through_unloaded_tiles_may_be_a_shortcut),
        cmocka_unit_test(an_added_link_waits_for_its_ends),
        cmocka_unit_test(a_follower_crosses_tiles_that_are_loaded_around_it),
        cmocka_unit_test(a_follower_is_affected_only_by_tiles_under_it_and_ahead),
    };
    return cmocka_run_group_tests(tests, bake_field, free_field);
}
