/* open_list.h: the open list of A*, which holds the tasks that a search has yet to do and gives the
 * one with the lowest estimate first. It is a binary heap with one refinement: the best of the
 * newest tasks is very often the next to be taken, so it waits unsorted in the last slot, and need
 * not be sifted up and then down again. */
#ifndef QG_PATH_OPEN_LIST_H
#define QG_PATH_OPEN_LIST_H

#include "base/arena.h"
#include "base/geometry.h"

typedef struct qg_search_task {
    double estimate; /* a lower bound on any path that follows from it */
    uint32_t node;   /* an index into the search's nodes */
    uint32_t kind;   /* what to do with that node: one of the QG_TASK values in search.h */
} qg_search_task;
typedef QG_LIST(qg_search_task) qg_search_task_list;

typedef struct qg_open_list {
    qg_search_task_list heap;
} qg_open_list;

/* Adds a task. The heap must have capacity for it. Among equal estimates the newest goes first,
 * since it is likely to be nearer the goal. */
static inline void qg_open_list_push(qg_open_list *open_list, qg_search_task task) {
    qg_search_task *items = open_list->heap.items;
    size_t at = open_list->heap.count++;
    items[at] = task;
    if (at-- == 0) return;
    /* The better of the new task and the waiting one takes the last slot. The other is sifted
     * up. */
    const size_t keeps_place = items[at].estimate < task.estimate;
    const qg_search_task worse = items[at + keeps_place];
    items[at + 1] = items[at + 1 - keeps_place];
    for (; at > 0 && worse.estimate <= items[(at - 1) / 2].estimate; at = (at - 1) / 2)
        items[at] = items[(at - 1) / 2];
    items[at] = worse;
}

/* Returns the lowest estimate. Here and in the next function, the list must not be empty. */
static inline double qg_open_list_min(const qg_open_list *open_list) {
    const qg_search_task *items = open_list->heap.items;
    return qg_fmin(items[0].estimate, items[open_list->heap.count - 1].estimate);
}

/* Removes and returns the task with the lowest estimate. That is either the one that waits in the
 * last slot, or the top of the heap, in which case the waiting one is sifted down from there. */
static inline qg_search_task qg_open_list_pop(qg_open_list *open_list) {
    qg_search_task *items = open_list->heap.items;
    const size_t count = --open_list->heap.count;
    const qg_search_task first = items[0], last = items[count];
    if (last.estimate <= first.estimate) return last;
    size_t at = 0;
    for (size_t child = 1; child < count; child = 2 * at + 1) {
        child += items[child + 1].estimate < items[child].estimate; /* at most `last` itself */
        if (last.estimate <= items[child].estimate) break;
        items[at] = items[child];
        at = child;
    }
    items[at] = last;
    return first;
}

#endif
