/* distance_solver.h: every post's distance from each of sixteen landmarks.
 *
 * Dijkstra's algorithm would take one landmark at a time. Here the sixteen distances are one
 * vector, lowered together until none falls. The tiles are swept from each corner of the map in
 * turn, so that every wave has a sweep that runs its way (as in Zhao's fast sweeping, 2005). */
#ifndef QG_GRAPH_DISTANCE_SOLVER_H
#define QG_GRAPH_DISTANCE_SOLVER_H

#include "runtime/graph/landmark_graph.h"

/* Distances run from QG_NEAR, which is none, to QG_FAR, which also stands for no way at all. They
 * are signed because every vector unit can take the least of two such numbers. */
enum { QG_LANDMARKS = 16, QG_NEAR = INT16_MIN, QG_FAR = 27000 };

typedef struct qg_distances {
    int16_t of[QG_LANDMARKS];
} qg_distances;

/* GCC would unroll a loop over the landmarks, and then fail to turn it into vector code. */
#if defined(__GNUC__) && __GNUC__ >= 8
#define QG_KEEP_LOOP _Pragma("GCC unroll 1")
#else
#define QG_KEEP_LOOP
#endif

/* Where landmarks stand: each at one end of a major post. */
typedef struct qg_ring {
    uint32_t end[QG_LANDMARKS];
} qg_ring;

typedef enum qg_heading { QG_ALONG_ARCS, QG_AGAINST_ARCS } qg_heading;

typedef struct qg_spring qg_spring;

typedef struct qg_waves {
    const qg_map *map;
    const qg_posts *posts;
    qg_distances *major; /* by post */
    qg_distances
        *others;         /* by post, less `major`; on an arc, at the end by which the waves go in */
    float per_cell;      /* units of distance */
    int16_t slight;      /* a fall of no more than this is not passed on */
    uint8_t way_out;     /* the role of the stop by which the waves come out of an arc */
    uint32_t open_posts; /* the waves wait at any others */
    uint8_t *fresh;      /* by end: its polygon has not heard of its distance yet */
    uint8_t *waiting;    /* by polygon id: it has a fresh end */
    qg_spring *springs;  /* room for any polygon's stops */
    qg_key_list orders[2]; /* each tile's first id, along one diagonal and along the other */
} qg_waves;

/* Readies waves that measure in steps of `unit` cells. Only `major`, their result, is taken from
 * `arena`. False if memory runs out. */
bool qg_waves_make(qg_waves *waves, const qg_map *map, const qg_posts *posts, qg_heading heading,
                   double unit, qg_arena *arena, qg_arena *scratch);

/* Start them from one ring or more, then let them spread. These allocate nothing. */
void qg_waves_start(qg_waves *waves, const qg_ring *ring);
void qg_waves_spread(qg_waves *waves);

#endif
