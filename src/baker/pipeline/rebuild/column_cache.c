/* column_cache.c: implements the cache as a short array in order of use. */
#include "baker/pipeline/rebuild/column_cache.h"

#include <string.h>

static qg_cached_columns remove_entry(qg_column_cache *cache, uint32_t index) {
    qg_cached_columns *place = &cache->entries[index];
    const qg_cached_columns entry = *place;
    memmove(place, place + 1, (--cache->count - index) * sizeof entry);
    cache->bytes -= entry.columns.memory.allocated_bytes;
    return entry;
}

static void drop_oldest(qg_column_cache *cache) {
    qg_cached_columns entry = remove_entry(cache, 0);
    qg_arena_release(&entry.columns.memory);
}

bool qg_column_cache_take(qg_column_cache *cache, uint64_t key, qg_cached_columns *out) {
    for (uint32_t i = 0; i < cache->count; i++)
        if (cache->entries[i].key == key) {
            *out = remove_entry(cache, i);
            return true;
        }
    return false;
}

void qg_column_cache_put(qg_column_cache *cache, const qg_cached_columns *entry) {
    if (cache->count == QG_COLUMN_CACHE_TILES) drop_oldest(cache);
    cache->entries[cache->count++] = *entry;
    cache->bytes += entry->columns.memory.allocated_bytes;
    while (cache->bytes > QG_COLUMN_CACHE_BYTES) drop_oldest(cache);
}

void qg_column_cache_release(qg_column_cache *cache) {
    while (cache->count > 0) drop_oldest(cache);
}
