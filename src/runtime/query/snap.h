/* snap.h: from a caller's floats to places on the mesh, and back. */
#ifndef QG_QUERY_SNAP_H
#define QG_QUERY_SNAP_H

#include "runtime/query/filter.h"

/* A point of a polygon's surface. There is none if `id` is QG_NONE. */
typedef struct qg_place {
    qg_point at;
    uint32_t id;
} qg_place;

#define QG_NOWHERE ((qg_place){{0, 0, 0}, QG_NONE})

/* What to do with ground that the filter forbids or the world has switched off. */
typedef enum qg_closed_ground { QG_SKIP_CLOSED, QG_ALLOW_CLOSED } qg_closed_ground;

/* Cells: the most that rounding to floats can move a point near `p`, in plan view. */
static inline double qg_float_error(qg_point p) {
    return (fabs(p.x) + fabs(p.z)) * 0x1p-23 + 1e-6;
}

/* How far `on`, a point of the mesh, is from what `p` means; squared. */
double qg_snap_score(const qg_map *map, qg_point p, qg_point on);

/* The place that `p` means, within the access's reach and rise. */
qg_place qg_snap(const qg_access *access, qg_point p, qg_closed_ground closed);

/* The place that a caller's spot means. It may be on closed ground, a grain outside its polygon,
 * and a step above or below it. */
qg_place qg_place_of(const qg_access *access, qg_spot spot);

/* A place as floats that snap to themselves. */
qg_spot qg_spot_of(const qg_map *map, qg_place place);

/* As qg_spot_of(), for a place found near `given`: keeps the given x and z if they are on it. */
qg_spot qg_spot_near(const qg_map *map, qg_place place, qg_vec3 given);

/* As qg_spot_near(), for a place that has no height yet. */
qg_spot qg_spot_over(const qg_map *map, qg_place place, qg_vec3 given);

/* Whether `p` is in a polygon in plan view, or outside no edge by more than about `slack` cells. */
bool qg_polygon_holds(const qg_map *map, uint32_t id, qg_point p, double slack);

/* A search for the nearest point of some of the polygons, however far away it is. */
typedef struct qg_hunt {
    bool (*wanted)(const void *context, uint32_t id);
    const void *context;
    qg_bounds bounds; /* every wanted polygon is inside */
    bool by_storey;   /* measure by qg_snap_score(), not by plain distance */
    qg_place found;   /* start it as QG_NOWHERE */
    double score;     /* of `found`, squared; start it as HUGE_VAL */
} qg_hunt;

/* Looks for a place nearer to `p` than the hunt's score, and says whether it found one. */
bool qg_hunt_nearest(qg_hunt *hunt, const qg_map *map, qg_point p);

#endif
