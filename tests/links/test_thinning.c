/* Links are wide and few, and thinning them loses nothing. */
#include "rotated_scene.h"

static double ledge_height;

static void long_ledge(qg_scene *scene) {
    qg_scene_plane(scene, -8, -10, 0, 10, 0);
    add_box(scene, 0, 8, -1, ledge_height, -10, 10);
}

static void long_eave(qg_scene *scene) {
    qg_scene_plane(scene, -8, -10, 0.5f, 10, 0);
    qg_scene_slab(scene, 0, -10, 8, 10, 2.5f);
}

static void long_gap(qg_scene *scene) {
    add_box(scene, -8, -3, -1, 0, -10, 10);
    add_box(scene, 0, 8, -1, 0, -10, 10);
}

/* How many tiles the mesh's edge along x = 0, and the edge facing it, pass through at most. */
static size_t tiles_crossed(const rotated_scene *t) {
    size_t most = 0;
    for (int line = 0; line < 2; line++) {
        size_t count = 0;
        double last_x = HUGE_VAL, last_z = HUGE_VAL;
        for (int i = -100; i <= 100; i++) {
            const qg_vec3 p = qg_rotated(at(line ? 0.7 : -3.7, 0, i * 0.1), t->degrees);
            const double x = floor((p.x + t->shift.x) / 25.6), z = floor((p.z + t->shift.z) / 25.6);
            count += x != last_x || z != last_z;
            last_x = x;
            last_z = z;
        }
        if (count > most) most = count;
    }
    return most;
}

static void check_ledge(void (*build)(qg_scene *), double height, qg_move up, qg_move down) {
    ledge_height = height;
    for (rotated_scene t = {.build = build, .extra_rotations = 18}; next_rotation(&t);) {
        /* A gap is two ledges, and both ways over it are leaps. */
        const size_t most = (up == down ? 2 * 2 * 2 : 2) * tiles_crossed(&t);
        assert_in_range(count_links(&t.f, up), 1, most);
        assert_in_range(count_links(&t.f, down), 1, most);
        for (int z = -8; z <= 8; z += 2) { /* and it is crossed wherever suits the path */
            assert_string_equal(moves_between(&t, at(-6, 0, z), at(5, height, z), NULL),
                                qg_move_name(up));
            assert_true(plan_length(&t.path) < 11.3);
        }
    }
}

static void a_straight_ledge_has_at_most_two_links_each_way_in_a_tile(void **state) {
    (void)state;
    check_ledge(long_ledge, 1, QG_MOVE_JUMP_UP, QG_MOVE_DROP);
    check_ledge(long_ledge, 2.5, QG_MOVE_JUMP_UP, QG_MOVE_DROP);
    check_ledge(long_ledge, 5, QG_MOVE_CLIMB_UP, QG_MOVE_DROP);
    check_ledge(long_ledge, 12, QG_MOVE_CLIMB_UP, QG_MOVE_CLIMB_DOWN);
    check_ledge(long_eave, 2.5, QG_MOVE_JUMP_UP, QG_MOVE_DROP);
    check_ledge(long_gap, 0, QG_MOVE_LEAP, QG_MOVE_LEAP);
}

static void gap_with_a_pole(qg_scene *scene) {
    long_gap(scene);
    add_box(scene, -1.6, -1.4, -20, 30, -0.1, 0.1);
}

static void a_wide_link_is_split_around_an_obstacle(void **state) {
    (void)state;
    for (rotated_scene t = {.build = gap_with_a_pole}; next_rotation(&t);)
        for (int z = -2; z <= 2; z++) {
            assert_string_equal(moves_between(&t, at(-6, 0, z), at(5, 0, z), NULL), "leap");
            const qg_crossing crossing = first_crossing(&t);
            assert_true(fabsf(in_scene(&t, qg_crossing_position(&crossing, 0.5f)).z) > 0.35f);
            assert_true(plan_length(&t.path) < 11.5);
        }
}

static void a_guard_climbs_the_wall_that_the_hero_jumps(void **state) {
    (void)state;
    qg_filter guard = default_filter();
    guard.jump_height = guard.drop_height = 1;
    ledge_height = 2.5;
    for (rotated_scene t = {.build = long_ledge}; next_rotation(&t);)
        for (int z = -6; z <= 6; z += 6) {
            assert_string_equal(moves_between(&t, at(-6, 0, z), at(5, 2.5, z), &guard), "climb_up");
            assert_int_equal(first_crossing(&t).shape, QG_TRACK_CLIMB);
            assert_true(plan_length(&t.path) < 11.5);
            assert_string_equal(moves_between(&t, at(5, 2.5, z), at(-6, 0, z), &guard),
                                "climb_down");
        }
    for (rotated_scene t = {.build = long_eave}; next_rotation(&t);)
        assert_string_equal(moves_between(&t, at(-6, 0, 0), at(5, 2.5, 0), &guard), "none");
}

static void ledge_with_a_parapet(qg_scene *scene) {
    qg_scene_plane(scene, -8, -10, 0, 10, 0);
    add_box(scene, 0, 8, -1, 1.8, -10, 10);
    add_box(scene, 0, 0.3, 1.8, 2.6, -10, 10);
}

static void a_guard_climbs_the_parapet_that_the_hero_leaps(void **state) {
    (void)state;
    qg_filter guard = default_filter(), hero = guard;
    guard.jump_height = 1;
    hero.climb_height = 0;
    for (rotated_scene t = {.build = ledge_with_a_parapet}; next_rotation(&t);) {
        assert_string_equal(moves_between(&t, at(-6, 0, 0), at(5, 1.8, 0), &hero), "leap");
        assert_string_equal(moves_between(&t, at(-6, 0, 0), at(5, 1.8, 0), &guard), "climb_up");
    }
}

static void eave_on_one_short_wall(qg_scene *scene) {
    long_eave(scene);
    add_box(scene, 0, 0.5, 0, 2.5, 3, 6);
}

static void a_guard_finds_the_one_piece_of_wall_under_a_long_eave(void **state) {
    (void)state;
    qg_filter guard = default_filter();
    guard.jump_height = 1;
    for (rotated_scene t = {.build = eave_on_one_short_wall}; next_rotation(&t);) {
        assert_string_equal(moves_between(&t, at(-6, 0, -5), at(5, 2.5, -5), &guard), "climb_up");
        assert_near(in_scene(&t, first_crossing(&t).from).z, 4.5, 1.5 + 1.2 /* a hand's reach */);
    }
}

static void widening_gap(qg_scene *scene) {
    add_box(scene, -8, 0, -1, 0, -10, 10);
    qg_scene_quad(scene, at(1, 0, -10), at(4, 0, 10), at(12, 0, 10), at(12, 0, -10));
}

static void a_shorter_leap_takes_the_narrow_end_of_a_gap(void **state) {
    (void)state;
    qg_filter weak = default_filter();
    weak.leap_distance = 3.3f;
    for (rotated_scene t = {.build = widening_gap}; next_rotation(&t);) {
        assert_string_equal(moves_between(&t, at(-4, 0, 8), at(8, 0, 8), &weak), "leap");
        const qg_crossing crossing = first_crossing(&t);
        assert_near(plan_between(crossing.from, crossing.to), 3.2, 0.101);
    }
}

static void bollard(qg_scene *scene) {
    add_ground(scene);
    add_box(scene, -0.3, 0.3, 0, 0.8, -0.3, 0.3);
}

static void nothing_leaps_over_what_a_few_steps_go_round(void **state) {
    (void)state;
    for (rotated_scene t = {.build = bollard}; next_rotation(&t);)
        assert_int_equal(count_links(&t.f, QG_MOVE_LEAP), 0);
}

static void barely_wide_wall(qg_scene *scene) {
    add_ground(scene);
    add_box(scene, -8, 8, 0, 2, -0.55, 0.55);
}

static void a_narrow_top_is_one_strip_with_few_links(void **state) {
    (void)state;
    uint64_t most_islands = 0;
    for (rotated_scene t = {.build = barely_wide_wall, .extra_rotations = 6}; next_rotation(&t);) {
        qg_mesh_info info = QG_MESH_INFO_INIT;
        assert_ok(qg_mesh_get_info(t.f.mesh, &info, NULL));
        assert_true(info.links <= 4 * info.islands + 40);
        if (info.islands > most_islands) most_islands = info.islands;
    }
    assert_int_equal(most_islands, 2); /* the ground and the top */
}

static void small_crate(qg_scene *scene) {
    qg_scene_plane(scene, -6, -6, 6, 6, 0);
    add_box(scene, -0.5, 0.5, 0, 1, -0.5, 0.5);
}

static void corner_to_corner(qg_scene *scene) {
    add_box(scene, -4, 0, -1, 0, -4, 0);
    add_box(scene, 2, 6, -1, 0, 2, 6);
}

static bool are_within(qg_vec3 a, qg_vec3 b, double distance) {
    return hypot(plan_between(a, b), a.y - b.y) < distance;
}

/* Counts the pairs of links of one kind that start and end within the body's radius. */
static int count_twins(const fixture *f) {
    int twins = 0;
    qg_crossing a = QG_CROSSING_INIT, b = QG_CROSSING_INIT;
    for (qg_link_id i = 0; (i = qg_next_link(f->world, i));)
        for (qg_link_id k = i; (k = qg_next_link(f->world, k));)
            twins += qg_link_crossing(f->world, i, 0.5f, &a) &&
                     qg_link_crossing(f->world, k, 0.5f, &b) && a.move == b.move &&
                     are_within(a.from, b.from, 0.4) && are_within(a.to, b.to, 0.4);
    return twins;
}

/* Four tiles meet at the origin. */
static void a_crossing_that_a_seam_cuts_has_one_link(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 80; i++) {
        rotated_scene t = {.build = i & 1 ? small_crate : corner_to_corner};
        bake_at_random(&t, 0.6, &seed);
        assert_int_equal(count_twins(&t.f), 0);
        assert_true(count_links(&t.f, i & 1 ? QG_MOVE_JUMP_UP : QG_MOVE_LEAP) >= 2);
        fixture_free(&t.f);
    }
}

static void a_small_crate_is_jumped_onto_from_every_side(void **state) {
    (void)state;
    for (rotated_scene t = {.build = small_crate, .extra_rotations = 20}; next_rotation(&t);)
        for (int side = 0; side < 4; side++) {
            const qg_vec3 start = qg_rotated(at(-5, 0, 0), 90.0f * (float)side);
            assert_string_equal(moves_between(&t, start, at(0, 1, 0), NULL), "jump_up");
            assert_true(plan_length(&t.path) < 6.3);
        }
}

/* A short ramp leads up to a ledge, so a run-up goes downhill. */
static void ledge_above_ramp(qg_scene *scene) {
    qg_scene_plane(scene, -8, -4, -3, 4, 0);
    qg_scene_quad(scene, at(-3, 0, -4), at(-3, 0, 4), at(0, 2.1, 4), at(0, 2.1, -4));
    add_box(scene, 0, 6, 0, 3.2, -4, 4);
}

static void a_guard_jumps_from_the_top_of_a_ramp_as_in_his_own_bake(void **state) {
    (void)state;
    qg_filter guard = default_filter();
    guard.jump_height = 1.95f;
    guard.climb_height = 0;
    for (rotated_scene t = {.build = ledge_above_ramp}; next_rotation(&t);)
        assert_string_equal(moves_between(&t, at(-6, 0, 0), at(3, 3.2, 0), &guard), "jump_up");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_straight_ledge_has_at_most_two_links_each_way_in_a_tile),
        cmocka_unit_test(a_wide_link_is_split_around_an_obstacle),
        cmocka_unit_test(a_guard_climbs_the_wall_that_the_hero_jumps),
        cmocka_unit_test(a_guard_climbs_the_parapet_that_the_hero_leaps),
        cmocka_unit_test(a_narrow_top_is_one_strip_with_few_links),
        cmocka_unit_test(a_guard_finds_the_one_piece_of_wall_under_a_long_eave),
        cmocka_unit_test(a_shorter_leap_takes_the_narrow_end_of_a_gap),
        cmocka_unit_test(a_crossing_that_a_seam_cuts_has_one_link),
        cmocka_unit_test(a_small_crate_is_jumped_onto_from_every_side),
        cmocka_unit_test(a_guard_jumps_from_the_top_of_a_ramp_as_in_his_own_bake),
        cmocka_unit_test(nothing_leaps_over_what_a_few_steps_go_round)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
