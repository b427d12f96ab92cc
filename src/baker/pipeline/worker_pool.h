/* worker_pool.h: a parallel for-loop for the baker. The pool has one worker, with its own
 * arenas, for each thread. The threads themselves come from the caller's job system, or are
 * started for each loop. */
#ifndef QG_PIPELINE_WORKER_POOL_H
#define QG_PIPELINE_WORKER_POOL_H

#include "baker/pipeline/passes.h"

typedef struct qg_worker_pool {
    qg_bake_options options; /* checked; `threads` is not 0, and `run_jobs` is not NULL */
    qg_arena memory;
    qg_worker *workers;    /* one for each thread; a worker takes no memory until it has a task */
    uint32_t peak_workers; /* the most workers that have run at once */
} qg_worker_pool;

/* Checks `options`, which may be NULL, and makes the workers. Release the pool even if this
 * fails. */
qg_status qg_worker_pool_start(qg_worker_pool *pool, const qg_bake_options *options, qg_error *err);

/* Frees the pool and its workers. */
void qg_worker_pool_release(qg_worker_pool *pool);

/* Does one item of work. It gets a worker with empty arenas, and reports a failure in that
 * worker's `error`. */
typedef qg_status qg_worker_task(void *context, uint32_t item, qg_worker *w);

/* Runs `task` on the items from 0 to `count` - 1, starting them in order, and returns when all
 * are done. If several fail, the error is that of the lowest item, so it does not depend on the
 * threads. */
qg_status qg_worker_pool_run(qg_worker_pool *pool, qg_worker_task *task, void *context,
                             uint32_t count, qg_error *err);

/* Returns the bytes that the pool and its workers hold. */
uint64_t qg_worker_pool_bytes(const qg_worker_pool *pool);

/* Frees the workers' arenas. The pool can still be used. */
void qg_worker_pool_trim(qg_worker_pool *pool);

#endif
