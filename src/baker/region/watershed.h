/* watershed.h: cutting floor that overlaps itself, at its narrowest places. */
#ifndef QG_REGION_WATERSHED_H
#define QG_REGION_WATERSHED_H

#include "baker/voxel/floor.h"

/* `label` gives each cell's sheet, of `*count`, and `tangled` says which sheets hold rivals. Gives
 * the cells of those sheets new labels, from `*count` up, such that no rivals share one, and raises
 * `*count` past them. Labels may be left unused. False if memory runs out. */
bool qg_watershed(const qg_floor *floor, uint32_t *label, uint32_t *count, const uint8_t *tangled,
                  qg_arena *arena);

/* True if `cell` has a rival with the label `wanted`. */
static inline bool qg_has_rival(const qg_floor *floor, const uint32_t *label, uint32_t cell,
                                uint32_t wanted) {
    const uint32_t *first = floor->spans->first, column = floor->gaps.column[cell];
    uint32_t next[4];
    for (int d = 0; d < 4; d++) next[d] = qg_next(floor, cell, d);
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
