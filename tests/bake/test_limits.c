/* test_limits.c: checks the narrowest door and the smallest perch that always survive a bake,
 * against both the formulas and the table of docs/safety.md. A perch is a square top to stand
 * on. */
#include "fixture.h"
#include "support/testing.h"

#define DEGREES (180 / 3.14159265358979323846)
#define SNAP_TOLERANCE 0.02 /* cells; for snapping the vertices */

static const float radii[] = {0, 0.2f, 0.3f, 0.4f, 0.6f, 1};
enum { RADII = sizeof radii / sizeof *radii, TRIES = 60 };

/* The least width that is always enough, in cells, and the angle at which it is needed. */
typedef struct limit {
    double width, degrees;
} limit;

/* Twice the length of the longest (i + more_i, k + more_k), over the cells (i, k) that a hazard at
 * (0, 0) erodes; or of (1, 1), if that is longer. */
static limit limit_of(double radius, int more_i, int more_k) {
    limit worst = {2 * sqrt(2), 45};
    for (int i = 0; i <= radius + 1; i++)
        for (int k = 0; hypot(fmax(i - 0.5, 0), fmax(k - 0.5, 0)) < radius; k++)
            if (2 * hypot(i + more_i, k + more_k) > worst.width)
                worst = (limit){2 * hypot(i + more_i, k + more_k),
                                atan2(k + more_k, i + more_i) * DEGREES};
    return worst;
}

static double in_cells(float metres) {
    return round((double)metres / 0.2 * 1024) / 1024;
}

static limit door_limit(float radius) {
    return limit_of(in_cells(radius), 1, 1);
}

static limit perch_limit(float ledge_radius) {
    return limit_of(in_cells(ledge_radius), 1, 0);
}

typedef struct placement {
    float degrees;
    qg_vec3 middle;
} placement;

static placement random_placement(qg_random *random) {
    placement p = {qg_random_between(random, 0, 90), {qg_random_between(random, -1, 1), 0, 0}};
    p.middle.z = qg_random_between(random, 8, 9);
    return p;
}

static qg_vec3 placed(placement p, float x) {
    const qg_vec3 turned = qg_rotated((qg_vec3){x, 0, 0}, p.degrees);
    return (qg_vec3){turned.x + p.middle.x, 0, turned.z + p.middle.z};
}

/* The door is 4 m deep, which is the hardest kind. */
static bool door_is_open(float radius, double cells, placement p) {
    qg_settings settings = walking_settings();
    settings.radius = radius;
    settings.ledge_radius = 0;
    const float half = (float)cells * settings.cell_size / 2;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -6, -2, 6, 2, 0);
    qg_scene_box(&scene, (qg_vec3){-2, 0, half}, (qg_vec3){2, 1.5f, 2.5f});
    qg_scene_box(&scene, (qg_vec3){-2, 0, -2.5f}, (qg_vec3){2, 1.5f, -half});
    qg_scene_rotate(&scene, 0, p.degrees);
    qg_scene_shift(&scene, 0, p.middle);
    const qg_input input = qg_scene_input(&scene);
    qg_mesh *mesh;
    assert_int_equal(qg_bake(&input, &settings, NULL, &mesh, NULL), QG_OK);
    assert_true(has_floor(mesh, placed(p, -4.5f)) && has_floor(mesh, placed(p, 4.5f)));
    const bool is_open = walk_joins(mesh, placed(p, -4.5f), placed(p, 4.5f));
    qg_mesh_destroy(mesh);
    qg_scene_free(&scene);
    return is_open;
}

static bool perch_has_floor(float ledge_radius, double cells, placement p) {
    qg_settings settings = walking_settings();
    settings.ledge_radius = ledge_radius;
    const float half = (float)cells * settings.cell_size / 2;
    qg_scene scene = {0};
    qg_scene_box(&scene, (qg_vec3){-half, 0, -half}, (qg_vec3){half, 1, half});
    qg_scene_rotate(&scene, 0, p.degrees);
    qg_scene_shift(&scene, 0, p.middle);
    const qg_input input = qg_scene_input(&scene);
    qg_mesh *mesh;
    const qg_status status = qg_bake(&input, &settings, NULL, &mesh, NULL);
    assert_true(status == QG_OK || status == QG_ERR_NO_FLOOR);
    qg_mesh_destroy(mesh);
    qg_scene_free(&scene);
    return status == QG_OK;
}

/* Bakes a shape that is `by` cells wider than the limit in TRIES placements, and returns in how
 * many it survives. Half of them are at the worst angle. */
static int count_survivors(bool (*survives)(float, double, placement), float radius, limit at,
                           double by) {
    qg_random random = {1};
    int count = 0;
    for (int i = 0; i < TRIES; i++) {
        placement p = random_placement(&random);
        if (i % 2 == 0) p.degrees = (float)at.degrees;
        if (i == 0) p.middle = (qg_vec3){0, 0, 8}; /* a corner of the grid: worst for a perch */
        count += survives(radius, at.width + by, p);
    }
    return count;
}

static void a_door_of_the_stated_width_is_always_open_and_a_narrower_is_not(void **state) {
    (void)state;
    for (int r = 0; r < RADII; r++) {
        assert_int_equal(
            count_survivors(door_is_open, radii[r], door_limit(radii[r]), SNAP_TOLERANCE), TRIES);
        assert_true(count_survivors(door_is_open, radii[r], door_limit(radii[r]), -0.2) < TRIES);
    }
}

static void a_perch_of_the_stated_side_always_has_floor_and_a_smaller_does_not(void **state) {
    (void)state;
    for (int r = 0; r < RADII; r++) {
        assert_int_equal(
            count_survivors(perch_has_floor, radii[r], perch_limit(radii[r]), SNAP_TOLERANCE),
            TRIES);
        assert_true(count_survivors(perch_has_floor, radii[r], perch_limit(radii[r]), -0.2) <
                    TRIES);
    }
}

/* The table rounds each width up to a centimetre. A shape of that width must survive every bake,
 * and one that is a centimetre and a fifth of a cell narrower must not. */
static void assert_documented_width(bool (*survives)(float, double, placement), float radius,
                                    double metres, double worst_degrees) {
    const double cell = walking_settings().cell_size;
    const limit documented = {metres / cell, worst_degrees};
    assert_int_equal(count_survivors(survives, radius, documented, 0), TRIES);
    assert_true(count_survivors(survives, radius, documented, -0.01 / cell - 0.2) < TRIES);
}

static void the_documented_widths_survive_a_bake_and_narrower_ones_do_not(void **state) {
    (void)state;
    static const double doors[RADII] = {0.57, 1.14, 1.14, 1.45, 2, 2.83};
    /* For a radius of 0.6 m the formula gives 1.789 m, but snapping the vertices can shrink a
     * perch of 1.79 m below that. */
    static const double perches[RADII] = {0.57, 0.9, 0.9, 1.27, 1.8, 2.57};
    for (int r = 0; r < RADII; r++) {
        assert_documented_width(door_is_open, radii[r], doors[r], door_limit(radii[r]).degrees);
        assert_documented_width(perch_has_floor, radii[r], perches[r],
                                perch_limit(radii[r]).degrees);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_door_of_the_stated_width_is_always_open_and_a_narrower_is_not),
        cmocka_unit_test(a_perch_of_the_stated_side_always_has_floor_and_a_smaller_does_not),
        cmocka_unit_test(the_documented_widths_survive_a_bake_and_narrower_ones_do_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
