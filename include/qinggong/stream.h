/* Streaming: a world that holds only some of its mesh's tiles.
 *
 * A tile is a square of the plane, of every height, so these calls ignore y. A box may be infinite.
 * Tiles can come and go in any order: walks, links and what can be reached always are those of the
 * tiles that are there. Each call that changes a world does so at one moment, and on failure not at
 * all; see qg_world for threads. `allocator` and `err` may always be NULL. */
#ifndef QINGGONG_STREAM_H
#define QINGGONG_STREAM_H

#include "file.h"
#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Reads only the index of a .qgnav. The mesh's worlds start with no tiles, and share those that
 *  they load. What `source` points to must outlive the mesh; it is read by the threads that load,
 *  one at a time. On QG_OK, free `*out` with qg_mesh_destroy(). On failure (QG_ERR_FORMAT,
 *  QG_ERR_VERSION, QG_ERR_IO, QG_ERR_MEMORY) `*out` is NULL. Thread-safe. */
QG_API qg_status qg_mesh_open(const qg_source *source, const qg_allocator *allocator, qg_mesh **out,
                              qg_error *err);

/** As qg_mesh_open(), on a file that stays open until the mesh is destroyed. Messages open with the
 *  path. */
QG_API qg_status qg_mesh_open_file(const char *path, const qg_allocator *allocator, qg_mesh **out,
                                   qg_error *err);

/** Loads every tile that touches a box, in metres, and is not loaded yet. A tile that this world
 *  has rebuilt comes back as it was rebuilt. Fails with QG_ERR_ARGUMENT if `low` is not at or below
 *  `high`, QG_ERR_FORMAT naming a damaged tile, QG_ERR_IO or QG_ERR_MEMORY. */
QG_API qg_status qg_world_load(qg_world *world, qg_vec3 low, qg_vec3 high, qg_error *err);

/** Unloads every tile that touches a box. The handles into them go stale for good. It works on a
 *  world of any mesh, but only an opened mesh frees its tiles. It needs a little memory, so it can
 *  fail with QG_ERR_MEMORY. */
QG_API qg_status qg_world_unload(qg_world *world, qg_vec3 low, qg_vec3 high, qg_error *err);

/** Keeps land loaded around players: loads the tiles within `load_radius` metres of any of
 *  `centres`, and unloads all that are not within `keep_radius` of one. Make that the larger by a
 *  tile or so, and pacing to and fro loads nothing. Fails as qg_world_load() does, and with
 *  QG_ERR_ARGUMENT if it is the smaller. */
QG_API qg_status qg_world_load_around(qg_world *world, const qg_vec3 *centres, size_t count,
                                      float load_radius, float keep_radius, qg_error *err);

/** Whether every tile that touches a box is loaded; give one point twice to ask about it. Where the
 *  mesh has no tile, there is nothing to load. False for a box that qg_world_load() refuses. */
QG_API bool qg_world_is_loaded(const qg_world *world, qg_vec3 low, qg_vec3 high);

/** A world in figures. */
typedef struct qg_world_info {
    uint32_t struct_size;
    uint32_t loaded_tiles, unloaded_tiles;
    uint32_t replaced_tiles; /* that differ from the mesh's, loaded or not */
    uint64_t revision;       /* grows with every change of any kind: redraw when it has */
} qg_world_info;
#define QG_WORLD_INFO_INIT                                                                         \
    { sizeof(qg_world_info), 0, 0, 0, 0 }

/** Fills `info`, started from QG_WORLD_INFO_INIT. It is cheap enough for every tick. */
QG_API qg_status qg_world_get_info(const qg_world *world, qg_world_info *info, qg_error *err);

#ifdef __cplusplus
}
#endif
#endif
