/* A job system such as a game has: threads that are started once, and sleep between calls. */
#ifndef QINGGONG_JOBS_THREAD_POOL_H
#define QINGGONG_JOBS_THREAD_POOL_H

#include <qinggong/base.h>

typedef struct thread_pool thread_pool;

/** Makes a pool of `threads` threads, counting the caller's, or of as many as will start. Returns
 *  NULL if memory runs out. */
thread_pool *thread_pool_create(uint32_t threads);

/** Ends the threads. Accepts NULL. */
void thread_pool_destroy(thread_pool *pool);

/** Its `user` is a thread_pool. One thread at a time may call it. */
qg_run_jobs thread_pool_run;

#endif
