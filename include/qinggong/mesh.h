/* A baked mesh: saving it, loading it, and describing it. */
#ifndef QINGGONG_MESH_H
#define QINGGONG_MESH_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Polygons and links, in tiles. It never changes, so any number of threads and worlds can share
 *  it. Queries run on a qg_world made from it. */
typedef struct qg_mesh qg_mesh;

/** Frees a mesh, after all its worlds and queries. Accepts NULL. */
QG_API void qg_mesh_destroy(qg_mesh *mesh);

/** Reads a .qgnav from memory, checking every byte; keeps no pointer into `bytes`.
 *  `allocator` and `err` may be NULL. On QG_OK, free `*out` with qg_mesh_destroy(). On failure
 *  (QG_ERR_FORMAT, QG_ERR_VERSION, QG_ERR_MEMORY) `*out` is NULL. Thread-safe. */
QG_API qg_status qg_mesh_load(const void *bytes, size_t size, const qg_allocator *allocator,
                              qg_mesh **out, qg_error *err);

/** As qg_mesh_load(), from a file; can also fail with QG_ERR_IO. Messages open with the path. */
QG_API qg_status qg_mesh_load_file(const char *path, const qg_allocator *allocator, qg_mesh **out,
                                   qg_error *err);

/** Takes the next `size` bytes of a file. Returns false to stop the save with QG_ERR_IO. */
typedef bool qg_writer(void *user, const void *bytes, size_t size);

/** Writes the mesh as a .qgnav, front to back. Thread-safe if the mesh's allocator is.
 *  A mesh from qg_mesh_open() holds no tiles, and fails with QG_ERR_UNLOADED. */
QG_API qg_status qg_mesh_save(const qg_mesh *mesh, qg_writer *write, void *user, qg_error *err);

/** Writes the mesh under a temporary name and renames it to `path`, so a failure leaves any old
 *  file whole. Messages open with the path. Thread-safe if the mesh's allocator is. */
QG_API qg_status qg_mesh_save_file(const qg_mesh *mesh, const char *path, qg_error *err);

/** As qg_mesh_save(), for the part of the mesh in the box from `low` to `high`, in metres: the
 *  polygons that reach into it, each whole, and the links that start and end in it. Sealed and
 *  pruned floor is left out, and so is what a rebuild would need. Since 1.1. */
QG_API qg_status qg_mesh_save_box(const qg_mesh *mesh, qg_vec3 low, qg_vec3 high, qg_writer *write,
                                  void *user, qg_error *err);

/** Searches keep what they learn about each tile in a cache, which belongs to the mesh and is
 * shared by all its worlds and threads. It starts empty, and changes no answer. */
enum { QG_DEFAULT_CACHE_LIMIT = 28 * 1024 * 1024 }; /* bytes */

/** Sets the most that the cache may hold, and frees what is over that; 0 empties it. Only the tiles
 *  that a search is reading at the time may exceed it. Thread-safe. Since 1.1. */
QG_API void qg_mesh_set_cache_limit(const qg_mesh *mesh, size_t bytes);

/** Returns the bytes that the cache holds now. Thread-safe. Since 1.1. */
QG_API size_t qg_mesh_cache_bytes(const qg_mesh *mesh);

/** A mesh in figures. Sealed and pruned polygons, and their links, are left out of the others. */
typedef struct qg_mesh_info {
    uint32_t struct_size;
    uint32_t format_version;           /* that qg_mesh_save() writes, or that a source has */
    uint64_t tiles, polygons, islands; /* an island is floor joined by walking alone */
    uint64_t sealed_polygons, pruned_polygons;
    uint64_t links, links_by_kind[QG_MOVE_COUNT]; /* one-way links */
    uint64_t file_bytes, memory_bytes;
    double area;       /* square metres, in plan view */
    qg_vec3 low, high; /* the box around the polygons */
    double tile_size;  /* metres */
} qg_mesh_info;
#define QG_MESH_INFO_INIT                                                                          \
    { sizeof(qg_mesh_info), 0, 0, 0, 0, 0, 0, 0, {0}, 0, 0, 0, {0, 0, 0}, {0, 0, 0}, 0 }

/** Fills `info`, started from QG_MESH_INFO_INIT. Reads the whole mesh. Thread-safe.
 *  Of a mesh from qg_mesh_open() it gives what the index says: the tiles, their box at height 0,
 *  and the bytes. The other figures are 0; qg_source_get_info() gives them. */
QG_API qg_status qg_mesh_get_info(const qg_mesh *mesh, qg_mesh_info *info, qg_error *err);

/** Fills `settings`, started from QG_SETTINGS_INIT, with those of the bake; QG_AUTO is replaced by
 *  the value it stood for. Thread-safe. */
QG_API qg_status qg_mesh_get_settings(const qg_mesh *mesh, qg_settings *settings, qg_error *err);

#ifdef __cplusplus
}
#endif
#endif
