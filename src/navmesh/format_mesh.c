/* format_mesh.c: a whole mesh as bytes.
 *
 *     header   the magic, the version, the head's size and checksum
 *     head     sections: settings, the index of tiles, masks, hand-placed links
 *     tiles    one after another, each with its size and checksum in the index                */
#include "navmesh/format.h"

#include "base/error.h"
#include "navmesh/mesh.h"

#include <string.h>

enum { SETTINGS, INDEX, MASKS, HAND_LINKS, SECTION_COUNT };
#define TAGS "SETSINDXMASKHAND"

enum { ENTRY_BYTES = 7, SCRATCH_BLOCK = 64 * 1024, FLOAT_SETTINGS = 13 };

static void list_settings(qg_settings *s, float *fields[FLOAT_SETTINGS]) {
    float *const all[FLOAT_SETTINGS] = {
        &s->cell_size,     &s->cell_height,  &s->radius,         &s->ledge_radius, &s->height,
        &s->step,          &s->slope,        &s->max_deviation,  &s->jump_height,  &s->drop_height,
        &s->leap_distance, &s->climb_height, &s->min_island_area};
    memcpy(fields, all, sizeof all);
}

static void put_settings(qg_out *out, qg_settings settings) {
    const uint32_t start = qg_open_section(out, "SETS");
    float *fields[FLOAT_SETTINGS];
    list_settings(&settings, fields);
    for (int i = 0; i < FLOAT_SETTINGS; i++) qg_put_float(out, *fields[i]);
    qg_put_u32(out, settings.flags);
    qg_close_section(out, start);
}

static qg_status get_settings(qg_in *in, qg_settings *full, qg_error *err) {
    qg_settings stored = QG_SETTINGS_INIT;
    float *fields[FLOAT_SETTINGS];
    list_settings(&stored, fields);
    for (int i = 0; i < FLOAT_SETTINGS; i++) *fields[i] = qg_get_float(in);
    stored.flags = qg_get_u32(in);
    qg_error cause = {.message = "the section has the wrong size"};
    if (qg_read_whole(in) && qg_settings_resolve(&stored, full, &cause) == QG_OK) return QG_OK;
    return QG_FAIL(err, QG_ERR_FORMAT, "the settings are malformed: %s", cause.message);
}

static void put_index(qg_out *out, const qg_mesh *mesh, qg_out *tile_bytes) {
    const uint32_t start = qg_open_section(out, "INDX");
    qg_put_count(out, mesh->tile_count);
    for (uint32_t i = 0; i < mesh->tile_count; i++) {
        tile_bytes->bytes.count = 0;
        qg_put_tile(tile_bytes, mesh->tiles[i]);
        qg_put_signed(out, mesh->tiles[i]->x);
        qg_put_signed(out, mesh->tiles[i]->z);
        qg_put_count(out, tile_bytes->bytes.count);
        qg_put_u32(out, qg_crc32(tile_bytes->bytes.items, tile_bytes->bytes.count));
    }
    qg_close_section(out, start);
}

static void put_head(qg_out *out, const qg_mesh *mesh, qg_out *tile_bytes) {
    const qg_map *map = &mesh->map;
    put_settings(out, map->settings);
    put_index(out, mesh, tile_bytes);
    uint32_t start = qg_open_section(out, "MASK");
    for (uint32_t s = 0; s < map->site_count; s++)
        qg_put_bytes(out, map->sites[s].mask, map->sites[s].tile->piece_count);
    qg_close_section(out, start);
    if (map->hand_link_count == 0) return;
    start = qg_open_section(out, "HAND");
    qg_put_links(out, map->hand_links, map->hand_link_count, (qg_fixed){0});
    qg_close_section(out, start);
}

static qg_status flush(qg_out *out, qg_writer *write, void *user, qg_error *err) {
    if (out->arena->failed) return QG_OUT_OF_MEMORY(err);
    if (write(user, out->bytes.items, out->bytes.count)) return QG_OK;
    return QG_FAIL(err, QG_ERR_IO, "the writer failed");
}

/* Tiles are encoded twice, for the index and to be written, so only one is ever held as bytes. */
qg_status qg_mesh_save(const qg_mesh *mesh, qg_writer *write, void *user, qg_error *err) {
    if (!mesh || !write) return QG_FAIL(err, QG_ERR_ARGUMENT, "mesh or write is NULL");
    qg_arena scratch = qg_arena_make(&mesh->memory.allocator, SCRATCH_BLOCK);
    qg_out header = {.arena = &scratch}, head = header, tile = header;
    put_head(&head, mesh, &tile);
    qg_put_bytes(&header, QG_MAGIC, QG_MAGIC_SIZE);
    qg_put_u32(&header, QG_FORMAT_VERSION);
    qg_put_u32(&header, head.bytes.count);
    qg_put_u32(&header, qg_crc32(head.bytes.items, head.bytes.count));
    qg_status status = flush(&header, write, user, err);
    if (status == QG_OK) status = flush(&head, write, user, err);
    for (uint32_t i = 0; status == QG_OK && i < mesh->tile_count; i++) {
        tile.bytes.count = 0;
        qg_put_tile(&tile, mesh->tiles[i]);
        status = flush(&tile, write, user, err);
    }
    qg_arena_release(&scratch);
    return status;
}

/* Checks the header and the head, splits the head, and leaves `file` at the first tile. */
static qg_status get_head(qg_in *file, qg_in *sections, qg_error *err) {
    const size_t size = qg_bytes_left(file);
    if (size == 0) return QG_FAIL(err, QG_ERR_FORMAT, "the file is empty");
    if (memcmp(file->at, QG_MAGIC, size < QG_MAGIC_SIZE ? size : QG_MAGIC_SIZE) != 0)
        return QG_FAIL(err, QG_ERR_FORMAT, "not a .qgnav file: it does not start with QGNAV");
    if (size < QG_HEADER_SIZE)
        return QG_FAIL(err, QG_ERR_FORMAT, "the file is cut short in its header");
    file->at += QG_MAGIC_SIZE;
    const uint32_t version = qg_get_u32(file), head_size = qg_get_u32(file), crc = qg_get_u32(file);
    if (version != QG_FORMAT_VERSION)
        return QG_FAIL(err, version ? QG_ERR_VERSION : QG_ERR_FORMAT,
                       "format version %u; this library reads version %d", version,
                       QG_FORMAT_VERSION);
    if (head_size > qg_bytes_left(file))
        return QG_FAIL(err, QG_ERR_FORMAT, "the file is cut short or damaged in its index");
    if (qg_crc32(file->at, head_size) != crc)
        return QG_FAIL(err, QG_ERR_FORMAT, "the index is damaged: its checksum is wrong");
    const qg_in head = {file->at, file->at + head_size, false};
    file->at += head_size;
    return qg_get_sections(head, TAGS, SECTION_COUNT, sections, err);
}

static qg_status get_next_tile(qg_in *file, qg_in *index, qg_mesh *mesh, qg_arena *scratch,
                               qg_error *err) {
    const int32_t farthest = QG_MAX_CELL / QG_TILE_CELLS + 1;
    const int32_t x = qg_get_offset(index, 0, farthest), z = qg_get_offset(index, 0, farthest);
    const uint32_t size = qg_get_count(index, INT32_MAX), crc = qg_get_u32(index);
    const qg_tile *last = mesh->tile_count ? mesh->tiles[mesh->tile_count - 1] : NULL;
    if (index->bad || (last && (z != last->z ? z < last->z : x <= last->x)))
        return QG_FAIL(err, QG_ERR_FORMAT, "the index is malformed at entry %u", mesh->tile_count);
    if (size > qg_bytes_left(file))
        return QG_FAIL(err, QG_ERR_FORMAT, "the file is cut short in tile (%d, %d)", x, z);
    if (qg_crc32(file->at, size) != crc)
        return QG_FAIL(err, QG_ERR_FORMAT, "tile (%d, %d) is damaged: its checksum is wrong", x, z);
    const qg_in bytes = {file->at, file->at + size, false};
    file->at += size;
    const qg_status status = qg_get_tile(bytes, x, z, scratch, &mesh->tiles[mesh->tile_count], err);
    if (status == QG_OK) mesh->tile_count++;
    return status;
}

/* An island is masked whole or not at all, so no portal leads to a masked polygon. */
static bool get_masks(qg_in *in, qg_map *map, uint32_t *island_mask) {
    for (qg_site *site = map->sites; site < map->sites + map->site_count; site++)
        for (uint32_t piece = 0; piece < site->tile->piece_count; piece++) {
            const uint32_t mask = qg_get_count(in, QG_PRUNED);
            uint32_t *first = &island_mask[site->island[piece]];
            if (*first != QG_NONE && *first != mask) return false;
            *first = mask;
            site->mask[piece] = (uint8_t)mask;
        }
    return qg_read_whole(in);
}

static qg_status get_map(qg_in *sections, qg_mesh *mesh, qg_arena *scratch, qg_error *err) {
    qg_settings settings;
    const qg_status status = get_settings(&sections[SETTINGS], &settings, err);
    if (status != QG_OK) return status;
    qg_map *map = &mesh->map;
    if (!qg_map_build(map, &settings, mesh->tiles, mesh->tile_count, &mesh->memory))
        return QG_OUT_OF_MEMORY(err);
    uint32_t *island_mask = QG_NONES(scratch, map->island_count);
    map->hand_links = qg_get_links(&sections[HAND_LINKS], (qg_fixed){0}, true,
                                   &map->hand_link_count, &mesh->memory);
    if (!island_mask || !map->hand_links) return QG_OUT_OF_MEMORY(err);
    if (!get_masks(&sections[MASKS], map, island_mask))
        return QG_FAIL(err, QG_ERR_FORMAT, "the masks do not match the tiles");
    if (!qg_read_whole(&sections[HAND_LINKS]))
        return QG_FAIL(err, QG_ERR_FORMAT, "the hand-placed links are malformed");
    return qg_mesh_finish(mesh, scratch) ? QG_OK : QG_OUT_OF_MEMORY(err);
}

static qg_status get_mesh(qg_in file, qg_arena *scratch, qg_mesh **out, qg_error *err) {
    qg_in sections[SECTION_COUNT];
    qg_status status = get_head(&file, sections, err);
    if (status != QG_OK) return status;
    qg_in *index = &sections[INDEX];
    const uint32_t count = qg_get_count(index, qg_bytes_left(index) / ENTRY_BYTES);
    *out = qg_mesh_create(&scratch->allocator, count);
    if (!*out) return QG_OUT_OF_MEMORY(err);
    for (uint32_t i = 0; status == QG_OK && i < count; i++)
        status = get_next_tile(&file, index, *out, scratch, err);
    if (status != QG_OK) return status;
    if (!qg_read_whole(index)) return QG_FAIL(err, QG_ERR_FORMAT, "the index is malformed");
    if (file.at != file.end)
        return QG_FAIL(err, QG_ERR_FORMAT, "%u stray bytes follow the last tile",
                       qg_bytes_left(&file));
    return get_map(sections, *out, scratch, err);
}

qg_status qg_mesh_load(const void *bytes, size_t size, const qg_allocator *allocator, qg_mesh **out,
                       qg_error *err) {
    if (out) *out = NULL;
    if (!out || (!bytes && size)) return QG_FAIL(err, QG_ERR_ARGUMENT, "bytes or out is NULL");
    const uint8_t *start = bytes ? bytes : (const void *)"";
    qg_arena scratch = qg_arena_make(allocator, SCRATCH_BLOCK);
    qg_mesh *mesh = NULL;
    const qg_status status = get_mesh((qg_in){start, start + size, false}, &scratch, &mesh, err);
    qg_arena_release(&scratch);
    if (status == QG_OK)
        *out = mesh;
    else
        qg_mesh_destroy(mesh);
    return status;
}
