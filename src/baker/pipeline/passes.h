/* passes.h: passes 1 and 2, for one tile at a time. A bake and a rebuild both drive these:
 *
 *     tile input --qg_spans_pass--> spans --qg_mesh_pass--> tile --.
 *                                  '----qg_solid_columns_pass----> air  --+-- of the tiles within
 * reach
 *                                                               '--qg_link_pass--> links
 *
 * Pass 3 is in classify_islands.h. Each call reports a failure in its worker's `error`. */
#ifndef QG_PIPELINE_PASSES_H
#define QG_PIPELINE_PASSES_H

#include "baker/link/links.h"
#include "base/system.h"
#include "runtime/format/format.h"

/* What the passes know of one body. It never changes, and all threads share it. */
typedef struct qg_baker {
    qg_settings settings;
    qg_bake_config config;
    bool validates;
} qg_baker;

/* `settings` are resolved; `flags` are those of qg_bake_options. */
qg_baker qg_baker_make(const qg_settings *settings, uint64_t flags);

static inline bool qg_wants_links(const qg_baker *baker) {
    const qg_abilities *can = &baker->config.can;
    return can->jump > 0 || can->drop > 0 || can->leap > 0 || can->climb > 0;
}

static inline bool qg_keeps_spans(const qg_baker *baker) {
    return (baker->settings.flags & QG_KEEP_SPANS) != 0;
}

/* What one thread keeps from tile to tile. What a pass leaves in `arena` lasts until
 * qg_worker_begin(); any pass may clear `scratch`. Tiles come from the arenas' allocator. */
typedef struct qg_worker {
    qg_arena arena, scratch;
    double stage_ms[QG_STAGE_COUNT], clock;
    qg_status status;
    qg_error error;
} qg_worker;

qg_worker qg_worker_make(const qg_allocator *allocator);
void qg_worker_begin(qg_worker *w); /* before each tile: empties the arenas, and starts the clock */
void qg_worker_release(qg_worker *w);

/* Charges the time since the last call to a stage. */
static inline void qg_end_stage(qg_worker *worker, qg_stage stage) {
    const double now = qg_now_ms();
    worker->stage_ms[stage] += now - worker->clock;
    worker->clock = now;
}

/* One tile, as far as it has been baked. */
typedef struct qg_tile_result {
    qg_tile *tile;        /* NULL if there is no geometry */
    qg_solid_columns air; /* held only while a tile within reach still has its links to find */
    uint32_t columns;     /* that hold geometry */
} qg_tile_result;

qg_tile_result qg_tile_result_make(const qg_allocator *allocator);
void qg_tile_result_release(
    qg_tile_result *plot); /* frees the tile and the air; the plot can be used again */

/* Reports why qg_rasterize() failed with the worker's arenas. */
qg_status qg_fail_to_rasterize(qg_worker *w);

/* Pass 1. The tile has no links and no input hash yet. `optional_sections` are sections that ride
 * with it. */
qg_status qg_spans_pass(const qg_baker *baker, const qg_tile_input *scene, qg_spans *spans,
                        qg_worker *w);
qg_status qg_mesh_pass(const qg_baker *baker, const qg_tile_input *scene, const qg_spans *spans,
                       qg_bytes optional_sections, qg_tile_result *plot, qg_worker *w);
qg_status qg_solid_columns_pass(const qg_baker *baker, const qg_tile_input *scene,
                                const qg_spans *spans, qg_tile_result *plot, qg_worker *w);

/* The plot at (x, z), in tiles, or NULL. */
typedef const qg_tile_result *qg_tile_result_finder(const void *user, int32_t x, int32_t z);

/* Lays out the plots within qg_link_reach() of a tile, in the worker's scratch. */
qg_status qg_window_open(const qg_baker *baker, const qg_tile *middle, qg_tile_result_finder *find,
                         const void *user, qg_window *window, qg_worker *w);

/* Pass 2. The links are left in the worker's arena. `input` gives only the reviewer. */
qg_status qg_link_pass(const qg_baker *baker, const qg_window *window, const qg_tile *tile,
                       const qg_input *input, qg_link_list *links, qg_worker *w);

#endif
