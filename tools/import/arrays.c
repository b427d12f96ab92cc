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

char *format_string_with(const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = resize_or_exit(NULL, size);
    (void)vsnprintf(text, size, format, arguments);
    return text;
}

char *format_string(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_string_with(format, arguments);
    va_end(arguments);
    return text;
}
