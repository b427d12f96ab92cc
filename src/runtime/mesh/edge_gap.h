/* edge_gap.h: what lies beyond an open edge of the mesh. The mesh stops a radius short of walls and
 * ledges, and leaves out floor that is too narrow for the body. An edge's gap is that strip of real
 * floor: how wide it is, measured square to the edge, and what ends it.
 *
 *                       |#|
 *       mesh      gap   |#|            mesh      gap
 *     ========..........|#|          ========..........
 *                       wall                          | drop
 *
 * Snapping uses it to tell a point beside a wall from one behind it. A gap is measured in whole
 * cells, which is too coarse for a thin wall, so a tile also has the faces of the solid walls.
 *
 * The gap varies along an edge, so it is run-length encoded. A position along the edge is a byte.
 * Positions 0 and QG_EDGE_END stand for the floor that lies diagonally off the edge's two corners,
 * and those between divide the edge evenly. The bake measures gaps in baker/polygon/edge_gaps.c. */
#ifndef QG_MESH_EDGE_GAP_H
#define QG_MESH_EDGE_GAP_H

#include "runtime/mesh/map.h"

typedef enum qg_gap_end {
    QG_GAP_UNKNOWN, /* the edge is not open, or its tile came from a file of version 1 */
    QG_GAP_WALL,    /* a solid, a low ceiling, or ground that is marked as not walkable */
    QG_GAP_DROP,
    QG_GAP_FLOOR /* the floor goes on for as far as the bake looked */
} qg_gap_end;

typedef struct qg_edge_gap {
    qg_gap_end end;
    double width; /* cells; never too small, but up to two cells or so too large */
} qg_edge_gap;

/* A run is stored in one byte: its width in the low bits, its qg_gap_end above that, and
 * QG_GAP_MORE if another run follows it on the same edge. */
enum { QG_GAP_WIDTH_BITS = 5, QG_GAP_WIDEST = 31, QG_GAP_MORE = 128, QG_EDGE_END = 255 };

/* Returns the width, in cells, that QG_GAP_WIDEST stands for. It is also how far a point is snapped
 * by default: the body's height and width together, or on a coarse grid enough to span the gap
 * between a wall and the mesh. */
double qg_widest_gap(const qg_settings *settings, qg_scale scale);

/* Returns the position of a fraction of an edge. At or beyond 0 or 1, that is a corner's. */
static inline uint32_t qg_edge_position(double fraction) {
    if (fraction <= 0) return 0;
    return fraction >= 1 ? QG_EDGE_END : 1 + (uint32_t)(fraction * (QG_EDGE_END - 1));
}

/* Returns an entry of a tile's `gap_changes`: a run that starts at `position` of a corner's edge.
 */
static inline uint64_t qg_gap_change(uint32_t corner, uint32_t position, uint8_t run) {
    return (uint64_t)corner << 16 | position << 8 | run;
}

/* Returns the gap beyond edge `edge` of polygon `id`, at `fraction` of the edge's length. */
qg_edge_gap qg_gap_beyond(const qg_map *map, uint32_t id, uint32_t edge, double fraction);

#define QG_FACE_UNIT 0.125 /* cells; see qg_wall_segment */

/* Returns how far the mesh may stop from a straight wall or ledge, in cells. */
double qg_usual_gap(const qg_map *map);

/* Where a position is in plan view, seen from a polygon. The later values override the earlier. */
typedef enum qg_plan_side {
    QG_OVER_FLOOR,
    QG_BEHIND_FACE, /* within the gap, but a wall is in the straight way, if only its corner */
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
