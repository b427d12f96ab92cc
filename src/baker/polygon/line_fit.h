/* line_fit.h: the set of all straight lines that pass through some upright ranges (O'Rourke 1981).
 * A slanted wall is a staircase of cells, and each cell says only that the wall is somewhere in it.
 * Together the cells say much more, because few lines pass through them all.
 *
 *       v                |   |
 *       ^    |   |   | . . . . .       A line is v = start + slope * u. Each range bounds it
 *       |  . . . . . .   |   |         from both sides, so the lines that remain are a convex
 *       |    |   |   |                 polygon in the plane of (start, slope).
 *       +----------------------> u                                                          */
#ifndef QG_POLYGON_LINE_FIT_H
#define QG_POLYGON_LINE_FIT_H

#include "base/geometry.h"

typedef struct qg_line {
    double start, slope;
} qg_line;

enum { QG_LINE_FIT_CORNERS = 12 };

typedef struct qg_line_fit {
    uint32_t count;
    qg_line corners[QG_LINE_FIT_CORNERS]; /* of the polygon, in order */
} qg_line_fit;

static inline double qg_line_at(qg_line line, double u) {
    return line.start + line.slope * u;
}

/* Starts with the lines that pass through `range` at `u`, and have one of `slopes`. */
void qg_line_fit_start(qg_line_fit *fit, double u, qg_range range, qg_range slopes);

/* Starts with the lines that pass through the same `range` at two values of u. */
void qg_line_fit_start_level(qg_line_fit *fit, double u, double other_u, qg_range range);

/* Keeps only the lines that also pass through `range` at `u`. Returns false, and changes nothing,
 * if none does, or if the polygon has no room for more corners. */
bool qg_line_fit_add(qg_line_fit *fit, double u, qg_range range);

/* Returns the value at `u` that is halfway between the lowest line and the highest. */
double qg_line_fit_middle(const qg_line_fit *fit, double u);

#endif
