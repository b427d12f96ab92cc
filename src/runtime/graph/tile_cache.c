/* tile_cache.c: the shared cache of tile_cache.h. Each shard is a hash table with chaining, and a
 * list of its unpinned entries in the order of their last use. */
#include "runtime/graph/tile_cache.h"

#include "base/hash_table.h"

#include <string.h>

enum { FIRST_BUCKETS = 16 };
enum { SIZE_UNIT = 16 }; /* bytes in one unit of the cache's `size` and `limit` */

static qg_cache_shard *lock_shard(qg_tile_cache *cache, uint32_t index) {
    qg_cache_shard *shard = &cache->shards[index % QG_CACHE_SHARDS];
    qg_lock_acquire(&shard->lock);
    return shard;
}

static qg_cache_shard *lock_shard_of(qg_tile_cache *cache, qg_tile_key key) {
    return lock_shard(cache, qg_hash_u32(key.address));
}

/* The shard must have buckets. All the entries of one tile in one world are in the same. */
static qg_cache_entry **bucket_of(const qg_cache_shard *shard, qg_tile_key key) {
    return &shard->buckets[(qg_hash_u32(key.address) / QG_CACHE_SHARDS + key.world) &
                           (shard->bucket_count - 1)];
}

static qg_cache_entry *first_in_bucket(const qg_cache_shard *shard, qg_tile_key key) {
    return shard->buckets ? *bucket_of(shard, key) : NULL;
}

static bool same_key(qg_tile_key a, qg_tile_key b) {
    return a.address == b.address && a.world == b.world && a.revision == b.revision &&
           a.added_links == b.added_links;
}

static void unlink_unpinned(qg_cache_shard *shard, const qg_cache_entry *entry) {
    *(entry->older ? &entry->older->newer : &shard->oldest) = entry->newer;
    *(entry->newer ? &entry->newer->older : &shard->newest) = entry->older;
}

static void pin(qg_cache_shard *shard, qg_cache_entry *entry) {
    if (entry->pin_count++ == 0) unlink_unpinned(shard, entry);
}

static uint32_t units_of(size_t bytes) {
    return (uint32_t)((bytes + SIZE_UNIT - 1) / SIZE_UNIT);
}

void qg_tile_cache_resize(qg_tile_cache *cache, size_t bytes_before, size_t bytes_after) {
    if (bytes_after != bytes_before)
        (void)qg_atomic_add(&cache->size,
                            (int32_t)(units_of(bytes_after) - units_of(bytes_before)));
}

static void free_buckets(qg_tile_cache *cache, qg_cache_shard *shard) {
    const size_t size = shard->bucket_count * sizeof(qg_cache_entry *);
    if (shard->buckets)
        cache->allocator.release(cache->allocator.user, (void *)shard->buckets, size);
    qg_tile_cache_resize(cache, size, 0);
    shard->buckets = NULL;
    shard->bucket_count = 0;
}

static void free_entry(const qg_cache_entry *entry) {
    /* The entry lives in its own arena, so the arena is copied out first. */
    qg_arena memory = entry->memory;
    qg_arena_release(&memory);
}

/* Frees an unpinned entry and its rows. */
static void evict(qg_tile_cache *cache, qg_cache_shard *shard, qg_cache_entry *entry) {
    qg_cache_entry **link = bucket_of(shard, entry->key);
    while (*link != entry) link = &(*link)->next;
    *link = entry->next;
    unlink_unpinned(shard, entry);
    qg_tile_cache_resize(cache, entry->memory.allocated_bytes, 0);
    free_entry(entry);
    if (--shard->entry_count == 0) free_buckets(cache, shard);
}

/* Evicts the oldest entry of the next shard that has one, or a table that is older still. Tiles are
 * spread evenly over the shards, so that is nearly the oldest of all. Returns false if everything
 * is in use. */
static bool evict_something(qg_tile_cache *cache) {
    for (int tries = 0; tries < QG_CACHE_SHARDS; tries++) {
        const uint32_t index = qg_atomic_add(&cache->next_shard, 1);
        qg_cache_shard *shard = lock_shard(cache, index);
        const int64_t age =
            shard->oldest ? (int64_t)(qg_atomic_load(&cache->clock) - shard->oldest->last_use) : -1;
        qg_lock_release(&shard->lock);
        if (age < 0) continue;
        if (qg_table_evict(cache, age)) return true;
        shard = lock_shard(cache, index);
        if (shard->oldest) evict(cache, shard, shard->oldest);
        qg_lock_release(&shard->lock);
        return true;
    }
    return qg_table_evict(cache, -1);
}

bool qg_tile_cache_make_room(qg_tile_cache *cache, size_t extra) {
    while ((uint64_t)qg_atomic_load(&cache->size) + units_of(extra) > qg_atomic_load(&cache->limit))
        if (!evict_something(cache)) return false;
    return true;
}

void qg_tile_cache_init(qg_tile_cache *cache, const qg_allocator *allocator, size_t limit) {
    memset(cache, 0, sizeof *cache);
    cache->allocator = *allocator;
    qg_tile_cache_set_limit(cache, limit);
}

void qg_tile_cache_release(qg_tile_cache *cache) {
    qg_tile_cache_set_limit(cache, 0);
}

void qg_tile_cache_set_limit(qg_tile_cache *cache, size_t limit) {
    const uint32_t units =
        limit / SIZE_UNIT < INT32_MAX ? (uint32_t)(limit / SIZE_UNIT) : INT32_MAX;
    /* The rows that an unfinished table counts on may be about to go. */
    if (qg_atomic_swap(&cache->limit, units) > units) qg_table_forget(cache, QG_NONE);
    (void)qg_tile_cache_make_room(cache, 0);
}

size_t qg_tile_cache_limit(qg_tile_cache *cache) {
    return (size_t)qg_atomic_load(&cache->limit) * SIZE_UNIT;
}

size_t qg_tile_cache_bytes(qg_tile_cache *cache) {
    return (size_t)qg_atomic_load(&cache->size) * SIZE_UNIT;
}

size_t qg_tile_cache_bytes_of(qg_tile_cache *cache, const qg_cache_entry *entry) {
    qg_cache_shard *shard = lock_shard_of(cache, entry->key);
    const size_t bytes = entry->memory.allocated_bytes;
    qg_lock_release(&shard->lock);
    return bytes;
}

static bool has_label(const qg_cache_entry *entry, uint64_t label) {
    for (uint32_t i = 0; i < QG_CACHE_LABELS; i++)
        if (entry->labels[i] == label) return true;
    return false;
}

qg_cache_entry *qg_tile_cache_find(qg_tile_cache *cache, qg_tile_key key,
                                   qg_label_function *label_of, const void *context) {
    qg_cache_shard *shard = lock_shard_of(cache, key);
    qg_cache_entry *entry = first_in_bucket(shard, key);
    while (entry && !(same_key(entry->key, key) && has_label(entry, label_of(context, entry))))
        entry = entry->next;
    if (entry) pin(shard, entry);
    qg_lock_release(&shard->lock);
    return entry;
}

qg_cache_entry *qg_tile_cache_share(qg_tile_cache *cache, qg_tile_key key, uint64_t content,
                                    qg_label_function *label_of, const void *context) {
    qg_cache_shard *shard = lock_shard_of(cache, key);
    qg_cache_entry *entry = first_in_bucket(shard, key);
    while (entry && !(same_key(entry->key, key) && entry->content == content)) entry = entry->next;
    if (entry) {
        pin(shard, entry);
        entry->labels[entry->next_label] = label_of(context, entry);
        entry->next_label = (entry->next_label + 1) % QG_CACHE_LABELS;
    }
    qg_lock_release(&shard->lock);
    return entry;
}

/* Evicts the unpinned entries of a key's tile and world that are of an earlier revision. */
static void evict_outdated(qg_tile_cache *cache, qg_cache_shard *shard, qg_tile_key key) {
    for (qg_cache_entry *entry = first_in_bucket(shard, key), *next; entry; entry = next) {
        next = entry->next;
        if (entry->key.address == key.address && entry->key.world == key.world &&
            entry->key.revision < key.revision && entry->pin_count == 0)
            evict(cache, shard, entry);
    }
}

static void put_in_bucket(const qg_cache_shard *shard, qg_cache_entry *entry) {
    qg_cache_entry **bucket = bucket_of(shard, entry->key);
    entry->next = *bucket;
    *bucket = entry;
}

/* Makes sure that there are more buckets than entries. Returns false if memory runs out. */
static bool grow_buckets(qg_tile_cache *cache, qg_cache_shard *shard) {
    if (shard->entry_count < shard->bucket_count) return true;
    qg_cache_shard grown = {.bucket_count =
                                shard->buckets ? 2 * shard->bucket_count : FIRST_BUCKETS};
    const size_t size = grown.bucket_count * sizeof(qg_cache_entry *);
    grown.buckets =
        (qg_cache_entry **)cache->allocator.alloc(cache->allocator.user, size, sizeof(void *));
    if (!grown.buckets) return false;
    for (uint32_t i = 0; i < grown.bucket_count; i++) grown.buckets[i] = NULL;
    for (uint32_t i = 0; shard->buckets && i < shard->bucket_count; i++)
        for (qg_cache_entry *entry = shard->buckets[i], *next; entry; entry = next) {
            next = entry->next;
            put_in_bucket(&grown, entry);
        }
    free_buckets(cache, shard);
    shard->buckets = grown.buckets;
    shard->bucket_count = grown.bucket_count;
    qg_tile_cache_resize(cache, 0, size);
    return true;
}

bool qg_tile_cache_add(qg_tile_cache *cache, qg_cache_entry *entry, uint64_t label) {
    for (uint32_t i = 0; i < QG_CACHE_LABELS; i++) entry->labels[i] = label;
    entry->next_label = entry->pin_count = 1;
    /* Two threads may add the same entry at once. That does no harm, as the one that is no longer
     * found grows old and is evicted. */
    qg_cache_shard *shard = lock_shard_of(cache, entry->key);
    evict_outdated(cache, shard, entry->key);
    const bool is_added = grow_buckets(cache, shard);
    if (is_added) {
        put_in_bucket(shard, entry);
        shard->entry_count++;
        qg_tile_cache_resize(cache, 0, entry->memory.allocated_bytes);
    } else {
        free_entry(entry);
    }
    qg_lock_release(&shard->lock);
    (void)qg_tile_cache_make_room(cache, 0);
    return is_added;
}

void qg_tile_cache_unpin(qg_tile_cache *cache, qg_cache_entry *entry) {
    qg_cache_shard *shard = lock_shard_of(cache, entry->key);
    if (--entry->pin_count == 0) {
        entry->older = shard->newest;
        entry->newer = NULL;
        *(shard->newest ? &shard->newest->newer : &shard->oldest) = entry;
        entry->last_use = qg_atomic_load(&cache->clock);
        shard->newest = entry;
    }
    qg_lock_release(&shard->lock);
}

void qg_tile_cache_forget(qg_tile_cache *cache, uint32_t world, uint32_t address) {
    if (address != QG_NONE) {
        const qg_tile_key key = {address, world, UINT64_MAX, 0};
        qg_cache_shard *shard = lock_shard_of(cache, key);
        evict_outdated(cache, shard, key);
        qg_lock_release(&shard->lock);
        return;
    }
    qg_table_forget(cache, world);
    for (uint32_t i = 0; i < QG_CACHE_SHARDS; i++) {
        qg_cache_shard *shard = lock_shard(cache, i);
        for (qg_cache_entry *entry = shard->oldest, *next; entry; entry = next) {
            next = entry->newer;
            if (entry->key.world == world) evict(cache, shard, entry);
        }
        qg_lock_release(&shard->lock);
    }
}

const qg_cached_row *qg_tile_cache_add_row(qg_tile_cache *cache, qg_cache_entry *entry,
                                           qg_atomic_pointer *list, const qg_cached_row *row,
                                           size_t size, bool *failed) {
    if (!qg_tile_cache_make_room(cache, size + QG_ENTRY_BLOCK)) return NULL;
    qg_cache_shard *shard = lock_shard_of(cache, entry->key);
    const size_t bytes = entry->memory.allocated_bytes;
    qg_cached_row *copy = qg_arena_copy(&entry->memory, row, 1, size);
    entry->memory.failed = false;
    if (copy) {
        /* The row is complete before the list points to it, so readers need no lock. */
        copy->next = qg_atomic_load_pointer(list);
        (void)qg_atomic_swap_pointer(list, copy);
        qg_tile_cache_resize(cache, bytes, entry->memory.allocated_bytes);
    }
    qg_lock_release(&shard->lock);
    *failed |= !copy;
    return copy;
}
