/* bucket_queue.c: the parts of bucket_queue.h that are seldom run. */
#include "runtime/path/bucket_queue.h"

/* After a move, this many buckets lie below the lowest task, for later estimates that are lower. */
enum { SPARE_BUCKETS = 32 };

/* A bucket is widened to this part of the estimates, so that however widely those are spread, a
 * few moves cover them. */
#define LEAST_RELATIVE_WIDTH 1e-4

static void place_buckets(qg_bucket_queue *queue, double base, double width) {
    queue->base = base;
    queue->width = width;
    queue->per_width = 1 / width;
}

static void empty_buckets(qg_bucket_queue *queue) {
    for (uint32_t word = 0; word < QG_BUCKET_WORDS; word++)
        for (uint64_t *bits = &queue->used[word]; *bits != 0; *bits &= *bits - 1) {
            const uint32_t bucket = 64 * word + qg_lowest_bit(*bits);
            queue->last[bucket] = bucket;
        }
    queue->used_words = 0;
}

bool qg_bucket_queue_reset(qg_bucket_queue *queue, double base, double width, qg_arena *memory) {
    if (!queue->last) {
        queue->last = QG_NEW(memory, uint32_t, QG_BUCKETS);
        if (!queue->last) return false;
        for (uint32_t i = 0; i < QG_BUCKETS; i++) queue->last[i] = i;
    }
    empty_buckets(queue);
    queue->tasks.count = QG_BUCKETS;
    place_buckets(queue, base, width);
    return true;
}

void qg_bucket_queue_move_up(qg_bucket_queue *queue) {
    qg_queued_task *tasks = queue->tasks.items;
    const uint32_t first = tasks[QG_BUCKETS - 1].next;
    tasks[queue->last[QG_BUCKETS - 1]].next = QG_NONE;
    double lowest = HUGE_VAL;
    for (uint32_t i = first; i != QG_NONE; i = tasks[i].next)
        lowest = qg_fmin(lowest, tasks[i].estimate);
    const double width = qg_fmax(queue->width, LEAST_RELATIVE_WIDTH * lowest);
    place_buckets(queue, lowest - SPARE_BUCKETS * width, width);
    empty_buckets(queue);
    for (uint32_t i = first, next; i != QG_NONE; i = next) {
        next = tasks[i].next;
        qg_bucket_queue_file(queue, i, tasks[i].estimate);
    }
}
