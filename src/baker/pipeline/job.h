/* job.h: one bake in progress.
 *
 *     level.h   checks the input, and sorts it into tiles
 *     plan.c    decides which tiles to make, to reuse or to leave to other shards
 *     slide.c   runs passes 1 and 2 over those, a few rows at a time
 *     output.h  writes each as it is finished, and runs pass 3                                */
#ifndef QG_PIPELINE_JOB_H
#define QG_PIPELINE_JOB_H

#include "baker/pipeline/shard.h"
#include "runtime/world/mesh.h"

enum { QG_MAKE, QG_REUSE, QG_LEAVE }; /* what to do about one tile */

/* One target, while it is being made. */
typedef struct qg_product {
    qg_bake_target *target;
    qg_baker baker;
    uint64_t hash;       /* from qg_digest_bake() */
    qg_archive previous; /* with no tiles, if there is none */
    qg_digest *digests;  /* by the level's tiles; NULL if the plan needs none */
    uint8_t *duty;       /* by the level's tiles: QG_MAKE and so on */
    qg_ledger ledger;
} qg_product;

/* The job's share of a call's progress, which may have several jobs one after another. */
typedef struct qg_pace_keeper {
    double start_ms, tiles_start_ms; /* of the call, and of its first tile */
    double before, share;            /* fractions of the call */
} qg_pace_keeper;

typedef struct qg_job {
    qg_worker_pool pool;
    qg_arena memory;
    /* What is gathered and rasterized for all the products: the widest margin and the lowest body.
     * With one product, they are its own. */
    qg_settings settings;
    qg_bake_config config;
    qg_level level;
    qg_product *products;
    uint32_t product_count;
    qg_pace_keeper pace;
    qg_bake_report report;
} qg_job;

/* A bake of one mesh is these three. Once the first has succeeded, the last must be called; until
 * then the level stays open. `*mesh` is the caller's to destroy, even if the run fails, and is
 * whole after QG_ERR_NO_FLOOR. */
qg_status qg_job_start(qg_job *job, const qg_settings *settings, const qg_bake_options *options,
                       qg_error *err);
qg_status qg_job_run(qg_job *job, const qg_input *input, qg_mesh **mesh, qg_bake_report *report,
                     qg_error *err);
void qg_job_release(qg_job *job);

/* In place of the second, any number of times: makes products that can share their rasterizing, and
 * that have only their targets and bakers so far. */
qg_status qg_job_make(qg_job *job, const qg_input *input, qg_product *products, uint32_t count,
                      qg_error *err);

/* What the job has cost so far. */
qg_bake_report qg_job_report(const qg_job *job);

/* The steps of qg_job_make(). The first gives each product its duties, and opens its ledger. */
qg_status qg_job_plan(qg_job *job, qg_error *err);
qg_status qg_job_slide(qg_job *job, qg_error *err);

/* Tells the caller's watcher that `fraction` of the job is done. Fails with QG_ERR_CANCELLED. */
qg_status qg_job_tell(qg_job *job, double fraction, qg_error *err);

/* Notes the memory that the job holds now, and `more` bytes, if that is the most so far. */
void qg_job_note_peak(qg_job *job, uint64_t more);

/* How many tiles away a change can alter a tile. */
static inline int32_t qg_reach_of(const qg_baker *baker) {
    return qg_wants_links(baker) ? qg_link_reach(&baker->config) : 0;
}

/* Marks a product's target with a failure that is its own. Returns `status`. */
static inline qg_status qg_charge(const qg_product *product, qg_status status) {
    if (status != QG_OK) product->target->status = status;
    return status;
}

/* Replaces a message that the level has no polygons by the likeliest reason, if its triangles give
 * one. */
void qg_explain_no_floor(const qg_level *level, const qg_baker *baker, qg_error *err);

#endif
