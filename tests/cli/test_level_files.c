/* The flags that say how to take level files, the hints that name them, and the readers' limits. */
#include "tool.h"

#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#define TO_NAV " -o out.qgnav --no-links --json "
#define SQUARE "v 0 0 0\nv 0 0 8\nv 8 0 8\nv 8 0 0\n"

static void expect_hint(const char *arguments, const char *hint, const char *flag) {
    (void)run_tool_into("stdout.txt", arguments);
    assert_contains(tool_errors(), hint);
    assert_contains(tool_errors(), flag);
}

static void a_level_that_looks_z_up_is_told_the_flag(void **state) {
    (void)state;
    write_yard("turned.obj", 1, true);
    expect_hint("bake turned.obj" TO_NAV, "turned.obj: the level looks Z-up", "--up z");
    succeed("bake turned.obj" TO_NAV "--up z");
    expect_hint("bake yard.obj" TO_NAV "--up z", "the level may be Y-up", "--up y");
}

static void a_mirrored_level_keeps_its_floors_facing_up(void **state) {
    (void)state;
    write_text("strip.obj", "v 0 0 2\nv 0 0 12\nv 10 0 12\nv 10 0 2\nf 1 2 3 4\n");
    succeed("bake strip.obj" TO_NAV "--mirror");
    assert_contains(succeed("path out.qgnav 2 0 -4 8 0 -10"), "complete");
}

static void a_level_that_looks_like_centimetres_is_told_the_flag(void **state) {
    (void)state;
    write_yard("large.obj", 100, false);
    expect_hint("bake large.obj" TO_NAV "--cell-size 20 --cell-height 0.2", "in centimetres",
                "--scale 0.01");
    succeed("bake large.obj" TO_NAV "--scale 0.01");
    succeed("bake large.obj" TO_NAV
            "--cell-size 20 --cell-height 10 --radius 40 --height 180 --step 40");
}

static void a_level_that_looks_inside_out_is_told_the_flag(void **state) {
    (void)state;
    write_text("right.obj", SQUARE "f 1 2 3 4\n");
    write_text("wrong.obj", SQUARE "f 1 4 3 2\n");
    expect_hint("bake wrong.obj" TO_NAV, "wrong.obj: the level looks inside out", "give --flip");
    expect_hint("bake yard.obj" TO_NAV "--flip", "inside out", "do not give --flip");
    succeed("bake right.obj -o right.qgnav");
    succeed("bake wrong.obj -o wrong.qgnav --flip");
    assert_true(same_bytes("right.qgnav", "wrong.qgnav"));
}

static void a_closed_room_or_a_wide_plain_gets_no_hint(void **state) {
    (void)state;
    write_text("room.obj", SQUARE "v 0 3 0\nv 0 3 8\nv 8 3 8\nv 8 3 0\nf 1 2 3 4\nf 8 7 6 5\n"
                                  "f 2 1 5 6\nf 3 2 6 7\nf 4 3 7 8\nf 1 4 8 5\n");
    succeed("bake room.obj" TO_NAV);
    write_text("plain.obj", "v 0 0 0\nv 0 0 2000\nv 2000 0 2000\nv 2000 0 0\nf 1 2 3 4\n");
    succeed("bake plain.obj" TO_NAV "--cell-size 8");
}

static void parts_are_left_out_by_name(void **state) {
    (void)state;
    assert_near(figure("bake yard.obj" TO_NAV, "triangles"), 32, 0);
    assert_near(figure("bake yard.obj" TO_NAV "--leave-out cr* --leave-out water", "triangles"), 20,
                0);
    expect_hint("bake yard.obj" TO_NAV "--leave-out sky", "is named 'sky'", "--leave-out");
    refuse(1, "bake yard.obj" TO_NAV "--leave-out *", "leaves nothing");
}

/* Nine by nine samples of a ramp that rises along x, from 0 to 4,000. */
static void write_ramp(const char *path) {
    uint8_t bytes[2 * 81];
    for (size_t i = 0; i < 81; i++) {
        bytes[2 * i] = (uint8_t)(i % 9 * 500);
        bytes[2 * i + 1] = (uint8_t)(i % 9 * 500 >> 8);
    }
    write_bytes(path, bytes, sizeof bytes);
}

#define IN_MILLIMETRES "--heightmap-range 0 65.535 --heightmap-spacing 2 "

static void a_heightmap_bakes_as_its_triangles_do(void **state) {
    (void)state;
    write_ramp("ramp.r16");
    write_text("ramp.obj", "v 60 0 -4\nv 60 0 12\nv 76 4 12\nv 76 4 -4\nf 1 2 3 4\n");
    const double area = figure("bake yard.obj ramp.obj" TO_NAV, "floor_area");
    assert_near(figure("bake yard.obj ramp.r16" TO_NAV IN_MILLIMETRES "--heightmap-origin 60 -4",
                       "floor_area"),
                area, 1);
    assert_contains(succeed("path out.qgnav 62 0.5 0 74 3.5 0 --json"), "\"complete\"");
    assert_near(json_number(tool_output(), "length"), 12.37, 0.05);
    succeed("export out.qgnav -o ramp.png --size 256x256 --scene ramp.r16 " IN_MILLIMETRES);
}

static void each_heightmap_takes_its_own_origin(void **state) {
    (void)state;
    write_ramp("ramp.r16");
    refuse(2, "bake ramp.r16 ramp.r16" TO_NAV IN_MILLIMETRES, "need a --heightmap-origin each");
    assert_near(figure("bake ramp.r16 ramp.r16" TO_NAV IN_MILLIMETRES
                       "--heightmap-origin 0 0 --heightmap-origin 0 16",
                       "islands"),
                1, 0);
    assert_near(json_number(tool_output(), "floor_area"), 15 * 31, 12);
}

static void the_same_town_as_glb_and_as_obj_has_the_same_floor(void **state) {
    (void)state;
    if (!HAVE_ASSIMP || access(LEVELS "/truck_town.glb", R_OK) != 0) {
        print_message("Skipped: it needs Assimp and " LEVELS "\n");
        skip();
    }
    assert_int_equal(symlink(LEVELS, "levels"), 0);
    const double area = figure("bake levels/truck_town.obj" TO_NAV, "floor_area");
    assert_near(figure("bake levels/truck_town.glb" TO_NAV, "floor_area"), area, area * 0.005);
}

/* A sanitizer reserves terabytes of addresses, and cannot start under the cap. */
static struct rlimit usual_limit;

static int cap_memory(void **state) {
    (void)state;
    if (getrlimit(RLIMIT_AS, &usual_limit) != 0) return -1;
    return IS_SANITIZED ? 0 : setrlimit(RLIMIT_AS, &(struct rlimit){1 << 30, usual_limit.rlim_max});
}

static int uncap_memory(void **state) {
    (void)state;
    return setrlimit(RLIMIT_AS, &usual_limit);
}

/* The file is one hole, and takes no room on the disk. */
static void expect_too_large(const char *path, off_t mebibytes, const char *arguments) {
    write_text(path, "");
    assert_int_equal(truncate(path, (mebibytes << 20) + 1), 0);
    refuse(1, arguments, " MiB, the limit for such a file");
    assert_contains(tool_errors(), path);
    assert_int_equal(remove(path), 0);
}

static void what_is_past_a_limit_is_refused_within_a_gigabyte(void **state) {
    (void)state;
    expect_too_large("vast.obj", 65536, "bake vast.obj" TO_NAV);
    expect_too_large("vast.png", 1024, "bake vast.png" TO_NAV);
    expect_too_large("vast.r16", 513, "bake vast.r16" TO_NAV);
    expect_too_large("vast.txt", 128, "bake yard.obj" TO_NAV "--links vast.txt");
    expect_too_large("vast.ini", 1, "bake yard.obj" TO_NAV "--settings vast.ini");
    if (HAVE_ASSIMP) expect_too_large("vast.glb", 2048, "bake vast.glb" TO_NAV);
    write_text("far.obj", SQUARE "v 1e30 0 0\nf 1 2 5\n");
    refuse(1, "bake far.obj" TO_NAV, "far.obj:5: 1e+30 is too far from the origin");
    write_text("far.obj", SQUARE "f 1 2 3 4\n");
    refuse(1, "bake far.obj" TO_NAV "--scale 100000", "tiles");
}

/* A deck that faces down, and a tall box whose inside is sealed, on a floor. */
static void a_two_sided_surface_is_floor_and_the_rest_is_still_sealed(void **state) {
    (void)state;
    write_text("deck.obj", SQUARE
               "f 1 2 3 4\no deck\nv 20 0 0\nv 20 0 8\nv 28 0 8\nv 28 0 0\nf 8 7 6 5\n"
               "o box\nv 2 0 2\nv 2 0 6\nv 6 0 6\nv 6 0 2\nv 2 5 2\nv 2 5 6\nv 6 5 6\nv 6 5 2\n"
               "f 13 14 15 16\nf 9 10 14 13\nf 10 11 15 14\nf 11 12 16 15\nf 12 9 13 16\n");
    assert_near(figure("bake deck.obj" TO_NAV "--two-sided", "islands"), 4, 0);
    assert_int_equal(run_tool_into("stdout.txt", "bake deck.obj" TO_NAV "--surface deck=two-sided"),
                     0);
    assert_near(json_number(tool_output(), "islands"), 3, 0);
    assert_true(json_number(tool_output(), "sealed_polygons") > 0);
    assert_contains(succeed("path out.qgnav 22 0 2 26 0 6 --json"), "\"complete\"");
    assert_int_equal(run_tool_into("stdout.txt", "bake deck.obj" TO_NAV "--surface box=two-sided"),
                     0);
    assert_near(json_number(tool_output(), "sealed_polygons"), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_that_looks_z_up_is_told_the_flag),
        cmocka_unit_test(a_mirrored_level_keeps_its_floors_facing_up),
        cmocka_unit_test(a_level_that_looks_like_centimetres_is_told_the_flag),
        cmocka_unit_test(a_level_that_looks_inside_out_is_told_the_flag),
        cmocka_unit_test(a_closed_room_or_a_wide_plain_gets_no_hint),
        cmocka_unit_test(parts_are_left_out_by_name),
        cmocka_unit_test(a_heightmap_bakes_as_its_triangles_do),
        cmocka_unit_test(each_heightmap_takes_its_own_origin),
        cmocka_unit_test(the_same_town_as_glb_and_as_obj_has_the_same_floor),
        cmocka_unit_test_setup_teardown(what_is_past_a_limit_is_refused_within_a_gigabyte,
                                        cap_memory, uncap_memory),
        cmocka_unit_test(a_two_sided_surface_is_floor_and_the_rest_is_still_sealed),
    };
    return cmocka_run_group_tests(tests, enter_yard, leave_folder);
}
