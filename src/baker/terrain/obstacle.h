/* obstacle.h: checks, snaps, stores and rasterizes obstacles, the simple solids that a game can
 * add and remove. Once snapped to fixed point, an obstacle is a qg_prism whose `user_id` is its
 * id. A prism with no corners stands for the cylinder that fits its box. */
#ifndef QG_TERRAIN_OBSTACLE_H
#define QG_TERRAIN_OBSTACLE_H

#include "baker/terrain/prism.h"
#include "baker/terrain/span_accumulator.h"
#include "baker/voxel/coverage.h"
#include "qinggong/terrain.h"

enum { QG_MAX_OBSTACLE_CELLS = 4096 }; /* from an obstacle's position to any part of it */

/* Checks and snaps a caller's array, and sorts it by id. An error names the obstacle at fault. */
qg_status qg_obstacles_read(const qg_obstacle *given, size_t count, qg_scale scale, qg_prisms *out,
                            qg_arena *arena, qg_error *err);

/* Writes the optional section of a file's index that lists the baked obstacles, or nothing if
 * there are none. */
void qg_put_obstacles(qg_byte_writer *out, qg_prisms obstacles);

/* Reads that list from the index's optional sections. Fails with QG_ERR_MEMORY or QG_ERR_FORMAT. */
qg_status qg_get_obstacles(qg_bytes optional_sections, qg_prisms *out, qg_arena *arena,
                           qg_error *err);

/* The obstacles that overlap one tile's grid, ready to be rasterized. */
typedef struct qg_obstacle_raster {
    qg_prisms obstacles;
    uint32_t *surface_of;    /* by obstacle: an index into the tile input's surfaces */
    uint32_t added_surfaces; /* how many of those, at the end, are the obstacles' own */
} qg_obstacle_raster;

/* Selects the obstacles of `all` that overlap the grid of `tile_input`, and appends their surfaces
 * to its own. Fails with QG_ERR_MEMORY, or with QG_ERR_LIMIT if that makes too many surfaces. */
qg_status qg_obstacle_raster_gather(qg_obstacle_raster *obstacle_raster, qg_prisms all,
                                    qg_tile_input *tile_input, const qg_bake_config *config,
                                    qg_arena *arena, qg_error *err);

/* Adds a span to the accumulator for each cell that each obstacle touches. */
void qg_rasterize_obstacles(const qg_obstacle_raster *obstacle_raster,
                            qg_span_accumulator *accumulator);

/* Adds a fragment for each obstacle to each column that it touches and that `coverage` wants. */
void qg_add_obstacle_fragments(qg_prisms obstacles, const qg_tile_input *tile_input,
                               qg_coverage *coverage);

#endif
