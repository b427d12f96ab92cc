/* oblique.h: proposes crossings at any angle, as a last resort for islands that the other proposals
 * have joined badly or not at all. */
#ifndef QG_LINK_OBLIQUE_H
#define QG_LINK_OBLIQUE_H

#include "baker/link/thinning.h"

/* Passes `take` crossings at any angle from the tile's edges, the shortest first. */
void qg_propose_oblique(const qg_thinner *thinner, const qg_open_edges *edges,
                        qg_proposal_taker *take, void *user);

#endif
