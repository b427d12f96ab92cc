/* sort.h: sorting and searching 64-bit keys. To sort anything else, pack each item's rank (the
 * value to sort by) above its index. Every key is then distinct, so the order is the same on
 * every platform, which qsort does not promise. */
#ifndef QG_BASE_SORT_H
#define QG_BASE_SORT_H

#include "base/arena.h"

/* Packs two numbers into a key that sorts by `rank`, and then by `index`. */
static inline uint64_t qg_key(uint32_t rank, uint32_t index) {
    return (uint64_t)rank << 32 | index;
}

static inline uint32_t qg_key_rank(uint64_t key) {
    return (uint32_t)(key >> 32);
}

static inline uint32_t qg_key_index(uint64_t key) {
    return (uint32_t)key;
}

/* Returns a rank that sorts in the same order as the signed `value`. */
static inline uint32_t qg_signed_rank(int32_t value) {
    return (uint32_t)value ^ 0x80000000U;
}

/* Sorts in ascending order, with temporary memory from `arena`. Returns false if that runs out. */
bool qg_sort(uint64_t *keys, size_t count, qg_arena *arena);

/* Removes repeats from sorted keys, and returns how many are left. */
uint32_t qg_unique(uint64_t *keys, uint32_t count);

/* Returns the index of the first of the sorted keys that is not less than `key`, or `count`. */
uint32_t qg_lower_bound(const uint64_t *keys, uint32_t count, uint64_t key);

/* Sorts keys and removes repeats. Returns false if `scratch` runs, or has run, out of memory. */
static inline bool qg_sort_distinct(qg_key_list *keys, qg_arena *scratch) {
    if (scratch->failed || !qg_sort(keys->items, keys->count, scratch)) return false;
    if (keys->count > 0) keys->count = qg_unique(keys->items, keys->count);
    return true;
}

#endif
