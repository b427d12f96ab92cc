/* test_memory.c: checks that the memory that a change needs depends on the size of the change,
 * and not on the size of the map or the number of earlier changes. */
#include "random_level.h"
#include "support/heap.h"

enum { WORLDS = 500 };

typedef struct cost {
    size_t mesh, kept, scratch; /* bytes; the last two for each world */
} cost;

/* Gives each of many worlds on one map a tile of its own. */
static cost cost_of_instances(int32_t width) {
    static qg_world *worlds[WORLDS];
    static const uint8_t all_live[32];
    qg_test_heap heap;
    qg_test_heap_init(&heap);
    level_generator generator = {{1}, width, 100, 6, &heap.allocator};
    qg_mesh *mesh = random_mesh(&generator);
    cost c = {.mesh = heap.live_bytes};
    for (int i = 0; i < WORLDS; i++) {
        const int32_t x = random_tile_coordinate(&generator),
                      z = random_tile_coordinate(&generator);
        const qg_tile_replacement r = {x, z, QG_NEW_TILE,
                                       random_tile(&generator, x, z, (uint64_t)i), all_live};
        assert_ok(qg_world_create(mesh, &worlds[i], NULL));
        heap.peak_bytes = 0;
        assert_ok(qg_world_swap(worlds[i], 0, &r, 1, (qg_bytes){0}, NULL, NULL));
        c.scratch += (heap.peak_bytes - heap.live_bytes) / WORLDS;
    }
    c.kept = (heap.live_bytes - c.mesh) / WORLDS;
    for (int i = 0; i < WORLDS; i++) qg_world_destroy(worlds[i]);
    assert_int_equal(heap.live_bytes, c.mesh);
    qg_mesh_destroy(mesh);
    return c;
}

/* A swap's scratch memory holds all that it looks at, so it is a measure of the swap's time too. */
static void worlds_with_a_tile_of_their_own_cost_the_same_on_a_larger_map(void **state) {
    (void)state;
    const cost small = cost_of_instances(20), large = cost_of_instances(60);
    assert_true(large.mesh > 8 * small.mesh);
    assert_true(large.kept < large.mesh / 200 && large.kept < small.kept * 3 / 2);
    assert_true(large.scratch < small.scratch * 2);
}

static void an_idle_query_keeps_only_one_snapshot_alive(void **state) {
    (void)state;
    qg_test_heap heap;
    qg_test_heap_init(&heap);
    level_generator generator = {{2}, 8, 75, 6, &heap.allocator};
    fixture f = fixture_of(random_mesh(&generator));
    size_t settled = 0;
    for (int i = 0; i < 3000; i++) {
        assert_ok(random_change(&generator, f.world));
        assert_ok(qg_world_switch_polygons(f.world, 7, i % 2, NULL));
        if (i == 500) (void)nearest(&f, at(0, 0, 0), NULL);
        if (i == 1000) settled = heap.live_bytes;
    }
    assert_true(heap.live_bytes < settled * 5 / 4);
    const size_t with_old = heap.live_bytes;
    qg_query_destroy(f.query);
    f.query = NULL;
    assert_true(heap.live_bytes < with_old * 3 / 4);
    fixture_free(&f);
}

/* Ids, islands and strong components are all used again. */
static void a_long_journey_needs_no_more_memory_than_a_short_one(void **state) {
    (void)state;
    qg_test_heap heap;
    qg_test_heap_init(&heap);
    level_generator generator = {{3}, 60, 75, 6, NULL};
    qg_mesh *whole = random_mesh(&generator);
    streamed_mesh s = streamed_mesh_of(whole, &heap.allocator);
    fixture f = fixture_of(s.mesh);
    size_t early_peak = 0;
    for (int step = 0; step < 600; step++) {
        const qg_vec3 player = qg_rotated(at(650 - step, 0, 0), 1.5f * (float)step);
        assert_ok(qg_world_load_around(f.world, &player, 1, 80, 80, NULL));
        (void)nearest(&f, player, NULL);
        if (step == 100) early_peak = heap.peak_bytes;
    }
    assert_true(heap.peak_bytes < early_peak * 5 / 4);
    f.mesh = whole;
    fixture_free(&f);
    streamed_mesh_free(&s);
}

static void a_query_that_cannot_grow_with_its_world_tries_again(void **state) {
    (void)state;
    qg_test_heap heap;
    qg_test_heap_init(&heap);
    level_generator generator = {{4}, 6, 100, 0, NULL};
    qg_mesh *whole = random_mesh(&generator);
    streamed_mesh s = streamed_mesh_of(whole, &heap.allocator);
    fixture f = fixture_of(s.mesh);
    load_all(f.world);
    qg_spot spot;
    size_t nth = 0;
    do {
        heap.refused = false;
        heap.refuse = heap.allocations + ++nth;
        const qg_status status = qg_random_point(f.query, NULL, &(uint64_t){1}, &spot, NULL);
        assert_int_equal(status, heap.refused ? QG_ERR_MEMORY : QG_OK);
    } while (heap.refused);
    assert_true(nth > 1 && spot.polygon != 0);
    f.mesh = whole;
    fixture_free(&f);
    streamed_mesh_free(&s);
    assert_int_equal(heap.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worlds_with_a_tile_of_their_own_cost_the_same_on_a_larger_map),
        cmocka_unit_test(an_idle_query_keeps_only_one_snapshot_alive),
        cmocka_unit_test(a_long_journey_needs_no_more_memory_than_a_short_one),
        cmocka_unit_test(a_query_that_cannot_grow_with_its_world_tries_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
