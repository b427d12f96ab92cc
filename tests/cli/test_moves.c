/* The automatic links from the command line: found, named, drawn, and ruled out by flags. */
#include "image.h"
#include "tool.h"

#define PATH "path yard.qgnav --json "
#define BAKE "bake yard.obj -o other.qgnav --json "

static int enter_baked_yard(void **state) {
    if (enter_yard(state) != 0) return -1;
    return run_tool_into("stdout.txt", "bake yard.obj -o yard.qgnav");
}

static void a_path_names_each_move(void **state) {
    (void)state;
    assert_contains(succeed(PATH EAST " " CRATE_TOP), "\"jump_up\"");
    assert_contains(succeed(PATH CRATE_TOP " " EAST), "\"drop\"");
    assert_contains(succeed(PATH EAST " " BANK), "\"leap\"");
    assert_contains(succeed(PATH WEST " " TOWER_TOP), "\"climb_up\"");
    assert_contains(succeed(PATH TOWER_TOP " " WEST), "\"climb_down\"");
}

static void each_lowered_ability_closes_its_way(void **state) {
    (void)state;
    const char *closed[] = {PATH EAST " " CRATE_TOP " --jump-height 0.8 --climb-height 0",
                            PATH CRATE_TOP " " EAST " --drop-height 0.8 --climb-height 0",
                            PATH EAST " " BANK " --leap-distance 2",
                            PATH EAST " " BANK " --forbid leap",
                            PATH WEST " " TOWER_TOP " --climb-height 9"};
    for (size_t i = 0; i < sizeof closed / sizeof *closed; i++)
        assert_contains(succeed(closed[i]), "\"partial\"");
}

static void shortest_goes_over_what_a_walk_goes_round(void **state) {
    (void)state;
    write_text("fence.obj", "v 5 0 6\nv 5 0 10\nv 5 0.6 10\nv 5 0.6 6\nf 1 2 3 4\n");
    succeed(BAKE "fence.obj");
    assert_int_equal(count_in(succeed("path other.qgnav 3 0 8 7 0 8"), "leap"), 0);
    assert_int_equal(count_in(succeed("path other.qgnav 3 0 8 7 0 8 --shortest"), "leap"), 1);
}

static void rules_keep_links_from_a_surface_or_a_volume(void **state) {
    (void)state;
    assert_near(figure(BAKE "--surface tower=no-climb", "climb_up"), 0, 0);
    succeed(BAKE "--surface bank=no-landing");
    assert_contains(succeed("path other.qgnav --json " EAST " " BANK), "\"partial\"");
    assert_contains(succeed("path other.qgnav --json " BANK " " EAST), "\"complete\"");
    succeed(BAKE "--surface bank=no-take-off");
    assert_contains(succeed("path other.qgnav --json " EAST " " BANK), "\"complete\"");
    assert_contains(succeed("path other.qgnav --json " BANK " " EAST), "\"partial\"");
    write_text("volumes.txt", "no-links bottom -9 top 9 outline 16 -30 17 -30 17 30 16 30\n");
    succeed(BAKE "--volumes volumes.txt");
    assert_contains(succeed("path other.qgnav --json " EAST " " BANK), "\"partial\"");
}

static void jumps_are_drawn_green(void **state) {
    (void)state;
    succeed("export yard.qgnav -o yard.png --size 640x480 --around " CRATE_TOP " 5");
    assert_true(take_census("yard.png").green > 0);
    succeed("export yard.qgnav -o yard.png --size 640x480 --around " CRATE_TOP " 5 --hide jump_up");
    assert_near(take_census("yard.png").green, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_names_each_move),
        cmocka_unit_test(each_lowered_ability_closes_its_way),
        cmocka_unit_test(shortest_goes_over_what_a_walk_goes_round),
        cmocka_unit_test(rules_keep_links_from_a_surface_or_a_volume),
        cmocka_unit_test(jumps_are_drawn_green),
    };
    return cmocka_run_group_tests(tests, enter_baked_yard, leave_folder);
}
