/* Areas, switches and hand-placed links: all that makes one query or one world unlike another. */
#include "fixture.h"

enum { MUD = 1, ROAD = 2, NEAR_DOOR = 11, FAR_DOOR = 12, WET = 4 };

static const qg_vec3 west = {-8, 0, 0}, east = {8, 0, 0};

/* A wall along x = 0, with one door at z = 0 and another at z = 12. */
static fixture two_doors(void) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, -15, -15, 15, 15, 0);
    qg_scene_box(&scene, at(-0.2, 0, -16), at(0.2, 4, -1));
    qg_scene_box(&scene, at(-0.2, 0, 1), at(0.2, 4, 11));
    qg_scene_box(&scene, at(-0.2, 0, 13), at(0.2, 4, 16));
    float outlines[2][8];
    qg_volume doors[2] = {box_volume(outlines[0], -0.5f, -1.5f, 0.5f, 1.5f, MUD, NEAR_DOOR),
                          box_volume(outlines[1], -0.5f, 10.5f, 0.5f, 13.5f, 0, FAR_DOOR)};
    doors[0].surface.flags = WET;
    const qg_settings settings = walking_settings();
    return fixture_bake(&scene, &settings, doors, 2);
}

/* Four squares in a row, 40 m apart. */
static fixture islands(void) {
    qg_scene scene = {0};
    for (int i = 0; i < 4; i++)
        qg_scene_plane(&scene, 40 * (float)i - 9, -9, 40 * (float)i + 9, 9, 0);
    const qg_settings settings = walking_settings();
    return fixture_bake(&scene, &settings, NULL, 0);
}

static fixture muddy_town(uint64_t seed) {
    qg_scene scene = {0};
    build_town(&scene, seed);
    float outlines[3][8];
    const qg_volume volumes[3] = {box_volume(outlines[0], -12, -25, 6, -3, MUD, 0),
                                  box_volume(outlines[1], 10, -9, 26, 22, MUD, NEAR_DOOR),
                                  box_volume(outlines[2], -33, 18, 33, 21, ROAD, 0)};
    const qg_settings settings = walking_settings();
    return fixture_bake(&scene, &settings, volumes, 3);
}

static bool can_reach(const fixture *f, qg_vec3 start, qg_vec3 goal, const qg_filter *filter) {
    bool reachable;
    assert_ok(qg_can_reach(f->query, start, goal, filter, &reachable, NULL));
    assert_int_equal(checked_path(f, start, goal, filter).status,
                     reachable ? QG_PATH_COMPLETE : QG_PATH_PARTIAL);
    return reachable;
}

static void a_walk_refracts_where_the_cost_changes(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -20, -20, 20, 20, 0);
    float outline[8];
    const qg_volume mud = box_volume(outline, 2.01f, -21, 21, 21, MUD, 0);
    fixture f = fixture_bake(&scene, NULL, &mud, 1);
    qg_filter filter = default_filter();
    filter.area_cost[MUD] = 4.0f / 3;
    /* By Snell's law the sines are as 4 to 3: two 3-4-5 triangles, one of them on its side. */
    const qg_path path = checked_path(&f, at(-4, 0, 2), at(10, 0, 16), &filter);
    assert_int_equal(path.point_count, 3);
    assert_at(path.points[1], 2, 0, 10, 0.02);
    assert_near(path.cost, 10 + 40.0 / 3, 1e-3);
    fixture_free(&f);
}

static void area_costs_give_near_the_cheapest_path(void **state) {
    (void)state;
    fixture f = muddy_town(1);
    qg_filter filter = default_filter();
    filter.area_cost[MUD] = 3;
    filter.area_cost[ROAD] = 0.4f;
    const excess found = measure_excess(&f, &filter, 0.2, 0.01, 60, 1);
    assert_true(found.mean < 0.003 && found.worst < 0.03);
    fixture_free(&f);
}

static void walks_round_closed_ground_are_the_shortest(void **state) {
    (void)state;
    fixture f = muddy_town(2);
    qg_filter filter = default_filter();
    filter.forbidden_areas = 1U << ROAD;
    assert_ok(qg_world_switch_polygons(f.world, NEAR_DOOR, false, NULL));
    assert_near(measure_excess(&f, &filter, 1, 1e-5, 150, 2).worst, 0, 1e-5);
    fixture_free(&f);
}

static void areas_and_flags_can_be_forbidden_or_required(void **state) {
    (void)state;
    fixture f = two_doors();
    qg_filter by_area = default_filter(), by_flag = by_area, fish = by_area;
    by_area.forbidden_areas = 1U << MUD;
    by_flag.forbidden_flags = fish.required_flags = WET;
    assert_near(checked_path(&f, west, east, NULL).length, 16, 1e-3);
    assert_near(checked_path(&f, west, east, &by_area).length, 28.5, 1);
    assert_near(checked_path(&f, west, east, &by_flag).length, 28.5, 1);
    assert_false(can_reach(&f, at(0, 0, 0), east, &fish));
    fixture_free(&f);
}

static void a_switch_shuts_a_door_in_its_own_world_alone(void **state) {
    (void)state;
    fixture f = two_doors(), other = fixture_of(f.mesh);
    assert_ok(qg_world_switch_polygons(f.world, NEAR_DOOR, false, NULL));
    assert_false(qg_world_polygons_are_on(f.world, NEAR_DOOR));
    assert_near(checked_path(&f, west, east, NULL).length, 28.5, 1);
    assert_near(checked_path(&other, west, east, NULL).length, 16, 1e-3);

    assert_ok(qg_world_switch_polygons(f.world, FAR_DOOR, false, NULL));
    assert_false(can_reach(&f, west, east, NULL));
    const qg_path path = checked_path(&f, west, east, NULL);
    /* The door stands out from the wall, so the nearest point is a radius to one side of it. */
    const qg_vec3 end = path.points[path.point_count - 1];
    assert_at(at(end.x, end.y, fabsf(end.z)), -0.6, 0, 2, 0.21);

    assert_ok(qg_query_set_world(other.query, f.world, NULL));
    assert_false(can_reach(&other, west, east, NULL));
    assert_ok(qg_world_switch_polygons(f.world, NEAR_DOOR, true, NULL));
    assert_true(can_reach(&other, west, east, NULL));
    assert_int_equal(qg_world_switch_polygons(f.world, 0, false, NULL), QG_ERR_ARGUMENT);
    other.mesh = NULL;
    fixture_free(&other);
    fixture_free(&f);
}

static void closed_ground_can_be_left_but_not_entered(void **state) {
    (void)state;
    fixture f = two_doors();
    assert_ok(qg_world_switch_polygons(f.world, NEAR_DOOR, false, NULL));
    assert_true(can_reach(&f, at(0, 0, 0), east, NULL));
    assert_false(can_reach(&f, west, at(-0.2, 0, 0), NULL));
    assert_false(can_reach(&f, at(0.2, 0, 0), at(-0.2, 0, 0), NULL));
    /* To stop at the door is not to be inside it. */
    const qg_path path = checked_path(&f, west, at(-0.2, 0, 0), NULL);
    assert_true(checked_path(&f, path.points[path.point_count - 1], east, NULL).length > 20);
    fixture_free(&f);
}

static void a_sliced_search_returns_a_path_that_is_open_in_the_newest_world(void **state) {
    (void)state;
    fixture f = two_doors();
    for (uint32_t head_start = 0; head_start < checked_path(&f, west, east, NULL).steps;
         head_start++) {
        qg_path path = QG_PATH_INIT;
        assert_ok(qg_search_begin(f.query, west, &east, 1, NULL, NULL));
        assert_ok(qg_search_continue(f.query, head_start, &path, NULL));
        assert_ok(qg_world_switch_polygons(f.world, NEAR_DOOR, false, NULL));
        while (path.status == QG_PATH_SEARCHING)
            assert_ok(qg_search_continue(f.query, 2, &path, NULL));
        assert_int_equal(path.status, QG_PATH_COMPLETE);
        assert_near(path.length, 28.5, 1);
        assert_ok(qg_world_switch_polygons(f.world, NEAR_DOOR, true, NULL));
    }
    fixture_free(&f);
}

static void a_sliced_search_ends_though_the_world_keeps_changing(void **state) {
    (void)state;
    fixture f = two_doors();
    assert_ok(qg_world_switch_polygons(f.world, NEAR_DOOR, false, NULL));
    assert_ok(qg_world_switch_polygons(f.world, FAR_DOOR, false, NULL));
    assert_ok(qg_search_begin(f.query, west, &east, 1, NULL, NULL));
    qg_path path = QG_PATH_INIT;
    for (int slice = 0; slice < 500; slice++) {
        assert_ok(qg_world_switch_links(f.world, 99, slice % 2, NULL));
        assert_ok(qg_search_continue(f.query, 1, &path, NULL));
    }
    assert_int_equal(path.status, QG_PATH_PARTIAL);
    fixture_free(&f);
}

static void connectivity_respects_one_way_links_and_their_switches(void **state) {
    (void)state;
    fixture f = islands();
    const qg_vec3 a = {0, 0, 0}, b = {40, 0, 0}, c = {80, 0, 0}, d = {120, 0, 0};
    const qg_filter walking = walking_filter();
    (void)add_teleport(&f, at(45, 0, 0), at(75, 0, 0), 2);
    (void)add_teleport(&f, at(5, 0, 0), at(35, 0, 0), 1);
    assert_true(can_reach(&f, a, c, NULL));
    assert_false(can_reach(&f, c, a, NULL) || can_reach(&f, a, d, NULL));
    assert_false(can_reach(&f, a, b, &walking));
    qg_path path = checked_path(&f, a, d, NULL);
    assert_int_equal(count_moves(&path, QG_MOVE_TELEPORT), 2);
    assert_at(path.points[path.point_count - 1], 88.5, 0, 0, 0.3);

    assert_ok(qg_world_switch_links(f.world, 2, false, NULL));
    assert_false(qg_world_links_are_on(f.world, 2) || can_reach(&f, a, c, NULL));
    path = checked_path(&f, a, d, NULL);
    assert_at(path.points[path.point_count - 1], 48.5, 0, 0, 0.3);
    fixture_free(&f);
}

static void a_removed_links_handle_goes_stale_for_good(void **state) {
    (void)state;
    fixture f = islands();
    const qg_vec3 a = {0, 0, 0}, b = {40, 0, 0};
    const qg_hand_link rope = {
        .from = {a, a}, .to = {b, b}, .move = QG_MOVE_USER, .user_id = 7, .cost = 2, .two_way = 1};
    qg_link_id there;
    qg_crossing crossing = QG_CROSSING_INIT;
    assert_ok(qg_world_add_link(f.world, &rope, sizeof rope, &there, NULL));
    const qg_link_id back = qg_next_link(f.world, there);
    assert_int_equal(qg_next_link(f.world, 0), there);
    assert_int_equal(qg_next_link(f.world, back), 0);
    assert_near(checked_path(&f, b, a, NULL).cost, 42, 0.01);
    assert_true(qg_path_crossing(f.query, 0, &crossing));
    assert_true(crossing.link == back && crossing.user_id == 7);

    assert_ok(qg_world_remove_link(f.world, back, NULL));
    const qg_link_id next = add_teleport(&f, a, at(80, 0, 0), 0);
    assert_false(qg_path_crossing(f.query, 0, &crossing));
    assert_false(qg_link_crossing(f.world, there, 0, &crossing) ||
                 qg_link_crossing(f.world, back, 0, &crossing));
    assert_int_equal(qg_world_remove_link(f.world, there, NULL), QG_ERR_ARGUMENT);
    assert_true(qg_link_crossing(f.world, next, 0, &crossing));
    assert_false(can_reach(&f, a, b, NULL));
    fixture_free(&f);
}

static void a_link_off_the_mesh_is_refused(void **state) {
    (void)state;
    fixture f = islands();
    const qg_hand_link link = {.to = {{20, 0, 0}, {20, 0, 0}}, .move = QG_MOVE_TELEPORT};
    qg_link_id id = 1;
    qg_error err;
    assert_int_equal(qg_world_add_link(f.world, &link, sizeof link, &id, &err), QG_ERR_LINK);
    assert_contains(err.message, "off the mesh");
    assert_int_equal(id | qg_next_link(f.world, 0), 0);
    assert_int_equal(qg_world_add_link(f.world, &link, 4, &id, NULL), QG_ERR_VERSION);
    fixture_free(&f);
}

static void a_wide_link_is_crossed_where_the_straight_line_meets_it(void **state) {
    (void)state;
    fixture f = islands();
    const qg_hand_link wide = {
        .from = {{8, 0, -8}, {8, 0, 8}}, .to = {{32, 0, -8}, {32, 0, 8}}, .move = QG_MOVE_USER};
    assert_ok(qg_world_add_link(f.world, &wide, sizeof wide, NULL, NULL));
    const qg_path path = checked_path(&f, at(4, 0, -7), at(44, 0, 7), NULL);
    assert_int_equal(path.point_count, 4);
    assert_at(path.points[1], 8, 0, -3.5, 0.01);
    assert_at(path.points[2], 32, 0, -3.5, 0.01);
    fixture_free(&f);
}

static void teleports_behind_the_start_are_found_however_many_there_are(void **state) {
    (void)state;
    fixture f = muddy_town(3);
    const qg_filter filter = default_filter();
    uint64_t seed = 3;
    for (int count = 1; count <= 40; count++) {
        const qg_vec3 from = random_spot(&f, NULL, &seed).position;
        (void)add_teleport(&f, from, random_spot(&f, NULL, &seed).position, 0);
        if (count % 13 != 1) continue;
        const excess found = measure_excess(&f, &filter, 1, 1e-5, 60, seed);
        assert_true(found.mean < 1e-4 && found.worst < 0.005);
    }
    fixture_free(&f);
}

typedef struct judge_state {
    float price;
    qg_link_offer seen;
} judge_state;

static float judge_by_price(void *user, const qg_link_offer *offer) {
    judge_state *k = user;
    k->seen = *offer;
    return k->price;
}

static void a_judge_can_price_a_link_or_refuse_it(void **state) {
    (void)state;
    fixture f = two_doors();
    const qg_link_id link = add_teleport(&f, at(-6, 0, 0), at(6, 0, 0), 5);
    judge_state k = {.price = 3};
    qg_filter filter = default_filter();
    filter.judge_link = judge_by_price;
    filter.user = &k;
    assert_near(checked_path(&f, west, east, &filter).cost, 2 + 1 + 3 + 2, 0.01);
    assert_true(k.seen.link == link && k.seen.user_id == 5 && k.seen.move == QG_MOVE_TELEPORT);
    assert_near(k.seen.cost_so_far, 2, 0.01);
    const float refusals[] = {-1, 100, NAN, INFINITY};
    for (int i = 0; i < 4; i++) {
        k.price = refusals[i];
        assert_near(checked_path(&f, west, east, &filter).cost, 16, 0.01);
    }
    fixture_free(&f);
}

enum { ISLETS = 24, BAKED_LINKS = 30 };

/* Islets joined by random baked teleports, and the true closure of those (Warshall 1962). */
static fixture archipelago(qg_random *random, bool reaches[ISLETS][ISLETS]) {
    qg_scene scene = {0};
    qg_hand_link links[BAKED_LINKS];
    for (int i = 0; i < ISLETS; i++) {
        qg_scene_plane(&scene, 10 * (float)i - 2, -2, 10 * (float)i + 2, 2, 0);
        for (int j = 0; j < ISLETS; j++) reaches[i][j] = i == j;
    }
    for (int i = 0; i < BAKED_LINKS; i++) {
        const uint32_t from = qg_random_below(random, ISLETS), to = qg_random_below(random, ISLETS);
        const qg_vec3 a = at(10.0 * from, 0, 1), b = at(10.0 * to, 0, -1);
        links[i] = (qg_hand_link){.from = {a, a}, .to = {b, b}, .move = QG_MOVE_TELEPORT};
        reaches[from][to] = true;
    }
    for (int k = 0; k < ISLETS; k++)
        for (int i = 0; i < ISLETS * ISLETS; i++)
            reaches[i / ISLETS][i % ISLETS] |= reaches[i / ISLETS][k] && reaches[k][i % ISLETS];
    qg_input input = qg_scene_input(&scene);
    input.links = links;
    input.link_count = BAKED_LINKS;
    const qg_settings settings = walking_settings();
    qg_mesh *mesh;
    assert_ok(qg_bake(&input, &settings, NULL, &mesh, NULL));
    qg_scene_free(&scene);
    return fixture_of(mesh);
}

static void the_connectivity_agrees_with_the_closure_of_random_links(void **state) {
    (void)state;
    qg_filter judged = default_filter(); /* a judge makes the connectivity inexact */
    judge_state k = {0};
    judged.judge_link = judge_by_price;
    judged.user = &k;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        qg_random random = {seed};
        bool reaches[ISLETS][ISLETS];
        fixture f = archipelago(&random, reaches);
        for (int pair = 0; pair < 2 * ISLETS * ISLETS; pair++) {
            const int i = pair / ISLETS % ISLETS, j = pair % ISLETS;
            const qg_filter *filter = pair < ISLETS * ISLETS ? NULL : &judged;
            const qg_vec3 a = at(10 * i, 0, 0), b = at(10 * j, 0, 0);
            qg_safe_place place = QG_SAFE_PLACE_INIT;
            assert_int_equal(can_reach(&f, a, b, filter), reaches[i][j]);
            assert_ok(qg_find_safe_place(f.query, a, &b, filter, &place, NULL));
            assert_int_equal(place.moved, !(reaches[i][j] && reaches[j][i]));
        }
        assert_int_equal(qg_world_remove_link(f.world, qg_next_link(f.world, 0), NULL),
                         QG_ERR_ARGUMENT);
        fixture_free(&f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walk_refracts_where_the_cost_changes),
        cmocka_unit_test(area_costs_give_near_the_cheapest_path),
        cmocka_unit_test(walks_round_closed_ground_are_the_shortest),
        cmocka_unit_test(areas_and_flags_can_be_forbidden_or_required),
        cmocka_unit_test(a_switch_shuts_a_door_in_its_own_world_alone),
        cmocka_unit_test(closed_ground_can_be_left_but_not_entered),
        cmocka_unit_test(a_sliced_search_returns_a_path_that_is_open_in_the_newest_world),
        cmocka_unit_test(a_sliced_search_ends_though_the_world_keeps_changing),
        cmocka_unit_test(connectivity_respects_one_way_links_and_their_switches),
        cmocka_unit_test(a_removed_links_handle_goes_stale_for_good),
        cmocka_unit_test(a_link_off_the_mesh_is_refused),
        cmocka_unit_test(a_wide_link_is_crossed_where_the_straight_line_meets_it),
        cmocka_unit_test(teleports_behind_the_start_are_found_however_many_there_are),
        cmocka_unit_test(a_judge_can_price_a_link_or_refuse_it),
        cmocka_unit_test(the_connectivity_agrees_with_the_closure_of_random_links),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
