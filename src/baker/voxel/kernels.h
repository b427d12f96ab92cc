/* kernels.h: the bake's inner loops, compiled once for each kind of processor.
 *
 * A kernel is written once, in a .inc file, with operations on `lanes`: a few 32-bit integers side
 * by side. Each of kernel_plain.c, kernel_sse2.c, kernel_avx2.c and kernel_neon.c defines those
 * operations for one instruction set, and then includes the kernels. kernel_plain.c has one lane
 * and no vector instructions. It is the definition, and the others give the same bytes.
 *
 * A kernel works on whole vectors, so the arrays that it is given have QG_LANES items to spare. */
#ifndef QG_VOXEL_KERNELS_H
#define QG_VOXEL_KERNELS_H

#include "baker/voxel/kernel_fit.h"
#include "base/system.h"

#if defined(__SSE2__) || defined(_M_X64)
#define QG_HAVE_SSE2 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#define QG_HAVE_NEON 1
#endif

enum { QG_LANES = 8 }; /* the most that any set has */

struct qg_raster_buffer;
struct qg_triangle_setup;
struct qg_spans;
struct qg_gaps;
struct qg_floor;
struct qg_hazards;

typedef struct qg_kernels {
    const char *name;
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

qg_kernels qg_plain_kernels(void);
qg_kernels qg_sse2_kernels(void); /* if QG_HAVE_SSE2 */
qg_kernels qg_avx2_kernels(void); /* if QG_HAVE_AVX2 and qg_has_avx2() */
qg_kernels qg_neon_kernels(void); /* if QG_HAVE_NEON */

enum { QG_MOST_KERNEL_SETS = 3 };

/* Lists the sets that this processor runs, from the plain one to the quickest. Returns how many. */
uint32_t qg_list_kernels(qg_kernels sets[QG_MOST_KERNEL_SETS]);

#endif
