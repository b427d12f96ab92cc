/* hash_table.h: a hash table from 32-bit keys to 32-bit values, for when only a few of very many
 * possible keys are in use. It uses open addressing with linear probing. A table starts as {0}.
 * QG_NONE marks an empty slot, so it cannot be a key. */
#ifndef QG_BASE_HASH_TABLE_H
#define QG_BASE_HASH_TABLE_H

#include "base/arena.h"

typedef struct qg_hash_slot {
    uint32_t key, value;
} qg_hash_slot;

typedef struct qg_hash_table {
    qg_hash_slot *slots;
    uint32_t count, capacity; /* the capacity is a power of two, and at least twice the count */
} qg_hash_table;

/* Multiplicative (Fibonacci) hashing, which spreads similar keys over all the low bits. */
static inline uint32_t qg_hash_u32(uint32_t key) {
    return (uint32_t)(key * (uint64_t)0x9e3779b97f4a7c15U >> 32);
}

/* Returns the slot that holds `key`, or else the empty one where it belongs. The table must have
 * slots. */
static inline qg_hash_slot *qg_hash_table_slot(const qg_hash_table *table, uint32_t key) {
    for (uint32_t i = qg_hash_u32(key);; i++) {
        qg_hash_slot *slot = &table->slots[i & (table->capacity - 1)];
        if (slot->key == key || slot->key == QG_NONE) return slot;
    }
}

/* Returns the value of `key`, or QG_NONE if it has none. */
static inline uint32_t qg_hash_table_get(const qg_hash_table *table, uint32_t key) {
    return table->count > 0 ? qg_hash_table_slot(table, key)->value : QG_NONE;
}

/* Removes every key, and keeps the slots. */
void qg_hash_table_clear(qg_hash_table *table);

/* Adds a key or replaces its value. Returns false, with the table unchanged, if memory runs out. */
bool qg_hash_table_set(qg_hash_table *table, uint32_t key, uint32_t value, qg_arena *arena);

#endif
