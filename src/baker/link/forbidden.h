/* forbidden.h: adds the volumes that forbid links to the heights that are blocked. Such a volume is
 * solid to links. It is not dilated sideways by the body, but only by the cell that a track may be
 * from a swept one. */
#ifndef QG_LINK_FORBIDDEN_H
#define QG_LINK_FORBIDDEN_H

#include "baker/link/solid_columns.h"

/* The volumes of a tile that forbid links, and the body that they keep out. */
typedef struct qg_forbidder {
    const qg_tile_input *input;
    const qg_bake_config *config;
    qg_arena *scratch;
    qg_key_list order;     /* the volumes, from the lowest up */
    qg_extent_array lists; /* working memory */
} qg_forbidder;

/* If memory runs out, here or below, `scratch` says so. */
qg_forbidder qg_forbidder_make(const qg_tile_input *input, const qg_bake_config *config,
                               qg_arena *scratch);

/* Appends to `out` the blocked heights of cell (x, z) of the tile, with those that the volumes
 * forbid. */
void qg_forbid_in_cell(const qg_forbidder *f, int32_t x, int32_t z, qg_column column,
                       qg_extent_array *out);

/* Does the same to each cell of `blocked`, in the block whose least cell is (x, z). */
void qg_forbid_in_block(qg_forbidder *f, int32_t x, int32_t z, const qg_list_grid *solid,
                        qg_list_grid *blocked);

#endif
