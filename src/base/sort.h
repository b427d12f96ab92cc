/* sort.h: sorting 64-bit keys. To sort anything else, pack its rank above its index: every key is
 * then distinct, so the order is the same on every platform, which qsort does not promise. */
#ifndef QG_BASE_SORT_H
#define QG_BASE_SORT_H

#include "base/arena.h"

static inline uint64_t qg_key(uint32_t rank, uint32_t index) {
    return (uint64_t)rank << 32 | index;
}

static inline uint32_t qg_key_rank(uint64_t key) {
    return (uint32_t)(key >> 32);
}

static inline uint32_t qg_key_index(uint64_t key) {
    return (uint32_t)key;
}

/* A rank that sorts as the signed `value` does. */
static inline uint32_t qg_signed_rank(int32_t value) {
    return (uint32_t)value ^ 0x80000000U;
}

/* Sorts ascending. Borrows scratch from `arena`; false if it could not. */
bool qg_sort(uint64_t *keys, size_t count, qg_arena *arena);

/* Removes repeats from sorted keys, and returns how many are left. */
uint32_t qg_unique(uint64_t *keys, uint32_t count);

/* The index of the first of the sorted keys that is not less than `key`. */
uint32_t qg_lower_bound(const uint64_t *keys, uint32_t count, uint64_t key);

/* Sorts keys and removes the repeats. False if `scratch` has run out of memory, now or before. */
static inline bool qg_sort_distinct(qg_key_list *keys, qg_arena *scratch) {
    if (scratch->failed || !qg_sort(keys->items, keys->count, scratch)) return false;
    if (keys->count > 0) keys->count = qg_unique(keys->items, keys->count);
    return true;
}

#endif
