/* test_scaling.c: checks how a bake's memory grows with its level, and that a level past the
 * limits is refused. */
#include "support/heap.h"
#include "support/testing.h"
#include "village.h"

typedef struct cost {
    qg_status status;
    qg_error error;
    size_t peak; /* bytes, as the allocator saw it */
    uint32_t tiles;
    qg_bake_report report;
} cost;

static bool discard_bytes(void *user, const void *bytes, size_t size) {
    (void)user, (void)bytes, (void)size;
    return true;
}

/* Frees the scene. */
static cost cost_of(qg_scene scene) {
    const qg_input input = qg_scene_input(&scene);
    cost c = {.report = QG_BAKE_REPORT_INIT};
    qg_test_heap heap;
    qg_test_heap_init(&heap);
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    options.threads = 1;
    options.allocator = &heap.allocator;
    options.report = &c.report;
    qg_bake_target target = QG_BAKE_TARGET_INIT;
    target.write = discard_bytes;
    c.status = qg_bake_targets(&input, &target, 1, &options, &c.error);
    c.peak = heap.peak_bytes;
    c.tiles = target.tiles_baked;
    assert_int_equal(heap.live_bytes, 0);
    qg_scene_free(&scene);
    return c;
}

/* Three tiles wide, with a house in each row of them. */
static qg_scene street(int rows) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, 2, 2, 70, 25.6f * (float)rows - 2, 0);
    for (int row = 0; row < rows; row++) {
        const float z = 25.6f * (float)row + 10;
        qg_scene_box(&scene, (qg_vec3){30, 0, z}, (qg_vec3){36, 2, z + 6});
    }
    return scene;
}

static void ten_times_the_world_costs_only_a_summary_for_each_tile(void **state) {
    (void)state;
    const cost small = cost_of(street(10)), large = cost_of(street(100));
    assert_true(small.status == QG_OK && large.status == QG_OK);
    assert_int_equal(large.tiles, 10 * small.tiles);
    assert_in_range(large.peak, small.peak, small.peak + (size_t)1024 * large.tiles);
    assert_near(large.report.peak_bytes, large.peak, (double)large.peak / 10);
}

static qg_scene two_yards(float apart) {
    qg_scene scene = street(2);
    const size_t second = scene.triangle_count;
    qg_scene_plane(&scene, 2, 2, 20, 20, 0);
    qg_scene_shift(&scene, second, (qg_vec3){apart, 0, apart});
    return scene;
}

static void the_empty_land_between_two_levels_costs_nothing(void **state) {
    (void)state;
    const cost near = cost_of(two_yards(128)), far = cost_of(two_yards(51200));
    assert_int_equal(far.tiles, near.tiles);
    assert_int_equal(far.report.columns, near.report.columns);
    assert_in_range(far.peak, 0, near.peak + near.peak / 100);
}

/* The thin triangle is 14 km long, and its box holds 150,000 tiles. */
static void a_long_thin_triangle_has_only_the_tiles_along_it(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, 2, 2, 20, 20, 0);
    qg_scene_triangle(&scene, (qg_vec3){9, 0, 0}, (qg_vec3){9, 5, 0}, (qg_vec3){1e4f, 0, 9000});
    const cost c = cost_of(scene);
    assert_int_equal(c.status, QG_OK);
    assert_in_range(c.tiles, 390 + 351, 3 * 390);
}

static void assert_past_a_limit(qg_scene scene, const char *message, size_t megabytes) {
    const cost c = cost_of(scene);
    assert_int_equal(c.status, QG_ERR_LIMIT);
    assert_contains(c.error.message, message);
    assert_in_range(c.peak, 0, megabytes << 20);
}

static void a_level_past_a_limit_is_refused_in_little_memory(void **state) {
    (void)state;
    qg_scene floor = {0}, fields = {0}, sheets = {0};
    qg_scene_plane(&floor, -5e5f, -5e5f, 5e5f, 5e5f, 0);
    assert_past_a_limit(floor, "the box around triangle 0 covers more than 1048576 tiles", 1);
    for (int i = 0; i < 40; i++)
        qg_scene_plane(&fields, 0, 2e4f * (float)i, 2e4f, 2e4f * (float)(i + 1), 0);
    assert_past_a_limit(fields, "the level covers more than 1048576 tiles", 64);
    for (int i = 0; i < 2000; i++) qg_scene_plane(&sheets, 0, 0, 3000, 3000, (float)i);
    assert_past_a_limit(sheets, "so wide that they touch tiles", 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ten_times_the_world_costs_only_a_summary_for_each_tile),
        cmocka_unit_test(the_empty_land_between_two_levels_costs_nothing),
        cmocka_unit_test(a_long_thin_triangle_has_only_the_tiles_along_it),
        cmocka_unit_test(a_level_past_a_limit_is_refused_in_little_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
