/* kernel_sse2.c: the kernels with four lanes, for any 64-bit x86 processor. */
#include "baker/voxel/floor.h"
#include "baker/voxel/raster_buffer.h"

#ifdef QG_HAVE_SSE2
#include <emmintrin.h>

#define KERNEL static inline

enum { LANES = 4 };
/* clang-format off */
typedef __m128i lanes;

KERNEL lanes load(const void *from) { return _mm_loadu_si128(from); }
KERNEL void store(void *to, lanes a) { _mm_storeu_si128(to, a); }
KERNEL lanes all(int32_t value) { return _mm_set1_epi32(value); }

KERNEL lanes exceeds(lanes a, lanes b) { return _mm_cmpgt_epi32(a, b); }
KERNEL lanes equals(lanes a, lanes b) { return _mm_cmpeq_epi32(a, b); }
KERNEL lanes both(lanes a, lanes b) { return _mm_and_si128(a, b); }
KERNEL lanes either(lanes a, lanes b) { return _mm_or_si128(a, b); }
KERNEL lanes differ(lanes a, lanes b) { return _mm_xor_si128(a, b); }
KERNEL lanes choose(lanes mask, lanes yes, lanes no) {
    return differ(no, both(mask, differ(yes, no)));
}
KERNEL uint32_t bits_of(lanes mask) { return (uint32_t)_mm_movemask_ps(_mm_castsi128_ps(mask)); }

KERNEL lanes steps_of(int32_t step) {
    return _mm_setr_epi32(0, step, (int32_t)(2U * (uint32_t)step), (int32_t)(3U * (uint32_t)step));
}
KERNEL lanes plus(lanes a, lanes b) { return _mm_add_epi32(a, b); }
KERNEL lanes minus(lanes a, lanes b) { return _mm_sub_epi32(a, b); }
KERNEL lanes shifted_up(lanes a, int bits) { return _mm_slli_epi32(a, bits); }
KERNEL lanes shifted_down(lanes a, int bits) { return _mm_srai_epi32(a, bits); }
KERNEL lanes lesser(lanes a, lanes b) { return choose(exceeds(a, b), b, a); }
KERNEL lanes greater(lanes a, lanes b) { return choose(exceeds(a, b), a, b); }

KERNEL lanes half_on_line(lanes a, double start, double gradient, lanes whole, double part) {
    const __m128d rise = _mm_mul_pd(_mm_cvtepi32_pd(a), _mm_set1_pd(gradient));
    const __m128d lift = _mm_add_pd(_mm_cvtepi32_pd(whole), _mm_set1_pd(part));
    return _mm_cvttpd_epi32(_mm_add_pd(_mm_add_pd(_mm_set1_pd(start), rise), lift));
}

KERNEL lanes last_half(lanes a) { return _mm_unpackhi_epi64(a, a); }

KERNEL lanes on_line(lanes a, double start, double gradient, lanes whole, double part) {
    return _mm_unpacklo_epi64(half_on_line(a, start, gradient, whole, part),
                              half_on_line(last_half(a), start, gradient, last_half(whole), part));
}

/* clang-format on */
#include "baker/voxel/kernels.inc"

qg_kernels qg_sse2_kernels(void) {
    return kernels_named("sse2");
}
#endif
