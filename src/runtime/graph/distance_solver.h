/* distance_solver.h: computes the distance between each node of the landmark graph
 * (landmark_graph.h) and each of sixteen landmarks.
 *
 * Dijkstra's algorithm would take one landmark at a time. Here a node's sixteen distances are
 * one vector, and edges are relaxed for all of them together until none decreases. The tiles are
 * swept from each corner of the map in turn, so that distances spreading in any direction have a
 * sweep that runs their way (as in Zhao's fast sweeping method, 2005). */
#ifndef QG_GRAPH_DISTANCE_SOLVER_H
#define QG_GRAPH_DISTANCE_SOLVER_H

#include "runtime/graph/landmark_graph.h"

/* Distances run from QG_DISTANCE_ZERO to QG_DISTANCE_INFINITE, which also means unreachable.
 * They are signed because every SIMD instruction set has a minimum of signed 16-bit numbers. */
enum { QG_LANDMARKS = 16, QG_DISTANCE_ZERO = INT16_MIN, QG_DISTANCE_INFINITE = 27000 };

typedef struct qg_landmark_distances {
    int16_t of[QG_LANDMARKS];
} qg_landmark_distances;

/* GCC would unroll a loop over the landmarks, and then fail to turn it into vector code. */
#if defined(__GNUC__) && __GNUC__ >= 8
#define QG_NO_UNROLL _Pragma("GCC unroll 1")
#else
#define QG_NO_UNROLL
#endif

/* The positions of sixteen landmarks, each at one end of a major node. */
typedef struct qg_landmark_set {
    uint32_t end[QG_LANDMARKS];
} qg_landmark_set;

typedef enum qg_arc_direction { QG_ALONG_ARCS, QG_AGAINST_ARCS } qg_arc_direction;

typedef struct qg_distance_source qg_distance_source;

typedef struct qg_distance_solver {
    const qg_map *map;
    const qg_landmark_graph *graph;
    qg_landmark_distances *major;  /* by major node */
    qg_landmark_distances *others; /* by node less `major`; an arc's is at its entry */
    float per_cell;                /* units of distance in one cell */
    int16_t tolerance;             /* a decrease of no more than this is ignored */
    uint8_t exit_role;             /* the role of the end at which the solver leaves an arc */
    uint32_t active_nodes;         /* nodes from this one on are not relaxed yet */
    uint8_t *dirty_ends;           /* by end: its distance has yet to be passed on in its polygon */
    uint8_t *dirty_polygons;       /* by polygon id: it has a dirty end */
    qg_distance_source *sources;   /* large enough for the nodes of any one polygon */
    qg_key_list orders[2]; /* each tile's first id, along one diagonal and along the other */
} qg_distance_solver;

/* Prepares a solver that measures in steps of `unit` cells. Only `major`, its result, is taken
 * from `arena`. Returns false if memory runs out. */
bool qg_distance_solver_make(qg_distance_solver *solver, const qg_map *map,
                             const qg_landmark_graph *graph, qg_arc_direction direction,
                             double unit, qg_arena *arena, qg_arena *scratch);

/* Seed a solver with one or more sets of landmarks, then run it. Neither call allocates. */
void qg_distance_solver_seed(qg_distance_solver *solver, const qg_landmark_set *landmarks);
void qg_distance_solver_run(qg_distance_solver *solver);

#endif
