/* overlap.h: finds the cells that a cell overlaps (regions.h), among those of one region.
 *
 * A column may have a hundred storeys, and a region is on few of them. So only the spans within the
 * region's range of heights are searched, and a tower takes time in proportion to its storeys. */
#ifndef QG_REGION_OVERLAP_H
#define QG_REGION_OVERLAP_H

#include "baker/region/regions.h"

typedef struct qg_overlap_search {
    const qg_floor *floor;
    const uint32_t *label; /* by slot */
    int32_t slack; /* height units; a floor cell's top is at most this far above its ground */
    uint64_t spans_searched;
} qg_overlap_search;

static inline qg_overlap_search
qg_overlap_search_make(const qg_floor *floor, const qg_bake_config *config, const uint32_t *label) {
    return (qg_overlap_search){floor, label, config->max_rise + qg_max(config->rough_depth, 2), 0};
}

/* Returns the spans of a column that may be cells of `region`. */
static inline qg_cell_row qg_spans_within(qg_overlap_search *s, uint32_t column,
                                          const qg_region *region) {
    const int32_t *top = s->floor->spans->high;
    const int32_t low = region->low, high = region->high + s->slack;
    uint32_t first = s->floor->spans->first[column];
    const uint32_t end = s->floor->spans->first[column + 1];
    for (uint32_t count = end - first; count > 1; count -= count / 2)
        first += top[first + count / 2 - 1] < low ? count / 2 : 0;
    uint32_t last = first;
    while (last < end && top[last] <= high) last++;
    s->spans_searched += 1 + last - first;
    return (qg_cell_row){first, last};
}

/* Returns true if a column has a cell other than `except` with the label `wanted`, whose heights
 * are those of `region`. */
static inline bool qg_column_has_label(qg_overlap_search *s, uint32_t column, uint32_t except,
                                       uint32_t wanted, const qg_region *region) {
    /* Two quick tests settle most cases. If all of the region is within a body's height of
     * `except`, no other span of that column can be in it. */
    if (qg_is_cell(except)) {
        const int32_t ground = s->floor->ground[except];
        if (qg_max(region->high - ground, ground - region->low) + s->slack < s->floor->gaps.height)
            return false;
        /* Nor can one be if the span above is over the region's range, and the one below under it.
         */
        const uint32_t *first = s->floor->spans->first + column;
        const int32_t *top = s->floor->spans->high;
        if ((except + 1 == first[1] || top[except + 1] > region->high + s->slack) &&
            (except == first[0] || top[except - 1] < region->low))
            return false;
    }
    for (qg_cell_row spans = qg_spans_within(s, column, region); spans.first < spans.end;
         spans.first++)
        if (s->label[spans.first] == wanted && spans.first != except) return true;
    return false;
}

/* Returns true if `cell` overlaps one with the label `wanted`. Those must not overlap each other.
 */
static inline bool qg_overlaps_label(qg_overlap_search *s, uint32_t cell, uint32_t wanted,
                                     const qg_region *region) {
    const uint32_t column = s->floor->gaps.column[cell];
    bool is_beside = s->label[cell] == wanted;
    for (int d = 0; d < 4; d++) {
        const uint32_t next = qg_neighbour(s->floor, cell, d);
        if (s->label[qg_slot(next)] == wanted)
            is_beside = true;
        else if (qg_column_has_label(s, qg_column_beside(s->floor->spans, column, d), next, wanted,
                                     region))
            return true;
    }
    /* Another cell in this column would overlap the neighbour too. */
    return !is_beside && qg_column_has_label(s, column, cell, wanted, region);
}

#endif
