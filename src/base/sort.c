/* sort.c: sorts keys with a least-significant-digit radix sort, one byte at a time, or with an
 * insertion sort if there are only a few. */
#include "base/sort.h"

#include <string.h>

enum { INSERTION_SORT_LIMIT = 48 }; /* up to this many keys, insertion sort is the quicker */

static void insertion_sort(uint64_t *keys, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const uint64_t key = keys[i];
        size_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--) keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

/* One pass of the radix sort: a stable counting sort on the byte at bit `shift`. */
static void sort_by_byte(const uint64_t *from, uint64_t *to, size_t count, int shift) {
    size_t next[256] = {0}, total = 0;
    for (size_t i = 0; i < count; i++) next[from[i] >> shift & 255]++;
    /* Turn each count into the position of the first key that has that byte. */
    for (int byte = 0; byte < 256; byte++) {
        total += next[byte];
        next[byte] = total - next[byte];
    }
    for (size_t i = 0; i < count; i++) to[next[from[i] >> shift & 255]++] = from[i];
}

bool qg_sort(uint64_t *keys, size_t count, qg_arena *arena) {
    if (count <= INSERTION_SORT_LIMIT) {
        insertion_sort(keys, count);
        return true;
    }
    const qg_arena_mark mark = qg_arena_get_mark(arena);
    uint64_t *from = keys, *to = QG_NEW(arena, uint64_t, count), differ = 0;
    if (!to) return false;
    /* Find the passes that can be skipped. A byte in which no keys differ needs none. Nor does
     * the whole lower half if it is in order already, as indices usually are, since each pass is
     * stable. */
    bool indices_in_order = true;
    for (size_t i = 1; i < count; i++) {
        differ |= keys[i] ^ keys[0];
        indices_in_order &= qg_key_index(keys[i - 1]) <= qg_key_index(keys[i]);
    }
    for (int shift = indices_in_order ? 32 : 0; shift < 64; shift += 8) {
        if (!(differ >> shift & 255)) continue;
        sort_by_byte(from, to, count, shift);
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    /* The two arrays swap after each pass, so the result may be in the temporary one. */
    if (from != keys) memcpy(keys, from, count * sizeof *keys);
    qg_arena_rewind(arena, mark);
    return true;
}

uint32_t qg_unique(uint64_t *keys, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (kept == 0 || keys[i] != keys[kept - 1]) keys[kept++] = keys[i];
    return kept;
}

uint32_t qg_lower_bound(const uint64_t *keys, uint32_t count, uint64_t key) {
    uint32_t low = 0, high = count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (keys[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
