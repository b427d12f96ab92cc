/* probe.c: links only if the compiler has a C library for WebAssembly. */
#include <stdlib.h>

void *probe(size_t size);

void *probe(size_t size) {
    return malloc(size);
}
