/* fine_hazards.h: the walls and ledges around one floor cell, to the nearest fine cell. This is
 * the definition that fine erosion (refine.c) applies and that the safety validator checks.
 *
 * We spread outward from the cell, from neighbour to neighbour. A column is open floor if every way
 * into it is a step between neighbours and it is not on a ledge. Any other is a hazard, and is
 * judged from the last floor on the way to it:
 *
 *     solid    fine cells with a fragment (coverage.h) above a step and below the body's head
 *     void     the others, unless they have a fragment of floor no more than a step down
 *
 * A fine cell that touches a void one may hang partly over the drop, so it is a ledge as well. */
#ifndef QG_VOXEL_FINE_HAZARDS_H
#define QG_VOXEL_FINE_HAZARDS_H

#include "baker/voxel/floor.h"

typedef struct qg_hazard_column {
    int16_t i, k;  /* cells from the middle, along x and z */
    bool is_ledge; /* it is floor itself, and then `from` is its own cell */
    uint32_t from; /* the floor cell from which it is judged */
    uint32_t column;
} qg_hazard_column;

/* Where the spread has got to in one column. */
typedef struct qg_spread_entry {
    uint32_t cell; /* its own floor cell if `is_reached`, or else the last one on the way */
    bool is_reached;
} qg_spread_entry;

typedef struct qg_hazard_finder {
    const qg_floor *floor;
    const qg_bake_config *config;
    qg_arena *arena;
    qg_spread_entry *rows; /* the window's middle row, and then the one being made */
    QG_LIST(qg_hazard_column) found;
} qg_hazard_finder;

/* Makes a finder. If memory runs out, now or later, `arena` is marked as failed. */
qg_hazard_finder qg_hazard_finder_make(const qg_floor *floor, const qg_bake_config *config,
                                       qg_arena *arena);

/* Appends to `found` the hazards within the configuration's `fine_reach` of a floor cell, which
 * must be in the tile or beside it. */
void qg_find_hazard_columns(qg_hazard_finder *finder, uint32_t cell);

/* Asks for the fragments that qg_hazard_masks_of() will read. (x, z) is the hazard's place in the
 * grid. */
void qg_want_hazard(const qg_hazard_finder *finder, const qg_hazard_column *hazard, int32_t x,
                    int32_t z, qg_coverage *coverage);

typedef struct qg_hazard_masks {
    uint16_t solid, empty; /* the solid fine cells, and the void ones */
} qg_hazard_masks;

qg_hazard_masks qg_hazard_masks_of(const qg_hazard_finder *finder, const qg_hazard_column *hazard);

#endif
