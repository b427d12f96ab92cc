/* table_cache.h: the part of a mesh's cache (tile_cache.h) that holds tables over a whole world,
 * one for each of a few pairs of a world and a filter. They are the landmark tables of
 * runtime/path/landmarks.h.
 *
 * A table is built a little at a time, by any thread that claims its slot. Once it is ready it
 * never changes, and any number of searches may read it. */
#ifndef QG_GRAPH_TABLE_CACHE_H
#define QG_GRAPH_TABLE_CACHE_H

#include "base/arena.h"
#include "base/lock.h"

enum { QG_TABLE_SLOTS = 16 };

typedef struct qg_tile_cache qg_tile_cache;

/* The header of a table. */
typedef struct qg_cached_table {
    qg_arena memory;  /* holds the table, with this header */
    uint32_t readers; /* its slot counts as one */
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
    uint64_t demand;          /* the steps of the searches that have had to do without it, */
    uint64_t demand_revision; /* all in this revision */
    uint32_t next_page;       /* the rows of the tiles before this page of ids have been computed */
    size_t bytes_needed;      /* for those tiles, their rows and their part of the table */
} qg_table_progress;

typedef struct qg_table_slot {
    qg_table_key key;
    uint64_t last_use; /* 0 if the slot is free */
    bool is_claimed;
    qg_table_progress progress;
} qg_table_slot;

typedef struct qg_table_cache {
    qg_lock lock;
    uint64_t clock;
    size_t bytes, limit; /* the second is that of the whole cache */
    qg_table_slot slots[QG_TABLE_SLOTS];
} qg_table_cache;

/* Returns the table for a key if it is ready and of this revision, and otherwise NULL. The caller
 * must give it back with the second function. */
qg_cached_table *qg_table_find(qg_tile_cache *cache, qg_table_key key, uint64_t revision);
void qg_table_give_back(qg_tile_cache *cache, qg_cached_table *table);

/* Claims the slot for a key, and sets `*limit` to the cache's. Returns NULL if another thread has
 * it. The caller works on a copy of the slot's progress, and stores that with the second function,
 * which takes over a new table and frees the one that it replaces. */
qg_table_slot *qg_table_claim(qg_tile_cache *cache, qg_table_key key, size_t *limit);
void qg_table_store(qg_tile_cache *cache, qg_table_slot *slot, qg_table_progress progress);

/* These do the tables' part of qg_tile_cache_set_limit() and qg_tile_cache_forget(). */
void qg_table_set_limit(qg_tile_cache *cache, size_t limit);
void qg_table_forget(qg_tile_cache *cache, uint32_t world);

#endif
