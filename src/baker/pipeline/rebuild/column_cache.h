/* column_cache.h: keeps solid columns (baker/link/solid_columns.h) from one change to the next.
 * Changes tend to come close together, as when a crate is pushed along, and each needs the columns
 * of a dozen tiles around it that it does not alter.
 *
 * An entry is found by a hash of all that its columns were made from. So it serves any world of the
 * mesh, and no change has to invalidate it. When the cache is full, the entry that was used longest
 * ago is dropped. */
#ifndef QG_REBUILD_COLUMN_CACHE_H
#define QG_REBUILD_COLUMN_CACHE_H

#include "baker/link/solid_columns.h"

enum { QG_COLUMN_CACHE_TILES = 32, QG_COLUMN_CACHE_BYTES = 8 << 20 };

typedef struct qg_cached_columns {
    uint64_t key;
    qg_bounds cells; /* of the world; the tile's columns are made at least in these */
    qg_solid_columns columns;
} qg_cached_columns;

/* Start it as {0}. One thread at a time may use it. */
typedef struct qg_column_cache {
    qg_cached_columns entries[QG_COLUMN_CACHE_TILES]; /* the least recently used first */
    uint32_t count;
    uint64_t bytes;
} qg_column_cache;

/* Moves the entry that has `key` out of the cache, and returns false if there is none. The caller
 * then owns its memory. */
bool qg_column_cache_take(qg_column_cache *cache, uint64_t key, qg_cached_columns *out);

/* Moves an entry into the cache, which then owns its memory. Its key must not be there already. */
void qg_column_cache_put(qg_column_cache *cache, const qg_cached_columns *entry);

/* Frees every entry. */
void qg_column_cache_release(qg_column_cache *cache);

#endif
