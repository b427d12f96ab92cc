#include "runtime/world/tile_store.h"

qg_status qg_store_read(qg_tile_store *store, uint32_t entry, qg_arena *scratch, qg_tile **out,
                        qg_error *err) {
    const qg_archive *archive = &store->archive;
    const qg_arena_mark mark = qg_arena_here(scratch);
    qg_bytes bytes;
    *out = NULL;
    qg_lock_take(&store->reading);
    qg_status status = qg_archive_fetch(archive, &archive->entries[entry], scratch, &bytes, err);
    qg_lock_drop(&store->reading);
    if (status == QG_OK)
        status = qg_archive_decode(archive, &archive->entries[entry], bytes, scratch, out, err);
    qg_arena_rewind(scratch, mark);
    return status;
}

/* Adds a user to the shared copy and returns it, or NULL if there is none. `offer`, which may be
 * NULL, becomes that copy if it is the first. */
static qg_tile *share(qg_tile_store *store, uint32_t entry, qg_tile *offer) {
    qg_stored_tile *stocked = &store->tiles[entry];
    qg_lock_take(&store->counting);
    if (!stocked->tile) stocked->tile = offer;
    qg_tile *tile = stocked->tile;
    stocked->users += tile != NULL;
    qg_lock_drop(&store->counting);
    return tile;
}

qg_status qg_store_take(qg_tile_store *store, uint32_t entry, qg_arena *scratch,
                        const qg_tile **out, qg_error *err) {
    *out = share(store, entry, NULL);
    if (*out) return QG_OK;
    qg_tile *read;
    const qg_status status = qg_store_read(store, entry, scratch, &read, err);
    if (status != QG_OK) return status;
    *out = share(store, entry, read);
    if (*out != read) qg_tile_destroy(read); /* another thread was quicker */
    return QG_OK;
}

void qg_store_give_back(qg_tile_store *store, uint32_t entry) {
    qg_stored_tile *stocked = &store->tiles[entry];
    qg_lock_take(&store->counting);
    qg_tile *unused = --stocked->users == 0 ? stocked->tile : NULL;
    if (unused) stocked->tile = NULL;
    qg_lock_drop(&store->counting);
    qg_tile_destroy(unused);
}
