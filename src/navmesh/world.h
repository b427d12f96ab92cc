/* world.h: a world is a view of a mesh, plus whatever is different in this instance of it. */
#ifndef QG_WORLD_H
#define QG_WORLD_H

#include "navmesh/mesh.h"

struct qg_world {
    qg_arena memory;
    const qg_map *map;
};

/* A polygon's handle is its id plus one. */
static inline qg_polygon_id qg_polygon_handle(uint32_t id) {
    return id == QG_NONE ? 0 : (qg_polygon_id)id + 1;
}

/* The id of the unmasked polygon that a handle names, or QG_NONE. */
uint32_t qg_world_polygon(const qg_world *world, qg_polygon_id handle);

/* The handle of an arc's link. */
qg_link_id qg_world_link_handle(const qg_world *world, const qg_arc *arc);

/* Copies a whole crossing to a caller's, which may be an older edition. False if it is malformed.
 */
bool qg_crossing_give(qg_crossing *given, const qg_crossing *full);

#endif
