/* lanes_plain.inc: the lane operations (simd.h) with one lane, in plain C. This file defines
 * what each operation means, and the other instruction sets must give the same bytes. */

/* Every function that uses lanes is declared with this, which enables the instruction set. */
#define KERNEL static inline

/* ALL_LANES is what mask_bits() gives for a mask that is set in every lane. */
enum { LANES = 1, ALL_LANES = (1 << LANES) - 1 };
/* clang-format off */
typedef int32_t lanes;

/* Addresses need only the alignment of an int32_t. splat() puts one value in every lane. */
KERNEL lanes load(const void *from) { return *(const int32_t *)from; }
KERNEL void store(void *to, lanes a) { *(int32_t *)to = a; }
KERNEL lanes splat(int32_t value) { return value; }

/* ramp() gives 0, `step`, 2 * `step` and so on. It wraps round on overflow, as sums and
 * differences do. A right shift keeps the sign. */
KERNEL lanes ramp(int32_t step) { return 0 * step; }
KERNEL lanes add(lanes a, lanes b) { return (int32_t)((uint32_t)a + (uint32_t)b); }
KERNEL lanes subtract(lanes a, lanes b) { return (int32_t)((uint32_t)a - (uint32_t)b); }
KERNEL lanes shift_left(lanes a, int bits) { return (int32_t)((uint32_t)a << bits); }
KERNEL lanes shift_right(lanes a, int bits) { return a >> bits; }
KERNEL lanes minimum(lanes a, lanes b) { return qg_min(a, b); }
KERNEL lanes maximum(lanes a, lanes b) { return qg_max(a, b); }

/* A comparison gives a mask: all ones in the lanes where it is true, and zeros in the others.
 * blend() selects by such a mask, and mask_bits() packs it into one bit for each lane. */
KERNEL lanes is_greater(lanes a, lanes b) { return -(a > b); }
KERNEL lanes is_equal(lanes a, lanes b) { return -(a == b); }
KERNEL lanes bit_and(lanes a, lanes b) { return a & b; }
KERNEL lanes bit_or(lanes a, lanes b) { return a | b; }
KERNEL lanes bit_xor(lanes a, lanes b) { return a ^ b; }
KERNEL lanes blend(lanes mask, lanes yes, lanes no) { return mask ? yes : no; }
KERNEL uint32_t mask_bits(lanes mask) { return (uint32_t)mask & 1; } 

/* Moves every lane of `a` up by one. The last lane of `before` comes in as the first. */
KERNEL lanes slide_up(lanes before, lanes a) { return (void)a, before; }

/* `reals` has a double for each lane. None may be a NaN. to_lanes() drops the fraction; where the
 * result does not fit in a lane, the instruction sets may differ. */
typedef double reals;

KERNEL reals to_reals(lanes a) { return a; }
KERNEL lanes to_lanes(reals a) { return (int32_t)qg_clamp(a, INT32_MIN, INT32_MAX); }
KERNEL void real_store(double *to, reals a) { *to = a; }
KERNEL reals real_splat(double value) { return value; }
KERNEL reals real_add(reals a, reals b) { return a + b; }
KERNEL reals real_subtract(reals a, reals b) { return a - b; }
KERNEL reals real_multiply(reals a, reals b) { return a * b; }
KERNEL reals real_divide(reals a, reals b) { return a / b; }
KERNEL reals real_minimum(reals a, reals b) { return qg_fmin(a, b); }
KERNEL reals real_maximum(reals a, reals b) { return qg_fmax(a, b); }
KERNEL lanes real_is_greater(reals a, reals b) { return -(a > b); }
KERNEL uint32_t real_greater_bits(reals a, reals b) { return a > b; } /* the same, as mask_bits() */
/* clang-format on */

#include "base/simd/lanes_derived.inc"
