/* watershed.h: cuts a connected component that overlaps itself (regions.h) into parts that do
 * not, preferring its narrowest places. */
#ifndef QG_REGION_WATERSHED_H
#define QG_REGION_WATERSHED_H

#include "baker/voxel/floor.h"

/* `label` gives each cell's component, of which there are `*count`, and `self_overlapping` marks
 * those to cut. Gives their cells new labels, from `*count` up, such that no two overlapping
 * cells share one, and raises `*count` past them. Labels may be left unused. Returns false if
 * memory runs out. */
bool qg_watershed(const qg_floor *floor, uint32_t *label, uint32_t *count,
                  const uint8_t *self_overlapping, qg_arena *arena);

/* Returns true if `cell` overlaps a cell with the label `wanted`: another in its own column, or
 * one in an adjacent column that is not its neighbour. */
static inline bool qg_overlaps_label(const qg_floor *floor, const uint32_t *label, uint32_t cell,
                                     uint32_t wanted) {
    const uint32_t *first = floor->spans->first, column = floor->gaps.column[cell];
    uint32_t next[4];
    for (int d = 0; d < 4; d++) next[d] = qg_neighbour(floor, cell, d);
    const uint32_t north = column - (uint32_t)floor->spans->width,
                   south = column + (uint32_t)floor->spans->width;
    bool found = false;
    for (uint32_t s = first[column - 1]; s < first[column + 2]; s++) /* west, here and east */
        found |= (label[s] == wanted) & (s != cell) & (s != next[QG_WEST]) & (s != next[QG_EAST]);
    for (uint32_t s = first[north]; s < first[north + 1]; s++)
        found |= (label[s] == wanted) & (s != next[QG_NORTH]);
    for (uint32_t s = first[south]; s < first[south + 1]; s++)
        found |= (label[s] == wanted) & (s != next[QG_SOUTH]);
    return found;
}

#endif
