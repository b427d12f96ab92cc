/* polygons.h: outlines to convex polygons, and heights for them. The result is a tile's draft. */
#ifndef QG_POLYGON_POLYGONS_H
#define QG_POLYGON_POLYGONS_H

#include "baker/contour/outlines.h"

typedef struct qg_polygons {
    qg_tile draft;
    uint32_t *region;      /* by polygon */
    qg_corner_cell *holds; /* by corner */
} qg_polygons;

/* Fills the draft's polygons and corners. Fails with QG_ERR_MEMORY or QG_ERR_BUG. */
qg_status qg_polygons_build(const qg_floor *floor, const qg_regions *regions,
                            const qg_outlines *outlines, qg_polygons *out, qg_arena *arena,
                            qg_error *err);

/* Fills the draft's points and triangles. */
bool qg_heights_build(const qg_floor *floor, const qg_regions *regions,
                      const qg_bake_config *config, qg_polygons *polygons, qg_arena *arena);

/* The draft is well formed, and each region's polygons cover just what its outlines enclose. */
qg_status qg_polygons_validate(const qg_polygons *polygons, const qg_outlines *outlines,
                               qg_error *err);

/* Proves the first promise for every polygon of a tile, by exact geometry and with no use of the
 * erosion's grades: it lies near one sheet of floor, enters no cell that is solid, steep, low,
 * barred or on a rim, and keeps the radius less one cell from every wall, and the ledge radius less
 * one cell from every rim. */
qg_status qg_safety_validate(const qg_tile *tile, const qg_floor *floor,
                             const qg_bake_config *config, qg_error *err);

#endif
