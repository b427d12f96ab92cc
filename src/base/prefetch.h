/* prefetch.h: asks the processor to start loading memory that will soon be needed. It is only a
 * hint: it changes no result, and does nothing with a compiler that has no way to give it. */
#ifndef QG_BASE_PREFETCH_H
#define QG_BASE_PREFETCH_H

#include <stddef.h>

enum { QG_CACHE_LINE = 64 }; /* bytes */

/* Prefetches `size` bytes, at least one, from `start` on. */
static inline void qg_prefetch(const void *start, size_t size) {
#ifdef __GNUC__
    for (size_t at = 0; at < size; at += QG_CACHE_LINE)
        __builtin_prefetch((const char *)start + at);
    __builtin_prefetch((const char *)start + size - 1);
    /* Without this, gcc takes a function that only prefetches for one that does nothing. */
    __asm__ volatile("");
#else
    (void)start, (void)size;
#endif
}

#endif
