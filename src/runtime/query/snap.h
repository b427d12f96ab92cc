/* snap.h: converts between a caller's positions, which are floats in metres and may be a little off
 * the mesh, and places, which are points of a known polygon in cells. It also has a search for the
 * nearest point at any distance. */
#ifndef QG_QUERY_SNAP_H
#define QG_QUERY_SNAP_H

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

/* Returns the place for a caller's spot. If the spot's polygon fits its position, that is used
 * without a search, so the result may be a rounding error outside the polygon, and a step above or
 * below it. It may be on closed ground. */
qg_place qg_place_of(const qg_access *access, qg_spot spot);

/* Two islands can touch at a point, and a position there could mean either. Returns `place`, moved
 * into its polygon by a few rounding errors if it is such a point. */
qg_place qg_keep_to_island(const qg_map *map, qg_place place);

/* Rounds a place to a spot, in such a way that snapping the spot again does not move it, and finds
 * the same island. */
qg_spot qg_spot_of(const qg_map *map, qg_place place);

/* As qg_spot_of(), for a place found near `given`: keeps the given x and z if they are on it. */
qg_spot qg_spot_near(const qg_map *map, qg_place place, qg_vec3 given);

/* As qg_spot_near(), for a place that has no height yet. */
qg_spot qg_spot_over(const qg_map *map, qg_place place, qg_vec3 given);

/* Whether `p` is in a polygon in plan view, or outside no edge by more than about `slack` cells. */
bool qg_polygon_contains(const qg_map *map, uint32_t id, qg_point p, double slack);

/* A search for the nearest point of the polygons that `wanted` accepts, however far away that
 * is. */
typedef struct qg_nearest_search {
    bool (*wanted)(const void *context, uint32_t id);
    const void *context;
    qg_bounds bounds; /* every wanted polygon is inside */
    bool by_storey;   /* measure by qg_snap_score(), not by plain distance */
    qg_place found;   /* start it as QG_NOWHERE */
    double score;     /* of `found`, squared; start it as HUGE_VAL */
} qg_nearest_search;

/* Looks for a place whose score from `p` is lower than the best so far, and returns true if it
 * finds one. Calling it for several points finds the place nearest to any of them. */
bool qg_find_nearest(qg_nearest_search *nearest, const qg_map *map, qg_point p);

#endif
