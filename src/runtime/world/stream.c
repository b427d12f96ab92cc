/* stream.c: the public calls that load and unload a world's tiles. Each call lists the tiles in
 * a box or around some centres, reads those that are missing into the tile store, and then makes
 * one edit. The reading comes before the edit begins, so a slow disk holds up no other edit. */
#include "qinggong/stream.h"

#include "base/error.h"
#include "runtime/world/edit.h"
#include "runtime/world/tile_range.h"
#include "runtime/world/tile_store.h"

enum { SCRATCH_BLOCK = 64 * 1024, WORLD_INFO_SIZE_V1 = 24 };

/* One call's work. The key lists hold the addresses of tiles that the mesh has. */
typedef struct request {
    qg_world *world;
    qg_arena scratch;
    qg_key_list to_load;
    qg_key_list listed;
    bool keeps_listed;      /* if true, unload all but `listed`; if false, unload `listed` */
    qg_index_list acquired; /* the tile store's entries that were prefetched */
} request;

static request request_for(qg_world *world) {
    return (request){.world = world, .scratch = qg_arena_make(&world->allocator, SCRATCH_BLOCK)};
}

static void list_tiles(request *r, qg_rounded_box box, qg_key_list *out) {
    for (qg_tile_range range = qg_tile_range_start(r->world->mesh, box);
         qg_tile_range_next(&range);)
        (void)QG_APPEND(&r->scratch, out, range.address);
}

/* Acquires the tiles to be loaded from the tile store, so that the edit will find them in
 * memory. */
static qg_status prefetch_tiles(request *r, qg_error *err) {
    const qg_mesh *mesh = r->world->mesh;
    if (!mesh->store) return QG_OK;
    /* Reserve first, so that every acquired tile can be recorded, and released later. */
    if (!QG_RESERVE(&r->scratch, &r->acquired, r->to_load.count)) return QG_OUT_OF_MEMORY(err);
    const qg_snapshot *now = qg_world_pin(r->world);
    qg_status status = QG_OK;
    for (uint32_t i = 0; i < r->to_load.count && status == QG_OK; i++) {
        const uint32_t address = (uint32_t)r->to_load.items[i];
        const qg_tile_override *override = qg_tile_override_at(now, address);
        /* Nothing need be read for a tile that is loaded already, or that the world has
         * replaced. */
        if (qg_map_instance_by_address(now->map, address) || (override && override->tile)) continue;
        const uint32_t entry = qg_mesh_tile_index(mesh, address);
        const qg_tile *tile;
        status = qg_tile_store_acquire(mesh->store, entry, &r->scratch, &tile, err);
        if (status == QG_OK) r->acquired.items[r->acquired.count++] = entry;
    }
    qg_snapshot_release(now);
    return status;
}

typedef QG_LIST(qg_load_change) load_change_list;

static void list_unloads(const request *r, qg_edit *edit, load_change_list *changes) {
    const qg_key_list *listed = &r->listed;
    const qg_map *map = edit->before->map;
    for (uint32_t i = 0; !r->keeps_listed && i < listed->count; i++)
        if (qg_map_instance_by_address(map, (uint32_t)listed->items[i]))
            (void)QG_APPEND(&edit->scratch, changes,
                            (qg_load_change){(uint32_t)listed->items[i], false});
    /* A tile that the world has added where the mesh has none is never unloaded. */
    for (const qg_tile_instance *instance = NULL;
         r->keeps_listed && (instance = qg_next_instance(map, instance));) {
        const uint32_t address = qg_instance_address(instance);
        if (!qg_sorted_keys_contain(listed->items, listed->count, address) &&
            qg_mesh_tile_index(r->world->mesh, address) != QG_NONE)
            (void)QG_APPEND(&edit->scratch, changes, (qg_load_change){address, false});
    }
}

static qg_status change_world(const request *r, qg_error *err) {
    qg_edit edit;
    load_change_list changes = {0};
    qg_edit_begin(&edit, r->world);
    /* Look again at what is loaded: another edit may have come in since the prefetch. */
    for (uint32_t i = 0; i < r->to_load.count; i++) {
        const uint32_t address = (uint32_t)r->to_load.items[i];
        if (!qg_map_instance_by_address(edit.before->map, address))
            (void)QG_APPEND(&edit.scratch, &changes, (qg_load_change){address, true});
    }
    list_unloads(r, &edit, &changes);
    const qg_status status =
        changes.count > 0 ? qg_edit_tiles(&edit, changes.items, changes.count, err) : QG_OK;
    return qg_edit_end(&edit, status, err);
}

/* Carries out a request, and frees it. */
static qg_status run_request(request *r, qg_error *err) {
    qg_status status =
        qg_sort_distinct(&r->to_load, &r->scratch) && qg_sort_distinct(&r->listed, &r->scratch)
            ? prefetch_tiles(r, err)
            : QG_OUT_OF_MEMORY(err);
    if (status == QG_OK) status = change_world(r, err);
    /* The world has its own references to the tiles that it loaded, so drop the prefetch's. */
    for (uint32_t i = 0; i < r->acquired.count; i++)
        qg_tile_store_release(r->world->mesh->store, r->acquired.items[i]);
    qg_arena_release(&r->scratch);
    return status;
}

static qg_rounded_box rounded_box_of(const qg_world *world, qg_vec3 low, qg_vec3 high,
                                     float radius) {
    const qg_scale scale = world->mesh->map.scale;
    return (qg_rounded_box){qg_point_from_metres(scale, low), qg_point_from_metres(scale, high),
                            (double)radius / scale.cell};
}

static qg_status check_box(const qg_world *world, qg_vec3 low, qg_vec3 high, qg_error *err) {
    if (!world) return QG_FAIL(err, QG_ERR_ARGUMENT, "world is NULL");
    /* A NaN fails this comparison too. */
    if (low.x <= high.x && low.z <= high.z) return QG_OK;
    return QG_FAIL(err, QG_ERR_ARGUMENT,
                   "the box runs from x = %g, z = %g to x = %g, z = %g; need low <= high",
                   (double)low.x, (double)low.z, (double)high.x, (double)high.z);
}

qg_status qg_world_load(qg_world *world, qg_vec3 low, qg_vec3 high, qg_error *err) {
    const qg_status status = check_box(world, low, high, err);
    if (status != QG_OK) return status;
    request r = request_for(world);
    list_tiles(&r, rounded_box_of(world, low, high, 0), &r.to_load);
    return run_request(&r, err);
}

qg_status qg_world_unload(qg_world *world, qg_vec3 low, qg_vec3 high, qg_error *err) {
    const qg_status status = check_box(world, low, high, err);
    if (status != QG_OK) return status;
    request r = request_for(world);
    list_tiles(&r, rounded_box_of(world, low, high, 0), &r.listed);
    return run_request(&r, err);
}

qg_status qg_world_load_around(qg_world *world, const qg_vec3 *centres, size_t count,
                               float load_radius, float keep_radius, qg_error *err) {
    if (!world || (!centres && count > 0))
        return QG_FAIL(err, QG_ERR_ARGUMENT, "world or centres is NULL");
    if (!(load_radius >= 0 && load_radius <= keep_radius))
        return QG_FAIL(err, QG_ERR_ARGUMENT,
                       "load_radius is %g m and keep_radius %g m; need 0 <= load <= keep",
                       (double)load_radius, (double)keep_radius);
    for (size_t i = 0; i < count; i++)
        if (!isfinite(centres[i].x) || !isfinite(centres[i].z))
            return QG_FAIL_AT(err, QG_ERR_ARGUMENT, i, "centre %zu is not finite", i);
    request r = request_for(world);
    /* Tiles between the two radii are left as they are. This hysteresis keeps a centre that
     * moves back and forth from loading and unloading the same tiles. */
    r.keeps_listed = true;
    for (size_t i = 0; i < count; i++) {
        list_tiles(&r, rounded_box_of(world, centres[i], centres[i], load_radius), &r.to_load);
        list_tiles(&r, rounded_box_of(world, centres[i], centres[i], keep_radius), &r.listed);
    }
    return run_request(&r, err);
}

bool qg_world_is_loaded(const qg_world *world, qg_vec3 low, qg_vec3 high) {
    if (check_box(world, low, high, NULL) != QG_OK) return false;
    const qg_snapshot *now = qg_world_pin(world);
    const bool is_unloaded = qg_is_unloaded(now, rounded_box_of(world, low, high, 0));
    qg_snapshot_release(now);
    return !is_unloaded;
}

qg_status qg_world_get_info(const qg_world *world, qg_world_info *info, qg_error *err) {
    if (!world) return QG_FAIL(err, QG_ERR_ARGUMENT, "world is NULL");
    const qg_snapshot *now = qg_world_pin(world);
    const qg_world_info full = {.loaded_tiles = now->map->instance_count,
                                .unloaded_tiles = now->unloaded_count,
                                .replaced_tiles = now->overrides.count,
                                .revision = now->revision};
    qg_snapshot_release(now);
    return qg_write_struct(info, &full, sizeof full, WORLD_INFO_SIZE_V1, "info", err);
}
