/* lanes_avx2.inc: the lane operations (simd.h) with eight lanes, for x86 processors that have
 * AVX2. lanes_plain.inc says what each means. */

#include <immintrin.h>

#define KERNEL __attribute__((target("avx2"))) static inline

enum { LANES = 8, ALL_LANES = (1 << LANES) - 1 };
/* clang-format off */
typedef __m256i lanes;

KERNEL lanes load(const void *from) { return _mm256_loadu_si256(from); }
KERNEL void store(void *to, lanes a) { _mm256_storeu_si256(to, a); }
KERNEL lanes splat(int32_t value) { return _mm256_set1_epi32(value); }

KERNEL lanes ramp(int32_t step) {
    return _mm256_mullo_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), splat(step));
}
KERNEL lanes add(lanes a, lanes b) { return _mm256_add_epi32(a, b); }
KERNEL lanes subtract(lanes a, lanes b) { return _mm256_sub_epi32(a, b); }
KERNEL lanes shift_left(lanes a, int bits) { return _mm256_slli_epi32(a, bits); }
KERNEL lanes shift_right(lanes a, int bits) { return _mm256_srav_epi32(a, splat(bits)); }
KERNEL lanes minimum(lanes a, lanes b) { return _mm256_min_epi32(a, b); }
KERNEL lanes maximum(lanes a, lanes b) { return _mm256_max_epi32(a, b); }

KERNEL lanes is_greater(lanes a, lanes b) { return _mm256_cmpgt_epi32(a, b); }
KERNEL lanes is_equal(lanes a, lanes b) { return _mm256_cmpeq_epi32(a, b); }
KERNEL lanes bit_and(lanes a, lanes b) { return _mm256_and_si256(a, b); }
KERNEL lanes bit_or(lanes a, lanes b) { return _mm256_or_si256(a, b); }
KERNEL lanes bit_xor(lanes a, lanes b) { return _mm256_xor_si256(a, b); }
KERNEL lanes blend(lanes mask, lanes yes, lanes no) { return _mm256_blendv_epi8(no, yes, mask); }
KERNEL uint32_t mask_bits(lanes mask) {
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(mask));
}

KERNEL __m128i evaluate_half(__m128i a, double start, double gradient, __m128i whole, double part) {
    const __m256d rise = _mm256_mul_pd(_mm256_cvtepi32_pd(a), _mm256_set1_pd(gradient));
    const __m256d lift = _mm256_add_pd(_mm256_cvtepi32_pd(whole), _mm256_set1_pd(part));
    return _mm256_cvttpd_epi32(_mm256_add_pd(_mm256_add_pd(_mm256_set1_pd(start), rise), lift));
}

KERNEL __m128i first_half(lanes a) { return _mm256_castsi256_si128(a); }
KERNEL __m128i last_half(lanes a) { return _mm256_extracti128_si256(a, 1); }

KERNEL lanes evaluate_line(lanes a, double start, double gradient, lanes whole, double part) {
    return _mm256_setr_m128i(evaluate_half(first_half(a), start, gradient, first_half(whole), part),
                             evaluate_half(last_half(a), start, gradient, last_half(whole), part));
}
/* clang-format on */
