/* system.c: implements system.h for Win32, for POSIX, and for targets with no threads. Each of
 * the three supplies count_cores(), start_thread() and join_thread(), and the rest is shared. */
#include "base/prelude.h"

#include "base/system.h"

#if defined(__wasm__) && !defined(__wasm_atomics__) && !defined(QG_NO_THREADS)
#define QG_NO_THREADS
#endif

#if defined(_WIN32)
#include <process.h>
#include <windows.h>
#else
#include <time.h>
#endif

double qg_now_ms(void) {
#if defined(_WIN32)
    LARGE_INTEGER ticks, ticks_per_second;
    (void)QueryPerformanceCounter(&ticks);
    (void)QueryPerformanceFrequency(&ticks_per_second);
    return (double)ticks.QuadPart * 1e3 / (double)ticks_per_second.QuadPart;
#else
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
#endif
}

typedef struct job {
    void (*work)(void *context, uint32_t i);
    void *context;
    uint32_t i;
} job;

static void run_job(const job *task) {
    task->work(task->context, task->i);
}

#if defined(QG_NO_THREADS)

typedef char thread;

static long count_cores(void) {
    return 1;
}

static bool start_thread(thread *handle, job *task) {
    (void)handle, (void)task;
    return false;
}

static void join_thread(thread handle) {
    (void)handle;
}

#elif defined(_WIN32)

typedef HANDLE thread;

static long count_cores(void) {
    DWORD_PTR allowed = 0, all = 0;
    (void)GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    long cores = 0;
    for (; allowed; allowed &= allowed - 1) cores++;
    /* A process that spans several groups of 64 cores has no mask. */
    return cores ? cores : (long)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

static unsigned __stdcall thread_main(void *task) {
    run_job(task);
    return 0;
}

static bool start_thread(thread *handle, job *task) {
    const uintptr_t started = _beginthreadex(NULL, 0, thread_main, task, 0, NULL);
    *handle = (HANDLE)started;
    return started != 0;
}

static void join_thread(thread handle) {
    (void)WaitForSingleObject(handle, INFINITE);
    (void)CloseHandle(handle);
}

#else

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

typedef pthread_t thread;

static long count_cores(void) {
#if defined(__linux__) && defined(CPU_COUNT)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

static void *thread_main(void *task) {
    run_job(task);
    return NULL;
}

static bool start_thread(thread *handle, job *task) {
    return pthread_create(handle, NULL, thread_main, task) == 0;
}

static void join_thread(thread handle) {
    (void)pthread_join(handle, NULL);
}

#endif

uint32_t qg_core_count(void) {
    const long cores = count_cores();
    if (cores < 1) return 1;
    return cores > QG_MAX_THREADS ? QG_MAX_THREADS : (uint32_t)cores;
}

void qg_run_on_threads(void *user, void (*work)(void *context, uint32_t i), void *context,
                       uint32_t count) {
    (void)user;
    struct {
        job task;
        thread handle;
        bool started;
    } jobs[QG_MAX_THREADS];
    /* Job 0 gets no thread, so that the caller works too instead of only waiting. */
    for (uint32_t i = 0; i < count; i++) {
        jobs[i].task = (job){work, context, i};
        jobs[i].started = i > 0 && start_thread(&jobs[i].handle, &jobs[i].task);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (jobs[i].started)
            join_thread(jobs[i].handle);
        else
            run_job(&jobs[i].task);
    }
}
