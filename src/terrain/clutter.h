/* clutter.h: the obstacles that are on one tile's grid, to solid spans. */
#ifndef QG_CLUTTER_H
#define QG_CLUTTER_H

#include "terrain/pile.h"
#include "terrain/prism.h"

typedef struct qg_clutter {
    qg_prisms obstacles;
    uint32_t *surface_of;    /* by obstacle: an index into the scenery's surfaces */
    uint32_t added_surfaces; /* how many of those, at the end, are the obstacles' own */
} qg_clutter;

/* Picks those of `all` that are on the grid of `scene`, and adds their surfaces to its own. Fails
 * with QG_ERR_MEMORY, or QG_ERR_LIMIT if that makes too many. */
qg_status qg_clutter_gather(qg_clutter *clutter, qg_prisms all, qg_scenery *scene,
                            const qg_measures *m, qg_arena *arena, qg_error *err);

void qg_clutter_draw(const qg_clutter *clutter, qg_pile *pile);

#endif
