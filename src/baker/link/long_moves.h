/* long_moves.h: proposes the long moves that start or end on open ground. */
#ifndef QG_LINK_LONG_MOVES_H
#define QG_LINK_LONG_MOVES_H

#include "baker/link/thinning.h"

/* Passes `take` the long moves from the tile that would shorten a route. It reads the thinner's
 * links after each, so that it proposes nothing that they have made needless. */
void qg_propose_from_open_ground(const qg_thinner *thinner, const qg_tile *tile,
                                 qg_proposal_taker *take, void *user);

#endif
