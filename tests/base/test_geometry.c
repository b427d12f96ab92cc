/* The conventions of the coordinate system, on which every stage relies. */
#include "base/geometry.h"
#include "support/testing.h"

static void the_next_direction_is_a_left_turn(void **state) {
    (void)state;
    for (int d = 0; d < 4; d++) {
        const qg_point origin = {0, 0, 0}, ahead = {qg_step_x(d), 0, qg_step_z(d)};
        const qg_point next = {qg_step_x((d + 1) % 4), 0, qg_step_z((d + 1) % 4)};
        assert_near(qg_signed_area2(origin, ahead, next), 1, 0);
    }
}

static void a_triangle_that_faces_up_has_a_positive_area(void **state) {
    (void)state;
    const int32_t far = QG_MAX_CELL * QG_SUBCELLS;
    const qg_fixed a = {0, 0, 0}, b = {0, 0, far}, c = {far, 0, 0};
    assert_true(qg_fixed_signed_area2(a, b, c) == (int64_t)far * far);
    assert_true(qg_fixed_signed_area2(a, c, b) == -(int64_t)far * far);
}

static void rounding_treats_both_sides_of_the_origin_alike(void **state) {
    (void)state;
    for (int eighths = -20; eighths <= 20; eighths++) {
        const double value = eighths / 8.0;
        assert_near(qg_round_down(value), floor(value), 0);
        assert_near(qg_round_up(value), ceil(value), 0);
        assert_near(qg_round(value + 100), qg_round(value) + 100, 0);
    }
}

static void clipping_keeps_the_part_at_or_below_zero(void **state) {
    (void)state;
    const qg_range whole = {0, 1}, rising = qg_range_clip(whole, -1, 3);
    const qg_range falling = qg_range_clip(whole, 1, -1), none = qg_range_clip(whole, 1, 2);
    assert_true(rising.low == 0 && rising.high == 0.25);
    assert_true(falling.low == 0.5 && falling.high == 1);
    assert_true(none.low > none.high);
}

static void the_nearest_point_stays_on_its_segment(void **state) {
    (void)state;
    const qg_point a = {0, 0, 0}, b = {4, 9, 0};
    assert_near(qg_nearest_fraction(a, b, (qg_point){1, 0, 7}), 0.25, 0);
    assert_near(qg_nearest_fraction(a, b, (qg_point){9, 0, 1}), 1, 0);
    assert_near(qg_nearest_fraction(a, a, b), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_next_direction_is_a_left_turn),
        cmocka_unit_test(a_triangle_that_faces_up_has_a_positive_area),
        cmocka_unit_test(rounding_treats_both_sides_of_the_origin_alike),
        cmocka_unit_test(clipping_keeps_the_part_at_or_below_zero),
        cmocka_unit_test(the_nearest_point_stays_on_its_segment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
