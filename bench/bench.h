/* bench.h: one level under measurement, and the sections that measure it.
 *
 * A section is a function that times something and puts its figures into tables. To add one, write
 * it in a file of its own, declare it at the end of this header, and list it in options.c. Its
 * tables then reach the terminal, the JSON and the published pages with no further code. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "heap_counter.h"
#include "options.h"
#include "qinggong/terrain.h"
#include "recast_api.h"
#include "report.h"

#define KIB 1024.0
#define MIB (1024.0 * 1024.0)

/* The ways in which Recast is run, as indices into `recast_configs`. */
enum {
    WATERSHED_SOLO,
    WATERSHED_64,
    WATERSHED_128,
    MONOTONE_SOLO,
    MONOTONE_64,
    MONOTONE_128,
    RECAST_CONFIGS
};
extern const recast_config recast_configs[RECAST_CONFIGS];

typedef struct bench {
    const options *chosen;
    report *results;
    qg_input input;

    /* Baking is most of a run's time, so the sections share their meshes. Each is made when it is
     * first needed; get them from the functions below. */
    heap_counter heap;    /* counts Qinggong's shared meshes, and all that is made from them */
    qg_mesh *qinggong[2]; /* without links, and with them */
    detour_mesh *detour[RECAST_CONFIGS];
    bool recast_tried[RECAST_CONFIGS]; /* so that a bake which failed is not tried again */
    struct workload *workload;         /* see workload.h */
} bench;

/* Ends the program, with the error's message, unless `status` is QG_OK. */
void require_ok(qg_status status, const qg_error *err);

qg_mesh_info info_of(const qg_mesh *mesh);

/* Bakes at the default settings, or with every ability 0. `allocator` and `cost` may be NULL. */
qg_mesh *bake_qinggong(const bench *b, bool links, uint32_t threads, const qg_allocator *allocator,
                       qg_bake_report *cost);

/* Returns a mesh's file, as an stb_ds array. */
char *saved_mesh(const qg_mesh *mesh);

/* The crate that sections drop into worlds. */
#define CRATE_SIDE 1.5f /* metres */
qg_obstacle crate_at(qg_vec3 position, uint32_t id);

/* Saves `baked` and loads it again, as a game would, and makes that copy the shared mesh, of which
 * there must be none yet. Returns the bytes that the copy holds. */
size_t share_qinggong_mesh(bench *b, bool links, const qg_mesh *baked);

/* Bakes with one of `recast_configs`, and makes the result the shared mesh. Returns false if Recast
 * is left out, or cannot bake the level that way. */
bool bake_recast(bench *b, int config, recast_report *cost);

/* These return the shared meshes, and bake them if need be. Detour's may be NULL. */
const qg_mesh *shared_qinggong_mesh(bench *b, bool links);
const detour_mesh *shared_detour_mesh(bench *b, int config);
void free_shared_meshes(bench *b);

/* Counts the rounds of a timing. A round runs every variant once, so a machine that slows down or
 * speeds up does so for all of them:
 *     for (rounds r = start_rounds(b); next_round(&r);) ...
 * It stops after --repeats rounds, or sooner once --seconds have passed. */
typedef struct rounds {
    size_t started, limit;
    double deadline_ms;
} rounds;
rounds start_rounds(const bench *b);
bool next_round(rounds *r);

/* The sections. */
void measure_bakes(bench *b);
void measure_paths(bench *b);
void measure_points(bench *b);
void measure_path_length(bench *b);
void measure_long_paths(bench *b);
void measure_filters(bench *b);
void measure_followers(bench *b);
void measure_replanning(bench *b);
void measure_crowds(bench *b);
void measure_large_crowds(bench *b);
void measure_rebuilds(bench *b);
void measure_generated(bench *b);
void measure_tower(bench *b);

#endif
