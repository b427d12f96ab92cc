/* landmarks.h: distances to and from a few far-off places, by which a search of a large map knows
 * its walls in advance (Goldberg and Harrelson 2005).
 *
 * If the way from p to a landmark costs 900 and the way from the goal costs 200, then the way from
 * p to the goal costs at least 700. The same goes for ways from a landmark, the other way round.
 * The table has both for every major post (landmark_graph.h).
 *
 * They are measured on the whole mesh with every door open, at the usual prices. Taking ways away
 * leaves them true; runtime/path/landmark_heuristic.h allows for other prices, and for ways that
 * are added. */
#ifndef QG_GRAPH_LANDMARKS_H
#define QG_GRAPH_LANDMARKS_H

#include "base/jobs.h"
#include "runtime/graph/connectivity.h"
#include "runtime/graph/distance_solver.h"

typedef struct qg_landmarks {
    double unit;                   /* of the distances, in cells */
    uint32_t *first_stop;          /* by polygon id, with one more at the end */
    qg_stop *stops;                /* of the major posts */
    const qg_distances *to, *from; /* by post; one array if there are no arcs */
} qg_landmarks;

/* Sets `*out` to the landmarks of a map whose links are joined, or to NULL if it is too small to
 * need any. `jobs` may be NULL. False if memory runs out. */
bool qg_landmarks_measure(const qg_landmarks **out, const qg_map *map,
                          const qg_connectivity *connectivity, const qg_jobs *jobs, qg_arena *arena,
                          qg_arena *scratch);

#endif
