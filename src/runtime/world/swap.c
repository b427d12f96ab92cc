/* swap.c: implements swap.h. The replacements are merged into the world's sorted list of tile
 * overrides (world.h), and then those that are loaded are placed in the map again. */
#include "runtime/world/swap.h"

#include "base/error.h"
#include "runtime/mesh/tile_compare.h"
#include "runtime/world/edit.h"
#include "runtime/world/tile_store.h"

#include <string.h>

qg_status qg_snapshot_fetch(const qg_snapshot *world, int32_t x, int32_t z, bool as_baked,
                            qg_arena *scratch, qg_fetched_tile *out, qg_error *err) {
    const qg_mesh *mesh = world->mesh;
    const qg_tile_override *override = qg_tile_override_at(world, qg_address_of(x, z));
    const bool is_replaced = override && override->tile;
    const uint32_t tile_index = qg_mesh_tile_index(mesh, qg_address_of(x, z));
    *out = (qg_fetched_tile){.mask = override && !as_baked ? override->mask : NULL};
    out->is_replaced = is_replaced && !as_baked;
    if (out->is_replaced) out->tile = *override->tile;
    if (out->tile || tile_index == QG_NONE) return QG_OK;
    if (!out->mask) out->mask = qg_mesh_tile_mask(mesh, tile_index).bytes;
    /* Use the baked tile if it is in memory. A streamed mesh has it only through the world's
     * map, and only if it is loaded and not replaced. */
    const qg_tile_instance *instance =
        qg_map_instance_at(mesh->store ? world->map : &mesh->map, x, z);
    if (instance && !(mesh->store && is_replaced)) {
        out->tile = instance->tile;
        return QG_OK;
    }
    const qg_status status = qg_tile_store_read(mesh->store, tile_index, scratch, &out->owned, err);
    out->tile = out->owned;
    return status;
}

static void destroy_tile(void *block) {
    qg_tile_destroy(*(qg_tile **)block);
}

typedef struct swap_state {
    qg_edit edit;
    QG_LIST(qg_tile_override) overrides; /* the next snapshot's, in scratch memory */
    QG_LIST(qg_load_change) changes;
    QG_LIST(qg_cow_block *) adopted; /* the blocks that will own new tiles, if the swap succeeds */
    QG_LIST(qg_tile *) redundant;    /* new tiles that equal the old ones */
} swap_state;

/* Returns the block that holds the tile after replacement `r`, or NULL if the mesh's tile
 * applies. */
static qg_tile **choose_tile(swap_state *s, const qg_tile_replacement *r,
                             const qg_tile_override *old) {
    qg_edit *edit = &s->edit;
    qg_tile **tile_block = old ? old->tile : NULL;
    if (r->kind == QG_MASK_ONLY) return tile_block;
    const qg_tile_instance *instance = qg_map_instance_at(edit->before->map, r->x, r->z);
    /* Keep the old tile if the new one is identical, so that its handles stay valid. */
    if (r->kind == QG_NEW_TILE && instance && qg_same_tile(instance->tile, r->tile)) {
        (void)QG_APPEND(&edit->scratch, &s->redundant, r->tile);
        return tile_block;
    }
    qg_cow_retire(&edit->transaction, tile_block);
    if (r->kind == QG_AS_BAKED) return NULL;
    tile_block = qg_cow_copy(&edit->transaction, &r->tile, sizeof(qg_tile *));
    if (tile_block) (void)QG_APPEND(&edit->scratch, &s->adopted, qg_cow_block_of(tile_block));
    return tile_block;
}

/* Lists the override and the tile change that one replacement needs. */
static void replace(swap_state *s, const qg_tile_replacement *r) {
    qg_edit *edit = &s->edit;
    const qg_mesh *mesh = edit->next.mesh;
    const uint32_t address = qg_address_of(r->x, r->z),
                   tile_index = qg_mesh_tile_index(mesh, address);
    const qg_tile_override *old = qg_tile_override_at(edit->before, address);
    const qg_bytes baked =
        tile_index == QG_NONE ? (qg_bytes){0} : qg_mesh_tile_mask(mesh, tile_index);
    qg_tile_override made = {.address = address, .tile = choose_tile(s, r, old)};
    if (old) qg_cow_retire(&edit->transaction, old->mask);
    /* No override is needed if both the tile and its mask are as baked. */
    if (made.tile || (r->mask && baked.size > 0 && memcmp(r->mask, baked.bytes, baked.size) != 0)) {
        made.mask = qg_cow_copy(&edit->transaction, r->mask,
                                made.tile ? (*made.tile)->piece_count : baked.size);
        (void)QG_APPEND(&edit->scratch, &s->overrides, made);
    }
    /* The map changes now only if this tile is loaded, as it always is where the mesh has none. */
    if (tile_index == QG_NONE || qg_map_instance_at(edit->before->map, r->x, r->z))
        (void)QG_APPEND(&edit->scratch, &s->changes, (qg_load_change){address, true});
}

/* Copies the old overrides from index `*next` up to `address`, and skips any at that address. */
static void keep_overrides(swap_state *s, uint32_t *next, uint32_t address) {
    const qg_snapshot *before = s->edit.before;
    for (; *next < before->overrides.count; ++*next) {
        const qg_tile_override old = before->overrides.items[*next];
        if (old.address > address) return;
        if (old.address < address) (void)QG_APPEND(&s->edit.scratch, &s->overrides, old);
    }
}

static qg_status swap(swap_state *s, const qg_tile_replacement *replacements, uint32_t count,
                      qg_bytes optional_sections, qg_error *err) {
    qg_edit *edit = &s->edit;
    qg_snapshot *next = &edit->next;
    /* Sort the replacements by address, and merge them with the old overrides. */
    uint64_t *keys = QG_NEW(&edit->scratch, uint64_t, count);
    for (uint32_t i = 0; keys && i < count; i++)
        keys[i] = qg_key(qg_address_of(replacements[i].x, replacements[i].z), i);
    if (!keys || !qg_sort(keys, count, &edit->scratch)) return QG_OUT_OF_MEMORY(err);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        keep_overrides(s, &kept, qg_key_rank(keys[i]));
        replace(s, &replacements[qg_key_index(keys[i])]);
    }
    keep_overrides(s, &kept, QG_NONE);
    /* Store the merged list and the optional sections as new blocks. */
    qg_cow_retire(&edit->transaction, next->overrides.items);
    next->overrides.count = s->overrides.count;
    next->overrides.items = qg_cow_copy(&edit->transaction, s->overrides.items,
                                        s->overrides.count * sizeof(qg_tile_override));
    qg_cow_retire(&edit->transaction, next->optional_sections_block);
    next->optional_sections_block =
        qg_cow_copy(&edit->transaction, optional_sections.bytes, optional_sections.size);
    next->optional_sections = (qg_bytes){next->optional_sections_block, optional_sections.size};
    next->swap_count++;
    return qg_edit_tiles(edit, s->changes.items, s->changes.count, err);
}

qg_status qg_world_swap(qg_world *world, uint64_t swap_count,
                        const qg_tile_replacement *replacements, uint32_t count,
                        qg_bytes optional_sections, const qg_swap_extra *extra, qg_error *err) {
    swap_state s = {0};
    qg_edit_begin(&s.edit, world);
    qg_status status = swap_count == s.edit.before->swap_count
                           ? swap(&s, replacements, count, optional_sections, err)
                           : QG_FAIL(err, QG_ERR_STALE,
                                     "another change was committed since this one was prepared");
    if (status == QG_OK && extra && !s.edit.scratch.failed) extra->apply(&s.edit, extra->context);
    /* Take ownership of the caller's tiles only now, when nothing more can fail. */
    if (status == QG_OK && qg_edit_publish(&s.edit)) {
        for (uint32_t i = 0; i < s.adopted.count; i++)
            s.adopted.items[i]->destructor = destroy_tile;
        for (uint32_t i = 0; i < s.redundant.count; i++) qg_tile_destroy(s.redundant.items[i]);
    }
    return qg_edit_end(&s.edit, status, err);
}
