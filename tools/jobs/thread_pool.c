/* thread_pool.c: every thread, the caller's too, takes the next job under one lock until none is
 * left. Jobs are few and long, so the lock is seldom contended. */
#include "thread_pool.h"

#include <pthread.h>
#include <stdlib.h>

struct thread_pool {
    pthread_mutex_t lock;
    pthread_cond_t has_jobs, is_done;
    void (*work)(void *context, uint32_t i);
    void *context;
    uint32_t count, taken, finished; /* jobs of the present call */
    bool is_closing;
    uint32_t thread_count;
    pthread_t threads[];
};

/* The lock is held before and after, but not during a job. */
static void take_jobs(thread_pool *pool) {
    while (pool->taken < pool->count) {
        const uint32_t job = pool->taken++;
        pthread_mutex_unlock(&pool->lock);
        pool->work(pool->context, job);
        pthread_mutex_lock(&pool->lock);
        if (++pool->finished == pool->count) pthread_cond_signal(&pool->is_done);
    }
}

static void *serve(void *user) {
    thread_pool *pool = user;
    pthread_mutex_lock(&pool->lock);
    for (take_jobs(pool); !pool->is_closing; take_jobs(pool))
        pthread_cond_wait(&pool->has_jobs, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

thread_pool *thread_pool_create(uint32_t threads) {
    thread_pool *pool = calloc(1, sizeof *pool + threads * sizeof(pthread_t));
    if (!pool) return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_jobs, NULL);
    pthread_cond_init(&pool->is_done, NULL);
    while (pool->thread_count + 1 < threads &&
           pthread_create(&pool->threads[pool->thread_count], NULL, serve, pool) == 0)
        pool->thread_count++;
    return pool;
}

void thread_pool_destroy(thread_pool *pool) {
    if (!pool) return;
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = true;
    pthread_cond_broadcast(&pool->has_jobs);
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < pool->thread_count; i++) pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->is_done);
    pthread_cond_destroy(&pool->has_jobs);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

void thread_pool_run(void *user, void (*work)(void *context, uint32_t i), void *context,
                     uint32_t count) {
    thread_pool *pool = user;
    pthread_mutex_lock(&pool->lock);
    pool->work = work;
    pool->context = context;
    pool->count = count;
    pool->taken = pool->finished = 0;
    pthread_cond_broadcast(&pool->has_jobs);
    take_jobs(pool);
    while (pool->finished < count) pthread_cond_wait(&pool->is_done, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}
