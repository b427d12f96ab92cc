/* edge_gaps.h: the stage that records what lies beyond each open edge of a tile's polygons. See
 * runtime/mesh/edge_gap.h for what it stores. */
#ifndef QG_POLYGON_EDGE_GAPS_H
#define QG_POLYGON_EDGE_GAPS_H

#include "baker/voxel/floor.h"

/* Fills the draft's `first_gap` and `gaps`, in `arena`. The polygons that `is_skipped` marks get
 * none. Returns false if memory runs out. */
bool qg_edge_gaps_measure(const qg_floor *floor, const qg_settings *settings,
                          const qg_bake_config *config, const bool *is_skipped,
                          qg_tile_draft *draft, qg_arena *arena);

#endif
