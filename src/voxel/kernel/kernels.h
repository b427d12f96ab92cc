/* kernels.h: the bake's inner loops, compiled once for each kind of processor.
 *
 * A kernel is written once, in a .inc file, with operations on `lanes`: a few 32-bit integers side
 * by side. Each of plain.c, sse2.c, avx2.c and neon.c defines those operations for one instruction
 * set, and then includes the kernels. plain.c has one lane and no vector instructions. It is the
 * definition, and the others give the same bytes.
 *
 * A kernel works on whole vectors, so the arrays that it is given have QG_LANES items to spare. */
#ifndef QG_KERNELS_H
#define QG_KERNELS_H

#include "base/system.h"
#include "voxel/kernel/fit.h"

#if defined(__SSE2__) || defined(_M_X64)
#define QG_HAVE_SSE2 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#define QG_HAVE_NEON 1
#endif

enum { QG_LANES = 8 }; /* the most that any set has */

struct qg_canvas;
struct qg_stencil;
struct qg_spans;
struct qg_gaps;
struct qg_floor;
struct qg_hazards;

typedef struct qg_kernels {
    const char *name;
    /* slice.inc */
    void (*fill_tables)(struct qg_stencil *stencil, const qg_fixed *corners, int32_t x, int32_t z,
                        bool faces_east);
    /* draw.inc */
    bool (*draw)(struct qg_canvas *canvas, const struct qg_stencil *stencil);
    /* stack.inc */
    void (*place_tops)(const struct qg_canvas *canvas, struct qg_spans *spans);
    void (*name_columns)(const struct qg_spans *spans, uint32_t *column);
    /* match.inc */
    void (*match_row)(struct qg_gaps *gaps, int32_t z, int axis);
    /* join.inc */
    void (*join)(struct qg_floor *floor, int axis, int32_t stride);
    void (*find_hazards)(struct qg_floor *floor, int32_t z, int direction,
                         struct qg_hazards *hazards);
    /* fit.inc */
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
