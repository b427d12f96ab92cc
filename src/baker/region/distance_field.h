/* distance_field.h: the distance field of a tile's floor. */
#ifndef QG_REGION_DISTANCE_FIELD_H
#define QG_REGION_DISTANCE_FIELD_H

#include "baker/voxel/floor.h"

enum { QG_DEEPEST = UINT8_MAX };

/* By cell: how many cells along the axes it is from the edge of its sheet, from 1 up to
 * QG_DEEPEST; 0 unless it is kept, and in the tile proper. NULL if memory runs out. */
const uint8_t *qg_distance_field(const qg_floor *floor, qg_arena *arena);

/* The same for some sheets only: `cells` lists all of theirs, in order. */
const uint8_t *qg_component_distance_field(const qg_floor *floor, const uint32_t *cells,
                                           uint32_t count, qg_arena *arena);

#endif
