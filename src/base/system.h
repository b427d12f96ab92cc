/* system.h: what the baker asks of the machine: threads, a clock and the processor's features. */
#ifndef QG_BASE_SYSTEM_H
#define QG_BASE_SYSTEM_H

#include "qinggong/base.h"

/* On Windows, GCC does not align the stack for the 32-byte registers that it saves there. */
#if defined(__x86_64__) && defined(__GNUC__) && (defined(__clang__) || !defined(_WIN32))
#define QG_HAVE_AVX2 1
#define QG_TARGET_AVX2 __attribute__((target("avx2")))
#endif

enum { QG_MAX_THREADS = 256 };

/* True if the AVX2 kernels were compiled and this processor runs them. */
bool qg_has_avx2(void);

uint32_t qg_core_count(void);

/* Milliseconds since some fixed moment. For reports only: no result depends on it. */
double qg_now_ms(void);

/* The default job system: calls work(context, i) for each i below `count` (at most QG_MAX_THREADS),
 * each on its own thread. A job whose thread cannot be started runs on the caller's. */
void qg_run_on_threads(void *user, void (*work)(void *context, uint32_t i), void *context,
                       uint32_t count);

#endif
