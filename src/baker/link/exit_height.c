/* exit_height.c: how high must the feet be to leave by an edge, in any direction? Most edges run
 * along the foot of a wall, and knowing that saves looking from each to all the edges behind the
 * wall.
 *
 * We follow a line just outside the edge, and round any corner at which the mesh ends in a point,
 * for a slot may open there. A way that passes a hollow corner is left to the next edge.
 *
 *      ###############
 *      ##.- - - - -.##
 *      ##' _______ '##
 *      ## |  mesh |                                                                            */
#include "baker/link/finder.h"

#define OFFSET (QG_BULGE + 1) /* cells from the edge to the line */
#define SPACING 0.7           /* cells between its points, so that none is missed */
#define SHARP (-0.3) /* less than this cosine between two normals, and their corner is open */

enum { ARC_POINTS = 10 };

static int32_t top_near(const qg_finder *f, qg_point p) {
    return qg_stack_top(qg_blocked_near(f, p), qg_height_units(f, p.y) - 1);
}

static int32_t fence_along(const qg_finder *f, const qg_edge *edge, int32_t enough) {
    const int32_t gaps = qg_round_up(edge->length / SPACING);
    const qg_point a = qg_moved(edge->a, edge->out, OFFSET),
                   b = qg_moved(edge->b, edge->out, OFFSET);
    const double stride = 1.0 / gaps;
    int32_t fence = QG_HEIGHT_LIMIT;
    for (int32_t i = 0; i <= gaps && fence > enough; i++)
        fence = qg_min(fence, top_near(f, qg_lerp(a, b, i * stride)));
    return fence;
}

static int32_t fence_round(const qg_finder *f, const qg_edge *edge, const qg_edge *next) {
    if (qg_turn(edge->a, edge->b, next->b) < 0) return QG_HEIGHT_LIMIT;
    if (qg_dot(edge->out, next->out) < SHARP) return -QG_HEIGHT_LIMIT;
    int32_t fence = QG_HEIGHT_LIMIT;
    for (int i = 1; i <= ARC_POINTS; i++) {
        const qg_point out = qg_lerp(edge->out, next->out, (double)i / ARC_POINTS);
        fence = qg_min(fence, top_near(f, qg_moved(edge->b, out, OFFSET / sqrt(qg_dot(out, out)))));
    }
    return fence;
}

void qg_find_fence(const qg_finder *f, qg_edge *edge) {
    const qg_edge *edges = f->edges.items;
    const int32_t ground = qg_height_units(f, qg_fmin(edge->a.y, edge->b.y));
    int32_t fence = fence_along(f, edge, ground);
    if (fence > ground && edge->next != QG_NONE)
        fence = qg_min(fence, fence_round(f, edge, &edges[edge->next]));
    if (fence > ground && edge->before != QG_NONE)
        fence = qg_min(fence, fence_round(f, &edges[edge->before], edge));
    edge->fence = fence;
    edge->has_fence = true;
}
