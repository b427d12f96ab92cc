/* tile_store.h: a reference-counted cache of the tiles of a file that is open for streaming. A
 * tile is read when the first world acquires it, is shared by all that do, and is freed when the
 * last releases it. Any number of threads may call these functions at once. */
#ifndef QG_WORLD_TILE_STORE_H
#define QG_WORLD_TILE_STORE_H

#include "base/lock.h"
#include "runtime/format/archive.h"
#include "runtime/world/mesh.h"

typedef struct qg_stored_tile {
    qg_tile *tile; /* NULL while there are no references */
    size_t reference_count;
} qg_stored_tile;

struct qg_tile_store {
    qg_archive archive;
    qg_source file;        /* the file, if the store opened it by its path */
    qg_lock read_lock;     /* guards the archive's source */
    qg_lock tiles_lock;    /* guards `tiles` */
    qg_stored_tile *tiles; /* by entry of the archive's index */
};

/* Reads a private copy of a tile, which the caller destroys. Fails as qg_archive_tile() does. */
qg_status qg_tile_store_read(qg_tile_store *store, uint32_t entry, qg_arena *scratch, qg_tile **out,
                             qg_error *err);

/* Gets the shared copy of a tile, reading it if need be. On QG_OK it stays valid until a
 * matching call of qg_tile_store_release(). */
qg_status qg_tile_store_acquire(qg_tile_store *store, uint32_t entry, qg_arena *scratch,
                                const qg_tile **out, qg_error *err);
void qg_tile_store_release(qg_tile_store *store, uint32_t entry);

#endif
