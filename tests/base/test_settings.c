/* Settings: their defaults, their errors, and their units on the grid. */
#include "base/settings.h"
#include "support/testing.h"

#define FIELD(name)                                                                                \
    { #name, offsetof(qg_settings, name) }

static const struct field {
    const char *name;
    size_t offset;
} fields[] = {FIELD(cell_size),      FIELD(cell_height), FIELD(radius),        FIELD(ledge_radius),
              FIELD(height),         FIELD(step),        FIELD(slope),         FIELD(max_deviation),
              FIELD(jump_height),    FIELD(drop_height), FIELD(leap_distance), FIELD(climb_height),
              FIELD(min_island_area)};

static void assert_refused(const qg_settings *settings, const char *field) {
    qg_error err;
    assert_int_equal(qg_settings_check(settings, &err), QG_ERR_SETTING);
    assert_int_equal(err.status, QG_ERR_SETTING);
    assert_memory_equal(err.message, field, strlen(field));
    assert_int_equal(qg_settings_check(settings, NULL), QG_ERR_SETTING);
}

static void automatic_settings_follow_the_radius(void **state) {
    (void)state;
    qg_settings given = QG_SETTINGS_INIT, full;
    assert_int_equal(qg_settings_resolve(NULL, &full, NULL), QG_OK);
    assert_near(full.ledge_radius, 0.4, 1e-6);
    assert_near(full.max_deviation, 1.5, 0);
    given.radius = 1.2f;
    assert_int_equal(qg_settings_resolve(&given, &full, NULL), QG_OK);
    assert_near(full.ledge_radius, 1.2, 1e-6);
    assert_near(full.max_deviation, 3, 1e-6);
}

static void nonsense_in_any_field_is_refused_by_name(void **state) {
    (void)state;
    const float nonsense[] = {NAN, INFINITY, -INFINITY, -0.5f, 1e30f};
    for (size_t f = 0; f < sizeof fields / sizeof *fields; f++)
        for (size_t n = 0; n < sizeof nonsense / sizeof *nonsense; n++) {
            qg_settings settings = QG_SETTINGS_INIT;
            memcpy((char *)&settings + fields[f].offset, &nonsense[n], sizeof(float));
            assert_refused(&settings, fields[f].name);
        }
}

static void a_body_that_makes_no_sense_is_refused(void **state) {
    (void)state;
    const qg_settings defaults = QG_SETTINGS_INIT;
    qg_settings settings = defaults;
    settings.step = settings.height;
    assert_refused(&settings, "step");
    settings = defaults;
    settings.cell_size = 0;
    assert_refused(&settings, "cell_size");
    settings = defaults;
    settings.slope = 90;
    assert_refused(&settings, "slope");
    settings = defaults;
    settings.flags = 1U << 31;
    assert_refused(&settings, "flags");
}

static void zero_is_a_valid_radius_and_ability(void **state) {
    (void)state;
    qg_settings settings = QG_SETTINGS_INIT;
    settings.radius = settings.step = settings.max_deviation = 0;
    settings.jump_height = settings.drop_height = 0;
    settings.leap_distance = settings.climb_height = 0;
    assert_int_equal(qg_settings_check(&settings, NULL), QG_OK);
}

static void settings_of_an_unknown_size_are_refused(void **state) {
    (void)state;
    qg_settings settings = {0};
    assert_int_equal(qg_settings_check(&settings, NULL), QG_ERR_VERSION);
    settings.struct_size = sizeof settings + 4;
    assert_int_equal(qg_settings_check(&settings, NULL), QG_ERR_VERSION);
}

static void round_coordinates_stay_on_cell_borders_far_from_the_origin(void **state) {
    (void)state;
    const qg_settings settings = QG_SETTINGS_INIT;
    const qg_scale scale = qg_scale_of(&settings);
    const qg_point far = qg_point_from_metres(scale, (qg_vec3){100000, 50, -100000});
    const qg_fixed fixed = qg_point_to_fixed(scale, far);
    assert_int_equal(fixed.x, 500000 * QG_SUBCELLS);
    assert_int_equal(fixed.y, 500 * QG_HEIGHT_UNITS);
    assert_true(fixed.z == -500000 * QG_SUBCELLS);
    assert_true(qg_point_in_world(scale, far));
    assert_false(qg_point_in_world(scale, (qg_point){QG_MAX_CELL + 1, 0, 0}));
    assert_false(qg_point_in_world(scale, (qg_point){0, NAN, 0}));
}

static void a_body_that_cannot_leap_still_reaches_a_ledge(void **state) {
    (void)state;
    qg_settings settings = QG_SETTINGS_INIT;
    assert_near(qg_abilities_of(&settings).reach, 30, 1e-9); /* the leap: 6 m in cells */
    settings.leap_distance = 0;
    assert_near(qg_abilities_of(&settings).reach, 12, 1e-9); /* four radii and four cells */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(automatic_settings_follow_the_radius),
        cmocka_unit_test(nonsense_in_any_field_is_refused_by_name),
        cmocka_unit_test(a_body_that_makes_no_sense_is_refused),
        cmocka_unit_test(zero_is_a_valid_radius_and_ability),
        cmocka_unit_test(settings_of_an_unknown_size_are_refused),
        cmocka_unit_test(round_coordinates_stay_on_cell_borders_far_from_the_origin),
        cmocka_unit_test(a_body_that_cannot_leap_still_reaches_a_ledge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
