/* surface.h: geometric queries on a map's polygons: which are in a box, how high one is at a
 * point, which is nearest, and where a straight walk ends. Coordinates are in cells (see
 * base/geometry.h), and searches skip masked polygons. */
#ifndef QG_MESH_SURFACE_H
#define QG_MESH_SURFACE_H

#include "runtime/mesh/map.h"

/* Iterates over the polygons that may overlap a box. It gives all that do, and maybe a few more:
 *     qg_box_iterator it = qg_box_iterator_start(map, low, high);
 *     while (qg_box_iterator_next(&it)) use(it.id); */
typedef struct qg_box_iterator {
    uint32_t id;     /* the current polygon */
    uint32_t island; /* starts as QG_NONE; set it to a live island to get only its polygons */
    const qg_tile_instance *instance;
    const qg_map *map;
    qg_fixed low, high;      /* x and z in cells, y in height units */
    uint64_t position;       /* the next tile position to try */
    uint64_t position_count; /* how many the box covers */
    uint32_t word;           /* the next word of the current tile's band index */
    uint64_t bits;           /* the candidates that are left in the current word */
} qg_box_iterator;

qg_box_iterator qg_box_iterator_start(const qg_map *map, qg_point low, qg_point high);

/* Finds more candidates, and returns false if there are none. Only the next function calls it. */
bool qg_box_iterator_refill(qg_box_iterator *iterator);

static inline bool qg_box_iterator_next(qg_box_iterator *iterator) {
    if (!iterator->bits && !qg_box_iterator_refill(iterator)) return false;
    iterator->id =
        iterator->instance->first_id + (iterator->word - 1) * 64 + qg_lowest_bit(iterator->bits);
    iterator->bits &= iterator->bits - 1;
    return true;
}

/* A polygon's corners in plan view, in subcells from its tile's origin. */
typedef struct qg_polygon_vertices {
    const uint16_t *x, *z;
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

/* Returns corner `k`, in cells from the tile's origin and at height 0. */
static inline qg_point qg_vertex_point(const qg_polygon_vertices *vertices, uint32_t k) {
    return (qg_point){vertices->x[k] * QG_SUBCELL, 0, vertices->z[k] * QG_SUBCELL};
}

/* True if `p` is inside a polygon in plan view, by at least `margin` cells. It works in integers,
 * to be quick, and may say no for a point that is only a little farther in. */
static inline bool qg_is_well_inside(const qg_polygon_vertices *vertices, qg_point p,
                                     double margin) {
    enum { SCALE = 1 << 14 }; /* the point is rounded to this fraction of a subcell */
    const double local_x = p.x - vertices->origin.x, local_z = p.z - vertices->origin.z;
    if (!(fabs(local_x) + fabs(local_z) + margin <= 2 * QG_TILE_CELLS)) return false;
    const int64_t x = (int64_t)(local_x * (QG_SUBCELLS * SCALE)),
                  z = (int64_t)(local_z * (QG_SUBCELLS * SCALE));
    /* An area this large is enough for an edge of any length. */
    const int64_t least =
        (int64_t)(margin * (2.0 * QG_SUBCELLS * QG_TILE_SUBCELLS * SCALE * SCALE));
    int64_t ax = (int64_t)vertices->x[vertices->count - 1] * SCALE - x,
            az = (int64_t)vertices->z[vertices->count - 1] * SCALE - z;
    for (size_t k = 0; k < vertices->count; k++) {
        const int64_t bx = (int64_t)vertices->x[k] * SCALE - x,
                      bz = (int64_t)vertices->z[k] * SCALE - z;
        if (az * bx - ax * bz < least) return false;
        ax = bx;
        az = bz;
    }
    return true;
}

/* Copies out a polygon's corners, and returns how many it has. */
uint32_t qg_surface_corners(const qg_map *map, uint32_t id, qg_point corners[QG_MAX_CORNERS]);

/* Returns the mean of a polygon's corners, at height `y`. It is inside the polygon in plan view. */
qg_point qg_polygon_middle(const qg_map *map, uint32_t id, double y);

/* This is the general case of the next function. It returns height units. */
double qg_uneven_height(const qg_tile_instance *instance, uint32_t index, double x, double z);

/* Returns the height of a polygon's surface at (p.x, p.z), which must be in the polygon or just
 * beside it. */
static inline double qg_surface_height(const qg_map *map, uint32_t id, qg_point p) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    const uint32_t index = id - instance->first_id;
    const int32_t low = instance->tile->low[index];
    /* A level polygon needs no search. */
    return (low == instance->tile->high[index] ? low
                                               : qg_uneven_height(instance, index, p.x, p.z)) *
           map->scale.height_unit;
}

/* These return the point of a polygon that is nearest to `p` in plan view. The first leaves its
 * height unspecified, and the second puts it on the surface. */
qg_point qg_surface_closest_in_plan(const qg_map *map, uint32_t id, qg_point p);
qg_point qg_surface_closest(const qg_map *map, uint32_t id, qg_point p);

/* Returns the polygon nearest to `p` within `reach` in plan view and `rise` in height, and sets
 * `*at` to its nearest point. Returns QG_NONE if there is none. */
uint32_t qg_surface_nearest(const qg_map *map, qg_point p, double reach, double rise, qg_point *at);

/* Returns the part of the segment from `a` to `b` that lies in a polygon, in plan view. */
qg_range qg_surface_clip(const qg_map *map, uint32_t id, qg_point a, qg_point b);

/* Walks straight from `a`, in polygon `*id`, toward `b`. Returns the fraction of the way that stays
 * on the mesh (1 if all of it does), and sets `*id` to the polygon in which the walk ended. */
double qg_surface_walk(const qg_map *map, uint32_t *id, qg_point a, qg_point b);

#endif
