/* The tile graph makes long searches short, and changes no answer beyond its tolerance. Most tests
 * run each trip twice on one mesh: with the graph, and with the funnel search alone.
 *
 * `test_tile_graph NAV TRIPS` makes the same comparison on a baked file, and prints it. */
#include "city.h"
#include "runtime/mesh/surface.h"

#include <stdio.h>
#include <stdlib.h>

static void far_trips_take_few_steps_and_are_within_two_percent(void **state) {
    const comparison c = compare(*state, NULL, 1, 2 * TRIPS);
    assert_short_enough(c);
    assert_true(c.far.trips >= 10);
    assert_true(c.far.excess <= 0.003 * c.far.trips);
    assert_true(3 * c.far.steps < c.far.unguided_steps);
}

static void near_walks_stay_exact(void **state) {
    const qg_filter filter = walking_filter();
    const comparison c = compare(*state, &filter, 1, 2 * TRIPS);
    assert_short_enough(c);
    assert_true(c.near.trips >= 10);
    assert_near(c.near.worst, 0, 1e-6);
}

static void ends_that_are_close_get_the_funnel_search_however_long_the_way(void **state) {
    const fixture *f = *state;
    const qg_filter filters[2] = {default_filter(), walking_filter()};
    /* The wall is between them, and its gate is 200 m off. */
    const qg_vec3 start = at(-10, 0, -115), goal = at(10, 0, -115);
    for (int i = 0; i < 2; i++) {
        const float exact = find_without_graph(f, start, &goal, 1, &filters[i]).cost;
        assert_true(exact > 350);
        assert_near(checked_path(f, start, goal, &filters[i]).cost, exact, 0);
        assert_int_equal(f->query->pathfinder->plan.stage, QG_PLAN_FUNNELS);
    }
}

static void a_trip_of_150_m_is_left_to_the_funnel_search(void **state) {
    const fixture *f = *state;
    const qg_vec3 start = at(-300, 0, 116), goal = at(-150, 0, 116);
    assert_near(checked_path(f, start, goal, NULL).cost, 150, 0.01);
    assert_int_equal(f->query->pathfinder->plan.stage, QG_PLAN_FUNNELS);
}

static void a_long_walk_over_open_ground_is_straight(void **state) {
    const qg_filter filter = walking_filter();
    (void)state;
    /* The posts along one side only give the map enough polygons to count as large. */
    qg_scene scene = {0};
    qg_scene_plane(&scene, 0, 0, 400, 400, 0);
    for (int x = 2; x < 382; x += 2)
        for (int z = 1; z < 12; z += 2) qg_scene_box(&scene, at(x, 0, z), at(x + 0.2, 9, z + 0.2));
    fixture f = fixture_bake(&scene, NULL, NULL, 0);
    qg_random random = {1};
    for (int i = 0; i < TRIPS; i++) {
        const qg_vec3 start = at(5, 0, qg_random_between(&random, 20, 395));
        const qg_vec3 goal = at(395, 0, qg_random_between(&random, 20, 395));
        assert_int_equal(checked_path(&f, start, goal, &filter).point_count, 2);
        assert_int_equal(f.query->pathfinder->plan.stage, QG_PLAN_GRAPH_DONE);
    }
    /* A world's first link changes the form of the landmarks' table. */
    const qg_vec3 low = at(0, 0, 0), high = at(400, 0, 400), mouth = at(6, 0, 200);
    assert_ok(qg_warm_filter(f.query, NULL, low, high, NULL));
    (void)add_teleport(&f, mouth, at(100, 0, 200), 0);
    assert_ok(qg_warm_filter(f.query, NULL, low, high, NULL));
    assert_near(checked_path(&f, mouth, at(390, 0, 200), NULL).cost, 291, 0.01);
    fixture_free(&f);
}

static void other_prices_and_abilities_are_allowed_for(void **state) {
    qg_filter filters[5];
    for (int i = 0; i < 5; i++) filters[i] = default_filter();
    filters[0].area_cost[ROAD] = 0.3f;
    qg_filter_set_shortest(&filters[1]);
    filters[2].jump_height = filters[2].climb_height = 1.5f;
    filters[3].goal_radius = 25;
    filters[4].area_cost[ROAD] = 4;
    for (int i = 0; i < 5; i++) assert_short_enough(compare(*state, &filters[i], 1, TRIPS / 3));
}

static void a_huge_cost_at_the_start_does_not_blur_the_rest(void **state) {
    qg_filter filter = walking_filter();
    filter.area_cost[PATCH] = 1e9f;
    const qg_vec3 start = at(-199, 0, -115), goal = at(100, 0, 118);
    const float length = find_without_graph(*state, start, &goal, 1, &filter).length;
    assert_true(checked_path(*state, start, goal, &filter).length < 1.02f * length);
}

static void a_stride_over_very_dear_ground_is_straight(void **state) {
    qg_filter filter = walking_filter();
    filter.area_cost[ROAD] = 1000;
    /* A seam crosses the road between the two ends. */
    for (int x = -352; x < -200; x += 32) {
        const qg_vec3 start = at(x - 0.1, 0, 113), goal = at(x + 0.1, 0, 113.9);
        assert_near(checked_path(*state, start, goal, &filter).length, hypot(0.2, 0.9), 0.01);
    }
}

static void one_cheap_patch_does_not_widen_the_search(void **state) {
    qg_filter filter = default_filter();
    filter.area_cost[PATCH] = 0.5f;
    const comparison cheap = compare(*state, &filter, 1, TRIPS),
                     plain = compare(*state, NULL, 1, TRIPS);
    assert_short_enough(cheap);
    assert_true(cheap.near.steps + cheap.far.steps < 1.2 * (plain.near.steps + plain.far.steps));
}

static void a_cheap_strip_with_one_portal_is_walked_along(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, 1, 1, 24, 8, 0);
    float outline[8];
    const qg_volume road = box_volume(outline, 0, 0, 25, 3, ROAD, 0);
    fixture f = fixture_bake(&scene, NULL, &road, 1);
    qg_filter filter = walking_filter();
    filter.area_cost[ROAD] = 0.1f;
    /* Straight across costs 19. The road costs 1.9, and a metre to reach it and to leave it. */
    assert_near(checked_path(&f, at(3, 0, 4), at(22, 0, 4), &filter).cost, 3.9, 0.45);
    fixture_free(&f);
}

static void the_cheapest_of_many_goals_is_found(void **state) {
    assert_short_enough(compare(*state, NULL, 3, TRIPS));
}

static void an_added_link_is_taken_wherever_it_pays(void **state) {
    const fixture *f = *state;
    const qg_vec3 start = at(-375, 0, -115), goal = at(365, 0, -115);
    const float before = 0.98f * checked_path(f, start, goal, NULL).cost;
    /* Through the wall; from behind the start; and one that is of use to few. */
    const qg_vec3 ends[3][2] = {{at(-3, 0, -115), at(5, 0, -115)},
                                {at(-378, 0, 115), at(365, 0, 115)},
                                {at(-200, 0, 117), at(-190, 0, 117)}};
    for (int i = 0; i < 3; i++) {
        const qg_link_id link = add_teleport(f, ends[i][0], ends[i][1], 0);
        assert_int_equal(checked_path(f, start, goal, NULL).cost < before, i < 2);
        assert_short_enough(compare(f, NULL, 1, TRIPS / 3));
        assert_ok(qg_world_remove_link(f->world, link, NULL));
    }
}

static void links_that_land_on_two_sides_of_a_thin_wall_both_count(void **state) {
    const fixture f = new_world(state);
    const qg_vec3 mouth = at(-3, 0, -115);
    (void)add_teleport(&f, mouth, at(367.4, 0, -118), 0);
    (void)add_teleport(&f, mouth, at(369.6, 0, -118), 0);
    const qg_path path = checked_path(&f, at(-375, 0, -115), at(375, 0, -118), NULL);
    assert_int_equal(f.query->pathfinder->plan.stage, QG_PLAN_GRAPH_DONE);
    assert_int_equal(path.moves[path.point_count - 3], QG_MOVE_TELEPORT);
    assert_near(path.points[path.point_count - 2].x, 369.6, 0.01);
    free_world(&f);
}

static float accept_link(void *user, const qg_link_offer *offer) {
    (void)user;
    (void)offer;
    return 0;
}

static float refuse_link(void *user, const qg_link_offer *offer) {
    (void)user;
    return offer->cost_so_far > 100 ? -1.0f : 0.0f;
}

static void a_judge_is_obeyed_and_slows_only_the_paths_that_it_objects_to(void **state) {
    qg_filter filter = default_filter();
    filter.judge_link = accept_link;
    const comparison c = compare(*state, &filter, 1, TRIPS / 3);
    assert_short_enough(c);
    assert_true(3 * c.far.steps < c.far.unguided_steps);
    const qg_vec3 start = at(-100, 0, 118), goal = at(300, 0, 118);
    qg_path path = checked_path(*state, start, goal, &filter);
    assert_int_equal(count_moves(&path, QG_MOVE_TELEPORT), 1);
    filter.judge_link = refuse_link;
    path = checked_path(*state, start, goal, &filter);
    assert_int_equal(path.status, QG_PATH_COMPLETE);
    assert_int_equal(count_moves(&path, QG_MOVE_TELEPORT), 0);
}

/* Checks that a partial path ends as near to the goal as any polygon that a plain flood reaches,
 * and returns its steps. */
static uint32_t check_partial(const fixture *f, qg_vec3 start, qg_vec3 goal,
                              const qg_filter *filter) {
    static qg_polygon_id reached[20000];
    size_t count;
    assert_ok(qg_reachable_polygons(f->query, nearest(f, start, NULL), QG_THERE, filter, reached,
                                    sizeof reached / sizeof *reached, &count, NULL));
    const qg_snapshot *world = f->query->world;
    const qg_point wanted = qg_point_from_metres(world->map->scale, goal);
    double least = HUGE_VAL;
    for (size_t i = 0; i < count; i++) {
        const uint32_t id = qg_world_polygon(world, reached[i]);
        least = fmin(least, qg_distance(qg_surface_closest(world->map, id, wanted), wanted));
    }
    bool reachable;
    assert_ok(qg_can_reach(f->query, start, goal, filter, &reachable, NULL));
    assert_false(reachable);
    const qg_path path = checked_path(f, start, goal, filter);
    assert_int_equal(path.status, QG_PATH_PARTIAL);
    assert_near(distance_between(path.points[path.point_count - 1], goal),
                least * world->map->scale.cell, 0.11);
    return path.steps;
}

static void an_unreachable_goal_costs_about_as_much_as_a_reachable_one(void **state) {
    const fixture f = new_world(state);
    const qg_vec3 west = at(-375, 0, 0), yard = at(375, 0, -113), east = at(375, 0, 0);
    const uint32_t open_steps = checked_path(&f, west, yard, NULL).steps;
    assert_ok(qg_world_switch_polygons(f.world, YARD_DOOR, false, NULL));
    assert_true(check_partial(&f, west, yard, NULL) < 2 * open_steps);
    assert_true(check_partial(&f, yard, west, NULL) < 100);
    /* A judge cannot open the door, so it need not be asked about every link of the city. */
    qg_filter filter = default_filter();
    filter.judge_link = accept_link;
    assert_true(check_partial(&f, at(360, 0, -113), yard, &filter) < 200);
    assert_ok(qg_world_switch_polygons(f.world, GATE, false, NULL));
    assert_true(check_partial(&f, west, east, NULL) < 2 * open_steps);
    /* A block that is too high for this character. */
    filter = default_filter();
    filter.jump_height = 1;
    filter.climb_height = filter.leap_distance = 0;
    assert_true(check_partial(&f, at(-376, 0, 95), at(-376, 2, 102), &filter) < 200);
    /* The same block, for one whose whole stamina is too little for any way up. */
    filter = default_filter();
    filter.stamina = 1.9f;
    filter.stamina_recovery = 1;
    const qg_path tired = checked_path(&f, at(-376, 0, 95), at(-376, 2, 102), &filter);
    assert_int_equal(tired.status, QG_PATH_PARTIAL);
    assert_true(tired.steps < 200);
    free_world(&f);
}

static void an_unreachable_goal_does_not_hide_a_farther_one(void **state) {
    const fixture f = new_world(state);
    const qg_vec3 goals[2] = {at(375, 0, -113), at(-375, 0, 0)};
    qg_path path = QG_PATH_INIT;
    assert_ok(qg_world_switch_polygons(f.world, YARD_DOOR, false, NULL));
    assert_ok(qg_find_path_to_any(f.query, at(360, 0, -113), goals, 2, NULL, &path, NULL));
    assert_int_equal(path.status, QG_PATH_COMPLETE);
    assert_int_equal(path.goal, 1);
    /* A teleport from far away is the only way in, and the backward flood must know of it. */
    (void)add_teleport(&f, at(-375, 0, 0), at(376, 0, -116), 0);
    assert_int_equal(checked_path(&f, at(360, 0, -113), goals[0], NULL).status, QG_PATH_COMPLETE);
    free_world(&f);
}

static void a_door_under_a_long_link_closes_it_in_a_warm_cache(void **state) {
    const fixture f = new_world(state);
    /* The gate stands two tiles from either end of this link. */
    const qg_vec3 from = nearest(&f, at(-70, 0, 85), NULL).position,
                  to = nearest(&f, at(70, 0, 85), NULL).position;
    const qg_hand_link rope = {.from = {from, from}, .to = {to, to}, .move = QG_MOVE_USER};
    qg_filter filter = default_filter();
    filter.move_factor[QG_MOVE_USER] = 0.1f;
    assert_ok(qg_world_add_link(f.world, &rope, sizeof rope, NULL, NULL));
    for (int i = 0; i < 4; i++) {
        const bool is_open = i % 2 == 0;
        assert_ok(qg_world_switch_polygons(f.world, GATE, is_open, NULL));
        const qg_path path = checked_path(&f, at(-375, 0, 85), at(375, 0, 85), &filter);
        assert_int_equal(path.status, is_open ? QG_PATH_COMPLETE : QG_PATH_PARTIAL);
        assert_int_equal(count_moves(&path, QG_MOVE_USER), is_open);
    }
    free_world(&f);
}

static void a_cost_limit_ends_as_near_as_a_full_search_would(void **state) {
    const fixture *f = *state;
    qg_filter filter = default_filter();
    filter.max_cost = 120;
    uint64_t seed = 3;
    for (int i = 0; i < TRIPS / 3; i++) {
        const qg_vec3 start = random_spot(f, NULL, &seed).position;
        /* A second goal that is off the mesh makes the search visit all that is within the limit.
         */
        const qg_vec3 goals[2] = {random_spot(f, NULL, &seed).position, at(0, 0, 900)};
        const qg_path full = find_without_graph(f, start, goals, 2, &filter);
        const double left = distance_between(full.points[full.point_count - 1], goals[0]);
        const qg_path path = checked_path(f, start, goals[0], &filter);
        assert_near(distance_between(path.points[path.point_count - 1], goals[0]), left, 0.3);
        assert_true(path.steps <= full.steps);
    }
}

static void a_breach_in_a_rebuilt_tile_is_found(void **state) {
    const fixture f = new_world(state);
    const qg_vec3 start = at(-375, 0, -115), goal = at(365, 0, -115);
    const float before = checked_path(&f, start, goal, NULL).cost;
    qg_scene scene = build_city(true);
    const qg_input level = qg_scene_input(&scene);
    const qg_rectangle breach = {0, -100, 2, -90};
    qg_change change = QG_CHANGE_INIT;
    change.boxes = &breach;
    change.box_count = 1;
    change.level = &level;
    qg_rebuilder *rebuilder;
    assert_ok(qg_rebuilder_create(f.mesh, NULL, &rebuilder, NULL));
    assert_ok(qg_rebuild(rebuilder, f.world, &change, NULL));
    assert_true(checked_path(&f, start, goal, NULL).cost < before - 30);
    assert_short_enough(compare(&f, NULL, 1, TRIPS));
    qg_rebuilder_destroy(rebuilder);
    qg_scene_free(&scene);
    free_world(&f);
}

/* A tower has more exits in its one tile than 16 bits can number, since a lift joins every two of
 * its floors. The top floor also has teleports to two distant yards. */
static void a_tile_with_too_many_exits_is_left_to_the_funnel_search(void **state) {
    (void)state;
    enum { FLOORS = 257, STOREY = 3 };
    qg_scene scene = {0};
    for (int i = 0; i < FLOORS; i++) qg_scene_plane(&scene, 10, 10, 13, 13, (float)(i * STOREY));
    /* These pads only give the map enough polygons to count as large. */
    for (int x = 30; x < 120; x += 2)
        for (int z = 0; z < 90; z += 2)
            qg_scene_plane(&scene, (float)x, (float)z, (float)x + 1.4f, (float)z + 1.4f, 0);
    qg_scene_plane(&scene, -500, 10, -497, 13, 0);
    qg_scene_plane(&scene, 500, 10, 503, 13, 0);
    qg_hand_link *links = calloc((size_t)FLOORS * FLOORS, sizeof *links);
    assert_non_null(links);
    size_t count = 0;
    for (int from = 0; from < FLOORS; from++)
        for (int to = 0; to < FLOORS; to++) {
            const qg_vec3 a = at(11, from * STOREY, 11), b = at(12, to * STOREY, 12);
            if (from != to)
                links[count++] =
                    (qg_hand_link){.from = {a, a}, .to = {b, b}, .move = QG_MOVE_TELEPORT};
        }
    const qg_vec3 top = at(12, (FLOORS - 1) * STOREY, 12),
                  yards[2] = {at(-499, 0, 11), at(501, 0, 11)};
    for (int i = 0; i < 2; i++)
        links[count++] = (qg_hand_link){
            .from = {top, top}, .to = {yards[i], yards[i]}, .move = QG_MOVE_TELEPORT};
    qg_input input = qg_scene_input(&scene);
    input.links = links;
    input.link_count = count;
    qg_settings settings = QG_SETTINGS_INIT;
    settings.flags = QG_KEEP_SEALED;
    settings.jump_height = settings.drop_height = settings.leap_distance = 0;
    settings.climb_height = settings.min_island_area = 0;
    qg_mesh *mesh;
    assert_ok(qg_bake(&input, &settings, NULL, &mesh, NULL));
    free(links);
    qg_scene_free(&scene);
    fixture f = fixture_of(mesh);
    assert_true(qg_is_large_map(&mesh->connectivity));
    assert_ok(qg_warm_filter(f.query, NULL, at(-600, 0, 0), at(600, 0, 100), NULL));
    /* Its teleports are too dear for the trip to count as short. */
    qg_filter filter = default_filter();
    filter.move_penalty[QG_MOVE_TELEPORT] = 300;
    const qg_path path = checked_path(&f, at(11, 0, 11), yards[0], &filter);
    assert_int_equal(path.status, QG_PATH_COMPLETE);
    assert_near(path.cost, 600, 0.05);
    fixture_free(&f);
}

static void print_totals(const char *name, trip_totals t) {
    if (t.trips == 0) return;
    printf("%s: %.0f trips; excess %.3f%%, at worst %.2f%%; %.0f steps, and %.0f without\n", name,
           t.trips, 100 * t.excess / t.trips, 100 * t.worst, t.steps / t.trips,
           t.unguided_steps / t.trips);
}

static int compare_on_file(const char *path, int trips) {
    qg_mesh *mesh;
    qg_error err;
    if (qg_mesh_load_file(path, NULL, &mesh, &err) != QG_OK) return puts(err.message) != 0;
    fixture f = fixture_of(mesh);
    const comparison c = compare(&f, NULL, 1, trips);
    print_totals("near", c.near);
    print_totals("far", c.far);
    fixture_free(&f);
    return 0;
}

int main(int argc, char **argv) {
    if (argc == 3) return compare_on_file(argv[1], (int)strtol(argv[2], NULL, 10));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(far_trips_take_few_steps_and_are_within_two_percent),
        cmocka_unit_test(near_walks_stay_exact),
        cmocka_unit_test(ends_that_are_close_get_the_funnel_search_however_long_the_way),
        cmocka_unit_test(a_trip_of_150_m_is_left_to_the_funnel_search),
        cmocka_unit_test(a_long_walk_over_open_ground_is_straight),
        cmocka_unit_test(other_prices_and_abilities_are_allowed_for),
        cmocka_unit_test(a_huge_cost_at_the_start_does_not_blur_the_rest),
        cmocka_unit_test(a_stride_over_very_dear_ground_is_straight),
        cmocka_unit_test(one_cheap_patch_does_not_widen_the_search),
        cmocka_unit_test(a_cheap_strip_with_one_portal_is_walked_along),
        cmocka_unit_test(the_cheapest_of_many_goals_is_found),
        cmocka_unit_test(an_added_link_is_taken_wherever_it_pays),
        cmocka_unit_test(links_that_land_on_two_sides_of_a_thin_wall_both_count),
        cmocka_unit_test(a_judge_is_obeyed_and_slows_only_the_paths_that_it_objects_to),
        cmocka_unit_test(an_unreachable_goal_costs_about_as_much_as_a_reachable_one),
        cmocka_unit_test(an_unreachable_goal_does_not_hide_a_farther_one),
        cmocka_unit_test(a_door_under_a_long_link_closes_it_in_a_warm_cache),
        cmocka_unit_test(a_cost_limit_ends_as_near_as_a_full_search_would),
        cmocka_unit_test(a_breach_in_a_rebuilt_tile_is_found),
        cmocka_unit_test(a_tile_with_too_many_exits_is_left_to_the_funnel_search),
    };
    return cmocka_run_group_tests(tests, bake_city, free_city);
}
