/* run_up.h: moves the ends of a proposal back from the walls that they face, so that a track has
 * room to rise. */
#ifndef QG_LINK_RUN_UP_H
#define QG_LINK_RUN_UP_H

#include "baker/link/proposals.h"

/* Returns a proposal whose ends are moved back from any wall that they face: far enough for an arc
 * if `for_arcs` is set, and otherwise just far enough for the body to fit. */
qg_proposal qg_with_run_up(const qg_link_context *context, qg_proposal p, bool for_arcs);

/* A named jump has no other track to fall back on, so it gets more room. */
static inline double qg_run_up_scale(const qg_link_context *context) {
    return context->has_named_moves ? 1.6 : 1;
}

/* Returns the most cells by which an end is moved back. */
static inline double qg_longest_run_up(const qg_link_context *context) {
    return qg_run_up_scale(context) * context->height / 2;
}

#endif
