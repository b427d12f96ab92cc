/* The ends of a path: which floor a position means, when a path is complete, and its heights. */
#include "fixture.h"

static fixture bake_for_walking(qg_scene *scene) {
    const qg_settings settings = walking_settings();
    return fixture_bake(scene, &settings, NULL, 0);
}

/* The status of a path, on which qg_can_reach() must agree. */
static qg_path_status status_of(const fixture *f, qg_vec3 start, qg_vec3 goal,
                                const qg_filter *filter) {
    bool reachable;
    assert_ok(qg_can_reach(f->query, start, goal, filter, &reachable, NULL));
    const qg_path_status status = checked_path(f, start, goal, filter).status;
    assert_int_equal(reachable, status == QG_PATH_COMPLETE);
    return status;
}

/* A wall at x = 0 to 0.2. Behind it is an aisle that is too narrow for the body, and then a
 * cupboard from z = -1.5 to 1.5. */
static fixture aisle(float degrees) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, -6, -6, 6, 6, 0);
    qg_scene_box(&scene, at(0, 0, -7), at(0.2, 9, 7));
    qg_scene_box(&scene, at(0.9, 0, -1.5), at(3, 9, 1.5));
    qg_scene_rotate(&scene, 0, degrees);
    return bake_for_walking(&scene);
}

static void an_end_in_a_narrow_aisle_stays_on_its_side_of_the_wall(void **state) {
    (void)state;
    for (int turn = 0; turn < 24; turn++) {
        const float degrees = 3.9f * (float)turn;
        fixture f = aisle(degrees);
        const qg_vec3 inside = qg_rotated(at(0.55, 0, 0.3), degrees);
        const qg_vec3 west = qg_rotated(at(-4, 0, 0), degrees);
        const qg_vec3 east = qg_rotated(at(4.5, 0, 0), degrees);
        assert_int_equal(status_of(&f, west, inside, NULL), QG_PATH_PARTIAL);
        assert_int_equal(status_of(&f, inside, east, NULL), QG_PATH_COMPLETE);
        qg_safe_place place = QG_SAFE_PLACE_INIT;
        assert_ok(qg_find_safe_place(f.query, inside, NULL, NULL, &place, NULL));
        assert_true(qg_rotated(place.spot.position, -degrees).x > 0.2f);
        fixture_free(&f);
    }
}

static void any_goal_in_a_room_is_reached_and_none_behind_its_walls(void **state) {
    (void)state;
    qg_random random = {5};
    for (int turn = 0; turn < 12; turn++) {
        qg_scene scene = {0};
        qg_scene_plane(&scene, -3, -3, 3, 3, 0);
        for (int wall = 0; wall < 4; wall++) {
            const size_t first = scene.triangle_count;
            qg_scene_box(&scene, at(3, -1, -3.2), at(3.1, 9, 3.2));
            qg_scene_rotate(&scene, first, 90 * (float)wall);
        }
        const float degrees = 7.7f * (float)turn;
        qg_scene_rotate(&scene, 0, degrees);
        fixture f = bake_for_walking(&scene);
        for (int i = 0; i < 200; i++) {
            const float side = degrees + 90 * (float)(i % 4),
                        y = qg_random_between(&random, 0, 1.7f);
            const float along =
                i < 8 ? (i < 4 ? 2.99f : -2.99f) : qg_random_between(&random, -3, 3);
            assert_int_equal(status_of(&f, at(0, 0, 0), qg_rotated(at(2.99, y, along), side), NULL),
                             QG_PATH_COMPLETE);
            assert_int_equal(status_of(&f, at(0, 0, 0), qg_rotated(at(3.2, y, along), side), NULL),
                             QG_PATH_PARTIAL);
        }
        fixture_free(&f);
    }
}

/* Rooms of three to eight sides, with walls 0.1 m thick and floor outside them. */
static void a_wall_at_any_angle_and_place_is_known_to_a_cell(void **state) {
    (void)state;
    qg_random random = {9};
    for (int room = 0; room < 30; room++) {
        const int sides = 3 + room % 6;
        const float inner = qg_random_between(&random, 2, 4), turn = 360 / (float)sides;
        const float half = inner * tanf(3.14159265f / (float)sides);
        const float degrees = qg_random_between(&random, 0, 90);
        const float shift = qg_random_between(&random, 0, 20);
        qg_scene scene = {0};
        qg_scene_plane(&scene, -9, -9, 9, 9, 0);
        for (int wall = 0; wall < sides; wall++) {
            const size_t first = scene.triangle_count;
            qg_scene_box(&scene, at(inner, -1, -half - 0.1f), at(inner + 0.1f, 9, half + 0.1f));
            qg_scene_rotate(&scene, first, degrees + turn * (float)wall);
        }
        qg_scene_shift(&scene, 0, at(shift, 0, 0));
        fixture f = bake_for_walking(&scene);
        for (int i = 0; i < 80; i++) {
            const bool is_behind = i % 2;
            const float along = qg_random_between(&random, 0.5f - half, half - 0.5f);
            qg_vec3 goal = qg_rotated(at(inner + (is_behind ? 0.2f : -0.1f), 0, along),
                                      degrees + turn * (float)(i >> 1));
            goal.x += shift;
            assert_int_equal(status_of(&f, at(shift, 0, 0), goal, NULL),
                             is_behind ? QG_PATH_PARTIAL : QG_PATH_COMPLETE);
        }
        fixture_free(&f);
    }
}

static void the_ends_of_a_link_stay_on_their_side_of_walls_and_floors(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -6, -6, 6, 6, 0);
    qg_scene_box(&scene, at(0, 0, -7), at(0.1, 9, 7));
    qg_scene_box(&scene, at(0.6, 0, -1.5), at(3, 9, 1.5));
    qg_scene_slab(&scene, -6, -6, -2, 6, 2.3f);
    fixture f = bake_for_walking(&scene);
    /* The link leads from chest height under the slab to the aisle behind the wall. */
    const qg_vec3 from = at(-4, 1.4, 0), to = at(0.25, 0, 0.3), east = at(5, 0, 0);
    const qg_hand_link link = {.from = {from, from}, .to = {to, to}, .move = QG_MOVE_TELEPORT};
    assert_int_equal(status_of(&f, at(-4, 0, 3), east, NULL), QG_PATH_PARTIAL);
    assert_ok(qg_world_add_link(f.world, &link, sizeof link, NULL, NULL));
    assert_int_equal(status_of(&f, at(-4, 0, 3), east, NULL), QG_PATH_COMPLETE);
    fixture_free(&f);
}

static void a_goal_in_a_sealed_house_or_high_in_the_air_is_not_reached(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -12, -12, 12, 12, 0);
    qg_scene_box(&scene, at(-3, 0, -3), at(3, 2.5, 3));
    fixture f = fixture_bake(&scene, NULL, NULL, 0);
    const qg_vec3 start = at(-9, 0, 0), hall = at(-2, 0, 0), yard = at(9, 0, 9);
    assert_int_equal(status_of(&f, start, hall, NULL), QG_PATH_PARTIAL);
    assert_int_equal(status_of(&f, start, at(0, 1, 0), NULL), QG_PATH_PARTIAL);
    assert_int_equal(status_of(&f, start, at(-7, 3, 0), NULL), QG_PATH_PARTIAL);
    assert_int_equal(status_of(&f, start, at(-13, 0, 0), NULL), QG_PATH_PARTIAL);

    qg_path path = checked_path(&f, at(-9, 0.5, 0), at(-7, 1.2, 0), NULL);
    assert_int_equal(path.status, QG_PATH_COMPLETE);
    assert_near(path.start_moved, 0.5, 0.01);
    assert_near(path.goal_moved, 1.2, 0.01);

    const qg_vec3 goals[2] = {hall, yard};
    assert_ok(qg_find_path_to_any(f.query, start, goals, 2, NULL, &path, NULL));
    assert_true(path.status == QG_PATH_COMPLETE && path.goal == 1);

    qg_filter lenient = default_filter(), near = lenient;
    lenient.snap_reach = lenient.snap_rise = 2;
    assert_int_equal(status_of(&f, start, hall, &lenient), QG_PATH_COMPLETE);
    near.goal_radius = 1;
    assert_int_equal(status_of(&f, start, hall, &near), QG_PATH_PARTIAL);
    near.goal_radius = 2;
    path = checked_path(&f, start, hall, &near);
    assert_int_equal(path.status, QG_PATH_COMPLETE);
    assert_at(path.points[path.point_count - 1], -4, 0, 0, 0.01);
    fixture_free(&f);
}

static void no_position_snaps_through_a_floor(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -8, -8, 8, 8, 0);
    qg_scene_slab(&scene, -8, -8, 8, 8, 2.3f);
    qg_scene_box(&scene, at(-4, 2.3, -2), at(-0.3, 6, 2));
    qg_scene_box(&scene, at(0.3, 2.3, -2), at(4, 6, 2));
    fixture f = bake_for_walking(&scene);
    assert_near(nearest(&f, at(6, 1.85, 6), NULL).position.y, 0, 0.05);    /* under the ceiling */
    assert_near(nearest(&f, at(0, 2.3, 0), NULL).position.y, 2.3, 0.05);   /* between the boxes */
    assert_near(nearest(&f, at(2, 2.3, 1.5), NULL).position.y, 2.3, 0.05); /* inside one */
    fixture_free(&f);
}

static void chest_height_over_a_slope_snaps_straight_down(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_ramp(&scene, -10, -10, 10, 10, -5.7735f, 5.7735f);
    for (int i = -6; i <= 6; i += 3) qg_scene_box(&scene, at(i, -6, i), at(i + 0.3, 9, i + 0.3));
    fixture f = bake_for_walking(&scene);
    uint64_t seed = 2;
    for (int i = 0; i < 2000; i++) {
        const qg_vec3 feet = random_spot(&f, NULL, &seed).position;
        const qg_vec3 found = nearest(&f, at(feet.x, feet.y + 0.9, feet.z), NULL).position;
        assert_true(found.x == feet.x && found.z == feet.z);
        /* Beside the mesh, the height makes no difference either. */
        const qg_vec3 by_edge = at(feet.x * 0.9, feet.y * 0.9 + 1.5, 9.9);
        assert_near(nearest(&f, by_edge, NULL).position.x, by_edge.x, 0.02);
    }
    fixture_free(&f);
}

/* Two blocks meet at a corner, so for a body with no radius, the two floors between them do too. */
static void a_returned_point_finds_its_island_again(void **state) {
    (void)state;
    for (int far = 0; far < 3; far++) {
        const float x = 2000 * (float)(far * far);
        qg_scene scene = {0};
        qg_scene_plane(&scene, -4, -4, 4, 4, 0);
        qg_scene_box(&scene, at(-5, 0, -5), at(-0.01, 9, -0.01));
        qg_scene_box(&scene, at(0.01, 0, 0.01), at(5, 9, 5));
        qg_scene_shift(&scene, 0, at(x, 0, 0));
        qg_settings settings = walking_settings();
        settings.radius = 0;
        fixture f = fixture_bake(&scene, &settings, NULL, 0);
        const qg_vec3 sides[2] = {at(x - 2, 0, 2), at(x + 2, 0, -2)};
        for (int k = 0; k < 2; k++) {
            const qg_path path = checked_path(&f, sides[k], sides[1 - k], NULL);
            const qg_vec3 end = path.points[path.point_count - 1];
            assert_at(end, x, 0, 0, 0.02);
            assert_int_equal(status_of(&f, end, sides[k], NULL), QG_PATH_COMPLETE);
            qg_spot slid = {.position = sides[k]};
            assert_ok(qg_move_along_surface(f.query, slid, at(x, 0, 0), NULL, &slid, NULL));
            assert_int_equal(status_of(&f, slid.position, sides[k], NULL), QG_PATH_COMPLETE);
        }
        fixture_free(&f);
    }
}

static qg_filter ground_filter(void) {
    qg_filter filter = default_filter();
    filter.options = QG_FOLLOW_GROUND;
    return filter;
}

static void a_path_over_a_ridge_has_its_true_length(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_ramp(&scene, -8, -3, 0, 3, 0, 6);
    qg_scene_ramp(&scene, 0, -3, 8, 3, 6, 0);
    fixture f = bake_for_walking(&scene);
    const qg_filter filter = ground_filter();
    assert_near(checked_path(&f, at(-4, 3, 1), at(4, 3, 1), NULL).length, 8, 0.01);
    assert_near(checked_path(&f, at(-4, 3, 1), at(4, 3, 1), &filter).length, 10, 0.1);
    fixture_free(&f);
}

static void every_walk_follows_the_ground_and_links_count_their_tracks(void **state) {
    (void)state;
    qg_scene scene = {0};
    build_town(&scene, 4);
    qg_scene_spiral(&scene, 3, 7, 5, 1.5f);
    fixture f = fixture_bake(&scene, NULL, NULL, 0);
    const qg_filter filter = ground_filter();
    uint64_t seed = 3;
    size_t added = 0;
    for (int trip = 0; trip < 300; trip++) {
        const qg_vec3 start = random_spot(&f, NULL, &seed).position;
        const qg_vec3 goal = random_spot(&f, NULL, &seed).position;
        const qg_path plain = checked_path(&f, start, goal, NULL);
        const qg_path path = checked_path(&f, start, goal, &filter);
        assert_near(path.cost, plain.cost, 1e-4);
        added += path.point_count - plain.point_count;
        double length = 0;
        for (size_t leg = 0; leg + 1 < path.point_count; leg++) {
            const qg_vec3 a = path.points[leg], b = path.points[leg + 1];
            qg_crossing crossing = QG_CROSSING_INIT;
            const bool is_link = qg_path_crossing(f.query, leg, &crossing);
            length += is_link ? (double)crossing.length : distance_between(a, b);
            if (is_link) continue;
            const qg_vec3 middle = at((a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2);
            assert_near(distance_between(nearest(&f, middle, NULL).position, middle), 0, 0.11);
        }
        assert_near(path.length, length, 0.2);
    }
    assert_true(added > 100);
    fixture_free(&f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_end_in_a_narrow_aisle_stays_on_its_side_of_the_wall),
        cmocka_unit_test(any_goal_in_a_room_is_reached_and_none_behind_its_walls),
        cmocka_unit_test(a_wall_at_any_angle_and_place_is_known_to_a_cell),
        cmocka_unit_test(the_ends_of_a_link_stay_on_their_side_of_walls_and_floors),
        cmocka_unit_test(a_goal_in_a_sealed_house_or_high_in_the_air_is_not_reached),
        cmocka_unit_test(no_position_snaps_through_a_floor),
        cmocka_unit_test(chest_height_over_a_slope_snaps_straight_down),
        cmocka_unit_test(a_returned_point_finds_its_island_again),
        cmocka_unit_test(a_path_over_a_ridge_has_its_true_length),
        cmocka_unit_test(every_walk_follows_the_ground_and_links_count_their_tracks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
