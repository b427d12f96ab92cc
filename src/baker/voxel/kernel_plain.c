/* kernel_plain.c: the kernels with one lane, in plain C. It says what each operation means. */
#include "baker/voxel/floor.h"
#include "baker/voxel/raster_buffer.h"

#define KERNEL static inline

enum { LANES = 1 };
/* clang-format off */
typedef int32_t lanes;

KERNEL lanes load(const void *from) { return *(const int32_t *)from; }
KERNEL void store(void *to, lanes a) { *(int32_t *)to = a; }
KERNEL lanes all(int32_t value) { return value; }

/* 0, `step`, 2 * `step` and so on. This, and sums and differences, wrap round. */
KERNEL lanes steps_of(int32_t step) { return 0 * step; }
KERNEL lanes plus(lanes a, lanes b) { return (int32_t)((uint32_t)a + (uint32_t)b); }
KERNEL lanes minus(lanes a, lanes b) { return (int32_t)((uint32_t)a - (uint32_t)b); }
KERNEL lanes shifted_up(lanes a, int bits) { return (int32_t)((uint32_t)a << bits); }
KERNEL lanes shifted_down(lanes a, int bits) { return a >> bits; }
KERNEL lanes lesser(lanes a, lanes b) { return qg_min(a, b); }
KERNEL lanes greater(lanes a, lanes b) { return qg_max(a, b); }

/* A test gives a mask: all ones in the lanes where it holds, and zeros in the others. */
KERNEL lanes exceeds(lanes a, lanes b) { return -(a > b); }
KERNEL lanes equals(lanes a, lanes b) { return -(a == b); }
KERNEL lanes both(lanes a, lanes b) { return a & b; }
KERNEL lanes either(lanes a, lanes b) { return a | b; }
KERNEL lanes differ(lanes a, lanes b) { return a ^ b; }
KERNEL lanes choose(lanes mask, lanes yes, lanes no) { return mask ? yes : no; }
KERNEL uint32_t bits_of(lanes mask) { return (uint32_t)mask & 1; } /* one for each lane */

/* (`start` + `a` * `gradient`) + (`whole` + `part`), in doubles, less its fraction. Where that does
 * not fit in a lane, the sets may differ. */
KERNEL lanes on_line(lanes a, double start, double gradient, lanes whole, double part) {
    return (int32_t)qg_clamp((start + a * gradient) + (whole + part), INT32_MIN, INT32_MAX);
}

/* clang-format on */
#include "baker/voxel/kernels.inc"

qg_kernels qg_plain_kernels(void) {
    return kernels_named("plain");
}
