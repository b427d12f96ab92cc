/* coverage.h: says which parts of a column its solids fill, for the few columns in which that
 * matters.
 *
 * A span fills its whole column. Here the same solids are kept apart as masked fragments, each with
 * its range of heights and a coverage mask of the fine cells (fine_cells.h) that it enters, as in
 * an A-buffer (Carpenter 1984). The column of a door's jamb, seen from the side:
 *
 *        ########          ######## lintel
 *        ########          ##
 *        ########          ##       jamb
 *        ########          ######## ground
 *        its span          its fragments
 *
 * Only a column whose spans differ sharply from a neighbour's is rasterized again, because only
 * there does a solid end. In any other, each span is one fragment that fills the cell. A tile that
 * keeps its spans keeps the fragments of all such columns, so a rebuild sees just what a bake does.
 */
#ifndef QG_VOXEL_COVERAGE_H
#define QG_VOXEL_COVERAGE_H

#include "baker/voxel/fine_cells.h"
#include "baker/voxel/spans.h"

typedef struct qg_masked_fragment {
    int32_t low, high; /* height units */
    uint32_t next;     /* the column's next fragment, or QG_NONE */
    uint16_t mask;
    bool is_floor; /* its top can bear the body */
} qg_masked_fragment;

/* One column that was asked for. Fragments outside its range of heights may be left out. */
typedef struct qg_covered_column {
    int32_t low, high;
    uint32_t first; /* its first fragment, or QG_NONE */
} qg_covered_column;

/* Few columns are wanted, so their entries are made in blocks, each when it is first needed. */
enum { QG_COVERAGE_BLOCK = 8 };

typedef struct qg_coverage {
    qg_arena *arena;
    int32_t width, words;       /* cells along a side of the grid; words in a row of `is_wanted` */
    uint64_t *is_wanted;        /* a bit for each column, by z and then x */
    qg_covered_column **blocks; /* see qg_coverage_column() */
    qg_index_list wanted;       /* the columns that have their bits set */
    QG_LIST(qg_masked_fragment) fragments;
} qg_coverage;

/* What the kernel that makes fragments works with. */
typedef struct qg_coverage_pass {
    qg_coverage *coverage;
    const qg_tile_input *input;
    uint64_t *is_drawn; /* like `is_wanted`, for the columns to draw in; has one word to spare */
    uint32_t *covered;  /* room for a list of those */
} qg_coverage_pass;

/* To use it, make it, ask for columns, and then fill it. If memory runs out in any of these,
 * `arena` is marked as failed. */
qg_coverage qg_coverage_make(const qg_bake_config *config, qg_arena *arena);

/* Asks for the fragments of column (x, z) of the grid that reach between two heights. */
void qg_coverage_want(qg_coverage *coverage, int32_t x, int32_t z, int32_t low, int32_t high);

/* Finds the fragments that were asked for. `spans` are those of `input`. Returns false if memory
 * runs out. */
bool qg_coverage_fill(qg_coverage *coverage, const qg_tile_input *input, const qg_spans *spans,
                      const qg_bake_config *config);

static inline bool qg_coverage_is_wanted(const qg_coverage *c, int32_t x, int32_t z) {
    return c->is_wanted[z * c->words + x / 64] >> x % 64 & 1;
}

/* Returns the entry of a column, which must be wanted. */
static inline qg_covered_column *qg_coverage_column(const qg_coverage *c, uint32_t column) {
    return &c->blocks[column / QG_COVERAGE_BLOCK][column % QG_COVERAGE_BLOCK];
}

/* These add to a wanted column: one fragment, or a whole fragment for each of its spans. */
void qg_coverage_add(qg_coverage *coverage, uint32_t column, qg_masked_fragment fragment);
void qg_coverage_add_spans(qg_coverage *coverage, uint32_t column, const qg_spans *spans);

/* Returns the most that even ground rises from one column to the next. A slope is even, but not one
 * so steep that a crate could be mistaken for it. */
static inline int32_t qg_even_limit(const qg_bake_config *config) {
    return qg_max(config->step, qg_min(config->slope, config->height / 4));
}

/* Returns true if the column at (x, z) has fragments of its own: one of the eight around it has
 * another number of spans, or one that starts or ends more than a step away from this one's. */
bool qg_is_uneven(const qg_spans *spans, int32_t x, int32_t z, const qg_bake_config *config);

#endif
