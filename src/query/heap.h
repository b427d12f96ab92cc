/* heap.h: the search's queue, a binary heap that gives the least estimate first. */
#ifndef QG_HEAP_H
#define QG_HEAP_H

#include "base/arena.h"

typedef struct qg_task {
    double estimate;
    uint32_t label, kind;
} qg_task;
typedef QG_LIST(qg_task) qg_heap;

/* The heap has room for one more. Among equals the newcomer goes first, being nearer the goal. */
static inline void qg_heap_push(qg_heap *heap, qg_task task) {
    uint32_t at = heap->count++;
    for (; at > 0 && task.estimate <= heap->items[(at - 1) / 2].estimate; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = task;
}

/* The heap is not empty. */
static inline qg_task qg_heap_pop(qg_heap *heap) {
    qg_task *items = heap->items;
    const qg_task first = items[0], last = items[--heap->count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < heap->count; child = 2 * at + 1) {
        child += items[child + 1].estimate < items[child].estimate; /* at most `last` itself */
        if (last.estimate <= items[child].estimate) break;
        items[at] = items[child];
        at = child;
    }
    items[at] = last;
    return first;
}

#endif
