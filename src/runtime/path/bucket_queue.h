/* bucket_queue.h: the open list of the graph's search (graph_search.h), and the queue in which the
 * funnel search (search.h) keeps its links. Tasks are kept in buckets by their estimates (Dial
 * 1969), and those of one bucket are taken in the order in which they came. That order is only
 * nearly right, which is enough for a search that expands a vertex again when it finds a cheaper
 * way to it. In return, adding or taking a task has no branch to mispredict, and those are most of
 * a heap's time.
 *
 * The first bucket also takes all lower estimates, and the last all higher ones. When only the last
 * has tasks, the buckets are moved up to them. */
#ifndef QG_PATH_BUCKET_QUEUE_H
#define QG_PATH_BUCKET_QUEUE_H

#include "base/arena.h"
#include "base/geometry.h"

#include <float.h>

enum { QG_BUCKET_WORDS = 16, QG_BUCKETS = 64 * QG_BUCKET_WORDS };

typedef struct qg_queued_task {
    uint32_t next, task;
    float estimate;
} qg_queued_task;

typedef struct qg_bucket_queue {
    double base, width, per_width; /* bucket i starts at the estimate base + i * width */
    /* The first items are the heads of the buckets' lists, and tasks are appended after them. */
    QG_LIST(qg_queued_task) tasks;
    uint32_t *last;                 /* by bucket: its last task, or its head if it is empty */
    uint64_t used[QG_BUCKET_WORDS]; /* a bit for each bucket that has a task */
    uint32_t used_words;            /* a bit for each of those words that is not 0 */
} qg_bucket_queue;

/* Empties a queue, which starts as zeros, and places its buckets. `tasks` must have capacity
 * for their heads. Returns false if memory runs out. */
bool qg_bucket_queue_reset(qg_bucket_queue *queue, double base, double width, qg_arena *memory);

/* Moves the buckets up to the tasks in the last, which must be the only one that has any. */
void qg_bucket_queue_move_up(qg_bucket_queue *queue);

/* Puts one of the queue's tasks at the end of its bucket. */
static inline void qg_bucket_queue_file(qg_bucket_queue *queue, uint32_t index, double estimate) {
    const uint32_t bucket =
        (uint32_t)(int32_t)qg_clamp((estimate - queue->base) * queue->per_width, 0, QG_BUCKETS - 1);
    queue->tasks.items[queue->last[bucket]].next = index;
    queue->last[bucket] = index;
    queue->used[bucket / 64] |= (uint64_t)1 << bucket % 64;
    queue->used_words |= 1U << bucket / 64;
}

/* Adds a task, whose estimate must be finite. `tasks` must have capacity for it. */
static inline void qg_bucket_queue_push(qg_bucket_queue *queue, double estimate, uint32_t task) {
    queue->tasks.items[queue->tasks.count] =
        (qg_queued_task){0, task, (float)qg_fmin(estimate, FLT_MAX)};
    qg_bucket_queue_file(queue, queue->tasks.count++, estimate);
}

static inline uint32_t qg_first_bucket(const qg_bucket_queue *queue) {
    const uint32_t word = qg_lowest_bit(queue->used_words);
    return 64 * word + qg_lowest_bit(queue->used[word]);
}

/* Returns a lower bound on every estimate, which is HUGE_VAL if there is no task. */
static inline double qg_bucket_queue_bound(qg_bucket_queue *queue) {
    if (queue->used_words == 0) return HUGE_VAL;
    if (qg_first_bucket(queue) == QG_BUCKETS - 1) qg_bucket_queue_move_up(queue);
    const uint32_t bucket = qg_first_bucket(queue);
    return bucket > 0 ? queue->base + bucket * queue->width : 0;
}

/* Removes and returns the first task of the first bucket. There must be one. */
static inline uint32_t qg_bucket_queue_pop(qg_bucket_queue *queue) {
    const uint32_t bucket = qg_first_bucket(queue), word = bucket / 64;
    qg_queued_task *tasks = queue->tasks.items;
    const uint32_t first = tasks[bucket].next, was_last = first == queue->last[bucket];
    tasks[bucket].next = tasks[first].next;
    queue->last[bucket] ^= (first ^ bucket) & (0U - was_last);
    queue->used[word] ^= (uint64_t)was_last << bucket % 64;
    queue->used_words ^= (uint32_t)(queue->used[word] == 0) << word;
    return tasks[first].task;
}

#endif
