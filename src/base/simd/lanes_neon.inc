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

KERNEL float64x2_t doubles_of(int32x2_t a) { return vcvtq_f64_s64(vmovl_s32(a)); }

KERNEL int32x2_t evaluate_half(int32x2_t a, double start, double gradient, int32x2_t whole,
                              double part) {
    const float64x2_t rise = vmulq_n_f64(doubles_of(a), gradient);
    const float64x2_t lift = vaddq_f64(doubles_of(whole), vdupq_n_f64(part));
    return vmovn_s64(vcvtq_s64_f64(vaddq_f64(vaddq_f64(vdupq_n_f64(start), rise), lift)));
}

KERNEL lanes evaluate_line(lanes a, double start, double gradient, lanes whole, double part) {
    return vcombine_s32(
        evaluate_half(vget_low_s32(a), start, gradient, vget_low_s32(whole), part),
        evaluate_half(vget_high_s32(a), start, gradient, vget_high_s32(whole), part));
}
/* clang-format on */
