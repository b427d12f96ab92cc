/* merge.h: merges neighbouring lanes into wide links. */
#ifndef QG_LINK_MERGE_H
#define QG_LINK_MERGE_H

#include "baker/link/sweep.h"

/* A link before thinning. */
typedef struct qg_link_candidate {
    qg_link link;
    uint32_t from[2], to[2]; /* the polygons at its left side and at its right */
} qg_link_candidate;

typedef QG_LIST(qg_link_candidate) qg_candidate_list;

/* Appends the links that the proposal's moves make on its swept lanes. If memory runs out, the
 * context's arena says so. */
void qg_merge_lanes(const qg_link_context *context, const qg_lane_list *lanes,
                    const qg_proposal *proposal, qg_candidate_list *out);

/* Sweeps and merges a single lane: returns whether the move in row `row` of the context's table
 * goes straight from one point of the mesh to another, and then sets `link` to its track. */
bool qg_sweep_move(qg_sweeper *sweeper, uint32_t row, qg_surface_point from, qg_surface_point to,
                   qg_link *link);

#endif
