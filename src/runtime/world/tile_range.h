/* tile_range.h: a part of the plane, and the places of a mesh that it touches. */
#ifndef QG_WORLD_TILE_RANGE_H
#define QG_WORLD_TILE_RANGE_H

#include "runtime/world/world.h"

/* All within `radius` of a box, in plan view. Lengths are cells, and may be infinite. */
typedef struct qg_zone {
    qg_point low, high;
    double radius;
} qg_zone;

/* Visits the places of a mesh that touch a zone:
 *     for (qg_place_walk walk = qg_place_walk_start(mesh, zone); qg_place_walk_next(&walk);)
 *         use(walk.address); */
typedef struct qg_place_walk {
    uint32_t address;
    const qg_mesh *mesh;
    qg_zone zone;
    qg_bounds tiles;
    uint64_t next;
} qg_place_walk;

qg_place_walk qg_place_walk_start(const qg_mesh *mesh, qg_zone zone);
bool qg_place_walk_next(qg_place_walk *walk);

/* Cells from `p` to the nearest point of a place, in plan view. */
double qg_distance_to_place(qg_point p, uint32_t address);

/* Whether any place that a zone touches is not loaded. */
bool qg_is_unloaded(const qg_snapshot *world, qg_zone zone);

/* The same, for the ground that may lie under a link's `from` or `to`. */
bool qg_end_is_unloaded(const qg_snapshot *world, const qg_fixed end[2]);

#endif
