/* kernel_neon.c: the kernels with four lanes, for any 64-bit Arm processor. */
#include "baker/voxel/floor.h"
#include "baker/voxel/raster_buffer.h"

#ifdef QG_HAVE_NEON
#include <arm_neon.h>

#define KERNEL static inline

enum { LANES = 4 };
/* clang-format off */
typedef int32x4_t lanes;

KERNEL lanes load(const void *from) { return vld1q_s32((const int32_t *)from); }
KERNEL void store(void *to, lanes a) { vst1q_s32((int32_t *)to, a); }
KERNEL lanes all(int32_t value) { return vdupq_n_s32(value); }

/* Signed lanes must not overflow, so what may wrap round is done without the sign. */
KERNEL uint32x4_t unsign(lanes a) { return vreinterpretq_u32_s32(a); }
KERNEL lanes sign(uint32x4_t a) { return vreinterpretq_s32_u32(a); }

KERNEL lanes steps_of(int32_t step) {
    static const uint32_t counting[LANES] = {0, 1, 2, 3};
    return sign(vmulq_n_u32(vld1q_u32(counting), (uint32_t)step));
}

KERNEL lanes plus(lanes a, lanes b) { return sign(vaddq_u32(unsign(a), unsign(b))); }
KERNEL lanes minus(lanes a, lanes b) { return sign(vsubq_u32(unsign(a), unsign(b))); }
KERNEL lanes shifted_up(lanes a, int bits) { return vshlq_s32(a, all(bits)); }
KERNEL lanes shifted_down(lanes a, int bits) { return vshlq_s32(a, all(-bits)); }
KERNEL lanes lesser(lanes a, lanes b) { return vminq_s32(a, b); }
KERNEL lanes greater(lanes a, lanes b) { return vmaxq_s32(a, b); }

KERNEL lanes exceeds(lanes a, lanes b) { return sign(vcgtq_s32(a, b)); }
KERNEL lanes equals(lanes a, lanes b) { return sign(vceqq_s32(a, b)); }
KERNEL lanes both(lanes a, lanes b) { return vandq_s32(a, b); }
KERNEL lanes either(lanes a, lanes b) { return vorrq_s32(a, b); }
KERNEL lanes differ(lanes a, lanes b) { return veorq_s32(a, b); }
KERNEL lanes choose(lanes mask, lanes yes, lanes no) { return vbslq_s32(unsign(mask), yes, no); }

KERNEL uint32_t bits_of(lanes mask) {
    static const int32_t bit[LANES] = {1, 2, 4, 8};
    return vaddvq_u32(unsign(both(mask, load(bit))));
}

KERNEL float64x2_t doubles_of(int32x2_t a) { return vcvtq_f64_s64(vmovl_s32(a)); }

KERNEL int32x2_t half_on_line(int32x2_t a, double start, double gradient, int32x2_t whole,
                              double part) {
    const float64x2_t rise = vmulq_n_f64(doubles_of(a), gradient);
    const float64x2_t lift = vaddq_f64(doubles_of(whole), vdupq_n_f64(part));
    return vmovn_s64(vcvtq_s64_f64(vaddq_f64(vaddq_f64(vdupq_n_f64(start), rise), lift)));
}

KERNEL lanes on_line(lanes a, double start, double gradient, lanes whole, double part) {
    return vcombine_s32(
        half_on_line(vget_low_s32(a), start, gradient, vget_low_s32(whole), part),
        half_on_line(vget_high_s32(a), start, gradient, vget_high_s32(whole), part));
}

/* clang-format on */
#include "baker/voxel/kernels.inc"

qg_kernels qg_neon_kernels(void) {
    return kernels_named("neon");
}
#endif
