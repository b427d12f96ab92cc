/* union_find.h: disjoint sets (union-find; Tarjan 1975) over an array of parents. The lower root
 * always wins, so the order of the merges cannot change a label. */
#ifndef QG_BASE_UNION_FIND_H
#define QG_BASE_UNION_FIND_H

#include "base/arena.h"

/* `count` sets of one member each, or NULL. */
static inline uint32_t *qg_union_find_make(qg_arena *arena, uint32_t count) {
    uint32_t *parent = QG_NEW(arena, uint32_t, count);
    for (uint32_t i = 0; parent && i < count; i++) parent[i] = i;
    return parent;
}

static inline uint32_t qg_union_find_root(uint32_t *parent, uint32_t i) {
    for (; parent[i] != i; i = parent[i]) parent[i] = parent[parent[i]];
    return i;
}

static inline void qg_union_find_merge(uint32_t *parent, uint32_t a, uint32_t b) {
    a = qg_union_find_root(parent, a);
    b = qg_union_find_root(parent, b);
    parent[a < b ? b : a] = a < b ? a : b;
}

/* Replaces each parent by its set's number, counting from 0, and returns how many sets there are.
 */
static inline uint32_t qg_union_find_number(uint32_t *parent, uint32_t count) {
    uint32_t sets = 0;
    for (uint32_t i = 0; i < count; i++) parent[i] = parent[i] == i ? sets++ : parent[parent[i]];
    return sets;
}

#endif
