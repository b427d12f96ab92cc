/* dilation.h: the SIMD kernels (base/simd/simd.h) with which blocks.c dilates solids by the body.
 *
 * They work on planes: square arrays that have one height for each cell, row after row. A kernel
 * may read and write up to QG_MAX_LANES numbers past those that it is asked for. */
#ifndef QG_LINK_DILATION_H
#define QG_LINK_DILATION_H

#include "baker/link/solid_columns.h"

#define QG_NOTHING (-QG_HEIGHT_LIMIT) /* in a plane, where a cell has no height */

/* For each row of a block, a bit for each cell that differs from the one before it on an axis. */
typedef struct qg_changes {
    uint32_t along_x[QG_BLOCK_CELLS], along_z[QG_BLOCK_CELLS];
} qg_changes;

/* A rectangle of a tile's columns. */
typedef struct qg_span_patch {
    const qg_spans *spans;
    const uint32_t *first; /* the entry of `spans->first` for its least cell */
    int32_t columns, rows;
} qg_span_patch;

/* Where the spans of a patch are to be copied. Each layer is a plane of negated bottoms and then
 * one of tops. */
typedef struct qg_layer_planes {
    int32_t *first;      /* the patch's least cell in the first plane */
    int32_t width;       /* of a plane */
    int32_t stride;      /* from one plane to the next */
    const int32_t *cuts; /* by layer: the height below which its spans start */
    uint32_t count;
    int32_t *places; /* working memory: one for each span of a row, and QG_MAX_LANES more */
} qg_layer_planes;

/* Partial extents (solid_columns.h) as a structure of arrays, in any order. */
typedef struct qg_part_arrays {
    int32_t *low, *high, *mask;
    uint32_t count;
} qg_part_arrays;

/* The search for grooves (grooves.h) in a plane. Along any one direction, a cell's walls are as
 * high as the lower of its two sides. `walls` has the greatest such height over the directions. */
typedef struct qg_groove_search {
    const int32_t *level; /* the plane of heights */
    ptrdiff_t width;
    int32_t depth;   /* height units; a shallower groove is not worth fine detail */
    uint32_t *found; /* the cells, with room for all */
    int32_t *walls;  /* a plane, which is set at least at those */
} qg_groove_search;

/* A square of a plane, at most 63 cells wide. */
typedef struct qg_square {
    const int32_t *middle;
    ptrdiff_t width; /* of its plane */
    int32_t reach;   /* cells from the middle to each side */
} qg_square;

typedef struct qg_dilation_kernels {
    /* True if each column has one span, with a gap of less than `height` to those beside it. */
    bool (*is_one_sheet)(const qg_span_patch *patch, int32_t height);
    /* Returns the lowest top of the spans that start at or above `cut`, or QG_HEIGHT_LIMIT. */
    int32_t (*lowest_top)(const qg_span_patch *patch, int32_t cut);
    /* Copies each span into its layer. */
    void (*peel)(const qg_span_patch *patch, const qg_layer_planes *target);
    void (*fill)(int32_t *out, int32_t value, size_t count);
    /* Returns a range of indices outside which a plane has QG_NOTHING. */
    qg_extent (*occupied_range)(const int32_t *plane, int32_t count);
    /* Sets each number of `out`, which overlaps no input, to the greatest of the three. */
    void (*maximum_of_three)(int32_t *out, const int32_t *a, const int32_t *b, const int32_t *c,
                             size_t count);
    /* Sets each cell of `out`, a plane with no border, to the greatest of the nine around it in
     * `in`. Here and below, a plane with a border is given by the block's first cell. */
    void (*maximum_of_nine)(int32_t *out, const int32_t *in, size_t width);
    /* Adds the changes in two planes, within a range of rows. It reads the row before them. */
    void (*mark_changes)(qg_changes *changes, const int32_t *a, const int32_t *b, size_t width,
                         qg_extent rows);
    /* Raises `highest` to `tops`. Then sets `level` to the same, or to `next_tops` wherever
     * `next_depths`, less `height`, is too low to leave a gap above it. Returns the greatest
     * level. */
    int32_t (*stack_layer)(int32_t *highest, int32_t *level, const int32_t *tops,
                           const int32_t *next_depths, const int32_t *next_tops, int32_t height,
                           size_t count);
    /* Lists the cells in a range whose walls are over `depth` higher than they are, and returns how
     * many there are. No cell is above `greatest`. */
    uint32_t (*find_grooves)(const qg_groove_search *search, qg_extent cells, int32_t greatest);
    /* Sets, for each row of a square, the bits of the cells that are at most `limit` high. Returns
     * the lowest and the highest of those cells. */
    qg_extent (*find_low_cells)(qg_square square, int32_t limit, uint64_t *rows);
    /* Returns the fine cells that are blocked just above `heights->low`, and lowers `heights->high`
     * to where that may change. */
    uint32_t (*mask_above)(const qg_part_arrays *parts, qg_extent *heights);
} qg_dilation_kernels;

/* These are for QG_DISPATCH(). */
qg_dilation_kernels qg_dilation_kernels_plain(void);
qg_dilation_kernels qg_dilation_kernels_sse2(void);
qg_dilation_kernels qg_dilation_kernels_avx2(void);
qg_dilation_kernels qg_dilation_kernels_neon(void);
qg_dilation_kernels qg_dilation_kernels_wasm(void);

#endif
