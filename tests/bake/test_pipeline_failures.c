/* test_pipeline_failures.c: checks that the pipeline reports what can go wrong: shards that do
 * not belong together, readers and writers that fail, a user who cancels, and memory that runs
 * out. */
#include "runtime/format/archive.h"
#include "support/heap.h"
#include "support/testing.h"
#include "village.h"

static village v;
static saved whole, shards[3];

static int build(void **state) {
    (void)state;
    village_build(&v, 10);
    v.input.seeds = v.ferry.from;
    v.input.seed_count = 1;
    whole = bake_whole(&v.input, NULL);
    for (uint32_t i = 0; i < 3; i++) shards[i] = bake_part(&v.input, NULL, NULL, i + 1, 3);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    qg_scene_free(&v.scene);
    free(whole.bytes);
    for (int i = 0; i < 3; i++) free(shards[i].bytes);
    return 0;
}

static qg_status merge(const saved *parts, size_t count, const qg_allocator *allocator,
                       qg_error *err) {
    static const char *const names[] = {"a", "b", "c", "d"};
    qg_source sources[4] = {0};
    for (size_t i = 0; i < count; i++) sources[i] = source_of(&parts[i], names[i]);
    saved merged = {0};
    const qg_status status = qg_merge_shards(sources, count, file_append, &merged, allocator, err);
    free(merged.bytes);
    return status;
}

static void assert_not_merged(const saved *parts, size_t count, int item, const char *message) {
    qg_error err;
    assert_int_equal(merge(parts, count, NULL, &err), QG_ERR_SHARD);
    assert_contains(err.message, message);
    assert_int_equal(err.item, item);
}

static void missing_and_repeated_shards_are_named(void **state) {
    (void)state;
    assert_not_merged((saved[]){shards[0], shards[2]}, 2, -1, "shard 2 of 3 is missing");
    assert_not_merged(&shards[1], 1, -1, "shards 1, 3 of 3 are missing");
    assert_not_merged((saved[]){shards[0], shards[1], shards[2], shards[1]}, 4, 3,
                      "shard 2 of 3 is repeated: b and d");
    assert_not_merged((saved[]){shards[0], whole}, 2, 1, "b is a whole mesh");
    qg_mesh *mesh;
    qg_error err;
    assert_int_equal(qg_mesh_load(shards[0].bytes, shards[0].size, NULL, &mesh, &err),
                     QG_ERR_FORMAT);
    assert_contains(err.message, "one shard of a bake");
}

static void assert_foreign_shard_is_named(saved foreign, const char *message) {
    assert_not_merged((saved[]){foreign, shards[1], shards[2]}, 3, 0, message);
    free(foreign.bytes);
}

static void a_shard_of_another_bake_is_named_even_if_it_comes_first(void **state) {
    (void)state;
    const qg_settings walking = walking_settings();
    assert_foreign_shard_is_named(bake_part(&v.input, NULL, NULL, 1, 4),
                                  "a is shard 1 of 4, but c");
    assert_foreign_shard_is_named(bake_part(&v.input, &walking, NULL, 1, 3),
                                  "a was baked with other");
    qg_input other = v.input;
    other.seed_count = 0;
    assert_foreign_shard_is_named(bake_part(&other, NULL, NULL, 1, 3),
                                  "a was baked from another input");
    v.surface_of[2] = 1; /* on the isle, far from the first shard's tiles */
    assert_foreign_shard_is_named(bake_part(&v.input, NULL, NULL, 1, 3),
                                  "a was baked from another");
    v.surface_of[2] = 0;
}

static void repair_checksum(saved *f) {
    uint8_t *trailer = f->bytes + f->size - QG_TRAILER_SIZE;
    qg_byte_reader in = {trailer, trailer + 4, false};
    const uint32_t size = qg_get_u32(&in),
                   checksum = qg_index_checksum(trailer - size, size, QG_FORMAT_VERSION);
    for (int i = 0; i < 4; i++) trailer[4 + i] = (uint8_t)(checksum >> 8 * i);
}

/* The last bytes of its index are the SHRD section and the optional sections. */
static void a_damaged_shard_is_refused_or_with_its_checksum_mended_harmless(void **state) {
    (void)state;
    for (size_t at = 0; at < shards[0].size; at++) {
        shards[0].bytes[at] ^= 0x81;
        assert_true(merge(shards, 3, NULL, NULL) != QG_OK);
        if (at + 160 > shards[0].size && at + QG_TRAILER_SIZE < shards[0].size) {
            repair_checksum(&shards[0]);
            assert_true(merge(shards, 3, NULL, NULL) != QG_ERR_MEMORY);
            shards[0].bytes[at] ^= 0x81;
            repair_checksum(&shards[0]);
        } else {
            shards[0].bytes[at] ^= 0x81;
        }
    }
    assert_int_equal(merge(shards, 3, NULL, NULL), QG_OK);
}

static void assert_refused(const qg_input *input, qg_bake_target target, qg_status status,
                           const char *message) {
    saved good = {0};
    qg_mesh *mesh;
    qg_bake_target targets[2] = {target_for(&good, NULL), target};
    targets[0].mesh = &mesh;
    qg_error err;
    assert_int_equal(qg_bake_targets(input, targets, 2, NULL, &err), status);
    assert_contains(err.message, message);
    assert_null(mesh);
    assert_int_equal(targets[0].status, QG_OK);
    assert_int_equal(targets[1].status, input == &v.input ? status : QG_OK);
    free(good.bytes);
}

static bool write_until_full(void *bytes_left, const void *bytes, size_t size) {
    (void)bytes;
    return (*(ptrdiff_t *)bytes_left -= (ptrdiff_t)size) >= 0;
}

static void the_target_at_fault_is_marked(void **state) {
    (void)state;
    ptrdiff_t bytes_left = 100;
    qg_bake_target target = QG_BAKE_TARGET_INIT;
    assert_refused(&v.input, target, QG_ERR_ARGUMENT, "give write or mesh");
    target.write = write_until_full;
    target.user = &bytes_left;
    assert_refused(&v.input, target, QG_ERR_IO, "the writer failed");
    bytes_left = PTRDIFF_MAX;
    target.shard_count = 2;
    assert_refused(&v.input, target, QG_ERR_ARGUMENT, "shard 0 of 2");
    target.shard_count = 0;
    const qg_source shard = source_of(&shards[0], "old"), damaged = source_of(&whole, "old");
    target.previous = &shard;
    assert_refused(&v.input, target, QG_ERR_FORMAT, "old: this is one shard");
    target.previous = &(qg_source){.size = whole.size, .bytes = whole.bytes};
    assert_refused(&v.input, target, QG_ERR_VERSION, "source");
    target.previous = &damaged;
    whole.bytes[20] ^= 1;
    assert_refused(&v.input, target, QG_ERR_FORMAT, "is damaged");
    whole.bytes[20] ^= 1;
    qg_settings giant = QG_SETTINGS_INIT;
    giant.radius = 12;
    target.settings = &giant;
    assert_refused(&v.input, target, QG_ERR_NO_FLOOR, "no floor");
}

typedef struct reader_data {
    float vertices[9];
    uint32_t triangle[3];
    bool succeeds;
} reader_data;

static bool read_given_data(void *user, qg_rectangle box, qg_basket *basket) {
    (void)box;
    const reader_data *o = user;
    (void)qg_basket_add(basket, o->vertices, 3, o->triangle, 1, NULL);
    return o->succeeds;
}

static void a_reader_s_faults_are_named_even_if_it_ignores_them(void **state) {
    (void)state;
    reader_data o = {{1, 0, 1, 1, 0, 9, 9, 0, 9}, {0, 1, 3}, true};
    qg_rectangle extent = {1, 1, 9, 9};
    qg_input input = QG_INPUT_INIT;
    qg_mesh *mesh;
    qg_bake_target target = QG_BAKE_TARGET_INIT;
    target.mesh = &mesh;
    input.read_triangles = read_given_data;
    input.user = &o;
    assert_refused(&input, target, QG_ERR_ARGUMENT, "need each other");
    input.extents = &extent;
    input.extent_count = 1;
    assert_refused(&input, target, QG_ERR_INPUT, "triangle 0 names vertex 3");
    o.triangle[2] = 2;
    o.vertices[3] = NAN;
    assert_refused(&input, target, QG_ERR_INPUT, "vertex 1 is at");
    o.vertices[3] = 1;
    o.succeeds = false;
    assert_refused(&input, target, QG_ERR_IO, "read_triangles, for (");
    extent.low_x = 10;
    assert_refused(&input, target, QG_ERR_INPUT, "extent 0: its low corner");
    extent = (qg_rectangle){-5e5f, -5e5f, 5e5f, 5e5f};
    assert_refused(&input, target, QG_ERR_LIMIT, "covers more than 1048576 tiles");
}

typedef struct watcher {
    int calls, cancels_at;
    qg_progress last;
} watcher;

static bool watch(void *user, const qg_progress *progress) {
    watcher *w = user;
    assert_true(progress->fraction >= w->last.fraction && progress->fraction <= 1);
    assert_true(progress->seconds_left >= 0 || progress->seconds_left == -1);
    w->last = *progress;
    return ++w->calls != w->cancels_at;
}

/* Two bodies that cannot share, one of them an update and the other a shard. */
static qg_status bake_both(const qg_allocator *allocator, watcher *w) {
    qg_settings coarse = walking_settings();
    coarse.cell_size = 0.4f;
    const qg_source old = source_of(&whole, NULL);
    saved files[2] = {0};
    qg_mesh *mesh;
    qg_bake_target targets[2] = {target_for(&files[0], NULL), target_for(&files[1], &coarse)};
    targets[0].previous = &old;
    targets[0].mesh = &mesh;
    targets[1].shard = targets[1].shard_count = 2;
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    options.threads = 1;
    options.allocator = allocator;
    options.watch = w ? watch : NULL;
    options.watch_user = w;
    v.surface_of[2] = 1;
    const qg_status status = qg_bake_targets(&v.input, targets, 2, &options, NULL);
    v.surface_of[2] = 0;
    assert_true(status == QG_OK ? targets[0].tiles_baked && targets[0].tiles_reused : !mesh);
    qg_mesh_destroy(mesh);
    for (int i = 0; i < 2; i++) free(files[i].bytes);
    return status;
}

static void progress_rises_to_one_and_a_bake_can_be_cancelled_at_any_point(void **state) {
    (void)state;
    watcher all = {0};
    assert_int_equal(bake_both(NULL, &all), QG_OK);
    assert_true(all.calls > 8 && all.last.fraction == 1 && all.last.seconds_left == 0);
    for (int call = 1; call <= all.calls; call++) {
        qg_test_heap heap;
        qg_test_heap_init(&heap);
        watcher w = {.cancels_at = call};
        assert_int_equal(bake_both(&heap.allocator, &w), QG_ERR_CANCELLED);
        assert_int_equal(w.calls, call);
        assert_int_equal(heap.live_bytes, 0);
    }
}

static void each_failed_allocation_in_an_update_or_a_shard_is_reported(void **state) {
    (void)state;
    for (qg_test_heap heap = {0}; qg_test_heap_next(&heap);) {
        const qg_status status = bake_both(&heap.allocator, NULL);
        assert_int_equal(status, heap.refused ? QG_ERR_MEMORY : QG_OK);
        assert_int_equal(heap.live_bytes, 0);
    }
}

static void each_failed_allocation_in_a_merge_or_a_description_is_reported(void **state) {
    (void)state;
    const qg_source source = source_of(&whole, NULL);
    for (qg_test_heap heap = {0}; qg_test_heap_next(&heap);) {
        qg_mesh_info info = QG_MESH_INFO_INIT;
        qg_status status = merge(shards, 3, &heap.allocator, NULL);
        if (status == QG_OK) status = qg_source_get_info(&source, &heap.allocator, &info, NULL);
        assert_int_equal(status, heap.refused ? QG_ERR_MEMORY : QG_OK);
        assert_int_equal(heap.live_bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(missing_and_repeated_shards_are_named),
        cmocka_unit_test(a_shard_of_another_bake_is_named_even_if_it_comes_first),
        cmocka_unit_test(a_damaged_shard_is_refused_or_with_its_checksum_mended_harmless),
        cmocka_unit_test(the_target_at_fault_is_marked),
        cmocka_unit_test(a_reader_s_faults_are_named_even_if_it_ignores_them),
        cmocka_unit_test(progress_rises_to_one_and_a_bake_can_be_cancelled_at_any_point),
        cmocka_unit_test(each_failed_allocation_in_an_update_or_a_shard_is_reported),
        cmocka_unit_test(each_failed_allocation_in_a_merge_or_a_description_is_reported),
    };
    return cmocka_run_group_tests(tests, build, tear_down);
}
