/* packed_lists.h: stores extent lists in about a quarter of the memory. A bake holds more than a
 * row of tiles at a time, but unpacks only the blocks that are read to link one tile. */
#ifndef QG_LINK_PACKED_LISTS_H
#define QG_LINK_PACKED_LISTS_H

#include "baker/link/extents.h"

enum {
    QG_BLOCK_BITS = 5,
    QG_BLOCK_CELLS = 1 << QG_BLOCK_BITS, /* along a block's side */
    QG_BLOCK_AREA = QG_BLOCK_CELLS * QG_BLOCK_CELLS
};

typedef struct qg_packed_lists {
    const uint32_t *words;
    uint32_t count; /* of the extents, with the lists' ends */
} qg_packed_lists;

/* Packs `count` extents, which are whole lists, into `memory`. If memory runs out, here or below,
 * one of the two arenas says so. */
qg_packed_lists qg_pack_lists(const qg_extent *extents, uint32_t count, qg_arena *memory,
                              qg_arena *scratch);

/* Writes the extents to `out`, which must have room for one more. */
void qg_unpack_lists(qg_packed_lists lists, qg_extent *out);

/* Says which cells of a block share a list with a neighbour. Each row has a bit for each cell. A
 * cell has a list of its own, or that of the cell before it along x, or else that of the one along
 * z. */
typedef struct qg_sharing {
    uint32_t own[QG_BLOCK_CELLS], along_x[QG_BLOCK_CELLS];
} qg_sharing;

/* One list for each cell of a block. The lists are in the order of the cells that own them. */
typedef struct qg_list_grid {
    qg_sharing sharing;
    qg_extent_array lists;
} qg_list_grid;

/* Sets the place of each cell's list, by z and then x. */
void qg_find_places(const qg_sharing *sharing, const qg_extent *lists,
                    uint32_t places[QG_BLOCK_AREA]);

/* A grid, packed. Start it as {0} for a block in which every list is empty. */
typedef struct qg_packed_grid {
    qg_packed_lists lists;
    const qg_sharing *sharing; /* NULL if all the cells share one list */
} qg_packed_grid;

qg_packed_grid qg_pack_grid(const qg_list_grid *grid, qg_arena *memory, qg_arena *scratch);

#endif
