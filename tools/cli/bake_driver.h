/* Bakes one level, from its files to a .qgnav for each body. `qinggong bake` does this once, or
 * with --each, once for every map. */
#ifndef QINGGONG_CLI_BAKE_DRIVER_H
#define QINGGONG_CLI_BAKE_DRIVER_H

#include "request.h"

typedef struct shard_choice {
    uint32_t number, count; /* both 0 for a whole bake */
} shard_choice;

/* The flags that say how a bake runs, beside those in its request. */
typedef struct bake_plan {
    const char *update;
    shard_choice shard;
    bool each, progress;
} bake_plan;

/* One body's file. */
typedef struct baked_file {
    const body *body;
    char *path;
    char *previous;    /* the file to update from, or NULL */
    bool is_unchanged; /* it already had these bytes, and was left alone */
    uint32_t tiles_baked, tiles_reused;
    qg_mesh_info info; /* of a shard, only file_bytes */
} baked_file;

typedef struct baked_level {
    baked_file *files; /* a growing array */
    size_t triangles;
    qg_bake_report cost;
} baked_level;

/** Lists a file for each of the request's bodies. If `is_named`, the body's name goes before the
 *  extension of `path`, and of `previous`, which may be NULL. Free it with baked_level_free(). */
baked_level baked_level_of(const bake_request *request, const char *path, const char *previous,
                           bool is_named);
void baked_level_free(baked_level *baked);

/** Reads the request's level, bakes it and writes the files. Returns an exit status. */
int bake_level(const bake_request *request, const bake_plan *plan, baked_level *baked);

/** The summary of one file, as a JSON object. */
json_t *baked_file_json(const baked_level *baked, const baked_file *file, const bake_plan *plan);

/** bake --each: bakes each of the request's files as a level of its own, and prints a table. */
int bake_each(const bake_request *request, const bake_plan *plan);

#endif
