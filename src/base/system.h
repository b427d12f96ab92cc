/* system.h: what the baker asks of the operating system: threads, the number of cores and a
 * clock. */
#ifndef QG_BASE_SYSTEM_H
#define QG_BASE_SYSTEM_H

#include "qinggong/base.h"

enum { QG_MAX_THREADS = 256 };

/* Returns how many cores this process may run on, from 1 to QG_MAX_THREADS. */
uint32_t qg_core_count(void);

/* Returns the milliseconds since some fixed moment. It is for reports only: no result depends on
 * it. */
double qg_now_ms(void);

/* The default job system: calls work(context, i) for each i below `count` (at most QG_MAX_THREADS),
 * each on its own thread. A job whose thread cannot be started runs on the caller's. */
void qg_run_on_threads(void *user, void (*work)(void *context, uint32_t i), void *context,
                       uint32_t count);

#endif
