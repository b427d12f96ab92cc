/* worker_pool.c: each worker takes the next item until none is left. None ever waits for another,
 * so the caller's job system may run them in any order, or one at a time. */
#include "baker/pipeline/worker_pool.h"

#include "base/atomic.h"
#include "base/error.h"

static qg_status read_options(const qg_bake_options *given, qg_bake_options *full, qg_error *err) {
    *full = (qg_bake_options)QG_BAKE_OPTIONS_INIT;
    const qg_status status =
        qg_read_struct(full, sizeof *full, sizeof *full, given, "options", err);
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
    *pool = (qg_worker_pool){.busiest = 1};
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
    uint64_t held = pool->memory.held;
    for (uint32_t i = 0; i < pool->options.threads; i++)
        held += pool->workers[i].arena.held + pool->workers[i].scratch.held;
    return held;
}

typedef struct shift {
    qg_worker *workers;
    qg_task *task;
    void *context;
    uint32_t count;
    qg_atomic next;
    uint32_t failed[QG_MAX_THREADS]; /* by worker: the item that it failed at, or QG_NONE */
} shift;

static void work(void *context, uint32_t index) {
    shift *s = context;
    qg_worker *w = &s->workers[index];
    s->failed[index] = QG_NONE;
    for (uint32_t item; (item = qg_atomic_add(&s->next, 1)) < s->count;) {
        qg_worker_begin(w);
        w->status = s->task(s->context, item, w);
        if (w->status == QG_OK) continue;
        s->failed[index] = item;
        (void)qg_atomic_swap(&s->next, s->count);
    }
}

qg_status qg_worker_pool_run(qg_worker_pool *pool, qg_task *task, void *context, uint32_t count,
                             qg_error *err) {
    shift s = {.workers = pool->workers, .task = task, .context = context, .count = count};
    const uint32_t hands = count < pool->options.threads ? count : pool->options.threads;
    if (hands > pool->busiest) pool->busiest = hands;
    if (hands > 1)
        pool->options.run_jobs(pool->options.user, work, &s, hands);
    else
        work(&s, 0);
    uint32_t first = 0;
    for (uint32_t i = 1; i < hands; i++)
        if (s.failed[i] < s.failed[first]) first = i;
    if (s.failed[first] == QG_NONE) return QG_OK;
    if (err) *err = pool->workers[first].error;
    return pool->workers[first].status;
}
