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

typedef struct qg_dilation_kernels {
    /* Returns the lowest top of the spans that start at or above `cut`, or QG_HEIGHT_LIMIT. Only
     * those in `count` ranges of indices are looked at. */
    int32_t (*lowest_top)(const qg_spans *spans, const qg_extent *ranges, size_t count,
                          int32_t cut);
    void (*fill)(int32_t *out, int32_t value, size_t count);
    /* Sets each number of `out`, which overlaps no input, to the greatest of the three. */
    void (*maximum_of_three)(int32_t *out, const int32_t *a, const int32_t *b, const int32_t *c,
                             size_t count);
    /* Adds the changes in two planes, each given by the block's first cell. */
    void (*mark_changes)(qg_changes *changes, const int32_t *a, const int32_t *b, size_t width);
    /* Raises `highest` to `tops`. Then sets `level` to the same, or to `next_tops` wherever
     * `next_depths`, less `height`, is too low to leave a gap above it. */
    void (*stack_layer)(int32_t *highest, int32_t *level, const int32_t *tops,
                        const int32_t *next_depths, const int32_t *next_tops, int32_t height,
                        size_t count);
    /* Lists the cells, from `first` up to `end`, that have a cell over `depth` higher within two
     * steps to both sides, along an axis or a diagonal. Returns how many. */
    uint32_t (*find_grooves)(uint32_t *out, const int32_t *level, uint32_t first, uint32_t end,
                             size_t width, int32_t depth);
} qg_dilation_kernels;

/* These are for QG_DISPATCH(). */
qg_dilation_kernels qg_dilation_kernels_plain(void);
qg_dilation_kernels qg_dilation_kernels_sse2(void);
qg_dilation_kernels qg_dilation_kernels_avx2(void);
qg_dilation_kernels qg_dilation_kernels_neon(void);
qg_dilation_kernels qg_dilation_kernels_wasm(void);

#endif
