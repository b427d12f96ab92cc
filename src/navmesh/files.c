/* files.c: saving and loading by path. This is the library's only use of files. */
#include "base/error.h"
#include "navmesh/format.h"
#include "navmesh/mesh.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { CHUNK = 64 * 1024, TEMPORARY_NAMES = 1000, SUFFIX_ROOM = 16 };

static qg_status system_error(const char *what, qg_error *err) {
    return QG_FAIL(err, QG_ERR_IO, "cannot %s: %s", what, strerror(errno));
}

/* Reads to the end, so a pipe works too, but gives up early on what is clearly not a mesh. */
static qg_status load_stream(FILE *file, qg_arena *scratch, qg_mesh **out, qg_error *err) {
    QG_LIST(uint8_t) bytes = {0};
    for (size_t got = CHUNK; got == CHUNK;) {
        if (!QG_RESERVE(scratch, &bytes, CHUNK)) return QG_OUT_OF_MEMORY(err);
        got = fread(bytes.items + bytes.count, 1, CHUNK, file);
        bytes.count += (uint32_t)got;
        if (got == CHUNK && memcmp(bytes.items, QG_MAGIC, QG_MAGIC_SIZE) != 0) break;
    }
    if (ferror(file)) return system_error("read", err);
    return qg_mesh_load(bytes.items, bytes.count, &scratch->allocator, out, err);
}

qg_status qg_mesh_load_file(const char *path, const qg_allocator *allocator, qg_mesh **out,
                            qg_error *err) {
    if (out) *out = NULL;
    if (!path || !out) return QG_FAIL(err, QG_ERR_ARGUMENT, "path or out is NULL");
    qg_arena scratch = qg_arena_make(allocator, 0);
    FILE *file = fopen(path, "rb");
    const qg_status status =
        file ? load_stream(file, &scratch, out, err) : system_error("open", err);
    if (file) (void)fclose(file);
    qg_arena_release(&scratch);
    if (status != QG_OK) qg_prefix_error(err, path);
    return status;
}

static bool write_to_file(void *file, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, file) == size;
}

/* Creates a file beside `path` that no other writer has. */
static FILE *create_temporary(const char *path, char *name, size_t room) {
    for (int attempt = 0; attempt < TEMPORARY_NAMES; attempt++) {
        (void)snprintf(name, room, "%s.%d.tmp", path, attempt);
        FILE *file = fopen(name, "wbx");
        if (file || errno != EEXIST) return file;
    }
    return NULL;
}

static qg_status save_and_rename(const qg_mesh *mesh, const char *path, qg_arena *scratch,
                                 qg_error *err) {
    const size_t room = strlen(path) + SUFFIX_ROOM;
    char *name = QG_NEW(scratch, char, room);
    if (!name) return QG_OUT_OF_MEMORY(err);
    FILE *file = create_temporary(path, name, room);
    if (!file) return system_error("write", err);
    qg_status status = qg_mesh_save(mesh, write_to_file, file, err);
    if (status == QG_ERR_IO) status = system_error("write", err);
    if (fclose(file) != 0 && status == QG_OK) status = system_error("write", err);
    if (status == QG_OK && rename(name, path) != 0) status = system_error("write", err);
    if (status != QG_OK) (void)remove(name);
    return status;
}

qg_status qg_mesh_save_file(const qg_mesh *mesh, const char *path, qg_error *err) {
    if (!mesh || !path) return QG_FAIL(err, QG_ERR_ARGUMENT, "mesh or path is NULL");
    qg_arena scratch = qg_arena_make(&mesh->memory.allocator, 0);
    const qg_status status = save_and_rename(mesh, path, &scratch, err);
    qg_arena_release(&scratch);
    if (status != QG_OK) qg_prefix_error(err, path);
    return status;
}
