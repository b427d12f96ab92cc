/* Questions about the ground: nearest points, heights, boxes, random points and safe places. */
#include "fixture.h"

enum { LAKE = 3 };

/* Ground with a deck 2.4 m above its middle, a solid block, a pit, and a lake. */
static fixture park(void) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, -20, -20, 20, 10, 0);
    qg_scene_plane(&scene, -20, 10, 0, 20, 0);
    qg_scene_slab(&scene, -5, -5, 5, 5, 2.4f);
    qg_scene_box(&scene, at(10, 0, -18), at(18, 9, -10));
    float outline[8];
    const qg_volume lake = box_volume(outline, -17.99f, -17.99f, -16.01f, -16.01f, LAKE, 0);
    const qg_settings settings = walking_settings();
    return fixture_bake(&scene, &settings, &lake, 1);
}

/* The town, tilted so that every polygon slopes. */
static fixture hill_town(float shift) {
    qg_scene scene = {0};
    build_town(&scene, 1);
    for (size_t i = 0; i < 3 * scene.triangle_count; i++)
        scene.corners[i].y += 0.2f * scene.corners[i].x;
    qg_scene_shift(&scene, 0, at(shift, 0, -shift));
    const qg_settings settings = walking_settings();
    return fixture_bake(&scene, &settings, NULL, 0);
}

static qg_spot ground_at(const fixture *f, qg_vec3 point) {
    qg_spot ground;
    assert_ok(qg_ground_at(f->query, point, NULL, &ground, NULL));
    return ground;
}

static void the_nearest_point_is_on_the_storey_that_is_meant(void **state) {
    (void)state;
    fixture f = park();
    assert_at(nearest(&f, at(1, -0.3, 1), NULL).position, 1, 0, 1, 0.01);
    assert_at(nearest(&f, at(1, 1.3, 1), NULL).position, 1, 0, 1, 0.01); /* chest high */
    assert_at(nearest(&f, at(1, 2.1, 1), NULL).position, 1, 2.4, 1, 0.01);
    assert_at(nearest(&f, at(4.95, 2.4, 1), NULL).position, 4.4, 2.4, 1, 0.3); /* on the brink */
    assert_at(nearest(&f, at(9.9, 0, -14), NULL).position, 9.4, 0, -14, 0.3);  /* against a wall */
    fixture_free(&f);
}

static void the_filter_limits_what_is_near(void **state) {
    (void)state;
    fixture f = park();
    qg_filter filter = default_filter();
    assert_int_equal(nearest(&f, at(14, 0, 17), NULL).polygon, 0);
    filter.snap_reach = 8;
    assert_at(nearest(&f, at(14, 0, 17), &filter).position, 14, 0, 9.4, 0.3);
    filter.snap_rise = 1;
    assert_int_equal(nearest(&f, at(-15, 1.5, 15), &filter).polygon, 0);
    assert_int_equal(nearest(&f, at(-16.2, 0, -17), &filter).area, LAKE);
    filter.forbidden_areas = 1U << LAKE;
    assert_at(nearest(&f, at(-16.2, 0, -17), &filter).position, -16, 0, -17, 0.01);
    fixture_free(&f);
}

static void snapping_a_snapped_point_changes_nothing_even_100_km_out(void **state) {
    (void)state;
    const float shifts[] = {0, 5000, 100000};
    for (int s = 0; s < 3; s++) {
        fixture f = hill_town(shifts[s]);
        qg_random random = {1};
        for (int found = 0; found < 5000;) {
            const float x = qg_random_between(&random, -38, 38),
                        y = qg_random_between(&random, -2, 8);
            const float z = qg_random_between(&random, -38, 38);
            const qg_spot once = nearest(&f, at(x + shifts[s], y + 0.2 * x, z - shifts[s]), NULL);
            if (once.polygon == 0) continue;
            const qg_spot twice = nearest(&f, once.position, NULL);
            const qg_spot ground = ground_at(&f, once.position);
            assert_near(distance_between(twice.position, once.position), 0, 0);
            assert_near(distance_between(ground.position, once.position), 0, 0);
            found++;
        }
        fixture_free(&f);
    }
}

static void a_path_keeps_snapped_ends_and_all_its_points_snap_to_themselves(void **state) {
    (void)state;
    fixture f = hill_town(100000);
    uint64_t seed = 1;
    for (int trip = 0; trip < 300; trip++) {
        const qg_vec3 start = random_spot(&f, NULL, &seed).position;
        const qg_vec3 goal = random_spot(&f, NULL, &seed).position;
        const qg_path path = checked_path(&f, start, goal, NULL);
        assert_near(distance_between(path.points[0], start), 0, 0);
        if (path.status == QG_PATH_COMPLETE)
            assert_near(distance_between(path.points[path.point_count - 1], goal), 0, 0);
        for (const qg_vec3 *p = path.points; p < path.points + path.point_count; p++)
            assert_near(distance_between(nearest(&f, *p, NULL).position, *p), 0, 0);
    }
    fixture_free(&f);
}

static void there_is_a_height_on_every_corner_and_edge(void **state) {
    (void)state;
    fixture f = hill_town(0);
    size_t count = 0;
    for (qg_polygon_id id = qg_next_polygon(f.world, 0); id; id = qg_next_polygon(f.world, id)) {
        qg_polygon_info info = QG_POLYGON_INFO_INIT;
        assert_true(qg_polygon_get_info(f.world, id, &info));
        for (uint32_t k = 0; k < 3 * info.corner_count; k++, count++) {
            const qg_vec3 a = info.corners[k / 3],
                          b = info.corners[(k / 3 + 1) % info.corner_count];
            const double t = k % 3 / 3.0;
            const qg_vec3 p =
                at(a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), a.z + t * (b.z - a.z));
            const qg_spot ground = ground_at(&f, at(p.x, p.y + 0.2, p.z));
            assert_true(ground.polygon != 0 && ground.position.x == p.x &&
                        ground.position.z == p.z);
            assert_near(ground.position.y, p.y, 0.5);
        }
    }
    assert_true(count > 1000);
    assert_near(ground_at(&f, at(-34, -6, -34)).position.y, -6.8, 0.05);
    assert_int_equal(ground_at(&f, at(5, 1, 12)).polygon, 0); /* over the pit */
    fixture_free(&f);
}

static bool lists(const qg_polygon_id *polygons, size_t count, qg_polygon_id id) {
    while (count > 0 && polygons[count - 1] != id) count--;
    return count > 0;
}

static void a_box_lists_the_polygons_in_it_and_no_others(void **state) {
    (void)state;
    fixture f = park();
    qg_polygon_id polygons[64];
    size_t count, counted;
    const qg_vec3 low = {-12, -1, -12}, high = {3, 1, 15};
    assert_ok(qg_polygons_in_box(f.query, low, high, NULL, polygons, 64, &count, NULL));
    assert_ok(qg_polygons_in_box(f.query, low, high, NULL, NULL, 0, &counted, NULL));
    assert_int_equal(counted, count);
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        const qg_spot spot = random_spot(&f, NULL, &seed);
        const qg_vec3 p = spot.position;
        const bool inside = p.x >= low.x && p.x <= high.x && p.z >= low.z && p.z <= high.z;
        if (p.y > 1 || inside) assert_int_equal(lists(polygons, count, spot.polygon), p.y < 1);
        assert_ok(qg_polygons_in_box(f.query, p, p, NULL, NULL, 0, &counted, NULL));
        assert_int_equal(counted, 1);
    }
    assert_int_equal(qg_polygons_in_box(f.query, high, low, NULL, NULL, 0, &count, NULL),
                     QG_ERR_ARGUMENT);
    fixture_free(&f);
}

static void random_points_are_uniform_and_repeat_with_their_seed(void **state) {
    (void)state;
    fixture f = park();
    qg_mesh_info info = QG_MESH_INFO_INIT;
    assert_ok(qg_mesh_get_info(f.mesh, &info, NULL));
    uint64_t seed = 9, again = 9;
    int in_square = 0;
    for (int i = 0; i < 20000; i++) {
        const qg_vec3 p = random_spot(&f, NULL, &seed).position;
        assert_near(distance_between(random_spot(&f, NULL, &again).position, p), 0, 0);
        in_square += p.x > -18 && p.x < -8 && p.z > -3 && p.z < 7;
    }
    assert_near(in_square / 20000.0, 100 / info.area, 0.006);
    fixture_free(&f);
}

static void random_points_keep_to_the_filter_however_little_it_leaves(void **state) {
    (void)state;
    fixture f = park();
    qg_filter filter = default_filter();
    filter.forbidden_areas = 1;
    uint64_t seed = 2;
    for (int i = 0; i < 50; i++) assert_int_equal(random_spot(&f, &filter, &seed).area, LAKE);
    filter.forbidden_areas = UINT64_MAX;
    qg_spot spot;
    assert_ok(qg_random_point(f.query, &filter, &seed, &spot, NULL));
    assert_int_equal(spot.polygon, 0);
    fixture_free(&f);
}

/* Of 2,000 points within 3 m of the middle, the share on the deck and the share within 1.5 m. */
static void draw_near_middle(const fixture *f, double *on_deck, double *inner) {
    uint64_t seed = 3;
    *on_deck = *inner = 0;
    for (int i = 0; i < 2000; i++) {
        qg_spot spot;
        assert_ok(qg_random_point_near(f->query, (qg_spot){0}, 3, NULL, &seed, &spot, NULL));
        const double distance = plan_between(spot.position, at(0, 0, 0));
        assert_true(spot.polygon != 0 && distance <= 3.0001);
        *on_deck += (spot.position.y > 1) / 2000.0;
        *inner += (distance < 1.5) / 2000.0;
    }
}

static void random_points_nearby_are_in_the_circle_and_within_reach(void **state) {
    (void)state;
    fixture f = park();
    double on_deck, inner;
    (void)add_teleport(&f, at(-15, 0, 0), at(1, 2.4, 1), 0); /* it starts outside the circle */
    draw_near_middle(&f, &on_deck, &inner);
    assert_near(on_deck, 0, 0);
    assert_near(inner, 0.25, 0.03);
    (void)add_teleport(&f, at(1, 0, 1), at(1, 2.4, 1), 0);
    draw_near_middle(&f, &on_deck, &inner);
    assert_near(on_deck, 0.5, 0.04);
    fixture_free(&f);
}

static qg_safe_place safe_place(const fixture *f, qg_vec3 saved, const qg_vec3 *spawn) {
    qg_safe_place place = QG_SAFE_PLACE_INIT;
    assert_ok(qg_find_safe_place(f->query, saved, spawn, NULL, &place, NULL));
    assert_true(ground_at(f, place.spot.position).polygon != 0);
    return place;
}

static void a_saved_position_stays_if_it_is_safe_and_moves_if_not(void **state) {
    (void)state;
    fixture f = park();
    qg_safe_place place = safe_place(&f, at(1.234, 2.5, -3), NULL);
    assert_true(place.on_mesh && !place.moved);
    assert_at(place.spot.position, 1.234, 2.4, -3, 0.01);
    place = safe_place(&f, at(11, 0, -14), NULL); /* inside the block */
    assert_true(!place.on_mesh && place.moved);
    assert_at(place.spot.position, 9.4, 0, -14, 0.3);
    assert_at(safe_place(&f, at(12, 0, 18), NULL).spot.position, 12, 0, 9.4, 0.3); /* in the pit */
    assert_at(safe_place(&f, at(-9000, -50, 7), NULL).spot.position, -19.4, 0, 7, 0.3);
    assert_true(safe_place(&f, at(3e38, -3e38, 1e20), NULL).moved);
    fixture_free(&f);
}

static void with_a_spawn_the_place_leads_there_and_back(void **state) {
    (void)state;
    fixture f = park();
    const qg_vec3 spawn = {-15, 0, 15}, deck = {1, 2.4f, 1}, nowhere = {90, 0, 0};
    (void)add_teleport(&f, deck, spawn, 0);
    qg_safe_place place = safe_place(&f, deck, &spawn);
    assert_true(place.on_mesh && place.moved);
    assert_at(place.spot.position, 1, 0, 1, 0.01);
    (void)add_teleport(&f, spawn, deck, 4);
    assert_false(safe_place(&f, deck, &spawn).moved);
    assert_ok(qg_world_switch_links(f.world, 4, false, NULL));
    assert_true(safe_place(&f, deck, &spawn).moved);
    assert_int_equal(qg_find_safe_place(f.query, deck, &nowhere, NULL, &place, NULL),
                     QG_ERR_ARGUMENT);
    fixture_free(&f);
}

static bool is_reachable(const fixture *f, qg_vec3 start, qg_journey journey, qg_vec3 goal) {
    qg_polygon_id polygons[200];
    size_t count, found = 0;
    const qg_spot from = {.position = start};
    assert_ok(qg_reachable_polygons(f->query, from, journey, NULL, polygons, 200, &count, NULL));
    assert_in_range(count, 0, 200);
    for (size_t i = 0; i < count; i++) found += polygons[i] == ground_at(f, goal).polygon;
    return found == 1;
}

static void reachable_polygons_respect_one_way_links_and_switches(void **state) {
    (void)state;
    fixture f = park();
    const qg_vec3 spawn = {-15, 0, 15}, deck = {1, 2.4f, 1}, roof = {14, 9, -14};
    assert_true(is_reachable(&f, spawn, QG_THERE_AND_BACK, at(1, 0, 1)));
    assert_false(is_reachable(&f, spawn, QG_THERE, deck));
    assert_false(is_reachable(&f, at(90, 0, 0), QG_THERE, spawn));
    (void)add_teleport(&f, spawn, deck, 0);
    (void)add_teleport(&f, deck, roof, 0);
    assert_true(is_reachable(&f, spawn, QG_THERE, roof));
    assert_false(is_reachable(&f, spawn, QG_THERE_AND_BACK, deck));
    (void)add_teleport(&f, roof, spawn, 4);
    assert_true(is_reachable(&f, spawn, QG_THERE_AND_BACK, deck));
    assert_ok(qg_world_switch_links(f.world, 4, false, NULL));
    assert_false(is_reachable(&f, spawn, QG_THERE_AND_BACK, roof));
    size_t count;
    assert_int_equal(qg_reachable_polygons(f.query, (qg_spot){0}, 2, NULL, NULL, 0, &count, NULL),
                     QG_ERR_ARGUMENT);
    fixture_free(&f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nearest_point_is_on_the_storey_that_is_meant),
        cmocka_unit_test(the_filter_limits_what_is_near),
        cmocka_unit_test(snapping_a_snapped_point_changes_nothing_even_100_km_out),
        cmocka_unit_test(a_path_keeps_snapped_ends_and_all_its_points_snap_to_themselves),
        cmocka_unit_test(there_is_a_height_on_every_corner_and_edge),
        cmocka_unit_test(a_box_lists_the_polygons_in_it_and_no_others),
        cmocka_unit_test(random_points_are_uniform_and_repeat_with_their_seed),
        cmocka_unit_test(random_points_keep_to_the_filter_however_little_it_leaves),
        cmocka_unit_test(random_points_nearby_are_in_the_circle_and_within_reach),
        cmocka_unit_test(a_saved_position_stays_if_it_is_safe_and_moves_if_not),
        cmocka_unit_test(with_a_spawn_the_place_leads_there_and_back),
        cmocka_unit_test(reachable_polygons_respect_one_way_links_and_switches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
