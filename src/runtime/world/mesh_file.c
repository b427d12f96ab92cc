/* mesh_file.c: saving and loading a whole mesh. */
#include "runtime/format/archive.h"

#include "base/error.h"
#include "runtime/world/mesh.h"

enum { SCRATCH_BLOCK = 64 * 1024 };

static qg_status write_mesh(const qg_mesh *mesh, qg_archive_writer *archive_writer, qg_error *err) {
    const qg_map *map = &mesh->map;
    qg_out bytes = {.arena = &archive_writer->memory}, masks = bytes;
    for (const qg_tile_instance *instance = map->instances;
         instance < map->instances + map->instance_count; instance++) {
        const qg_entry entry = qg_encode_tile(instance->tile, &bytes);
        qg_put_bytes(&masks, instance->mask, entry.piece_count);
        const qg_status status =
            qg_archive_writer_add(archive_writer, &entry, bytes.bytes.items, err);
        if (status != QG_OK) return status;
    }
    const qg_index_data closing = {.settings = &map->settings,
                                   .masks = qg_bytes_of(&masks),
                                   .hand_links = map->hand_links,
                                   .hand_link_count = map->hand_link_count,
                                   .optional_sections = mesh->optional_sections};
    return qg_archive_writer_finish(archive_writer, &closing, err);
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

/* An island is masked whole or not at all, so no portal leads to a masked polygon. */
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

qg_status qg_mesh_assemble(qg_mesh *mesh, const qg_index_data *closing, const qg_jobs *jobs,
                           qg_arena *scratch, qg_error *err) {
    qg_map *map = &mesh->map;
    if (!qg_map_build(map, closing->settings, mesh->tiles, mesh->tile_count, &mesh->memory))
        return QG_OUT_OF_MEMORY(err);
    const qg_arena_mark mark = qg_arena_here(scratch);
    uint32_t *island_mask = QG_NONES(scratch, map->island_count);
    map->hand_links =
        QG_COPY(&mesh->memory, qg_link, closing->hand_links, closing->hand_link_count);
    map->hand_link_count = closing->hand_link_count;
    mesh->optional_sections =
        (qg_bytes){QG_COPY(&mesh->memory, uint8_t, closing->optional_sections.bytes,
                           closing->optional_sections.size),
                   closing->optional_sections.size};
    if (!island_mask || mesh->memory.failed) return QG_OUT_OF_MEMORY(err);
    if (!apply_masks(closing->masks.bytes, map, island_mask))
        return QG_FAIL(err, QG_ERR_FORMAT, "the masks do not match the tiles");
    if (!qg_mesh_finish(mesh, scratch)) return QG_OUT_OF_MEMORY(err);
    qg_arena_rewind(scratch, mark);
    return qg_landmarks_measure(&mesh->landmarks, map, &mesh->connectivity, jobs, &mesh->memory,
                                scratch)
               ? QG_OK
               : QG_OUT_OF_MEMORY(err);
}

static qg_status read_mesh(const qg_archive *archive, qg_arena *scratch, qg_mesh **out,
                           qg_error *err) {
    qg_mesh *mesh = *out = qg_mesh_create(&scratch->allocator, archive->tile_count);
    if (!mesh) return QG_OUT_OF_MEMORY(err);
    for (; mesh->tile_count < archive->tile_count; mesh->tile_count++) {
        const qg_status status = qg_archive_tile(archive, &archive->entries[mesh->tile_count],
                                                 scratch, &mesh->tiles[mesh->tile_count], err);
        if (status != QG_OK) return status;
    }
    const qg_index_data closing = {.settings = &archive->settings,
                                   .masks = archive->masks,
                                   .hand_links = archive->hand_links,
                                   .hand_link_count = archive->hand_link_count,
                                   .optional_sections = archive->optional_sections};
    return qg_archive_blame(archive, qg_mesh_assemble(mesh, &closing, NULL, scratch, err), err);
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

qg_status qg_mesh_save_file(const qg_mesh *mesh, const char *path, qg_error *err) {
    if (!mesh || !path) return QG_FAIL(err, QG_ERR_ARGUMENT, "mesh or path is NULL");
    qg_output *output;
    qg_status status = qg_output_open(path, &mesh->memory.allocator, &output, err);
    if (status != QG_OK) return status;
    status = qg_mesh_save(mesh, qg_output_write, output, err);
    if (status == QG_OK || status == QG_ERR_IO) return qg_output_finish(output, err);
    qg_output_discard(output);
    qg_prefix_error(err, path);
    return status;
}
