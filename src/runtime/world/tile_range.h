/* tile_range.h: finds the tiles of a mesh that lie in some part of the plane, and whether any of
 * them is not loaded. */
#ifndef QG_WORLD_TILE_RANGE_H
#define QG_WORLD_TILE_RANGE_H

#include "runtime/world/world.h"

/* All points within `radius` of a box, in plan view. Lengths are in cells, and may be infinite. */
typedef struct qg_rounded_box {
    qg_point low, high;
    double radius;
} qg_rounded_box;

/* Returns the rectangle of tile positions that covers a rounded box. */
qg_bounds qg_tiles_around(qg_rounded_box box);

/* Iterates over the tiles of a mesh, loaded or not, that overlap a rounded box:
 *     for (qg_tile_range r = qg_tile_range_start(mesh, box); qg_tile_range_next(&r);)
 *         use(r.address); */
typedef struct qg_tile_range {
    uint32_t address;
    const qg_mesh *mesh;
    qg_rounded_box box;
    qg_bounds tiles;
    uint64_t next;
} qg_tile_range;

qg_tile_range qg_tile_range_start(const qg_mesh *mesh, qg_rounded_box box);
bool qg_tile_range_next(qg_tile_range *range);

/* Returns the distance in cells, in plan view, from `p` to the square of the tile at `address`. */
double qg_plan_distance_to_tile(qg_point p, uint32_t address);

/* Returns whether any of the mesh's tiles that overlap `box` is not loaded. */
bool qg_is_unloaded(const qg_snapshot *world, qg_rounded_box box);

/* Returns the same for the bounding box of one end of a link, its `from` or its `to`. */
bool qg_link_end_is_unloaded(const qg_snapshot *world, const qg_fixed end[2]);

#endif
