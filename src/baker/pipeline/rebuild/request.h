/* request.h: a caller's change, checked and put in the lattice's units. */
#ifndef QG_REBUILD_REQUEST_H
#define QG_REBUILD_REQUEST_H

#include "baker/pipeline/level.h"
#include "baker/pipeline/passes.h"
#include "baker/terrain/prism.h"
#include "qinggong/rebuild.h"
#include "runtime/mesh/bounds.h"

static inline bool qg_bounds_hold(qg_bounds bounds, int32_t x, int32_t z) {
    return qg_bounds_meet(bounds, qg_bounds_around(x, z, 0));
}

/* The tiles that come within `distance` cells of some cells. */
static inline qg_bounds qg_tiles_near(qg_bounds cells, int32_t distance) {
    return (qg_bounds){
        (cells.low_x - distance) >> QG_TILE_BITS, (cells.low_z - distance) >> QG_TILE_BITS,
        (cells.high_x + distance) >> QG_TILE_BITS, (cells.high_z + distance) >> QG_TILE_BITS};
}

typedef QG_LIST(qg_bounds) qg_bounds_list;

typedef struct qg_order {
    qg_prisms obstacles;        /* all that the world is to have */
    qg_bytes optional_sections; /* its record of them */
    qg_bounds_list footprints;  /* the cells under each obstacle that comes or goes */
    qg_bounds_list boxes;       /* the cells in which the level changes */
    bool has_level;
    qg_level level;
    qg_input review; /* only the reviewer */
} qg_order;

/* `baked` are the mesh's obstacles, and `optional_sections` are the world's. */
qg_status qg_order_read(const qg_change *given, const qg_baker *baker, qg_prisms baked,
                        qg_bytes optional_sections, qg_order *out, qg_arena *arena, qg_error *err);

#endif
