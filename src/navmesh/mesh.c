#include "navmesh/mesh.h"

#include "base/error.h"
#include "navmesh/format/count.h"
#include "navmesh/world/stock.h"

enum { SETTINGS_SIZE_V1 = 60, BLOCK_SIZE = 16 * 1024 };

qg_mesh *qg_mesh_create(const qg_allocator *allocator, uint32_t capacity) {
    qg_arena memory = qg_arena_make(allocator, BLOCK_SIZE);
    qg_mesh *mesh = QG_NEW(&memory, qg_mesh, 1);
    qg_tile **tiles = QG_NEW(&memory, qg_tile *, capacity);
    qg_atomic *worlds_made = qg_arena_filled(&memory, 1, sizeof *worlds_made, 0);
    if (memory.failed) {
        qg_arena_release(&memory);
        return NULL;
    }
    *mesh = (qg_mesh){.memory = memory, .tiles = tiles, .worlds_made = worlds_made};
    return mesh;
}

bool qg_mesh_finish(qg_mesh *mesh, qg_arena *scratch) {
    if (!qg_map_index_triangles(&mesh->map, &mesh->memory) ||
        !qg_map_join_links(&mesh->map, &mesh->memory, scratch) ||
        !qg_survey_map(&mesh->survey, &mesh->map, &mesh->memory, scratch))
        return false;
    mesh->tolls = qg_tolls_make(&mesh->map, &mesh->memory, scratch);
    return mesh->tolls != NULL;
}

void qg_mesh_destroy(qg_mesh *mesh) {
    if (!mesh) return;
    for (uint32_t i = 0; i < mesh->tile_count; i++) qg_tile_destroy(mesh->tiles[i]);
    if (mesh->stock) {
        qg_archive_close(&mesh->stock->archive);
        qg_source_close(&mesh->stock->file);
    }
    qg_arena memory = mesh->memory;
    qg_arena_release(&memory);
}

uint32_t qg_mesh_place_count(const qg_mesh *mesh) {
    return mesh->stock ? mesh->stock->archive.tile_count : mesh->tile_count;
}

uint32_t qg_mesh_address(const qg_mesh *mesh, uint32_t place) {
    return mesh->stock ? mesh->stock->archive.entries[place].address
                       : qg_site_address(&mesh->map.sites[place]);
}

qg_bytes qg_mesh_mask(const qg_mesh *mesh, uint32_t place) {
    if (!mesh->stock)
        return (qg_bytes){mesh->map.sites[place].mask, mesh->tiles[place]->piece_count};
    const qg_entry *entry = &mesh->stock->archive.entries[place];
    return (qg_bytes){entry->masks, entry->piece_count};
}

uint32_t qg_mesh_place_at(const qg_mesh *mesh, uint32_t address) {
    if (!mesh->stock) {
        const qg_site *site = qg_map_site_by_address(&mesh->map, address);
        return site ? (uint32_t)(site - mesh->map.sites) : QG_NONE;
    }
    const qg_archive *archive = &mesh->stock->archive;
    const qg_entry *entry = qg_archive_find(archive, qg_address_x(address), qg_address_z(address));
    return entry ? (uint32_t)(entry - archive->entries) : QG_NONE;
}

qg_status qg_mesh_get_settings(const qg_mesh *mesh, qg_settings *settings, qg_error *err) {
    if (!mesh) return QG_FAIL(err, QG_ERR_ARGUMENT, "mesh is NULL");
    return qg_write_struct(settings, &mesh->map.settings, sizeof *settings, SETTINGS_SIZE_V1,
                           "settings", err);
}

static bool count_bytes(void *user, const void *bytes, size_t size) {
    (void)bytes;
    *(uint64_t *)user += size;
    return true;
}

static qg_status count_index(const qg_archive *archive, qg_mesh_info *info) {
    for (uint32_t i = 0; i < archive->tile_count; i++)
        for (int corner = 0; corner < 2; corner++) {
            const double x = (qg_address_x(archive->entries[i].address) + corner) * info->tile_size;
            const double z = (qg_address_z(archive->entries[i].address) + corner) * info->tile_size;
            qg_count_point((qg_vec3){(float)x, 0, (float)z}, info);
        }
    info->file_bytes = archive->source.size;
    info->memory_bytes += archive->memory.held;
    return QG_OK;
}

static qg_status count_tiles(const qg_mesh *mesh, qg_mesh_info *info, qg_error *err) {
    const qg_map *map = &mesh->map;
    for (const qg_site *site = map->sites; site < map->sites + map->site_count; site++) {
        qg_count_site(map, site, info);
        info->memory_bytes += site->tile->memory.held;
    }
    for (uint32_t island = 0; island < map->island_count; island++)
        info->islands += qg_realm_of_island(&mesh->survey, island) != QG_NONE; /* or it is masked */
    qg_count_links(map->hand_links, map->hand_link_joined, map->hand_link_count, info);
    return qg_mesh_save(mesh, count_bytes, &info->file_bytes, err);
}

qg_status qg_mesh_get_info(const qg_mesh *mesh, qg_mesh_info *info, qg_error *err) {
    if (!mesh) return QG_FAIL(err, QG_ERR_ARGUMENT, "mesh is NULL");
    qg_mesh_info full = qg_count_start(&mesh->map.settings);
    full.tiles = qg_mesh_place_count(mesh);
    full.memory_bytes = mesh->memory.held;
    const qg_status status =
        mesh->stock ? count_index(&mesh->stock->archive, &full) : count_tiles(mesh, &full, err);
    return status == QG_OK ? qg_count_finish(full, info, err) : status;
}
