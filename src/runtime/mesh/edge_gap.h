/* edge_gap.h: what lies beyond an open edge of the mesh. The mesh stops a radius short of walls and
 * ledges, and leaves out floor that is too narrow for the body. An edge's gap is that strip of real
 * floor: how wide it is, measured square to the edge, and what ends it.
 *
 *                       |#|
 *       mesh      gap   |#|            mesh      gap
 *     ========..........|#|          ========..........
 *                       wall                          | drop
 *
 * Snapping uses it to tell a point beside a wall from one behind it.
 *
 * The gap varies along an edge, so it is stored as runs (qg_gap_run, tile_draft.h). A run is a
 * straight piece of the wall or the drop, given by the gap's width where the run starts and where
 * it ends. A position along the edge is a byte: 1 is the edge's start, and QG_EDGE_END its end.
 * Past a corner, the nearest run's line goes on, unless that corner has a run of its own, at
 * position 0 or QG_EDGE_END. The bake measures gaps in baker/polygon/edge_gaps.c. */
#ifndef QG_MESH_EDGE_GAP_H
#define QG_MESH_EDGE_GAP_H

#include "runtime/mesh/map.h"

typedef enum qg_gap_end {
    QG_GAP_UNKNOWN, /* the edge is not open, is masked, or came from a file of version 1 */
    QG_GAP_WALL,    /* a solid, a low ceiling, or ground that is marked as not walkable */
    QG_GAP_DROP,
    QG_GAP_FLOOR /* the floor goes on for as far as the bake looked */
} qg_gap_end;

typedef struct qg_edge_gap {
    qg_gap_end end;
    bool is_rough; /* its end is no straight line, and may be up to a cell nearer still */
    double width;  /* cells; up to one too large at a straight wall, and up to two at a drop */
} qg_edge_gap;

enum { QG_EDGE_END = 255 };

/* A run's `head` is its qg_gap_end, plus these: QG_ROUGH_RUN if it is rough, and QG_RUN_EDGE times
 * the number of its edge in the polygon. */
enum { QG_ROUGH_RUN = 4, QG_RUN_EDGE = 8 };

static inline uint32_t qg_run_edge(qg_gap_run run) {
    return (uint32_t)run.head / QG_RUN_EDGE;
}

/* Returns the fraction of an edge's length at which a position is. */
static inline double qg_edge_fraction(uint32_t position) {
    return (position - 1.0) * (1.0 / (QG_EDGE_END - 1));
}

/* Returns how far from an edge the bake looks, in cells. It is also how far a point is snapped by
 * default: the body's height and width together, or on a coarse grid enough to span the gap between
 * a wall and the mesh. */
double qg_widest_gap(const qg_settings *settings, qg_scale scale);

/* Returns the unit of a run's widths, in cells. It is a power of two. */
double qg_gap_unit(const qg_settings *settings, qg_scale scale);

/* Returns the gap beyond edge `edge` of polygon `id`, at `fraction` of the edge's length. The
 * fraction is below 0 or above 1 past a corner. */
qg_edge_gap qg_gap_beyond(const qg_map *map, uint32_t id, uint32_t edge, double fraction);

/* Returns how far the mesh may stop from a straight wall or ledge, in cells. */
double qg_usual_gap(const qg_map *map);

/* Where a position is in plan view, seen from a polygon. The later values override the earlier. */
typedef enum qg_plan_side {
    QG_OVER_FLOOR,
    QG_AT_FACE, /* so near the gap's end that it may be just behind the wall's face */
    QG_PAST_DROP,
    QG_PAST_WALL,
    QG_OVER_NEIGHBOUR
} qg_plan_side;

/* Classifies `p` against `on`, which is the nearest point to it of polygon `id`. A neighbour counts
 * only if `is_open` accepts it, or is NULL. */
qg_plan_side qg_plan_side_of(const qg_map *map, uint32_t id, qg_point on, qg_point p,
                             bool (*is_open)(const void *context, uint32_t id),
                             const void *context);

#endif
