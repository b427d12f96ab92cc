/* edge_search.h: what probes.c and pairs.c share while they propose the crossings that start at one
 * edge. The probes go first, since they also measure how far out the pairs are worth trying. */
#ifndef QG_LINK_EDGE_SEARCH_H
#define QG_LINK_EDGE_SEARCH_H

#include "baker/link/proposals.h"

#define QG_CLEAR_DISTANCE_ERROR 2.0 /* cells that a body may get past an edge's clear distance */

typedef struct qg_edge_search {
    const qg_link_context *context;
    const qg_open_edges *edges;
    const qg_open_edge *edge;
    int32_t clear_distance; /* the most cells that a body gets from the edge, straight out */
    qg_proposal_list *out;
    qg_move_set climbs, wall_runs; /* those among the near moves */
} qg_edge_search;

/* proposals.c: adds a proposal for those of the `offered` moves that might make some part of it. */
void qg_add_proposal(const qg_edge_search *search, qg_end_segment high, qg_end_segment low,
                     qg_point normal, double edge_length, qg_move_set offered);

/* probes.c: proposes the ways down to the ground below the edge, and sets `clear_distance`. */
void qg_propose_drops(qg_edge_search *search);

/* pairs.c: proposes the ways across to a lower edge. */
void qg_propose_pair(const qg_edge_search *search, const qg_open_edge *low);

#endif
