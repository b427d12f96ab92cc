#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): libc's switch for sched_getaffinity   \
                     */
#endif
#include "base/system.h"

#include <pthread.h>
#include <sched.h>
#include <time.h>
#include <unistd.h>

bool qg_has_avx2(void) {
#ifdef QG_HAVE_AVX2
    return __builtin_cpu_supports("avx2");
#else
    return false;
#endif
}

uint32_t qg_core_count(void) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
    return cores < 1 ? 1 : cores > QG_MAX_THREADS ? QG_MAX_THREADS : (uint32_t)cores;
}

double qg_now_ms(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

typedef struct thread_job {
    void (*work)(void *context, uint32_t i);
    void *context;
    uint32_t i;
    bool started;
    pthread_t thread;
} thread_job;

static void *run_job(void *argument) {
    const thread_job *job = argument;
    job->work(job->context, job->i);
    return NULL;
}

void qg_run_on_threads(void *user, void (*work)(void *context, uint32_t i), void *context,
                       uint32_t count) {
    (void)user;
    thread_job jobs[QG_MAX_THREADS];
    for (uint32_t i = 0; i < count; i++) {
        jobs[i] = (thread_job){.work = work, .context = context, .i = i};
        jobs[i].started = i > 0 && pthread_create(&jobs[i].thread, NULL, run_job, &jobs[i]) == 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (jobs[i].started)
            (void)pthread_join(jobs[i].thread, NULL);
        else
            work(context, i);
    }
}
