/* snap.h: converts between a caller's positions, which are floats in metres and may be a little off
 * the mesh, and places, which are points of a known polygon in cells. It also has a search for the
 * nearest point at any distance. */
#ifndef QG_QUERY_SNAP_H
#define QG_QUERY_SNAP_H

#include "runtime/mesh/surface.h"
#include "runtime/query/filter.h"

/* A point of a polygon's surface. There is none if `id` is QG_NONE. */
typedef struct qg_place {
    qg_point at;
    uint32_t id;
} qg_place;

#define QG_NOWHERE ((qg_place){{0, 0, 0}, QG_NONE})

/* A point within this many cells of a line counts as on it. It is more than the rounding error in
 * the ends of a link. Funnels and rays share it, so that a ray can follow any walk of a path. */
#define QG_COLLINEAR_EPSILON 1e-4

/* What to do with ground that the filter forbids or the world has switched off. */
typedef enum qg_closed_ground { QG_SKIP_CLOSED, QG_ALLOW_CLOSED } qg_closed_ground;

/* Returns the most, in cells, that rounding to floats can move a point near `p` in plan view. */
static inline double qg_float_error(qg_point p) {
    return (fabs(p.x) + fabs(p.z)) * 0x1p-23 + 1e-6;
}

/* Returns a weighted squared distance from a position `p` to a point of the mesh. Among points
 * that are separated from `p` alike, snapping picks the one with the lowest. */
double qg_snap_score(const qg_map *map, qg_point p, qg_point on);

/* Returns the best place for `p` within the reach and rise of `access`, or QG_NOWHERE. */
qg_place qg_snap(const qg_access *access, qg_point p, qg_closed_ground closed);

/* True if `p` is inside polygon `id` in plan view, for certain. `id` may be QG_NONE. */
static inline bool qg_is_inside_plan(const qg_map *map, uint32_t id, qg_point p) {
    if (id == QG_NONE) return false;
    const qg_polygon_vertices vertices = qg_polygon_vertices_of(map, id);
    return qg_is_well_inside(&vertices, p, 0);
}

/* True if all of polygon `id` is nearer to `p` in height than any other floor could be. Floors are
 * at least a body's height apart, and one overhead counts as twice as far (snap.c). So `p` may be
 * up to two thirds of that height above the polygon, or one third below it. */
static inline bool qg_is_about_level(const qg_map *map, uint32_t id, qg_point p) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    const uint32_t index = id - instance->first_id;
    const double unit = map->scale.height_unit, height = map->settings.height;
    return qg_fmax((p.y - instance->tile->low[index] * unit) * 1.5,
                   (instance->tile->high[index] * unit - p.y) * 3) *
               map->scale.cell <=
           height;
}

/* This is the general case of the next function. `id` is the spot's polygon, or QG_NONE. */
qg_place qg_search_place(const qg_access *access, qg_point p, uint32_t id);

/* Returns the place for a caller's spot. If the spot's polygon fits its position, that is used
 * without a search, so the result may be a rounding error outside the polygon, and a step above or
 * below it. It may be on closed ground. */
static inline qg_place qg_place_of(const qg_access *access, qg_spot spot) {
    const qg_point p = qg_point_from_metres(access->map->scale, spot.position);
    const uint32_t id = qg_world_polygon(access->world, spot.polygon);
    if (qg_is_inside_plan(access->map, id, p) && qg_is_about_level(access->map, id, p))
        return (qg_place){p, id};
    return qg_search_place(access, p, id);
}

/* Two islands can touch at a point, and a position there could mean either. Returns `place`, moved
 * into its polygon by a few rounding errors if it is such a point. */
qg_place qg_keep_to_island(const qg_map *map, qg_place place);

/* A point is at a corner of its polygon if it is within this many cells of it along both axes. */
static inline double qg_corner_slack(qg_point p) {
    return 4 * qg_float_error(p);
}

/* Corners are whole subcells, which rules out nearly all other points of the world at once. */
static inline bool qg_may_be_corner(qg_point p) {
    const double x = fabs(p.x) * QG_SUBCELLS, z = fabs(p.z) * QG_SUBCELLS;
    return qg_fmax(fabs(x - (double)(int64_t)(x + 0.5)), fabs(z - (double)(int64_t)(z + 0.5))) <=
           qg_corner_slack(p) * QG_SUBCELLS;
}

/* Returns the position of a point in plan view, rounded to floats. x and z are volatile because GCC
 * 12's vectorizer drops a rounding that is widened again. */
static inline qg_vec3 qg_rounded_position(const qg_map *map, qg_point p) {
    const volatile float x = (float)(p.x * map->scale.cell), z = (float)(p.z * map->scale.cell);
    return (qg_vec3){x, 0, z};
}

/* This is the general case of the position in the next function. */
qg_vec3 qg_position_near_corner(const qg_map *map, uint32_t id, float x, float z);

/* Returns the spot of polygon `id` that is at `position` in plan view, with the height that
 * snapping would give it. At a corner that two islands share, it is moved a little into the
 * polygon. */
static inline qg_spot qg_spot_at(const qg_map *map, uint32_t id, qg_vec3 position) {
    const qg_point p = qg_point_from_metres(map->scale, position);
    if (qg_may_be_corner(p))
        position = qg_position_near_corner(map, id, position.x, position.z);
    else
        position.y = (float)(qg_surface_height(map, id, p) * map->scale.cell);
    return (qg_spot){qg_polygon_handle(map, id), position, qg_attributes_of(map, id).area};
}

/* Rounds a place to a spot, in such a way that snapping the spot again does not move it, and finds
 * the same island. */
static inline qg_spot qg_spot_of(const qg_map *map, qg_place place) {
    return place.id == QG_NONE ? (qg_spot){0}
                               : qg_spot_at(map, place.id, qg_rounded_position(map, place.at));
}

/* As qg_spot_of(), for a place found near `given`: keeps the given x and z if they are on it. */
qg_spot qg_spot_near(const qg_map *map, qg_place place, qg_vec3 given);

/* As qg_spot_near(), for a place that has no height yet. */
static inline qg_spot qg_spot_over(const qg_map *map, qg_place place, qg_vec3 given) {
    const qg_point p = qg_point_from_metres(map->scale, given);
    const bool is_there = qg_plan_distance2(p, place.at) <= qg_float_error(p) * qg_float_error(p);
    return qg_spot_at(map, place.id, is_there ? given : qg_rounded_position(map, place.at));
}

/* Whether `p` is in a polygon in plan view, or outside no edge by more than about `slack` cells. */
bool qg_polygon_contains(const qg_map *map, uint32_t id, qg_point p, double slack);

/* A search for the nearest point of the polygons that `wanted` accepts, however far away that
 * is. */
typedef struct qg_nearest_search {
    bool (*wanted)(const void *context, uint32_t id);
    const void *context;
    qg_bounds bounds;      /* every wanted polygon is inside */
    bool is_on_one_island; /* every wanted polygon is on `island`, which is quicker to test */
    uint32_t island;
    bool by_storey; /* measure by qg_snap_score(), not by plain distance */
    qg_place found; /* start it as QG_NOWHERE */
    double score;   /* of `found`, squared; start it as HUGE_VAL */
} qg_nearest_search;

/* Looks for a place whose score from `p` is lower than the best so far, and returns true if it
 * finds one. Calling it for several points finds the place nearest to any of them. */
bool qg_find_nearest(qg_nearest_search *nearest, const qg_map *map, qg_point p);

#endif
