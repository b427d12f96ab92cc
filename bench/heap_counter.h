/* heap_counter.h: malloc and free that count bytes. The same counter sits behind the allocator
 * hooks of both libraries, so their memory is measured alike and both pay the same for it. */
#ifndef BENCH_HEAP_COUNTER_H
#define BENCH_HEAP_COUNTER_H

#include "qinggong/bake.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Start it as {0}. It is not thread-safe. */
typedef struct heap_counter {
    size_t live_bytes, peak_bytes;
} heap_counter;

/* The counter must outlive everything that is made with the allocator. */
qg_allocator counting_allocator(heap_counter *counter);

#ifdef __cplusplus
}
#endif
#endif
