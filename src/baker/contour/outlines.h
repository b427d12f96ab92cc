/* outlines.h: each region's outline (contour), simplified to a few straight edges.
 *
 * trace.c follows the sides of the region's cells. simplify.c replaces runs of sides by straight
 * chords that stay on safe floor. untangle.c splits any chord that would cross another outline,
 * and outlines.c gathers the corners that remain. */
#ifndef QG_CONTOUR_OUTLINES_H
#define QG_CONTOUR_OUTLINES_H

#include "baker/region/regions.h"

/* A fine cell that touches a corner of the fine grid, given by the cell that it is in. `quarter` is
 * the direction from the corner to the fine cell, less an eighth of a turn: one in the quarter
 * QG_EAST lies to the north-east. */
typedef struct qg_corner_cell {
    uint32_t cell;
    int quarter;
} qg_corner_cell;

/* Returns the next fine cell round the corner (x, z), which is in fine cells. */
static inline qg_corner_cell qg_turn_about(const qg_floor *floor, qg_corner_cell at, int32_t x,
                                           int32_t z, bool leftward) {
    const int direction = (at.quarter + (leftward ? 2 : 3)) & 3;
    const bool leaves_cell = (direction & 1 ? z : x) % QG_FINE == 0;
    return (qg_corner_cell){leaves_cell ? qg_neighbour(floor, at.cell, direction) : at.cell,
                            (at.quarter + (leftward ? 1 : 3)) & 3};
}

/* Returns the least corner of the fine cell in a quarter of the corner (x, z). */
static inline qg_fixed qg_fine_cell_at(int32_t x, int32_t z, int quarter) {
    return (qg_fixed){x - (quarter == QG_NORTH || quarter == QG_WEST), 0,
                      z - (quarter <= QG_NORTH)};
}

/* Returns true if a fine cell at the corner (x, z) is kept. */
static inline bool qg_is_kept_at(const qg_floor *floor, qg_corner_cell at, int32_t x, int32_t z) {
    const qg_fixed fine = qg_fine_cell_at(x, z, at.quarter);
    return qg_kept_mask(floor, at.cell) & qg_fine_bit(fine.x, fine.z);
}

/* A vertex, and the edge from it to the next. The region is on the edge's left, so an outer outline
 * runs counter-clockwise seen from above, and a hole's runs clockwise. Outlines may touch at a
 * vertex, and nowhere else. */
typedef struct qg_outline_vertex {
    uint16_t x, z; /* fine cells from the tile's origin */
    int32_t y;     /* height units */
    uint32_t next;
    uint32_t across; /* QG_OPEN_EDGE, a seam, or the vertex whose edge is this one reversed */
    qg_corner_cell own_cell; /* one of the region's own cells */
} qg_outline_vertex;

typedef struct qg_outlines {
    uint32_t region_count;
    uint32_t *first; /* each region's first vertex, with one more at the end */
    qg_outline_vertex *vertices;
} qg_outlines;

/* Traces and simplifies every region. The result is in `arena`, and `scratch` is left as it was.
 * Returns false if memory runs out. */
bool qg_outlines_build(const qg_floor *floor, const qg_regions *regions,
                       const qg_bake_config *config, qg_outlines *out, qg_arena *arena,
                       qg_arena *scratch);

/* Returns twice the area that a region's outlines enclose, in square fine cells. */
int64_t qg_outlines_area2(const qg_outlines *outlines, uint32_t region);

/* Checks that every region has area, that no two of its edges cross or overlap, and that both
 * copies of a shared edge match. Fails with QG_ERR_BUG. */
qg_status qg_outlines_validate(const qg_outlines *outlines, qg_error *err);

#endif
