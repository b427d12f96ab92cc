/* heap.h: an allocator that counts, and can refuse one allocation. Any thread may call it.
 *
 * To count:
 *     qg_test_heap heap;
 *     qg_test_heap_init(&heap);
 * To refuse the first allocation, then the second, and so on until a run needs no more:
 *     for (qg_test_heap heap = {0}; qg_test_heap_next(&heap);) {
 *         assert_int_equal(work(&heap.allocator), heap.refused ? QG_ERR_MEMORY : QG_OK);
 *         assert_int_equal(heap.live_bytes, 0);
 *     }
 * Releasing a block with a size other than its own aborts the test program. */
#ifndef QG_TEST_HEAP_H
#define QG_TEST_HEAP_H

#include "qinggong/base.h"

#include <stdatomic.h>

typedef struct qg_test_heap {
    qg_allocator allocator;    /* points back at this struct, so do not move it */
    size_t refuse;             /* which allocation to refuse, counting from 1; 0 is none */
    atomic_size_t allocations; /* asked for, the refused one included */
    atomic_size_t live_bytes, peak_bytes;
    atomic_bool refused;
} qg_test_heap;

/* Zeroes the counts; nothing will be refused. */
void qg_test_heap_init(qg_test_heap *heap);

/* Zeroes the counts and moves on to refusing the next allocation. False once a run has ended
 * without reaching the one to refuse. */
bool qg_test_heap_next(qg_test_heap *heap);

#endif
