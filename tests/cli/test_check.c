/* `qinggong check` and `qinggong diff` see what a change to a level broke. The level is a hall and
 * a vault with a door between them, and a pit that is too deep to climb out of:
 *
 *     0          10         20  x
 *   0 +-----------+----------+      The wall is 0.2 m thick and 8 m high. Its door runs from
 *     |   hall    |  vault   |      z = 4 to z = 6.
 *     |                      |
 *  10 +-----+-----+----------+
 *     | pit |                       The pit is 3 m down.
 *  15 +-----+                                                                                  */
#include "image.h"
#include "tool.h"

#include <stdio.h>
#include <sys/stat.h>

#define FROM " --from 2 0 2 "
#define BAKE " --climb-height 0 --jump-height 1 --drop-height 4"

static void write_box(FILE *file, double x0, double z0, double x1, double z1, double top) {
    for (int i = 0; i < 8; i++)
        (void)fprintf(file, "v %g %g %g\n", i & 1 ? x1 : x0, i & 2 ? top : -4, i & 4 ? z1 : z0);
    (void)fputs("f -6 -2 -1 -5\nf -8 -7 -3 -4\nf -8 -4 -2 -6\nf -7 -5 -1 -3\nf -8 -6 -5 -7\n"
                "f -4 -3 -1 -2\n",
                file);
}

static void write_level(const char *path, bool is_walled_up, bool has_pit) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    write_box(file, 0, 0, 20, 10, 0);
    write_box(file, 9.9, -6, 10.1, is_walled_up ? 6 : 4, 8);
    write_box(file, 9.9, 6, 10.1, 16, 8);
    if (has_pit) write_box(file, 0, 10, 5, 15, -3);
    assert_int_equal(fclose(file), 0);
}

static int enter_levels(void **state) {
    if (enter_yard(state) != 0) return -1;
    write_level("open.obj", false, true);
    write_level("shut.obj", true, true);
    write_level("flat.obj", false, false);
    write_text("places.csv", "name,x,y,z\nthrone,5,0,8\n\"gold, lots\",10.6,0,1\n");
    return run_tool_into("stdout.txt", "bake open.obj shut.obj flat.obj --each -o ." BAKE);
}

static const char *fails(const char *arguments) {
    assert_int_equal(run_tool_into("stdout.txt", arguments), 1);
    return tool_output();
}

static void walling_up_a_door_fails_the_check_and_names_the_place(void **state) {
    (void)state;
    assert_contains(succeed("check open.qgnav --places places.csv --and-back" FROM),
                    "ok; 2 of 2 places pass");
    const char *words = fails("check shut.qgnav --places places.csv" FROM);
    assert_contains(words, "gold, lots, at 10.60 0.00 1.00: not reached; the way ends 1.");
    assert_null(strstr(words, "throne"));
    assert_contains(fails("check shut.qgnav --places places.csv --json" FROM),
                    "\"failed\": [\"gold, lots\"]");
    expect_json("stdout.txt", false);
}

static void the_tolerance_moves_a_place_to_its_own_floor_only(void **state) {
    (void)state;
    assert_contains(fails("check shut.qgnav --places places.csv --tolerance 3" FROM), "gold");
    write_text("lamp.csv", "name,x,y,z\nlamp,5,3,5\n");
    assert_contains(fails("check open.qgnav --places lamp.csv" FROM), "lamp");
    assert_contains(fails("check open.qgnav --places lamp.csv --tolerance 2.5" FROM), "lamp");
    succeed("check open.qgnav --places lamp.csv --tolerance 3.5" FROM);
    succeed("check open.qgnav --places places.csv --tolerance 0" FROM);
}

static void a_spawn_may_hang_or_hug_a_wall_but_not_be_in_one(void **state) {
    (void)state;
    succeed("check open.qgnav --from 2 3 2");
    succeed("check open.qgnav --from 9.8 2.5 1");
    succeed("check open.qgnav --from 0.1 0 2");
    refuse(1, "check flat.qgnav --from 2 0 11", "over no floor");
    succeed("bake yard.obj -o yard.qgnav --no-links");
    refuse(1, "check yard.qgnav --from -9 0 -7.5", "is in a solid");
}

static void a_spreadsheets_total_is_no_place(void **state) {
    (void)state;
    write_text("sheet.csv", "name,x,y,z\nthrone,5,0,8\ngold,18.5,0,7\nTotal,23.5,0,15\n");
    assert_contains(succeed("check open.qgnav --places sheet.csv" FROM), "2 of 2 places pass");
}

static void a_pit_is_a_trap_with_no_way_back(void **state) {
    (void)state;
    write_text("pit.csv", "name,x,y,z\nSpawn,2,0,2\nbones,2,-3,13\n");
    const char *words = succeed("check open.qgnav --places pit.csv");
    assert_contains(words, "1 trap\n");
    assert_contains(words, "the way in is by drop");
    assert_contains(fails("check open.qgnav --places pit.csv --and-back"), "no way back");
    assert_contains(fails("check open.qgnav --fail-on-traps" FROM), "FAILED");
    assert_contains(fails("check open.qgnav --places pit.csv --forbid drop,leap"), "0 traps");
}

static void diff_shows_the_lost_room_and_the_door(void **state) {
    (void)state;
    /* The vault is 9.9 m by 10 m, less up to 0.6 m along each side. */
    const double lost = figure("diff open.qgnav shut.qgnav --json" FROM, "reachable_area_lost");
    expect_json("stdout.txt", false);
    assert_true(lost > 8.7 * 8.8 && lost < 99);
    assert_true(json_number(tool_output(), "reachable_area_gained") < 0.5);
    assert_true(json_number(tool_output(), "floor_area_removed") < 3);
    char *end = strstr(tool_output(), "\"way_ends\": [");
    assert_non_null(end);
    const double x = strtod(strchr(end, '[') + 1, &end), y = strtod(end + 1, &end);
    const double z = strtod(end + 1, &end);
    assert_true(x > 9 && x < 9.9 && y > -0.1 && y < 0.1 && z > 3.5 && z < 6);
    assert_true(figure("diff shut.qgnav open.qgnav --json" FROM, "reachable_area_gained") == lost);
    assert_contains(fails("diff open.qgnav shut.qgnav --max-loss 5" FROM),
                    "the way now ends at 9.");
    assert_contains(succeed("diff open.qgnav open.qgnav --max-loss 0"), "the same floor and links");
}

static void diff_lists_the_floor_and_links_that_went(void **state) {
    (void)state;
    const double area = figure("info open.qgnav --json", "floor_area");
    const double pit = area - figure("info flat.qgnav --json", "floor_area");
    const double removed = figure("diff open.qgnav flat.qgnav --json", "floor_area_removed");
    const double error = removed - json_number(tool_output(), "floor_area_added") - pit;
    assert_true(pit > 14 && error > -0.02 && error < 0.02);
    assert_contains(tool_output(), "\"went_on_by\": \"drop\"");
    assert_contains(tool_output(), "\"links_removed\": [{");
    assert_contains(tool_output(), "\"links_added\": []");
}

static void floor_that_is_only_cut_into_other_polygons_is_no_loss(void **state) {
    (void)state;
    write_text("rug.txt", "bottom -1 top 1 outline 4 3 7 4 6 7 3 6 area 2\n");
    succeed("bake open.obj -o rug.qgnav --volumes rug.txt" BAKE);
    const double polygons = figure("info open.qgnav --json", "polygons");
    assert_true(figure("info rug.qgnav --json", "polygons") > polygons);
    assert_true(figure("diff open.qgnav rug.qgnav --json" FROM, "reachable_area_lost") < 0.01);
}

static void diff_draws_and_keeps_names_as_text(void **state) {
    (void)state;
    succeed("diff open.qgnav shut.qgnav -o lost.png --size 256x256" FROM);
    succeed("diff shut.qgnav shut.qgnav -o same.png --size 256x256" FROM);
    assert_true(measure_colours("lost.png").blue < 0.8 * measure_colours("same.png").blue);
    succeed("bake shut.obj -o <b>&.qgnav" BAKE);
    succeed("diff open.qgnav <b>&.qgnav -o lost.html" FROM);
    char *page = read_file("lost.html", NULL);
    assert_contains(page, "&#60;b&#62;&#38;.qgnav");
    assert_contains(page, "<title>no longer reached ");
    assert_null(strstr(page, "<b>&"));
    free(page);
}

static void both_take_folders_and_go_on_after_a_bad_map(void **state) {
    (void)state;
    succeed("bake open.obj flat.obj --each -o old" BAKE);
    assert_int_equal(mkdir("new", 0700), 0);
    succeed("bake shut.obj -o new/open.qgnav" BAKE);
    write_text("new/bad.qgnav", "not a mesh");
    write_text("new/open.csv", "name,x,y,z\nspawn,15,0,5\ngold,18,0,1\n");
    assert_contains(succeed("check old --places places.csv" FROM), "0 of 2 maps failed");
    assert_contains(fails("check new --places new"), "new/open.qgnav: ok; 2 of 2 places pass");
    assert_contains(tool_errors(), "new/bad.qgnav");
    assert_contains(fails("check old --places new"), "1 of 2 maps failed");
    assert_contains(tool_errors(), "new/flat.csv");
    const char *words = succeed("diff old new -o all.html" FROM);
    assert_contains(words, "bad.qgnav: the map was added\nflat.qgnav: the map was removed\n");
    assert_contains(words, "No longer reached: ");
    const char *made[] = {"old/open.qgnav", "old/flat.qgnav", "new/open.qgnav", "new/bad.qgnav",
                          "new/open.csv"};
    for (size_t i = 0; i < sizeof made / sizeof *made; i++) assert_int_equal(remove(made[i]), 0);
    refuse(1, "check old" FROM, "old holds no .qgnav files");
}

static void bad_requests_are_refused(void **state) {
    (void)state;
    write_text("bad.csv", "name,x,y,z\nwell,1,deep,2\n");
    write_text("empty.csv", "name,x,y,z\n");
    refuse(1, "check open.qgnav --places bad.csv" FROM, "bad.csv:2");
    refuse(1, "check open.qgnav --places empty.csv" FROM, "holds no places");
    refuse(1, "check open.qgnav --places places.csv", "no spawn");
    refuse(1, "check open.qgnav --from 90 0 0", "nowhere near");
    refuse(1, "diff open.qgnav shut.qgnav --from 90 0 0", "nowhere near");
    refuse(2, "diff open.qgnav .", "two folders");
    refuse(2, "diff open.qgnav shut.qgnav -o x.obj", "only .png and .html");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walling_up_a_door_fails_the_check_and_names_the_place),
        cmocka_unit_test(the_tolerance_moves_a_place_to_its_own_floor_only),
        cmocka_unit_test(a_spawn_may_hang_or_hug_a_wall_but_not_be_in_one),
        cmocka_unit_test(a_spreadsheets_total_is_no_place),
        cmocka_unit_test(a_pit_is_a_trap_with_no_way_back),
        cmocka_unit_test(diff_shows_the_lost_room_and_the_door),
        cmocka_unit_test(diff_lists_the_floor_and_links_that_went),
        cmocka_unit_test(floor_that_is_only_cut_into_other_polygons_is_no_loss),
        cmocka_unit_test(diff_draws_and_keeps_names_as_text),
        cmocka_unit_test(both_take_folders_and_go_on_after_a_bad_map),
        cmocka_unit_test(bad_requests_are_refused)};
    return cmocka_run_group_tests(tests, enter_levels, leave_folder);
}
