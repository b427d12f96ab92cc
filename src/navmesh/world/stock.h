/* stock.h: the tiles of a file that is open for streaming. A tile is read when the first world
 * takes it, shared by all that do, and freed when the last gives it back. Any threads may call
 * these at once. */
#ifndef QG_STOCK_H
#define QG_STOCK_H

#include "base/lock.h"
#include "navmesh/format/archive.h"
#include "navmesh/mesh.h"

typedef struct qg_stocked {
    qg_tile *tile; /* NULL while it has no users */
    size_t users;
} qg_stocked;

struct qg_stock {
    qg_archive archive;
    qg_source file;    /* if the stock opened it; or else zeros */
    qg_lock reading;   /* the source */
    qg_lock counting;  /* `tiles` */
    qg_stocked *tiles; /* by entry */
};

/* A copy of an entry's tile for the caller alone. Fails as qg_archive_tile() does. */
qg_status qg_stock_read(qg_stock *stock, uint32_t entry, qg_arena *scratch, qg_tile **out,
                        qg_error *err);

/* The shared copy, which lasts until it is given back. */
qg_status qg_stock_take(qg_stock *stock, uint32_t entry, qg_arena *scratch, const qg_tile **out,
                        qg_error *err);
void qg_stock_give_back(qg_stock *stock, uint32_t entry);

#endif
