/* Every kind of shortcut is found, at any rotation, and none that a body cannot make. */
#include "rotated_scene.h"

#define assert_moves(t, start, goal, moves)                                                        \
    assert_string_equal(moves_between(t, start, goal, NULL), moves)

/* A wall too high to jump, across the ground, with an opening. */
static void add_pierced_wall(qg_scene *scene, double half_width, double sill, double lintel) {
    add_ground(scene);
    add_box(scene, 0, 0.3, 0, 30, -13, -half_width);
    add_box(scene, 0, 0.3, 0, 30, half_width, 13);
    add_box(scene, 0, 0.3, 0, sill, -half_width, half_width);
    add_box(scene, 0, 0.3, lintel, 30, -half_width, half_width);
}

static void window(qg_scene *scene) {
    add_pierced_wall(scene, 0.8, 1, 3.1);
}

static void narrow_window(qg_scene *scene) {
    add_pierced_wall(scene, 0.3, 1, 3.1);
}

static void low_window(qg_scene *scene) {
    add_pierced_wall(scene, 0.8, 1, 2.7);
}

static void a_body_leaps_through_a_window_that_it_fits(void **state) {
    (void)state;
    for (rotated_scene t = {.build = window}; next_rotation(&t);) {
        assert_moves(&t, at(-5, 0, 3), at(5, 0, -2), "leap");
        assert_moves(&t, at(5, 0, 3), at(-5, 0, 3), "leap");
    }
    for (rotated_scene t = {.build = narrow_window}; next_rotation(&t);)
        assert_moves(&t, at(-5, 0, 0), at(5, 0, 0), "none");
    for (rotated_scene t = {.build = low_window}; next_rotation(&t);)
        assert_moves(&t, at(-5, 0, 0), at(5, 0, 0), "none");
}

static void gap_under_a_ceiling(qg_scene *scene) {
    add_box(scene, -8, 0, -1, 0, -3, 3);
    add_box(scene, 3, 11, -1, 0, -3, 3);
    add_box(scene, -12, 15, 1.95, 2.3, -7, 7);
}

static void a_gap_is_leapt_under_a_low_ceiling(void **state) {
    (void)state;
    for (rotated_scene t = {.build = gap_under_a_ceiling}; next_rotation(&t);) {
        assert_moves(&t, at(-4, 0, 0), at(7, 0, 0), "leap");
        assert_true(in_scene(&t, first_crossing(&t).apex).y <= 0.15f);
    }
}

static void post(qg_scene *scene) {
    add_ground(scene);
    add_box(scene, -0.35, 0.35, 0, 2, -0.35, 0.35);
}

static void a_post_can_be_landed_on_with_no_ledge_radius(void **state) {
    (void)state;
    qg_settings settings = QG_SETTINGS_INIT;
    settings.ledge_radius = 0;
    for (rotated_scene t = {.build = post, .settings = &settings}; next_rotation(&t);) {
        assert_moves(&t, at(-5, 0, 1), at(0, 2, 0), "jump_up");
        assert_moves(&t, at(0, 2, 0), at(4, 0, 4), "drop");
    }
}

static void storeys(qg_scene *scene) {
    for (int i = 0; i < 4; i++)
        qg_scene_slab(scene, -6.0f + 1.5f * (float)i, -4, 6, 4, 2.6f * (float)i);
}

static void stacked_storeys_are_joined_one_by_one(void **state) {
    (void)state;
    qg_filter filter = default_filter();
    filter.drop_height = 3;
    for (rotated_scene t = {.build = storeys}; next_rotation(&t);) {
        assert_moves(&t, at(3, 0, 0), at(3, 7.8, 0), "jump_up jump_up jump_up");
        assert_string_equal(moves_between(&t, at(3, 7.8, 0), at(3, 0, 0), &filter),
                            "drop drop drop");
    }
}

static void roof_between_roofs(qg_scene *scene) {
    add_box(scene, -8, 0, -1, 0, -3, 3);
    add_box(scene, 1, 2.8, -3, -2, -3, 3);
    add_box(scene, 3.8, 11, -1, 0, -3, 3);
}

static void a_leap_passes_over_a_nearer_landing(void **state) {
    (void)state;
    qg_filter filter = default_filter();
    filter.jump_height = 1;
    filter.climb_height = 0;
    for (rotated_scene t = {.build = roof_between_roofs}; next_rotation(&t);)
        assert_string_equal(moves_between(&t, at(-4, 0, 0), at(7, 0, 0), &filter), "leap");
}

static void ramp_beside_a_deck(qg_scene *scene) {
    qg_scene_ramp(scene, -10, -4, 10, 0, -5, 5);
    add_box(scene, -10, 10, -1, 0, 3, 7);
}

static void a_sloped_edge_has_links_as_far_as_the_abilities_go(void **state) {
    (void)state;
    for (rotated_scene t = {.build = ramp_beside_a_deck}; next_rotation(&t);)
        for (int x = -4; x <= 4; x += 2) {
            assert_moves(&t, at(x, x / 2.0, -2), at(x, 0, 5), "leap");
            assert_true(plan_length(&t.path) < 8);
            assert_moves(&t, at(x, 0, 5), at(x, x / 2.0, -2), "leap");
            assert_true(plan_length(&t.path) < 8);
        }
}

/* A round tower 9 m high. `roughness` moves its wall in and out at random. */
static void add_tower(qg_scene *scene, double roughness) {
    enum { SIDES = 32, COURSES = 12 };
    qg_vec3 wall[COURSES + 1][SIDES];
    for (int k = 0; k <= COURSES; k++)
        for (int i = 0; i < SIDES; i++) {
            const double angle = i * 6.283185307 / SIDES,
                         radius = 4 + roughness * sin(i * 12.9 + k * k * 7.7);
            wall[k][i] = at(radius * cos(angle), 9.0 * k / COURSES, radius * sin(angle));
        }
    add_ground(scene);
    for (int i = 0; i < SIDES; i++) {
        const int next = (i + 1) % SIDES;
        qg_scene_triangle(scene, at(0, 9, 0), wall[COURSES][next], wall[COURSES][i]);
        for (int k = 0; k < COURSES; k++)
            qg_scene_quad(scene, wall[k][i], wall[k + 1][i], wall[k + 1][next], wall[k][next]);
    }
}

static void round_tower(qg_scene *scene) {
    add_tower(scene, 0);
}

static void rough_tower(qg_scene *scene) {
    add_tower(scene, 0.15);
}

static void round_and_rough_walls_are_climbed_from_every_side(void **state) {
    (void)state;
    for (int rough = 0; rough < 2; rough++)
        for (rotated_scene t = {.build = rough ? rough_tower : round_tower}; next_rotation(&t);)
            for (int i = 0; i < 8; i++) {
                const qg_vec3 foot = at(9 * cos(i * 0.785), 0, 9 * sin(i * 0.785));
                assert_moves(&t, foot, at(0, 9, 0), "climb_up");
                assert_true(plan_length(&t.path) < 9 + 3);
                assert_moves(&t, at(0, 9, 0), foot, "climb_down");
            }
}

static void add_corniced_block(qg_scene *scene, double lip) {
    add_ground(scene);
    add_box(scene, -3, 3, 0, 9, -3, 3);
    add_box(scene, -3 - lip, 3 + lip, 8.7, 9, -3 - lip, 3 + lip);
}

static void cornice(qg_scene *scene) {
    add_corniced_block(scene, 0.25);
}

static void overhang(qg_scene *scene) {
    add_corniced_block(scene, 1.2);
}

static void block_on_stilts(qg_scene *scene) {
    add_ground(scene);
    add_box(scene, -3, 3, 4, 9, -3, 3);
}

static void a_climb_passes_a_cornice_but_never_thin_air(void **state) {
    (void)state;
    for (rotated_scene t = {.build = cornice}; next_rotation(&t);)
        assert_moves(&t, at(-8, 0, 0), at(0, 9, 0), "climb_up");
    for (rotated_scene t = {.build = overhang}; next_rotation(&t);)
        assert_moves(&t, at(-8, 0, 0), at(0, 9, 0), "none");
    for (rotated_scene t = {.build = block_on_stilts}; next_rotation(&t);)
        assert_moves(&t, at(-8, 0, 0), at(0, 9, 0), "none");
}

/* Two wall walks in line, with a tower between them that stands out a little. */
static void tower_between_walks(qg_scene *scene) {
    add_box(scene, -9, -1, -1, 0, -2, 0);
    qg_scene_quad(scene, at(1, 0, -2), at(1, 0, 0), at(9, 0, 4), at(9, 0, 2));
    add_box(scene, -1, 1, -9, 30, -9, -1.1);
}

static void an_oblique_leap_passes_a_tower(void **state) {
    (void)state;
    for (rotated_scene t = {.build = tower_between_walks}; next_rotation(&t);) {
        assert_moves(&t, at(-7, 0, -1), at(7, 0, 2), "leap");
        assert_moves(&t, at(7, 0, 2), at(-7, 0, -1), "leap");
    }
}

static void hurdle_in_a_passage(qg_scene *scene) {
    add_ground(scene);
    add_box(scene, -0.2, 0.2, 0, 1, -0.8, 0.8);
    add_box(scene, -4, 4, -0.5, 30, -6, -0.8);
    add_box(scene, -4, 4, -0.5, 30, 0.8, 6);
}

static void a_hurdle_is_leapt_in_a_narrow_passage(void **state) {
    (void)state;
    for (rotated_scene t = {.build = hurdle_in_a_passage, .extra_rotations = 18};
         next_rotation(&t);)
        assert_moves(&t, at(-3, 0, 0), at(3, 0, 0), "leap");
}

static void fence(qg_scene *scene) {
    add_ground(scene);
    add_box(scene, 0, 0.1, 0, 1, -13, 13);
}

static void bank_above_a_slope(qg_scene *scene) {
    qg_scene_ramp(scene, -8, -5, 0, 5, -4, 0);
    add_box(scene, 0, 6, -1, 2.3, -5, 5);
}

static void a_run_up_never_puts_a_move_out_of_reach(void **state) {
    (void)state;
    qg_settings settings = QG_SETTINGS_INIT;
    settings.leap_distance = 2.2f;
    settings.climb_height = 0;
    for (rotated_scene t = {.build = fence, .settings = &settings}; next_rotation(&t);)
        assert_moves(&t, at(-3, 0, 0), at(3, 0, 0), "leap");
    for (rotated_scene t = {.build = bank_above_a_slope, .settings = &settings}; next_rotation(&t);)
        assert_moves(&t, at(-4, -2, 0), at(3, 2.3, 0), "jump_up");
}

static void roof_with_a_parapet(qg_scene *scene) {
    add_ground(scene);
    add_box(scene, 0, 8, 0, 2.5, -14, 14);
    add_box(scene, 0, 0.3, 2.5, 3.5, -14, 14);
}

static void a_parapet_is_climbed_over_by_one_who_cannot_jump(void **state) {
    (void)state;
    qg_settings settings = QG_SETTINGS_INIT;
    settings.jump_height = 0;
    for (rotated_scene t = {.build = roof_with_a_parapet, .settings = &settings};
         next_rotation(&t);)
        assert_moves(&t, at(-4, 0, 0), at(4, 2.5, 0), "climb_up");
}

static void a_drop_passes_over_ground_that_is_no_place_to_land(void **state) {
    (void)state;
    qg_scene scene = {0};
    add_ground(&scene);
    add_box(&scene, -8, 0, 0, 4, -14, 14);
    float outline[8];
    qg_volume moat = box_volume(outline, -10, -15, 1.8f, 15, 0, 0);
    moat.surface.rules = QG_RULE_NO_LANDING;
    rotated_scene t = {.f = fixture_bake(&scene, NULL, &moat, 1)};
    assert_moves(&t, at(-2, 4, 1), at(5, 0, 1), "drop");
    assert_true(first_crossing(&t).to.x >= 1.8f);
    fixture_free(&t.f);
}

static void chasm(qg_scene *scene) {
    add_box(scene, -8, 0, -1, 0, -3, 3);
    add_box(scene, 60, 68, -1, 0, -3, 3);
}

static void a_long_leap_crosses_several_tiles(void **state) {
    (void)state;
    qg_settings settings = QG_SETTINGS_INIT;
    settings.leap_distance = 64;
    for (rotated_scene t = {.build = chasm, .settings = &settings}; next_rotation(&t);) {
        assert_moves(&t, at(-4, 0, 0), at(64, 0, 0), "leap");
        assert_moves(&t, at(64, 0, 0), at(-4, 0, 0), "leap");
    }
}

static void crate(qg_scene *scene) {
    add_ground(scene);
    add_box(scene, -1.5, 1.5, 0, 1.2, -1.5, 1.5);
}

static void an_ability_of_zero_turns_its_move_off(void **state) {
    (void)state;
    qg_settings settings = QG_SETTINGS_INIT;
    settings.jump_height = settings.climb_height = 0;
    for (rotated_scene t = {.build = crate, .settings = &settings}; next_rotation(&t);) {
        assert_moves(&t, at(-5, 0, 0), at(0, 1.2, 0), "none");
        assert_moves(&t, at(0, 1.2, 0), at(-5, 0, 0), "drop");
        assert_int_equal(count_links(&t.f, QG_MOVE_JUMP_UP) + count_links(&t.f, QG_MOVE_LEAP), 0);
    }
    settings.climb_height = 20;
    settings.drop_height = settings.leap_distance = 0;
    for (rotated_scene t = {.build = crate, .settings = &settings}; next_rotation(&t);) {
        assert_moves(&t, at(-5, 0, 0), at(0, 1.2, 0), "climb_up");
        assert_moves(&t, at(0, 1.2, 0), at(-5, 0, 0), "climb_down");
    }
}

static void low_wall(qg_scene *scene) {
    add_ground(scene);
    add_box(scene, 0, 0.3, 0, 2, -13, 13);
}

static void a_wall_low_enough_to_leap_is_climbed_by_one_who_cannot_leap(void **state) {
    (void)state;
    qg_settings settings = QG_SETTINGS_INIT;
    settings.leap_distance = 0;
    for (rotated_scene t = {.build = low_wall, .settings = &settings}; next_rotation(&t);)
        assert_moves(&t, at(-4, 0, 0), at(4, 0, 0), "climb_over");
}

static void thin_wall(qg_scene *scene) {
    add_ground(scene);
    add_box(scene, 0, 0.02, 0, 9, -13, 13);
}

static void a_slim_body_climbs_over_a_very_thin_wall(void **state) {
    (void)state;
    qg_settings settings = QG_SETTINGS_INIT;
    settings.radius = settings.cell_size = 0.2f;
    for (rotated_scene t = {.build = thin_wall, .settings = &settings}; next_rotation(&t);) {
        assert_moves(&t, at(-4, 0, 0), at(4, 0, 0), "climb_over");
        assert_true(plan_length(&t.path) < 8.3);
    }
}

/* The sill is too narrow to stand on, and the opening is 0.15 m wider than the body. */
static void deep_window(qg_scene *scene) {
    qg_scene_plane(scene, -4, -2, 4, 2, 0);
    add_box(scene, 0, 0.7, 0, 30, -3, -0.43);
    add_box(scene, 0, 0.7, 0, 30, 0.52, 3);
    add_box(scene, 0, 0.7, 0, 1, -0.43, 0.52);
    add_box(scene, 0, 0.7, 3.2, 30, -0.43, 0.52);
}

static void smaller_cells_do_not_close_a_deep_window(void **state) {
    (void)state;
    qg_settings settings = QG_SETTINGS_INIT;
    settings.cell_size = 0.1f;
    for (rotated_scene t = {.build = deep_window, .settings = &settings}; next_rotation(&t);)
        assert_moves(&t, at(-3, 0, 0), at(3, 0, 0), "leap");
}

static void leaning_cliff(qg_scene *scene) {
    qg_scene_plane(scene, -8, -5, 0, 5, 0);
    qg_scene_ramp(scene, 0, -5, 2.7f, 5, 0, 10);
    qg_scene_plane(scene, 2.7f, -5, 10, 5, 10);
}

static void a_very_high_step_does_not_spoil_a_climb(void **state) {
    (void)state;
    qg_settings settings = QG_SETTINGS_INIT;
    settings.step = 1.7f;
    for (rotated_scene t = {.build = leaning_cliff, .settings = &settings}; next_rotation(&t);)
        assert_moves(&t, at(-5, 0, 0), at(7, 10, 0), "climb_up");
}

/* The alley is 0.15 m wider than the body. */
static void step_in_an_alley(qg_scene *scene) {
    qg_scene_plane(scene, -4, -2, 5, 2, 0);
    add_box(scene, 0, 5, 0, 30, -3, -0.475);
    add_box(scene, 0, 5, 0, 30, 0.475, 3);
    add_box(scene, 2, 5, 0, 1.5, -0.475, 0.475);
}

static void a_step_is_jumped_in_an_alley_that_the_body_just_fits(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 80; i++) {
        rotated_scene t = {.build = step_in_an_alley};
        bake_at_random(&t, 30, &seed);
        assert_moves(&t, at(-3, 0, 0), at(3.5, 1.5, 0), "jump_up");
        fixture_free(&t.f);
    }
}

static void no_link_starts_or_ends_in_a_low_volume_that_hangs_above_the_floor(void **state) {
    (void)state;
    qg_scene scene = {0};
    fence(&scene);
    float outline[8];
    qg_volume wire = box_volume(outline, -10, -1, 10, 1, 0, 0);
    wire.bottom = 0.3f;
    wire.top = 0.4f;
    wire.surface.rules = QG_RULE_NO_LINKS;
    rotated_scene t = {.f = fixture_bake(&scene, NULL, &wire, 1)};
    assert_moves(&t, at(-4, 0, 0), at(4, 0, 0), "leap");
    assert_true(fabsf(first_crossing(&t).from.z) > 1 && fabsf(first_crossing(&t).to.z) > 1);
    fixture_free(&t.f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_leaps_through_a_window_that_it_fits),
        cmocka_unit_test(a_gap_is_leapt_under_a_low_ceiling),
        cmocka_unit_test(a_post_can_be_landed_on_with_no_ledge_radius),
        cmocka_unit_test(stacked_storeys_are_joined_one_by_one),
        cmocka_unit_test(a_leap_passes_over_a_nearer_landing),
        cmocka_unit_test(a_sloped_edge_has_links_as_far_as_the_abilities_go),
        cmocka_unit_test(round_and_rough_walls_are_climbed_from_every_side),
        cmocka_unit_test(a_climb_passes_a_cornice_but_never_thin_air),
        cmocka_unit_test(an_oblique_leap_passes_a_tower),
        cmocka_unit_test(a_hurdle_is_leapt_in_a_narrow_passage),
        cmocka_unit_test(a_run_up_never_puts_a_move_out_of_reach),
        cmocka_unit_test(a_parapet_is_climbed_over_by_one_who_cannot_jump),
        cmocka_unit_test(a_drop_passes_over_ground_that_is_no_place_to_land),
        cmocka_unit_test(a_long_leap_crosses_several_tiles),
        cmocka_unit_test(a_wall_low_enough_to_leap_is_climbed_by_one_who_cannot_leap),
        cmocka_unit_test(a_slim_body_climbs_over_a_very_thin_wall),
        cmocka_unit_test(smaller_cells_do_not_close_a_deep_window),
        cmocka_unit_test(a_very_high_step_does_not_spoil_a_climb),
        cmocka_unit_test(a_step_is_jumped_in_an_alley_that_the_body_just_fits),
        cmocka_unit_test(no_link_starts_or_ends_in_a_low_volume_that_hangs_above_the_floor),
        cmocka_unit_test(an_ability_of_zero_turns_its_move_off)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
