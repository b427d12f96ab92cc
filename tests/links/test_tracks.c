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

/* A roof that slopes away, and above it the edge of a slab. Between them the hands reach neither
 * for a short way, if the slab is high enough. */
static float slab_height;
#define ROOF_TOP 3.2f
#define ROOF_RUN 1.6f
#define SLAB_EDGE 0.5f

static void roof_under_a_slab(qg_scene *scene) {
    qg_scene_plane(scene, -6, -2, 0, 2, 0);
    qg_scene_ramp(scene, 0, -2, ROOF_RUN, 2, 0, ROOF_TOP);
    qg_scene_slab(scene, SLAB_EDGE, -2, 5, 2, slab_height);
}

/* Returns how far a body's axis is from the roof or the slab, at any of its heights. */
static double distance_to_hold(qg_vec3 feet, float height) {
    const double to_roof = feet.y <= ROOF_TOP ? feet.y * ROOF_RUN / ROOF_TOP - feet.x : INFINITY;
    return feet.y + height >= slab_height - 0.2f ? fmin(to_roof, SLAB_EDGE - feet.x) : to_roof;
}

static void a_climb_has_a_hold_in_reach_at_every_height(void **state) {
    (void)state;
    const qg_settings settings = QG_SETTINGS_INIT;
    uint64_t seed = 1;
    int climbs = 0;
    for (int i = 0; i < 60; i++) {
        slab_height = (float)random_in(&seed, 3.6, 4.6);
        rotated_scene t = {.build = roof_under_a_slab};
        bake_at_random(&t, 1, &seed);
        const bool is_climbed =
            strcmp(moves_between(&t, at(-4, 0, 0), at(3, slab_height, 0), NULL), "climb_up") == 0;
        climbs += is_climbed;
        for (int k = 0; k < 200 && is_climbed; k++) {
            const qg_crossing crossing = first_crossing(&t);
            const qg_vec3 feet = in_scene(&t, qg_crossing_position(&crossing, (float)k / 200));
            if (feet.y > settings.step)
                assert_true(distance_to_hold(feet, settings.height) <= settings.radius + 0.8);
        }
        fixture_free(&t.f);
    }
    assert_in_range(climbs, 5, 59);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jump_and_a_drop_are_parabolas_over_the_true_ledge),
        cmocka_unit_test(a_level_leap_rises_like_a_jump),
        cmocka_unit_test(where_no_parabola_fits_it_rises_crosses_and_falls),
        cmocka_unit_test(a_character_who_can_only_just_make_a_jump_gets_no_arc),
        cmocka_unit_test(a_climb_follows_its_wall_and_gives_the_normal),
        cmocka_unit_test(a_climb_has_a_hold_in_reach_at_every_height)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
