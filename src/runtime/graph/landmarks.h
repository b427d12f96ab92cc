/* landmarks.h: precomputed distances to and from a few distant points, which give A* a lower
 * bound that allows for walls (the ALT heuristic; Goldberg and Harrelson 2005).
 *
 * By the triangle inequality, if the route from p to a landmark costs 900 and the route from the
 * goal to it costs 200, then the route from p to the goal costs at least 700. Routes from a
 * landmark give a second bound in the same way. The table has both distances for every major
 * node of the landmark graph (landmark_graph.h).
 *
 * They are measured on the whole mesh, with everything switched on and at the default costs.
 * Removing routes leaves the bounds valid; runtime/path/landmark_heuristic.h allows for other
 * costs, and for added routes. */
#ifndef QG_GRAPH_LANDMARKS_H
#define QG_GRAPH_LANDMARKS_H

#include "base/jobs.h"
#include "runtime/graph/connectivity.h"
#include "runtime/graph/distance_solver.h"

typedef struct qg_landmarks {
    double unit;                            /* of the distances, in cells */
    uint32_t *first_node_ref;               /* by polygon id, with one more at the end */
    qg_landmark_node_ref *node_refs;        /* of the major nodes */
    const qg_landmark_distances *to, *from; /* by node; one array if there are no arcs */
} qg_landmarks;

/* Sets `*out` to the landmarks of a map whose links are joined, or to NULL if it is too small to
 * need any. `jobs` may be NULL. False if memory runs out. */
bool qg_landmarks_measure(const qg_landmarks **out, const qg_map *map,
                          const qg_connectivity *connectivity, const qg_jobs *jobs, qg_arena *arena,
                          qg_arena *scratch);

#endif
