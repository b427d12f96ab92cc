/* extents.h: lists of ranges of heights, which are how the link stage sees a cell. */
#ifndef QG_LINK_EXTENTS_H
#define QG_LINK_EXTENTS_H

#include "base/arena.h"
#include "base/geometry.h"

/* A range of heights. */
typedef struct qg_extent {
    int32_t low, high; /* height units */
} qg_extent;

/* One cell's disjoint extents, from the lowest up. The list ends with QG_EXTENTS_END, which is
 * above every height, so a search upward needs no other test for the end. */
typedef const qg_extent *qg_extent_list;

#define QG_EXTENTS_END ((qg_extent){QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT})

static inline size_t qg_count_extents(qg_extent_list list) {
    size_t count = 0;
    while (list[count].low != QG_HEIGHT_LIMIT) count++;
    return count;
}

/* Adds an extent, which starts no lower than the last, to the list from `first` up to `end`.
 * Returns its new end. */
static inline qg_extent *qg_extents_add(const qg_extent *first, qg_extent *end, qg_extent e) {
    if (end == first || e.low >= end[-1].high) {
        *end = e;
        return end + 1;
    }
    end[-1].high = qg_max(end[-1].high, e.high);
    return end;
}

/* True if an extent list has an extent that reaches between two heights. */
static inline bool qg_extents_overlap(qg_extent_list list, int32_t low, int32_t high) {
    while (list->high < low) list++;
    return list->low <= high;
}

/* The top of the highest extent that starts at or below `y`, or -QG_HEIGHT_LIMIT. */
static inline int32_t qg_extents_top(qg_extent_list list, int32_t y) {
    int32_t top = -QG_HEIGHT_LIMIT;
    for (; list->low <= y; list++) top = list->high;
    return top;
}

/* Heights at which only some fine cells of a cell are blocked (pinches.h). A list of these is in
 * order of `low`, may overlap, and ends with one whose extent is QG_EXTENTS_END. */
typedef struct qg_partial_extent {
    qg_extent extent;
    uint32_t mask;
} qg_partial_extent;

typedef struct qg_column {
    qg_extent_list solid;
    qg_extent_list blocked; /* the feet cannot be strictly inside these, anywhere in the cell */
} qg_column;

/* Lists one after another, each with its end. A list's *place* is the index of its first item. */
typedef QG_LIST(qg_extent) qg_extent_array;

#endif
