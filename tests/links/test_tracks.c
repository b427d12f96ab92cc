/* A crossing gives a game all that it needs to animate the move. */
#include "rotated_scene.h"

static void block(qg_scene *scene) {
    add_ground(scene);
    add_box(scene, 0, 8, 0, 1.5, -6, 6);
}

static void assert_faces_west(const rotated_scene *t, const qg_crossing *crossing) {
    const qg_vec3 normal = direction_in_scene(t, crossing->normal);
    assert_near(hypot((double)normal.x, (double)normal.z), 1, 1e-3);
    assert_true(normal.x < -0.98f);
}

static void a_jump_and_a_drop_are_parabolas_over_the_true_ledge(void **state) {
    (void)state;
    for (rotated_scene t = {.build = block}; next_rotation(&t);)
        for (int up = 0; up < 2; up++) {
            const qg_vec3 ends[2] = {at(4, 1.5, 1), at(-6, 0, 1)};
            assert_string_equal(moves_between(&t, ends[up], ends[!up], NULL),
                                up ? "jump_up" : "drop");
            const qg_crossing crossing = first_crossing(&t);
            assert_int_equal(crossing.shape, QG_TRACK_PARABOLA);
            assert_at(in_scene(&t, crossing.ledge), 0, 1.5, 1, 0.25);
            assert_faces_west(&t, &crossing);
            assert_near(in_scene(&t, crossing.apex).y, 2, 0.45);
            assert_true(crossing.length > distance_between(crossing.from, crossing.to));
            /* Free flight: equal times give equal changes of vertical speed. */
            float y[5];
            for (int i = 0; i < 5; i++) y[i] = qg_crossing_position(&crossing, (float)i / 4).y;
            assert_near(y[0] - 2 * y[1] + y[2], y[2] - 2 * y[3] + y[4], 1e-3);
        }
}

static void gap(qg_scene *scene) {
    add_box(scene, -8, -4, -1, 0, -3, 3);
    add_box(scene, 0, 8, -1, 0, -3, 3);
}

static void a_level_leap_rises_like_a_jump(void **state) {
    (void)state;
    for (rotated_scene t = {.build = gap}; next_rotation(&t);) {
        assert_string_equal(moves_between(&t, at(-6, 0, 0), at(4, 0, 0), NULL), "leap");
        const qg_crossing crossing = first_crossing(&t);
        assert_int_equal(crossing.shape, QG_TRACK_PARABOLA);
        assert_near(in_scene(&t, crossing.apex).y, 0.5, 0.15);
    }
}

/* The ground gives no run-up, and the roof above no room for a high arc. */
static void eave_in_an_alley(qg_scene *scene) {
    qg_scene_plane(scene, -1.6f, -6, 6, 6, 0);
    qg_scene_slab(scene, 0, -9, 9, 9, 2.8f);
    add_box(scene, -3, -1.6, 0, 30, -12, 12);
    add_box(scene, -3, 12, 4.8, 30, -12, 12);
}

static void where_no_parabola_fits_it_rises_crosses_and_falls(void **state) {
    (void)state;
    qg_filter arcs_only = default_filter();
    arcs_only.options = QG_PARABOLAS_ONLY;
    for (rotated_scene t = {.build = eave_in_an_alley}; next_rotation(&t);) {
        assert_string_equal(moves_between(&t, at(3, 0, 0), at(3, 2.8, 0), NULL), "jump_up");
        const qg_crossing crossing = first_crossing(&t);
        assert_int_equal(crossing.shape, QG_TRACK_RISE_CROSS_FALL);
        assert_near(plan_between(crossing.from, qg_crossing_position(&crossing, 0.3f)), 0, 1e-3);
        assert_string_equal(moves_between(&t, at(3, 0, 0), at(3, 2.8, 0), &arcs_only), "none");
    }
}

static void a_character_who_can_only_just_make_a_jump_gets_no_arc(void **state) {
    (void)state;
    qg_filter weak = default_filter();
    weak.jump_height = 1.52f;
    for (rotated_scene t = {.build = block}; next_rotation(&t);) {
        assert_string_equal(moves_between(&t, at(-6, 0, 1), at(4, 1.5, 1), &weak), "jump_up");
        assert_true(in_scene(&t, first_crossing(&t).apex).y <= 1.52f);
    }
}

static void leaning_cliff(qg_scene *scene) {
    qg_scene_plane(scene, -8, -6, 0, 6, 0);
    qg_scene_ramp(scene, 0, -6, 3, 6, 0, 10);
    qg_scene_plane(scene, 3, -6, 10, 6, 10);
}

static void a_climb_follows_its_wall_and_gives_the_normal(void **state) {
    (void)state;
    for (rotated_scene t = {.build = leaning_cliff}; next_rotation(&t);) {
        assert_string_equal(moves_between(&t, at(-5, 0, 0), at(7, 10, 0), NULL), "climb_up");
        const qg_crossing crossing = first_crossing(&t);
        assert_int_equal(crossing.shape, QG_TRACK_CLIMB);
        assert_faces_west(&t, &crossing);
        assert_near(in_scene(&t, crossing.ledge).x, 3, 0.35);
        for (int i = 2; i <= 8; i++) {
            const qg_vec3 feet = in_scene(&t, qg_crossing_position(&crossing, (float)i / 10));
            assert_near(0.3f * feet.y - feet.x, 0.8, 0.45);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jump_and_a_drop_are_parabolas_over_the_true_ledge),
        cmocka_unit_test(a_level_leap_rises_like_a_jump),
        cmocka_unit_test(where_no_parabola_fits_it_rises_crosses_and_falls),
        cmocka_unit_test(a_character_who_can_only_just_make_a_jump_gets_no_arc),
        cmocka_unit_test(a_climb_follows_its_wall_and_gives_the_normal)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
