/* grooves.h: decides which grooves are worth fine detail (pinches.h). A groove is a cell that has
 * higher ones close by on two opposite sides, once the solids are dilated by the disc's core
 * (blocks.c). Fine detail is dear, so only a groove through which a move might pass gets it. */
#ifndef QG_LINK_GROOVES_H
#define QG_LINK_GROOVES_H

#include "baker/link/dilation.h"

/* Returns how many cells around a groove are read to judge it. */
int32_t qg_groove_reach(const qg_bake_config *config);

/* Makes the search for square planes of some width. The caller sets its `level`. If memory runs
 * out, `scratch` says so. */
qg_groove_search qg_groove_search_make(const qg_bake_config *config, int32_t width,
                                       qg_arena *scratch);

/* The planes of one layer of a block, once its grooves have been found. */
typedef struct qg_groove_layer {
    const qg_bake_config *config;
    const qg_dilation_kernels *kernels;
    const qg_groove_search *search;
    int32_t reach;                /* qg_groove_reach() */
    const int32_t *depths, *tops; /* its negated bottoms and its tops, dilated by the core */
    /* The negated bottoms, not dilated, of this layer and of those above it. */
    const int32_t *solid_depths;
    size_t solid_stride;
    uint32_t solid_count;
} qg_groove_layer;

/* Returns the heights at which feet might pass through the groove at a cell. The range is empty if
 * they cannot, or if the mesh shows whether they can. */
qg_extent qg_heights_through(const qg_groove_layer *layer, int32_t cell);

#endif
