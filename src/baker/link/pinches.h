/* pinches.h: where the body fits in narrow places, to the nearest fine cell.
 *
 * Dilating whole columns (clearance.h) closes a window or a hatch that is up to two cells wider
 * than the body. So in the cells that lie between two solids, or between a solid and a ledge, the
 * blocked heights are worked out from coverage masks (baker/voxel/coverage.h) instead. That is done
 * in pass 1, while the faces are at hand. */
#ifndef QG_LINK_PINCHES_H
#define QG_LINK_PINCHES_H

#include "baker/link/solid_columns.h"

/* Finds the heights at which the feet cannot be in each pinched cell of the tile. Other cells get
 * no extents. The result is in `arena`. Returns false if memory runs out. */
bool qg_find_pinches(const qg_tile_input *input, const qg_spans *spans,
                     const qg_bake_config *config, qg_cell_extents *out, qg_arena *arena);

#endif
