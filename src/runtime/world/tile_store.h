/* tile_store.h: the tiles of a file that is open for streaming. A tile is read when the first world
 * takes it, shared by all that do, and freed when the last gives it back. Any threads may call
 * these at once. */
#ifndef QG_WORLD_TILE_STORE_H
#define QG_WORLD_TILE_STORE_H

#include "base/lock.h"
#include "runtime/format/archive.h"
#include "runtime/world/mesh.h"

typedef struct qg_stored_tile {
    qg_tile *tile; /* NULL while it has no users */
    size_t users;
} qg_stored_tile;

struct qg_tile_store {
    qg_archive archive;
    qg_source file;        /* if the tile store opened it; or else zeros */
    qg_lock reading;       /* the source */
    qg_lock counting;      /* `tiles` */
    qg_stored_tile *tiles; /* by entry */
};

/* A copy of an entry's tile for the caller alone. Fails as qg_archive_tile() does. */
qg_status qg_store_read(qg_tile_store *store, uint32_t entry, qg_arena *scratch, qg_tile **out,
                        qg_error *err);

/* The shared copy, which lasts until it is given back. */
qg_status qg_store_take(qg_tile_store *store, uint32_t entry, qg_arena *scratch,
                        const qg_tile **out, qg_error *err);
void qg_store_give_back(qg_tile_store *store, uint32_t entry);

#endif
