/* `qinggong path` prints what a program and a person need, and each filter flag has its effect.
 * The yard has no automatic links here; its water is area 3 with flag 1. */
#include "tool.h"

#define PATH "path yard.qgnav --json "
#define ACROSS PATH WEST " " EAST " " /* 13 m through the water, or 17 m round it */
#define FERRY PATH "-8 0 10 10 0 10 " /* 18 m on foot, or by a link of kind user0 */

static int enter_baked_yard(void **state) {
    if (enter_yard(state) != 0) return -1;
    write_text("links.txt", "teleport 10 0 12 " ISLAND " id 7\nuser0 -8 0 10 10 0 10 cost 3\n");
    return run_tool_into("stdout.txt", "bake yard.obj -o yard.qgnav --no-links --links links.txt "
                                       "--surface water=area:3,flags:1 --surface grass=flags:2");
}

static void one_trip_is_a_table_of_legs(void **state) {
    (void)state;
    const char *table = succeed("path yard.qgnav 10 0 8 44 0 -3");
    assert_contains(table,
                    "leg  move                 from (x y z)             to (x y z)     length\n"
                    "  1  walk          10.00   0.00   8.00    10.00   0.00  12.00       4.00\n"
                    "  2  teleport      10.00   0.00  12.00    44.00   0.00   0.00      36.06\n"
                    "  3  walk          44.00   0.00   0.00    44.00   0.00  -3.00       3.00\n"
                    "complete: 43.06 m");
    assert_contains(succeed("path yard.qgnav " WEST " " BANK), "cannot be reached");
    assert_contains(succeed("path yard.qgnav " WEST " 500 0 0"), "failed: ");
}

static void a_batch_gives_one_object_for_each_trip_in_order(void **state) {
    (void)state;
    write_text("stdin.txt", "10 0 8 44 0 -3\n" WEST " " BANK "\n# far off\n" WEST " 500 0 0\n");
    const char *lines = succeed("path yard.qgnav --batch -");
    expect_json("stdout.txt", true);
    assert_int_equal(count_in(lines, "\n"), 3);
    assert_int_equal(count_in(lines, "\"microseconds\": "), 3);
    assert_contains(lines,
                    "\"points\": [[10, 0, 8], [10, 0, 12], [44, 0, 0], [44, 0, -3]], "
                    "\"moves\": [\"walk\", \"teleport\", \"walk\"], \"link_ids\": [0, 7, 0]");
    assert_true(strstr(lines, "\"complete\"") < strstr(lines, "\"partial\""));
    assert_contains(lines, "\n{\"status\": \"failed\", \"length\": 0, \"cost\": 0, \"points\": [], "
                           "\"moves\": []");
}

static void a_path_says_how_far_its_ends_were_moved(void **state) {
    (void)state;
    assert_contains(succeed("path yard.qgnav 10 1 8 44 0.5 -3 --follow-ground"),
                    "the start was moved 1.00 m and the goal 0.50 m");
    assert_contains(succeed("path yard.qgnav 10 1 8 44 0.5 -3 --json"),
                    "\"start_moved\": 1, \"goal_moved\": 0.5");
}

static void points_are_exact_100_km_from_the_origin(void **state) {
    (void)state;
    write_text("far.obj", "v 1e5 0 -1e5\nv 1e5 0 -99990\nv 100010 0 -99990\nv 100010 0 -1e5\n"
                          "f 1 2 3 4\n");
    succeed("bake far.obj -o far.qgnav");
    assert_contains(succeed("path far.qgnav --json 100002.0078125 0 -99995 100008.5 0 -99995"),
                    "[[100002.00781, 0, -99995], [100008.5, 0, -99995]]");
}

static void areas_and_flags_steer_a_walk(void **state) {
    (void)state;
    assert_near(figure(ACROSS, "length"), 13, 0.01);
    assert_near(figure(ACROSS "--area-cost 3:1.5", "cost"), 15, 0.3);
    const char *dry[] = {ACROSS "--area-cost 0:1,3:50", ACROSS "--forbid-area 1,3",
                         ACROSS "--forbid-flags 1", ACROSS "--require-flags 2"};
    for (size_t i = 0; i < sizeof dry / sizeof *dry; i++)
        assert_near(figure(dry[i], "length"), 17.7, 0.4);
}

static void factors_and_penalties_price_a_link(void **state) {
    (void)state;
    assert_contains(succeed(FERRY), "\"moves\": [\"walk\"]");
    assert_near(figure(FERRY "--factor user0:0.5 --penalty user0:2", "cost"), 9 + 2 + 3, 0.01);
    assert_near(figure(FERRY "--factor user0:0.5 --shortest", "cost"), 9 + 3, 0.01);
    assert_near(figure(FERRY "--factor user0:0.5 --forbid leap,user0", "cost"), 18, 0.01);
    assert_true(figure(PATH "10 0 12 " ISLAND, "cost") > 0);
    assert_near(figure(PATH "10 0 12 " ISLAND " --shortest", "cost"), 0, 0.01);
}

static void limits_decide_when_a_path_is_complete(void **state) {
    (void)state;
    assert_contains(succeed(ACROSS "--max-cost 5"), "\"partial\"");
    assert_contains(succeed(PATH EAST " 19 0 0"), "\"partial\"");
    assert_contains(succeed(PATH EAST " 19 0 0 --goal-radius 5"), "\"complete\"");
    assert_contains(succeed(PATH EAST " 0 0 20"), "\"failed\"");
    assert_true(figure(PATH EAST " 0 0 20 --snap-reach 6", "length") > 15);
    assert_contains(succeed(PATH EAST " 5 9 5"), "\"failed\"");
    assert_near(figure(PATH EAST " 5 9 5 --snap-rise 10", "length"), 5, 0.01);
}

static void path_and_export_draw_a_guard_beside_the_hero(void **state) {
    (void)state;
#define VIEW " --size 256x256 --azimuth 30 --around 25 0 0 25 -o "
    succeed(PATH "10 0 12 " ISLAND VIEW "hero.png");
    succeed(PATH "10 0 12 " ISLAND " --guard teleport" VIEW "both.png");
    succeed("export yard.qgnav --path "
            "10 0 12 " ISLAND " --guard teleport" VIEW "exported.png");
    assert_false(same_bytes("hero.png", "both.png"));
    assert_true(same_bytes("both.png", "exported.png"));
    refuse(2, PATH "10 0 12 " ISLAND " --guard teleport", "--guard needs -o");
    refuse(2, "export yard.qgnav --guard teleport -o x.png", "--guard needs --path");
    refuse(2, PATH "10 0 12 " ISLAND " --guard fly -o x.png", "'fly'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_trip_is_a_table_of_legs),
        cmocka_unit_test(a_batch_gives_one_object_for_each_trip_in_order),
        cmocka_unit_test(a_path_says_how_far_its_ends_were_moved),
        cmocka_unit_test(points_are_exact_100_km_from_the_origin),
        cmocka_unit_test(path_and_export_draw_a_guard_beside_the_hero),
        cmocka_unit_test(areas_and_flags_steer_a_walk),
        cmocka_unit_test(factors_and_penalties_price_a_link),
        cmocka_unit_test(limits_decide_when_a_path_is_complete),
    };
    return cmocka_run_group_tests(tests, enter_baked_yard, leave_folder);
}
