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

/* One list for each cell of a block. Neighbouring cells whose lists are equal may share one. */
typedef struct qg_list_grid {
    uint32_t places[QG_BLOCK_AREA]; /* by z, then x */
    qg_extent_array lists;
} qg_list_grid;

static inline qg_extent_list qg_list_in(const qg_list_grid *grid, int32_t cell) {
    return grid->lists.items + grid->places[cell];
}

/* The same, packed. Start it as {0} for a block in which every list is empty. */
typedef struct qg_packed_grid {
    qg_packed_lists lists;
    /* The low and the high 16 bits of each place. Each is NULL if they are all 0. */
    const uint16_t *halves[2];
} qg_packed_grid;

qg_packed_grid qg_pack_grid(const qg_list_grid *grid, qg_arena *memory, qg_arena *scratch);

#endif
