/* OBJ as tools write it gives the clean file's triangles; a fault is named by line and cause. */
#include "folder.h"
#include "import/formats.h"
#include "import/parts.h"
#include "picture/crop.h"
#include "shapes.h"

#include <stdio.h>

#define CORNERS "v 0 0 0\nv 0 0 2.5\nv 2.5 0 2.5\nv 2.5 0 0\n"
#define SQUARE CORNERS "f 1 2 3 4\n"

static level read_level(const char *path) {
    level scene = {0};
    import_error error = {""};
    const bool done = level_read(path, &scene, &error);
    assert_string_equal(error.message, "");
    assert_true(done);
    return scene;
}

static level level_from(const char *text) {
    write_text("level.obj", text);
    return read_level("level.obj");
}

static void expect_square(level scene) {
    const float vertices[] = {0, 0, 0, 0, 0, 2.5f, 2.5f, 0, 2.5f, 2.5f, 0, 0};
    const uint32_t fan[] = {0, 1, 2, 0, 2, 3};
    assert_int_equal(scene.vertex_count, 4);
    assert_int_equal(scene.triangle_count, 2);
    assert_memory_equal(scene.vertices, vertices, sizeof vertices);
    assert_memory_equal(scene.triangles, fan, sizeof fan);
    level_free(&scene);
}

static void expect_error(const char *path, const char *message) {
    level scene = {0};
    import_error error = {""};
    assert_false(level_read(path, &scene, &error));
    assert_contains(error.message, message);
    assert_int_equal(scene.triangle_count, 0);
    level_free(&scene);
}

static void every_dialect_gives_the_same_square(void **state) {
    (void)state;
    const char *dialects[] = {
        SQUARE,
        CORNERS "f 1 2 3 4",
        CORNERS "f -4 -3 -2 -1\n",
        CORNERS "vt 0 0\nvn 0 1 0\nf 1/1 2//1 3/1/1 4/1/\n",
        CORNERS "f 1 2 \\\n 3 \\ \r\n4\n",
        CORNERS "f 1 2 3 4 # the floor\nl 1 2\np 1\n\x1A",
        "\xEF\xBB\xBF" SQUARE,
        "# from C:\\levels\\\n" SQUARE,
        "mtllib missing.mtl\n\n  \ns off\n" SQUARE,
        "v 0 0 0\r\nv 0 0 2.5\r\nv 2.5 0 2.5\r\nv 2.5 0 0\r\nf 1 2 3 4\r\n",
        "v 0 0 0\rv 0 0 2.5\rv 2.5 0 2.5\rv 2.5 0 0\rf 1 2 3 4\r",
        "\tv\t0\t0\t0\t\n v  0 0 25e-1\nV +2.5 0. .25E+1 1\nv 2.5 0 0 1 0.5 0\nF 1 2 3 4\n"};
    for (size_t i = 0; i < sizeof dialects / sizeof *dialects; i++)
        expect_square(level_from(dialects[i]));
}

static void write_utf16(const char *path, const uint16_t *units, size_t count, bool big_endian) {
    uint8_t bytes[256];
    for (size_t i = 0; i < count; i++) {
        bytes[2 * i + big_endian] = (uint8_t)units[i];
        bytes[2 * i + !big_endian] = (uint8_t)(units[i] >> 8);
    }
    write_bytes(path, bytes, 2 * count);
}

static void utf16_is_read_in_the_order_that_its_mark_says(void **state) {
    (void)state;
    const uint16_t text[] = u"\uFEFFg \u00E9\u8F7B\U0001F3EF\r\n" SQUARE;
    for (size_t form = 0; form < 2; form++) {
        const size_t count = sizeof text / sizeof *text - 1;
        write_utf16("\xE8\xBD\xBB.OBJ", text, count, form);
        const level scene = read_level("\xE8\xBD\xBB.OBJ");
        assert_string_equal(scene.parts[0].group, "\xC3\xA9\xE8\xBD\xBB\xF0\x9F\x8F\xAF");
        expect_square(scene);
    }
}

/* Lines of 9 bytes put every place in a line, between CR and LF too, at the end of some chunk. */
static void lines_are_counted_rightly_across_a_long_file(void **state) {
    (void)state;
    FILE *file = fopen("long.obj", "wb");
    assert_non_null(file);
    for (int i = 0; i < 100000; i++) assert_true(fputs("v 1 2 3\r\n", file) >= 0);
    assert_true(fputs("f 1 2 100001\r\n", file) >= 0);
    assert_int_equal(fclose(file), 0);
    expect_error("long.obj", "long.obj:100001: vertex index 100001 is out of range: 100000");
}

static void expect_area_from_every_corner(const char *vertices, const int *ring, int count,
                                          double area) {
    for (int first = 0; first < count; first++) {
        char text[512];
        size_t used = (size_t)snprintf(text, sizeof text, "%sf", vertices);
        for (int i = 0; i < count; i++)
            used +=
                (size_t)snprintf(text + used, sizeof text - used, " %d", ring[(first + i) % count]);
        level scene = level_from(text);
        assert_int_equal(scene.triangle_count, count - 2);
        assert_near(upward_area(&scene), area, 0);
        level_free(&scene);
    }
}

static void a_concave_face_leaves_its_notch_bare(void **state) {
    (void)state;
    const int ring[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    expect_area_from_every_corner("v 0 0 0\nv 0 0 3\nv 1 0 3\nv 1 0 1\nv 2 0 1\nv 2 0 3\n"
                                  "v 3 0 3\nv 3 0 0\nv 1 0 0\n",
                                  ring, 9, 7);
}

static void a_face_with_a_slit_to_a_hole_leaves_the_hole_bare(void **state) {
    (void)state;
    const int ring[] = {1, 2, 3, 4, 1, 5, 8, 7, 6, 5};
    expect_area_from_every_corner("v 0 0 0\nv 0 0 3\nv 3 0 3\nv 3 0 0\n"
                                  "v 1 0 1\nv 1 0 2\nv 2 0 2\nv 2 0 1\n",
                                  ring, 10, 8);
}

/* A comb, with four corners to a tooth. Its time must not grow as the square of them. */
static void a_concave_face_may_have_a_hundred_thousand_corners(void **state) {
    (void)state;
    enum { TEETH = 25000 };
    FILE *file = fopen("comb.obj", "wb");
    assert_non_null(file);
    for (int x = 0; x < 2 * TEETH; x += 2)
        assert_true(fprintf(file, "v %d 0 1\nv %d 0 9\nv %d 0 9\nv %d 0 1\n", x, x, x + 1, x + 1) >
                    0);
    assert_true(fprintf(file, "v %d 0 0\nv 0 0 0\nf", 2 * TEETH - 1) > 0);
    for (int i = 1; i <= 4 * TEETH + 2; i++) assert_true(fprintf(file, " %d", i) > 0);
    assert_int_equal(fclose(file), 0);
    level scene = read_level("comb.obj");
    assert_near(upward_area(&scene), 8 * TEETH + 2 * TEETH - 1, 0);
    level_free(&scene);
}

static void parts_carry_the_names_in_force(void **state) {
    (void)state;
    level scene = level_from(SQUARE "o hall \ng roof north # tiled\nusemtl unused\n"
                                    "usemtl Material #25\nf 1 2 3\nusemtl Material #25\nf 1 3 4\n"
                                    "g\nf 1 2 3\n");
    assert_int_equal(scene.part_count, 3);
    assert_string_equal(scene.parts[0].material, "");
    assert_int_equal(scene.parts[1].first_triangle, 2);
    assert_int_equal(scene.parts[1].triangle_count, 2);
    assert_string_equal(scene.parts[1].object, "hall");
    assert_string_equal(scene.parts[1].group, "roof north");
    assert_string_equal(scene.parts[1].material, "Material #25");
    assert_string_equal(scene.parts[2].group, "");
    assert_string_equal(scene.parts[2].object, "hall");
    level_free(&scene);
}

static void a_part_that_is_left_out_takes_its_vertices_with_it(void **state) {
    (void)state;
    const char *patterns[] = {"sky", "dome", "Cloud 9", "far", "*ud*9", "d*"};
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
        level scene = level_from(
            "o dome\ng far sky\nusemtl Cloud 9\nv 1e9 0 0\nv 0 1e9 0\nv 0 0 1e9\nf 1 2 3\n"
            "o\ng skyline\nusemtl mud\n" CORNERS "f 4 5 6 7\n");
        char pattern[16], absent[] = "mu";
        (void)snprintf(pattern, sizeof pattern, "%s", patterns[i]);
        bool matched[2] = {false, false};
        level_leave_out(&scene, (char *[]){pattern, absent}, 2, matched);
        assert_true(matched[0] && !matched[1]);
        expect_square(scene);
    }
}

static void a_pointer_to_a_large_file_is_known_for_one(void **state) {
    (void)state;
    level scene = {0};
    import_error error;
    write_text("town.fbx", "version 1\noid sha256:4d7a\nsize 12345\n");
    assert_false(level_load("town.fbx", (file_frame){0}, NULL, &scene, &error));
    assert_contains(error.message, "town.fbx: it is a Git LFS pointer");
}

static void a_second_file_has_its_own_indices_and_names(void **state) {
    (void)state;
    level scene = level_from("g first\n" SQUARE);
    import_error error;
    write_text("more.obj", CORNERS "f 1 2 -1\n");
    assert_true(level_read("more.obj", &scene, &error));
    const uint32_t added[] = {4, 5, 6}; /* The third corner is unused, and is dropped. */
    assert_int_equal(scene.triangle_count, 3);
    assert_memory_equal(&scene.triangles[6], added, sizeof added);
    assert_string_equal(scene.parts[0].group, "first");
    assert_string_equal(scene.parts[1].group, "");
    level_free(&scene);
}

static void a_failed_file_adds_nothing(void **state) {
    (void)state;
    level scene = level_from(SQUARE);
    import_error error;
    write_text("more.obj", SQUARE "f 1 2 -5\n");
    assert_false(level_read("more.obj", &scene, &error));
    assert_int_equal(scene.part_count, 1);
    expect_square(scene);
}

static void a_malformed_file_names_its_line_and_cause(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"", "bad.obj: the file is empty"},
        {CORNERS, "bad.obj: the file has no faces"},
        {"\nv 1 2\n", "bad.obj:2: a vertex needs 3 numbers, and this has 2"},
        {"v 1 nan 2\n", "bad.obj:1: 'nan' is not a finite number"},
        {"v 1 1e99 2\n", "bad.obj:1: '1e99' is too large"},
        {"v 1,5 2,0 3,0\n", "bad.obj:1: '1,5' has a comma"},
        {"v 1 2 3 v 4 5 6\n", "bad.obj:1: 'v' is not a number"},
        {"v1 2 3\n", "bad.obj:1: 'v1' is not an OBJ statement"},
        {"solid cube\n", "bad.obj:1: 'solid' is not an OBJ statement"},
        {"\x89PNG\r\n", "bad.obj:1: holds binary data"},
        {CORNERS "f 1 2\n", "bad.obj:5: a face needs 3 corners, and this has 2"},
        {CORNERS "f 0 1 2\n", "bad.obj:5: vertex index 0"},
        {CORNERS "f 1 2 5/1\n", "bad.obj:5: vertex index 5 is out of range"},
        {CORNERS "f 1 2 4294967297\n", "bad.obj:5: vertex index 4294967297 is out of range"},
        {CORNERS "f 1 \\\n2 3\nf 1 2 3.5\n", "bad.obj:7: '3.5' is not a vertex index"},
        {CORNERS "surf 0 1 0 1 1 2 3 4\n", "bad.obj:5: a free-form surface"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_text("bad.obj", cases[i][0]);
        expect_error("bad.obj", cases[i][1]);
    }
}

static void a_missing_or_binary_file_or_a_folder_is_refused(void **state) {
    (void)state;
    expect_error("absent.obj", "absent.obj: cannot open");
    expect_error(".", ".: cannot read");
    write_bytes("model.glb", "glTF\2\0\0\0", 8);
    expect_error("model.glb", "model.glb:1: holds binary data");
}

static void what_tools_add_to_an_obj_file_is_passed_over(void **state) {
    (void)state;
    expect_square(level_from(CORNERS "f 1 2 3 4# floor\n"));
    expect_square(level_from("mtllib a.mtl\nunits cm\nvtangent 1 0 0\n" SQUARE
                             "curv 0 1 1 2\ncrease 1 2 0.5\n"));
    level scene = level_from(CORNERS "v 1e9 0 0\nv 0 -1e30 0\nf 1 2 3 4\n");
    assert_int_equal(scene.vertex_count, 4);
    expect_square(scene);
    write_bytes("nul.obj", CORNERS "f 1 2 3 4", sizeof CORNERS "f 1 2 3 4");
    expect_square(read_level("nul.obj"));
    write_bytes("nul.obj", SQUARE "\n\0\0\0", sizeof SQUARE "\n\0\0\0");
    expect_square(read_level("nul.obj"));
}

static void what_may_have_lost_geometry_is_refused(void **state) {
    (void)state;
    write_bytes("bad.obj", CORNERS "f 1 2 3\0\0", sizeof CORNERS "f 1 2 3\0\0");
    expect_error("bad.obj", "bad.obj:5: holds binary data");
    write_bytes("bad.obj", "v\0 \0", 4);
    expect_error("bad.obj", "if it is UTF-16, save it as UTF-8, or with a byte-order mark");
    write_bytes("bad.obj", "\xFF\xFEv\0 ", 5);
    expect_error("bad.obj", "not as its byte-order mark says");
    write_text("bad.obj", "w 0 0 0\n" SQUARE);
    expect_error("bad.obj", "bad.obj:1: 'w' is not an OBJ statement");
    write_text("bad.obj", "v 0 0 1.#INF\n" SQUARE);
    expect_error("bad.obj", "bad.obj:1: '1.#INF' is not a finite number");
    write_text("bad.obj", SQUARE "call more.obj\n");
    expect_error("bad.obj", "'call' is not followed");
}

static void a_cropped_level_has_no_geometry_or_names_from_outside(void **state) {
    (void)state;
    level scene = level_from("o yard\nv 0 0 0\nv 0 0 90\nv 90 0 0\nf 1 2 3\no vault\nv 0 -9 0\nv 0 "
                             "-9 9\nv 9 -9 0\nf 4 5 6\n");
    assert_null(level_crop(&scene, (qg_vec3){1, -1, 1}, (qg_vec3){3, 1, 4}));
    assert_int_equal(scene.part_count, 1);
    assert_string_equal(scene.parts[0].object, "yard");
    assert_near(upward_area(&scene), 6, 1e-5);
    expect_box(&scene, (qg_vec3){1, 0, 1}, (qg_vec3){3, 0, 4});
    level_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_dialect_gives_the_same_square),
        cmocka_unit_test(utf16_is_read_in_the_order_that_its_mark_says),
        cmocka_unit_test(lines_are_counted_rightly_across_a_long_file),
        cmocka_unit_test(a_concave_face_leaves_its_notch_bare),
        cmocka_unit_test(a_face_with_a_slit_to_a_hole_leaves_the_hole_bare),
        cmocka_unit_test(a_concave_face_may_have_a_hundred_thousand_corners),
        cmocka_unit_test(parts_carry_the_names_in_force),
        cmocka_unit_test(a_part_that_is_left_out_takes_its_vertices_with_it),
        cmocka_unit_test(a_pointer_to_a_large_file_is_known_for_one),
        cmocka_unit_test(a_second_file_has_its_own_indices_and_names),
        cmocka_unit_test(a_failed_file_adds_nothing),
        cmocka_unit_test(a_malformed_file_names_its_line_and_cause),
        cmocka_unit_test(a_missing_or_binary_file_or_a_folder_is_refused),
        cmocka_unit_test(what_tools_add_to_an_obj_file_is_passed_over),
        cmocka_unit_test(what_may_have_lost_geometry_is_refused),
        cmocka_unit_test(a_cropped_level_has_no_geometry_or_names_from_outside),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
