/* polygons.h: the last two stages of a tile. Outlines become convex polygons (polygons.c), and
 * the polygons get surfaces that follow the ground (heights.c). The result is a draft of the
 * tile, from which qg_tile_create() makes the real one. */
#ifndef QG_POLYGON_POLYGONS_H
#define QG_POLYGON_POLYGONS_H

#include "baker/contour/outlines.h"

typedef struct qg_polygons {
    qg_tile_draft draft;
    uint32_t *region;             /* by polygon */
    qg_corner_cell *corner_cells; /* by corner: a cell of its region that touches it */
} qg_polygons;

/* Fills the draft's polygons and corners. Fails with QG_ERR_MEMORY or QG_ERR_BUG. */
qg_status qg_polygons_build(const qg_floor *floor, const qg_regions *regions,
                            const qg_outlines *outlines, qg_polygons *out, qg_arena *arena,
                            qg_error *err);

/* Fills the draft's height points and triangles, from `arena`. Returns false if memory runs out. */
bool qg_heights_build(const qg_floor *floor, const qg_regions *regions,
                      const qg_bake_config *config, qg_polygons *polygons, qg_arena *arena,
                      qg_arena *scratch);

/* Checks that the draft is well formed, and that each region's polygons have the area that its
 * outlines enclose. Fails with QG_ERR_BUG. */
qg_status qg_polygons_validate(const qg_polygons *polygons, const qg_outlines *outlines,
                               qg_error *err);

/* Checks the safety invariant (docs/safety.md) for every polygon of a tile, by exact geometry
 * and without trusting erosion. The polygon lies near one storey of floor, and enters no cell
 * that is solid, steep, too low, not walkable or on a ledge. It keeps the radius less one cell
 * from every wall, and the ledge radius less one cell from every ledge. In a
 * refined cell, walls and ledges are fine cells. Fails with QG_ERR_BUG or QG_ERR_MEMORY. */
qg_status qg_safety_validate(const qg_tile_draft *tile, const qg_floor *floor,
                             const qg_bake_config *config, qg_arena *scratch, qg_error *err);

#endif
