#include "navmesh/world/stock.h"

qg_status qg_stock_read(qg_stock *stock, uint32_t entry, qg_arena *scratch, qg_tile **out,
                        qg_error *err) {
    const qg_archive *archive = &stock->archive;
    const qg_arena_mark mark = qg_arena_here(scratch);
    qg_bytes bytes;
    *out = NULL;
    qg_lock_take(&stock->reading);
    qg_status status = qg_archive_fetch(archive, &archive->entries[entry], scratch, &bytes, err);
    qg_lock_drop(&stock->reading);
    if (status == QG_OK)
        status = qg_archive_decode(archive, &archive->entries[entry], bytes, scratch, out, err);
    qg_arena_rewind(scratch, mark);
    return status;
}

/* Adds a user to the shared copy and returns it, or NULL if there is none. `offer`, which may be
 * NULL, becomes that copy if it is the first. */
static qg_tile *share(qg_stock *stock, uint32_t entry, qg_tile *offer) {
    qg_stocked *stocked = &stock->tiles[entry];
    qg_lock_take(&stock->counting);
    if (!stocked->tile) stocked->tile = offer;
    qg_tile *tile = stocked->tile;
    stocked->users += tile != NULL;
    qg_lock_drop(&stock->counting);
    return tile;
}

qg_status qg_stock_take(qg_stock *stock, uint32_t entry, qg_arena *scratch, const qg_tile **out,
                        qg_error *err) {
    *out = share(stock, entry, NULL);
    if (*out) return QG_OK;
    qg_tile *read;
    const qg_status status = qg_stock_read(stock, entry, scratch, &read, err);
    if (status != QG_OK) return status;
    *out = share(stock, entry, read);
    if (*out != read) qg_tile_destroy(read); /* another thread was quicker */
    return QG_OK;
}

void qg_stock_give_back(qg_stock *stock, uint32_t entry) {
    qg_stocked *stocked = &stock->tiles[entry];
    qg_lock_take(&stock->counting);
    qg_tile *unused = --stocked->users == 0 ? stocked->tile : NULL;
    if (unused) stocked->tile = NULL;
    qg_lock_drop(&stock->counting);
    qg_tile_destroy(unused);
}
