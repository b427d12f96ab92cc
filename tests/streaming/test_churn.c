/* test_churn.c: makes random loads, unloads and swaps on a random level, and checks each against
 * a map built from scratch. A command-line argument multiplies their number. */
#include "oracle.h"
#include "random_level.h"
#include "support/heap.h"

static int rounds = 1;

/* Old snapshots are pinned and released at random, and must stay intact while they are pinned. */
static void churn(level_generator *generator, const qg_mesh *mesh, int changes) {
    enum { KEPT = 3 };
    const qg_snapshot *kept[KEPT] = {0};
    qg_world *world;
    assert_ok(qg_world_create(mesh, &world, NULL));
    load_all(world);
    for (int i = 0; i < changes * rounds; i++) {
        assert_ok(random_change(generator, world));
        assert_as_built(world);
        const uint64_t slot = qg_random_below(&generator->random, 8 * KEPT);
        if (slot >= KEPT) continue;
        if (kept[slot]) assert_snapshot_is_as_built(kept[slot]);
        qg_snapshot_release(kept[slot]);
        kept[slot] = qg_world_pin(world);
    }
    qg_world_destroy(world);
    for (int i = 0; i < KEPT; i++) qg_snapshot_release(kept[i]);
}

/* The levels range from many tiny islands, through almost connected, to fully connected. */
static void a_changed_world_is_as_if_built_afresh_and_leaks_nothing(void **state) {
    (void)state;
    static const uint32_t seams[] = {30, 65, 72, 85, 100}, links[] = {16, 4, 1, 8, 3};
    for (uint32_t i = 0; i < sizeof seams / sizeof *seams; i++) {
        qg_test_heap heap;
        qg_test_heap_init(&heap);
        level_generator generator = {{i + 1}, 20, seams[i], links[i], &heap.allocator};
        qg_mesh *mesh = random_mesh(&generator);
        streamed_mesh s = streamed_mesh_of(mesh, &heap.allocator);
        churn(&generator, i % 2 ? mesh : s.mesh, 120);
        streamed_mesh_free(&s);
        qg_mesh_destroy(mesh);
        assert_int_equal(heap.live_bytes, 0);
    }
}

/* Refuses each allocation of one change in turn. A failure leaves the very same snapshot. */
static void change_with_failing_allocations(level_generator *generator, qg_world *world,
                                            qg_test_heap *heap) {
    const qg_random start = generator->random;
    const uint64_t revision = info_of(world).revision;
    const size_t bytes = heap->live_bytes;
    for (size_t nth = 1;; nth++) {
        generator->random = start;
        heap->refused = false;
        heap->refuse = heap->allocations + nth;
        const qg_status status = random_change(generator, world);
        heap->refuse = 0;
        assert_int_equal(status, heap->refused ? QG_ERR_MEMORY : QG_OK);
        if (status == QG_OK) return;
        assert_int_equal(info_of(world).revision, revision);
        assert_int_equal(heap->live_bytes, bytes);
    }
}

static void any_failed_allocation_leaves_the_world_as_it_was(void **state) {
    (void)state;
    qg_test_heap heap;
    qg_test_heap_init(&heap);
    level_generator generator = {{7}, 12, 75, 8, &heap.allocator};
    qg_mesh *mesh = random_mesh(&generator);
    streamed_mesh s = streamed_mesh_of(mesh, &heap.allocator);
    qg_world *world;
    assert_ok(qg_world_create(s.mesh, &world, NULL));
    load_all(world);
    for (int i = 0; i < 20; i++) {
        const qg_vec3 a = at(i * 6 - 60, 0, 5), b = at(60 - i * 5, 0, i * 3);
        const qg_hand_link link = {
            .from = {a, a}, .to = {b, b}, .move = QG_MOVE_TELEPORT, .two_way = 1};
        (void)qg_world_add_link(world, &link, sizeof link, NULL, NULL);
    }
    for (int i = 0; i < 40 * rounds; i++) {
        change_with_failing_allocations(&generator, world, &heap);
        assert_as_built(world);
    }
    qg_world_destroy(world);
    streamed_mesh_free(&s);
    qg_mesh_destroy(mesh);
    assert_int_equal(heap.live_bytes, 0);
}

/* A polygon's or link's handle, and the position that it had when it was listed. */
typedef struct seen_handle {
    uint64_t handle;
    qg_vec3 where;
    bool is_link, is_gone;
} seen_handle;

static bool look_up(const qg_world *world, const seen_handle *s, qg_vec3 *where) {
    qg_polygon_info polygon = QG_POLYGON_INFO_INIT;
    qg_crossing crossing = QG_CROSSING_INIT;
    const bool found = s->is_link ? qg_link_crossing(world, s->handle, 0, &crossing)
                                  : qg_polygon_get_info(world, s->handle, &polygon);
    *where = s->is_link ? crossing.from : polygon.corners[2];
    return found;
}

/* Lists every polygon and link, and checks that no handle seen before now names something else. */
static void a_handle_never_names_something_else(void **state) {
    (void)state;
    level_generator generator = {{3}, 4, 75, 8, NULL};
    fixture f = fixture_of(random_mesh(&generator));
    qg_arena arena = qg_arena_make(NULL, 0);
    QG_LIST(seen_handle) seen = {0};
    size_t gone = 0;
    for (int i = 0; i < 100; i++) {
        for (int is_link = 0; i % 5 == 0 && is_link < 2; is_link++)
            for (seen_handle s = {.is_link = is_link};
                 (s.handle = (is_link ? qg_next_link : qg_next_polygon)(f.world, s.handle));) {
                assert_true(look_up(f.world, &s, &s.where));
                assert_true(QG_APPEND(&arena, &seen, s));
            }
        assert_ok(random_change(&generator, f.world));
        for (seen_handle *s = seen.items; s && s < seen.items + seen.count; s++) {
            qg_vec3 where;
            if (look_up(f.world, s, &where)) {
                assert_memory_equal(&where, &s->where, sizeof where);
                assert_true(s->is_link || !s->is_gone); /* a link may only have been waiting */
            } else {
                gone += !s->is_gone;
                s->is_gone = true;
            }
        }
    }
    assert_true(gone > seen.count / 2);
    qg_arena_release(&arena);
    fixture_free(&f);
}

int main(int argc, char **argv) {
    if (argc > 1) rounds = (int)strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_changed_world_is_as_if_built_afresh_and_leaks_nothing),
        cmocka_unit_test(any_failed_allocation_leaves_the_world_as_it_was),
        cmocka_unit_test(a_handle_never_names_something_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
