/* heap.c: implements the test allocator on malloc, and checks the size of each released block. */
#include "support/heap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER = 16, GARBAGE = 0xa5 }; /* the header holds a block's size */

static void raise_peak(qg_test_heap *heap, size_t live) {
    size_t peak = heap->peak_bytes;
    while (peak < live && !atomic_compare_exchange_weak(&heap->peak_bytes, &peak, live)) continue;
}

/* New blocks are filled with garbage, so that code which counts on zeroes fails. */
static void *counting_alloc(void *user, size_t size, size_t align) {
    qg_test_heap *heap = user;
    if (atomic_fetch_add(&heap->allocations, 1) + 1 == heap->refuse) {
        heap->refused = true;
        return NULL;
    }
    char *block = align <= HEADER ? malloc(HEADER + size) : NULL;
    if (!block) return NULL;
    memcpy(block, &size, sizeof size);
    raise_peak(heap, atomic_fetch_add(&heap->live_bytes, size) + size);
    return memset(block + HEADER, GARBAGE, size);
}

static void counting_release(void *user, void *bytes, size_t size) {
    qg_test_heap *heap = user;
    char *block = (char *)bytes - HEADER;
    size_t taken;
    memcpy(&taken, block, sizeof taken);
    if (taken != size) {
        (void)fprintf(stderr, "a block of %zu bytes was released as %zu\n", taken, size);
        abort(); /* cmocka's assertions work only on the test's own thread */
    }
    atomic_fetch_sub(&heap->live_bytes, size);
    free(block);
}

void qg_test_heap_init(qg_test_heap *heap) {
    heap->allocator = (qg_allocator){counting_alloc, counting_release, heap};
    heap->refuse = 0;
    heap->allocations = heap->live_bytes = heap->peak_bytes = 0;
    heap->refused = false;
}

bool qg_test_heap_next(qg_test_heap *heap) {
    const size_t last = heap->refuse;
    if (last > 0 && !heap->refused) return false;
    qg_test_heap_init(heap);
    heap->refuse = last + 1;
    return true;
}
