/* watershed.h: cuts a connected component that overlaps itself (regions.h) into parts that do
 * not, preferring its narrowest places. */
#ifndef QG_REGION_WATERSHED_H
#define QG_REGION_WATERSHED_H

#include "baker/region/overlap.h"

/* `regions` holds the components, and `self_overlapping` marks those to cut, with a 0 at slot -1.
 * The first part of each keeps its number, and the others become new regions. Their lists are in
 * `arena`. Returns false if memory runs out. */
bool qg_watershed(qg_overlap_search *search, qg_regions *regions, const uint8_t *self_overlapping,
                  qg_arena *arena, qg_arena *scratch);

#endif
