/* Landmarks make long searches short, and change no answer beyond their tolerance. Each trip is run
 * twice on one mesh: with its landmarks, and with them hidden.
 *
 * `test_landmarks NAV TRIPS` makes the same comparison on a baked file, and prints it. */
#include "fixture.h"
#include "runtime/world/mesh.h"
#include "support/heap.h"

#include <stdio.h>

enum { ROAD = 1, GATE = 7, TRIPS = 60 };

#define FAR_TRIP 500 /* metres */

/* Blocks at all angles on 760 m by 240 m, and a wall across it with one gate. */
static qg_scene build_city(bool breached) {
    qg_scene scene = {0};
    qg_random random = {1};
    qg_scene_plane(&scene, -380, -120, 380, 120, 0);
    qg_scene_box(&scene, at(0, 0, -130), at(2, 30, -100));
    if (!breached) qg_scene_box(&scene, at(0, 0, -100), at(2, 30, -90));
    qg_scene_box(&scene, at(0, 0, -90), at(2, 30, 80));
    qg_scene_box(&scene, at(0, 0, 90), at(2, 30, 130));
    for (int i = 0; i < 420; i++) {
        const size_t first = scene.triangle_count;
        const float x = qg_random_between(&random, 2, 16), z = qg_random_between(&random, 1, 4);
        qg_scene_box(&scene, at(-x, 0, -z), at(x, qg_random_between(&random, 1, 7), z));
        qg_scene_rotate(&scene, first, qg_random_between(&random, 0, 180));
        const float east = qg_random_between(&random, 25, 360) * (i % 2 ? 1.0f : -1.0f);
        qg_scene_shift(&scene, first, at(east, 0, qg_random_between(&random, -100, 100)));
    }
    return scene;
}

/* The city has a road along one side, and a teleport beside the road. */
static int bake_city(void **state) {
    float outlines[2][8];
    const qg_volume volumes[2] = {box_volume(outlines[0], -380, 108, 380, 114, ROAD, 0),
                                  box_volume(outlines[1], -7, 70, 9, 100, 0, GATE)};
    const qg_vec3 mouth = at(100, 0, 118), exit = at(160, 0, 118);
    const qg_hand_link teleport = {{mouth, mouth}, {exit, exit}, QG_MOVE_TELEPORT, 0, 0, 0};
    qg_scene scene = build_city(false);
    qg_input input = qg_scene_input(&scene);
    input.volumes = volumes;
    input.volume_count = 2;
    input.links = &teleport;
    input.link_count = 1;
    qg_settings settings = QG_SETTINGS_INIT;
    settings.cell_size = settings.radius = 0.5f;
    qg_mesh *mesh;
    assert_ok(qg_bake(&input, &settings, NULL, &mesh, NULL));
    qg_scene_free(&scene);
    static fixture city;
    city = fixture_of(mesh);
    *state = &city;
    return 0;
}

static int free_city(void **state) {
    fixture_free(*state);
    return 0;
}

static qg_path find_without_landmarks(const fixture *f, qg_vec3 start, const qg_vec3 *goals,
                                      size_t count, const qg_filter *filter) {
    const qg_landmarks *landmarks = f->mesh->landmarks;
    qg_path path = QG_PATH_INIT;
    f->mesh->landmarks = NULL;
    assert_ok(qg_find_path_to_any(f->query, start, goals, count, filter, &path, NULL));
    f->mesh->landmarks = landmarks;
    return path;
}

typedef struct trip_totals {
    double trips, excess, worst; /* fractions: their sum, and the greatest */
    double steps, unguided_steps;
} trip_totals;

typedef struct comparison {
    trip_totals near, far;
} comparison;

static void compare_trip(const fixture *f, qg_vec3 start, const qg_vec3 *goals, size_t count,
                         const qg_filter *filter, comparison *c) {
    const qg_path plain = find_without_landmarks(f, start, goals, count, filter);
    const qg_vec3 end = plain.points[plain.point_count - 1];
    qg_path path = QG_PATH_INIT;
    if (count == 1)
        path = checked_path(f, start, goals[0], filter);
    else
        assert_ok(qg_find_path_to_any(f->query, start, goals, count, filter, &path, NULL));
    assert_int_equal(path.status, plain.status);
    if (path.status == QG_PATH_PARTIAL)
        assert_near(distance_between(path.points[path.point_count - 1], end), 0, 0.01);
    trip_totals *t = plain.length > FAR_TRIP || plain.cost > FAR_TRIP ? &c->far : &c->near;
    const double over = plain.cost > 0 ? (double)path.cost / plain.cost - 1 : 0;
    *t = (trip_totals){t->trips + 1, t->excess + over, fmax(t->worst, over), t->steps + path.steps,
                       t->unguided_steps + plain.steps};
}

static comparison compare(const fixture *f, const qg_filter *filter, size_t goal_count, int trips) {
    comparison c = {0};
    uint64_t seed = 1;
    for (int trip = 0; trip < trips; trip++) {
        qg_vec3 goals[3];
        const qg_vec3 start = random_spot(f, NULL, &seed).position;
        for (size_t i = 0; i < goal_count; i++) goals[i] = random_spot(f, NULL, &seed).position;
        compare_trip(f, start, goals, goal_count, filter, &c);
    }
    return c;
}

/* A near trip may take another corridor, as it may whenever links are sampled in another order. */
static void assert_short_enough(comparison c) {
    assert_true(c.near.excess <= 0.0002 * c.near.trips);
    assert_true(c.near.worst <= 0.01);
    assert_true(c.far.worst <= 0.02);
}

static void a_small_map_has_no_landmarks(void **state) {
    (void)state;
    qg_scene scene = {0};
    build_town(&scene, 1);
    fixture f = fixture_bake(&scene, NULL, NULL, 0);
    assert_null(f.mesh->landmarks);
    fixture_free(&f);
}

static void far_trips_take_few_steps_and_are_within_two_percent(void **state) {
    const comparison c = compare(*state, NULL, 1, 2 * TRIPS);
    assert_short_enough(c);
    assert_true(c.far.trips >= 10);
    assert_true(5 * c.far.steps < c.far.unguided_steps);
    assert_true(c.near.steps < c.near.unguided_steps);
}

static void near_walks_stay_exact(void **state) {
    const qg_filter filter = walking_filter();
    const comparison c = compare(*state, &filter, 1, 2 * TRIPS);
    assert_short_enough(c);
    assert_near(c.near.worst, 0, 1e-6);
}

static void other_prices_and_abilities_are_allowed_for(void **state) {
    qg_filter filters[4] = {default_filter(), default_filter(), default_filter(), default_filter()};
    filters[0].area_cost[ROAD] = 0.3f;
    for (qg_move move = 0; move < QG_MOVE_COUNT; move++) filters[1].move_penalty[move] /= 4;
    filters[1].move_factor[QG_MOVE_CLIMB_UP] = 1;
    filters[2].jump_height = filters[2].climb_height = 1.5f;
    filters[3].goal_radius = 25;
    for (int i = 0; i < 4; i++) assert_short_enough(compare(*state, &filters[i], 1, TRIPS / 3));
}

static void the_cheapest_of_many_goals_is_found(void **state) {
    assert_short_enough(compare(*state, NULL, 3, TRIPS));
}

static void an_added_link_is_taken_wherever_it_pays(void **state) {
    const fixture *f = *state;
    const qg_vec3 start = at(-375, 0, -115), goal = at(375, 0, -115);
    const float before = 0.98f * checked_path(f, start, goal, NULL).cost;
    /* Through the wall; from behind the start; and one that is of use to few. */
    const qg_vec3 ends[3][2] = {{at(-3, 0, -115), at(5, 0, -115)},
                                {at(-378, 0, 115), at(378, 0, 115)},
                                {at(-200, 0, 117), at(-190, 0, 117)}};
    for (int i = 0; i < 3; i++) {
        const qg_link_id link = add_teleport(f, ends[i][0], ends[i][1], 0);
        assert_int_equal(checked_path(f, start, goal, NULL).cost < before, i < 2);
        assert_short_enough(compare(f, NULL, 1, TRIPS / 3));
        assert_ok(qg_world_remove_link(f->world, link, NULL));
    }
}

static void a_shut_gate_gives_the_same_partial_path(void **state) {
    const fixture *f = *state;
    const qg_vec3 goal = at(375, 0, 0);
    comparison c = {0};
    assert_ok(qg_world_switch_polygons(f->world, GATE, false, NULL));
    assert_int_equal(checked_path(f, at(-375, 0, 0), goal, NULL).status, QG_PATH_PARTIAL);
    compare_trip(f, at(-375, 0, 0), &goal, 1, NULL, &c);
    assert_ok(qg_world_switch_polygons(f->world, GATE, true, NULL));
    assert_short_enough(c);
    assert_true(c.near.steps + c.far.steps < 3 * (c.near.unguided_steps + c.far.unguided_steps));
}

/* The table leads to the gate. The two ways that are left both look dearer than that. */
static void a_path_dearer_than_the_table_promised_is_sought_again(void **state) {
    const fixture *f = *state;
    const qg_vec3 goal = at(375, 0, 85);
    const qg_link_id far_way = add_teleport(f, at(-3, 0, -115), at(5, 0, -115), 0);
    const qg_link_id near_way = add_teleport(f, at(-3, 0, -70), at(5, 0, -70), 0);
    comparison c = {0};
    assert_ok(qg_world_switch_polygons(f->world, GATE, false, NULL));
    compare_trip(f, at(-375, 0, 85), &goal, 1, NULL, &c);
    assert_ok(qg_world_switch_polygons(f->world, GATE, true, NULL));
    assert_ok(qg_world_remove_link(f->world, far_way, NULL));
    assert_ok(qg_world_remove_link(f->world, near_way, NULL));
    assert_near(c.far.worst, 0, 0);
    assert_true(c.far.steps > c.far.unguided_steps);
}

static void a_breach_in_a_rebuilt_tile_is_found(void **state) {
    fixture f = *(const fixture *)*state;
    assert_ok(qg_world_create(f.mesh, &f.world, NULL));
    assert_ok(qg_query_create(f.world, &f.query, NULL));
    const qg_vec3 start = at(-375, 0, -115), goal = at(375, 0, -115);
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
    qg_query_destroy(f.query);
    qg_world_destroy(f.world);
}

static void tiles_that_are_loaded_again_keep_their_landmarks(void **state) {
    fixture f = *(const fixture *)*state;
    assert_ok(qg_world_create(f.mesh, &f.world, NULL));
    assert_ok(qg_query_create(f.world, &f.query, NULL));
    assert_ok(qg_world_unload(f.world, at(-200, 0, -20), at(200, 0, 20), NULL));
    assert_short_enough(compare(&f, NULL, 1, TRIPS / 3));
    assert_ok(qg_world_unload(f.world, at(-400, 0, -200), at(400, 0, 200), NULL));
    assert_ok(qg_world_load(f.world, at(100, 0, -200), at(400, 0, 200), NULL));
    assert_ok(qg_world_load(f.world, at(-400, 0, -200), at(100, 0, 200), NULL));
    const comparison c = compare(&f, NULL, 1, TRIPS);
    assert_short_enough(c);
    assert_true(3 * c.far.steps < c.far.unguided_steps);
    qg_query_destroy(f.query);
    qg_world_destroy(f.world);
}

static void slices_do_not_change_a_far_path(void **state) {
    const fixture *f = *state;
    const qg_vec3 start = at(-375, 0, 0), goal = at(375, 0, 0);
    const qg_path whole = checked_path(f, start, goal, NULL);
    qg_path path = QG_PATH_INIT;
    assert_ok(qg_search_begin(f->query, start, &goal, 1, NULL, NULL));
    do assert_ok(qg_search_continue(f->query, 7, &path, NULL));
    while (path.status == QG_PATH_SEARCHING);
    assert_int_equal(path.steps, whole.steps);
    assert_near(path.cost, whole.cost, 0);
}

static void building_landmarks_survives_any_failed_allocation(void **state) {
    const qg_mesh *mesh = ((const fixture *)*state)->mesh;
    for (qg_test_heap heap = {0}; qg_test_heap_next(&heap);) {
        qg_arena arena = qg_arena_make(&heap.allocator, 0), scratch = arena;
        const qg_landmarks *made;
        const bool ok =
            qg_landmarks_measure(&made, &mesh->map, &mesh->connectivity, NULL, &arena, &scratch);
        assert_int_equal(ok, !heap.refused);
        assert_int_equal(made != NULL, ok);
        qg_arena_release(&arena);
        qg_arena_release(&scratch);
    }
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
        cmocka_unit_test(a_small_map_has_no_landmarks),
        cmocka_unit_test(far_trips_take_few_steps_and_are_within_two_percent),
        cmocka_unit_test(near_walks_stay_exact),
        cmocka_unit_test(other_prices_and_abilities_are_allowed_for),
        cmocka_unit_test(the_cheapest_of_many_goals_is_found),
        cmocka_unit_test(an_added_link_is_taken_wherever_it_pays),
        cmocka_unit_test(a_shut_gate_gives_the_same_partial_path),
        cmocka_unit_test(a_path_dearer_than_the_table_promised_is_sought_again),
        cmocka_unit_test(a_breach_in_a_rebuilt_tile_is_found),
        cmocka_unit_test(tiles_that_are_loaded_again_keep_their_landmarks),
        cmocka_unit_test(slices_do_not_change_a_far_path),
        cmocka_unit_test(building_landmarks_survives_any_failed_allocation),
    };
    return cmocka_run_group_tests(tests, bake_city, free_city);
}
