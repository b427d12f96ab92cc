/* table_cache.c: the slots of table_cache.h. One lock guards them all. It may be held while a
 * shard's is taken, but never the other way round. */
#include "runtime/graph/tile_cache.h"

void qg_table_free(qg_tile_cache *cache, qg_cached_table *table) {
    for (uint32_t page = 0; page < table->page_count; page++)
        if (table->entries[page]) qg_tile_cache_unpin(cache, table->entries[page]);
    /* The table lives in its own arena, so the arena is copied out first. */
    qg_arena memory = table->memory;
    qg_arena_release(&memory);
}

static void drop_reader(qg_tile_cache *cache, qg_cached_table *table) {
    if (!table || --table->readers > 0) return;
    qg_tile_cache_resize(cache, table->counted_bytes, 0);
    qg_table_free(cache, table);
}

static void set_progress(qg_tile_cache *cache, qg_table_slot *slot, qg_table_progress progress) {
    qg_cached_table *old = slot->progress.table;
    slot->progress = progress;
    qg_cached_table *table = progress.table;
    if (table != old) {
        drop_reader(cache, old);
        if (table) table->readers = 1;
    }
    if (!table) return;
    qg_tile_cache_resize(cache, table->counted_bytes, table->memory.allocated_bytes);
    table->counted_bytes = table->memory.allocated_bytes;
}

static void free_slot(qg_tile_cache *cache, qg_table_slot *slot) {
    set_progress(cache, slot, (qg_table_progress){0});
    slot->is_used = false;
}

static qg_table_slot *slot_of(qg_table_cache *tables, qg_table_key key) {
    for (qg_table_slot *slot = tables->slots; slot < tables->slots + QG_TABLE_SLOTS; slot++)
        if (slot->is_used && slot->key.world == key.world && slot->key.filter == key.filter)
            return slot;
    return NULL;
}

/* Returns the unclaimed slot that has been unused for longest, if that is for more than `age`, or
 * else NULL. If `must_free_memory`, it must have a table that no search is reading. */
static qg_table_slot *oldest_slot(qg_tile_cache *cache, int64_t age, bool must_free_memory) {
    const uint32_t now = qg_atomic_load(&cache->clock);
    qg_table_slot *slots = cache->tables.slots, *oldest = NULL;
    for (qg_table_slot *slot = slots; slot < slots + QG_TABLE_SLOTS; slot++) {
        const qg_cached_table *table = slot->progress.table;
        const int64_t its_age = slot->is_used ? (int64_t)(now - slot->last_use) : INT64_MAX;
        if (slot->is_claimed || its_age <= age) continue;
        if (must_free_memory && (!table || table->readers > 1)) continue;
        age = its_age;
        oldest = slot;
    }
    return oldest;
}

qg_cached_table *qg_table_find(qg_tile_cache *cache, qg_table_key key, uint64_t revision) {
    qg_cached_table *table = NULL;
    qg_lock_acquire(&cache->tables.lock);
    const uint32_t now = qg_atomic_add(&cache->clock, 1) + 1;
    qg_table_slot *slot = slot_of(&cache->tables, key);
    if (slot && slot->progress.is_ready && slot->progress.revision == revision) {
        slot->last_use = now;
        table = slot->progress.table;
        table->readers++;
    }
    qg_lock_release(&cache->tables.lock);
    return table;
}

void qg_table_give_back(qg_tile_cache *cache, qg_cached_table *table) {
    qg_lock_acquire(&cache->tables.lock);
    drop_reader(cache, table);
    qg_lock_release(&cache->tables.lock);
}

qg_table_slot *qg_table_claim(qg_tile_cache *cache, qg_table_key key) {
    qg_lock_acquire(&cache->tables.lock);
    qg_table_slot *slot = slot_of(&cache->tables, key);
    if (!slot && (slot = oldest_slot(cache, -1, false))) free_slot(cache, slot);
    if (slot && slot->is_claimed) slot = NULL;
    if (slot) {
        slot->key = key;
        slot->is_used = slot->is_claimed = true;
    }
    qg_lock_release(&cache->tables.lock);
    return slot;
}

void qg_table_store(qg_tile_cache *cache, qg_table_slot *slot, qg_table_progress progress) {
    qg_lock_acquire(&cache->tables.lock);
    set_progress(cache, slot, progress);
    slot->last_use = qg_atomic_add(&cache->clock, 1) + 1;
    slot->is_claimed = false;
    qg_lock_release(&cache->tables.lock);
}

bool qg_table_withdraw(qg_tile_cache *cache, qg_table_slot *slot) {
    qg_lock_acquire(&cache->tables.lock);
    const bool is_unread = slot->progress.table->readers == 1;
    if (is_unread) slot->progress.is_ready = false;
    qg_lock_release(&cache->tables.lock);
    return is_unread;
}

bool qg_table_evict(qg_tile_cache *cache, int64_t age) {
    qg_lock_acquire(&cache->tables.lock);
    qg_table_slot *slot = oldest_slot(cache, age, true);
    if (slot) free_slot(cache, slot);
    qg_lock_release(&cache->tables.lock);
    return slot != NULL;
}

void qg_table_forget(qg_tile_cache *cache, uint32_t world) {
    qg_table_slot *slots = cache->tables.slots;
    qg_lock_acquire(&cache->tables.lock);
    for (qg_table_slot *slot = slots; slot < slots + QG_TABLE_SLOTS; slot++)
        if (!slot->is_claimed &&
            (world == QG_NONE ? !slot->progress.table : slot->key.world == world))
            free_slot(cache, slot);
    qg_lock_release(&cache->tables.lock);
}
