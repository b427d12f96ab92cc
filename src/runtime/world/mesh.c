/* mesh.c: creates and destroys meshes (mesh.h), looks up their tiles, and gathers the statistics
 * for qg_mesh_get_info(). */
#include "runtime/world/mesh.h"

#include "base/error.h"
#include "qinggong/moves.h"
#include "runtime/format/mesh_info.h"
#include "runtime/world/tile_store.h"

enum { SETTINGS_SIZE_V1 = 60 };

qg_mesh *qg_mesh_create(const qg_allocator *allocator, uint32_t capacity) {
    /* Each array gets a block that just fits it, so that nothing is lost at the ends of blocks. */
    qg_arena memory = qg_arena_make(allocator, 0);
    qg_mesh *mesh = QG_NEW(&memory, qg_mesh, 1);
    qg_tile **tiles = QG_NEW(&memory, qg_tile *, capacity);
    qg_atomic *world_counter = qg_arena_filled(&memory, 1, sizeof *world_counter, 0);
    qg_tile_cache *cache = QG_NEW(&memory, qg_tile_cache, 1);
    if (memory.failed) {
        qg_arena_release(&memory);
        return NULL;
    }
    qg_tile_cache_init(cache, &memory.allocator, QG_DEFAULT_CACHE_LIMIT);
    *mesh =
        (qg_mesh){.memory = memory, .tiles = tiles, .cache = cache, .world_counter = world_counter};
    return mesh;
}

bool qg_mesh_finish(qg_mesh *mesh, qg_arena *scratch) {
    if (!qg_map_index_triangles(&mesh->map, &mesh->memory) ||
        !qg_map_join_links(&mesh->map, &mesh->memory, scratch) ||
        !qg_connectivity_build(&mesh->connectivity, &mesh->map, &mesh->memory, scratch))
        return false;
    mesh->dead_end_levels = qg_dead_end_levels(&mesh->map, &mesh->memory);
    if (!mesh->dead_end_levels) return false;
    if (mesh->connectivity.moves == 0) return true;
    mesh->island_costs = qg_island_costs_make(&mesh->map, &mesh->memory, scratch);
    if (!mesh->island_costs) return false;
    mesh->round_trips =
        qg_round_trips_make(&mesh->map, mesh->island_costs, mesh->dead_end_levels, &mesh->memory);
    return mesh->round_trips != NULL;
}

void qg_mesh_destroy(qg_mesh *mesh) {
    if (!mesh) return;
    qg_tile_cache_release(mesh->cache);
    for (uint32_t i = 0; i < mesh->tile_count; i++) qg_tile_destroy(mesh->tiles[i]);
    if (mesh->store) {
        qg_archive_close(&mesh->store->archive);
        qg_source_close(&mesh->store->file);
    }
    /* The mesh lives in its own arena, so copy the arena out before releasing it. */
    qg_arena memory = mesh->memory;
    qg_arena_release(&memory);
}

void qg_mesh_set_cache_limit(const qg_mesh *mesh, size_t bytes) {
    if (mesh) qg_tile_cache_set_limit(mesh->cache, bytes);
}

size_t qg_mesh_cache_bytes(const qg_mesh *mesh) {
    return mesh ? qg_tile_cache_bytes(mesh->cache) : 0;
}

uint32_t qg_mesh_baked_tile_count(const qg_mesh *mesh) {
    return mesh->store ? mesh->store->archive.tile_count : mesh->tile_count;
}

uint32_t qg_mesh_tile_address(const qg_mesh *mesh, uint32_t tile_index) {
    return mesh->store ? mesh->store->archive.entries[tile_index].address
                       : qg_instance_address(&mesh->map.instances[tile_index]);
}

qg_bytes qg_mesh_tile_mask(const qg_mesh *mesh, uint32_t tile_index) {
    if (!mesh->store)
        return (qg_bytes){mesh->map.instances[tile_index].mask,
                          mesh->tiles[tile_index]->piece_count};
    const qg_archive_entry *entry = &mesh->store->archive.entries[tile_index];
    return (qg_bytes){entry->masks, entry->piece_count};
}

uint32_t qg_mesh_tile_index(const qg_mesh *mesh, uint32_t address) {
    if (!mesh->store) {
        const qg_tile_instance *instance = qg_map_instance_by_address(&mesh->map, address);
        return instance ? (uint32_t)(instance - mesh->map.instances) : QG_NONE;
    }
    const qg_archive *archive = &mesh->store->archive;
    const qg_archive_entry *entry =
        qg_archive_find(archive, qg_address_x(address), qg_address_z(address));
    return entry ? (uint32_t)(entry - archive->entries) : QG_NONE;
}

const char *qg_mesh_move_name(const qg_mesh *mesh, qg_move move) {
    return qg_settings_move_name(mesh ? &mesh->map.settings : NULL, move);
}

qg_status qg_mesh_get_settings(const qg_mesh *mesh, qg_settings *settings, qg_error *err) {
    if (!mesh) return QG_FAIL(err, QG_ERR_ARGUMENT, "mesh is NULL");
    qg_settings own = mesh->map.settings;
    own.flags &= ~QG_COARSE_MESH;
    return qg_write_struct(settings, &own, sizeof *settings, SETTINGS_SIZE_V1, "settings", err);
}

/* A writer that only counts, so that saving a mesh measures its file. */
static bool count_bytes(void *user, const void *bytes, size_t size) {
    (void)bytes;
    *(uint64_t *)user += size;
    return true;
}

/* Gathers what a streamed mesh knows from its file's index. Its bounds are those of whole tiles. */
static qg_status count_index(const qg_archive *archive, qg_mesh_info *info) {
    for (uint32_t i = 0; i < archive->tile_count; i++)
        for (int corner = 0; corner < 2; corner++) {
            const double x = (qg_address_x(archive->entries[i].address) + corner) * info->tile_size;
            const double z = (qg_address_z(archive->entries[i].address) + corner) * info->tile_size;
            qg_mesh_info_add_point((qg_vec3){(float)x, 0, (float)z}, info);
        }
    info->file_bytes = archive->source.size;
    info->memory_bytes += archive->memory.allocated_bytes;
    return QG_OK;
}

static qg_status count_tiles(const qg_mesh *mesh, qg_mesh_info *info, qg_error *err) {
    const qg_map *map = &mesh->map;
    for (const qg_tile_instance *instance = map->instances;
         instance < map->instances + map->instance_count; instance++) {
        qg_mesh_info_add_instance(map, instance, info);
        info->memory_bytes += qg_tile_bytes(instance->tile);
    }
    /* A masked island is in no strong component, and is not counted. */
    for (uint32_t island = 0; island < map->island_count; island++)
        info->islands += qg_scc_of_island(&mesh->connectivity, island) != QG_NONE;
    qg_mesh_info_add_links(map->hand_links, map->hand_link_joined, map->hand_link_count, info);
    return qg_mesh_save(mesh, count_bytes, &info->file_bytes, err);
}

qg_status qg_mesh_get_info(const qg_mesh *mesh, qg_mesh_info *info, qg_error *err) {
    if (!mesh) return QG_FAIL(err, QG_ERR_ARGUMENT, "mesh is NULL");
    qg_mesh_info full = qg_mesh_info_start(&mesh->map.settings);
    full.tiles = qg_mesh_baked_tile_count(mesh);
    full.memory_bytes = mesh->memory.allocated_bytes;
    const qg_status status =
        mesh->store ? count_index(&mesh->store->archive, &full) : count_tiles(mesh, &full, err);
    return status == QG_OK ? qg_mesh_info_finish(full, info, err) : status;
}
