/* seams.h: a seam can cut a narrow crossing, such as a hatch or the side of a crate, into two
 * slivers that do the same, one for each tile. The tile that comes first, row by row, keeps its
 * link. The other makes the first one's proposals again, and drops its own link if they give a twin
 * of it. A link that was only a last resort, such as an oblique one, yields to later tiles too. */
#ifndef QG_LINK_SEAMS_H
#define QG_LINK_SEAMS_H

#include "baker/link/thinning.h"

/* Appends those proposals of other tiles that might give a twin of a kept link which yields to
 * them. The thinner's entries from `first_late` on yield to every tile. */
void qg_propose_across_seams(const qg_thinner *thinner, uint32_t first_late, qg_open_edges *edges,
                             const qg_tile *tile, qg_proposal_list *out);

/* True if a polygon is in a tile that comes before `tile`. */
bool qg_is_in_earlier_tile(const qg_link_context *context, uint32_t polygon, const qg_tile *tile);

#endif
