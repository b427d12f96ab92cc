/* delaunay.h: a constrained Delaunay triangulation in plan view, on integers, so every test is
 * exact. Points go in by splitting and flipping (Lawson 1977), and edges by flipping (Sloan 1993).
 *
 * Triangle t is half-edges 3t, 3t + 1 and 3t + 2, counter-clockwise seen from above. */
#ifndef QG_POLYGON_DELAUNAY_H
#define QG_POLYGON_DELAUNAY_H

#include "base/arena.h"
#include "base/geometry.h"

typedef struct qg_half_edge {
    uint32_t from; /* a point */
    uint32_t twin; /* QG_NONE on the boundary */
    uint32_t tag;  /* the caller's; an edge with a tag on either half is never flipped */
} qg_half_edge;

typedef struct qg_delaunay {
    qg_arena *arena;          /* if it fails, the triangulation stays valid but stops changing */
    QG_LIST(qg_fixed) points; /* x and z within 2^14 of each other */
    qg_index_list leaving;    /* by point: a half-edge that starts there */
    QG_LIST(qg_half_edge) edges;
    QG_LIST(uint8_t) changed; /* by triangle: set whenever it is rewritten */
    qg_index_list to_check;   /* half-edges that may not be Delaunay */
} qg_delaunay;

static inline uint32_t qg_edge_next(uint32_t e) {
    return e % 3 == 2 ? e - 2 : e + 1;
}

static inline uint32_t qg_edge_before(uint32_t e) {
    return e % 3 == 0 ? e + 2 : e - 1;
}

static inline qg_fixed qg_edge_start(const qg_delaunay *d, uint32_t e) {
    return d->points.items[d->edges.items[e].from];
}

/* Empties the triangulation, keeping its memory. */
void qg_delaunay_clear(qg_delaunay *d);

/* Adds a point that is in no triangle yet, and returns its index; QG_NONE if memory runs out. */
uint32_t qg_delaunay_add(qg_delaunay *d, qg_fixed point);

/* Starts with the strictly convex polygon whose corners are the given points. Returns false if
 * memory runs out. */
bool qg_delaunay_start(qg_delaunay *d, const uint32_t *corners, uint32_t count);

/* Returns the half-edge from point `a` to point `b`, or QG_NONE. */
uint32_t qg_delaunay_edge(const qg_delaunay *d, uint32_t a, uint32_t b);

/* Splits a boundary edge at a point that is on it, or off it only by rounding. Returns false if
 * that would invert a triangle, or if memory runs out. */
bool qg_delaunay_split_boundary(qg_delaunay *d, uint32_t edge, uint32_t point);

/* Inserts a point that is strictly inside the boundary, searching from triangle `near`, and returns
 * its index, or that of the point that is there already. Only before any edge is constrained. */
uint32_t qg_delaunay_insert(qg_delaunay *d, qg_fixed point, uint32_t near);

/* Makes the edge from `a` to `b` and tags that half of it. It must pass through no point and cross
 * no tagged edge. Returns false if it could not be made. */
bool qg_delaunay_constrain(qg_delaunay *d, uint32_t a, uint32_t b, uint32_t tag);

#endif
