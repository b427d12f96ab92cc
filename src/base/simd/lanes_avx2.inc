/* lanes_avx2.inc: the lane operations (simd.h) with eight lanes, for x86 processors that have
 * AVX2. lanes_plain.inc says what each means. */

#include <immintrin.h>

#if defined(__GNUC__)
#define KERNEL __attribute__((target("avx2"))) static inline
#else
#define KERNEL static inline /* MSVC allows any instruction set's intrinsics in any function. */
#endif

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
KERNEL lanes blend(lanes mask, lanes yes, lanes no) {
    return _mm256_castps_si256(_mm256_blendv_ps(_mm256_castsi256_ps(no), _mm256_castsi256_ps(yes), _mm256_castsi256_ps(mask)));
}
KERNEL uint32_t mask_bits(lanes mask) {
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(mask));
}

KERNEL lanes slide_up(lanes before, lanes a) {
    return _mm256_alignr_epi8(a, _mm256_permute2x128_si256(before, a, 0x21), 12);
}

typedef struct reals { __m256d low, high; } reals;

KERNEL reals to_reals(lanes a) {
    return (reals){_mm256_cvtepi32_pd(_mm256_castsi256_si128(a)), _mm256_cvtepi32_pd(_mm256_extracti128_si256(a, 1))};
}
KERNEL lanes to_lanes(reals a) { return _mm256_setr_m128i(_mm256_cvttpd_epi32(a.low), _mm256_cvttpd_epi32(a.high)); }
KERNEL void real_store(double *to, reals a) { _mm256_storeu_pd(to, a.low), _mm256_storeu_pd(to + 4, a.high); }
KERNEL reals real_splat(double value) { return (reals){_mm256_set1_pd(value), _mm256_set1_pd(value)}; }
KERNEL reals real_add(reals a, reals b) { return (reals){_mm256_add_pd(a.low, b.low), _mm256_add_pd(a.high, b.high)}; }
KERNEL reals real_subtract(reals a, reals b) { return (reals){_mm256_sub_pd(a.low, b.low), _mm256_sub_pd(a.high, b.high)}; }
KERNEL reals real_multiply(reals a, reals b) { return (reals){_mm256_mul_pd(a.low, b.low), _mm256_mul_pd(a.high, b.high)}; }
KERNEL reals real_divide(reals a, reals b) { return (reals){_mm256_div_pd(a.low, b.low), _mm256_div_pd(a.high, b.high)}; }
KERNEL reals real_minimum(reals a, reals b) { return (reals){_mm256_min_pd(a.low, b.low), _mm256_min_pd(a.high, b.high)}; }
KERNEL reals real_maximum(reals a, reals b) { return (reals){_mm256_max_pd(a.low, b.low), _mm256_max_pd(a.high, b.high)}; }
KERNEL lanes real_is_greater(reals a, reals b) {
    const __m256 halves = _mm256_shuffle_ps(_mm256_castpd_ps(_mm256_cmp_pd(a.low, b.low, _CMP_GT_OQ)),
                                            _mm256_castpd_ps(_mm256_cmp_pd(a.high, b.high, _CMP_GT_OQ)), 0x88);
    return _mm256_permute4x64_epi64(_mm256_castps_si256(halves), 0xd8);
}
KERNEL uint32_t real_greater_bits(reals a, reals b) {
    return (uint32_t)(_mm256_movemask_pd(_mm256_cmp_pd(a.low, b.low, _CMP_GT_OQ)) |
                      _mm256_movemask_pd(_mm256_cmp_pd(a.high, b.high, _CMP_GT_OQ)) << 4);
}
/* clang-format on */

#include "base/simd/lanes_derived.inc"
