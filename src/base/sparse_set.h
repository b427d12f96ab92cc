/* sparse_set.h: a set of small numbers that remembers the order in which they came, and empties at
 * no cost. It is both the "seen" flags and the queue of a flood, and never needs to grow. */
#ifndef QG_BASE_SPARSE_SET_H
#define QG_BASE_SPARSE_SET_H

#include "base/arena.h"

/* A number is in the set if its place points at an entry that points back (Briggs and Torczon
 * 1993), so stale places do no harm. */
typedef struct qg_sparse_set {
    uint32_t *place; /* by number */
    uint32_t *items, count;
} qg_sparse_set;

/* An empty set for numbers below `limit`. Check the arena for failure. */
static inline qg_sparse_set qg_sparse_set_make(qg_arena *arena, uint32_t limit) {
    qg_sparse_set marks = {.place = QG_ZEROS(arena, uint32_t, limit)};
    marks.items = QG_NEW(arena, uint32_t, limit);
    return marks;
}

static inline bool qg_sparse_set_has(const qg_sparse_set *marks, uint32_t number) {
    return marks->place[number] < marks->count && marks->items[marks->place[number]] == number;
}

static inline void qg_sparse_set_add(qg_sparse_set *marks, uint32_t number) {
    if (qg_sparse_set_has(marks, number)) return;
    marks->place[number] = marks->count;
    marks->items[marks->count++] = number;
}

/* Empties the set, and puts `first` in it. */
static inline void qg_sparse_set_restart(qg_sparse_set *marks, uint32_t first) {
    marks->place[first] = 0;
    marks->items[0] = first;
    marks->count = 1;
}

#endif
