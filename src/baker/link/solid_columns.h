/* solid_columns.h: a tile's solids, as links are tested against them. Apart from the polygons, this
 * is all that the first pass of a bake leaves for the link pass.
 *
 * Each cell has two lists of heights. One is its solid spans. The other is where the feet cannot
 * be, which is the spans around it dilated by the body: by its radius sideways and its height
 * downward. That reduces the body to the point between its feet, so sweeping its cylinder along a
 * track is a walk along one line of cells. This is the configuration space of Lozano-Perez (1983).
 *
 * Several rows of tiles hold theirs at once, so neighbouring cells whose lists are equal share one.
 * A sweep also takes such cells in one step. */
#ifndef QG_LINK_SOLID_COLUMNS_H
#define QG_LINK_SOLID_COLUMNS_H

#include "baker/voxel/coverage.h"
#include "runtime/mesh/bounds.h"
#include "runtime/mesh/tile.h"

/* A range of heights. */
typedef struct qg_extent {
    int32_t low, high; /* height units */
} qg_extent;

/* One cell's disjoint extents, from the lowest up. The list ends with QG_EXTENTS_END, which is
 * above every height, so a search upward needs no other test for the end. */
typedef const qg_extent *qg_extent_list;

#define QG_EXTENTS_END ((qg_extent){QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT})

static inline size_t qg_count_extents(qg_extent_list list) {
    size_t count = 0;
    while (list[count].low != QG_HEIGHT_LIMIT) count++;
    return count;
}

/* Adds an extent, which starts no lower than the last, to the list from `first` up to `end`.
 * Returns its new end. */
static inline qg_extent *qg_extents_add(const qg_extent *first, qg_extent *end, qg_extent e) {
    if (end == first || e.low >= end[-1].high) {
        *end = e;
        return end + 1;
    }
    end[-1].high = qg_max(end[-1].high, e.high);
    return end;
}

/* True if an extent list has an extent that reaches between two heights. */
static inline bool qg_extents_overlap(qg_extent_list list, int32_t low, int32_t high) {
    while (list->high < low) list++;
    return list->low <= high;
}

/* The top of the highest extent that starts at or below `y`, or -QG_HEIGHT_LIMIT. */
static inline int32_t qg_extents_top(qg_extent_list list, int32_t y) {
    int32_t top = -QG_HEIGHT_LIMIT;
    for (; list->low <= y; list++) top = list->high;
    return top;
}

/* Heights at which only some fine cells of a cell are blocked (pinches.h). A list of these is in
 * order of `low`, may overlap, and ends with one whose extent is QG_EXTENTS_END. */
typedef struct qg_partial_extent {
    qg_extent extent;
    uint32_t mask;
} qg_partial_extent;

typedef struct qg_column {
    qg_extent_list solid;
    qg_extent_list blocked; /* the feet cannot be strictly inside these, anywhere in the cell */
} qg_column;

/* What a pinched cell has in place of one list of blocked heights. */
typedef struct qg_fine_detail {
    qg_extent_list whole; /* blocked in all of its fine cells */
    const qg_partial_extent *parts;
    qg_extent_list coarse; /* what would be blocked if the cell were not pinched */
} qg_fine_detail;

enum {
    QG_BLOCK_BITS = 5,
    QG_BLOCK_CELLS = 1 << QG_BLOCK_BITS, /* along a block's side */
    QG_BLOCK_AREA = QG_BLOCK_CELLS * QG_BLOCK_CELLS,
    QG_TILE_BLOCKS = QG_TILE_CELLS / QG_BLOCK_CELLS,
    QG_PINCHED = 1 << 15 /* above the place of any list */
};

/* One extent list for each cell of a block. A cell names its list by a 16-bit place. Where the
 * lists are too long for that, they start only at multiples of a power of two. */
typedef struct qg_list_grid {
    const uint16_t *places; /* by z, then x */
    const qg_extent *extents;
    uint32_t shift; /* a list starts at its place times 2 to this power */
} qg_list_grid;

static inline qg_extent_list qg_list_at(const qg_list_grid *grid, uint32_t place) {
    return grid->extents + ((size_t)place << grid->shift);
}

/* Returns the shift that leaves room for every cell to have a list of `longest` extents. */
static inline uint32_t qg_shift_for_lists(size_t longest) {
    uint32_t shift = 0;
    while ((longest >> shift) + 1 >= QG_PINCHED / QG_BLOCK_AREA) shift++;
    return shift;
}

/* Returns how many places a list of `count` extents and its end take. */
static inline uint32_t qg_places_for_list(size_t count, uint32_t shift) {
    return (uint32_t)(count >> shift) + 1;
}

/* The columns of a square of cells. A pinched cell's place in `blocked` is QG_PINCHED plus an index
 * into `details`. */
typedef struct qg_column_block {
    qg_list_grid blocked, solid;
    const qg_fine_detail *details;
} qg_column_block;

/* Returns a grid in which every cell has the same list. */
qg_list_grid qg_uniform_grid(qg_extent_list list);

/* Returns a block that has nothing in it. */
const qg_column_block *qg_empty_block(void);

/* Returns the index of a cell in its block. Only the low bits of its coordinates count. */
static inline uint32_t qg_cell_in_block(uint32_t x, uint32_t z) {
    const uint32_t mask = QG_BLOCK_CELLS - 1;
    return (z & mask) << QG_BLOCK_BITS | (x & mask);
}

/* Returns NULL if the cell is not pinched. */
static inline const qg_fine_detail *qg_detail_in_block(const qg_column_block *block,
                                                       uint32_t cell) {
    const uint32_t place = block->blocked.places[cell];
    return place < QG_PINCHED ? NULL : &block->details[place - QG_PINCHED];
}

static inline qg_column qg_column_in_block(const qg_column_block *block, uint32_t cell) {
    const uint32_t place = block->blocked.places[cell];
    return (qg_column){qg_list_at(&block->solid, block->solid.places[cell]),
                       place < QG_PINCHED ? qg_list_at(&block->blocked, place)
                                          : block->details[place - QG_PINCHED].whole};
}

typedef struct qg_solid_columns {
    qg_arena memory;
    qg_column_block blocks[QG_TILE_BLOCKS * QG_TILE_BLOCKS]; /* by z, then x */
    /* By row of blocks: where it starts in `memory`, in which the last row comes first. */
    qg_arena_mark row_starts[QG_TILE_BLOCKS];
    qg_spans unclimbable;  /* of the faces that cannot be climbed; `first` is NULL if none is */
    qg_coverage fragments; /* for the validator, if it was asked for */
} qg_solid_columns;

/* These take a cell of the world, and its tile's columns, which may be NULL. */
static inline const qg_column_block *qg_block_of(const qg_solid_columns *columns, int32_t x,
                                                 int32_t z) {
    const uint32_t mask = QG_TILE_BLOCKS - 1;
    if (!columns) return qg_empty_block();
    return &columns->blocks[((uint32_t)z >> QG_BLOCK_BITS & mask) * QG_TILE_BLOCKS +
                            ((uint32_t)x >> QG_BLOCK_BITS & mask)];
}

static inline qg_column qg_column_of(const qg_solid_columns *columns, int32_t x, int32_t z) {
    return qg_column_in_block(qg_block_of(columns, x, z),
                              qg_cell_in_block((uint32_t)x, (uint32_t)z));
}

/* Returns the index of that cell in its tile's grid, which has a margin. */
static inline uint32_t qg_grid_column(const qg_bake_config *config, int32_t x, int32_t z) {
    const int32_t mask = QG_TILE_CELLS - 1;
    return (uint32_t)(((z & mask) + config->margin) * config->width + (x & mask) + config->margin);
}

/* The radius by which solids are dilated. It is at least a cell, so that a track between two that
 * were swept cannot cut the corner of a solid. */
static inline double qg_swept_radius(const qg_bake_config *config) {
    return qg_fmax(config->radius, 1);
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
