/* tile_cache.h: the cache in which a mesh keeps the parts of the tile graph that searches have
 * worked out (runtime/path/tile_graph.h). All of the mesh's worlds and threads share it.
 *
 * An entry is a function of one tile instance and of what a filter and a world's switches make of
 * it. It never changes, except that rows are added, and a row too is the same whoever computes it.
 * So the cache can only save time: no answer depends on what it holds.
 *
 * A search pins the entries that it reads, and reads them with no lock. When the cache is over its
 * limit, it frees the unpinned entries and the tables (table_cache.h) that were used longest ago.
 * It is cut into shards by tile, each with its own lock, so that threads seldom wait. */
#ifndef QG_GRAPH_TILE_CACHE_H
#define QG_GRAPH_TILE_CACHE_H

#include "runtime/graph/table_cache.h"

enum { QG_CACHE_SHARDS = 16, QG_CACHE_LABELS = 6 };

/* An entry's arena must have blocks of this size. */
enum { QG_ENTRY_BLOCK = 1024 };

/* Names one state of one tile instance. */
typedef struct qg_tile_key {
    uint32_t address;
    uint32_t world;       /* the world that it belongs to; 0 if any world may share it */
    uint64_t revision;    /* at which the instance was last written */
    uint64_t added_links; /* a hash of the added links that take off in it */
} qg_tile_key;

/* The header of a row, which belongs to an entry. It is in a list of rows that differ in `stamp`.
 */
typedef struct qg_cached_row {
    const struct qg_cached_row *next;
    uint64_t stamp;
} qg_cached_row;

/* The header of an entry. Its maker sets the first three fields. */
struct qg_cache_entry {
    qg_arena memory; /* holds the entry, with this header, and its rows */
    qg_tile_key key;
    uint64_t content; /* a hash of all that the filter and the switches decide in this tile */

    /* A label is a hash of a filter and of the switches that matter to this tile. These are the
     * last few that were found to give this content. */
    uint64_t labels[QG_CACHE_LABELS];
    uint32_t next_label, pin_count;
    uint32_t last_use;             /* by the cache's clock */
    qg_cache_entry *next;          /* in its bucket */
    qg_cache_entry *older, *newer; /* in the list of unpinned entries */
};

typedef struct qg_cache_shard {
    qg_lock lock;
    uint32_t entry_count, bucket_count;
    qg_cache_entry **buckets;
    qg_cache_entry *oldest, *newest;
    uint8_t padding[24]; /* makes a shard as large as a cache line of the processor */
} qg_cache_shard;

struct qg_tile_cache {
    qg_allocator allocator;
    qg_atomic size, limit; /* in units of a few bytes, so that they fit in 32 bits */
    qg_atomic clock;       /* ticks whenever a table is looked for or worked on */
    qg_atomic next_shard;  /* the shards take turns to give up an entry */
    qg_cache_shard shards[QG_CACHE_SHARDS];
    qg_table_cache tables;
};

/* Starts an empty cache, and frees all that one holds. No search may be reading it. */
void qg_tile_cache_init(qg_tile_cache *cache, const qg_allocator *allocator, size_t limit);
void qg_tile_cache_release(qg_tile_cache *cache);

/* Any thread may call the rest. These three set the limit, and return it and what is held, in
 * bytes. */
void qg_tile_cache_set_limit(qg_tile_cache *cache, size_t limit);
size_t qg_tile_cache_limit(qg_tile_cache *cache);
size_t qg_tile_cache_bytes(qg_tile_cache *cache);

/* Returns the bytes of a pinned entry, with its rows. */
size_t qg_tile_cache_bytes_of(qg_tile_cache *cache, const qg_cache_entry *entry);

/* Records that something which the cache holds has changed its size. */
void qg_tile_cache_resize(qg_tile_cache *cache, size_t bytes_before, size_t bytes_after);

/* Frees what is not in use until `extra` more bytes fit within the limit. Returns false if they
 * still do not. */
bool qg_tile_cache_make_room(qg_tile_cache *cache, size_t extra);

/* Returns the label that the caller's filter and switches have for an entry's tile. */
typedef uint64_t qg_label_function(const void *context, const qg_cache_entry *entry);

/* Pins and returns the entry for `key` that bears the caller's label, or returns NULL. */
qg_cache_entry *qg_tile_cache_find(qg_tile_cache *cache, qg_tile_key key,
                                   qg_label_function *label_of, const void *context);

/* Pins and returns the entry for `key` that has this content, and labels it; or returns NULL. */
qg_cache_entry *qg_tile_cache_share(qg_tile_cache *cache, qg_tile_key key, uint64_t content,
                                    qg_label_function *label_of, const void *context);

/* Takes over an entry, and pins it. Returns false, and frees the entry, if memory runs out. */
bool qg_tile_cache_add(qg_tile_cache *cache, qg_cache_entry *entry, uint64_t label);

/* Unpins an entry. The cache may be over its limit until room is next made. */
void qg_tile_cache_unpin(qg_tile_cache *cache, qg_cache_entry *entry);

/* Frees the unpinned entries that belong to one world: those of one tile, or all of them and its
 * tables if `address` is QG_NONE. */
void qg_tile_cache_forget(qg_tile_cache *cache, uint32_t world, uint32_t address);

/* Puts a copy of a row of `size` bytes at the head of a list in a pinned entry, and returns the
 * copy. Returns NULL if the cache is full of what is in use, or if memory runs out, in which case
 * it also sets `*failed`. */
const qg_cached_row *qg_tile_cache_add_row(qg_tile_cache *cache, qg_cache_entry *entry,
                                           qg_atomic_pointer *list, const qg_cached_row *row,
                                           size_t size, bool *failed);

#endif
