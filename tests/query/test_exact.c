/* The exact solver, on a mesh small enough to work out by hand: an L of three unit squares.
 *
 *     2
 *     0 1                                                                                      */
#include "exact.h"
#include "support/testing.h"

static const exact_portal portals[] = {
    {0, 1, 1, 0, 1, 1}, {1, 0, 1, 1, 1, 0}, {0, 2, 0, 1, 1, 1}, {2, 0, 0, 1, 1, 1}};

static double solve(exact_mesh mesh, exact_point start, exact_point goal, double limit) {
    exact_solver *solver = exact_create(&mesh);
    const double cost = exact_cost(solver, start, goal, limit);
    exact_destroy(solver);
    return cost;
}

static void a_walk_is_straight_or_bends_at_the_corner(void **state) {
    (void)state;
    const exact_mesh mesh = {.polygon_count = 4, .portals = portals, .portal_count = 4};
    const exact_point east = {1, 2, 0.5}, north = {2, 0.5, 2};
    assert_near(solve(mesh, east, (exact_point){0, 0, 0}, HUGE_VAL), hypot(2, 0.5), 1e-12);
    assert_near(solve(mesh, east, north, HUGE_VAL), 2 * hypot(1, 0.5), 1e-12);
    assert_true(solve(mesh, east, north, 2.2) == HUGE_VAL);
    assert_true(solve(mesh, east, (exact_point){3, 2, 0.5}, HUGE_VAL) == HUGE_VAL);
}

static void a_jump_is_taken_one_way_and_only_if_it_pays(void **state) {
    (void)state;
    const exact_point east = {1, 2, 0.5}, north = {2, 0.5, 2};
    const exact_jump jumps[] = {{{1, 2, 1}, {2, 1, 2}, 0.25}, {{2, 1, 2}, {1, 2, 1}, 5}};
    const double rates[] = {2, 2, 2};
    const exact_mesh mesh = {3, portals, 4, jumps, 2, rates};
    assert_near(solve(mesh, east, north, HUGE_VAL), 2.25, 1e-12);
    assert_near(solve(mesh, north, east, HUGE_VAL), 4 * hypot(1, 0.5), 1e-12);
}

/* A row of squares, each of which is there twice. Both copies lead to both copies of the next, so
 * there are 2^40 ways along it. */
static void overlapping_portals_do_not_multiply_the_work(void **state) {
    (void)state;
    enum { LENGTH = 40 };
    exact_portal row[8 * LENGTH];
    for (uint32_t i = 0; i < 4 * LENGTH; i++) {
        const uint32_t square = i / 4, near = 2 * square + i % 2, far = 2 * square + 2 + i / 2 % 2;
        row[i] = (exact_portal){near, far, square + 1, 0, square + 1, 1};
        row[4 * LENGTH + i] = (exact_portal){far, near, square + 1, 0, square + 1, 1};
    }
    const exact_mesh mesh = {
        .polygon_count = 2 * LENGTH + 2, .portals = row, .portal_count = sizeof row / sizeof *row};
    const exact_point start = {0, 0.5, 0.25}, goal = {2 * LENGTH, LENGTH + 0.5, 0.75};
    assert_near(solve(mesh, start, goal, HUGE_VAL), hypot(LENGTH, 0.5), 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walk_is_straight_or_bends_at_the_corner),
        cmocka_unit_test(a_jump_is_taken_one_way_and_only_if_it_pays),
        cmocka_unit_test(overlapping_portals_do_not_multiply_the_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
