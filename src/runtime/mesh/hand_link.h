/* hand_link.h: turns a hand-placed link (an off-mesh link), which the user gives in metres, into
 * stored links whose ends lie on the mesh. */
#ifndef QG_MESH_HAND_LINK_H
#define QG_MESH_HAND_LINK_H

#include "runtime/mesh/map.h"

enum { QG_MAX_LINK_WIDTH = 4096 }; /* cells */

/* Checks `given` and moves its ends onto the map's polygons. Writes one link to `out`, or two if it
 * is two-way. Fails with QG_ERR_LINK, naming the link's id, and with `item` as the error's item. */
qg_status qg_hand_link_place(const qg_map *map, const qg_hand_link *given, size_t item,
                             qg_link out[2], qg_error *err);

/* Snaps a point that the user gave to the mesh, by the rule that qg_hand_link documents. Returns
 * its polygon and sets `*at`, or returns QG_NONE if no polygon is near enough. */
uint32_t qg_map_place_point(const qg_map *map, qg_vec3 point, qg_point *at);

/* Returns how far, in cells, a point may be moved in plan view. The mesh stops a radius short of
 * walls and ledges, so a point that was placed right at one must still be accepted. */
double qg_placing_reach(const qg_map *map);

/* Rounds a point of a polygon to fixed point, moving it toward the polygon's middle if that is what
 * it takes to stay inside. */
qg_fixed qg_round_inside(const qg_map *map, uint32_t id, qg_point p);

#endif
