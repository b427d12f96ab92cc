/* Whatever is wrong gets a message that names it, the right exit status, and harms no file. */
#include "tool.h"

#include <qinggong/base.h>

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

#define BAKE "bake yard.obj -o out.qgnav "
#define PATH "path yard.qgnav " WEST " " EAST " "

static int enter_baked_yard(void **state) {
    if (enter_yard(state) != 0) return -1;
    return run_tool_into("stdout.txt", "bake yard.obj -o yard.qgnav --no-links");
}

static void help_gives_units_defaults_and_an_example(void **state) {
    (void)state;
    const char *asks[] = {"--help", "bake --help", "path -h", "export x --help", "info --help"};
    for (size_t i = 0; i < sizeof asks / sizeof *asks; i++) {
        assert_contains(succeed(asks[i]), "Example:\n  qinggong ");
        assert_contains(tool_output(), "metres");
    }
    assert_contains(succeed("bake --cell-size 9 --help"), "the voxel's width (default 0.2)");
    assert_contains(succeed("--version"), "qinggong " QG_VERSION);
}

static void a_bad_command_line_exits_with_2(void **state) {
    (void)state;
    refuse(2, "", "Usage:");
    refuse(2, "cook", "'cook' is not a command");
    refuse(2, "bake -o out.qgnav", "needs a level");
    refuse(2, "bake yard.obj", "needs -o");
    refuse(2, BAKE "--radios 1", "no flag --radios");
    refuse(2, BAKE "--radius", "--radius must be followed by M");
    refuse(2, BAKE "--seed 1 2 --json", "--seed must be followed by X Y Z");
    refuse(2, BAKE "--json=yes", "--json takes no value");
    refuse(2, BAKE "--volumes a --volumes b", "only one such file");
    refuse(2, BAKE "--threads 1.5", "--threads");
    refuse(2, BAKE "--up x", "y or z");
    refuse(2, BAKE "--scale 0", "--scale");
    refuse(2, BAKE "--surface water", "NAME=WHAT");
    refuse(2, BAKE "--surface water=area:64", "area:0 to area:63");
    refuse(2, BAKE "--surface water=wet", "not-walkable");
    refuse(2, "path yard.qgnav 1 2 3 4 5", "six numbers");
    refuse(2, "path yard.qgnav 1 2 3 4 5 nan", "six finite numbers");
    refuse(2, PATH "--forbid leap,fly", "kinds of link");
    refuse(2, PATH "--factor leap:-1", "--factor");
    refuse(2, PATH "--area-cost 3:0", "--area-cost");
    refuse(2, PATH "-o trip.jpg", "only .png");
    refuse(2, PATH "--scene yard.obj", "--scene needs -o");
    refuse(2, "export yard.qgnav -o mesh.fbx", "only .html, .json, .obj and .png");
    refuse(2, "export yard.qgnav -o mesh.json --path 0 0 0 1 0 1", "only in a .png");
    refuse(2, "export yard.qgnav -o mesh.png --size 9x9", "--size");
    refuse(2, "export yard.qgnav -o mesh.png --elevation 91", "--elevation");
    refuse(2, "info", "needs one .qgnav");
    assert_false(file_exists("out.qgnav"));
}

static void a_setting_that_makes_no_sense_is_named_by_its_flag(void **state) {
    (void)state;
    refuse(2, BAKE "--cell-size 0", "--cell-size is 0 m; need");
    refuse(2, BAKE "--cell-size 0,2", "decimal point");
    refuse(2, BAKE "--radius -1", "--radius is '-1'");
    refuse(2, BAKE "--ledge-radius -1", "--ledge-radius is '-1'");
    refuse(2, BAKE "--height nan", "--height is 'nan'");
    refuse(2, BAKE "--slope 90", "--slope is 90 degrees");
    refuse(2, BAKE "--step 2", "--step is 2 m; need less than the height");
    refuse(2, BAKE "--leap-distance 1e9", "--leap-distance");
}

static void a_missing_empty_or_malformed_level_exits_with_1(void **state) {
    (void)state;
    refuse(1, "bake absent.obj -o out.qgnav", "absent.obj: cannot open");
    write_text("empty.obj", "");
    refuse(1, "bake empty.obj -o out.qgnav", "empty.obj: the file is empty");
    write_text("bad.obj", "v 0 0 0\nf 1 2 3\n");
    refuse(1, "bake yard.obj bad.obj -o out.qgnav", "bad.obj:2: vertex index 2 is out of range");
    refuse(1, "bake yard.qgnav -o out.qgnav", "yard.qgnav:2: holds binary data");
    refuse(1, "export yard.qgnav -o mesh.png --scene bad.obj", "bad.obj:2: ");
    refuse(1, BAKE "--scale 1e38", "too large");
    assert_false(file_exists("out.qgnav") || file_exists("mesh.png"));
}

static void a_bake_with_no_floor_says_why_that_may_be(void **state) {
    (void)state;
    write_text("flipped.obj", "v 0 0 0\nv 9 0 0\nv 9 0 9\nv 0 0 9\nf 1 2 3 4\n");
    refuse(1, "bake flipped.obj -o out.qgnav", "flipped.obj: no floor");
    assert_contains(tool_errors(), "winding");
    write_text("upright.obj", "v 0 0 0\nv 9 0 0\nv 9 9 0\nv 0 9 0\nf 1 2 3 4\n");
    refuse(1, "bake upright.obj -o out.qgnav", "Z-up");
    assert_contains(tool_errors(), "--up z");
    refuse(1, BAKE "--scale 0.01", "are the units metres?");
    assert_false(file_exists("out.qgnav"));
}

static void a_bad_link_volume_seed_or_name_is_found_for_the_user(void **state) {
    (void)state;
    write_text("links.txt", "# two\nteleport " WEST " " EAST "\nteleport " WEST " 33 0 0\n");
    refuse(1, BAKE "--links links.txt", "links.txt:3: ");
    write_text("volumes.txt", "\nbottom 0 top 1 outline 0 0 4 0 1 1 0 4\n");
    refuse(1, BAKE "--volumes volumes.txt", "volumes.txt:2: ");
    assert_contains(tool_errors(), "not convex");
    refuse(1, BAKE "--seed 33 0 0", "--seed: ");
    refuse(1, BAKE "--surface lava=area:2", "named 'lava'");
    write_text("trips.txt", WEST " " EAST "\n" WEST "\n");
    refuse(1, "path yard.qgnav --batch trips.txt", "trips.txt:2: ");
}

static void a_list_with_nothing_in_it_is_allowed_but_remarked_on(void **state) {
    (void)state;
    write_text("none.txt", "# to do\n");
    refuse(0, "path yard.qgnav --batch none.txt", "none.txt holds no trips");
    assert_int_equal(
        run_tool_into("stdout.txt",
                      "bake yard.obj -o none.qgnav --no-links --links none.txt --volumes none.txt"),
        0);
    assert_contains(tool_errors(), "none.txt holds no links\nqinggong: none.txt holds no volumes");
}

static void every_command_refuses(const char *message) {
    refuse(1, "info damaged.qgnav", message);
    refuse(1, "path damaged.qgnav " WEST " " EAST, message);
    refuse(1, "export damaged.qgnav -o mesh.json", message);
    assert_false(file_exists("mesh.json"));
}

static void a_missing_or_damaged_mesh_exits_with_1(void **state) {
    (void)state;
    every_command_refuses("damaged.qgnav: cannot open");
    size_t size = 0;
    char *bytes = read_file("yard.qgnav", &size);
    const size_t lengths[] = {0, 5, size / 2, size - 1};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        write_bytes("damaged.qgnav", bytes, lengths[i]);
        every_command_refuses("damaged.qgnav: ");
    }
    bytes[size / 2] ^= 1;
    write_bytes("damaged.qgnav", bytes, size);
    every_command_refuses("damaged.qgnav: ");
    free(bytes);
    refuse(1, "info yard.obj", "yard.obj: not a .qgnav");
}

static void an_input_is_never_overwritten(void **state) {
    (void)state;
    write_text("kept.txt", "# nothing yet\n");
    write_yard("copy.obj", 1, false);
    refuse(2, "bake yard.obj -o ./yard.obj", "would overwrite the input yard.obj");
    refuse(2, "bake -o yard.obj copy.obj", "names a level");
    refuse(2, "bake yard.obj --links kept.txt -o kept.txt", "would overwrite");
    refuse(2, "bake yard.obj --volumes kept.txt -o kept.txt", "would overwrite");
    refuse(2, "export yard.qgnav -o yard.obj --scene yard.obj", "would overwrite");
    refuse(2, "export yard.qgnav -o yard.qgnav", "would overwrite");
    assert_true(same_bytes("yard.obj", "copy.obj"));
}

static void an_output_that_cannot_be_written_exits_with_1(void **state) {
    (void)state;
    refuse(1, "bake yard.obj -o absent/out.qgnav", "absent/out.qgnav: cannot write");
    refuse(1, "export yard.qgnav -o absent/mesh.json", "absent/mesh.json: cannot write");
    refuse(1, "bake yard.obj -o .", "it is a folder");
    assert_int_equal(mkfifo("pipe.json", 0600), 0);
    refuse(1, "export yard.qgnav -o pipe.json", "not a regular file");
}

/* A limit on the size of files, which the command inherits, stands in for a full disk. */
static struct rlimit usual_limit;

static int fill_the_disk(void **state) {
    (void)state;
    if (signal(SIGXFSZ, SIG_IGN) == SIG_ERR || getrlimit(RLIMIT_FSIZE, &usual_limit) != 0)
        return -1;
    return setrlimit(RLIMIT_FSIZE, &(struct rlimit){200, usual_limit.rlim_max});
}

static int free_the_disk(void **state) {
    (void)state;
    return setrlimit(RLIMIT_FSIZE, &usual_limit);
}

static void a_full_disk_is_reported_and_leaves_old_files_whole(void **state) {
    const char *names[] = {"old.txt", "old.qgnav", "old.json", "old.png"};
    for (size_t i = 0; i < 4; i++) write_text(names[i], "old");
    const size_t files_before = count_files();
    assert_int_equal(fill_the_disk(state), 0);
    refuse(1, "bake yard.obj -o old.qgnav", "old.qgnav: cannot write");
    refuse(1, "export yard.qgnav -o old.json", "old.json: cannot write");
    refuse(1, "export yard.qgnav -o old.png --size 256x256", "old.png: cannot write");
    assert_int_equal(run_tool_into("stdout.txt", "info yard.qgnav"), 1);
    assert_contains(tool_errors(), "cannot write to standard output");
    for (size_t i = 1; i < 4; i++) assert_true(same_bytes(names[i], "old.txt"));
    assert_int_equal(count_files(), files_before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_gives_units_defaults_and_an_example),
        cmocka_unit_test(a_bad_command_line_exits_with_2),
        cmocka_unit_test(a_setting_that_makes_no_sense_is_named_by_its_flag),
        cmocka_unit_test(a_missing_empty_or_malformed_level_exits_with_1),
        cmocka_unit_test(a_bake_with_no_floor_says_why_that_may_be),
        cmocka_unit_test(a_bad_link_volume_seed_or_name_is_found_for_the_user),
        cmocka_unit_test(a_list_with_nothing_in_it_is_allowed_but_remarked_on),
        cmocka_unit_test(a_missing_or_damaged_mesh_exits_with_1),
        cmocka_unit_test(an_input_is_never_overwritten),
        cmocka_unit_test(an_output_that_cannot_be_written_exits_with_1),
        cmocka_unit_test_teardown(a_full_disk_is_reported_and_leaves_old_files_whole,
                                  free_the_disk),
    };
    return cmocka_run_group_tests(tests, enter_baked_yard, leave_folder);
}
