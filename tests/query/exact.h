/* exact.h: the true shortest path over any mesh of convex polygons, found slowly. It shares no code
 * and no types with the library, so it can judge the library's paths, or another's.
 *
 * Everything is in plan view, in any one unit. Polygons may overlap, as storeys do. */
#ifndef QG_TEST_EXACT_H
#define QG_TEST_EXACT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A point, and the polygon that it is in. */
typedef struct exact_point {
    uint32_t polygon;
    double x, z;
} exact_point;

/* A segment, on the border of two polygons, that can be walked across. List it once for each
 * direction. Its ends may come in either order. Portals are all that the solver needs to know of a
 * polygon: convexity does the rest. */
typedef struct exact_portal {
    uint32_t from, to;
    double ax, az, bx, bz;
} exact_portal;

/* A one-way move from a point to a point. Sample a wide link finely to make these. */
typedef struct exact_jump {
    exact_point from, to;
    double cost;
} exact_jump;

typedef struct exact_mesh {
    uint32_t polygon_count;
    const exact_portal *portals;
    size_t portal_count;
    const exact_jump *jumps; /* may be NULL */
    size_t jump_count;
    const double *rates; /* by polygon, the cost of a unit of walking; NULL means 1. A portal must
                            join polygons of one rate: join others by jumps that cost nothing. */
} exact_mesh;

typedef struct exact_solver exact_solver;

/* Keeps no pointer into `mesh`. Ends the program if memory runs out. */
exact_solver *exact_create(const exact_mesh *mesh);
void exact_destroy(exact_solver *solver);

/* The least cost from `start` to `goal`, or HUGE_VAL if no way costs `limit` or less. A known
 * path's cost, as the limit, saves time; HUGE_VAL is no limit. */
double exact_cost(exact_solver *solver, exact_point start, exact_point goal, double limit);

#ifdef __cplusplus
}
#endif
#endif
