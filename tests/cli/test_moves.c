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

#define HERO                                                                                       \
    "[hop]\ntype = jump\nrise = 1.6\nreach = 3\nfall = 2\n"                                        \
    "[soar]\ntype = jump\nrise = 3\nreach = 17\nfall = 4\npenalty = 30\n"                          \
    "[drop]\ntype = drop\nfall = 11\nreach = 2.5\n"
#define HERO_PATH "path hero.qgnav --json "

static void a_table_gives_its_names_and_costs_to_every_command(void **state) {
    (void)state;
    write_text("hero.ini", HERO);
    assert_contains(succeed("bake yard.obj -o hero.qgnav --moves hero.ini"), " soar");
    const char *trip = succeed(HERO_PATH "25 0 0 41 0 0");
    assert_contains(trip, "\"soar\"");
    assert_near(json_number(trip, "cost"), json_number(trip, "length") + 30, 0.01);
    trip = succeed(HERO_PATH "25 0 0 41 0 0 --penalty soar:0");
    assert_near(json_number(trip, "cost"), json_number(trip, "length"), 0.01);
    assert_contains(succeed(HERO_PATH BANK " " ISLAND " --forbid hop,Soar"), "\"partial\"");
    /* A table may reuse the name of a built-in kind. */
    assert_contains(succeed(HERO_PATH TOWER_TOP " " WEST), "\"drop\"");
    assert_contains(succeed(HERO_PATH TOWER_TOP " " WEST " --forbid drop"), "\"partial\"");
    refuse(2, HERO_PATH BANK " " ISLAND " --forbid fly", "hop, soar, drop, teleport");
    assert_contains(succeed("info hero.qgnav"), "jump, rise 3, reach 17, fall 4");
    assert_contains(succeed("info hero.qgnav --json"), "{\"name\": \"soar\", \"type\": \"jump\"");
    succeed("export hero.qgnav -o hero.png --hide hop --size 256x256");
    succeed("export hero.qgnav -o hero.json");
    expect_json("hero.json", false);
}

static void a_senseless_table_is_refused_by_line_move_and_field(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"[a]\ntype = jump\nrise = 1\nreach = 0\n", "bad.ini:4: move a: reach is 0"},
        {"\n[a]\ntype = jump\nrise = 1\n", "bad.ini:2: move a: reach"},
        {"[a]\ntype = drop\nratio = 2\nfall = 1\nreach = 1\n", "bad.ini:3: move a: ratio"},
        {"[a]\ntype = fly\n", "bad.ini:2: move a: type is 'fly'"},
        {"[a]\nrise = 1\n", "bad.ini:1: move a: type is missing"},
        {"[a]\nraise = 1\n", "bad.ini:2: move a: 'raise' is no field"},
        {"[a]\nrise = 1\nrise = 2\n", "bad.ini:3: move a: rise was already given on line 2"},
        {"[a]\nfactor = -1\n", "bad.ini:2: move a: factor is -1"},
        {"[a]\nrise = 1,5\n", "bad.ini:2: move a: rise '1,5'"},
        {"[a]\n[A]\n", "bad.ini:2: move A: name was already given on line 1"},
        {"rise = 1\n", "bad.ini:1: 'rise' belongs to no move"},
        {"# nothing\n", "holds no moves"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_text("bad.ini", cases[i][0]);
        refuse(1, BAKE "--moves bad.ini", cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_names_each_move),
        cmocka_unit_test(a_table_gives_its_names_and_costs_to_every_command),
        cmocka_unit_test(a_senseless_table_is_refused_by_line_move_and_field),
        cmocka_unit_test(each_lowered_ability_closes_its_way),
        cmocka_unit_test(shortest_goes_over_what_a_walk_goes_round),
        cmocka_unit_test(rules_keep_links_from_a_surface_or_a_volume),
        cmocka_unit_test(a_links_two_sides_have_equally_many_points),
        cmocka_unit_test(parabolas_only_refuses_a_track_round_an_eave),
        cmocka_unit_test(jumps_are_drawn_green),
    };
    return cmocka_run_group_tests(tests, enter_baked_yard, leave_folder);
}
