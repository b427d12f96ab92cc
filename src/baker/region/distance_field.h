/* distance_field.h: how far each kept cell is from the edge of its connected component
 * (regions.h). The watershed floods this field, and the stage drawings show it.
 *
 * The distance is city-block: it counts steps between neighbours. It is exact wherever the cells
 * link up as a plain grid does. It can be too large near a corner where they do not, such as the
 * end of a wall that has no thickness. That moves only where the watershed cuts. */
#ifndef QG_REGION_DISTANCE_FIELD_H
#define QG_REGION_DISTANCE_FIELD_H

#include "baker/voxel/floor.h"

enum { QG_MAX_DISTANCE = UINT8_MAX };

/* Returns the distance of every cell, from 1 at a component's edge up to QG_MAX_DISTANCE. It is
 * 0 for a cell that is not kept, or not in the tile proper. Returns NULL if memory runs out. */
const uint8_t *qg_distance_field(const qg_floor *floor, qg_arena *arena);

/* Does the same for some components only. `cells` lists all their cells, in ascending order. */
const uint8_t *qg_component_distance_field(const qg_floor *floor, const uint32_t *cells,
                                           uint32_t count, qg_arena *arena);

/* Checks a result of qg_distance_field() against the definition of a distance, as far as the note
 * above promises it. Fails with QG_ERR_BUG. */
qg_status qg_distance_field_validate(const qg_floor *floor, const uint8_t *distance, qg_error *err);

#endif
