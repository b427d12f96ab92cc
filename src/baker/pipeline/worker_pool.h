/* worker_pool.h: the threads of a bake, each with its worker. */
#ifndef QG_PIPELINE_WORKER_POOL_H
#define QG_PIPELINE_WORKER_POOL_H

#include "baker/pipeline/passes.h"

typedef struct qg_worker_pool {
    qg_bake_options options; /* checked; `threads` is not 0, and `run_jobs` is not NULL */
    qg_arena memory;
    qg_worker *workers; /* one for each thread; a worker takes no memory until it has a task */
    uint32_t busiest;   /* the most workers that have run at once */
} qg_worker_pool;

/* `options` may be NULL. Release the worker pool even if this fails. */
qg_status qg_worker_pool_start(qg_worker_pool *pool, const qg_bake_options *options, qg_error *err);
void qg_worker_pool_release(qg_worker_pool *pool);

/* One item of work. It gets a worker with empty arenas, and reports a failure in its `error`. */
typedef qg_status qg_task(void *context, uint32_t item, qg_worker *w);

/* Does the items below `count`, starting them in order, and returns when all are done. If several
 * fail, the error is that of the first, so it does not depend on the threads. */
qg_status qg_worker_pool_run(qg_worker_pool *pool, qg_task *task, void *context, uint32_t count,
                             qg_error *err);

/* The bytes that the workers hold, and giving them back. */
uint64_t qg_worker_pool_bytes(const qg_worker_pool *pool);
void qg_worker_pool_trim(qg_worker_pool *pool);

#endif
