/* tile_placement.c: puts tiles into a world's map and takes them out, for loading, unloading and
 * swapping alike. An address gets the world's override if there is one, and otherwise the mesh's
 * tile, which for a streamed mesh is acquired from the tile store. */
#include "runtime/world/edit.h"

#include "base/error.h"
#include "runtime/world/tile_store.h"

/* A block that holds one reference to a tile of the tile store, and releases it when it is
 * freed. The tile therefore stays in memory for as long as any snapshot uses it. */
typedef struct tile_reference {
    qg_tile_store *store;
    uint32_t entry;
} tile_reference;

static void release_tile(void *block) {
    const tile_reference *reference = block;
    qg_tile_store_release(reference->store, reference->entry);
}

const qg_tile_override *qg_tile_override_at(const qg_snapshot *world, uint32_t address) {
    for (uint32_t low = 0, high = world->overrides.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        const qg_tile_override *override = &world->overrides.items[middle];
        if (override->address == address) return override;
        if (override->address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static qg_status acquire_tile(qg_edit *edit, uint32_t entry, qg_placement *out, qg_error *err) {
    qg_tile_store *store = edit->next.mesh->store;
    tile_reference *reference = out->tile_reference =
        qg_cow_make(&edit->transaction, sizeof *reference);
    if (!reference) return QG_OUT_OF_MEMORY(err);
    *reference = (tile_reference){store, entry};
    const qg_status status = qg_tile_store_acquire(store, entry, &edit->scratch, &out->tile, err);
    /* Set the destructor only once there is a reference to release. */
    if (status == QG_OK) qg_cow_block_of(reference)->destructor = release_tile;
    return status;
}

/* Finds the tile and mask for `out->address`. The tile stays NULL if there is none. */
static qg_status find_tile(qg_edit *edit, qg_placement *out, qg_error *err) {
    const qg_mesh *mesh = edit->next.mesh;
    const qg_tile_override *override = qg_tile_override_at(&edit->next, out->address);
    const uint32_t tile_index = qg_mesh_tile_index(mesh, out->address);
    if (override) out->mask = override->mask;
    if (override && override->tile) out->tile = *override->tile;
    if (out->tile || tile_index == QG_NONE) return QG_OK;
    if (!out->mask) out->mask = qg_mesh_tile_mask(mesh, tile_index).bytes;
    if (mesh->store) return acquire_tile(edit, tile_index, out, err);
    out->tile = mesh->tiles[tile_index];
    return QG_OK;
}

qg_status qg_edit_tiles(qg_edit *edit, const qg_load_change *changes, uint32_t count,
                        qg_error *err) {
    qg_snapshot *next = &edit->next;
    qg_placement *placements = QG_ZEROS(&edit->scratch, qg_placement, count);
    if (edit->scratch.failed) return QG_OUT_OF_MEMORY(err);
    /* Find each tile, and keep count of how many of the mesh's tiles are not loaded. */
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t address = placements[i].address = changes[i].address;
        const qg_status status =
            changes[i].is_loaded ? find_tile(edit, &placements[i], err) : QG_OK;
        if (status != QG_OK) return status;
        if (qg_mesh_tile_index(next->mesh, address) == QG_NONE) continue;
        next->unloaded_count += qg_map_instance_by_address(next->map, address) != NULL;
        next->unloaded_count -= changes[i].is_loaded;
    }
    /* Update the map first, and then what depends on it: the connectivity and the added links. */
    qg_map_edit map_edit = {.transaction = &edit->transaction,
                            .before = edit->before->map,
                            .map = &edit->map,
                            .link_serial = next->link_serial};
    if (!qg_map_edit_place(&map_edit, placements, count)) return QG_OUT_OF_MEMORY(err);
    if (map_edit.changed_addresses.count == 0) return QG_OK;
    if (!qg_connectivity_update(&edit->connectivity, &map_edit)) return QG_OUT_OF_MEMORY(err);
    for (uint32_t i = 0; i < map_edit.changed_addresses.count; i++)
        qg_tile_cache_forget(next->mesh->cache, qg_cache_owner(edit->world),
                             map_edit.changed_addresses.items[i]);
    next->link_serial = map_edit.link_serial;
    qg_rejoin_added_links(edit, &map_edit);
    return QG_OK;
}
