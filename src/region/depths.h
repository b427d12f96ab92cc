/* depths.h: the distance field of a tile's floor. */
#ifndef QG_DEPTHS_H
#define QG_DEPTHS_H

#include "voxel/floor.h"

/* By cell: how many cells along the axes it is from the edge of its sheet, from 1 up to 255; 0
 * unless it is kept, and in the tile proper. NULL if memory runs out. */
const uint8_t *qg_floor_depths(const qg_floor *floor, qg_arena *arena);

#endif
