/* polygon_shape.h: two questions about a polygon's shape in plan view: which part of it lies in a
 * box, and which parts of its edges are walls under a filter. */
#ifndef QG_QUERY_POLYGON_SHAPE_H
#define QG_QUERY_POLYGON_SHAPE_H

#include "runtime/query/filter.h"

/* A convex polygon, or what is left of one: it may be a segment, a point or nothing. */
typedef struct qg_clipped_polygon {
    uint32_t count;
    qg_point corners[2 * QG_MAX_CORNERS];
} qg_clipped_polygon;

/* Clips polygon `id` to the box from `low` to `high`, whose heights are ignored. */
void qg_clip_polygon_to_box(qg_clipped_polygon *part, const qg_map *map, uint32_t id, qg_point low,
                            qg_point high);

/* Visits the parts of a polygon's edges that cannot be walked across:
 *     qg_wall_iterator wall = qg_wall_iterator_start(access, id);
 *     while (qg_wall_iterator_next(&wall)) use(wall.from, wall.to); */
typedef struct qg_wall_iterator {
    qg_point from, to; /* the current wall, at height 0; the polygon is on its left */
    const qg_access *access;
    const qg_tile_instance *instance;
    uint32_t id, edge;
    int x, z; /* how far along the edge the iterator has come, from the tile's origin */
} qg_wall_iterator;

qg_wall_iterator qg_wall_iterator_start(const qg_access *access, uint32_t id);
bool qg_wall_iterator_next(qg_wall_iterator *walk);

/* Returns the horizontal unit vector that points from a wall into its polygon. */
static inline qg_vec3 qg_wall_normal(qg_point from, qg_point to) {
    const double length = qg_plan_distance(from, to);
    return (qg_vec3){(float)((to.z - from.z) / length), 0, (float)((from.x - to.x) / length)};
}

#endif
