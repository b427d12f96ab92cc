/* Random loads, unloads and swaps on random land, each checked against a map built afresh. An
 * argument multiplies their number. */
#include "land.h"
#include "oracle.h"
#include "support/heap.h"

static int rounds = 1;

/* Old snapshots are kept and let go at random, and must stay whole meanwhile. */
static void churn(land *l, const qg_mesh *mesh, int changes) {
    enum { KEPT = 3 };
    const qg_snapshot *kept[KEPT] = {0};
    qg_world *world;
    assert_ok(qg_world_create(mesh, &world, NULL));
    load_all(world);
    for (int i = 0; i < changes * rounds; i++) {
        assert_ok(random_change(l, world));
        assert_as_built(world);
        const uint64_t slot = qg_random_below(&l->random, 8 * KEPT);
        if (slot >= KEPT) continue;
        if (kept[slot]) assert_snapshot_is_as_built(kept[slot]);
        qg_snapshot_release(kept[slot]);
        kept[slot] = qg_world_pin(world);
    }
    qg_world_destroy(world);
    for (int i = 0; i < KEPT; i++) qg_snapshot_release(kept[i]);
}

/* From land that is all in tiny islands, through land on the edge of joining up, to land that is
 * one. */
static void a_changed_world_is_as_if_built_afresh_and_leaks_nothing(void **state) {
    (void)state;
    static const uint32_t seams[] = {30, 65, 72, 85, 100}, links[] = {16, 4, 1, 8, 3};
    for (uint32_t i = 0; i < sizeof seams / sizeof *seams; i++) {
        qg_test_heap heap;
        qg_test_heap_init(&heap);
        land l = {{i + 1}, 20, seams[i], links[i], &heap.allocator};
        qg_mesh *mesh = random_mesh(&l);
        stream s = stream_of(mesh, &heap.allocator);
        churn(&l, i % 2 ? mesh : s.mesh, 120);
        stream_free(&s);
        qg_mesh_destroy(mesh);
        assert_int_equal(heap.live_bytes, 0);
    }
}

/* Refuses each allocation of one change in turn. A failure leaves the very same snapshot. */
static void change_despite_refusals(land *l, qg_world *world, qg_test_heap *heap) {
    const qg_random start = l->random;
    const uint64_t revision = info_of(world).revision;
    const size_t bytes = heap->live_bytes;
    for (size_t nth = 1;; nth++) {
        l->random = start;
        heap->refused = false;
        heap->refuse = heap->allocations + nth;
        const qg_status status = random_change(l, world);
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
    land l = {{7}, 12, 75, 8, &heap.allocator};
    qg_mesh *mesh = random_mesh(&l);
    stream s = stream_of(mesh, &heap.allocator);
    qg_world *world;
    assert_ok(qg_world_create(s.mesh, &world, NULL));
    load_all(world);
    for (int i = 0; i < 20; i++) {
        const qg_vec3 a = at(i * 6 - 60, 0, 5), b = at(60 - i * 5, 0, i * 3);
        const qg_hand_link link = {{a, a}, {b, b}, QG_MOVE_TELEPORT, 0, 0, 1};
        (void)qg_world_add_link(world, &link, sizeof link, NULL, NULL);
    }
    for (int i = 0; i < 40 * rounds; i++) {
        change_despite_refusals(&l, world, &heap);
        assert_as_built(world);
    }
    qg_world_destroy(world);
    stream_free(&s);
    qg_mesh_destroy(mesh);
    assert_int_equal(heap.live_bytes, 0);
}

/* Lists every polygon and link, and checks that no handle seen before now names something else. */
typedef struct sighting {
    uint64_t handle;
    qg_vec3 where;
    bool is_link, is_gone;
} sighting;

static bool look_up(const qg_world *world, const sighting *s, qg_vec3 *where) {
    qg_polygon_info polygon = QG_POLYGON_INFO_INIT;
    qg_crossing crossing = QG_CROSSING_INIT;
    const bool found = s->is_link ? qg_link_crossing(world, s->handle, 0, &crossing)
                                  : qg_polygon_get_info(world, s->handle, &polygon);
    *where = s->is_link ? crossing.from : polygon.corners[2];
    return found;
}

static void a_handle_never_names_something_else(void **state) {
    (void)state;
    land l = {{3}, 4, 75, 8, NULL};
    fixture f = fixture_of(random_mesh(&l));
    qg_arena arena = qg_arena_make(NULL, 0);
    QG_LIST(sighting) seen = {0};
    size_t gone = 0;
    for (int i = 0; i < 100; i++) {
        for (int is_link = 0; i % 5 == 0 && is_link < 2; is_link++)
            for (sighting s = {.is_link = is_link};
                 (s.handle = (is_link ? qg_next_link : qg_next_polygon)(f.world, s.handle));) {
                assert_true(look_up(f.world, &s, &s.where));
                assert_true(QG_APPEND(&arena, &seen, s));
            }
        assert_ok(random_change(&l, f.world));
        for (sighting *s = seen.items; s && s < seen.items + seen.count; s++) {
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
