/* lanes_neon.inc: the lane operations (simd.h) with four lanes, for any 64-bit Arm processor.
 * lanes_plain.inc says what each means. */

#include <arm_neon.h>

#define KERNEL static inline

enum { LANES = 4, ALL_LANES = (1 << LANES) - 1 };
/* clang-format off */
typedef int32x4_t lanes;

KERNEL lanes load(const void *from) { return vld1q_s32((const int32_t *)from); }
KERNEL void store(void *to, lanes a) { vst1q_s32((int32_t *)to, a); }
KERNEL lanes splat(int32_t value) { return vdupq_n_s32(value); }

/* Signed lanes must not overflow, so what may wrap round is done without the sign. */
KERNEL uint32x4_t as_unsigned(lanes a) { return vreinterpretq_u32_s32(a); }
KERNEL lanes as_signed(uint32x4_t a) { return vreinterpretq_s32_u32(a); }

KERNEL lanes ramp(int32_t step) {
    static const uint32_t counting[LANES] = {0, 1, 2, 3};
    return as_signed(vmulq_n_u32(vld1q_u32(counting), (uint32_t)step));
}

KERNEL lanes add(lanes a, lanes b) { return as_signed(vaddq_u32(as_unsigned(a), as_unsigned(b))); }
KERNEL lanes subtract(lanes a, lanes b) { return as_signed(vsubq_u32(as_unsigned(a), as_unsigned(b))); }
KERNEL lanes shift_left(lanes a, int bits) { return vshlq_s32(a, splat(bits)); }
KERNEL lanes shift_right(lanes a, int bits) { return vshlq_s32(a, splat(-bits)); }
KERNEL lanes minimum(lanes a, lanes b) { return vminq_s32(a, b); }
KERNEL lanes maximum(lanes a, lanes b) { return vmaxq_s32(a, b); }

KERNEL lanes is_greater(lanes a, lanes b) { return as_signed(vcgtq_s32(a, b)); }
KERNEL lanes is_equal(lanes a, lanes b) { return as_signed(vceqq_s32(a, b)); }
KERNEL lanes bit_and(lanes a, lanes b) { return vandq_s32(a, b); }
KERNEL lanes bit_or(lanes a, lanes b) { return vorrq_s32(a, b); }
KERNEL lanes bit_xor(lanes a, lanes b) { return veorq_s32(a, b); }
KERNEL lanes blend(lanes mask, lanes yes, lanes no) { return vbslq_s32(as_unsigned(mask), yes, no); }

KERNEL uint32_t mask_bits(lanes mask) {
    static const int32_t bit[LANES] = {1, 2, 4, 8};
    return vaddvq_u32(as_unsigned(bit_and(mask, load(bit))));
}

KERNEL lanes slide_up(lanes before, lanes a) { return vextq_s32(before, a, 3); }

typedef struct reals { float64x2_t low, high; } reals;

KERNEL reals to_reals(lanes a) {
    return (reals){vcvtq_f64_s64(vmovl_s32(vget_low_s32(a))), vcvtq_f64_s64(vmovl_s32(vget_high_s32(a)))};
}
KERNEL lanes to_lanes(reals a) { return vcombine_s32(vmovn_s64(vcvtq_s64_f64(a.low)), vmovn_s64(vcvtq_s64_f64(a.high))); }
KERNEL void real_store(double *to, reals a) { vst1q_f64(to, a.low), vst1q_f64(to + 2, a.high); }
KERNEL reals real_splat(double value) { return (reals){vdupq_n_f64(value), vdupq_n_f64(value)}; }
KERNEL reals real_add(reals a, reals b) { return (reals){vaddq_f64(a.low, b.low), vaddq_f64(a.high, b.high)}; }
KERNEL reals real_subtract(reals a, reals b) { return (reals){vsubq_f64(a.low, b.low), vsubq_f64(a.high, b.high)}; }
KERNEL reals real_multiply(reals a, reals b) { return (reals){vmulq_f64(a.low, b.low), vmulq_f64(a.high, b.high)}; }
KERNEL reals real_divide(reals a, reals b) { return (reals){vdivq_f64(a.low, b.low), vdivq_f64(a.high, b.high)}; }
KERNEL reals real_minimum(reals a, reals b) { return (reals){vminq_f64(a.low, b.low), vminq_f64(a.high, b.high)}; }
KERNEL reals real_maximum(reals a, reals b) { return (reals){vmaxq_f64(a.low, b.low), vmaxq_f64(a.high, b.high)}; }
KERNEL lanes real_is_greater(reals a, reals b) {
    return as_signed(vcombine_u32(vmovn_u64(vcgtq_f64(a.low, b.low)), vmovn_u64(vcgtq_f64(a.high, b.high))));
}
KERNEL uint32_t real_greater_bits(reals a, reals b) { return mask_bits(real_is_greater(a, b)); }
/* clang-format on */

#include "base/simd/lanes_derived.inc"
