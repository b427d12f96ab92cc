/* tile_placement.c: what loads, unloads and swaps have in common. A place holds the world's
 * stand-in if it has one, and else the mesh's tile, which a streamed mesh leases from its tile
 * store. */
#include "runtime/world/edit.h"

#include "base/error.h"
#include "runtime/world/tile_store.h"

typedef struct lease {
    qg_tile_store *store;
    uint32_t entry;
} lease;

static void end_lease(void *part) {
    const lease *held = part;
    qg_store_give_back(held->store, held->entry);
}

const qg_tile_override *qg_tile_override_at(const qg_snapshot *world, uint32_t address) {
    for (uint32_t low = 0, high = world->overrides.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        const qg_tile_override *stand_in = &world->overrides.items[middle];
        if (stand_in->address == address) return stand_in;
        if (stand_in->address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static qg_status lease_tile(qg_edit *edit, uint32_t entry, qg_placement *out, qg_error *err) {
    qg_tile_store *store = edit->next.mesh->store;
    lease *held = out->lease = qg_cow_make(&edit->journal, sizeof *held);
    if (!held) return QG_OUT_OF_MEMORY(err);
    *held = (lease){store, entry};
    const qg_status status = qg_store_take(store, entry, &edit->scratch, &out->tile, err);
    if (status == QG_OK) qg_cow_block_of(held)->finish = end_lease;
    return status;
}

static qg_status find_tile(qg_edit *edit, qg_placement *out, qg_error *err) {
    const qg_mesh *mesh = edit->next.mesh;
    const qg_tile_override *stand_in = qg_tile_override_at(&edit->next, out->address);
    const uint32_t place = qg_mesh_place_at(mesh, out->address);
    if (stand_in) out->mask = stand_in->mask;
    if (stand_in && stand_in->tile) out->tile = *stand_in->tile;
    if (out->tile || place == QG_NONE) return QG_OK;
    if (!out->mask) out->mask = qg_mesh_mask(mesh, place).bytes;
    if (mesh->store) return lease_tile(edit, place, out, err);
    out->tile = mesh->tiles[place];
    return QG_OK;
}

qg_status qg_edit_places(qg_edit *edit, const qg_demand *demands, uint32_t count, qg_error *err) {
    qg_snapshot *next = &edit->next;
    qg_placement *placements = QG_ZEROS(&edit->scratch, qg_placement, count);
    if (edit->scratch.failed) return QG_OUT_OF_MEMORY(err);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t address = placements[i].address = demands[i].address;
        const qg_status status =
            demands[i].is_wanted ? find_tile(edit, &placements[i], err) : QG_OK;
        if (status != QG_OK) return status;
        if (qg_mesh_place_at(next->mesh, address) == QG_NONE) continue;
        next->unloaded += qg_map_instance_by_address(next->map, address) != NULL;
        next->unloaded -= demands[i].is_wanted;
    }
    qg_map_edit draft = {.journal = &edit->journal,
                         .before = edit->before->map,
                         .map = &edit->map,
                         .link_serial = next->link_serial};
    if (!qg_map_edit_place(&draft, placements, count)) return QG_OUT_OF_MEMORY(err);
    if (draft.touched.count == 0) return QG_OK;
    if (!qg_connectivity_update(&edit->connectivity, &draft)) return QG_OUT_OF_MEMORY(err);
    next->link_serial = draft.link_serial;
    qg_rejoin_added_links(edit, &draft);
    return QG_OK;
}
