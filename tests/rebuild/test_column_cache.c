/* A rebuilder's cache of solid columns stays within its limits, and never changes a result. */
#include "baker/pipeline/rebuild/column_cache.h"
#include "rebuild/world_fixture.h"

static void put_entry(qg_column_cache *cache, qg_test_heap *heap, uint64_t key, size_t bytes) {
    qg_cached_columns entry = {.key = key, .columns.memory = qg_arena_make(&heap->allocator, 0)};
    assert_non_null(QG_NEW(&entry.columns.memory, uint8_t, bytes));
    qg_column_cache_put(cache, &entry);
}

/* Returns true if the cache has an entry, which then becomes its most recently used. */
static bool use_entry(qg_column_cache *cache, uint64_t key) {
    qg_cached_columns entry;
    if (!qg_column_cache_take(cache, key, &entry)) return false;
    qg_column_cache_put(cache, &entry);
    return true;
}

static void a_full_cache_drops_the_entry_that_was_used_longest_ago(void **state) {
    (void)state;
    qg_test_heap heap;
    qg_test_heap_init(&heap);
    static qg_column_cache cache;
    for (uint64_t key = 1; key <= QG_COLUMN_CACHE_TILES; key++) put_entry(&cache, &heap, key, 100);
    assert_true(use_entry(&cache, 1));
    put_entry(&cache, &heap, 100, 100);
    assert_false(use_entry(&cache, 2));
    assert_true(use_entry(&cache, 1) && use_entry(&cache, 3));
    for (uint64_t key = 200; key < 204; key++) {
        put_entry(&cache, &heap, key, QG_COLUMN_CACHE_BYTES / 3 + 1);
        assert_in_range(heap.live_bytes, 1, QG_COLUMN_CACHE_BYTES);
    }
    assert_false(use_entry(&cache, 201));
    assert_true(use_entry(&cache, 202) && use_entry(&cache, 203));
    qg_column_cache_release(&cache);
    assert_int_equal(heap.live_bytes, 0);
}

/* A leap from a crate crosses a seam, into a tile that dropping the crate does not mesh. In another
 * world a screen hangs in its way there, which shapes no floor. */
static void columns_from_one_world_do_not_bring_its_obstacles_to_another(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -12, -12, 12, 12, 0);
    qg_scene_box(&scene, (qg_vec3){2.5f, 0, 4}, (qg_vec3){4.5f, 2, 6});
    world_fixture v;
    fixture_open(&v, qg_scene_input(&scene), kept_spans_settings(), false);
    const qg_obstacle take_off = crate(1, (qg_vec3){-2.7f, 0, 5}, 1.6f, 2.2f);
    qg_obstacle screen = crate(2, (qg_vec3){1.7f, 3, 5}, 0.2f, 9);
    screen.size_z = 6;
    qg_world *other;
    assert_int_equal(qg_world_create(v.mesh, &other, NULL), QG_OK);
    const qg_obstacle both[] = {take_off, screen};
    const qg_change change = {.struct_size = sizeof change, .obstacles = both, .obstacle_count = 2};
    assert_int_equal(qg_rebuild(v.rebuilder, other, &change, NULL), QG_OK);
    qg_world_destroy(other);
    fixture_put(&v, take_off);
    assert_int_equal(v.report.tiles_meshed, 1);
    assert_string_equal(moves_between(&v, (qg_vec3){-2.7f, 2.2f, 5}, (qg_vec3){3.5f, 2, 5}), "wlw");
    assert_as_fresh(&v);
    fixture_close(&v);
    qg_scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_cache_drops_the_entry_that_was_used_longest_ago),
        cmocka_unit_test(columns_from_one_world_do_not_bring_its_obstacles_to_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
