/* screening.h: turns a proposal away before it is swept, if a rough look shows that the way is
 * blocked, or that thinning would not keep its links. Most proposals end here. */
#ifndef QG_LINK_SCREENING_H
#define QG_LINK_SCREENING_H

#include "baker/link/thinning.h"

/* Returns those of a proposal's moves that are worth sweeping. Unless `by_kept_links` is set, only
 * a walk makes one needless. */
qg_move_set qg_screen_proposal(qg_thinner *thinner, const qg_proposal *proposal,
                               bool by_kept_links);

#endif
