/* A bake takes memory in large blocks, so failing its allocations reaches few of the places that
 * ask for some. Here each request is a block of its own, and each is refused in turn. */
#include "stages.h"

#include "support/heap.h"

static void every_stage_reports_any_failed_request_and_leaks_nothing(void **state) {
    (void)state;
    const qg_settings settings = cell_settings(1, QG_AUTO);
    qg_scene scene = {0};
    qg_scene_spiral(&scene, 4, 24, 30, 2.5f);
    qg_scene_plane(&scene, -40, -40, 40, 40, 0);
    qg_scene_shift(&scene, 0, (qg_vec3){64, 0, 64});
    for (int i = 0; i < 14; i++) draw_plan(&scene, 28 + 5 * i, 28 + i % 3, "#");
    stages whole;
    stages_run(&whole, &scene, &settings);
    size_t refusals = 0;
    for (qg_test_heap heap = {0}; qg_test_heap_next(&heap); refusals += heap.refused) {
        stages s = stages_like(&whole, &heap.allocator);
        const qg_status status = stages_from_tile_input(&s);
        assert_int_equal(status, heap.refused ? QG_ERR_MEMORY : QG_OK);
        stages_free(&s);
        assert_int_equal(heap.live_bytes, 0);
    }
    assert_true(refusals > 50);
    stages_free(&whole);
    qg_scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_stage_reports_any_failed_request_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
