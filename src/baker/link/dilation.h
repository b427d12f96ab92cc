/* dilation.h: the SIMD kernels (base/simd/simd.h) with which clearance.c dilates solids by the
 * body.
 *
 * They work on arrays that have a pair of numbers for each cell: a bottom and then a top. `count`
 * is in numbers, and is a multiple of QG_MAX_LANES because the arrays are squares, or whole rows of
 * squares, with an even number of cells along a side. */
#ifndef QG_LINK_DILATION_H
#define QG_LINK_DILATION_H

#include "base/geometry.h"
#include "base/simd/simd.h"

#include <stddef.h>

typedef struct qg_dilation_kernels {
    /* Returns the lowest top in `spans`, or QG_HEIGHT_LIMIT if that is lower. */
    int32_t (*lowest_top)(const int32_t *spans, size_t count);
    /* Copies the spans that start below `cut` to `layer`, with each bottom lowered by `height` and
     * negated. Other cells get -QG_HEIGHT_LIMIT twice. It reads one number before `spans`. */
    void (*extract_layer)(int32_t *layer, const int32_t *spans, size_t count, int32_t cut,
                          int32_t height);
    /* Sets each number of `out`, which overlaps no input, to the greatest of the three. */
    void (*maximum_of_three)(int32_t *out, const int32_t *a, const int32_t *b, const int32_t *c,
                             size_t count);
    /* Makes `changed` nonzero wherever `a` and `b` differ, and leaves the rest as it is. */
    void (*mark_changes)(int32_t *changed, const int32_t *a, const int32_t *b, size_t count);
} qg_dilation_kernels;

/* These are for QG_DISPATCH(). */
qg_dilation_kernels qg_dilation_kernels_plain(void);
qg_dilation_kernels qg_dilation_kernels_sse2(void);
qg_dilation_kernels qg_dilation_kernels_avx2(void);
qg_dilation_kernels qg_dilation_kernels_neon(void);
qg_dilation_kernels qg_dilation_kernels_wasm(void);

#endif
