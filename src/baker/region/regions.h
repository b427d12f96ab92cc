/* regions.h: cutting a tile's floor into regions that each lie flat in plan view.
 *
 * A region is connected, has one paint, and never overlaps itself: no two of its cells are in one
 * column, or side by side without being neighbours. Two cells that break that rule are rivals. A
 * region may have holes. Within those rules regions are as large as can be, because every border
 * between two of them costs polygons. */
#ifndef QG_REGION_REGIONS_H
#define QG_REGION_REGIONS_H

#include "baker/voxel/floor.h"

typedef struct qg_region {
    int32_t low, high; /* height units; the range of its ground */
    uint32_t attributes;
} qg_region;

typedef struct qg_regions {
    uint32_t count;
    qg_region *regions;
    uint32_t *label; /* by slot; QG_NONE unless it is a kept cell of the tile proper */
    qg_index_list
        fringe; /* in order, the cells that have none of their region to the west or north */
} qg_regions;

bool qg_regions_build(const qg_floor *floor, qg_regions *out, qg_arena *arena);

/* The region of what is beside a cell, or QG_NONE. */
static inline uint32_t qg_region_beside(const qg_floor *floor, const qg_regions *regions,
                                        uint32_t cell, int direction) {
    return regions->label[qg_slot(qg_next(floor, cell, direction))];
}

qg_status qg_regions_validate(const qg_floor *floor, const qg_regions *regions, qg_error *err);

#endif
