/* solid_columns.h: a tile's solids, as links are tested against them. Apart from the polygons, this
 * is all that the first pass of a bake leaves for the link pass.
 *
 * Each cell has two lists of heights. One is its solid spans. The other is where the feet cannot
 * be, which is the spans around it dilated by the body: by its radius sideways and its height
 * downward. That reduces the body to the point between its feet, so sweeping its cylinder along a
 * track is a walk along one line of cells. This is the configuration space of Lozano-Perez (1983).
 *
 * Neighbouring cells whose lists are equal share one, and a sweep takes such cells in one step. The
 * lists are kept packed, in square blocks of cells, and are read through clearance.h. */
#ifndef QG_LINK_SOLID_COLUMNS_H
#define QG_LINK_SOLID_COLUMNS_H

#include "baker/link/packed_lists.h"
#include "baker/voxel/coverage.h"
#include "runtime/mesh/bounds.h"
#include "runtime/mesh/tile.h"

enum { QG_TILE_BLOCKS = QG_TILE_CELLS / QG_BLOCK_CELLS }; /* along a tile's side */

/* A cell of a block that has fine detail (pinches.h). */
typedef struct qg_pinched_cell {
    uint16_t x, z;
    uint32_t whole; /* the place of the heights that are blocked in all of its fine cells */
    uint32_t parts; /* the index of the first of those that are blocked in only some */
} qg_pinched_cell;

/* The columns of a square of cells. It is {0} if they are all empty. */
typedef struct qg_column_block {
    qg_packed_grid blocked, solid;
    const qg_pinched_cell *pinched;
    uint32_t pinched_count;
    qg_packed_lists whole; /* these two are of the pinched cells */
    const qg_partial_extent *parts;
} qg_column_block;

typedef struct qg_solid_columns {
    qg_arena memory;
    qg_column_block blocks[QG_TILE_BLOCKS * QG_TILE_BLOCKS]; /* by z, then x */
    /* By row of blocks: where it starts in `memory`, in which the last row comes first. */
    qg_arena_mark row_starts[QG_TILE_BLOCKS];
    qg_spans unclimbable;  /* of the faces that cannot be climbed; `first` is NULL if none is */
    qg_coverage fragments; /* for the validator, if it was asked for */
} qg_solid_columns;

/* Returns the cells of the world in the block whose least cell is (x, z) of a tile. */
static inline qg_bounds qg_cells_of_block(const qg_tile_input *input, int32_t x, int32_t z) {
    x += input->tile_x * QG_TILE_CELLS;
    z += input->tile_z * QG_TILE_CELLS;
    return (qg_bounds){x, z, x + QG_BLOCK_CELLS - 1, z + QG_BLOCK_CELLS - 1};
}

/* Returns the index of a cell of the world in its tile's grid, which has a margin. */
static inline uint32_t qg_grid_column(const qg_bake_config *config, int32_t x, int32_t z) {
    const int32_t mask = QG_TILE_CELLS - 1;
    return (uint32_t)(((z & mask) + config->margin) * config->width + (x & mask) + config->margin);
}

/* The radius by which solids are dilated. It is at least a cell, so that a track between two that
 * were swept cannot cut the corner of a solid. */
static inline double qg_swept_radius(const qg_bake_config *config) {
    return qg_fmax(config->radius, 1);
}

/* Whole cells are dilated by a disc, which is a core and one more cell all round. The core is the
 * cells that lie wholly within the radius, less a quarter of a cell. It then fits in any opening
 * that is three quarters of a cell wider than the body, however that lies on the grid. */
static inline bool qg_is_in_core(const qg_bake_config *config, int32_t i, int32_t k) {
    const double x = qg_abs(i) + 0.5, z = qg_abs(k) + 0.5, radius = qg_swept_radius(config) - 0.25;
    return x * x + z * z < radius * radius;
}

static inline bool qg_is_in_disc(const qg_bake_config *config, int32_t i, int32_t k) {
    return qg_is_in_core(config, qg_max(qg_abs(i) - 1, 0), qg_max(qg_abs(k) - 1, 0));
}

/* Returns how many cells the core reaches from its middle, along one of its rows. */
static inline int32_t qg_core_reach(const qg_bake_config *config, int32_t row) {
    int32_t reach = 0;
    while (qg_is_in_core(config, row, reach + 1)) reach++;
    return reach;
}

enum { QG_HEAD_ERROR = 3 * QG_HEIGHT_UNITS / 2 }; /* by which the mesh may lie above the ground */

/* Returns the most height units that floor under the body is ever taken to be above its feet. */
static inline int32_t qg_most_foot_tolerance(const qg_bake_config *config) {
    return qg_max(config->max_rise, config->height / 2);
}

/* What a tile's solid columns are made from. */
typedef struct qg_solids {
    const qg_tile_input *input;
    const qg_spans *spans;
    const qg_tile *tile; /* may be NULL if it has no polygons */
    const uint8_t *mask; /* by piece of that tile, as in a tile instance */
    qg_bounds wanted;    /* cells of the world; blocks that do not meet this are left empty */
    bool will_validate;
} qg_solids;

#define QG_ALL_CELLS ((qg_bounds){INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX})

/* Fills `columns`, whose arena must be ready. Returns false if memory runs out. */
bool qg_solid_columns_build(const qg_solids *solids, const qg_bake_config *config,
                            qg_solid_columns *columns, qg_arena *scratch);

/* Frees the blocks that are more than `cells` from the tile's side of greatest z, and leaves them
 * empty. Call it at most once. */
void qg_solid_columns_trim(qg_solid_columns *columns, int32_t cells);

#endif
