/* union_find.h: disjoint sets (union-find; Tarjan 1975), stored as an array that gives each
 * member's parent. The root of a set is always its lowest member, so the order of the merges
 * cannot change the result. */
#ifndef QG_BASE_UNION_FIND_H
#define QG_BASE_UNION_FIND_H

#include "base/arena.h"

/* Returns `count` sets of one member each, or NULL if memory runs out. */
static inline uint32_t *qg_union_find_make(qg_arena *arena, uint32_t count) {
    uint32_t *parent = QG_NEW(arena, uint32_t, count);
    for (uint32_t i = 0; parent && i < count; i++) parent[i] = i;
    return parent;
}

/* Returns the lowest member of the set that holds `i`, and halves the path to it on the way. */
static inline uint32_t qg_union_find_root(uint32_t *parent, uint32_t i) {
    for (; parent[i] != i; i = parent[i]) parent[i] = parent[parent[i]];
    return i;
}

/* Unites the sets that hold `a` and `b`. */
static inline void qg_union_find_merge(uint32_t *parent, uint32_t a, uint32_t b) {
    a = qg_union_find_root(parent, a);
    b = qg_union_find_root(parent, b);
    parent[a < b ? b : a] = a < b ? a : b;
}

/* Replaces each parent by the number of its set, counting from 0, and returns how many sets
 * there are. The array cannot be used for merging afterwards. */
static inline uint32_t qg_union_find_number(uint32_t *parent, uint32_t count) {
    uint32_t sets = 0;
    /* A parent comes before its children, so it has already been given its set's number. */
    for (uint32_t i = 0; i < count; i++) parent[i] = parent[i] == i ? sets++ : parent[parent[i]];
    return sets;
}

#endif
