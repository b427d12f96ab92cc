/* pinches.h: where the body fits in narrow places, to the nearest fine cell.
 *
 * Dilating whole columns closes a window or a hatch that is up to two cells wider than the body,
 * and covers the floor of a crate that stands by a wall. Such a place is a pinch. In the cells
 * around it, and at its heights only, the blocked heights are worked out again from coverage masks
 * (baker/voxel/coverage.h). That is done in pass 1, while the faces are at hand. */
#ifndef QG_LINK_PINCHES_H
#define QG_LINK_PINCHES_H

#include "baker/link/forbidden.h"

enum { QG_PINCH_SPREAD = 2 }; /* cells to each side of a pinch that get fine detail */

/* A cell of the tile, and the heights of the feet that are in doubt there. */
typedef struct qg_pinch {
    int32_t x, z;
    qg_extent heights;
    /* These are set once its block is made. */
    uint32_t solid, coarse; /* the places of its solid and its blocked heights */
    qg_column_block *block;
} qg_pinch;

typedef struct qg_pinch_neighbour qg_pinch_neighbour;
typedef QG_LIST(qg_pinch_neighbour) qg_pinch_neighbour_list;

typedef struct qg_pinches {
    const qg_solids *solids;
    const qg_bake_config *config;
    qg_arena *scratch;
    qg_forbidder forbidder;
    QG_LIST(qg_pinch) narrow_floor, cells;
    qg_extent_array lists;              /* of the `cells` */
    qg_pinch_neighbour_list neighbours; /* the nearest first; listed on first use */

    /* The rest is for the current block. */
    int32_t x, z;
    uint32_t marked[QG_BLOCK_CELLS]; /* by row, a bit for each cell */
    qg_extent *heights;              /* by cell; set only where it is marked */
} qg_pinches;

/* Starts with the pinches that the tile's polygons show. If memory runs out, here or below, an
 * arena says so. */
qg_pinches qg_pinches_make(const qg_solids *solids, const qg_bake_config *config,
                           qg_arena *scratch);

/* These are called in turn for each block, whose least cell is (x, z) of the tile. A pinch is
 * marked by its place in the block, and may be a little outside it. The last call gives the
 * block's lists, and the block to which refining will add. */
void qg_pinches_start_block(qg_pinches *p, int32_t x, int32_t z);
void qg_mark_pinch(qg_pinches *p, int32_t x, int32_t z, int32_t spread, qg_extent heights);
void qg_pinches_end_block(qg_pinches *p, const qg_list_grid *solid, const qg_list_grid *blocked,
                          qg_column_block *block);

/* Gives fine detail, in `memory`, to the pinched cells of the blocks since the last call.
 * Returns false if memory runs out. */
bool qg_refine_pinches(qg_pinches *p, qg_arena *memory);

#endif
