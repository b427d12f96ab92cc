/* polygon_shape.h: a polygon's shape in plan view: its part in a box, and its walls. */
#ifndef QG_QUERY_POLYGON_SHAPE_H
#define QG_QUERY_POLYGON_SHAPE_H

#include "runtime/query/filter.h"

/* A convex polygon, or what is left of one: it may be a segment, a point or nothing. */
typedef struct qg_outline {
    uint32_t count;
    qg_point corners[2 * QG_MAX_CORNERS];
} qg_outline;

/* The part of polygon `id` between two corners of a box, whose heights are ignored. */
void qg_outline_in_box(qg_outline *part, const qg_map *map, uint32_t id, qg_point low,
                       qg_point high);

/* Visits the parts of a polygon's edges that cannot be walked across:
 *     for (qg_wall_walk wall = qg_wall_walk_start(access, id); qg_wall_walk_next(&wall);)
 *         use(wall.from, wall.to); */
typedef struct qg_wall_walk {
    qg_point from, to; /* the wall in hand, at height 0; the polygon is on its left */
    const qg_access *access;
    const qg_tile_instance *instance;
    uint32_t id, edge;
    int x, z; /* how far along the edge the walk has come, from the tile's origin */
} qg_wall_walk;

qg_wall_walk qg_wall_walk_start(const qg_access *access, uint32_t id);
bool qg_wall_walk_next(qg_wall_walk *walk);

/* The level unit vector out of a wall, toward its polygon. */
static inline qg_vec3 qg_wall_normal(qg_point from, qg_point to) {
    const double length = qg_plan_distance(from, to);
    return (qg_vec3){(float)((to.z - from.z) / length), 0, (float)((from.x - to.x) / length)};
}

#endif
