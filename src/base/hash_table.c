/* hash_table.c: insertion into the hash table. The table doubles when it is half full, so probe
 * sequences stay short and always end at an empty slot. */
#include "base/hash_table.h"

#include <string.h>

enum { FIRST_CAPACITY = 64 };

static bool grow(qg_hash_table *table, qg_arena *arena) {
    qg_hash_table grown = {.count = table->count,
                           .capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY};
    /* Bytes of 0xff make every key and value QG_NONE. */
    grown.slots = qg_arena_filled(arena, grown.capacity, sizeof(qg_hash_slot), 0xff);
    if (!grown.slots) return false;
    for (uint32_t i = 0; i < table->capacity; i++)
        if (table->slots[i].key != QG_NONE)
            *qg_hash_table_slot(&grown, table->slots[i].key) = table->slots[i];
    *table = grown;
    return true;
}

void qg_hash_table_clear(qg_hash_table *table) {
    if (table->count > 0) memset(table->slots, 0xff, table->capacity * sizeof *table->slots);
    table->count = 0;
}

bool qg_hash_table_set(qg_hash_table *table, uint32_t key, uint32_t value, qg_arena *arena) {
    if (2 * table->count >= table->capacity && !grow(table, arena)) return false;
    qg_hash_slot *slot = qg_hash_table_slot(table, key);
    table->count += slot->key == QG_NONE;
    *slot = (qg_hash_slot){key, value};
    return true;
}
