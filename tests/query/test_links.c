/* Paths and followers over the links that a bake finds, for characters of differing abilities. */
#include "fixture.h"

static const qg_vec3 foot = {-6, 0, 1};

/* Ground, and from x = 0 on a terrace 24 m wide whose height runs from `low` to `high` along z. */
static fixture terrace(float low, float high) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, -12, -12, 0, 12, 0);
    qg_scene_box(&scene, at(0, -1, -12), at(12, 1, 12));
    for (size_t i = 0; i < 3 * scene.triangle_count; i++)
        if (scene.corners[i].y == 1) scene.corners[i].y = scene.corners[i].z < 0 ? low : high;
    return fixture_bake(&scene, NULL, NULL, 0);
}

/* Two banks, a river 3 m wide between them, and a bridge 35 m upstream. */
static fixture river(void) {
    qg_scene scene = {0};
    qg_scene_slab(&scene, -12, -10, 0, 40, 0);
    qg_scene_slab(&scene, 3, -10, 15, 40, 0);
    qg_scene_slab(&scene, 0, 35, 3, 40, 0);
    return fixture_bake(&scene, NULL, NULL, 0);
}

static fixture town(uint64_t seed) {
    qg_scene scene = {0};
    build_town(&scene, seed);
    return fixture_bake(&scene, NULL, NULL, 0);
}

static size_t count_links(const qg_path *path) {
    return path->point_count - 1 - count_moves(path, QG_MOVE_WALK);
}

static void the_defaults_walk_round_a_crate_and_leap_a_river(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -12, -12, 12, 12, 0);
    qg_scene_box(&scene, at(-1, 0, -1), at(1, 1, 1));
    fixture f = fixture_bake(&scene, NULL, NULL, 0);
    qg_path path = checked_path(&f, at(-3, 0, 0), at(3, 0, 0), NULL);
    assert_int_equal(count_links(&path), 0);
    fixture_free(&f);

    f = river();
    path = checked_path(&f, foot, at(9, 0, 1), NULL);
    assert_true(count_links(&path) == 1 && count_moves(&path, QG_MOVE_LEAP) == 1);
    assert_near(path.length, 15, 0.02);
    assert_near(path.cost, 15 + default_filter().move_penalty[QG_MOVE_LEAP], 0.02);
    fixture_free(&f);
}

static void a_leap_can_be_forbidden_priced_out_or_out_of_reach(void **state) {
    (void)state;
    fixture f = river();
    qg_filter filters[4] = {default_filter(), default_filter(), default_filter(), default_filter()};
    filters[0].forbidden_moves = QG_MOVE_BIT(QG_MOVE_LEAP);
    filters[1].move_penalty[QG_MOVE_LEAP] = 70;
    filters[2].move_factor[QG_MOVE_LEAP] = 25;
    filters[3].leap_distance = 2.5f;
    for (int i = 0; i < 4; i++) {
        const qg_path path = checked_path(&f, foot, at(9, 0, 1), &filters[i]);
        assert_int_equal(path.status, QG_PATH_COMPLETE);
        assert_int_equal(count_links(&path), 0);
    }
    fixture_free(&f);
}

static void a_weaker_jumper_uses_the_part_of_a_link_that_it_can(void **state) {
    (void)state;
    fixture f = terrace(1, 2.6f);
    qg_filter filter = default_filter();
    filter.climb_height = 0;
    float last_z = 11;
    for (int tenths = 24; tenths >= 14; tenths -= 2) {
        filter.jump_height = (float)tenths / 10;
        const qg_path path = checked_path(&f, at(-6, 0, 10), at(6, 2.5, 10), &filter);
        qg_crossing jump = QG_CROSSING_INIT;
        assert_int_equal(path.status, QG_PATH_COMPLETE);
        assert_true(qg_path_crossing(f.query, 1, &jump) && jump.move == QG_MOVE_JUMP_UP);
        assert_true(jump.apex.y - jump.from.y <= filter.jump_height + 1e-3f);
        assert_true(jump.from.z < last_z);
        last_z = jump.from.z;
    }
    filter.jump_height = 0.9f;
    assert_int_equal(checked_path(&f, foot, at(6, 1.9, 1), &filter).status, QG_PATH_PARTIAL);
    fixture_free(&f);
}

static void a_wall_that_cannot_be_jumped_or_dropped_from_is_climbed(void **state) {
    (void)state;
    fixture f = terrace(2.5f, 2.5f);
    const qg_vec3 top = {6, 2.5f, 1};
    qg_filter filter = default_filter();
    assert_int_equal(checked_path(&f, foot, top, &filter).moves[1], QG_MOVE_JUMP_UP);
    assert_int_equal(checked_path(&f, top, foot, &filter).moves[1], QG_MOVE_DROP);
    filter.jump_height = filter.drop_height = 1;
    assert_int_equal(checked_path(&f, foot, top, &filter).moves[1], QG_MOVE_CLIMB_UP);
    assert_int_equal(checked_path(&f, top, foot, &filter).moves[1], QG_MOVE_CLIMB_DOWN);
    filter.climb_height = 2;
    bool reachable;
    assert_ok(qg_can_reach(f.query, foot, top, &filter, &reachable, NULL));
    assert_false(reachable);
    assert_int_equal(checked_path(&f, top, foot, &filter).status, QG_PATH_PARTIAL);
    fixture_free(&f);
}

static void parabolas_only_means_no_other_flight(void **state) {
    (void)state;
    fixture f = town(1);
    qg_filter filter = default_filter();
    filter.options = QG_PARABOLAS_ONLY;
    filter.jump_height = 2.5f;
    uint64_t seed = 1;
    for (int flights = 0; flights < 60;) {
        const qg_spot a = random_spot(&f, NULL, &seed), b = random_spot(&f, NULL, &seed);
        const qg_path path = checked_path(&f, a.position, b.position, &filter);
        for (size_t leg = 0; leg + 1 < path.point_count; leg++) {
            qg_crossing c = QG_CROSSING_INIT;
            if (!qg_path_crossing(f.query, leg, &c) || c.shape == QG_TRACK_CLIMB) continue;
            assert_int_equal(c.shape, QG_TRACK_PARABOLA);
            assert_true(c.apex.y - c.from.y <= 2.501f);
            flights++;
        }
    }
    fixture_free(&f);
}

/* The mesh's island costs were worked out at the default prices, and must be scaled to these. */
static void cheap_links_are_not_priced_out_by_the_island_costs(void **state) {
    (void)state;
    fixture f = town(2);
    qg_filter filter = default_filter();
    for (qg_move move = 0; move < QG_MOVE_COUNT; move++) filter.move_penalty[move] /= 8;
    assert_true(measure_excess(&f, &filter, 0.25, 0.01, 30, 3).mean < 0.002);
    filter = default_filter();
    filter.move_factor[QG_MOVE_CLIMB_UP] = filter.move_factor[QG_MOVE_CLIMB_DOWN] = 0.5f;
    assert_true(measure_excess(&f, &filter, 0.25, 0.01, 30, 4).mean < 0.002);
    fixture_free(&f);
}

/* A long pier is a dead end. It has mud across it, and the only leap is from its far end. */
static void a_link_is_found_in_a_dead_end_beyond_a_change_of_cost(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_slab(&scene, -20, 1, 0, 24, 0);
    qg_scene_box(&scene, at(-12, 0, 10), at(-8, 30, 14));
    qg_scene_slab(&scene, 0, 10, 40, 13, 0);
    qg_scene_slab(&scene, 43, 10, 50, 13, 0);
    float outline[8];
    const qg_volume mud = box_volume(outline, 15, 9, 20, 14, 1, 0);
    fixture f = fixture_bake(&scene, NULL, &mud, 1);
    qg_filter filter = default_filter();
    filter.area_cost[1] = 1.1f;
    /* Long leaps would pass over the mud from the borders of its area. */
    filter.leap_distance = 4.5f;
    const qg_path path = checked_path(&f, at(-15, 0, 3), at(47, 0, 11.5), &filter);
    assert_int_equal(path.status, QG_PATH_COMPLETE);
    assert_int_equal(count_links(&path), 1);
    fixture_free(&f);
}

static bool relabel_leaps(void *user, qg_link_draft *link) {
    (void)user;
    if (link->move == QG_MOVE_LEAP) link->move = QG_MOVE_USER;
    return true;
}

static void a_found_link_of_the_users_kind_is_taken_at_its_own_price(void **state) {
    (void)state;
    qg_scene scene = {0};
    build_town(&scene, 2);
    qg_input input = qg_scene_input(&scene);
    input.review_link = relabel_leaps;
    qg_mesh *mesh;
    assert_ok(qg_bake(&input, NULL, NULL, &mesh, NULL));
    qg_scene_free(&scene);
    fixture f = fixture_of(mesh);
    qg_filter filter = default_filter();
    filter.move_factor[QG_MOVE_USER] = 0.1f;
    assert_true(measure_excess(&f, &filter, 0.25, 0.02, 30, 5).mean < 0.005);
    fixture_free(&f);
}

static void costs_are_within_a_hundredth_of_a_fine_search(void **state) {
    (void)state;
    fixture f = town(2);
    qg_filter filter = default_filter();
    assert_true(measure_excess(&f, &filter, 0.25, 0.01, 60, 1).mean < 0.01);
    qg_filter_set_shortest(&filter);
    assert_true(measure_excess(&f, &filter, 0.25, 0.01, 60, 2).mean < 0.01);
    fixture_free(&f);
}

static void under_a_stricter_filter_a_partial_path_still_ends_nearest(void **state) {
    (void)state;
    fixture f = town(3);
    qg_filter filter = default_filter();
    filter.forbidden_moves = QG_MOVE_BIT(QG_MOVE_CLIMB_UP) | QG_MOVE_BIT(QG_MOVE_LEAP);
    exact_solver *solver = exact_of_world(f.world, &filter, 100);
    uint64_t seed = 3;
    int nearer = 0;
    for (int partial = 0; partial < 15;) {
        const qg_spot a = random_spot(&f, NULL, &seed), b = random_spot(&f, NULL, &seed);
        const qg_path path = checked_path(&f, a.position, b.position, &filter);
        if (path.status != QG_PATH_PARTIAL) continue;
        const double miss = distance_between(path.points[path.point_count - 1], b.position);
        for (int i = 0; i < 600; i++) {
            const qg_spot other = random_spot(&f, NULL, &seed);
            if (distance_between(other.position, b.position) >= miss - 0.01) continue;
            assert_true(exact_cost(solver, exact_of_spot(f.world, a), exact_of_spot(f.world, other),
                                   HUGE_VAL) == HUGE_VAL);
            nearer++;
        }
        partial++;
    }
    assert_true(nearer > 10);
    exact_destroy(solver);
    fixture_free(&f);
}

/* Follows a trip over one link, and returns the seconds in the air. `heights` receives the feet's
 * height at each hundredth of a second, of the first 400. */
static double time_link(const fixture *f, qg_vec3 from, qg_vec3 to, const qg_filter *filter,
                        qg_crossing *crossing, double heights[400]) {
    qg_follower *follower;
    qg_follow_state state = QG_FOLLOW_STATE_INIT;
    assert_ok(qg_follower_create(f->world, NULL, &follower, NULL));
    assert_ok(qg_follower_set_filter(follower, filter, NULL));
    assert_ok(qg_follower_place(follower, f->query, from, NULL));
    assert_ok(qg_follower_set_goal(follower, to, NULL));
    int ticks = 0;
    for (int all = 0; !(state.events & QG_EVENT_LINK_END); all++) {
        assert_true(all < 2000 && ticks < 400);
        assert_ok(qg_follower_update(follower, f->query, 4, 0.01f, &state, NULL));
        if (state.events & QG_EVENT_LINK_START)
            assert_true(qg_follower_crossing(follower, crossing));
        if (state.status == QG_FOLLOW_ON_LINK) heights[ticks++] = state.spot.position.y;
    }
    qg_follower_destroy(follower);
    return ticks / 100.0;
}

static void a_leap_falls_at_gravity_and_a_climb_keeps_its_speed(void **state) {
    (void)state;
    fixture f = river();
    qg_crossing crossing = QG_CROSSING_INIT;
    double y[400] = {0};
    double seconds = time_link(&f, foot, at(9, 0, 1), NULL, &crossing, y);
    assert_int_equal(crossing.shape, QG_TRACK_PARABOLA);
    assert_near(seconds, 2 * sqrt(2 * (crossing.apex.y - crossing.from.y) / 9.81), 0.02);
    assert_near((y[25] - 2 * y[15] + y[5]) / (0.1 * 0.1), -9.81, 0.01);
    fixture_free(&f);

    f = terrace(5, 5);
    seconds = time_link(&f, foot, at(6, 5, 1), NULL, &crossing, y);
    assert_int_equal(crossing.shape, QG_TRACK_CLIMB);
    assert_near(seconds, crossing.length / 2, 0.02);
    fixture_free(&f);
}

static void a_jump_with_no_room_for_a_parabola_rises_at_gravity(void **state) {
    (void)state;
    fixture f = terrace(2, 2);
    qg_filter filter = default_filter();
    filter.jump_height = 2.1f;
    filter.climb_height = 0;
    qg_crossing crossing = QG_CROSSING_INIT;
    double y[400] = {0};
    (void)time_link(&f, foot, at(6, 2, 1), &filter, &crossing, y);
    assert_int_equal(crossing.shape, QG_TRACK_RISE_CROSS_FALL);
    assert_near((y[45] - 2 * y[25] + y[5]) / (0.2 * 0.2), -9.81, 0.01);
    fixture_free(&f);
}

static size_t count_across_river(const fixture *f, const qg_filter *filter, qg_move move) {
    qg_path path = QG_PATH_INIT;
    assert_ok(qg_find_path(f->query, at(-6, 0, 0), at(9, 0, 0), filter, &path, NULL));
    assert_int_equal(path.status, QG_PATH_COMPLETE);
    return count_moves(&path, move);
}

static void a_query_notices_any_change_to_the_filter_that_it_last_used(void **state) {
    (void)state;
    fixture f = river();
    qg_filter filter = default_filter();
    assert_int_equal(count_across_river(&f, &filter, QG_MOVE_LEAP), 1);
    filter.forbidden_moves = QG_MOVE_BIT(QG_MOVE_LEAP);
    assert_int_equal(count_across_river(&f, &filter, QG_MOVE_LEAP), 0);
    assert_int_equal(count_across_river(&f, NULL, QG_MOVE_LEAP), 1);
    /* A filter that is refused leaves nothing of itself behind. */
    filter.max_cost = -1;
    qg_path path = QG_PATH_INIT;
    assert_int_equal(qg_find_path(f.query, foot, foot, &filter, &path, NULL), QG_ERR_ARGUMENT);
    assert_int_equal(count_across_river(&f, NULL, QG_MOVE_LEAP), 1);
    /* Two worlds can differ at the same revision. */
    fixture other = fixture_of(f.mesh);
    add_teleport(&f, at(-6, 0, 1), at(9, 0, 1), 0);
    add_teleport(&other, at(9, 0, 30), at(-6, 0, 30), 0);
    assert_int_equal(count_across_river(&f, NULL, QG_MOVE_TELEPORT), 1);
    assert_ok(qg_query_set_world(f.query, other.world, NULL));
    assert_int_equal(count_across_river(&f, NULL, QG_MOVE_TELEPORT), 0);
    assert_ok(qg_query_set_world(f.query, f.world, NULL));
    other.mesh = NULL;
    fixture_free(&other);
    fixture_free(&f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_defaults_walk_round_a_crate_and_leap_a_river),
        cmocka_unit_test(a_leap_can_be_forbidden_priced_out_or_out_of_reach),
        cmocka_unit_test(a_query_notices_any_change_to_the_filter_that_it_last_used),
        cmocka_unit_test(a_weaker_jumper_uses_the_part_of_a_link_that_it_can),
        cmocka_unit_test(a_wall_that_cannot_be_jumped_or_dropped_from_is_climbed),
        cmocka_unit_test(parabolas_only_means_no_other_flight),
        cmocka_unit_test(cheap_links_are_not_priced_out_by_the_island_costs),
        cmocka_unit_test(a_link_is_found_in_a_dead_end_beyond_a_change_of_cost),
        cmocka_unit_test(a_found_link_of_the_users_kind_is_taken_at_its_own_price),
        cmocka_unit_test(costs_are_within_a_hundredth_of_a_fine_search),
        cmocka_unit_test(under_a_stricter_filter_a_partial_path_still_ends_nearest),
        cmocka_unit_test(a_leap_falls_at_gravity_and_a_climb_keeps_its_speed),
        cmocka_unit_test(a_jump_with_no_room_for_a_parabola_rises_at_gravity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
