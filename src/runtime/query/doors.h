/* doors.h: which part of a link stays open when doors (runtime/mesh/door.h) are shut. Nothing is
 * stored with the link: its track is tested against the doors that the world has now. So the answer
 * is the same for a link that was baked, rebuilt, streamed in, or added to a world. */
#ifndef QG_QUERY_DOORS_H
#define QG_QUERY_DOORS_H

#include "runtime/query/filter.h"

enum { QG_MAX_OPEN_PARTS = 4 };

/* Disjoint parts of a link's width. If doors leave more than fit, the narrowest are dropped. */
typedef struct qg_open_parts {
    uint32_t count;
    qg_range ranges[QG_MAX_OPEN_PARTS];
} qg_open_parts;

/* Returns the parts of `range` on which a body that crosses `link` by `move` touches no shut door.
 * A teleport has no track, so doors leave all of it open. */
qg_open_parts qg_parts_clear_of_doors(const qg_access *access, const qg_link *link, qg_move move,
                                      const qg_abilities *abilities, qg_range range);

/* True if a crossing that was planned at `across` of a link's width still touches no shut door. */
bool qg_crossing_is_clear_of_doors(const qg_access *access, const qg_link *link, qg_move move,
                                   double across);

/* True if the straight line between two points, which has no thickness, touches no shut door. */
bool qg_line_is_clear_of_doors(const qg_access *access, qg_point from, qg_point to);

/* These let a cache tell when qg_parts_clear_of_doors() may answer differently. The first returns
 * the tiles whose doors can close a link. The second hashes the shut doors in some tiles, and is 0
 * if there are none. */
qg_bounds qg_tiles_near_link(const qg_access *access, const qg_link *link);
uint64_t qg_hash_shut_doors(const qg_access *access, qg_bounds tiles);

#endif
