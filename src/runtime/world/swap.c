/* swap.c: replacements become stand-ins (world.h), and then those of their places that are loaded
 * are filled again. */
#include "runtime/world/swap.h"

#include "base/error.h"
#include "runtime/mesh/tile_compare.h"
#include "runtime/world/edit.h"
#include "runtime/world/tile_store.h"

#include <string.h>

qg_status qg_snapshot_fetch(const qg_snapshot *world, int32_t x, int32_t z, bool as_baked,
                            qg_arena *scratch, qg_fetched *out, qg_error *err) {
    const qg_mesh *mesh = world->mesh;
    const qg_tile_override *stand_in = qg_tile_override_at(world, qg_address_of(x, z));
    const bool is_replaced = stand_in && stand_in->tile;
    const uint32_t place = qg_mesh_place_at(mesh, qg_address_of(x, z));
    *out = (qg_fetched){.mask = stand_in && !as_baked ? stand_in->mask : NULL};
    out->is_replaced = is_replaced && !as_baked;
    if (out->is_replaced) out->tile = *stand_in->tile;
    if (out->tile || place == QG_NONE) return QG_OK;
    if (!out->mask) out->mask = qg_mesh_mask(mesh, place).bytes;
    const qg_tile_instance *instance =
        qg_map_instance_at(mesh->store ? world->map : &mesh->map, x, z);
    if (instance && !(mesh->store && is_replaced)) {
        out->tile = instance->tile;
        return QG_OK;
    }
    const qg_status status = qg_store_read(mesh->store, place, scratch, &out->owned, err);
    out->tile = out->owned;
    return status;
}

static void destroy_tile(void *part) {
    qg_tile_destroy(*(qg_tile **)part);
}

typedef struct swapper {
    qg_edit edit;
    QG_LIST(qg_tile_override) overrides; /* the next snapshot's, in scratch */
    QG_LIST(qg_demand) demands;
    QG_LIST(qg_cow_block *) adopted; /* the parts that will own new tiles, if all goes well */
    QG_LIST(qg_tile *) needless;     /* new tiles that are the same as the old */
} swapper;

/* The part that holds a place's tile after its replacement, or NULL if that is the mesh's. */
static qg_tile **choose_tile(swapper *s, const qg_replacement *r, const qg_tile_override *old) {
    qg_edit *edit = &s->edit;
    qg_tile **held = old ? old->tile : NULL;
    if (r->kind == QG_MASK_ONLY) return held;
    const qg_tile_instance *instance = qg_map_instance_at(edit->before->map, r->x, r->z);
    if (r->kind == QG_NEW_TILE && instance && qg_same_tile(instance->tile, r->tile)) {
        (void)QG_APPEND(&edit->scratch, &s->needless, r->tile);
        return held;
    }
    qg_cow_retire(&edit->journal, held);
    if (r->kind == QG_AS_BAKED) return NULL;
    held = qg_cow_copy(&edit->journal, &r->tile, sizeof(qg_tile *));
    if (held) (void)QG_APPEND(&edit->scratch, &s->adopted, qg_cow_block_of(held));
    return held;
}

static void replace(swapper *s, const qg_replacement *r) {
    qg_edit *edit = &s->edit;
    const qg_mesh *mesh = edit->next.mesh;
    const uint32_t address = qg_address_of(r->x, r->z), place = qg_mesh_place_at(mesh, address);
    const qg_tile_override *old = qg_tile_override_at(edit->before, address);
    const qg_bytes baked = place == QG_NONE ? (qg_bytes){0} : qg_mesh_mask(mesh, place);
    qg_tile_override made = {.address = address, .tile = choose_tile(s, r, old)};
    if (old) qg_cow_retire(&edit->journal, old->mask);
    if (made.tile || (r->mask && baked.size > 0 && memcmp(r->mask, baked.bytes, baked.size) != 0)) {
        made.mask = qg_cow_copy(&edit->journal, r->mask,
                                made.tile ? (*made.tile)->piece_count : baked.size);
        (void)QG_APPEND(&edit->scratch, &s->overrides, made);
    }
    if (place == QG_NONE || qg_map_instance_at(edit->before->map, r->x, r->z))
        (void)QG_APPEND(&edit->scratch, &s->demands, (qg_demand){address, true});
}

/* Keeps the old stand-ins from `*next` on that come before `address`, and passes any at it. */
static void keep_stand_ins(swapper *s, uint32_t *next, uint32_t address) {
    const qg_snapshot *before = s->edit.before;
    for (; *next < before->overrides.count; ++*next) {
        const qg_tile_override old = before->overrides.items[*next];
        if (old.address > address) return;
        if (old.address < address) (void)QG_APPEND(&s->edit.scratch, &s->overrides, old);
    }
}

static qg_status swap(swapper *s, const qg_replacement *replacements, uint32_t count,
                      qg_bytes optional_sections, qg_error *err) {
    qg_edit *edit = &s->edit;
    qg_snapshot *next = &edit->next;
    uint64_t *keys = QG_NEW(&edit->scratch, uint64_t, count);
    for (uint32_t i = 0; keys && i < count; i++)
        keys[i] = qg_key(qg_address_of(replacements[i].x, replacements[i].z), i);
    if (!keys || !qg_sort(keys, count, &edit->scratch)) return QG_OUT_OF_MEMORY(err);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        keep_stand_ins(s, &kept, qg_key_rank(keys[i]));
        replace(s, &replacements[qg_key_index(keys[i])]);
    }
    keep_stand_ins(s, &kept, QG_NONE);
    qg_cow_retire(&edit->journal, next->overrides.items);
    next->overrides.count = s->overrides.count;
    next->overrides.items = qg_cow_copy(&edit->journal, s->overrides.items,
                                        s->overrides.count * sizeof(qg_tile_override));
    qg_cow_retire(&edit->journal, next->optional_sections_part);
    next->optional_sections_part =
        qg_cow_copy(&edit->journal, optional_sections.bytes, optional_sections.size);
    next->optional_sections = (qg_bytes){next->optional_sections_part, optional_sections.size};
    next->edition++;
    return qg_edit_places(edit, s->demands.items, s->demands.count, err);
}

qg_status qg_world_swap(qg_world *world, uint64_t edition, const qg_replacement *replacements,
                        uint32_t count, qg_bytes optional_sections, qg_error *err) {
    swapper s = {0};
    qg_edit_begin(&s.edit, world);
    qg_status status = edition == s.edit.before->edition
                           ? swap(&s, replacements, count, optional_sections, err)
                           : QG_FAIL(err, QG_ERR_STALE,
                                     "another change was committed since this one was prepared");
    if (status == QG_OK && qg_edit_publish(&s.edit)) {
        for (uint32_t i = 0; i < s.adopted.count; i++) s.adopted.items[i]->finish = destroy_tile;
        for (uint32_t i = 0; i < s.needless.count; i++) qg_tile_destroy(s.needless.items[i]);
    }
    return qg_edit_end(&s.edit, status, err);
}
