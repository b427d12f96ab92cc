/* solid_columns.h: a compact copy of a tile's solid spans, against which links are tested. Apart
 * from the polygons, it is all that the first pass of a bake leaves for the link pass. Several
 * rows of tiles hold theirs at once, so it is kept small: a cell that equals the one before it,
 * or the one beside it in the previous row, shares that cell's list of extents. */
#ifndef QG_LINK_SOLID_COLUMNS_H
#define QG_LINK_SOLID_COLUMNS_H

#include "baker/voxel/spans.h"

/* A range of heights. */
typedef struct qg_extent {
    int32_t low, high; /* height units */
} qg_extent;

/* One cell's disjoint extents, from the lowest up. The list ends with QG_EXTENTS_END, which is
 * above every height, so a search upward needs no other test for the end. */
typedef const qg_extent *qg_extent_list;

#define QG_EXTENTS_END ((qg_extent){QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT})

static inline qg_extent_list qg_no_extents(void) {
    static const qg_extent end = {QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT};
    return &end;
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

/* An extent list for each cell of a tile. All three are NULL if every extent list is empty. */
typedef struct qg_extent_grid {
    const uint8_t *row_of; /* by z: a row of `first`; a row that is like the last shares it */
    const uint32_t *first; /* by row, then x: an index into `extents` */
    const qg_extent *extents;
} qg_extent_grid;

/* A cell's number is z * QG_TILE_CELLS + x. This gives its entry of `first`. */
static inline const uint32_t *qg_extent_grid_entry(const qg_extent_grid *lists, uint32_t cell) {
    return lists->first + ((size_t)lists->row_of[cell >> QG_TILE_BITS] << QG_TILE_BITS) +
           (cell & (QG_TILE_CELLS - 1));
}

static inline qg_extent_list qg_extents_at(const qg_extent_grid *lists, uint32_t cell) {
    return lists->first ? lists->extents + *qg_extent_grid_entry(lists, cell) : qg_no_extents();
}

/* The same before it is packed. Cell c has the extents from `starts[c]` up to `starts[c + 1]`. */
typedef struct qg_cell_extents {
    uint32_t *starts;
    QG_LIST(int32_t) lows, highs;
} qg_cell_extents;

/* Gives a cell its extents. Cells must come in order. Returns false if memory runs out. */
bool qg_cell_extents_add(qg_cell_extents *all, int32_t cell, const qg_extent *extents, size_t count,
                         qg_arena *arena);

typedef struct qg_solid_columns {
    qg_arena memory;
    qg_extent_grid solid;       /* the spans */
    qg_extent_grid pinched;     /* where the feet cannot be, in the cells that pinches.h refines */
    qg_extent_grid unclimbable; /* the spans of faces that cannot be climbed */
    qg_extent_grid forbidden; /* where the feet would put the body in a volume that forbids links */
} qg_solid_columns;

/* Fills `columns`, whose arena must be ready. Returns false if memory runs out. */
bool qg_solid_columns_build(const qg_tile_input *scene, const qg_spans *spans,
                            const qg_bake_config *config, qg_solid_columns *columns,
                            qg_arena *arena, qg_arena *scratch);

#endif
