/* jobs.h: a parallel for loop behind a function pointer. It lets runtime code, which links no
 * thread library, run its work on the threads of a bake. */
#ifndef QG_BASE_JOBS_H
#define QG_BASE_JOBS_H

#include <stdint.h>

typedef void qg_job_work(void *context, uint32_t index);

typedef struct qg_jobs {
    /* Calls `work` for each index below `count`, perhaps in parallel, and waits for them all. */
    void (*run)(void *user, qg_job_work *work, void *context, uint32_t count);
    void *user;
} qg_jobs;

/* Runs the loop through `jobs`, or on the calling thread if `jobs` is NULL. */
static inline void qg_do_jobs(const qg_jobs *jobs, qg_job_work *work, void *context,
                              uint32_t count) {
    if (jobs && count > 1)
        jobs->run(jobs->user, work, context, count);
    else
        for (uint32_t i = 0; i < count; i++) work(context, i);
}

#endif
