/* lanes_sse2.inc: the lane operations (simd.h) with four lanes, for any 64-bit x86 processor.
 * lanes_plain.inc says what each means. */

#include <emmintrin.h>

#define KERNEL static inline

enum { LANES = 4, ALL_LANES = (1 << LANES) - 1 };
/* clang-format off */
typedef __m128i lanes;

KERNEL lanes load(const void *from) { return _mm_loadu_si128(from); }
KERNEL void store(void *to, lanes a) { _mm_storeu_si128(to, a); }
KERNEL lanes splat(int32_t value) { return _mm_set1_epi32(value); }

KERNEL lanes is_greater(lanes a, lanes b) { return _mm_cmpgt_epi32(a, b); }
KERNEL lanes is_equal(lanes a, lanes b) { return _mm_cmpeq_epi32(a, b); }
KERNEL lanes bit_and(lanes a, lanes b) { return _mm_and_si128(a, b); }
KERNEL lanes bit_or(lanes a, lanes b) { return _mm_or_si128(a, b); }
KERNEL lanes bit_xor(lanes a, lanes b) { return _mm_xor_si128(a, b); }
KERNEL lanes blend(lanes mask, lanes yes, lanes no) {
    return bit_xor(no, bit_and(mask, bit_xor(yes, no)));
}
KERNEL uint32_t mask_bits(lanes mask) { return (uint32_t)_mm_movemask_ps(_mm_castsi128_ps(mask)); }

KERNEL lanes ramp(int32_t step) {
    return _mm_setr_epi32(0, step, (int32_t)(2U * (uint32_t)step), (int32_t)(3U * (uint32_t)step));
}
KERNEL lanes add(lanes a, lanes b) { return _mm_add_epi32(a, b); }
KERNEL lanes subtract(lanes a, lanes b) { return _mm_sub_epi32(a, b); }
KERNEL lanes shift_left(lanes a, int bits) { return _mm_slli_epi32(a, bits); }
KERNEL lanes shift_right(lanes a, int bits) { return _mm_srai_epi32(a, bits); }
KERNEL lanes minimum(lanes a, lanes b) { return blend(is_greater(a, b), b, a); }
KERNEL lanes maximum(lanes a, lanes b) { return blend(is_greater(a, b), a, b); }

KERNEL lanes evaluate_half(lanes a, double start, double gradient, lanes whole, double part) {
    const __m128d rise = _mm_mul_pd(_mm_cvtepi32_pd(a), _mm_set1_pd(gradient));
    const __m128d lift = _mm_add_pd(_mm_cvtepi32_pd(whole), _mm_set1_pd(part));
    return _mm_cvttpd_epi32(_mm_add_pd(_mm_add_pd(_mm_set1_pd(start), rise), lift));
}

KERNEL lanes last_half(lanes a) { return _mm_unpackhi_epi64(a, a); }

KERNEL lanes evaluate_line(lanes a, double start, double gradient, lanes whole, double part) {
    return _mm_unpacklo_epi64(evaluate_half(a, start, gradient, whole, part),
                              evaluate_half(last_half(a), start, gradient, last_half(whole), part));
}
/* clang-format on */
