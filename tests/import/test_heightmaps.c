/* PNG and raw heightmaps keep every bit of every sample, and what is in doubt is asked. */
#include "folder.h"
#include "import/binary.h"
#include "import/formats.h"
#include "shapes.h"

#include <math.h>

enum { GREY = 0, COLOUR = 2, GREY_AND_ALPHA = 4 }; /* kinds of PNG */

static const heightmap_layout usual = {
    .spacing = 2, .origin = {10, 20}, .range = {-5, 60.535f}, .has_range = true};

static uint8_t *put_number(uint8_t *at, uint32_t value) {
    for (int shift = 24; shift >= 0; shift -= 8) *at++ = (uint8_t)(value >> shift);
    return at;
}

static uint8_t *put_chunk(uint8_t *at, const char *type, const uint8_t *data, size_t size) {
    at = put_number(at, (uint32_t)size);
    memcpy(at, type, 4);
    memcpy(at + 4, data, size);
    return put_number(at + 4 + size, binary_crc32(at, 4 + size));
}

/* Each of the `rows` opens with a 0, for no filter. They go in one stored block, as they are. */
static void write_png(uint32_t columns, uint32_t row_count, uint8_t depth, uint8_t kind,
                      const char *rows, uint8_t size) {
    uint8_t png[512] = "\x89PNG\r\n\x1A\n", header[13] = {[8] = depth, kind};
    uint8_t packed[300] = {0x78, 1, 1, size, 0, (uint8_t)~size, 0xFF};
    put_number(put_number(header, columns), row_count);
    memcpy(packed + 7, rows, size);
    uint8_t *at = put_chunk(png + 8, "IHDR", header, sizeof header);
    at = put_chunk(put_chunk(at, "IDAT", packed, size + 11u), "IEND", packed, 0);
    write_bytes("map.png", png, (size_t)(at - png));
}

static void write_usual_png(void) {
    write_png(3, 2, 16, GREY, "\0\0\0\0\1\1\0\0\x12\x34\xFF\xFE\xFF\xFF", 14);
}

static level load(const char *path, heightmap_layout layout) {
    level scene = {0};
    import_error error = {""};
    const bool done = level_load(path, (file_frame){0}, &layout, &scene, &error);
    assert_string_equal(error.message, "");
    assert_true(done);
    assert_int_equal(scene.heightmap_count, 1);
    return scene;
}

static void expect_refusal(const char *path, heightmap_layout layout, const char *message) {
    level scene = {0};
    import_error error = {""};
    assert_false(level_load(path, (file_frame){0}, &layout, &scene, &error));
    assert_contains(error.message, message);
    assert_int_equal(scene.heightmap_count, 0);
    level_free(&scene);
}

static void expect_usual_samples(level scene) {
    const uint16_t samples[] = {0, 1, 0x100, 0x1234, 0xFFFE, 0xFFFF};
    assert_int_equal(scene.heightmaps->columns, 3);
    assert_int_equal(scene.heightmaps->rows, 2);
    assert_memory_equal(scene.heightmaps->heights16, samples, sizeof samples);
    assert_null(level_triangulate_heightmaps(&scene, 100));
    assert_near(upward_area(&scene), 8, 0);
    expect_box(&scene, (qg_vec3){10, -5, 20}, (qg_vec3){14, 60.535f, 22});
    level_free(&scene);
}

static void png_and_raw_of_either_byte_order_give_the_same_ground(void **state) {
    (void)state;
    write_usual_png();
    expect_usual_samples(load("map.png", usual));
    heightmap_layout layout = usual;
    layout.size[0] = 3;
    layout.size[1] = 2;
    write_bytes("map.R16", "\0\0\1\0\0\1\x34\x12\xFE\xFF\xFF\xFF", 12);
    expect_usual_samples(load("map.R16", layout));
    layout.order = BYTES_BIG;
    write_bytes("map.raw", "\0\0\0\1\1\0\x12\x34\xFF\xFE\xFF\xFF", 12);
    expect_usual_samples(load("map.raw", layout));
}

static void the_white_of_an_8_bit_png_is_the_top_of_the_range(void **state) {
    (void)state;
    write_png(2, 2, 8, GREY, "\0\0\0\0\0\xFF", 6);
    level scene = load("map.png", usual);
    assert_int_equal(scene.heightmaps->heights16[3], 0xFFFF);
    level_free(&scene);
}

static void a_clear_pixel_or_a_nan_is_a_hole(void **state) {
    (void)state;
    write_png(3, 2, 8, GREY_AND_ALPHA, "\0\5\0\5\xFF\5\xFF\0\5\xFF\5\xFF\5\xFF", 14);
    level scene = load("map.png", usual);
    assert_memory_equal(scene.heightmaps->holes, "\1\0", 2);
    level_free(&scene);
    const float metres[9] = {NAN, 2, 2, 2, 2, 2, 2, 2, 2};
    write_bytes("map.r32", metres, sizeof metres);
    scene = load("map.r32", (heightmap_layout){.spacing = 1});
    assert_near(scene.heightmaps->height_scale, 1, 0);
    assert_null(level_triangulate_heightmaps(&scene, 100));
    assert_near(upward_area(&scene), 3, 0);
    level_free(&scene);
}

static void what_a_file_does_not_say_is_asked_for_by_its_flag(void **state) {
    (void)state;
    write_usual_png();
    expect_refusal("map.png", (heightmap_layout){.spacing = 1},
                   "map.png: a heightmap needs --heightmap-range");
    write_bytes("map.raw", "\0\0\0\0\0\0\0\0\0\0\0\0", 12);
    expect_refusal("map.raw", usual, "give --heightmap-size");
    write_bytes("map.raw", "\1\x10\1\xF0\2\x20\2\xE0", 8);
    expect_refusal("map.raw", usual, "look big-endian; give --heightmap-bytes");
}

static void a_png_that_is_no_heightmap_or_claims_too_much_is_refused(void **state) {
    (void)state;
    write_png(2, 2, 8, COLOUR, "\0\1\1\1\2\2\2\0\3\3\3\4\4\5", 14);
    expect_refusal("map.png", usual, "in colour");
    write_png(1, 2, 8, GREY, "\0\0\0\0", 4);
    expect_refusal("map.png", usual, "1 by 2 samples; need at least 2");
    write_png(UINT32_MAX, UINT32_MAX, 16, GREY, "", 0);
    expect_refusal("map.png", usual, "at most as many as 16385 by 16385");
    write_png(16385, 16385, 16, GREY, "", 0);
    expect_refusal("map.png", usual, "too small for the pixels that it claims");
}

static void every_cut_and_every_changed_byte_of_a_png_is_refused(void **state) {
    (void)state;
    assert_int_equal(binary_crc32((const uint8_t *)"IEND", 4), 0xAE426082);
    write_usual_png();
    size_t size = 0;
    char *png = read_file("map.png", &size);
    for (size_t i = 0; i < size; i++) {
        write_bytes("map.png", png, i);
        expect_refusal("map.png", usual, "map.png: ");
        png[i] ^= 4;
        write_bytes("map.png", png, size);
        expect_refusal("map.png", usual, "map.png: ");
        png[i] ^= 4;
    }
    free(png);
}

static void a_raw_file_may_have_8_bits(void **state) {
    (void)state;
    const char *paths[] = {"map.r8", "map.raw"};
    for (size_t i = 0; i < 2; i++) {
        write_bytes(paths[i], "\0\1\2\3\4\5\6\x80\xFF", 9);
        level scene = load(paths[i], usual);
        assert_int_equal(scene.heightmaps->columns, 3);
        assert_int_equal(scene.heightmaps->heights16[1], 0x0101);
        assert_int_equal(scene.heightmaps->heights16[8], 0xFFFF);
        level_free(&scene);
    }
    /* These may as well be 4 by 2 samples of 16 bits. */
    write_bytes("map.raw", (uint8_t[16]){0}, 16);
    expect_refusal("map.raw", usual, "give --heightmap-size");
}

static void write_hills(const char *path, size_t side, double height, bool of_floats,
                        bool big_endian) {
    static uint8_t bytes[4 * 129 * 129];
    const size_t size = of_floats ? 4 : 2;
    for (size_t i = 0; i < side * side; i++) {
        const size_t row = i / side;
        const double x = (double)(i % side) / (double)side, z = (double)row / (double)side;
        const float value = (float)(height * (1 + sin(5 * x) * cos(4 * z)) / 2);
        uint32_t bits = (uint32_t)value;
        if (of_floats) memcpy(&bits, &value, sizeof bits);
        for (size_t k = 0; k < size; k++)
            bytes[i * size + (big_endian ? size - 1 - k : k)] = (uint8_t)(bits >> 8 * k);
    }
    write_bytes(path, bytes, side * side * size);
}

static void the_wrong_byte_order_is_noticed_at_any_size_and_range(void **state) {
    (void)state;
    const double heights[] = {20, 255, 3000, 65535};
    for (size_t side = 9; side <= 129; side = 2 * side - 1) {
        for (size_t i = 0; i < 8; i++) {
            const char *path = i % 2 ? "map.r32" : "map.r16";
            write_hills(path, side, heights[i / 2], i % 2, true);
            expect_refusal(path, usual, "look big-endian");
            write_hills(path, side, heights[i / 2], i % 2, false);
            level scene = load(path, usual);
            level_free(&scene);
        }
    }
}

static void floats_from_0_to_1_need_their_range(void **state) {
    (void)state;
    write_hills("map.r32", 9, 1, true, false);
    expect_refusal("map.r32", (heightmap_layout){.spacing = 1}, "give --heightmap-range 0 1");
}

static void rows_can_be_flipped_spaced_and_folded(void **state) {
    (void)state;
    write_usual_png();
    heightmap_layout layout = usual;
    layout.flips_rows = true;
    layout.spacing_z = 5;
    layout.fold = QG_FOLD_ALTERNATING;
    level scene = load("map.png", layout);
    const uint16_t samples[] = {0x1234, 0xFFFE, 0xFFFF, 0, 1, 0x100};
    assert_memory_equal(scene.heightmaps->heights16, samples, sizeof samples);
    assert_int_equal(scene.heightmaps->fold, QG_FOLD_ALTERNATING);
    assert_null(level_triangulate_heightmaps(&scene, 100));
    const uint32_t triangles[] = {0, 3, 4, 0, 4, 1, 1, 4, 2, 4, 5, 2};
    assert_memory_equal(scene.triangles, triangles, sizeof triangles);
    expect_box(&scene, (qg_vec3){10, -5, 20}, (qg_vec3){14, 60.535f, 25});
    level_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(png_and_raw_of_either_byte_order_give_the_same_ground),
        cmocka_unit_test(the_white_of_an_8_bit_png_is_the_top_of_the_range),
        cmocka_unit_test(a_clear_pixel_or_a_nan_is_a_hole),
        cmocka_unit_test(what_a_file_does_not_say_is_asked_for_by_its_flag),
        cmocka_unit_test(a_png_that_is_no_heightmap_or_claims_too_much_is_refused),
        cmocka_unit_test(every_cut_and_every_changed_byte_of_a_png_is_refused),
        cmocka_unit_test(a_raw_file_may_have_8_bits),
        cmocka_unit_test(the_wrong_byte_order_is_noticed_at_any_size_and_range),
        cmocka_unit_test(floats_from_0_to_1_need_their_range),
        cmocka_unit_test(rows_can_be_flipped_spaced_and_folded),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
