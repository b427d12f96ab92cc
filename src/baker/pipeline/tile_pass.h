/* tile_pass.h: all of pass 1 for one tile, from its spans on. A tile that has obstacles, or keeps
 * its spans, goes by way of its ground (baker/terrain/ground.h), just as it does when it is
 * rebuilt. */
#ifndef QG_PIPELINE_TILE_PASS_H
#define QG_PIPELINE_TILE_PASS_H

#include "baker/pipeline/passes.h"
#include "baker/terrain/ground.h"

/* Gives the plot its tile, and its air if links are wanted. `spans` are those of `scene`. */
qg_status qg_tile_pass(const qg_baker *baker, const qg_tile_input *scene, const qg_spans *spans,
                       qg_tile_result *plot, qg_worker *w);

/* The ground of a tile input, in the worker's arena. `spans`, if not NULL, are those of the tile
 * input, obstacles and all. */
qg_status qg_base_geometry_pass(const qg_baker *baker, const qg_tile_input *scene,
                                const qg_spans *spans, qg_base_geometry *ground, qg_worker *w);

/* As qg_tile_pass(), from a ground and the obstacles on it. The tile keeps the ground if `keeps`.
 */
qg_status qg_obstacle_pass(const qg_baker *baker, const qg_base_geometry *ground,
                           qg_prisms obstacles, bool keeps, qg_tile_result *plot, qg_worker *w);

#endif
