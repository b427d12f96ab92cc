/* surface.h: geometry on a map's polygons. Points are qg_points, and masked polygons are skipped.
 */
#ifndef QG_MESH_SURFACE_H
#define QG_MESH_SURFACE_H

#include "runtime/mesh/map.h"

/* Visits the polygons that may touch a box; it can give a few more than do:
 *     for (qg_box_walk walk = qg_box_walk_start(map, low, high); qg_box_walk_next(&walk);)
 *         use(walk.id); */
typedef struct qg_box_walk {
    uint32_t id; /* the polygon in hand */
    const qg_tile_instance *instance;
    const qg_map *map;
    qg_fixed low, high; /* x and z in cells, y in height units */
    uint64_t place, places;
    uint32_t word;
    uint64_t bits;
} qg_box_walk;

qg_box_walk qg_box_walk_start(const qg_map *map, qg_point low, qg_point high);
bool qg_box_walk_next(qg_box_walk *walk);

/* A polygon's corners in plan view, in cells from its tile's origin. */
typedef struct qg_polygon_vertices {
    const uint8_t *x, *z;
    uint32_t count;
    qg_point origin;
} qg_polygon_vertices;

static inline qg_polygon_vertices qg_instance_vertices(const qg_tile_instance *instance,
                                                       uint32_t id) {
    const qg_tile *tile = instance->tile;
    const uint32_t *first = tile->first_corner + (id - instance->first_id);
    return (qg_polygon_vertices){tile->corner_x + first[0], tile->corner_z + first[0],
                                 first[1] - first[0], qg_tile_point(tile, 0, 0)};
}

static inline qg_polygon_vertices qg_polygon_vertices_of(const qg_map *map, uint32_t id) {
    return qg_instance_vertices(qg_instance_of(map, id), id);
}

static inline qg_point qg_vertex_point(const qg_polygon_vertices *rim, uint32_t k) {
    return (qg_point){rim->x[k], 0, rim->z[k]};
}

/* Copies out a polygon's corners, and returns how many it has. */
uint32_t qg_surface_corners(const qg_map *map, uint32_t id, qg_point corners[QG_MAX_CORNERS]);

/* surface_height.c. The height of a polygon's surface at (p.x, p.z), which is in the polygon or
 * just beside it. */
double qg_surface_height(const qg_map *map, uint32_t id, qg_point p);

/* The point of a polygon that is nearest to `p` in plan view: at no height to rely on, and on its
 * surface. */
qg_point qg_surface_closest_in_plan(const qg_map *map, uint32_t id, qg_point p);
qg_point qg_surface_closest(const qg_map *map, uint32_t id, qg_point p);

/* The polygon nearest to `p` within `reach` in plan view and `rise` in height, or QG_NONE.
 * Sets `*at` to the nearest point. */
uint32_t qg_surface_nearest(const qg_map *map, qg_point p, double reach, double rise, qg_point *at);

/* The part of the segment from `a` to `b` that lies in a polygon, in plan view. */
qg_range qg_surface_clip(const qg_map *map, uint32_t id, qg_point a, qg_point b);

/* Walks straight from `a`, in polygon `*id`, toward `b`. Returns the fraction of the way that stays
 * on the mesh (1 if all of it does), and sets `*id` to the polygon in which the walk ended. */
double qg_surface_walk(const qg_map *map, uint32_t *id, qg_point a, qg_point b);

#endif
