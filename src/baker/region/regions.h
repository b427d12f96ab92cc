/* regions.h: divides a tile's kept floor into regions, each of which can be drawn in plan view
 * without overlapping itself. The next stages can then work in two dimensions.
 *
 * A connected component is all the kept cells that can be reached through neighbours with the
 * same attributes. Nearly always, each component is one region. Only a component that overlaps
 * itself, such as a spiral ramp or a hall with stairs to its gallery, is cut further, by a
 * watershed (watershed.h).
 *
 * Two cells overlap if they are in one column, or are in adjacent columns without being
 * neighbours. A region may have holes. Regions are kept as large as possible, because every
 * border between two of them costs polygons. */
#ifndef QG_REGION_REGIONS_H
#define QG_REGION_REGIONS_H

#include "baker/voxel/floor.h"

typedef struct qg_region {
    int32_t low, high;   /* height units; the range of its ground */
    uint32_t attributes; /* an index into the floor's `attribute_sets` */
} qg_region;

typedef struct qg_regions {
    uint32_t count;
    qg_region *regions;
    uint32_t *label; /* by slot; QG_NONE unless it is a kept cell of the tile proper */
    /* The cells whose region ends on their west side, and some others: each once, in no order. */
    qg_index_list boundary_cells;
    uint64_t spans_searched; /* for overlaps; the tests check how this grows with the storeys */
} qg_regions;

/* Finds the regions of the tile proper. Leaves only the result, in `arena`. Returns false if memory
 * runs out. */
bool qg_regions_build(const qg_floor *floor, const qg_bake_config *config, qg_regions *out,
                      qg_arena *arena, qg_arena *scratch);

/* Widens a region's range of heights to take in another range. */
static inline void qg_region_widen(qg_region *region, int32_t low, int32_t high) {
    region->low = qg_min(region->low, low);
    region->high = qg_max(region->high, high);
}

/* Returns the region of what is beside a cell, or QG_NONE. */
static inline uint32_t qg_region_beside(const qg_floor *floor, const qg_regions *regions,
                                        uint32_t cell, int direction) {
    return regions->label[qg_slot(qg_neighbour(floor, cell, direction))];
}

/* Checks that exactly the kept cells have regions, and that each region has one set of
 * attributes and does not overlap itself. Fails with QG_ERR_BUG. */
qg_status qg_regions_validate(const qg_floor *floor, const qg_regions *regions, qg_error *err);

#endif
