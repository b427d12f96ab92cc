/* hash_table.h: a hash table from numbers to numbers, for a few keys out of very many. Start it as
 * {0}. QG_NONE is not a key. */
#ifndef QG_BASE_HASH_TABLE_H
#define QG_BASE_HASH_TABLE_H

#include "base/arena.h"

typedef struct qg_pair {
    uint32_t key, value;
} qg_pair;

typedef struct qg_hash_table {
    qg_pair *slots;
    uint32_t count, capacity; /* a power of two, and at least twice the count */
} qg_hash_table;

/* Spreads keys that differ a little over all the low bits. */
static inline uint32_t qg_hash_u32(uint32_t key) {
    return (uint32_t)(key * (uint64_t)0x9e3779b97f4a7c15U >> 32);
}

/* The slot that holds `key`, or else the empty one where it belongs. */
static inline qg_pair *qg_hash_table_slot(const qg_hash_table *table, uint32_t key) {
    for (uint32_t i = qg_hash_u32(key);; i++) {
        qg_pair *slot = &table->slots[i & (table->capacity - 1)];
        if (slot->key == key || slot->key == QG_NONE) return slot;
    }
}

/* The value of `key`, or QG_NONE. */
static inline uint32_t qg_hash_table_get(const qg_hash_table *table, uint32_t key) {
    return table->count > 0 ? qg_hash_table_slot(table, key)->value : QG_NONE;
}

/* False, with the table as it was, if memory runs out. */
bool qg_hash_table_set(qg_hash_table *table, uint32_t key, uint32_t value, qg_arena *arena);

#endif
