/* obstacle_raster.h: the obstacles that are on one tile's grid, to solid spans. */
#ifndef QG_TERRAIN_OBSTACLE_RASTER_H
#define QG_TERRAIN_OBSTACLE_RASTER_H

#include "baker/terrain/prism.h"
#include "baker/terrain/span_accumulator.h"

typedef struct qg_obstacle_raster {
    qg_prisms obstacles;
    uint32_t *surface_of;    /* by obstacle: an index into the tile input's surfaces */
    uint32_t added_surfaces; /* how many of those, at the end, are the obstacles' own */
} qg_obstacle_raster;

/* Picks those of `all` that are on the grid of `scene`, and adds their surfaces to its own. Fails
 * with QG_ERR_MEMORY, or QG_ERR_LIMIT if that makes too many. */
qg_status qg_obstacle_raster_gather(qg_obstacle_raster *obstacle_raster, qg_prisms all,
                                    qg_tile_input *scene, const qg_bake_config *config,
                                    qg_arena *arena, qg_error *err);

void qg_obstacle_raster_draw(const qg_obstacle_raster *obstacle_raster,
                             qg_span_accumulator *accumulator);

#endif
