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

/* The ledge slopes from 1 m to 4 m, so an arc fits along only part of what can be jumped. */
static void a_links_two_sides_have_equally_many_points(void **state) {
    (void)state;
    write_text("ledge.obj", "v 1 0 1\nv 1 0 24\nv 12 0 24\nv 12 0 1\nf 1 2 3 4\n"
                            "v 12 1 1\nv 12 4 24\nv 18 4 24\nv 18 1 1\nf 5 6 7 8\nf 4 3 6 5\n");
    succeed("bake ledge.obj -o ledge.qgnav");
    succeed("export ledge.qgnav -o ledge.json");
    char *json = read_file("ledge.json", NULL), *links = strstr(json, "{\"kind\"");
    assert_non_null(links);
    for (char *line = strtok(links, "\n"); line; line = strtok(NULL, "\n")) {
        const char *right = strstr(line, "\"right\"");
        assert_non_null(right);
        assert_int_equal(count_in(line, "["), 2 * count_in(right, "["));
    }
    free(json);
}

static void parabolas_only_refuses_a_track_round_an_eave(void **state) {
    (void)state;
    write_text("eave.obj", "v 4 2.9 4\nv 4 2.9 10\nv 10 2.9 10\nv 10 2.9 4\nf 1 2 3 4\n");
    succeed(BAKE "eave.obj");
    assert_contains(succeed("path other.qgnav --json " EAST " 7 2.9 7"), "\"complete\"");
    assert_contains(succeed("path other.qgnav --json " EAST " 7 2.9 7 --parabolas-only"),
                    "\"partial\"");
}

static void jumps_are_drawn_green(void **state) {
    (void)state;
    succeed("export yard.qgnav -o yard.png --size 640x480 --around " CRATE_TOP " 5");
    assert_true(measure_colours("yard.png").green > 0);
    succeed("export yard.qgnav -o yard.png --size 640x480 --around " CRATE_TOP " 5 --hide jump_up");
    assert_near(measure_colours("yard.png").green, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_names_each_move),
        cmocka_unit_test(each_lowered_ability_closes_its_way),
        cmocka_unit_test(shortest_goes_over_what_a_walk_goes_round),
        cmocka_unit_test(rules_keep_links_from_a_surface_or_a_volume),
        cmocka_unit_test(a_links_two_sides_have_equally_many_points),
        cmocka_unit_test(parabolas_only_refuses_a_track_round_an_eave),
        cmocka_unit_test(jumps_are_drawn_green),
    };
    return cmocka_run_group_tests(tests, enter_baked_yard, leave_folder);
}
