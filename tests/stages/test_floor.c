/* Floor, walls, ledges and erosion, against measuring from every cell to every hazard. */
#include "stages.h"

enum { SIDE = 48, ORIGIN = 40 };

typedef struct plan {
    char at[SIDE][SIDE + 1]; /* as draw_plan() takes it */
} plan;

static char at(const plan *p, int x, int z) {
    return x >= 0 && x < SIDE && z >= 0 && z < SIDE ? p->at[z][x] : (char)' ';
}

/* A floor with a few blocks of each of the given kinds. */
static plan random_plan(qg_random *random, const char *kinds) {
    plan p;
    memset(&p, '.', sizeof p);
    for (int block = 0; block < 8; block++) {
        const uint32_t x = qg_random_below(random, SIDE - 3), z = qg_random_below(random, SIDE - 3);
        const uint32_t width = 1 + qg_random_below(random, 3);
        for (uint32_t row = z + qg_random_below(random, 3); row < z + 3; row++)
            memset(&p.at[row][x], kinds[(size_t)block % strlen(kinds)], width);
    }
    for (int z = 0; z < SIDE; z++) p.at[z][SIDE] = z + 1 < SIDE ? '\n' : '\0';
    return p;
}

static bool is_ledge(const plan *p, int x, int z) {
    bool beside_void = false;
    for (int d = 0; d < 4; d++) beside_void |= at(p, x + qg_step_x(d), z + qg_step_z(d)) == ' ';
    return at(p, x, z) == '.' && beside_void;
}

/* From the square of half-width `half` at a cell's centre to the nearest wall cell, and ledge cell.
 */
typedef struct clearance {
    double wall, ledge;
} clearance;

static clearance clearance_of(const plan *p, int x, int z, double half) {
    clearance c = {HUGE_VAL, HUGE_VAL};
    for (int k = -7; k <= 7; k++)
        for (int i = -7; i <= 7; i++) {
            const double dx = fmax(abs(i) - 0.5 - half, 0), dz = fmax(abs(k) - 0.5 - half, 0);
            if (at(p, x + i, z + k) == '#') c.wall = fmin(c.wall, sqrt(dx * dx + dz * dz));
            if (is_ledge(p, x + i, z + k)) c.ledge = fmin(c.ledge, sqrt(dx * dx + dz * dz));
        }
    return c;
}

static bool touches_void(const plan *p, int x, int z) {
    for (int i = 0; i < 9; i++)
        if (at(p, x + i % 3 - 1, z + i / 3 - 1) == ' ') return true;
    return false;
}

static int expected_grade(const plan *p, int x, int z, const qg_bake_config *config) {
    const clearance centre = clearance_of(p, x, z, 0), whole = clearance_of(p, x, z, 0.5);
    if (touches_void(p, x, z)) return QG_UNSAFE;
    if (centre.wall >= config->radius && centre.ledge >= config->ledge_radius) return QG_KEPT;
    return whole.wall >= config->radius - 1 && whole.ledge >= config->ledge_radius - 1 ? QG_MARGIN
                                                                                       : QG_UNSAFE;
}

static void check_erosion(const char *kinds, float radius, float ledge_radius) {
    qg_settings settings = cell_settings(radius, 50);
    settings.ledge_radius = ledge_radius;
    for (uint64_t seed = 0; seed < 4; seed++) {
        qg_random random = {seed};
        const plan p = random_plan(&random, kinds);
        qg_scene scene = {0};
        stages s;
        draw_plan(&scene, ORIGIN, ORIGIN, (const char *)&p);
        stages_run(&s, &scene, &settings);
        for (int i = 0; i < SIDE * SIDE; i++) {
            const int x = i % SIDE, z = i / SIDE;
            if (at(&p, x, z) != '.') continue;
            const uint32_t cell = cell_at(&s, ORIGIN + x, ORIGIN + z, 0);
            /* Refining changes a cell's class, but leaves the marks of erosion by whole cells. */
            const int grade = !qg_is_refined(&s.floor, cell)         ? s.floor.cell_class[cell]
                              : s.floor.marks[cell] & QG_MARK_UNSAFE ? QG_UNSAFE
                                                                     : QG_MARGIN;
            if (grade != expected_grade(&p, x, z, &s.config))
                fail_msg("radii %g and %g, plan %d: cell (%d, %d) has grade %d", (double)radius,
                         (double)ledge_radius, (int)seed, x, z, grade);
        }
        stages_free(&s);
        qg_scene_free(&scene);
    }
}

static void erosion_is_by_euclidean_distance_from_walls_and_ledges(void **state) {
    (void)state;
    static const float radii[] = {0, 0.5f, 0.75f, 1, 1.5f, 2, 2.25f, 3, 3.625f, 5};
    for (size_t i = 0; i < sizeof radii / sizeof *radii; i++)
        check_erosion("# ", radii[i], radii[i]);
}

static void a_smaller_ledge_radius_still_keeps_the_radius_from_walls(void **state) {
    (void)state;
    check_erosion("# ", 2, 0);
    check_erosion("# ", 5, 0);
    check_erosion("# ", 5, 1.5f);
}

/* With no walls, because a wall shields the floor behind it from a ledge. */
static void a_larger_ledge_radius_keeps_that_far_from_ledges(void **state) {
    (void)state;
    check_erosion(" ", 0, 3);
    check_erosion(" ", 2, 5);
}

static void a_wall_across_a_gap_still_pushes_the_floor_away(void **state) {
    (void)state;
    qg_settings settings = cell_settings(4, 0);
    settings.ledge_radius = 0;
    qg_scene scene = {0};
    stages s;
    for (int z = 10; z < 30; z++) draw_plan(&scene, 10, z, "# ..........");
    stages_run(&s, &scene, &settings);
    assert_int_equal(s.floor.cell_class[cell_at(&s, 13, 20, 0)], QG_UNSAFE);
    assert_int_equal(s.floor.cell_class[cell_at(&s, 14, 20, 0)], QG_MARGIN);
    assert_int_equal(s.floor.cell_class[cell_at(&s, 15, 20, 0)], QG_KEPT);
    stages_free(&s);
    qg_scene_free(&scene);
}

static void erosion_stays_on_its_own_storey(void **state) {
    (void)state;
    const qg_settings settings = cell_settings(3, 0);
    qg_scene scene = {0};
    stages s;
    qg_scene_plane(&scene, 10, 10, 50, 50, 0);
    qg_scene_plane(&scene, 10, 10, 30, 50, 10);
    stages_run(&s, &scene, &settings);
    assert_int_equal(s.floor.cell_class[cell_at(&s, 29, 30, 0)], QG_KEPT);
    assert_int_equal(s.floor.cell_class[cell_at(&s, 29, 30, 1)], QG_UNSAFE);
    stages_free(&s);
    qg_scene_free(&scene);
}

/* What is east of the lower of two floors, and west of the higher. */
static void check_step(float rise, float ceiling, bool joined, uint32_t from_above) {
    const qg_settings settings = cell_settings(0, 0);
    qg_scene scene = {0};
    stages s;
    qg_scene_plane(&scene, 10, 10, 20, 20, 0);
    qg_scene_plane(&scene, 10, 10, 20, 20, ceiling);
    qg_scene_plane(&scene, 20, 10, 30, 20, rise);
    stages_run(&s, &scene, &settings);
    const uint32_t low = cell_at(&s, 19, 15, 0), high = cell_at(&s, 20, 15, 0);
    assert_int_equal(s.floor.next[QG_EAST][low], joined ? high : QG_WALL);
    assert_int_equal(s.floor.next[QG_WEST][high], joined ? low : from_above);
    stages_free(&s);
    qg_scene_free(&scene);
}

static void floors_join_within_a_step_if_the_body_fits_over_it(void **state) {
    (void)state;
    check_step(2, 11, true, 0);
    check_step(2.1f, 30, false, QG_DROP);
    check_step(2, 10.9f, false, QG_WALL);
}

static uint32_t floor_on_slope(float degrees, float turned, uint32_t flags, bool flipped) {
    qg_settings settings = cell_settings(0, 0);
    settings.flags = flags;
    qg_scene scene = {0};
    stages s;
    const float z = flipped ? -10 : 10;
    qg_scene_ramp(&scene, -10, -z, 10, z, 0, 20 * tanf(degrees * 3.14159265f / 180));
    qg_scene_rotate(&scene, 0, turned);
    qg_scene_shift(&scene, 0, (qg_vec3){50, 0, 50});
    stages_run(&s, &scene, &settings);
    const uint32_t cells = kept_cells(&s);
    stages_free(&s);
    qg_scene_free(&scene);
    return cells;
}

static void the_steepest_slope_is_floor_at_any_angle_and_a_steeper_is_not(void **state) {
    (void)state;
    for (int turned = 0; turned < 90; turned += 9) {
        assert_true(floor_on_slope(45, (float)turned, 0, false) >= 18 * 18);
        assert_int_equal(floor_on_slope(46, (float)turned, 0, false), 0);
    }
}

static void a_face_that_looks_down_is_floor_only_if_two_sided(void **state) {
    (void)state;
    assert_int_equal(floor_on_slope(10, 0, 0, true), 0);
    assert_int_equal(floor_on_slope(10, 0, QG_TWO_SIDED, true), 18 * 18);
}

static void assert_rejected(const stages *s, const char *reason) {
    qg_error err;
    assert_int_equal(qg_floor_validate(&s->floor, &s->config, &err), QG_ERR_BUG);
    assert_contains(err.message, reason);
}

static void the_validator_rejects_each_kind_of_broken_floor(void **state) {
    (void)state;
    const qg_settings settings = cell_settings(0, 0);
    qg_scene scene = {0};
    stages s;
    qg_scene_plane(&scene, 10, 10, 20, 20, 0);
    stages_run(&s, &scene, &settings);
    /* The validator reports the first fault, so each is put before the last. */
    s.floor.ground[cell_at(&s, 15, 18, 0)] += s.config.max_rise + 1;
    assert_rejected(&s, "no walk reaches");
    s.floor.next[QG_EAST][cell_at(&s, 15, 15, 0)] = QG_WALL;
    assert_rejected(&s, "not its neighbour's neighbour");
    s.floor.next[QG_EAST][cell_at(&s, 15, 13, 0)] = cell_at(&s, 17, 13, 0);
    assert_rejected(&s, "stray neighbour");
    s.floor.cell_class[cell_at(&s, 15, 10, 0)] = QG_MARGIN;
    assert_rejected(&s, "hangs over a drop");
    stages_free(&s);
    qg_scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(erosion_is_by_euclidean_distance_from_walls_and_ledges),
        cmocka_unit_test(a_smaller_ledge_radius_still_keeps_the_radius_from_walls),
        cmocka_unit_test(a_larger_ledge_radius_keeps_that_far_from_ledges),
        cmocka_unit_test(a_wall_across_a_gap_still_pushes_the_floor_away),
        cmocka_unit_test(erosion_stays_on_its_own_storey),
        cmocka_unit_test(floors_join_within_a_step_if_the_body_fits_over_it),
        cmocka_unit_test(the_steepest_slope_is_floor_at_any_angle_and_a_steeper_is_not),
        cmocka_unit_test(a_face_that_looks_down_is_floor_only_if_two_sided),
        cmocka_unit_test(the_validator_rejects_each_kind_of_broken_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
