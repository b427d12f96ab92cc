/* Changing a world's geometry while the game runs: a crate is dropped, a bridge falls.
 *
 * A change is made in two steps. qg_rebuild_prepare() does the work, on any thread, and only reads
 * the world. qg_rebuild_commit() swaps the new polygons and links in, all at one moment. Queries
 * may run beside both. The world is then what a fresh bake of the changed level would give; the
 * mesh, and its other worlds, are as they were. Land need not be loaded to be changed.
 * changes.h saves and restores a changed world. */
#ifndef QINGGONG_REBUILD_H
#define QINGGONG_REBUILD_H

#include "terrain.h"

#ifdef __cplusplus
extern "C" {
#endif

/** What to change in one world. Leave what you do not need as QG_CHANGE_INIT has it. */
typedef struct qg_change {
    uint32_t struct_size;
    uint32_t reserved; /* 0 */
    /* Obstacles to add. One with the id of an obstacle that is there, baked or added, moves it. */
    const qg_obstacle *obstacles;
    size_t obstacle_count;
    /* The ids of obstacles to remove, before any are added; each must be there. */
    const uint32_t *removed;
    size_t removed_count;
    /* Boxes in which the level's geometry or volumes have changed, at any height. */
    const qg_rectangle *boxes;
    size_t box_count;
    /* The level as it is now, or at least all of it that touches qg_rebuild_extent() of each box.
     * If the mesh was baked without QG_KEEP_SPANS it is needed for obstacles too, around where each
     * was and will be. Its own obstacles, links, seeds and reviewer are not used: the mesh
     * remembers the bake's links and seeds. */
    const qg_input *level;
    qg_link_reviewer *review_link; /* the bake's; it must be given if that had one */
    void *user;                    /* passed to review_link */
} qg_change;
#define QG_CHANGE_INIT                                                                             \
    { sizeof(qg_change), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }

/** Where a change in `box` reads its `level`: the tiles that the box touches, with their margins,
 *  and without QG_KEEP_SPANS the tiles around them too. A box whose low sides are above its
 *  high ones is returned as it is. Thread-safe. */
QG_API qg_rectangle qg_rebuild_extent(const qg_mesh *mesh, qg_rectangle box);

/** Scratch for changing the worlds of one mesh. It holds one prepared change at a time, and one
 *  thread at a time may use it. It also caches up to 8 MiB, to speed up changes near earlier ones.
 */
typedef struct qg_rebuilder qg_rebuilder;

/** Makes a rebuilder for the worlds of `mesh`, which must outlive it. Of `options` it takes the
 *  threads, run_jobs and flags; NULL means the calling thread alone. Its memory comes from the
 *  mesh's allocator. On QG_OK, free `*out` with qg_rebuilder_destroy(). On failure it is NULL.
 *  Thread-safe if that allocator is. */
QG_API qg_status qg_rebuilder_create(const qg_mesh *mesh, const qg_bake_options *options,
                                     qg_rebuilder **out, qg_error *err);

/** Frees a rebuilder, and any change that it has not committed. Accepts NULL. */
QG_API void qg_rebuilder_destroy(qg_rebuilder *rebuilder);

/** What preparing a change took. Times are wall time. */
typedef struct qg_rebuild_report {
    uint32_t struct_size;
    uint32_t tiles_meshed, tiles_linked; /* whose polygons, and whose links, were found again */
    uint32_t tiles_replaced;             /* that the commit will touch */
    double mesh_ms, links_ms;
    double world_ms; /* deciding what is sealed or too small */
} qg_rebuild_report;
#define QG_REBUILD_REPORT_INIT                                                                     \
    { sizeof(qg_rebuild_report), 0, 0, 0, 0, 0, 0 }

/** Works out a change to `world`, in place of any that the rebuilder holds; keeps no pointer into
 *  `change`. Other threads may query and change the world meanwhile. `report` may be NULL.
 *  Fails as a bake does; with QG_ERR_ARGUMENT if an obstacle to remove is not there, or a level or
 *  the bake's reviewer is needed and not given; and with QG_ERR_INPUT if the level differs from the
 *  world outside the boxes. The rebuilder then holds no change. */
QG_API qg_status qg_rebuild_prepare(qg_rebuilder *rebuilder, const qg_world *world,
                                    const qg_change *change, qg_rebuild_report *report,
                                    qg_error *err);

/** Makes the prepared change, at one moment, to the world that it was prepared for. On failure the
 *  world is as it was. After QG_ERR_STALE, which means that another rebuild was committed to it
 *  first, prepare again; after QG_ERR_MEMORY or QG_ERR_IO you may commit again. */
QG_API qg_status qg_rebuild_commit(qg_rebuilder *rebuilder, qg_world *world, qg_error *err);

/** Prepares a change and commits it, and fails as either does. */
QG_API qg_status qg_rebuild(qg_rebuilder *rebuilder, qg_world *world, const qg_change *change,
                            qg_error *err);

/** Is shown one obstacle, as it was rounded to the mesh's units. A box is shown as a prism.
 *  `obstacle` and its outline last only as long as the call. It may change the world. */
typedef void qg_obstacle_visitor(void *user, const qg_obstacle *obstacle);

/** Shows `visit` each obstacle that a world has, baked or added, in ascending order of id. Fails
 *  with QG_ERR_MEMORY or QG_ERR_FORMAT before it shows any. Since 1.1. */
QG_API qg_status qg_world_list_obstacles(const qg_world *world, qg_obstacle_visitor *visit,
                                         void *user, qg_error *err);

#ifdef __cplusplus
}
#endif
#endif
