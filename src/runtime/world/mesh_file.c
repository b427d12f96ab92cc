/* mesh_file.c: the public calls that save a mesh to a .qgnav file, load it whole, or open it for
 * streaming. The format itself is in runtime/format/archive.h. A file holds the tiles, their
 * masks and the hand-placed links; all that joins tiles together is computed again on loading.
 * Opening for streaming reads only the index, and leaves the tiles to the tile store
 * (tile_store.h). */
#include "qinggong/stream.h"

#include "base/error.h"
#include "runtime/format/archive.h"
#include "runtime/world/tile_store.h"

enum { SCRATCH_BLOCK = 64 * 1024 };

/* ---- Saving ---- */

static qg_status write_mesh(const qg_mesh *mesh, qg_archive_writer *archive_writer, qg_error *err) {
    const qg_map *map = &mesh->map;
    /* Write the tiles one at a time, and collect their masks for the index that follows them. */
    qg_byte_writer bytes = {.arena = &archive_writer->memory}, masks = bytes;
    for (const qg_tile_instance *instance = map->instances;
         instance < map->instances + map->instance_count; instance++) {
        const qg_archive_entry entry = qg_encode_tile(instance->tile, &bytes);
        qg_put_bytes(&masks, instance->mask, entry.piece_count);
        const qg_status status =
            qg_archive_writer_add(archive_writer, &entry, bytes.bytes.items, err);
        if (status != QG_OK) return status;
    }
    const qg_index_data index = {.settings = &map->settings,
                                 .masks = qg_bytes_of(&masks),
                                 .hand_links = map->hand_links,
                                 .hand_link_count = map->hand_link_count,
                                 .optional_sections = mesh->optional_sections};
    return qg_archive_writer_finish(archive_writer, &index, err);
}

qg_status qg_mesh_save(const qg_mesh *mesh, qg_writer *write, void *user, qg_error *err) {
    if (!mesh || !write) return QG_FAIL(err, QG_ERR_ARGUMENT, "mesh or write is NULL");
    if (mesh->store)
        return QG_FAIL(err, QG_ERR_UNLOADED, "the mesh is open for streaming, and holds no tiles");
    qg_archive_writer archive_writer;
    qg_status status =
        qg_archive_writer_start(&archive_writer, write, user, &mesh->memory.allocator, err);
    if (status == QG_OK) status = write_mesh(mesh, &archive_writer, err);
    qg_archive_writer_release(&archive_writer);
    return status;
}

qg_status qg_mesh_save_file(const qg_mesh *mesh, const char *path, qg_error *err) {
    if (!mesh || !path) return QG_FAIL(err, QG_ERR_ARGUMENT, "mesh or path is NULL");
    qg_output *output;
    qg_status status = qg_output_open(path, &mesh->memory.allocator, &output, err);
    if (status != QG_OK) return status;
    status = qg_mesh_save(mesh, qg_output_write, output, err);
    /* After a failed write, finishing the output is what reports the cause. */
    if (status == QG_OK || status == QG_ERR_IO) return qg_output_finish(output, err);
    qg_output_discard(output);
    qg_prefix_error(err, path);
    return status;
}

/* ---- Loading whole ---- */

/* Copies the pieces' masks into the map. Returns false unless all the pieces of each island have
 * the same mask, which ensures that no portal leads from an unmasked polygon to a masked one. */
static bool apply_masks(const uint8_t *masks, qg_map *map, uint32_t *island_mask) {
    for (uint32_t s = 0; s < map->instance_count; s++)
        for (uint32_t piece = 0; piece < map->instances[s].tile->piece_count; piece++) {
            const uint8_t mask = *masks++;
            uint32_t *first = &island_mask[map->instances[s].island[piece]];
            if (*first != QG_NONE && *first != mask) return false;
            *first = map->instances[s].mask[piece] = mask;
        }
    return true;
}

/* Reads the level's doors from the mesh's optional sections. */
static qg_status read_doors(qg_mesh *mesh, qg_error *err) {
    const qg_bytes section = qg_find_section(mesh->optional_sections, QG_DOOR_SECTION);
    qg_byte_reader in = qg_byte_reader_of(section);
    mesh->knows_doors = section.bytes != NULL;
    if (!mesh->knows_doors || qg_get_doors(&in, &mesh->doors, &mesh->memory)) return QG_OK;
    return mesh->memory.failed ? QG_OUT_OF_MEMORY(err)
                               : QG_FAIL(err, QG_ERR_FORMAT, "the index's doors are malformed");
}

qg_status qg_mesh_assemble(qg_mesh *mesh, const qg_index_data *index, qg_arena *scratch,
                           qg_error *err) {
    qg_map *map = &mesh->map;
    /* Join the tiles into a map, which numbers the islands. */
    if (!qg_map_build(map, index->settings, mesh->tiles, mesh->tile_count, &mesh->memory))
        return QG_OUT_OF_MEMORY(err);
    const qg_arena_mark mark = qg_arena_get_mark(scratch);
    uint32_t *island_mask = QG_NONES(scratch, map->island_count);
    /* Copy what the mesh keeps of the index, whose memory belongs to the caller. */
    map->hand_links = QG_COPY(&mesh->memory, qg_link, index->hand_links, index->hand_link_count);
    map->hand_link_count = index->hand_link_count;
    mesh->optional_sections =
        (qg_bytes){QG_COPY(&mesh->memory, uint8_t, index->optional_sections.bytes,
                           index->optional_sections.size),
                   index->optional_sections.size};
    if (!island_mask || mesh->memory.failed) return QG_OUT_OF_MEMORY(err);
    const qg_status status = read_doors(mesh, err);
    if (status != QG_OK) return status;
    /* Mask before joining the links, so that no arc ends on a masked island. */
    if (!apply_masks(index->masks.bytes, map, island_mask))
        return QG_FAIL(err, QG_ERR_FORMAT, "the masks do not match the tiles");
    if (!qg_mesh_finish(mesh, scratch)) return QG_OUT_OF_MEMORY(err);
    qg_arena_rewind(scratch, mark);
    return QG_OK;
}

/* Decodes every tile and assembles the mesh. The caller destroys `*out` if this fails. */
static qg_status read_mesh(const qg_archive *archive, qg_arena *scratch, qg_mesh **out,
                           qg_error *err) {
    qg_mesh *mesh = *out = qg_mesh_create(&scratch->allocator, archive->tile_count);
    if (!mesh) return QG_OUT_OF_MEMORY(err);
    for (; mesh->tile_count < archive->tile_count; mesh->tile_count++) {
        const qg_status status = qg_archive_tile(archive, &archive->entries[mesh->tile_count],
                                                 scratch, &mesh->tiles[mesh->tile_count], err);
        if (status != QG_OK) return status;
    }
    const qg_index_data index = {.settings = &archive->settings,
                                 .masks = archive->masks,
                                 .hand_links = archive->hand_links,
                                 .hand_link_count = archive->hand_link_count,
                                 .optional_sections = archive->optional_sections};
    return qg_archive_prefix_error(archive, qg_mesh_assemble(mesh, &index, scratch, err), err);
}

static qg_status load(const qg_source *source, const qg_allocator *allocator, qg_mesh **out,
                      qg_error *err) {
    qg_arena scratch = qg_arena_make(allocator, SCRATCH_BLOCK);
    qg_archive archive;
    qg_mesh *mesh = NULL;
    qg_status status = qg_archive_open(&archive, source, allocator, err);
    if (status == QG_OK) status = read_mesh(&archive, &scratch, &mesh, err);
    qg_archive_close(&archive);
    qg_arena_release(&scratch);
    if (status == QG_OK)
        *out = mesh;
    else
        qg_mesh_destroy(mesh);
    return status;
}

qg_status qg_mesh_load(const void *bytes, size_t size, const qg_allocator *allocator, qg_mesh **out,
                       qg_error *err) {
    if (out) *out = NULL;
    if (!out || (!bytes && size)) return QG_FAIL(err, QG_ERR_ARGUMENT, "bytes or out is NULL");
    const qg_source source = {.struct_size = sizeof source, .size = size, .bytes = bytes};
    return load(&source, allocator, out, err);
}

qg_status qg_mesh_load_file(const char *path, const qg_allocator *allocator, qg_mesh **out,
                            qg_error *err) {
    if (out) *out = NULL;
    if (!path || !out) return QG_FAIL(err, QG_ERR_ARGUMENT, "path or out is NULL");
    qg_source source = QG_SOURCE_INIT;
    qg_status status = qg_source_open(path, allocator, &source, err);
    if (status == QG_OK) status = load(&source, allocator, out, err);
    qg_source_close(&source);
    return status;
}

/* ---- Opening for streaming ---- */

/* Gives a streamed mesh a map that has the file's hand-placed links but no tiles. */
static bool start_empty(qg_mesh *mesh) {
    qg_tile_store *store = mesh->store;
    const qg_archive *archive = &store->archive;
    store->tiles = QG_ZEROS(&mesh->memory, qg_stored_tile, archive->tile_count);
    if (!store->tiles || !qg_map_build(&mesh->map, &archive->settings, NULL, 0, &mesh->memory))
        return false;
    mesh->optional_sections = archive->optional_sections;
    mesh->map.hand_links = archive->hand_links;
    mesh->map.hand_link_count = archive->hand_link_count;
    qg_arena scratch = qg_arena_make(&mesh->memory.allocator, 0);
    const bool is_finished = qg_mesh_finish(mesh, &scratch);
    qg_arena_release(&scratch);
    return is_finished;
}

/* Opens `path` if it is not NULL, and else `source`. */
static qg_status open_store(qg_mesh *mesh, const char *path, const qg_source *source,
                            qg_error *err) {
    const qg_allocator *allocator = &mesh->memory.allocator;
    qg_tile_store *store = mesh->store = QG_ZEROS(&mesh->memory, qg_tile_store, 1);
    if (!store) return QG_OUT_OF_MEMORY(err);
    store->file = (qg_source)QG_SOURCE_INIT;
    qg_status status = path ? qg_source_open(path, allocator, &store->file, err) : QG_OK;
    if (status == QG_OK)
        status = qg_archive_open(&store->archive, path ? &store->file : source, allocator, err);
    if (status == QG_OK && !start_empty(mesh)) status = QG_OUT_OF_MEMORY(err);
    return status == QG_OK ? read_doors(mesh, err) : status;
}

static qg_status open_mesh(const char *path, const qg_source *source, const qg_allocator *allocator,
                           qg_mesh **out, qg_error *err) {
    qg_mesh *mesh = qg_mesh_create(allocator, 0);
    const qg_status status = mesh ? open_store(mesh, path, source, err) : QG_OUT_OF_MEMORY(err);
    if (status == QG_OK)
        *out = mesh;
    else
        qg_mesh_destroy(mesh);
    return status;
}

qg_status qg_mesh_open(const qg_source *source, const qg_allocator *allocator, qg_mesh **out,
                       qg_error *err) {
    if (out) *out = NULL;
    if (!source || !out) return QG_FAIL(err, QG_ERR_ARGUMENT, "source or out is NULL");
    return open_mesh(NULL, source, allocator, out, err);
}

qg_status qg_mesh_open_file(const char *path, const qg_allocator *allocator, qg_mesh **out,
                            qg_error *err) {
    if (out) *out = NULL;
    if (!path || !out) return QG_FAIL(err, QG_ERR_ARGUMENT, "path or out is NULL");
    return open_mesh(path, NULL, allocator, out, err);
}
