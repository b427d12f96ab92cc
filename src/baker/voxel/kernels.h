/* kernels.h: the bake's inner loops, compiled once for each kind of processor.
 *
 * A kernel is written once, in a .inc file, with operations on `lanes`: a few 32-bit integers side
 * by side. Each of kernel_plain.c, kernel_sse2.c, kernel_avx2.c and kernel_neon.c defines those
 * operations for one instruction set, and then includes the kernels. kernel_plain.c has one lane
 * and no vector instructions. It is the definition, and the others give the same bytes.
 *
 * A kernel works on whole vectors, so the arrays that it is given have QG_MAX_LANES items to spare.
 */
#ifndef QG_VOXEL_KERNELS_H
#define QG_VOXEL_KERNELS_H

#include "baker/voxel/kernel_fit.h"
#include "base/simd/simd.h"

struct qg_raster_buffer;
struct qg_triangle_setup;
struct qg_spans;
struct qg_gaps;
struct qg_floor;
struct qg_hazards;

typedef struct qg_kernels {
    /* kernel_slice.inc */
    void (*fill_tables)(struct qg_triangle_setup *triangle_setup, const qg_fixed *corners,
                        int32_t x, int32_t z, bool faces_east);
    /* kernel_draw.inc */
    bool (*draw)(struct qg_raster_buffer *raster_buffer,
                 const struct qg_triangle_setup *triangle_setup);
    /* kernel_stack.inc */
    void (*place_tops)(const struct qg_raster_buffer *raster_buffer, struct qg_spans *spans);
    void (*name_columns)(const struct qg_spans *spans, uint32_t *column);
    /* kernel_match.inc */
    void (*match_row)(struct qg_gaps *gaps, int32_t z, int axis);
    /* kernel_join.inc */
    void (*join)(struct qg_floor *floor, int axis, int32_t stride);
    void (*find_hazards)(struct qg_floor *floor, int32_t z, int direction,
                         struct qg_hazards *hazards);
    /* kernel_fit.inc */
    qg_fit (*fit)(const qg_height_grid *grid, const qg_facet *facet);
} qg_kernels;

/* These are for QG_DISPATCH(). */
qg_kernels qg_kernels_plain(void);
qg_kernels qg_kernels_sse2(void);
qg_kernels qg_kernels_avx2(void);
qg_kernels qg_kernels_neon(void);

#endif
