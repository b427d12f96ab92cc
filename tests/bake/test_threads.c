/* test_threads.c: checks that a bake gives the same bytes on any number of threads, whether they
 * are the library's or the caller's. */
#include "fixture.h"
#include "support/heap.h"
#include "support/testing.h"

/* Sixteen tiles of ground, with turned boxes to seal and to jump on. */
static qg_scene town(void) {
    qg_scene scene = {0};
    qg_random random = {5};
    qg_scene_plane(&scene, -30, -30, 30, 30, 0);
    for (int i = 0; i < 16; i++) {
        const size_t first = scene.triangle_count;
        qg_scene_box(&scene, (qg_vec3){-2, 0, -1.5f},
                     (qg_vec3){2, qg_random_between(&random, 1, 5), 1.5f});
        qg_scene_rotate(&scene, first, qg_random_between(&random, 0, 90));
        const float x = qg_random_between(&random, -27, 27);
        qg_scene_shift(&scene, first, (qg_vec3){x, 0, qg_random_between(&random, -27, 27)});
    }
    return scene;
}

static qg_status bake_town(qg_bake_options options, qg_mesh **mesh) {
    qg_scene scene = town();
    const qg_input input = qg_scene_input(&scene);
    const qg_status status = qg_bake(&input, NULL, &options, mesh, NULL);
    qg_scene_free(&scene);
    return status;
}

static void assert_same_as_one_thread(qg_bake_options options) {
    qg_bake_options single = QG_BAKE_OPTIONS_INIT;
    qg_bake_report report = QG_BAKE_REPORT_INIT;
    single.threads = 1;
    options.report = &report;
    qg_mesh *one, *many;
    assert_int_equal(bake_town(single, &one), QG_OK);
    assert_int_equal(bake_town(options, &many), QG_OK);
    assert_int_equal(report.threads, options.threads < 16 ? options.threads : 16);
    assert_true(info_of(one).links > 0);
    assert_true(same_bytes(one, many));
    qg_mesh_destroy(one);
    qg_mesh_destroy(many);
}

static void any_number_of_threads_gives_the_same_bytes(void **state) {
    (void)state;
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    for (options.threads = 2; options.threads <= 32; options.threads *= 4)
        assert_same_as_one_thread(options);
}

/* One at a time, last first: the calls must not wait for each other. */
static void run_backward(void *user, void (*work)(void *, uint32_t), void *context,
                         uint32_t count) {
    *(uint32_t *)user += count;
    while (count-- > 0) work(context, count);
}

static void the_caller_s_job_system_does_the_work(void **state) {
    (void)state;
    uint32_t jobs = 0;
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    options.threads = 3;
    options.run_jobs = run_backward;
    options.user = &jobs;
    assert_same_as_one_thread(options);
    assert_true(jobs >= 2 * 3); /* the mesh pass and the link pass */
}

static void a_failed_allocation_on_any_thread_stops_the_bake_and_leaks_nothing(void **state) {
    (void)state;
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    options.threads = 4;
    for (size_t refuse = 3; refuse < 100; refuse += 9) {
        qg_test_heap heap;
        qg_test_heap_init(&heap);
        heap.refuse = refuse;
        options.allocator = &heap.allocator;
        qg_mesh *mesh;
        const qg_status status = bake_town(options, &mesh);
        assert_int_equal(status, heap.refused ? QG_ERR_MEMORY : QG_OK);
        qg_mesh_destroy(mesh);
        assert_int_equal(heap.live_bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_threads_gives_the_same_bytes),
        cmocka_unit_test(the_caller_s_job_system_does_the_work),
        cmocka_unit_test(a_failed_allocation_on_any_thread_stops_the_bake_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
