/* mesh_open.c: a streamed mesh is a tile store of tiles (tile_store.h), and a map with none in it.
 */
#include "qinggong/stream.h"

#include "base/error.h"
#include "runtime/world/tile_store.h"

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
    return status;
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
