/* job.h: one bake in progress, and its three passes. */
#ifndef QG_JOB_H
#define QG_JOB_H

#include "bake/level.h"
#include "bake/passes.h"
#include "bake/verdict.h"
#include "navmesh/mesh.h"

typedef struct qg_job {
    qg_settings settings;
    qg_measures measures;
    qg_baker baker;
    qg_bake_options options;
    qg_arena memory;
    qg_level level;
    qg_plot *plots; /* by the level's tiles */
    uint32_t worker_count;
    qg_worker *workers;
} qg_job;

/* A bake is these three. Once the first has succeeded, the last must be called. `*mesh` is the
 * caller's to destroy, even if the run fails; after QG_ERR_NO_FLOOR its map is laid out and masked.
 */
qg_status qg_job_start(qg_job *job, const qg_settings *settings, const qg_bake_options *options,
                       qg_error *err);
qg_status qg_job_run(qg_job *job, const qg_input *input, qg_mesh **mesh, qg_bake_report *report,
                     qg_error *err);
void qg_job_release(qg_job *job);

/* Pass 3: takes the plots' tiles into a mesh, joins them, and masks what is sealed or pruned. */
qg_status qg_world_pass(qg_job *job, qg_arena *scratch, qg_mesh **out, qg_error *err);

/* Fails with QG_ERR_NO_FLOOR and the likeliest reason. */
qg_status qg_explain_no_floor(const qg_job *job, const qg_map *map, qg_error *err);

#endif
