/* exit_height.c: finds how high the feet must be to leave by an edge, in any direction. Most edges
 * run along the foot of a wall, and knowing that saves probing from each of them to all the edges
 * behind the wall.
 *
 * We follow a line just outside the edge, and round any corner at which the mesh ends in a point,
 * for a slot may open there. A way that passes a concave corner is left to the next edge.
 *
 *      ###############
 *      ##.- - - - -.##
 *      ##' _______ '##
 *      ## |  mesh |                                                                            */
#include "baker/link/finder.h"

#define OFFSET (QG_EDGE_ERROR + 1) /* cells from the edge to the line */
#define SPACING 0.7                /* cells between its points, so that none is missed */
#define SHARP (-0.3) /* less than this cosine between two normals, and their corner is open */

enum { ARC_POINTS = 10 };

static int32_t top_near(const qg_link_finder *f, qg_point p) {
    return qg_extents_top(qg_blocked_near(f, p), qg_height_units(f, p.y) - 1);
}

/* Returns the lowest top along the line, or the first that is at most `enough`. This is not
 * qg_march(): the feet cross this line at one point, so the lowest top counts, and its height
 * follows the edge's. */
static int32_t lowest_top_along(const qg_link_finder *f, const qg_open_edge *edge, int32_t enough) {
    const int32_t gaps = qg_round_up(edge->length / SPACING);
    const qg_point a = qg_moved(edge->a, edge->out, OFFSET),
                   b = qg_moved(edge->b, edge->out, OFFSET);
    const double stride = 1.0 / gaps;
    int32_t exit_height = QG_HEIGHT_LIMIT;
    for (int32_t i = 0; i <= gaps && exit_height > enough; i++)
        exit_height = qg_min(exit_height, top_near(f, qg_lerp(a, b, i * stride)));
    return exit_height;
}

static int32_t lowest_top_at_corner(const qg_link_finder *f, const qg_open_edge *edge,
                                    const qg_open_edge *next) {
    if (qg_signed_area2(edge->a, edge->b, next->b) < 0) return QG_HEIGHT_LIMIT;
    if (qg_dot(edge->out, next->out) < SHARP) return -QG_HEIGHT_LIMIT;
    int32_t exit_height = QG_HEIGHT_LIMIT;
    for (int i = 1; i <= ARC_POINTS; i++) {
        const qg_point out = qg_lerp(edge->out, next->out, (double)i / ARC_POINTS);
        exit_height = qg_min(exit_height,
                             top_near(f, qg_moved(edge->b, out, OFFSET / sqrt(qg_dot(out, out)))));
    }
    return exit_height;
}

void qg_find_exit_height(const qg_link_finder *f, qg_open_edge *edge) {
    const qg_open_edge *edges = f->edges.items;
    const int32_t ground = qg_height_units(f, qg_fmin(edge->a.y, edge->b.y));
    int32_t exit_height = lowest_top_along(f, edge, ground);
    if (exit_height > ground && edge->next != QG_NONE)
        exit_height = qg_min(exit_height, lowest_top_at_corner(f, edge, &edges[edge->next]));
    if (exit_height > ground && edge->before != QG_NONE)
        exit_height = qg_min(exit_height, lowest_top_at_corner(f, &edges[edge->before], edge));
    edge->exit_height = exit_height;
    edge->has_exit_height = true;
}
