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

KERNEL lanes slide_up(lanes before, lanes a) { return bit_or(_mm_srli_si128(before, 12), _mm_slli_si128(a, 4)); }

typedef struct reals { __m128d low, high; } reals;

KERNEL reals to_reals(lanes a) { return (reals){_mm_cvtepi32_pd(a), _mm_cvtepi32_pd(_mm_unpackhi_epi64(a, a))}; }
KERNEL lanes to_lanes(reals a) { return _mm_unpacklo_epi64(_mm_cvttpd_epi32(a.low), _mm_cvttpd_epi32(a.high)); }
KERNEL void real_store(double *to, reals a) { _mm_storeu_pd(to, a.low), _mm_storeu_pd(to + 2, a.high); }
KERNEL reals real_splat(double value) { return (reals){_mm_set1_pd(value), _mm_set1_pd(value)}; }
KERNEL reals real_add(reals a, reals b) { return (reals){_mm_add_pd(a.low, b.low), _mm_add_pd(a.high, b.high)}; }
KERNEL reals real_subtract(reals a, reals b) { return (reals){_mm_sub_pd(a.low, b.low), _mm_sub_pd(a.high, b.high)}; }
KERNEL reals real_multiply(reals a, reals b) { return (reals){_mm_mul_pd(a.low, b.low), _mm_mul_pd(a.high, b.high)}; }
KERNEL reals real_divide(reals a, reals b) { return (reals){_mm_div_pd(a.low, b.low), _mm_div_pd(a.high, b.high)}; }
KERNEL reals real_minimum(reals a, reals b) { return (reals){_mm_min_pd(a.low, b.low), _mm_min_pd(a.high, b.high)}; }
KERNEL reals real_maximum(reals a, reals b) { return (reals){_mm_max_pd(a.low, b.low), _mm_max_pd(a.high, b.high)}; }
KERNEL lanes real_is_greater(reals a, reals b) {
    return _mm_castps_si128(_mm_shuffle_ps(_mm_castpd_ps(_mm_cmpgt_pd(a.low, b.low)),
                                           _mm_castpd_ps(_mm_cmpgt_pd(a.high, b.high)), 0x88));
}
KERNEL uint32_t real_greater_bits(reals a, reals b) { return mask_bits(real_is_greater(a, b)); }
/* clang-format on */

#include "base/simd/lanes_derived.inc"
