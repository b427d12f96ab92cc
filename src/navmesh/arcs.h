/* arcs.h: arcs for links that come after the map was built. */
#ifndef QG_ARCS_H
#define QG_ARCS_H

#include "navmesh/map.h"

typedef QG_LIST(qg_arc) qg_arc_list;

/* Makes the arcs of `links` in `scratch`. Entry i of `sources` is a key: the id of the polygon in
 * which arc i takes off, then i. False if memory runs out. */
bool qg_cut_links(const qg_map *map, const qg_link *links, uint32_t count, uint32_t owner,
                  qg_arena *scratch, qg_key_list *sources, qg_arc_list *arcs);

#endif
