/* sparse_set.h: a set of small integers that keeps them in the order of insertion, and can be
 * emptied in constant time (Briggs and Torczon 1993). It serves a breadth-first search as both
 * the visited set and the queue, and never needs to grow. */
#ifndef QG_BASE_SPARSE_SET_H
#define QG_BASE_SPARSE_SET_H

#include "base/arena.h"

/* A number is in the set if its position names an entry of `items` that holds that number.
 * Positions left over from earlier use fail this test, so they need no clearing. */
typedef struct qg_sparse_set {
    uint32_t *position; /* by number: its index in `items`, if it is in the set */
    uint32_t *items, count;
} qg_sparse_set;

/* Returns an empty set for numbers below `limit`. The caller checks the arena for failure. */
static inline qg_sparse_set qg_sparse_set_make(qg_arena *arena, uint32_t limit) {
    qg_sparse_set set = {.position = QG_ZEROS(arena, uint32_t, limit)};
    set.items = QG_NEW(arena, uint32_t, limit);
    return set;
}

static inline bool qg_sparse_set_has(const qg_sparse_set *set, uint32_t number) {
    return set->position[number] < set->count && set->items[set->position[number]] == number;
}

/* Appends a number to `items`, unless it is in the set already. */
static inline void qg_sparse_set_add(qg_sparse_set *set, uint32_t number) {
    if (qg_sparse_set_has(set, number)) return;
    set->position[number] = set->count;
    set->items[set->count++] = number;
}

/* Empties the set, and puts `first` in it. */
static inline void qg_sparse_set_restart(qg_sparse_set *set, uint32_t first) {
    set->position[first] = 0;
    set->items[0] = first;
    set->count = 1;
}

#endif
