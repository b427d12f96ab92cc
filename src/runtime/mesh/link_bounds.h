/* link_bounds.h: an arc in a few numbers, from which a search bounds its cost without reading its
 * link. Most arcs that a search meets are too dear to look at more closely. */
#ifndef QG_MESH_LINK_BOUNDS_H
#define QG_MESH_LINK_BOUNDS_H

#include "runtime/mesh/tile.h"

/* Lengths are in cells. */
typedef struct qg_link_bounds {
    float from_x, from_z, to_x, to_z; /* the ends' middles, from the take-off tile's origin */
    float half;                       /* the wider end's half width */
    float length;                     /* no crossing is shorter */
    float slant;                      /* every crossing is this much longer than in plan view */
    uint8_t kind, other;              /* the link's two moves; `other` may be QG_MOVE_WALK */
} qg_link_bounds;

/* The link bounds of the part of a link's width that takes off in `tile`. */
qg_link_bounds qg_link_bounds_of(const qg_link *link, qg_range part, const qg_tile *tile,
                                 qg_scale scale);

#endif
