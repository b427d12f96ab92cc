/* heap_counter.c: an allocator that keeps a running total and its high-water mark. */
#include "heap_counter.h"

#include <stdlib.h>

static void *counted_alloc(void *user, size_t size, size_t align) {
    (void)align; /* Neither library asks for more than malloc gives. */
    heap_counter *counter = user;
    void *block = malloc(size);
    if (block) counter->live_bytes += size;
    if (counter->live_bytes > counter->peak_bytes) counter->peak_bytes = counter->live_bytes;
    return block;
}

static void counted_release(void *user, void *block, size_t size) {
    heap_counter *counter = user;
    counter->live_bytes -= size;
    free(block);
}

qg_allocator counting_allocator(heap_counter *counter) {
    return (qg_allocator){counted_alloc, counted_release, counter};
}
