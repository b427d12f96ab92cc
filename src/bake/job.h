/* job.h: one bake in progress, and its three passes. */
#ifndef QG_JOB_H
#define QG_JOB_H

#include "bake/level.h"
#include "base/system.h"
#include "link/air.h"
#include "navmesh/mesh.h"
#include "voxel/chambers.h"

/* All that the world pass needs to know of a tile beside its polygons. */
typedef struct qg_summary {
    qg_arena memory;
    qg_chambers chambers;
    uint32_t *chamber_of; /* by piece; QG_NONE if any of it is under the open sky */
    uint32_t columns;     /* that hold geometry */
} qg_summary;

/* One of the level's tiles, as far as it has been baked. */
typedef struct qg_plot {
    qg_tile *tile; /* NULL if it has no polygons */
    qg_summary summary;
    qg_air air; /* held only while a tile within reach still has its links to find */
} qg_plot;

/* What one thread keeps from tile to tile. */
typedef struct qg_worker {
    qg_arena arena, scratch;
    double stage_ms[QG_STAGE_COUNT], clock;
    qg_status status;
    qg_error error;
} qg_worker;

typedef struct qg_job {
    qg_settings settings;
    qg_measures measures;
    qg_bake_options options;
    qg_arena memory;
    qg_level level;
    qg_plot *plots; /* by the level's tiles */
    uint32_t worker_count;
    qg_worker *workers;
} qg_job;

static inline bool qg_validates(const qg_job *job) {
    return (job->options.flags & QG_BAKE_VALIDATE) != 0;
}

static inline bool qg_wants_links(const qg_job *job) {
    const qg_abilities *can = &job->measures.can;
    return can->jump > 0 || can->drop > 0 || can->leap > 0 || can->climb > 0;
}

/* Charges the time since the last call to a stage. */
static inline void qg_end_stage(qg_worker *worker, qg_stage stage) {
    const double now = qg_now_ms();
    worker->stage_ms[stage] += now - worker->clock;
    worker->clock = now;
}

/* A bake is these three. Once the first has succeeded, the last must be called. `*mesh` is the
 * caller's to destroy, even if the run fails; after QG_ERR_NO_FLOOR its map is laid out and masked.
 */
qg_status qg_job_start(qg_job *job, const qg_settings *settings, const qg_bake_options *options,
                       qg_error *err);
qg_status qg_job_run(qg_job *job, const qg_input *input, qg_mesh **mesh, qg_bake_report *report,
                     qg_error *err);
void qg_job_release(qg_job *job);

/* Pass 1: a tile's polygons, from the geometry within its margin. */
qg_status qg_mesh_pass(const qg_job *job, uint32_t index, qg_worker *w);

/* Pass 2: a tile's links, from pass 1 of the tiles within reach. */
qg_status qg_link_pass(const qg_job *job, uint32_t index, qg_worker *w);

/* Pass 3: takes the plots' tiles into a mesh, joins them, and masks what is sealed or pruned. */
qg_status qg_world_pass(qg_job *job, qg_arena *scratch, qg_mesh **out, qg_error *err);

/* Masks the islands that are shut inside solids. `map` has the plots' tiles, in order. */
bool qg_seal(const qg_job *job, const qg_map *map, uint8_t *island_mask, qg_arena *scratch);

/* Fails with QG_ERR_NO_FLOOR and the likeliest reason. */
qg_status qg_explain_no_floor(const qg_job *job, const qg_map *map, qg_error *err);

#endif
