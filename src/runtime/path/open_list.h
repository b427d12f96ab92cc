/* open_list.h: the tasks that a search has yet to do, in a binary heap that gives the least first.
 * The best of the newest tasks is most often the next, so it waits at the heap's end, unsorted.
 *
 * Across a city many ways are almost equally good, and to tell them apart is most of a search's
 * work. So a far trip starts with a dive: tasks are taken in a greedy order, which finds some path
 * at once. The queue then surfaces. It goes back to the order of the estimates, and keeps only the
 * tasks that could beat that path by more than the allowance (Pearl and Kim 1982). */
#ifndef QG_PATH_OPEN_LIST_H
#define QG_PATH_OPEN_LIST_H

#include "base/arena.h"
#include "base/geometry.h"

typedef struct qg_task {
    double estimate; /* no path that follows from it is cheaper */
    uint32_t label, kind;
} qg_task;
typedef QG_LIST(qg_task) qg_task_list;

typedef struct qg_queue {
    qg_task_list heap; /* in a dive, each has the greedy order and an index into `sunk` */
    qg_task_list sunk;
    double order; /* in a dive, that of the task in hand */
    bool is_diving;
} qg_queue;

/* The heap has room for one more. Among equals the newcomer goes first, being nearer the goal. */
static inline void qg_queue_push(qg_queue *queue, qg_task task) {
    qg_task *items = queue->heap.items;
    uint32_t at = queue->heap.count++;
    items[at] = task;
    if (at-- == 0) return;
    const uint32_t keeps_place = items[at].estimate < task.estimate;
    const qg_task worse = items[at + keeps_place];
    items[at + 1] = items[at + 1 - keeps_place];
    for (; at > 0 && worse.estimate <= items[(at - 1) / 2].estimate; at = (at - 1) / 2)
        items[at] = items[(at - 1) / 2];
    items[at] = worse;
}

/* The same in a dive. Check the arena for failure. */
static inline void qg_queue_sink(qg_queue *queue, qg_task task, double order, qg_arena *memory) {
    if (QG_APPEND(memory, &queue->sunk, task))
        qg_queue_push(queue, (qg_task){order, queue->sunk.count - 1, 0});
}

/* These three need a queue that is not empty. */
static inline double qg_queue_least(const qg_queue *queue) {
    const qg_task *items = queue->heap.items;
    return qg_fmin(items[0].estimate, items[queue->heap.count - 1].estimate);
}

static inline qg_task qg_heap_pop(qg_task_list *heap) {
    qg_task *items = heap->items;
    const uint32_t count = --heap->count;
    const qg_task first = items[0], last = items[count];
    if (last.estimate <= first.estimate) return last;
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; child = 2 * at + 1) {
        child += items[child + 1].estimate < items[child].estimate; /* at most `last` itself */
        if (last.estimate <= items[child].estimate) break;
        items[at] = items[child];
        at = child;
    }
    items[at] = last;
    return first;
}

static inline qg_task qg_queue_pop(qg_queue *queue) {
    const qg_task task = qg_heap_pop(&queue->heap);
    if (!queue->is_diving) return task;
    queue->order = task.estimate;
    return queue->sunk.items[task.label];
}

/* Ends a dive, and keeps the tasks whose estimates are under `limit`. */
static inline void qg_queue_surface(qg_queue *queue, double limit) {
    const uint32_t count = queue->heap.count;
    queue->is_diving = false;
    queue->heap.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const qg_task task = queue->sunk.items[queue->heap.items[i].label];
        if (task.estimate < limit) qg_queue_push(queue, task);
    }
}

#endif
