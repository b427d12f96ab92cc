/* arrays.c holds the one copy of stb_ds's implementation. stb_ds never checks an allocation, so the
 * allocator that we give it exits when memory runs out. */
#define STB_DS_IMPLEMENTATION
#include "arrays.h"

#include <stdio.h>
#include <string.h>

void *resize_or_exit(void *block, size_t size) {
    void *resized = realloc(block, size ? size : 1);
    if (resized) return resized;
    (void)fprintf(stderr, "out of memory: could not get %zu bytes\n", size);
    exit(EXIT_FAILURE);
}

void *zeroed_or_exit(size_t size) {
    return memset(resize_or_exit(NULL, size), 0, size);
}
