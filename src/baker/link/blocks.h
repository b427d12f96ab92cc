/* blocks.h: makes the columns (solid_columns.h) of one block of a tile at a time. */
#ifndef QG_LINK_BLOCKS_H
#define QG_LINK_BLOCKS_H

#include "baker/link/pinches.h"

/* Returns how many cells beyond a block its columns depend on the spans. */
int32_t qg_block_border(const qg_bake_config *config);

typedef struct qg_block_builder qg_block_builder;

/* The builder is in `scratch`. It adds the cells that need fine detail to `pinches`. Returns NULL
 * if memory runs out. */
qg_block_builder *qg_block_builder_make(const qg_spans *spans, const qg_bake_config *config,
                                        qg_pinches *pinches, qg_arena *scratch);

typedef struct qg_block_lists {
    qg_list_grid solid, blocked;
} qg_block_lists;

/* Makes the block whose least cell is (x, z) of the tile. The result lasts until the next call, and
 * the caller may change it. Returns NULL if memory runs out. */
qg_block_lists *qg_build_block(qg_block_builder *builder, int32_t x, int32_t z);

#endif
