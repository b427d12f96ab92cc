/* tile_store.c: implements tile_store.h. No lock is held while a tile is decoded, so threads
 * decode in parallel. If two read the same tile at once, the first to finish supplies the shared
 * copy. */
#include "runtime/world/tile_store.h"

qg_status qg_tile_store_read(qg_tile_store *store, uint32_t entry, qg_arena *scratch, qg_tile **out,
                             qg_error *err) {
    const qg_archive *archive = &store->archive;
    const qg_arena_mark mark = qg_arena_get_mark(scratch);
    qg_bytes bytes;
    *out = NULL;
    /* The source need not be thread-safe, so only one thread at a time reads from it. */
    qg_lock_acquire(&store->read_lock);
    qg_status status = qg_archive_fetch(archive, &archive->entries[entry], scratch, &bytes, err);
    qg_lock_release(&store->read_lock);
    if (status == QG_OK)
        status = qg_archive_decode(archive, &archive->entries[entry], bytes, scratch, out, err);
    qg_arena_rewind(scratch, mark);
    return status;
}

/* Adds a reference to the shared copy and returns it. If there is none, `candidate` becomes the
 * shared copy; if that is NULL too, this returns NULL and adds no reference. */
static qg_tile *add_reference(qg_tile_store *store, uint32_t entry, qg_tile *candidate) {
    qg_stored_tile *stored = &store->tiles[entry];
    qg_lock_acquire(&store->tiles_lock);
    if (!stored->tile) stored->tile = candidate;
    qg_tile *tile = stored->tile;
    stored->reference_count += tile != NULL;
    qg_lock_release(&store->tiles_lock);
    return tile;
}

qg_status qg_tile_store_acquire(qg_tile_store *store, uint32_t entry, qg_arena *scratch,
                                const qg_tile **out, qg_error *err) {
    *out = add_reference(store, entry, NULL);
    if (*out) return QG_OK;
    qg_tile *read;
    const qg_status status = qg_tile_store_read(store, entry, scratch, &read, err);
    if (status != QG_OK) return status;
    *out = add_reference(store, entry, read);
    if (*out != read) qg_tile_destroy(read); /* another thread was quicker */
    return QG_OK;
}

void qg_tile_store_release(qg_tile_store *store, uint32_t entry) {
    qg_stored_tile *stored = &store->tiles[entry];
    qg_lock_acquire(&store->tiles_lock);
    qg_tile *unused = --stored->reference_count == 0 ? stored->tile : NULL;
    if (unused) stored->tile = NULL;
    qg_lock_release(&store->tiles_lock);
    qg_tile_destroy(unused);
}
