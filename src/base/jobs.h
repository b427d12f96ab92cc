/* jobs.h: how code that knows nothing of threads borrows those of a bake. */
#ifndef QG_BASE_JOBS_H
#define QG_BASE_JOBS_H

#include <stdint.h>

typedef void qg_job_work(void *context, uint32_t index);

typedef struct qg_jobs {
    /* Calls `work` for each index below `count`, perhaps at once, and returns when all are done. */
    void (*run)(void *user, qg_job_work *work, void *context, uint32_t count);
    void *user;
} qg_jobs;

/* With no `jobs`, the work is done on this thread. */
static inline void qg_do_jobs(const qg_jobs *jobs, qg_job_work *work, void *context,
                              uint32_t count) {
    if (jobs && count > 1)
        jobs->run(jobs->user, work, context, count);
    else
        for (uint32_t i = 0; i < count; i++) work(context, i);
}

#endif
