#include "base/lookup.h"

enum { FIRST_CAPACITY = 64 };

static bool grow(qg_lookup *table, qg_arena *arena) {
    qg_lookup grown = {.count = table->count,
                       .capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY};
    grown.slots = qg_arena_filled(arena, grown.capacity, sizeof(qg_pair), 0xff);
    if (!grown.slots) return false;
    for (uint32_t i = 0; i < table->capacity; i++)
        if (table->slots[i].key != QG_NONE)
            *qg_lookup_slot(&grown, table->slots[i].key) = table->slots[i];
    *table = grown;
    return true;
}

bool qg_lookup_set(qg_lookup *table, uint32_t key, uint32_t value, qg_arena *arena) {
    if (2 * table->count >= table->capacity && !grow(table, arena)) return false;
    qg_pair *slot = qg_lookup_slot(table, key);
    table->count += slot->key == QG_NONE;
    *slot = (qg_pair){key, value};
    return true;
}
