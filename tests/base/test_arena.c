/* Arenas, and the lists that grow in them. */
#include "base/arena.h"
#include "support/heap.h"
#include "support/testing.h"

static void pieces_are_aligned_and_never_overlap(void **state) {
    (void)state;
    enum { PIECES = 100 };
    qg_arena arena = qg_arena_make(NULL, 256);
    uint8_t *pieces[PIECES];
    for (int i = 0; i < PIECES; i++) {
        pieces[i] = qg_arena_filled(&arena, (size_t)i * 7, 1, i);
        assert_non_null(pieces[i]);
        assert_int_equal((uintptr_t)pieces[i] % 16, 0);
    }
    for (int i = 0; i < PIECES; i++)
        for (int k = 0; k < i * 7; k++) assert_int_equal(pieces[i][k], i);
    qg_arena_release(&arena);
}

static void releasing_gives_back_every_byte(void **state) {
    (void)state;
    qg_test_heap heap;
    qg_test_heap_init(&heap);
    qg_arena arena = qg_arena_make(&heap.allocator, 1024);
    for (size_t size = 1; size < 100000; size *= 3) assert_non_null(QG_NEW(&arena, char, size));
    assert_int_equal(arena.allocated_bytes, heap.live_bytes);
    qg_arena_release(&arena);
    assert_int_equal(heap.live_bytes, 0);
    assert_int_equal(arena.allocated_bytes, 0);
}

static void rewinding_reuses_what_came_after_the_mark(void **state) {
    (void)state;
    qg_arena arena = qg_arena_make(NULL, 256);
    const uint32_t *kept = QG_NONES(&arena, 4);
    const qg_arena_mark mark = qg_arena_get_mark(&arena);
    const char *first = QG_ZEROS(&arena, char, 100);
    assert_non_null(QG_ZEROS(&arena, char, 5000));
    qg_arena_rewind(&arena, mark);
    assert_ptr_equal(QG_ZEROS(&arena, char, 100), first);
    assert_int_equal(kept[3], QG_NONE);
    qg_arena_release(&arena);
}

static void a_reused_arena_stops_allocating(void **state) {
    (void)state;
    qg_test_heap heap;
    qg_test_heap_init(&heap);
    qg_arena arena = qg_arena_make(&heap.allocator, 128);
    size_t once_warm = 0;
    for (int job = 0; job < 5; job++) {
        for (size_t size = 10; size < 5000; size *= 2) assert_non_null(QG_NEW(&arena, char, size));
        qg_arena_reset(&arena);
        if (job == 0) once_warm = heap.allocations;
    }
    assert_int_equal(heap.allocations, once_warm);
    qg_arena_release(&arena);
}

static void a_pair_of_arenas_holds_no_more_than_its_largest_job(void **state) {
    (void)state;
    qg_test_heap heap;
    qg_test_heap_init(&heap);
    qg_arena pair[2] = {qg_arena_make(&heap.allocator, 0), qg_arena_make(&heap.allocator, 0)};
    qg_shared_block shared = {0};
    for (int job = 0; job <= 10; job++) {
        qg_arena_reset_pair(&pair[0], &pair[1], &shared);
        /* Each job divides its ten pieces differently between the two, and none overlap. */
        const char *pieces[10];
        for (int i = 0; i < 10; i++) pieces[i] = qg_arena_filled(&pair[i < job], 640, 1, i);
        for (int i = 0; i < 10; i++) assert_true(pieces[i][0] == i && pieces[i][639] == i);
    }
    /* The first job took a block for each piece, and the others share one. */
    assert_int_equal(heap.allocations, 10 + 1);
    assert_in_range(heap.live_bytes, 6400, 6600);
    /* What does not fit in that block is returned as soon as it is rewound. */
    const qg_arena_mark mark = qg_arena_get_mark(&pair[1]);
    assert_non_null(QG_NEW(&pair[1], char, 1000));
    qg_arena_rewind(&pair[1], mark);
    assert_in_range(heap.live_bytes, 6400, 6600);
    qg_arena_release_pair(&pair[0], &pair[1], &shared);
    assert_int_equal(heap.live_bytes, 0);
}

static void the_last_list_grows_where_it_is(void **state) {
    (void)state;
    qg_arena arena = qg_arena_make(NULL, 4096);
    qg_index_list list = {0};
    assert_true(QG_APPEND(&arena, &list, 7));
    const uint32_t *items = list.items;
    assert_true(QG_RESERVE(&arena, &list, 100));
    assert_ptr_equal(list.items, items);
    assert_true(QG_NONES(&arena, 1) > items + 100);
    assert_true(QG_RESERVE(&arena, &list, 300));
    assert_ptr_not_equal(list.items, items);
    assert_int_equal(list.items[0], 7);
    qg_arena_release(&arena);
}

static void a_failed_allocation_is_remembered_until_a_reset(void **state) {
    (void)state;
    qg_test_heap heap;
    qg_test_heap_init(&heap);
    heap.refuse = 1;
    qg_arena arena = qg_arena_make(&heap.allocator, 0);
    assert_null(QG_NEW(&arena, int, 1));
    assert_non_null(QG_NEW(&arena, int, 1));
    assert_true(arena.failed);
    qg_arena_reset(&arena);
    assert_false(arena.failed);
    qg_arena_release(&arena);
}

static void a_size_that_overflows_fails_without_calling_the_allocator(void **state) {
    (void)state;
    qg_test_heap heap;
    qg_test_heap_init(&heap);
    qg_arena arena = qg_arena_make(&heap.allocator, 0);
    assert_null(QG_NEW(&arena, uint64_t, SIZE_MAX / 8 + 2));
    assert_null(QG_NEW(&arena, char, SIZE_MAX));
    assert_true(arena.failed);
    assert_int_equal(heap.allocations, 0);
}

static void a_list_keeps_its_items_whenever_memory_runs_out(void **state) {
    (void)state;
    enum { ITEMS = 1000 };
    for (qg_test_heap heap = {0}; qg_test_heap_next(&heap);) {
        qg_arena arena = qg_arena_make(&heap.allocator, 0);
        qg_index_list list = {0};
        while (list.count < ITEMS && QG_APPEND(&arena, &list, list.count * 3)) continue;
        assert_int_equal(list.count < ITEMS, heap.refused);
        assert_int_equal(arena.failed, heap.refused);
        for (uint32_t i = 0; i < list.count; i++) assert_int_equal(list.items[i], i * 3);
        qg_arena_release(&arena);
        assert_int_equal(heap.live_bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_are_aligned_and_never_overlap),
        cmocka_unit_test(releasing_gives_back_every_byte),
        cmocka_unit_test(rewinding_reuses_what_came_after_the_mark),
        cmocka_unit_test(a_reused_arena_stops_allocating),
        cmocka_unit_test(a_pair_of_arenas_holds_no_more_than_its_largest_job),
        cmocka_unit_test(the_last_list_grows_where_it_is),
        cmocka_unit_test(a_failed_allocation_is_remembered_until_a_reset),
        cmocka_unit_test(a_size_that_overflows_fails_without_calling_the_allocator),
        cmocka_unit_test(a_list_keeps_its_items_whenever_memory_runs_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
