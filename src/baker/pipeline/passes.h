/* passes.h: the work that is done on one tile at a time. Bakes and rebuilds both use it.
 *
 * A bake has three passes. Pass 1 rasterizes a tile's geometry into solid spans, and makes its
 * polygons. Pass 2 finds its links, such as jumps and drops, from what pass 1 made of all the
 * tiles within reach. Pass 3 (classify_islands.h and output.h) works on the whole level.
 *
 *     tile input --qg_spans_pass--> spans --qg_mesh_pass-----------> polygons ------.
 *                                     '-----qg_solid_columns_pass--> solid columns -+
 *                                                                                   |
 *                                   links <--qg_link_pass-- all tiles within reach -'
 *
 * Each call reports a failure in its worker's `error`. */
#ifndef QG_PIPELINE_PASSES_H
#define QG_PIPELINE_PASSES_H

#include "baker/link/links.h"
#include "baker/terrain/base_geometry.h"
#include "base/system.h"
#include "runtime/format/format.h"

/* The settings for one body, and what is derived from them. It never changes, so all threads
 * share it. */
typedef struct qg_baker {
    qg_settings settings;
    qg_bake_config config;
} qg_baker;

/* Makes a baker from settings that qg_settings_resolve() has checked. `flags` are those of
 * qg_bake_options. */
qg_baker qg_baker_make(const qg_settings *settings, uint64_t flags);

/* Returns true if the body has any move that needs a link, so that pass 2 must run. */
static inline bool qg_wants_links(const qg_baker *baker) {
    const qg_abilities *can = &baker->config.abilities;
    return can->jump > 0 || can->drop > 0 || can->leap > 0 || can->climb > 0;
}

/* Returns true if tiles store their spans, so that they can be rebuilt without the level. */
static inline bool qg_keeps_spans(const qg_baker *baker) {
    return (baker->settings.flags & QG_KEEP_SPANS) != 0;
}

/* What one thread keeps from tile to tile. What a pass leaves in `arena` lasts until
 * qg_worker_begin(); any pass may clear `scratch`. Tiles come from the arenas' allocator. */
typedef struct qg_worker {
    qg_arena arena, scratch;
    qg_shared_block block; /* of those two; lists grow in place only in `scratch` */
    double stage_ms[QG_STAGE_COUNT], clock;
    qg_status status;
    qg_error error;
} qg_worker;

/* Makes a worker, which allocates nothing until it is used. */
qg_worker qg_worker_make(const qg_allocator *allocator);

/* Empties the arenas and starts the clock. Call it before each tile. */
void qg_worker_begin(qg_worker *w);

/* Frees the worker's memory. The worker can be used again. */
void qg_worker_release(qg_worker *w);

/* Adds the time since the last call to a stage's total. */
static inline void qg_end_stage(qg_worker *worker, qg_stage stage) {
    const double now = qg_now_ms();
    worker->stage_ms[stage] += now - worker->clock;
    worker->clock = now;
}

/* One tile, as far as it has been baked. */
typedef struct qg_tile_result {
    qg_tile *tile;                  /* NULL if there is no geometry */
    qg_solid_columns solid_columns; /* kept while a tile within reach still has its links to find */
    uint32_t column_count;          /* how many of the tile's columns hold geometry */
} qg_tile_result;

/* Makes an empty result. */
qg_tile_result qg_tile_result_make(const qg_allocator *allocator);

/* Frees the tile and the solid columns. The result can be used again. */
void qg_tile_result_release(qg_tile_result *result);

/* Reports why qg_rasterize() failed with the worker's arenas. */
qg_status qg_fail_to_rasterize(qg_worker *w);

/* Rasterizes a tile's input into spans, which are left in the worker's arena. */
qg_status qg_spans_pass(const qg_baker *baker, const qg_tile_input *tile_input, qg_spans *spans,
                        qg_worker *w);

/* Makes the result's tile from the spans. The tile has no links and no input hash yet.
 * `optional_sections` are stored with it. */
qg_status qg_mesh_pass(const qg_baker *baker, const qg_tile_input *tile_input,
                       const qg_spans *spans, qg_bytes optional_sections, qg_tile_result *result,
                       qg_worker *w);

/* Makes the result's solid columns, which pass 2 tests moves against, at least in the cells that
 * are `wanted`. The result must have its tile. */
qg_status qg_solid_columns_pass(const qg_baker *baker, const qg_tile_input *tile_input,
                                const qg_spans *spans, qg_bounds wanted, qg_tile_result *result,
                                qg_worker *w);

/* Runs the rest of pass 1 on `spans`, which were rasterized from `tile_input`. The result gets
 * its tile, and its solid columns if links are wanted. */
qg_status qg_tile_pass(const qg_baker *baker, const qg_tile_input *tile_input,
                       const qg_spans *spans, qg_tile_result *result, qg_worker *w);

/* Makes a tile's base geometry, in the worker's arena: the level without its obstacles, and with
 * its enclosures already found. `spans` may be NULL; otherwise they were rasterized from
 * `tile_input`, obstacles included. */
qg_status qg_base_geometry_pass(const qg_baker *baker, const qg_tile_input *tile_input,
                                const qg_spans *spans, qg_base_geometry *base, qg_worker *w);

/* Does what qg_tile_pass() does, from base geometry and the obstacles on it. The tile stores the
 * base geometry if `stores_base` is true. */
qg_status qg_obstacle_pass(const qg_baker *baker, const qg_base_geometry *base, qg_prisms obstacles,
                           bool stores_base, qg_tile_result *result, qg_worker *w);

/* Returns the result for the tile at (x, z), or NULL if there is none. */
typedef const qg_tile_result *qg_tile_result_finder(const void *user, int32_t x, int32_t z);

/* Collects the results within qg_link_reach() of `middle` into a window for pass 2, in the
 * worker's scratch arena. */
qg_status qg_window_open(const qg_baker *baker, const qg_tile *middle, qg_tile_result_finder *find,
                         const void *user, qg_window *window, qg_worker *w);

/* Runs pass 2 on one tile. The links are left in the worker's scratch arena. Only the link reviewer
 * of `input` is used. */
qg_status qg_link_pass(const qg_baker *baker, const qg_window *window, const qg_tile *tile,
                       const qg_input *input, qg_link_list *links, qg_worker *w);

#endif
