/* wall_faces.h: finds where the walls beyond a tile's open edges really are. This is a step of
 * edge_gaps.c, whose rays know a wall only to a whole cell. */
#ifndef QG_POLYGON_WALL_FACES_H
#define QG_POLYGON_WALL_FACES_H

#include "baker/voxel/floor.h"

/* A ray from an open edge that a wall stopped. */
typedef struct qg_wall_ray {
    uint32_t corner;      /* that starts the edge */
    uint32_t cell;        /* the last floor before the wall */
    qg_point from, along; /* in cells from the tile's origin, and a unit vector */
    double length;        /* cells along the ray to the centre of `cell` */
} qg_wall_ray;

typedef QG_LIST(qg_wall_ray) qg_wall_rays;

/* Fills the draft's `wall_faces`, in `arena`. The rays must be in order of corner, and then in
 * order along the edge. Returns false if memory runs out. */
bool qg_wall_faces_find(const qg_wall_rays *rays, const qg_floor *floor, const qg_tile_input *input,
                        const qg_bake_config *config, qg_tile *draft, qg_arena *arena);

#endif
