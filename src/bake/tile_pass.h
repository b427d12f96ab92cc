/* tile_pass.h: all of pass 1 for one tile, from its spans on. A tile that has obstacles, or keeps
 * its spans, goes by way of its ground (terrain/ground.h), just as it does when it is rebuilt. */
#ifndef QG_TILE_PASS_H
#define QG_TILE_PASS_H

#include "bake/passes.h"
#include "terrain/ground.h"

/* Gives the plot its tile, and its air if links are wanted. `spans` are those of `scene`. */
qg_status qg_tile_pass(const qg_baker *baker, const qg_scenery *scene, const qg_spans *spans,
                       qg_plot *plot, qg_worker *w);

/* The ground of a scenery, in the worker's arena. `spans`, if not NULL, are those of the scenery,
 * obstacles and all. */
qg_status qg_ground_pass(const qg_baker *baker, const qg_scenery *scene, const qg_spans *spans,
                         qg_ground *ground, qg_worker *w);

/* As qg_tile_pass(), from a ground and the obstacles on it. The tile keeps the ground if `keeps`.
 */
qg_status qg_cover_pass(const qg_baker *baker, const qg_ground *ground, qg_prisms obstacles,
                        bool keeps, qg_plot *plot, qg_worker *w);

#endif
