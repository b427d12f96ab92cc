/* request.h: a caller's qg_change, after it has been checked and converted from metres to cells
 * and fixed point. */
#ifndef QG_REBUILD_REQUEST_H
#define QG_REBUILD_REQUEST_H

#include "baker/pipeline/bake_record.h"
#include "baker/pipeline/passes.h"
#include "baker/terrain/prism.h"
#include "qinggong/rebuild.h"
#include "runtime/mesh/bounds.h"

/* Returns true if (x, z) is inside the bounds, edges included. */
static inline bool qg_bounds_contain(qg_bounds bounds, int32_t x, int32_t z) {
    return qg_bounds_meet(bounds, qg_bounds_around(x, z, 0));
}

/* Returns the tiles that come within `distance` cells of a rectangle of cells. */
static inline qg_bounds qg_tiles_near(qg_bounds cells, int32_t distance) {
    return (qg_bounds){
        (cells.low_x - distance) >> QG_TILE_BITS, (cells.low_z - distance) >> QG_TILE_BITS,
        (cells.high_x + distance) >> QG_TILE_BITS, (cells.high_z + distance) >> QG_TILE_BITS};
}

typedef QG_LIST(qg_bounds) qg_bounds_list;

typedef struct qg_rebuild_request {
    const qg_bake_record *baked;
    qg_prisms obstacles;               /* all that the world is to have */
    qg_prisms volumes_before, volumes; /* the world's, before the change and after it */
    qg_bytes optional_sections;        /* the world's new record of its obstacles and volumes */
    qg_bounds_list footprints;         /* the cells under each obstacle that comes or goes */
    qg_bounds_list boxes;              /* the cells in which the level changes */
    bool has_level;
    qg_level level;
    qg_input review; /* only its link reviewer is set */
} qg_rebuild_request;

/* Checks a change and converts it, in memory from `arena`. `baked` is the mesh's record, and
 * `optional_sections` are the world's. */
qg_status qg_rebuild_request_read(const qg_change *given, const qg_baker *baker,
                                  const qg_bake_record *baked, qg_bytes optional_sections,
                                  qg_rebuild_request *out, qg_arena *arena, qg_error *err);

/* Sets a request's `volumes` from its `volumes_before`, its boxes and its level. Returns false if
 * memory runs out (volume_list.c). */
bool qg_volume_list_update(qg_rebuild_request *request, const qg_bake_config *config,
                           qg_arena *arena);

/* Returns true if two lists have the same volumes in the same order (volume_list.c). */
bool qg_same_volumes(qg_prisms a, qg_prisms b);

#endif
