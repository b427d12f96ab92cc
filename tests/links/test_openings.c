/* test_openings.c: links are true to the body. Openings are drawn at random sizes, rotations and
 * places, for bodies of random widths, and whether a path passes follows from their dimensions. */
#include "rotated_scene.h"

enum { TRIES = 80 };

#define SPARE 0.15 /* metres, at the default cells */

/* The opening runs along x, and is between `left` and `right` along z. */
static double left, right, depth, sill;

static void add_walls(qg_scene *scene, double x0, double x1, double bottom) {
    add_box(scene, x0, x1, bottom, 30, -9, left);
    add_box(scene, x0, x1, bottom, 30, right, 9);
}

static void window(qg_scene *scene) {
    qg_scene_plane(scene, -5, -3, 5, 3, 0);
    add_walls(scene, 0, depth, 0);
    add_box(scene, 0, depth, 0, sill, left, right);
    add_box(scene, 0, depth, sill + 2.2, 30, left, right);
}

static void hatch(qg_scene *scene) {
    qg_scene_plane(scene, -5, -3, 0, 3, -5);
    add_box(scene, -5, left - right, -0.2, 0, -3, 3);
    add_box(scene, left - right, 0, -0.2, 0, -3, left);
    add_box(scene, left - right, 0, -0.2, 0, right, 3);
    add_box(scene, 0, 5, -5, 0, -3, 3);
}

static void step_in_alley(qg_scene *scene) {
    qg_scene_plane(scene, -5, -3, 0, 3, (float)-sill);
    add_walls(scene, -2, 2, -sill);
    add_box(scene, 0, 5, -sill, 0, -3, 3);
}

static void hurdle_in_alley(qg_scene *scene) {
    qg_scene_plane(scene, -5, -3, 5, 3, 0);
    add_walls(scene, -2, 2.5, 0);
    add_box(scene, 0, depth, 0, sill, -3, 3);
}

static void void_in_alley(qg_scene *scene) {
    add_box(scene, -5, -1, -1, 0, -3, 3);
    add_box(scene, 2 * depth, 5, -1, 0, -3, 3);
    add_walls(scene, -2.5, 3, -9);
}

static void pit_in_alley(qg_scene *scene) {
    void_in_alley(scene);
    qg_scene_plane(scene, -5, -3, 5, 3, -4);
}

/* `start` is the height of the ground before the opening; that after it is at 0. */
static void check_openings(void (*build)(qg_scene *scene), double start) {
    uint64_t seed = 1;
    int wrong = 0;
    for (int i = 0; i < TRIES; i++) {
        qg_settings settings = QG_SETTINGS_INIT;
        if (i % 3) settings.radius = (float)random_in(&seed, 0.3, 0.65);
        const bool fits = i % 8 < 7;
        left = random_in(&seed, -1.5, 0.5);
        right = left + 2 * (double)settings.radius + (fits ? SPARE : -SPARE);
        depth = random_in(&seed, 0.05, 1.2);
        sill = build == step_in_alley ? -start : random_in(&seed, 0.6, 1.5);
        rotated_scene t = {.build = build, .settings = &settings};
        bake_at_random(&t, i % 4 ? 30 : 1, &seed);
        const qg_vec3 ends[2] = {at(-3.8, start, 0), at(4, 0, 0)};
        for (int back = 0; back < 2; back++) {
            const char *moves = moves_between(&t, ends[back], ends[!back], NULL);
            if ((strcmp(moves, "none") != 0) == fits) continue;
            print_error("opening %d, for a radius of %g: %s\n", i, (double)settings.radius, moves);
            wrong++;
        }
        fixture_free(&t.f);
    }
    assert_int_equal(wrong, 0);
}

static void a_window_is_passed_with_15_cm_to_spare_and_not_with_15_cm_too_little(void **state) {
    (void)state;
    check_openings(window, 0);
}

static void so_is_a_hatch(void **state) {
    (void)state;
    check_openings(hatch, -5);
}

static void so_is_an_alley_with_a_step(void **state) {
    (void)state;
    check_openings(step_in_alley, -1.2);
}

static void so_is_an_alley_with_a_hurdle(void **state) {
    (void)state;
    check_openings(hurdle_in_alley, 0);
}

static void so_is_an_alley_with_a_pit(void **state) {
    (void)state;
    check_openings(pit_in_alley, 0);
}

static void so_is_an_alley_with_nothing_below_a_gap(void **state) {
    (void)state;
    check_openings(void_in_alley, 0);
}

/* The body is 0.8 m wide. */
static void a_narrow_window_is_leapt_and_a_narrow_hatch_is_climbed(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 64; i++) {
        const bool is_hatch = i & 1, fits = i % 8 < 6;
        left = random_in(&seed, -1.5, 0.5);
        right = left + (fits ? 0.95 : 0.65);
        depth = i % 16 >= 8 ? 0.9 : 0.3;
        sill = 1;
        rotated_scene t = {.build = is_hatch ? hatch : window};
        bake_at_random(&t, i % 3 ? 30 : 1, &seed);
        const char *moves = moves_between(&t, at(-3, is_hatch ? -5 : 0, 0), at(2, 0, 0), NULL);
        if (strcmp(moves, !fits ? "none" : is_hatch ? "climb_up" : "leap") != 0)
            fail_msg("opening %d, at %g degrees: %s", i, (double)t.degrees, moves);
        fixture_free(&t.f);
    }
}

static void low_hurdle(qg_scene *scene) {
    add_box(scene, -5, 5, -1, 0, -3, 3);
    add_walls(scene, -2, 2, 0);
    add_box(scene, 0, depth, 0, sill, -3, 3);
}

/* Each of two tiles finds the leap, and could leave it to the other. */
static void an_alley_along_a_seam_keeps_its_leap(void **state) {
    (void)state;
    static const float cases[][8] = {{187.978842f, -0.395454f, 0.268989f, -0.309115f, 1.260197f,
                                      -1.08565f, 0.135207f, 1.213942f},
                                     {129.528873f, -1.047492f, 24.789398f, -5.28373f, 1.291152f,
                                      -0.105062f, 0.086924f, 0.784664f}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const float *c = cases[i];
        rotated_scene t = {.build = low_hurdle, .degrees = c[0], .shift = {c[1], c[2], c[3]}};
        left = c[5];
        right = c[5] + c[4];
        depth = c[6];
        sill = c[7];
        bake_as_placed(&t);
        assert_string_equal(moves_between(&t, at(-3.5, 0, 0), at(3.2, 0, 0), NULL), "leap");
        fixture_free(&t.f);
    }
}

static void crate_by_walls(qg_scene *scene) {
    qg_scene_plane(scene, -5, -3, 5, 3, 0);
    add_box(scene, 0, right, 0, sill, 0, right);
    add_box(scene, right, right + 1, 0, 30, -9, 9);
    if (depth > 0) add_box(scene, -9, right, 0, 30, right, right + depth);
}

/* Its top is 0.2 m wider than the body. It stands by one wall, or in the corner of two. */
static void a_small_crate_by_a_wall_is_jumped_onto_however_low(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 2 * TRIES; i++) {
        qg_settings settings = QG_SETTINGS_INIT;
        if (i % 3) settings.radius = (float)random_in(&seed, 0.3, 0.65);
        right = 2 * (double)settings.radius + 0.2;
        sill = random_in(&seed, 0.6, i % 4 < 2 ? 0.85 : 2.8);
        depth = i % 2;
        rotated_scene t = {.build = crate_by_walls, .settings = &settings};
        bake_at_random(&t, 30, &seed);
        const char *moves =
            moves_between(&t, at(-3.5, 0, -1), at(right / 2, sill, right / 2), NULL);
        if (strcmp(moves, "jump_up") != 0) fail_msg("crate %d: %s", i, moves);
        fixture_free(&t.f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_window_is_passed_with_15_cm_to_spare_and_not_with_15_cm_too_little),
        cmocka_unit_test(so_is_a_hatch),
        cmocka_unit_test(so_is_an_alley_with_a_step),
        cmocka_unit_test(so_is_an_alley_with_a_hurdle),
        cmocka_unit_test(so_is_an_alley_with_a_pit),
        cmocka_unit_test(so_is_an_alley_with_nothing_below_a_gap),
        cmocka_unit_test(a_narrow_window_is_leapt_and_a_narrow_hatch_is_climbed),
        cmocka_unit_test(an_alley_along_a_seam_keeps_its_leap),
        cmocka_unit_test(a_small_crate_by_a_wall_is_jumped_onto_however_low),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
