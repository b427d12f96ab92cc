/* proposals.h: the second step of the link stage. A proposal is a crossing that some moves might
 * make. It is found by rough and cheap tests, and proves nothing. */
#ifndef QG_LINK_PROPOSALS_H
#define QG_LINK_PROPOSALS_H

#include "baker/link/edges.h"
#include "base/sort.h"

/* A straight stretch of mesh at one end of a crossing. Its heights are approximate, and only say
 * which storey is meant. */
typedef struct qg_end_segment {
    qg_point left, right;
    uint32_t polygon; /* one that is likely to hold it */
} qg_end_segment;

/* Two end segments that a body might cross between, left to left and right to right. */
typedef struct qg_proposal {
    qg_end_segment high, low;
    qg_point normal;    /* points out from the higher ledge */
    double edge_length; /* the length of the edge that set its direction; longer is more exact */
    qg_move_set moves;  /* those to try */
    bool has_run_up;    /* its ends are known to leave room for the track */
} qg_proposal;

typedef QG_LIST(qg_proposal) qg_proposal_list;

/* Sweeps a proposal at once, and offers its links to the thinner, so that the next proposal can
 * depend on them. Returns true if it was worth a sweep, and that found a way across. */
typedef bool qg_proposal_taker(void *user, const qg_proposal *proposal);

/* These append to `out`. If memory runs out, the context's arena says so.
 *
 * proposals.c: from one edge, to the ground below it and to its partners. */
void qg_propose_from_edge(const qg_link_context *context, const qg_open_edges *edges,
                          qg_open_edge *edge, qg_proposal_list *out);

/* straight_out.c: from each of the tile's longer edges, straight out by each long move. */
void qg_propose_straight_out(const qg_link_context *context, const qg_open_edges *edges,
                             qg_proposal_list *out);

/* Returns a proposal between two points, for the moves of `set` that go from `from` to `to`. */
qg_proposal qg_proposal_between(qg_point from, uint32_t from_polygon, qg_point to,
                                uint32_t to_polygon, qg_move_set set);

/* Returns a proposal between two points as a strip that reaches `cells` to each side of it. `aside`
 * is the direction from its left to its right. */
qg_proposal qg_widened(qg_proposal p, qg_point aside, double cells);

/* These return a proposal's greatest width and length, in cells. */
static inline double qg_proposal_width(const qg_proposal *p) {
    return sqrt(qg_fmax(qg_plan_distance2(p->high.left, p->high.right),
                        qg_plan_distance2(p->low.left, p->low.right)));
}

static inline double qg_proposal_length(const qg_proposal *p) {
    return sqrt(qg_fmax(qg_plan_distance2(p->high.left, p->low.left),
                        qg_plan_distance2(p->high.right, p->low.right)));
}

/* Finds the mesh at fraction `t` of an end segment. */
static inline qg_surface_point qg_end_segment_point(const qg_link_context *context,
                                                    const qg_end_segment *segment, double t,
                                                    uint32_t hint) {
    return qg_find_surface_point(
        context, qg_lerp(segment->left, segment->right, t),
        context->config->height * context->config->scale.height_unit * 0.75, hint);
}

#endif
