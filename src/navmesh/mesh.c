#include "navmesh/mesh.h"

#include "base/error.h"
#include "navmesh/stock.h"

enum { SETTINGS_SIZE_V1 = 60, INFO_SIZE_V1 = 368, BLOCK_SIZE = 16 * 1024 };

qg_mesh *qg_mesh_create(const qg_allocator *allocator, uint32_t capacity) {
    qg_arena memory = qg_arena_make(allocator, BLOCK_SIZE);
    qg_mesh *mesh = QG_NEW(&memory, qg_mesh, 1);
    qg_tile **tiles = QG_NEW(&memory, qg_tile *, capacity);
    if (memory.failed) {
        qg_arena_release(&memory);
        return NULL;
    }
    *mesh = (qg_mesh){.memory = memory, .tiles = tiles};
    return mesh;
}

bool qg_mesh_finish(qg_mesh *mesh, qg_arena *scratch) {
    return qg_map_index_triangles(&mesh->map, &mesh->memory) &&
           qg_map_join_links(&mesh->map, &mesh->memory, scratch) &&
           qg_survey_map(&mesh->survey, &mesh->map, &mesh->memory, scratch) &&
           qg_landmarks_make(&mesh->landmarks, &mesh->map, &mesh->survey, &mesh->memory, scratch);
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

static void widen(qg_mesh_info *info, qg_vec3 p) {
    info->low =
        (qg_vec3){fminf(info->low.x, p.x), fminf(info->low.y, p.y), fminf(info->low.z, p.z)};
    info->high =
        (qg_vec3){fmaxf(info->high.x, p.x), fmaxf(info->high.y, p.y), fmaxf(info->high.z, p.z)};
}

static void count_polygons(const qg_map *map, const qg_site *site, uint8_t *island_seen,
                           qg_mesh_info *info) {
    const qg_tile *tile = site->tile;
    for (uint32_t p = 0; p < tile->polygon_count; p++) {
        const uint32_t piece = tile->piece[p];
        info->sealed_polygons += site->mask[piece] == QG_SEALED;
        info->pruned_polygons += site->mask[piece] == QG_PRUNED;
        if (site->mask[piece] != QG_LIVE) continue;
        info->polygons++;
        info->islands += !island_seen[site->island[piece]];
        island_seen[site->island[piece]] = 1;
        info->area += qg_tile_area2(tile, p) * map->scale.cell * map->scale.cell / 2;
        for (uint32_t c = tile->first_corner[p]; c < tile->first_corner[p + 1]; c++) {
            const qg_point at = qg_corner_point(map, tile, c);
            widen(info, qg_point_to_metres(map->scale,
                                           (qg_point){at.x, tile->low[p] * map->scale.tick, at.z}));
            widen(info, qg_point_to_metres(
                            map->scale, (qg_point){at.x, tile->high[p] * map->scale.tick, at.z}));
        }
    }
}

static void count_links(const qg_link *links, const uint8_t *joined, uint32_t count,
                        qg_mesh_info *info) {
    for (uint32_t i = 0; i < count; i++) {
        info->links += joined[i];
        info->links_by_kind[links[i].kind] += joined[i];
    }
}

static bool count_bytes(void *user, const void *bytes, size_t size) {
    (void)bytes;
    *(uint64_t *)user += size;
    return true;
}

static void count_index(const qg_stock *stock, qg_mesh_info *info) {
    const qg_archive *archive = &stock->archive;
    for (uint32_t i = 0; i < archive->tile_count; i++)
        for (int corner = 0; corner < 2; corner++) {
            const double x = qg_address_x(archive->entries[i].address) + corner;
            const double z = qg_address_z(archive->entries[i].address) + corner;
            widen(info, (qg_vec3){(float)(x * info->tile_size), 0, (float)(z * info->tile_size)});
        }
    info->file_bytes = archive->source.size;
    info->memory_bytes += archive->memory.held;
}

static qg_status count_tiles(const qg_mesh *mesh, qg_mesh_info *info, qg_error *err) {
    const qg_map *map = &mesh->map;
    qg_arena scratch = qg_arena_make(&mesh->memory.allocator, 0);
    uint8_t *island_seen = QG_ZEROS(&scratch, uint8_t, map->island_count);
    if (!island_seen) return QG_OUT_OF_MEMORY(err);
    for (const qg_site *site = map->sites; site < map->sites + map->site_count; site++) {
        count_polygons(map, site, island_seen, info);
        count_links(site->tile->links, site->joined, site->tile->link_count, info);
        info->memory_bytes += site->tile->memory.held;
    }
    qg_arena_release(&scratch);
    count_links(map->hand_links, map->hand_link_joined, map->hand_link_count, info);
    return qg_mesh_save(mesh, count_bytes, &info->file_bytes, err);
}

qg_status qg_mesh_get_info(const qg_mesh *mesh, qg_mesh_info *info, qg_error *err) {
    if (!mesh) return QG_FAIL(err, QG_ERR_ARGUMENT, "mesh is NULL");
    qg_mesh_info full = {.format_version = QG_FORMAT_VERSION,
                         .tiles = qg_mesh_place_count(mesh),
                         .memory_bytes = mesh->memory.held,
                         .low = {HUGE_VALF, HUGE_VALF, HUGE_VALF},
                         .high = {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF},
                         .tile_size = QG_TILE_CELLS * mesh->map.scale.cell};
    if (mesh->stock) count_index(mesh->stock, &full);
    const qg_status status = mesh->stock ? QG_OK : count_tiles(mesh, &full, err);
    if (status != QG_OK) return status;
    if (full.low.x > full.high.x) full.low = full.high = (qg_vec3){0, 0, 0};
    return qg_write_struct(info, &full, sizeof full, INFO_SIZE_V1, "info", err);
}
