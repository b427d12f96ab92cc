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

#if defined(__SSE2__) || defined(_M_X64)
#define QG_HAVE_SSE2 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#define QG_HAVE_NEON 1
#endif

enum { QG_LANES = 8 }; /* the most that any set has */

struct qg_canvas;
struct qg_stencil;
struct qg_fixed;
struct qg_gaps;
struct qg_floor;

typedef struct qg_kernels {
    const char *name;
    /* slice.inc */
    void (*fill_tables)(struct qg_stencil *stencil, const struct qg_fixed *corners, int32_t x,
                        int32_t z, bool faces_east);
    /* draw.inc */
    bool (*draw)(struct qg_canvas *canvas, const struct qg_stencil *stencil);
    /* match.inc */
    void (*name_columns)(struct qg_gaps *gaps);
    void (*match_row)(struct qg_gaps *gaps, int32_t z, int axis);
    /* join.inc */
    void (*join)(struct qg_floor *floor, int axis, int32_t stride);
    uint32_t *(*find_drops)(const uint32_t *next, uint32_t first, uint32_t end, uint32_t *out);
} qg_kernels;

qg_kernels qg_plain_kernels(void);
qg_kernels qg_sse2_kernels(void); /* if QG_HAVE_SSE2 */
qg_kernels qg_avx2_kernels(void); /* if QG_HAVE_AVX2 and qg_has_avx2() */
qg_kernels qg_neon_kernels(void); /* if QG_HAVE_NEON */

enum { QG_MOST_KERNEL_SETS = 3 };

/* Lists the sets that this processor runs, from the plain one to the quickest. Returns how many. */
uint32_t qg_list_kernels(qg_kernels sets[QG_MOST_KERNEL_SETS]);

#endif
