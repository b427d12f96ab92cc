/* A stored link: which part of it a character can use, and the tracks that follow from it. */
#include "drafts.h"
#include "runtime/moves/traversal.h"
#include "support/testing.h"

static const qg_settings defaults = QG_SETTINGS_INIT;

static qg_range usable(const qg_link *link, qg_move move, const qg_settings *character) {
    const qg_abilities can = qg_abilities_of(character);
    return qg_link_range(link, move, qg_scale_of(character), &can);
}

static qg_crossing cross(const qg_link *link, qg_move move, const qg_settings *character) {
    const qg_abilities can = qg_abilities_of(character);
    qg_crossing crossing;
    qg_link_cross(link, move, 0.5, qg_scale_of(character), &can, &crossing);
    return crossing;
}

static void assert_range(qg_range range, double low, double high) {
    assert_near(range.low, low, 1e-5);
    assert_near(range.high, high, 1e-5);
}

static void assert_at(qg_vec3 point, double x, double y, double z) {
    assert_near(point.x, x, 1e-4);
    assert_near(point.y, y, 1e-4);
    assert_near(point.z, z, 1e-4);
}

static void a_weaker_jump_keeps_the_lower_part_of_a_sloping_eave(void **state) {
    (void)state;
    qg_link link = link_along_x(QG_MOVE_JUMP_UP, 0, 0, 10, METRE, 0, 50);
    link.to[1].y = link.cross[1] = 3 * METRE;
    qg_settings character = defaults;
    assert_range(usable(&link, QG_MOVE_JUMP_UP, &character), 0, 1); /* exactly enough */
    character.jump_height = 1.5f;
    assert_range(usable(&link, QG_MOVE_JUMP_UP, &character), 0, 0.25);
    character.jump_height = 0.9f;
    const qg_range none = usable(&link, QG_MOVE_JUMP_UP, &character);
    assert_true(none.low > none.high);
}

static void a_shorter_leap_keeps_the_narrow_part_of_a_gap(void **state) {
    (void)state;
    qg_link link = link_along_x(QG_MOVE_LEAP, 0, 0, 30, 0, 0, 50);
    link.to[1].x = 10 * QG_SUBCELLS;
    qg_settings character = defaults;
    character.leap_distance = 3;
    character.jump_height = character.drop_height = 0; /* a level leap needs neither */
    assert_range(usable(&link, QG_MOVE_LEAP, &character), 0.75, 1);
}

static void a_drop_with_wall_can_be_climbed_by_one_who_cannot_drop_it(void **state) {
    (void)state;
    qg_link link = link_along_x(QG_MOVE_DROP, 0, 5 * METRE, 6, 0, 0, 50);
    assert_int_equal(qg_link_other_move(&link), QG_MOVE_WALK);
    link.proven = QG_LINK_WALL;
    assert_int_equal(qg_link_other_move(&link), QG_MOVE_CLIMB_DOWN);
    qg_settings character = defaults;
    character.drop_height = 2;
    const qg_range dropping = usable(&link, QG_MOVE_DROP, &character);
    assert_true(dropping.low > dropping.high);
    assert_range(usable(&link, QG_MOVE_CLIMB_DOWN, &character), 0, 1);
}

static void a_track_with_no_parabola_rises_crosses_and_falls(void **state) {
    (void)state;
    qg_link link = link_along_x(QG_MOVE_LEAP, 0, 0, 10, 0, 0, 10);
    link.cross[0] = link.cross[1] = METRE;
    const qg_crossing crossing = cross(&link, QG_MOVE_LEAP, &defaults);
    assert_int_equal(crossing.shape, QG_TRACK_RISE_CROSS_FALL);
    assert_near(crossing.length, 1 + 2 + 1, 1e-5);
    assert_at(qg_crossing_position(&crossing, 0.25f), 0, 1, 1);
    assert_at(qg_crossing_position(&crossing, 0.875f), 2, 0.5, 1);
    assert_at(qg_crossing_position(&crossing, -1), 0, 0, 1);
    assert_at(qg_crossing_position(&crossing, 2), 2, 0, 1);
}

static void a_parabola_is_flown_only_if_its_apex_is_within_the_jump(void **state) {
    (void)state;
    qg_link link = link_along_x(QG_MOVE_JUMP_UP, 0, 0, 10, 2 * METRE, 0, 10);
    link.proven = QG_LINK_PARABOLA;
    link.bulge[0] = link.bulge[1] = METRE;
    const qg_crossing flown = cross(&link, QG_MOVE_JUMP_UP, &defaults);
    assert_int_equal(flown.shape, QG_TRACK_PARABOLA);
    assert_at(flown.apex, 1.5, 2.25, 1);
    assert_at(qg_crossing_position(&flown, 0.75f), 1.5, 2.25, 1);
    assert_at(flown.points[flown.point_count - 1], 2, 2, 1);
    assert_at(flown.ledge, 1.6, 2, 1);
    assert_at(flown.normal, -1, 0, 0);
    qg_settings character = defaults;
    character.jump_height = 2.1f;
    assert_int_equal(cross(&link, QG_MOVE_JUMP_UP, &character).shape, QG_TRACK_RISE_CROSS_FALL);
}

static void climbing_down_retraces_climbing_up(void **state) {
    (void)state;
    qg_link up = link_along_x(QG_MOVE_CLIMB_UP, 0, 0, 10, 7 * METRE, 0, 10);
    qg_link down = link_along_x(QG_MOVE_CLIMB_DOWN, 10, 7 * METRE, 0, 0, 0, 10);
    for (int side = 0; side < 2; side++)
        for (int k = 0; k < QG_KNOTS; k++)
            up.knots[side][k] = down.knots[side][k] = (uint8_t)(17 * k);
    const qg_crossing a = cross(&up, up.kind, &defaults), b = cross(&down, down.kind, &defaults);
    assert_int_equal(a.shape, QG_TRACK_CLIMB);
    assert_at(a.points[4], 0.4, 3, 1); /* the fourth knot: a fifth of the way, 3 m up */
    assert_int_equal(a.point_count, b.point_count);
    for (uint32_t i = 0; i < a.point_count; i++)
        assert_memory_equal(&a.points[i], &b.points[a.point_count - 1 - i], sizeof(qg_vec3));
}

static void a_teleport_asks_for_no_ability(void **state) {
    (void)state;
    const qg_link link = link_along_x(QG_MOVE_TELEPORT, 0, 0, 5000, 100 * METRE, 0, 0);
    assert_range(usable(&link, QG_MOVE_TELEPORT, &defaults), 0, 1);
    const qg_crossing crossing = cross(&link, QG_MOVE_TELEPORT, &defaults);
    assert_int_equal(crossing.shape, QG_TRACK_LINE);
    assert_at(qg_crossing_position(&crossing, 0.5f), 500, 50, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_weaker_jump_keeps_the_lower_part_of_a_sloping_eave),
        cmocka_unit_test(a_shorter_leap_keeps_the_narrow_part_of_a_gap),
        cmocka_unit_test(a_drop_with_wall_can_be_climbed_by_one_who_cannot_drop_it),
        cmocka_unit_test(a_track_with_no_parabola_rises_crosses_and_falls),
        cmocka_unit_test(a_parabola_is_flown_only_if_its_apex_is_within_the_jump),
        cmocka_unit_test(climbing_down_retraces_climbing_up),
        cmocka_unit_test(a_teleport_asks_for_no_ability),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
