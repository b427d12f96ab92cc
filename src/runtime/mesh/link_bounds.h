/* link_bounds.h: a summary of an arc's geometry, from which a search computes a lower bound on
 * its cost without reading the link. Most arcs that a search meets are rejected by that bound
 * alone. */
#ifndef QG_MESH_LINK_BOUNDS_H
#define QG_MESH_LINK_BOUNDS_H

#include "runtime/mesh/tile.h"

/* Each end is a segment, given by its middle and by the vector from there to its `high` side. */
typedef struct qg_link_bounds {
    float to_x, to_z;                 /* cells from the take-off tile's origin */
    uint16_t takeoff_x, takeoff_z;    /* subcells from that origin */
    int16_t from_half[2], to_half[2]; /* x and z, in subcells */
    float length;                     /* a lower bound on the length of a crossing, in cells */
    float excess_length; /* a lower bound on a crossing's length minus its length in plan view */
    uint8_t kind, other_move; /* the link's kind, and qg_link_other_move() of it */
} qg_link_bounds;

/* Returns the bounds of one part of a link's width, which takes off in `tile`. */
qg_link_bounds qg_link_bounds_of(const qg_link *link, qg_range part, const qg_tile *tile,
                                 qg_scale scale);

#endif
