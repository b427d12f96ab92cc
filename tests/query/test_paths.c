/* Paths on foot: how short they are, where they end, and the ways of asking for one. */
#include "fixture.h"

#include "runtime/path/pathfinder.h"

static fixture town(uint64_t seed, float shift) {
    qg_scene scene = {0};
    build_town(&scene, seed);
    qg_scene_shift(&scene, 0, at(shift, 0, -shift));
    const qg_settings settings = walking_settings();
    return fixture_bake(&scene, &settings, NULL, 0);
}

/* Open ground with a wall from z = -8 to 8, and a block 3 m high to stand on. */
static fixture yard(void) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, -30, -30, 30, 30, 0);
    qg_scene_box(&scene, at(0, 0, -8), at(0.4, 5, 8));
    qg_scene_box(&scene, at(14, 0, 14), at(22, 3, 22));
    const qg_settings settings = walking_settings();
    return fixture_bake(&scene, &settings, NULL, 0);
}

static qg_vec3 end_of(const qg_path *path) {
    return path->points[path->point_count - 1];
}

static void a_clear_line_is_one_leg_across_any_seams(void **state) {
    (void)state;
    fixture f = town(1, 0);
    uint64_t seed = 1;
    for (int clear = 0; clear < 300;) {
        const qg_spot start = random_spot(&f, NULL, &seed), goal = random_spot(&f, NULL, &seed);
        qg_ray_hit hit = QG_RAY_HIT_INIT;
        assert_ok(qg_raycast(f.query, start, goal.position, NULL, &hit, NULL));
        if (hit.blocked || hit.end.polygon != goal.polygon) continue;
        assert_int_equal(checked_path(&f, start.position, goal.position, NULL).point_count, 2);
        clear++;
    }
    fixture_free(&f);
}

static void walks_are_the_shortest_there_are_even_far_from_the_origin(void **state) {
    (void)state;
    const qg_filter filter = walking_filter();
    for (uint64_t seed = 1; seed <= 3; seed++) {
        fixture f = town(seed, seed == 3 ? 100000 : 0);
        assert_near(measure_excess(&f, &filter, 1, 1e-5, 150, seed).worst, 0, 1e-5);
        fixture_free(&f);
    }
}

static qg_spot random_corner(const fixture *f, uint64_t *seed) {
    qg_polygon_info info = QG_POLYGON_INFO_INIT;
    qg_spot spot = random_spot(f, NULL, seed);
    assert_true(qg_polygon_get_info(f->world, spot.polygon, &info));
    spot.position = info.corners[(*seed >> 40) % info.corner_count];
    return nearest(f, spot.position, NULL);
}

static void walks_from_corner_to_corner_are_shortest_too(void **state) {
    (void)state;
    fixture f = town(4, 0);
    exact_solver *solver = exact_of_world(f.world, NULL, 1);
    uint64_t seed = 4;
    for (int trip = 0; trip < 300; trip++) {
        const qg_spot a = random_corner(&f, &seed), b = random_corner(&f, &seed);
        const qg_path path = checked_path(&f, a.position, b.position, NULL);
        const double least =
            exact_cost(solver, exact_of_spot(f.world, a), exact_of_spot(f.world, b), HUGE_VAL);
        assert_int_equal(path.status, least < HUGE_VAL ? QG_PATH_COMPLETE : QG_PATH_PARTIAL);
        if (least < HUGE_VAL) assert_near(plan_length(&path), least, 1e-3);
    }
    exact_destroy(solver);
    fixture_free(&f);
}

static void a_spiral_is_walked_storey_by_storey(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_spiral(&scene, 3, 7, 4, 3);
    const qg_settings settings = walking_settings();
    fixture f = fixture_bake(&scene, &settings, NULL, 0);
    const qg_path path = checked_path(&f, at(-5, 2, 0), at(-5, 10, 0), NULL);
    assert_int_equal(path.status, QG_PATH_COMPLETE);
    assert_near(plan_length(&path), 47, 4); /* twice round the inner edge */
    for (size_t i = 1; i < path.point_count; i++)
        assert_true(path.points[i].y > path.points[i - 1].y - 0.1f);
    fixture_free(&f);
}

/* A wall stands between the ends. The room before it has one door, and a partition inside. */
static void a_room_with_one_door_is_searched_only_for_a_goal_in_it(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, 1, 1, 24, 24, 0);
    qg_scene_box(&scene, at(14, 0, 3), at(14.4, 5, 22));
    qg_scene_box(&scene, at(6, 0, 8), at(14, 5, 8.4));
    qg_scene_box(&scene, at(6, 0, 16), at(14, 5, 16.4));
    qg_scene_box(&scene, at(6, 0, 10.4), at(6.4, 5, 16));
    qg_scene_box(&scene, at(10, 0, 8), at(10.4, 5, 14));
    const qg_settings settings = walking_settings();
    fixture f = fixture_bake(&scene, &settings, NULL, 0);
    const qg_vec3 outside = at(3, 0, 9.4), inside = at(12, 0, 10), behind = at(17, 0, 11);
    const uint32_t room = qg_world_polygon(f.query->world, nearest(&f, inside, NULL).polygon);
    const qg_search *search = &f.query->pathfinder->search;
    assert_int_equal(checked_path(&f, outside, behind, NULL).status, QG_PATH_COMPLETE);
    for (uint32_t i = 0; i < search->nodes.count; i++)
        assert_int_equal(f.mesh->dead_end_levels[search->nodes.items[i].polygon], QG_CORE_LEVEL);
    assert_true(f.mesh->dead_end_levels[room] < QG_CORE_LEVEL);
    const qg_path in = checked_path(&f, outside, inside, NULL);
    assert_int_equal(in.status, QG_PATH_COMPLETE);
    assert_true(in.point_count > 3);
    assert_near(checked_path(&f, inside, outside, NULL).length, in.length, 1e-4);
    fixture_free(&f);
}

static void a_path_to_where_it_starts_is_one_point(void **state) {
    (void)state;
    fixture f = yard();
    const qg_path path = checked_path(&f, at(-5, 0, 1), at(-5, 0, 1), NULL);
    assert_int_equal(path.status, QG_PATH_COMPLETE);
    assert_int_equal(path.point_count, 1);
    assert_near(path.length + path.cost, 0, 0);
    fixture_free(&f);
}

static void an_end_nowhere_near_the_mesh_fails(void **state) {
    (void)state;
    fixture f = yard();
    const qg_vec3 nowhere[] = {{50, 0, 0}, {-5, 20, 0}, {1e30f, -1e30f, 3e38f}};
    for (int i = 0; i < 3; i++) {
        assert_int_equal(checked_path(&f, at(-5, 0, 0), nowhere[i], NULL).status, QG_PATH_FAILED);
        assert_int_equal(checked_path(&f, nowhere[i], at(-5, 0, 0), NULL).point_count, 0);
        assert_int_equal(qg_path_polygons(f.query, NULL, 0), 0);
    }
    fixture_free(&f);
}

static void an_unreachable_goal_needs_no_full_search_and_the_path_ends_nearest_to_it(void **state) {
    (void)state;
    fixture f = yard();
    const qg_path path = checked_path(&f, at(5, 0, 18), at(15.5, 3, 18), NULL);
    assert_int_equal(path.status, QG_PATH_PARTIAL);
    assert_at(end_of(&path), 13.5, 0, 18, 0.35);
    assert_int_equal(path.steps, qg_path_polygons(f.query, NULL, 0));
    fixture_free(&f);
}

static void no_reachable_point_is_nearer_than_a_partial_paths_end(void **state) {
    (void)state;
    fixture f = town(5, 0);
    uint64_t seed = 5;
    for (int partial = 0; partial < 30;) {
        const qg_vec3 start = random_spot(&f, NULL, &seed).position;
        const qg_vec3 goal = random_spot(&f, NULL, &seed).position;
        const qg_path path = checked_path(&f, start, goal, NULL);
        if (path.status != QG_PATH_PARTIAL) continue;
        const double miss = distance_between(end_of(&path), goal);
        for (int i = 0; i < 1000; i++) {
            const qg_vec3 other = random_spot(&f, NULL, &seed).position;
            bool reachable;
            assert_ok(qg_can_reach(f.query, start, other, NULL, &reachable, NULL));
            assert_true(!reachable || distance_between(other, goal) >= miss - 0.01);
        }
        partial++;
    }
    fixture_free(&f);
}

static void the_corridor_runs_from_the_starts_polygon_to_the_goals(void **state) {
    (void)state;
    fixture f = yard();
    const qg_vec3 start = {-27, 0, 1}, goal = {27, 0, 1};
    (void)checked_path(&f, start, goal, NULL);
    qg_polygon_id polygons[64] = {0};
    const size_t count = qg_path_polygons(f.query, polygons, 1);
    assert_in_range(count, 4, 64);
    assert_int_equal(polygons[1], 0);
    assert_int_equal(qg_path_polygons(f.query, polygons, 64), count);
    assert_int_equal(polygons[0], nearest(&f, start, NULL).polygon);
    assert_int_equal(polygons[count - 1], nearest(&f, goal, NULL).polygon);
    fixture_free(&f);
}

static void slicing_keeps_to_its_budget_and_changes_nothing(void **state) {
    (void)state;
    fixture f = town(6, 0);
    qg_query *sliced;
    assert_ok(qg_query_create(f.world, &sliced, NULL));
    uint64_t seed = 6;
    for (uint32_t trip = 0; trip < 60; trip++) {
        const qg_spot start = random_spot(&f, NULL, &seed), goal = random_spot(&f, NULL, &seed);
        qg_filter filter = default_filter();
        filter.max_cost = trip % 2 ? 20.0f : 0.0f;
        const qg_path whole = checked_path(&f, start.position, goal.position, &filter);
        qg_path path = QG_PATH_INIT;
        assert_ok(qg_search_begin(sliced, start.position, &goal.position, 1, &filter, NULL));
        memset(&filter, 0xff, sizeof filter);
        do {
            const uint32_t before = path.steps, budget = 1 + trip % 5;
            qg_wall wall; /* another question between slices does no harm */
            assert_ok(qg_nearest_wall(sliced, goal, 9, NULL, &wall, NULL));
            assert_ok(qg_search_continue(sliced, budget, &path, NULL));
            assert_in_range(path.steps - before, 1, budget);
        } while (path.status == QG_PATH_SEARCHING);
        assert_int_equal(path.status, whole.status);
        assert_int_equal(path.point_count, whole.point_count);
        assert_memory_equal(path.points, whole.points, path.point_count * sizeof(qg_vec3));
    }
    qg_query_destroy(sliced);
    fixture_free(&f);
}

static void of_many_goals_the_cheapest_to_reach_is_chosen(void **state) {
    (void)state;
    fixture f = town(7, 0);
    uint64_t seed = 7;
    for (size_t count = 2; count < 40; count++) {
        const qg_vec3 start = random_spot(&f, NULL, &seed).position;
        qg_vec3 goals[40] = {{500, 0, 0}};
        double costs[40] = {HUGE_VAL}, least = HUGE_VAL;
        for (size_t i = 1; i < count; i++) {
            goals[i] = random_spot(&f, NULL, &seed).position;
            const qg_path one = checked_path(&f, start, goals[i], NULL);
            costs[i] = one.status == QG_PATH_COMPLETE ? one.cost : HUGE_VAL;
            least = fmin(least, costs[i]);
        }
        qg_path path = QG_PATH_INIT;
        assert_ok(qg_find_path_to_any(f.query, start, goals, count, NULL, &path, NULL));
        assert_int_equal(path.status, least < HUGE_VAL ? QG_PATH_COMPLETE : QG_PATH_PARTIAL);
        if (least == HUGE_VAL) continue;
        assert_near(path.cost, least, 1e-4);
        assert_near(costs[path.goal], least, 1e-4);
    }
    fixture_free(&f);
}

static void a_goal_radius_ends_the_path_on_its_circle(void **state) {
    (void)state;
    fixture f = yard();
    qg_filter filter = default_filter();
    filter.goal_radius = 5;
    qg_path path = checked_path(&f, at(-28, 0, -20), at(2, 0, -20), &filter);
    assert_int_equal(path.status, QG_PATH_COMPLETE);
    assert_at(end_of(&path), -3, 0, -20, 0.01);
    assert_int_equal(checked_path(&f, at(-1, 0, -20), at(2, 0, -20), &filter).point_count, 1);

    path = checked_path(&f, at(0, 0, 18), at(16, 3, 18), &filter); /* on the block, in range */
    assert_int_equal(path.status, QG_PATH_COMPLETE);
    assert_at(end_of(&path), 11, 0, 18, 0.01);
    filter.goal_radius = 2.8f; /* less than its height */
    assert_int_equal(checked_path(&f, at(0, 0, 18), at(15, 3, 18), &filter).status,
                     QG_PATH_PARTIAL);
    fixture_free(&f);
}

static void a_maximum_cost_cuts_the_path_short(void **state) {
    (void)state;
    fixture f = yard();
    qg_filter filter = default_filter();
    filter.max_cost = 12;
    const qg_path path = checked_path(&f, at(-28, 0, -20), at(20, 0, -20), &filter);
    assert_int_equal(path.status, QG_PATH_PARTIAL);
    assert_at(end_of(&path), -16, 0, -20, 0.01);
    bool reachable;
    assert_ok(qg_can_reach(f.query, at(-2, 0, 0), at(2, 0, 0), &filter, &reachable, NULL));
    assert_false(reachable); /* near, but round the wall */
    filter.max_cost = 20;
    assert_ok(qg_can_reach(f.query, at(-2, 0, 0), at(2, 0, 0), &filter, &reachable, NULL));
    assert_true(reachable);
    fixture_free(&f);
}

static void a_maximum_cost_loses_no_path_within_it(void **state) {
    (void)state;
    fixture f = town(8, 0);
    qg_filter filter = default_filter();
    filter.max_cost = 35;
    uint64_t seed = 8;
    for (int trip = 0; trip < 200; trip++) {
        const qg_vec3 start = random_spot(&f, NULL, &seed).position;
        const qg_vec3 goal = random_spot(&f, NULL, &seed).position;
        const qg_path any = checked_path(&f, start, goal, NULL);
        const qg_path cheap = checked_path(&f, start, goal, &filter);
        assert_true(cheap.cost <= 35.001f);
        assert_int_equal(cheap.status == QG_PATH_COMPLETE,
                         any.status == QG_PATH_COMPLETE && any.cost <= 35);
    }
    fixture_free(&f);
}

static void a_bad_call_is_refused_by_name_and_does_no_harm(void **state) {
    (void)state;
    fixture f = yard();
    const qg_vec3 a = {-5, 0, 0}, b = {5, 0, 0};
    qg_error err;
    qg_path path = QG_PATH_INIT, blank = {0};
    assert_int_equal(qg_search_continue(f.query, 9, &path, &err), QG_ERR_ARGUMENT);
    assert_int_equal(qg_find_path(NULL, a, b, NULL, &path, &err), QG_ERR_ARGUMENT);
    assert_int_equal(qg_find_path(f.query, a, b, NULL, NULL, &err), QG_ERR_ARGUMENT);
    assert_int_equal(qg_find_path(f.query, a, b, NULL, &blank, &err), QG_ERR_VERSION);
    assert_int_equal(qg_find_path_to_any(f.query, a, &b, 0, NULL, &path, &err), QG_ERR_ARGUMENT);
    assert_int_equal(qg_find_path(f.query, a, at(NAN, 0, 0), NULL, &path, &err), QG_ERR_ARGUMENT);
    assert_contains(err.message, "goal");
    qg_filter filter = {0};
    assert_int_equal(qg_find_path(f.query, a, b, &filter, &path, &err), QG_ERR_VERSION);
    filter = default_filter();
    filter.area_cost[7] = 0;
    assert_int_equal(qg_find_path(f.query, a, b, &filter, &path, &err), QG_ERR_ARGUMENT);
    assert_contains(err.message, "area_cost[7]");
    filter = default_filter();
    filter.jump_height = -2;
    assert_int_equal(qg_find_path(f.query, a, b, &filter, &path, &err), QG_ERR_ARGUMENT);
    assert_contains(err.message, "jump_height");
    assert_int_equal(checked_path(&f, a, b, NULL).status, QG_PATH_COMPLETE);
    fixture_free(&f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clear_line_is_one_leg_across_any_seams),
        cmocka_unit_test(walks_are_the_shortest_there_are_even_far_from_the_origin),
        cmocka_unit_test(walks_from_corner_to_corner_are_shortest_too),
        cmocka_unit_test(a_spiral_is_walked_storey_by_storey),
        cmocka_unit_test(a_room_with_one_door_is_searched_only_for_a_goal_in_it),
        cmocka_unit_test(a_path_to_where_it_starts_is_one_point),
        cmocka_unit_test(an_end_nowhere_near_the_mesh_fails),
        cmocka_unit_test(an_unreachable_goal_needs_no_full_search_and_the_path_ends_nearest_to_it),
        cmocka_unit_test(no_reachable_point_is_nearer_than_a_partial_paths_end),
        cmocka_unit_test(the_corridor_runs_from_the_starts_polygon_to_the_goals),
        cmocka_unit_test(slicing_keeps_to_its_budget_and_changes_nothing),
        cmocka_unit_test(of_many_goals_the_cheapest_to_reach_is_chosen),
        cmocka_unit_test(a_goal_radius_ends_the_path_on_its_circle),
        cmocka_unit_test(a_maximum_cost_cuts_the_path_short),
        cmocka_unit_test(a_maximum_cost_loses_no_path_within_it),
        cmocka_unit_test(a_bad_call_is_refused_by_name_and_does_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
