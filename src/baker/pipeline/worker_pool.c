/* worker_pool.c: implements the parallel loop with one atomic counter, from which each worker
 * takes the next item until none is left. No worker ever waits for another, so the caller's job
 * system may run them in any order, or one at a time. */
#include "baker/pipeline/worker_pool.h"

#include "base/atomic.h"
#include "base/error.h"

static qg_status read_options(const qg_bake_options *given, qg_bake_options *full, qg_error *err) {
    *full = (qg_bake_options)QG_BAKE_OPTIONS_INIT;
    const qg_status status =
        qg_read_struct(full, sizeof *full, QG_BAKE_OPTIONS_SIZE_V1, given, "options", err);
    if (status != QG_OK) return status;
    if (full->threads > QG_MAX_THREADS)
        return QG_FAIL(err, QG_ERR_SETTING, "threads is %u; need 0 to %d", full->threads,
                       QG_MAX_THREADS);
    if (full->flags & ~(uint64_t)(QG_BAKE_PLAIN | QG_BAKE_VALIDATE))
        return QG_FAIL(err, QG_ERR_SETTING, "options: flags has unknown bits");
    if (full->threads == 0) full->threads = qg_core_count();
    if (!full->run_jobs) full->run_jobs = qg_run_on_threads;
    return QG_OK;
}

qg_status qg_worker_pool_start(qg_worker_pool *pool, const qg_bake_options *options,
                               qg_error *err) {
    *pool = (qg_worker_pool){.peak_workers = 1};
    const qg_status status = read_options(options, &pool->options, err);
    if (status != QG_OK) return status;
    pool->memory = qg_arena_make(pool->options.allocator, 0);
    pool->workers = QG_NEW(&pool->memory, qg_worker, pool->options.threads);
    if (!pool->workers) return QG_OUT_OF_MEMORY(err);
    for (uint32_t i = 0; i < pool->options.threads; i++)
        pool->workers[i] = qg_worker_make(pool->options.allocator);
    return QG_OK;
}

void qg_worker_pool_trim(qg_worker_pool *pool) {
    for (uint32_t i = 0; pool->workers && i < pool->options.threads; i++)
        qg_worker_release(&pool->workers[i]);
}

void qg_worker_pool_release(qg_worker_pool *pool) {
    qg_worker_pool_trim(pool);
    qg_arena_release(&pool->memory);
    pool->workers = NULL;
}

uint64_t qg_worker_pool_bytes(const qg_worker_pool *pool) {
    uint64_t held = pool->memory.allocated_bytes;
    for (uint32_t i = 0; i < pool->options.threads; i++) {
        const qg_shared_block *block = &pool->workers[i].block;
        const size_t now = block->size + block->overflow;
        held += now > block->most_needed ? now : block->most_needed;
    }
    return held;
}

typedef struct parallel_loop {
    qg_worker *workers;
    qg_worker_task *task;
    void *context;
    uint32_t count;
    qg_atomic next;
    uint32_t failed[QG_MAX_THREADS]; /* by worker: the item that it failed at, or QG_NONE */
} parallel_loop;

static void run_worker(void *context, uint32_t index) {
    parallel_loop *loop = context;
    qg_worker *w = &loop->workers[index];
    loop->failed[index] = QG_NONE;
    for (uint32_t item; (item = qg_atomic_add(&loop->next, 1)) < loop->count;) {
        qg_worker_begin(w);
        w->status = loop->task(loop->context, item, w);
        if (w->status == QG_OK) continue;
        loop->failed[index] = item;
        /* Let no more items start. Every lower item has started already, and will finish. */
        (void)qg_atomic_swap(&loop->next, loop->count);
    }
}

qg_status qg_worker_pool_run(qg_worker_pool *pool, qg_worker_task *task, void *context,
                             uint32_t count, qg_error *err) {
    parallel_loop loop = {
        .workers = pool->workers, .task = task, .context = context, .count = count};
    const uint32_t worker_count = count < pool->options.threads ? count : pool->options.threads;
    if (worker_count > pool->peak_workers) pool->peak_workers = worker_count;
    if (worker_count > 1)
        pool->options.run_jobs(pool->options.user, run_worker, &loop, worker_count);
    else
        run_worker(&loop, 0);
    /* Report the lowest item that failed. QG_NONE is higher than any item. */
    uint32_t first = 0;
    for (uint32_t i = 1; i < worker_count; i++)
        if (loop.failed[i] < loop.failed[first]) first = i;
    if (loop.failed[first] == QG_NONE) return QG_OK;
    if (err) *err = pool->workers[first].error;
    return pool->workers[first].status;
}
