/* stream.c: loading and unloading. Tiles are read before the world's change begins, so a slow disk
 * holds up no other change. */
#include "qinggong/stream.h"

#include "base/error.h"
#include "runtime/world/edit.h"
#include "runtime/world/tile_range.h"
#include "runtime/world/tile_store.h"

enum { SCRATCH_BLOCK = 64 * 1024, WORLD_INFO_SIZE_V1 = 24 };

/* Each list is of the mesh's places, by address. */
typedef struct request {
    qg_world *world;
    qg_arena scratch;
    qg_key_list to_load;
    qg_key_list listed;
    bool keeps_listed;   /* and unloads all else; or else it unloads those listed */
    qg_index_list taken; /* entries of the tile store */
} request;

static request request_for(qg_world *world) {
    return (request){.world = world, .scratch = qg_arena_make(&world->allocator, SCRATCH_BLOCK)};
}

static void list_places(request *r, qg_zone zone, qg_key_list *out) {
    for (qg_place_walk walk = qg_place_walk_start(r->world->mesh, zone); qg_place_walk_next(&walk);)
        (void)QG_APPEND(&r->scratch, out, walk.address);
}

static qg_status read_ahead(request *r, qg_error *err) {
    const qg_mesh *mesh = r->world->mesh;
    if (!mesh->store) return QG_OK;
    if (!QG_RESERVE(&r->scratch, &r->taken, r->to_load.count)) return QG_OUT_OF_MEMORY(err);
    const qg_snapshot *now = qg_world_pin(r->world);
    qg_status status = QG_OK;
    for (uint32_t i = 0; i < r->to_load.count && status == QG_OK; i++) {
        const uint32_t address = (uint32_t)r->to_load.items[i];
        const qg_tile_override *stand_in = qg_tile_override_at(now, address);
        if (qg_map_instance_by_address(now->map, address) || (stand_in && stand_in->tile)) continue;
        const uint32_t entry = qg_mesh_place_at(mesh, address);
        const qg_tile *tile;
        status = qg_store_take(mesh->store, entry, &r->scratch, &tile, err);
        if (status == QG_OK) r->taken.items[r->taken.count++] = entry;
    }
    qg_snapshot_release(now);
    return status;
}

typedef QG_LIST(qg_demand) demand_list;

static void demand_unloading(const request *r, qg_edit *edit, demand_list *demands) {
    const qg_key_list *listed = &r->listed;
    const qg_map *map = edit->before->map;
    for (uint32_t i = 0; !r->keeps_listed && i < listed->count; i++)
        if (qg_map_instance_by_address(map, (uint32_t)listed->items[i]))
            (void)QG_APPEND(&edit->scratch, demands,
                            (qg_demand){(uint32_t)listed->items[i], false});
    for (const qg_tile_instance *instance = NULL;
         r->keeps_listed && (instance = qg_next_instance(map, instance));) {
        const uint32_t address = qg_instance_address(instance);
        const uint32_t at = qg_lower_bound(listed->items, listed->count, address);
        if ((at == listed->count || listed->items[at] != address) &&
            qg_mesh_place_at(r->world->mesh, address) != QG_NONE)
            (void)QG_APPEND(&edit->scratch, demands, (qg_demand){address, false});
    }
}

static qg_status change_world(const request *r, qg_error *err) {
    qg_edit edit;
    demand_list demands = {0};
    qg_edit_begin(&edit, r->world);
    for (uint32_t i = 0; i < r->to_load.count; i++) {
        const uint32_t address = (uint32_t)r->to_load.items[i];
        if (!qg_map_instance_by_address(edit.before->map, address))
            (void)QG_APPEND(&edit.scratch, &demands, (qg_demand){address, true});
    }
    demand_unloading(r, &edit, &demands);
    const qg_status status =
        demands.count > 0 ? qg_edit_places(&edit, demands.items, demands.count, err) : QG_OK;
    return qg_edit_end(&edit, status, err);
}

/* Carries out a request, and frees it. */
static qg_status fulfil(request *r, qg_error *err) {
    qg_status status =
        qg_sort_distinct(&r->to_load, &r->scratch) && qg_sort_distinct(&r->listed, &r->scratch)
            ? read_ahead(r, err)
            : QG_OUT_OF_MEMORY(err);
    if (status == QG_OK) status = change_world(r, err);
    for (uint32_t i = 0; i < r->taken.count; i++)
        qg_store_give_back(r->world->mesh->store, r->taken.items[i]);
    qg_arena_release(&r->scratch);
    return status;
}

static qg_zone zone_of(const qg_world *world, qg_vec3 low, qg_vec3 high, float radius) {
    const qg_scale scale = world->mesh->map.scale;
    return (qg_zone){qg_point_from_metres(scale, low), qg_point_from_metres(scale, high),
                     (double)radius / scale.cell};
}

static qg_status check_box(const qg_world *world, qg_vec3 low, qg_vec3 high, qg_error *err) {
    if (!world) return QG_FAIL(err, QG_ERR_ARGUMENT, "world is NULL");
    if (low.x <= high.x && low.z <= high.z) return QG_OK;
    return QG_FAIL(err, QG_ERR_ARGUMENT,
                   "the box runs from x = %g, z = %g to x = %g, z = %g; need low <= high",
                   (double)low.x, (double)low.z, (double)high.x, (double)high.z);
}

qg_status qg_world_load(qg_world *world, qg_vec3 low, qg_vec3 high, qg_error *err) {
    const qg_status status = check_box(world, low, high, err);
    if (status != QG_OK) return status;
    request r = request_for(world);
    list_places(&r, zone_of(world, low, high, 0), &r.to_load);
    return fulfil(&r, err);
}

qg_status qg_world_unload(qg_world *world, qg_vec3 low, qg_vec3 high, qg_error *err) {
    const qg_status status = check_box(world, low, high, err);
    if (status != QG_OK) return status;
    request r = request_for(world);
    list_places(&r, zone_of(world, low, high, 0), &r.listed);
    return fulfil(&r, err);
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
    r.keeps_listed = true;
    for (size_t i = 0; i < count; i++) {
        list_places(&r, zone_of(world, centres[i], centres[i], load_radius), &r.to_load);
        list_places(&r, zone_of(world, centres[i], centres[i], keep_radius), &r.listed);
    }
    return fulfil(&r, err);
}

bool qg_world_is_loaded(const qg_world *world, qg_vec3 low, qg_vec3 high) {
    if (check_box(world, low, high, NULL) != QG_OK) return false;
    const qg_snapshot *now = qg_world_pin(world);
    const bool is_unloaded = qg_is_unloaded(now, zone_of(world, low, high, 0));
    qg_snapshot_release(now);
    return !is_unloaded;
}

qg_status qg_world_get_info(const qg_world *world, qg_world_info *info, qg_error *err) {
    if (!world) return QG_FAIL(err, QG_ERR_ARGUMENT, "world is NULL");
    const qg_snapshot *now = qg_world_pin(world);
    const qg_world_info full = {.loaded_tiles = now->map->instance_count,
                                .unloaded_tiles = now->unloaded,
                                .replaced_tiles = now->overrides.count,
                                .revision = now->revision};
    qg_snapshot_release(now);
    return qg_write_struct(info, &full, sizeof full, WORLD_INFO_SIZE_V1, "info", err);
}
