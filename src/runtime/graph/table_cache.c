/* table_cache.c: the slots of table_cache.h. One lock guards them all, and is held only briefly. */
#include "runtime/graph/tile_cache.h"

static void drop_reader(qg_cached_table *table) {
    if (!table || --table->readers > 0) return;
    /* The table lives in its own arena, so the arena is copied out first. */
    qg_arena memory = table->memory;
    qg_arena_release(&memory);
}

static void set_progress(qg_table_cache *tables, qg_table_slot *slot, qg_table_progress progress) {
    qg_cached_table *old = slot->progress.table;
    slot->progress = progress;
    if (progress.table == old) return;
    if (old) tables->bytes -= old->memory.allocated_bytes;
    drop_reader(old);
    if (!progress.table) return;
    tables->bytes += progress.table->memory.allocated_bytes;
    progress.table->readers = 1;
}

static void free_slot(qg_table_cache *tables, qg_table_slot *slot) {
    set_progress(tables, slot, (qg_table_progress){0});
    slot->last_use = 0;
}

static qg_table_slot *slot_of(qg_table_cache *tables, qg_table_key key) {
    for (qg_table_slot *slot = tables->slots; slot < tables->slots + QG_TABLE_SLOTS; slot++)
        if (slot->last_use != 0 && slot->key.world == key.world && slot->key.filter == key.filter)
            return slot;
    return NULL;
}

/* Returns the unclaimed slot that was used longest ago, or NULL. */
static qg_table_slot *oldest_slot(qg_table_cache *tables, bool must_have_table) {
    qg_table_slot *oldest = NULL;
    for (qg_table_slot *slot = tables->slots; slot < tables->slots + QG_TABLE_SLOTS; slot++)
        if (!slot->is_claimed && (slot->progress.table || !must_have_table) &&
            (!oldest || slot->last_use < oldest->last_use))
            oldest = slot;
    return oldest;
}

/* Frees tables until they take at most half of the cache, leaves the rest of it to the tiles, and
 * releases the lock. */
static void balance_and_unlock(qg_tile_cache *cache, size_t bytes_before, size_t limit_before) {
    qg_table_cache *tables = &cache->tables;
    for (qg_table_slot *slot;
         tables->bytes > tables->limit / 2 && (slot = oldest_slot(tables, true));)
        free_slot(tables, slot);
    if (tables->bytes != bytes_before || tables->limit != limit_before)
        qg_tile_cache_limit_tiles(
            cache, tables->limit > tables->bytes ? tables->limit - tables->bytes : 0);
    qg_lock_release(&tables->lock);
}

qg_cached_table *qg_table_find(qg_tile_cache *cache, qg_table_key key, uint64_t revision) {
    qg_table_cache *tables = &cache->tables;
    qg_cached_table *table = NULL;
    qg_lock_acquire(&tables->lock);
    qg_table_slot *slot = slot_of(tables, key);
    if (slot && slot->progress.is_ready && slot->progress.revision == revision) {
        slot->last_use = ++tables->clock;
        table = slot->progress.table;
        table->readers++;
    }
    qg_lock_release(&tables->lock);
    return table;
}

void qg_table_give_back(qg_tile_cache *cache, qg_cached_table *table) {
    qg_lock_acquire(&cache->tables.lock);
    drop_reader(table);
    qg_lock_release(&cache->tables.lock);
}

qg_table_slot *qg_table_claim(qg_tile_cache *cache, qg_table_key key, size_t *limit) {
    qg_table_cache *tables = &cache->tables;
    qg_lock_acquire(&tables->lock);
    const size_t bytes = tables->bytes;
    qg_table_slot *slot = slot_of(tables, key);
    if (!slot && (slot = oldest_slot(tables, false))) free_slot(tables, slot);
    if (slot && slot->is_claimed) slot = NULL;
    if (slot) {
        slot->key = key;
        slot->last_use = ++tables->clock;
        slot->is_claimed = true;
    }
    *limit = tables->limit;
    balance_and_unlock(cache, bytes, tables->limit);
    return slot;
}

void qg_table_store(qg_tile_cache *cache, qg_table_slot *slot, qg_table_progress progress) {
    qg_table_cache *tables = &cache->tables;
    qg_lock_acquire(&tables->lock);
    const size_t bytes = tables->bytes;
    set_progress(tables, slot, progress);
    slot->is_claimed = false;
    balance_and_unlock(cache, bytes, tables->limit);
}

void qg_table_set_limit(qg_tile_cache *cache, size_t limit) {
    qg_table_cache *tables = &cache->tables;
    qg_lock_acquire(&tables->lock);
    const size_t before = tables->limit;
    tables->limit = limit;
    /* The rows that an unfinished table counts on may be about to go. */
    for (qg_table_slot *slot = tables->slots; slot < tables->slots + QG_TABLE_SLOTS; slot++)
        if (limit < before && !slot->is_claimed && !slot->progress.table) free_slot(tables, slot);
    balance_and_unlock(cache, tables->bytes, before);
}

void qg_table_forget(qg_tile_cache *cache, uint32_t world) {
    qg_table_cache *tables = &cache->tables;
    qg_lock_acquire(&tables->lock);
    const size_t bytes = tables->bytes;
    for (qg_table_slot *slot = tables->slots; slot < tables->slots + QG_TABLE_SLOTS; slot++)
        if (slot->key.world == world && !slot->is_claimed) free_slot(tables, slot);
    balance_and_unlock(cache, bytes, tables->limit);
}
