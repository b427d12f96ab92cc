/* Baking for a build pipeline: straight to a file, for several bodies at once, only what has
 * changed, or spread over many machines. Every way gives the bytes that qg_bake() and
 * qg_mesh_save() would. */
#ifndef QINGGONG_PIPELINE_H
#define QINGGONG_PIPELINE_H

#include "bake.h"
#include "file.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { QG_MAX_TARGETS = 64, QG_MAX_SHARDS = 65536 };

/** One thing for a bake to make. Give `write`, `mesh` or both. */
typedef struct qg_bake_target {
    uint32_t struct_size;
    /* With a count that is not 0, make only that share of the tiles, numbered from 1, as a file for
     * qg_merge_shards(). Each shard needs the whole input, and reads through it once. */
    uint32_t shard, shard_count;
    qg_status status; /* set by the bake: QG_OK, unless it failed because of this target */
    const qg_settings *settings; /* NULL: the defaults */
    /* Takes the .qgnav, tile by tile as they are finished. It is called by one thread at a time,
     * which may be any of the bake's. */
    qg_writer *write;
    void *user;     /* passed to write */
    qg_mesh **mesh; /* set on QG_OK; free it with qg_mesh_destroy(). Not for a shard. */
    /* An earlier bake of this level, or NULL. The tiles that no change can have touched are taken
     * from it; none are if the settings or the library's version differ. It is read while the new
     * file is written, and so must not be the file that is being written over. */
    const qg_source *previous;
    uint32_t tiles_baked, tiles_reused; /* set on QG_OK */
} qg_bake_target;
#define QG_BAKE_TARGET_INIT                                                                        \
    { sizeof(qg_bake_target), 0, 0, QG_OK, 0, 0, 0, 0, 0, 0, 0 }

/** Bakes one level for 1 to QG_MAX_TARGETS targets; keeps no pointer into `input`. Targets with the
 *  same cells, slope and QG_TWO_SIDED (and step, if there are voxels) share the rasterizing.
 *  A tile is freed once it is written, unless there is a `mesh` to fill or the input has seeds.
 *  `options` and `err` may be NULL. Thread-safe if the allocator is.
 *  On failure nothing leaks, every `*mesh` is NULL, and what was written is of no use. */
QG_API qg_status qg_bake_targets(const qg_input *input, qg_bake_target *targets, size_t count,
                                 const qg_bake_options *options, qg_error *err);

/** Joins all the shards of one bake, given in any order, into a .qgnav, checking every byte.
 *  The entries of `shards` have one struct_size.
 *  Fails with QG_ERR_SHARD if one is missing, repeated or from another bake, and names it; the
 *  error's item is its index in `shards`, if it has one. The input's hand-placed links and seeds
 *  are placed here, so this can also fail as a bake does. `allocator` and `err` may be NULL.
 *  Thread-safe if the allocator is. On failure nothing leaks, and what was written is of no use. */
QG_API qg_status qg_merge_shards(const qg_source *shards, size_t count, qg_writer *write,
                                 void *user, const qg_allocator *allocator, qg_error *err);

#ifdef __cplusplus
}
#endif
#endif
