/* regions.h: cutting a tile's floor into regions that each lie flat in plan view.
 *
 * A region is connected, has one paint, and never overlaps itself: no two of its cells are in one
 * column, or side by side without being neighbours. Two cells that break that rule are rivals. A
 * region may have holes. Within those rules regions are as large as can be, because every border
 * between two of them costs polygons. */
#ifndef QG_REGIONS_H
#define QG_REGIONS_H

#include "voxel/floor.h"

typedef struct qg_region {
    int32_t low, high; /* ticks; the range of its ground */
    uint32_t paint;
} qg_region;

typedef struct qg_regions {
    uint32_t count;
    qg_region *regions;
    uint32_t *label; /* by cell; QG_NONE unless it is kept, and in the tile proper */
} qg_regions;

bool qg_regions_build(const qg_floor *floor, qg_regions *out, qg_arena *arena);

qg_status qg_regions_validate(const qg_floor *floor, const qg_regions *regions, qg_error *err);

#endif
