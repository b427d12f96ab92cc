/* Sorting keys, searching them, and disjoint sets. */
#include "base/sort.h"
#include "base/union_find.h"
#include "support/heap.h"
#include "support/random.h"
#include "support/testing.h"

enum { MOST_KEYS = 1000 };

static int compare_keys(const void *a, const void *b) {
    const uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

static void assert_sorts_as_qsort_does(uint64_t *keys, size_t count) {
    uint64_t expected[MOST_KEYS];
    memcpy(expected, keys, count * sizeof *keys);
    qsort(expected, count, sizeof *expected, compare_keys);
    qg_arena arena = qg_arena_make(NULL, 0);
    assert_true(qg_sort(keys, count, &arena));
    assert_memory_equal(keys, expected, count * sizeof *keys);
    qg_arena_release(&arena);
}

static void keys_sort_whichever_bytes_differ(void **state) {
    (void)state;
    const uint64_t masks[] = {UINT64_MAX, 0, 0xff, 0xff00000000000000U, 0x0001000300ff0000U};
    const size_t counts[] = {0, 1, 2, 48, 49, MOST_KEYS};
    qg_random random = {1};
    uint64_t keys[MOST_KEYS];
    for (size_t m = 0; m < sizeof masks / sizeof *masks; m++)
        for (size_t c = 0; c < sizeof counts / sizeof *counts; c++) {
            for (size_t i = 0; i < MOST_KEYS; i++) keys[i] = qg_random_bits(&random) & masks[m];
            assert_sorts_as_qsort_does(keys, counts[c]);
        }
}

static void equal_ranks_keep_the_order_of_their_indices(void **state) {
    (void)state;
    qg_random random = {2};
    uint64_t keys[MOST_KEYS];
    for (uint32_t i = 0; i < MOST_KEYS; i++) keys[i] = qg_key(qg_random_below(&random, 300), i);
    assert_sorts_as_qsort_does(keys, MOST_KEYS);
}

static void signed_ranks_sort_as_their_values_do(void **state) {
    (void)state;
    const int32_t values[] = {INT32_MIN, -1000, -1, 0, 1, INT32_MAX};
    for (size_t i = 1; i < sizeof values / sizeof *values; i++)
        assert_true(qg_signed_rank(values[i - 1]) < qg_signed_rank(values[i]));
}

static void a_sort_without_scratch_says_so(void **state) {
    (void)state;
    uint64_t keys[MOST_KEYS] = {3, 2, 1};
    for (qg_test_heap heap = {0}; qg_test_heap_next(&heap);) {
        qg_arena arena = qg_arena_make(&heap.allocator, 0);
        const bool sorted = qg_sort(keys, MOST_KEYS, &arena);
        assert_int_equal(sorted, !heap.refused);
        qg_arena_release(&arena);
    }
}

static void repeats_are_removed_and_keys_are_found(void **state) {
    (void)state;
    uint64_t keys[] = {2, 2, 5, 7, 7, 7, 9};
    const uint64_t distinct[] = {2, 5, 7, 9};
    assert_int_equal(qg_lower_bound(keys, 7, 0), 0);
    assert_int_equal(qg_lower_bound(keys, 7, 6), 3);
    assert_int_equal(qg_lower_bound(keys, 7, 7), 3);
    assert_int_equal(qg_lower_bound(keys, 7, 10), 7);
    assert_int_equal(qg_unique(keys, 7), 4);
    assert_memory_equal(keys, distinct, sizeof distinct);
}

/* Members with the same remainder are merged in random pairs, until each class is one set. */
static void set_numbers_do_not_depend_on_the_order_of_merges(void **state) {
    (void)state;
    enum { MEMBERS = 70, CLASSES = 7, MERGES = 2000 };
    qg_arena arena = qg_arena_make(NULL, 0);
    for (uint64_t seed = 0; seed < 20; seed++) {
        qg_random random = {seed};
        uint32_t *sets = qg_union_find_make(&arena, MEMBERS);
        assert_non_null(sets);
        for (int i = 0; i < MERGES; i++) {
            const uint32_t a = qg_random_below(&random, MEMBERS);
            const uint32_t row = qg_random_below(&random, MEMBERS / CLASSES);
            qg_union_find_merge(sets, a, row * CLASSES + a % CLASSES);
        }
        assert_int_equal(qg_union_find_number(sets, MEMBERS), CLASSES);
        for (uint32_t i = 0; i < MEMBERS; i++) assert_int_equal(sets[i], i % CLASSES);
    }
    qg_arena_release(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_sort_whichever_bytes_differ),
        cmocka_unit_test(equal_ranks_keep_the_order_of_their_indices),
        cmocka_unit_test(signed_ranks_sort_as_their_values_do),
        cmocka_unit_test(a_sort_without_scratch_says_so),
        cmocka_unit_test(repeats_are_removed_and_keys_are_found),
        cmocka_unit_test(set_numbers_do_not_depend_on_the_order_of_merges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
