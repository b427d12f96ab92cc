/* table_cache.h: the part of a mesh's cache (tile_cache.h) that holds tables over a whole world,
 * one for each of a few pairs of a world and a filter. They are the landmark tables of
 * runtime/path/landmarks.h.
 *
 * A table is built a little at a time, by any thread that claims its slot. While it is ready it
 * does not change, and any number of searches may read it. It pins the entry of every tile of its
 * world, so those searches need not look any up. */
#ifndef QG_GRAPH_TABLE_CACHE_H
#define QG_GRAPH_TABLE_CACHE_H

#include "base/arena.h"
#include "base/lock.h"

enum { QG_TABLE_SLOTS = 16 };

typedef struct qg_tile_cache qg_tile_cache;
typedef struct qg_cache_entry qg_cache_entry;

/* The header of a table. */
typedef struct qg_cached_table {
    qg_arena memory;          /* holds the table, with this header */
    size_t counted_bytes;     /* of those, as the cache last counted them */
    uint32_t readers;         /* its slot counts as one */
    uint32_t page_count;      /* of polygon ids */
    qg_cache_entry **entries; /* by the page of a tile's first id; NULL at any other page */
} qg_cached_table;

typedef struct qg_table_key {
    uint32_t world;  /* 0 for every world that has never been edited */
    uint64_t filter; /* a hash */
} qg_table_key;

/* How far the work on one table has come. */
typedef struct qg_table_progress {
    qg_cached_table *table; /* or NULL */
    uint64_t revision;      /* of the world that the table describes */
    bool is_ready;
    bool starts_afresh;       /* the world has changed too much for another table to be of use */
    uint64_t demand;          /* the work of the searches that have had to do without it, */
    uint64_t demand_revision; /* all in this revision */
    uint32_t next_page;       /* the rows of the tiles before this page of ids have been computed */
    size_t bytes_needed;      /* for those tiles, their rows and their part of the table */
} qg_table_progress;

typedef struct qg_table_slot {
    qg_table_key key;
    uint32_t last_use; /* by the cache's clock */
    bool is_used, is_claimed;
    qg_table_progress progress;
} qg_table_slot;

typedef struct qg_table_cache {
    qg_lock lock;
    qg_table_slot slots[QG_TABLE_SLOTS];
} qg_table_cache;

/* Returns the table for a key if it is ready and of this revision, and otherwise NULL. The caller
 * must give it back with the second function. */
qg_cached_table *qg_table_find(qg_tile_cache *cache, qg_table_key key, uint64_t revision);
void qg_table_give_back(qg_tile_cache *cache, qg_cached_table *table);

/* Claims the slot for a key. Returns NULL if another thread has it. The caller works on a copy of
 * the slot's progress, and stores that with the second function, which takes over a new table and
 * frees the one that it replaces. */
qg_table_slot *qg_table_claim(qg_tile_cache *cache, qg_table_key key);
void qg_table_store(qg_tile_cache *cache, qg_table_slot *slot, qg_table_progress progress);

/* Marks the table of a claimed slot as not ready, so that it can be changed. Returns false, and
 * leaves it as it is, if a search is reading it. */
bool qg_table_withdraw(qg_tile_cache *cache, qg_table_slot *slot);

/* Unpins the entries of a table that no slot holds, and frees it. */
void qg_table_free(qg_tile_cache *cache, qg_cached_table *table);

/* Frees the table that has been unused for longest, if that is for more than `age` ticks of the
 * cache's clock. Returns false if there is none. */
bool qg_table_evict(qg_tile_cache *cache, int64_t age);

/* Forgets the tables of one world. If `world` is QG_NONE, it forgets instead how far all those that
 * are not laid out yet have come. */
void qg_table_forget(qg_tile_cache *cache, uint32_t world);

#endif
