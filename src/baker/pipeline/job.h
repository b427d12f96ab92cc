/* job.h: the state of one bake in progress. A job bakes one level for one or more targets that
 * can share a rasterization. Its steps are in these files, in order:
 *
 *     level.h       checks the input, and sorts it into tiles
 *     plan.c        decides which tiles to bake, to reuse, or to leave to other shards
 *     scheduler.c   runs passes 1 and 2 (passes.h) over those, a few rows at a time
 *     output.h      writes each tile as it is finished, and runs pass 3
 */
#ifndef QG_PIPELINE_JOB_H
#define QG_PIPELINE_JOB_H

#include "baker/pipeline/shard.h"
#include "runtime/world/mesh.h"

/* What to do about one tile: bake it, copy it from the previous file, or leave it out. */
enum { QG_BAKE_TILE, QG_REUSE_TILE, QG_SKIP_TILE };

/* The working state of one of the caller's targets. */
typedef struct qg_target_state {
    qg_bake_target *given;
    qg_baker baker;
    uint64_t hash;       /* from qg_digest_bake() */
    qg_archive previous; /* with no tiles, if there is none */
    qg_digest *digests;  /* by the level's tiles; NULL if the plan needs none */
    uint8_t *action;     /* by the level's tiles: QG_BAKE_TILE and so on */
    qg_bake_output output;
} qg_target_state;

/* What is needed to report progress. One call may run several jobs, one after another. */
typedef struct qg_progress_timer {
    double start_ms, tiles_start_ms; /* when the call began, and when its first tile did */
    double before, share;            /* fractions of the call: earlier jobs, and this one */
} qg_progress_timer;

typedef struct qg_job {
    qg_worker_pool pool;
    qg_arena memory;
    /* Geometry is gathered and rasterized once for all the targets, with the widest margin and
     * the lowest body among them. With one target, these are that target's own settings. */
    qg_settings settings;
    qg_bake_config config;
    qg_level level;
    qg_target_state *targets;
    uint32_t target_count;
    qg_progress_timer timer;
    qg_bake_report report;
} qg_job;

/* Checks the settings and the options, either of which may be NULL, and sets up the workers. If
 * it succeeds, qg_job_release() must be called. */
qg_status qg_job_start(qg_job *job, const qg_settings *settings, const qg_bake_options *options,
                       qg_error *err);

/* Bakes one mesh with the job's settings. The caller must destroy `*mesh` even if this fails;
 * after QG_ERR_NO_FLOOR it is still a complete mesh. The job's level stays readable. */
qg_status qg_job_run(qg_job *job, const qg_input *input, qg_mesh **mesh, qg_bake_report *report,
                     qg_error *err);

/* Frees the job's workers and its level. */
void qg_job_release(qg_job *job);

/* Bakes `count` targets that can share a rasterization. Only their `given` and `baker` fields
 * must be set, and the rest zero. It may be called any number of times in place of qg_job_run(). */
qg_status qg_job_bake_targets(qg_job *job, const qg_input *input, qg_target_state *targets,
                              uint32_t count, qg_error *err);

/* Returns the time and the memory that the job has used so far. */
qg_bake_report qg_job_report(const qg_job *job);

/* Chooses each target's action for each tile, and opens the target's output. */
qg_status qg_job_plan(qg_job *job, qg_error *err);

/* Carries out the plan, and adds every finished tile to its target's output. */
qg_status qg_job_run_tiles(qg_job *job, qg_error *err);

/* Tells the caller's progress callback that `fraction` of the job is done. Fails with
 * QG_ERR_CANCELLED if the callback asks to stop. */
qg_status qg_job_report_progress(qg_job *job, double fraction, qg_error *err);

/* Raises the reported peak to the memory that the job holds now plus `more` bytes, if that is
 * higher. */
void qg_job_note_peak(qg_job *job, uint64_t more);

/* Returns the distance, in tiles, within which a change to one tile can alter another. */
static inline int32_t qg_dependency_radius(const qg_baker *baker) {
    return qg_wants_links(baker) ? qg_link_reach(&baker->config) : 0;
}

/* Records a failure in the target that caused it, and returns `status`. */
static inline qg_status qg_record_target_status(const qg_target_state *state, qg_status status) {
    if (status != QG_OK) state->given->status = status;
    return status;
}

/* Replaces the general message that a level has no floor with the likeliest reason. It does so
 * only for a level that is all triangles given in arrays. */
void qg_explain_no_floor(const qg_level *level, const qg_baker *baker, qg_error *err);

#endif
