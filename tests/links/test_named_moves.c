/* A table of named moves is checked and stored, and each type of move is found where its figures
 * allow it and nowhere else. */
#include "rotated_scene.h"

#include <stdio.h>

#define assert_moves(t, start, goal, moves)                                                        \
    assert_string_equal(moves_between(t, start, goal, NULL), moves)

static qg_named_move row(const char *name, uint32_t type, float rise, float reach, float fall) {
    qg_named_move move = QG_NAMED_MOVE_INIT;
    (void)snprintf(move.name, sizeof move.name, "%s", name);
    move.type = type;
    move.rise = rise;
    move.reach = reach;
    *(type == QG_TYPE_GLIDE ? &move.ratio : &move.fall) = fall;
    return move;
}

static qg_settings table_of(qg_named_move move) {
    qg_settings settings = QG_SETTINGS_INIT;
    settings.moves[settings.move_count++] = move;
    return settings;
}

static void assert_refused(qg_named_move second, const char *start) {
    qg_settings settings = table_of(row("hop", QG_TYPE_JUMP, 1, 4, 3));
    settings.moves[settings.move_count++] = second;
    qg_error err;
    assert_int_equal(qg_settings_check(&settings, &err), QG_ERR_SETTING);
    assert_int_equal(err.item, 1);
    if (strncmp(err.message, start, strlen(start)) != 0) fail_msg("%s", err.message);
}

static void a_senseless_row_is_refused_by_its_name_and_field(void **state) {
    (void)state;
    assert_refused(row("soar", QG_TYPE_JUMP, 0, 4, 3), "move soar: rise is 0");
    assert_refused(row("soar", QG_TYPE_JUMP, 1, NAN, 3), "move soar: reach");
    assert_refused(row("soar", QG_TYPE_JUMP, 1, 4, -1), "move soar: fall is -1");
    assert_refused(row("soar", QG_TYPE_JUMP, 1, 100, 100),
                   "move soar: reach is 100 m, which carries");
    assert_refused(row("pull", QG_TYPE_MANTLE, 1, 2, 3),
                   "move pull: fall is 3, but a mantle has no fall");
    assert_refused(row("float", QG_TYPE_GLIDE, 1, 20, 0), "move float: ratio is 0");
    assert_refused(row("odd", 9, 1, 2, 3), "move odd: type is 9");
    assert_refused(row("hop", QG_TYPE_JUMP, 1, 2, 3), "move hop: name");
    assert_refused(row("walk", QG_TYPE_JUMP, 1, 2, 3), "move walk: name");
    assert_refused(row("a,b", QG_TYPE_JUMP, 1, 2, 3), "moves[1]: name");
}

static double gap, far_height;

static void bridge(qg_scene *scene) {
    add_box(scene, -8, 0, -0.5, 0, -2, 2);
    add_box(scene, gap, gap + 8, far_height - 0.5, far_height, -2, 2);
}

/* Expects the moves there and back across a gap, and returns the track of the way there. */
static qg_crossing check_bridge(const qg_settings *settings, double width, double height,
                                const char *there, const char *back) {
    qg_crossing crossing = QG_CROSSING_INIT;
    gap = width;
    far_height = height;
    for (rotated_scene t = {.build = bridge, .settings = settings}; next_rotation(&t);) {
        assert_moves(&t, at(gap + 4, height, 0), at(-4, 0, 0), back);
        assert_moves(&t, at(-4, 0, 0), at(gap + 4, height, 0), there);
        if (t.path.status == QG_PATH_COMPLETE) crossing = first_crossing(&t);
    }
    return crossing;
}

typedef struct saved_file {
    uint8_t bytes[1 << 14];
    size_t size;
} saved_file;

static bool keep_bytes(void *user, const void *bytes, size_t size) {
    saved_file *file = user;
    assert_true(size <= sizeof file->bytes - file->size);
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
    return true;
}

static void the_table_and_its_tracks_are_stored_with_the_mesh(void **state) {
    (void)state;
    qg_settings settings = table_of(row("float", QG_TYPE_GLIDE, 1, 30, 2.5f));
    settings.moves[0].speed = 7;
    gap = 15;
    far_height = -10;
    qg_scene scene = {0};
    bridge(&scene);
    qg_mesh *baked = qg_scene_bake(&scene, &settings), *loaded;
    qg_scene_free(&scene);
    saved_file file = {.size = 0};
    assert_ok(qg_mesh_save(baked, keep_bytes, &file, NULL));
    qg_mesh_destroy(baked);
    assert_ok(qg_mesh_load(file.bytes, file.size, NULL, &loaded, NULL));
    assert_ok(qg_mesh_get_settings(loaded, &settings, NULL));
    assert_true(settings.move_count == 1 && settings.moves[0].speed == 7 &&
                settings.moves[0].penalty == 4);
    assert_string_equal(qg_mesh_move_name(loaded, QG_MOVE_USER + 1), "user1");
    rotated_scene t = {.f = fixture_of(loaded)};
    assert_moves(&t, at(-4, 0, 0), at(19, -10, 0), "float");
    const qg_crossing crossing = first_crossing(&t);
    assert_int_equal(crossing.shape, QG_TRACK_GLIDE);
    assert_near(crossing.apex.y, 1, 0.01);
    assert_near(crossing.apex.x - crossing.from.x, 1.5, 0.1);
    fixture_free(&t.f);
}

static void a_jump_goes_less_far_uphill_and_farther_downhill(void **state) {
    (void)state;
    const qg_settings hop = table_of(row("hop", QG_TYPE_JUMP, 1.2f, 5, 4));
    (void)check_bridge(&hop, 3.6, 1.1, "none", "hop");
    (void)check_bridge(&hop, 5.2, 0, "none", "none");
    const qg_crossing c = check_bridge(&hop, 5.2, -3.5, "hop", "none");
    const double apex = c.apex.y - c.from.y;
    assert_int_equal(c.shape, QG_TRACK_PARABOLA);
    assert_true(apex <= 1.2 && plan_between(c.from, c.to) <=
                                   5.01 * (sqrt(apex) + sqrt(apex + 3.5)) / (2 * sqrt(1.2)));
}

static void two_moves_do_not_add_up_to_one(void **state) {
    (void)state;
    qg_settings settings = table_of(row("soar", QG_TYPE_JUMP, 4, 24, 12));
    settings.moves[settings.move_count++] = row("spring", QG_TYPE_JUMP, 8, 5, 10);
    (void)check_bridge(&settings, 16, 7, "none", "soar");
}

static void where_two_moves_make_one_crossing_both_are_offered(void **state) {
    (void)state;
    qg_settings settings = table_of(row("hop", QG_TYPE_JUMP, 1.2f, 5, 4));
    settings.moves[settings.move_count++] = row("bound", QG_TYPE_FLIGHT, 2, 6, 4);
    gap = 2;
    far_height = 0;
    for (rotated_scene t = {.build = bridge, .settings = &settings}; next_rotation(&t);)
        for (uint32_t i = 0; i < 2; i++) {
            qg_filter filter = default_filter();
            filter.forbidden_moves = QG_MOVE_BIT(QG_MOVE_USER + i);
            assert_string_equal(moves_between(&t, at(-4, 0, 0), at(6, 0, 0), &filter),
                                settings.moves[1 - i].name);
        }
}

static void a_long_leap_through_empty_air_is_a_parabola(void **state) {
    (void)state;
    qg_settings settings = QG_SETTINGS_INIT;
    settings.leap_distance = 25;
    assert_int_equal(check_bridge(&settings, 20, 0, "leap", "leap").shape, QG_TRACK_PARABOLA);
}

static void a_glide_keeps_to_its_ratio(void **state) {
    (void)state;
    const qg_settings glide = table_of(row("glide", QG_TYPE_GLIDE, 1, 40, 2.5f));
    (void)check_bridge(&glide, 25, -11, "glide", "none");
    (void)check_bridge(&glide, 25, -8, "none", "none");
}

static void a_ledge_is_mantled_and_stepped_off(void **state) {
    (void)state;
    qg_settings settings = table_of(row("mantle", QG_TYPE_MANTLE, 2.8f, 2.5f, 0));
    settings.moves[settings.move_count++] = row("step_off", QG_TYPE_DROP, 0, 2.5f, 6);
    assert_int_equal(check_bridge(&settings, -2, 2.6, "mantle", "step_off").shape,
                     QG_TRACK_RISE_CROSS_FALL);
    (void)check_bridge(&settings, -2, 3.2, "none", "step_off");
}

static double wall_height;

static void thin_wall(qg_scene *scene) {
    add_ground(scene);
    add_box(scene, 0, 0.3, 0, wall_height, -13, 13);
}

static void check_wall(const qg_settings *settings, double height, const char *move) {
    wall_height = height;
    for (rotated_scene t = {.build = thin_wall, .settings = settings}; next_rotation(&t);) {
        assert_moves(&t, at(-8, 0, 1), at(8, 0, 1), move);
        assert_true(t.path.status != QG_PATH_COMPLETE || plan_length(&t.path) < 16.3);
    }
}

static void a_vault_needs_an_obstacle(void **state) {
    (void)state;
    const qg_settings vault = table_of(row("vault", QG_TYPE_VAULT, 1.3f, 3, 0));
    check_wall(&vault, 1.1, "vault");
    check_wall(&vault, 1.5, "none");
    (void)check_bridge(&vault, 1.2, 0, "none", "none");
}

static void a_jump_over_a_wall_starts_on_open_ground(void **state) {
    (void)state;
    const qg_settings soar = table_of(row("soar", QG_TYPE_JUMP, 4, 12, 4));
    check_wall(&soar, 3.6, "soar");
    check_wall(&soar, 4.2, "none");
}

static void moat(qg_scene *scene) {
    add_box(scene, -8, 0, -9, 0, -3, 3);
    add_box(scene, 2.5, 9, -9, 6, -3, 3);
}

static void only_a_named_climb_catches_a_wall_across_a_gap(void **state) {
    (void)state;
    const qg_settings scale = table_of(row("scale", QG_TYPE_CLIMB, 12, 5, 0));
    for (rotated_scene t = {.build = moat, .settings = &scale}; next_rotation(&t);)
        assert_moves(&t, at(-4, 0, 0), at(6, 6, 0), "scale");
    for (rotated_scene t = {.build = moat}; next_rotation(&t);)
        assert_moves(&t, at(-4, 0, 0), at(6, 6, 0), "none");
    check_wall(&scale, 5, "scale");
}

static void bridge_by_a_wall(qg_scene *scene) {
    bridge(scene);
    add_box(scene, -8, 16, -3, 12, 2, 2.4);
}

static void a_wall_run_needs_its_wall(void **state) {
    (void)state;
    const qg_settings run = table_of(row("run", QG_TYPE_WALL_RUN, 1.5f, 11, 2));
    (void)check_bridge(&run, 8, 0, "none", "none");
    for (rotated_scene t = {.build = bridge_by_a_wall, .settings = &run}; next_rotation(&t);) {
        assert_moves(&t, at(-4, 0, 1), at(12, 0, 1), "run");
        const qg_crossing crossing = first_crossing(&t);
        assert_int_equal(crossing.shape, QG_TRACK_WALL_RUN);
        assert_near(direction_in_scene(&t, crossing.normal).z, -1, 0.02);
    }
}

static void a_thin_wall_is_climbed_over_at_the_price_of_a_climb_up(void **state) {
    (void)state;
    for (int height = 4; height <= 9; height += 5) {
        wall_height = height;
        for (rotated_scene t = {.build = thin_wall}; next_rotation(&t);) {
            assert_moves(&t, at(-5, 0, 1), at(5, 0, 1), "climb_over");
            const qg_crossing c = first_crossing(&t);
            assert_near(in_scene(&t, c.ledge).y, height, 0.11);
            assert_near(in_scene(&t, c.ledge).x, 0.15, 0.4);
            assert_near(direction_in_scene(&t, c.normal).x, -1, 0.05);
            assert_near(t.path.cost, plan_length(&t.path) - plan_between(c.from, c.to) + c.length,
                        0.3);
            /* It lets go at the top only if it can drop that far. */
            assert_int_equal(c.point_count, height > 6 ? 16 : 10);
            qg_filter filter = default_filter();
            filter.drop_height = 1;
            assert_string_equal(moves_between(&t, at(5, 0, 1), at(-5, 0, 1), &filter),
                                "climb_over");
            assert_int_equal(first_crossing(&t).point_count, 16);
            filter.climb_height = (float)height - 0.5f;
            assert_string_equal(moves_between(&t, at(-5, 0, 1), at(5, 0, 1), &filter), "none");
            filter = default_filter();
            filter.forbidden_moves = QG_MOVE_BIT(QG_MOVE_CLIMB_UP);
            assert_string_equal(moves_between(&t, at(-5, 0, 1), at(5, 0, 1), &filter), "none");
        }
    }
}

static void a_climb_over_has_the_cost_of_a_climb_up_unless_it_has_its_own(void **state) {
    (void)state;
    qg_scene scene = {0};
    wall_height = 4;
    thin_wall(&scene);
    fixture f = fixture_bake(&scene, NULL, NULL, 0);
    qg_filter filter = default_filter();
    const double usual = checked_path(&f, at(-5, 0, 1), at(5, 0, 1), &filter).cost;
    filter.move_penalty[QG_MOVE_CLIMB_UP] += 10;
    assert_near(checked_path(&f, at(-5, 0, 1), at(5, 0, 1), &filter).cost, usual + 10, 0.01);
    filter.move_penalty[QG_MOVE_CLIMB_OVER] = 6;
    assert_near(checked_path(&f, at(-5, 0, 1), at(5, 0, 1), &filter).cost, usual + 1, 0.01);
    fixture_free(&f);
}

static void step_with_a_lip(qg_scene *scene) {
    add_ground(scene);
    add_box(scene, 0, 6, 0, 0.5, -13, 13);
    add_box(scene, 0, 0.4, 0.5, 0.625, -13, 13);
}

static void a_climber_keeps_clear_of_a_lip_that_is_little_more_than_a_step_up(void **state) {
    (void)state;
    const qg_settings scale = table_of(row("scale", QG_TYPE_CLIMB, 9, 4, 0));
    for (rotated_scene t = {.build = step_with_a_lip, .settings = &scale}; next_rotation(&t);) {
        assert_moves(&t, at(-4, 0, 0), at(3, 0.5, 0), "scale");
        const qg_crossing c = first_crossing(&t);
        assert_true(in_scene(&t, c.points[1]).x <= -0.2f);
    }
}

static void a_post_on_a_seam_has_each_long_move_once(void **state) {
    (void)state;
    const qg_settings soar = table_of(row("soar", QG_TYPE_JUMP, 4, 16, 9));
    qg_scene scene = {0};
    add_ground(&scene);
    add_box(&scene, -0.65, 0.65, 0, 6, 2.35, 3.65);
    fixture f = fixture_bake(&scene, &soar, NULL, 0);
    qg_crossing seen[256];
    size_t count = 0;
    for (qg_link_id link = 0; (link = qg_next_link(f.world, link)) != 0; count++) {
        assert_true(count < 256);
        seen[count] = (qg_crossing)QG_CROSSING_INIT;
        qg_link_crossing(f.world, link, 0.5f, &seen[count]);
        for (size_t i = 0; i < count; i++)
            assert_true(distance_between(seen[i].from, seen[count].from) > 0.4 ||
                        distance_between(seen[i].to, seen[count].to) > 0.4);
    }
    assert_true(count >= 4);
    fixture_free(&f);
}

static void hatch(qg_scene *scene) {
    qg_scene_plane(scene, -6, -4, 0, 4, 0);
    add_box(scene, -6, -1.3, 4.8, 5, -4, 4);
    add_box(scene, -1.3, 0, 4.8, 5, -4, -0.65);
    add_box(scene, -1.3, 0, 4.8, 5, 0.65, 4);
    add_box(scene, 0, 6, 0, 5, -4, 4);
}

static void a_wall_is_climbed_through_a_hatch(void **state) {
    (void)state;
    for (rotated_scene t = {.build = hatch, .extra_rotations = 10}; next_rotation(&t);)
        assert_moves(&t, at(-4, 0, 0), at(4, 5, 0), "climb_up");
}

/* A wall in a gap. Each side is under an awning, too low for the body to rise straight up. */
static void wall_between_awnings(qg_scene *scene) {
    add_box(scene, -6, 0, -0.5, 0, -2, 2);
    add_box(scene, 4, 10, -0.5, 0, -2, 2);
    add_box(scene, 1.95, 2.05, -9, 0.9, -9, 9);
    add_box(scene, -7, -0.5, 2.5, 30, -9, 9);
    add_box(scene, 4.5, 11, 2.5, 30, -9, 9);
}

static void a_way_that_only_an_arc_fits_is_found(void **state) {
    (void)state;
    for (rotated_scene t = {.build = wall_between_awnings}; next_rotation(&t);) {
        assert_moves(&t, at(-3, 0, 0), at(7, 0, 0), "leap");
        assert_int_equal(first_crossing(&t).shape, QG_TRACK_PARABOLA);
    }
}

static void someone_who_may_not_swim_leaps_a_level_stream(void **state) {
    (void)state;
    qg_scene scene = {0};
    add_ground(&scene);
    float outline[8];
    const qg_volume stream = box_volume(outline, 0, -13, 3, 13, 1, 0);
    rotated_scene t = {.f = fixture_bake(&scene, NULL, &stream, 1)};
    qg_filter filter = default_filter();
    assert_int_equal(checked_path(&t.f, at(-5, 0, 4), at(8, 0, 4), &filter).point_count, 2);
    filter.forbidden_areas = 1 << 1;
    assert_string_equal(moves_between(&t, at(-5, 0, 4), at(8, 0, 4), &filter), "leap");
    assert_near(plan_length(&t.path), 13, 0.05);
    fixture_free(&t.f);
}

/* A fence whose top slopes from 1 m to 1.7 m. */
static void sloping_fence(qg_scene *scene) {
    qg_scene_plane(scene, -6, -3, 6, 3, 0);
    qg_scene_quad(scene, at(0, 0, -3), at(0, 1, -3), at(0, 1.7, 3), at(0, 0, 3));
}

static void a_weaker_character_keeps_the_low_end_of_a_fence(void **state) {
    (void)state;
    qg_filter guard = default_filter();
    guard.jump_height = 1.35f;
    guard.leap_distance = 4;
    guard.climb_height = 0;
    for (rotated_scene t = {.build = sloping_fence}; next_rotation(&t);)
        assert_string_equal(moves_between(&t, at(-4, 0, 0), at(4, 0, 0), &guard), "leap");
}

static void explain_names_the_move_that_comes_nearest(void **state) {
    (void)state;
    qg_settings settings = table_of(row("vault", QG_TYPE_VAULT, 1.3f, 3, 0));
    settings.moves[settings.move_count++] = row("hop", QG_TYPE_JUMP, 1.2f, 5, 4);
    gap = 5;
    far_height = 0;
    qg_scene scene = {0};
    bridge(&scene);
    const qg_input input = qg_scene_input(&scene);
    qg_explanation answer = QG_EXPLANATION_INIT;
    assert_ok(qg_explain_link(&input, &settings, NULL, at(-2, 0, 0), at(7, 0, 0), &answer, NULL));
    assert_int_equal(answer.reason, QG_REASON_TOO_FAR);
    assert_near(answer.amount, 0.9, 0.35);
    assert_non_null(strstr(answer.message, "for hop"));
    qg_scene_free(&scene);
}

/* Every link of these bakes is validated too, so this also tests each type on odd ground. */
static void explain_answers_any_question_of_any_level(void **state) {
    (void)state;
    qg_settings tables[2] = {QG_SETTINGS_INIT, QG_SETTINGS_INIT};
    const qg_named_move hero[] = {
        row("hop", QG_TYPE_JUMP, 2, 7, 4),       row("scale", QG_TYPE_CLIMB, 9, 4, 0),
        row("vault", QG_TYPE_VAULT, 1.3f, 3, 0), row("glide", QG_TYPE_GLIDE, 1, 12, 2),
        row("run", QG_TYPE_WALL_RUN, 1, 7, 2),   row("pull", QG_TYPE_MANTLE, 2.5f, 2.5f, 0)};
    memcpy(tables[1].moves, hero, sizeof hero);
    tables[1].move_count = sizeof hero / sizeof *hero;
    uint32_t reasons = 0;
    for (uint64_t level = 0, seed = 1; level < 16; level++) {
        qg_scene scene = {0};
        hatch(&scene);
        qg_vec3 points[8] = {at(-0.5, 0, 0), at(0.5, 5, 0), at(-0.5, 0, 2), at(-0.5, 5, 2)};
        for (int i = 4; i < 8; i++) {
            const double x = random_in(&seed, -9, 7), y = random_in(&seed, -3, 9),
                         z = random_in(&seed, -7, 5), size = random_in(&seed, 0.2, 4);
            add_box(&scene, x, x + size, y - random_in(&seed, 0.1, 6), y, z, z + 2);
            points[i] = at(x + size / 2, y, z + 1);
        }
        qg_mesh_destroy(qg_scene_bake(&scene, &tables[level % 2]));
        const qg_input input = qg_scene_input(&scene);
        for (int question = 0; question < 8; question++) {
            qg_explanation answer = QG_EXPLANATION_INIT;
            assert_ok(qg_explain_link(&input, &tables[level % 2], NULL, points[question],
                                      points[(int)random_in(&seed, 0, 8)], &answer, NULL));
            assert_non_null(qg_reason_name(answer.reason));
            assert_true(strlen(answer.message) > 10 && answer.amount >= 0 && answer.amount < 100 &&
                        fabsf(answer.at.y) < 100);
            reasons |= 1U << answer.reason;
        }
        qg_scene_free(&scene);
    }
    const uint32_t expected =
        1U << QG_REASON_CONNECTED | 1U << QG_REASON_BLOCKED | 1U << QG_REASON_TOO_FAR;
    assert_int_equal(reasons & expected, expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_senseless_row_is_refused_by_its_name_and_field),
        cmocka_unit_test(the_table_and_its_tracks_are_stored_with_the_mesh),
        cmocka_unit_test(a_jump_goes_less_far_uphill_and_farther_downhill),
        cmocka_unit_test(two_moves_do_not_add_up_to_one),
        cmocka_unit_test(where_two_moves_make_one_crossing_both_are_offered),
        cmocka_unit_test(a_long_leap_through_empty_air_is_a_parabola),
        cmocka_unit_test(a_glide_keeps_to_its_ratio),
        cmocka_unit_test(a_ledge_is_mantled_and_stepped_off),
        cmocka_unit_test(a_vault_needs_an_obstacle),
        cmocka_unit_test(a_jump_over_a_wall_starts_on_open_ground),
        cmocka_unit_test(only_a_named_climb_catches_a_wall_across_a_gap),
        cmocka_unit_test(a_wall_run_needs_its_wall),
        cmocka_unit_test(a_thin_wall_is_climbed_over_at_the_price_of_a_climb_up),
        cmocka_unit_test(a_climb_over_has_the_cost_of_a_climb_up_unless_it_has_its_own),
        cmocka_unit_test(a_climber_keeps_clear_of_a_lip_that_is_little_more_than_a_step_up),
        cmocka_unit_test(a_post_on_a_seam_has_each_long_move_once),
        cmocka_unit_test(a_wall_is_climbed_through_a_hatch),
        cmocka_unit_test(a_way_that_only_an_arc_fits_is_found),
        cmocka_unit_test(someone_who_may_not_swim_leaps_a_level_stream),
        cmocka_unit_test(a_weaker_character_keeps_the_low_end_of_a_fence),
        cmocka_unit_test(explain_names_the_move_that_comes_nearest),
        cmocka_unit_test(explain_answers_any_question_of_any_level)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
