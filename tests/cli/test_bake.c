/* Each flag of `qinggong bake` has its effect on the file, as `info` and `export` show it. */
#include "tool.h"

#define BAKE "bake yard.obj -o yard.qgnav --json --no-links "

/* How many polygons or links of yard.qgnav have this text in their JSON. */
static size_t count_exported(const char *part) {
    succeed("export yard.qgnav -o yard.json");
    char *json = read_file("yard.json", NULL);
    const size_t count = count_in(json, part);
    free(json);
    return count;
}

static void the_json_summary_is_true_of_the_file(void **state) {
    (void)state;
    const char *summary = succeed(BAKE "--threads 2");
    expect_json("stdout.txt", true);
    size_t size = 0;
    free(read_file("yard.qgnav", &size));
    assert_near(json_number(summary, "bytes"), size, 0);
    assert_near(json_number(summary, "triangles"), 32, 0);
    assert_near(json_number(summary, "threads"), 2, 0);
    assert_near(json_number(summary, "islands"), 5, 0);
    assert_near(json_number(summary, "links"), 0, 0);
    assert_contains(summary, "\"stages_ms\": {\"bin\": ");
    const char *positive[] = {"bake_ms", "rasterize", "tiles", "peak_bytes"};
    for (size_t i = 0; i < 4; i++) assert_true(json_number(summary, positive[i]) > 0);
    const double polygons = json_number(summary, "polygons");
    assert_near(figure("info yard.qgnav --json", "polygons"), polygons, 0);
    expect_json("stdout.txt", true);
    assert_near(count_exported("\"vertices\""), polygons, 0);
}

static void every_setting_reaches_the_file(void **state) {
    (void)state;
    succeed("bake --cell-size=0.25 --cell-height 0.05 --radius 0.5 --ledge-radius 0.3 --height 2 "
            "--step 0.35 --slope 40 --max-deviation 2.5 --jump-height 1 --drop-height 4 "
            "--leap-distance 5 --climb-height 7 --min-island-area 0.75 --keep-sealed --two-sided "
            "-o yard.qgnav -- yard.obj");
    assert_contains(succeed("info yard.qgnav --json"),
                    "{\"cell_size\": 0.25, \"cell_height\": 0.05, \"radius\": 0.5, "
                    "\"ledge_radius\": 0.3, \"height\": 2, \"step\": 0.35, \"slope\": 40, "
                    "\"max_deviation\": 2.5, \"jump_height\": 1, \"drop_height\": 4, "
                    "\"leap_distance\": 5, \"climb_height\": 7, \"min_island_area\": 0.75, "
                    "\"keep_spans\": false, \"keep_sealed\": true, \"two_sided\": true}");
    assert_contains(succeed("info yard.qgnav"), "--ledge-radius     0.3\n");
    succeed(BAKE "--jump-height 2");
    assert_contains(succeed("info yard.qgnav --json"),
                    "\"jump_height\": 0, \"drop_height\": 0, \"leap_distance\": 0, "
                    "\"climb_height\": 0");
}

static void how_a_bake_runs_changes_no_byte(void **state) {
    (void)state;
    assert_contains(succeed("bake yard.obj -o plain.qgnav --plain --threads 1"),
                    "(plain kernel, 1 thread)");
    succeed("bake yard.obj -o yard.qgnav --threads 3 --validate");
    assert_true(same_bytes("plain.qgnav", "yard.qgnav"));
}

static void up_and_scale_undo_a_tools_frame(void **state) {
    (void)state;
    write_yard("turned.obj", 100, true);
    write_text("links.txt", "teleport " WEST " " ISLAND "\n");
    succeed("bake turned.obj -o turned.qgnav --no-links --up z --scale 0.01 --links links.txt");
    succeed(BAKE "--links links.txt");
    assert_true(same_bytes("turned.qgnav", "yard.qgnav"));
}

static void several_files_make_one_level(void **state) {
    (void)state;
    write_text("pier.obj", "v 26 0 -3\nv 26 0 3\nv 40 0 3\nv 40 0 -3\nf 1 2 3 4\n");
    assert_near(figure(BAKE "pier.obj", "islands"), 4, 0);
}

static void sealing_and_pruning_follow_their_flags(void **state) {
    (void)state;
    assert_near(figure(BAKE "--keep-sealed", "islands"), 6, 0);        /* inside the tower too */
    assert_near(figure(BAKE "--min-island-area 16", "islands"), 4, 0); /* not the crate */
    assert_near(figure(BAKE "--seed " WEST, "islands"), 1, 0);
    assert_near(figure(BAKE "--seed " WEST " --seed " BANK, "islands"), 2, 0);
    write_text("flipped.obj", "v 0 0 0\nv 9 0 0\nv 9 0 9\nv 0 0 9\nf 1 2 3 4\n");
    assert_near(figure("bake flipped.obj -o flipped.qgnav --json --two-sided", "islands"), 1, 0);
}

static void hand_links_keep_their_kind_id_and_direction(void **state) {
    (void)state;
    write_text("links.txt", "# ferries\nteleport " WEST " " ISLAND " both\n"
                            "user2 12 0 2 12 0 6 22 0 2 22 0 6 id 40\n");
    assert_contains(succeed(BAKE "--links links.txt"), "\"teleport\": 2, \"user2\": 1}");
    assert_int_equal(count_exported("\"kind\": \"teleport\", \"shape\": \"line\", \"id\": 1,"), 2);
    assert_int_equal(count_exported("\"id\": 40, \"left\": [[12, 0, "), 1);
}

static void surfaces_mark_materials_groups_and_objects(void **state) {
    (void)state;
    succeed(BAKE "--surface water=area:3,flags:0x11");
    assert_true(count_exported("\"area\": 3, \"flags\": 17,") > 0);
    assert_near(figure(BAKE "--surface crate=not-walkable", "islands"), 4, 0);
    assert_near(figure(BAKE "--surface island=not-walkable", "islands"), 4, 0);
    assert_near(figure(BAKE "--surface stone=not-walkable", "islands"), 1, 0);
    assert_near(figure(BAKE "--surface stone=not-walkable --surface bank=area:0", "islands"), 2, 0);
}

static void the_order_of_named_faces_changes_no_byte(void **state) {
    (void)state;
    write_text("a.obj", "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nusemtl mud\nf 1 2 3 4\n");
    write_text("b.obj", "v 4 0 0\nv 4 0 9\nv 13 0 9\nv 13 0 0\nusemtl ice\nf 1 2 3 4\n");
    succeed("bake a.obj b.obj -o ab.qgnav --surface ice=area:2 --surface mud=area:1");
    succeed("bake b.obj a.obj -o ba.qgnav --surface ice=area:2 --surface mud=area:1");
    assert_true(same_bytes("ab.qgnav", "ba.qgnav"));
}

static void volumes_mark_and_remove_floor(void **state) {
    (void)state;
    write_text("volumes.txt", "area 5 flags 2 id 8 bottom -1 top 1 outline 4 4 9 4 9 9 4 9\n"
                              "not-walkable bottom -1 top 1 outline 39 -1 49 -1 49 1 39 1\n");
    assert_near(figure(BAKE "--volumes volumes.txt", "islands"), 6, 0);
    assert_true(count_exported("\"area\": 5, \"flags\": 2, \"user_id\": 8,") > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_json_summary_is_true_of_the_file),
        cmocka_unit_test(every_setting_reaches_the_file),
        cmocka_unit_test(how_a_bake_runs_changes_no_byte),
        cmocka_unit_test(up_and_scale_undo_a_tools_frame),
        cmocka_unit_test(several_files_make_one_level),
        cmocka_unit_test(sealing_and_pruning_follow_their_flags),
        cmocka_unit_test(hand_links_keep_their_kind_id_and_direction),
        cmocka_unit_test(surfaces_mark_materials_groups_and_objects),
        cmocka_unit_test(the_order_of_named_faces_changes_no_byte),
        cmocka_unit_test(volumes_mark_and_remove_floor),
    };
    return cmocka_run_group_tests(tests, enter_yard, leave_folder);
}
