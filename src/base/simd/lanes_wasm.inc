/* lanes_wasm.inc: the lane operations (simd.h) with four lanes, for WebAssembly that is compiled
 * with -msimd128. lanes_plain.inc says what each means. */

#include <wasm_simd128.h>

#define KERNEL static inline

enum { LANES = 4, ALL_LANES = (1 << LANES) - 1 };
/* clang-format off */
typedef v128_t lanes;

KERNEL lanes load(const void *from) { return wasm_v128_load(from); }
KERNEL void store(void *to, lanes a) { wasm_v128_store(to, a); }
KERNEL lanes splat(int32_t value) { return wasm_i32x4_splat(value); }

KERNEL lanes ramp(int32_t step) { return wasm_i32x4_mul(splat(step), wasm_i32x4_make(0, 1, 2, 3)); }
KERNEL lanes add(lanes a, lanes b) { return wasm_i32x4_add(a, b); }
KERNEL lanes subtract(lanes a, lanes b) { return wasm_i32x4_sub(a, b); }
KERNEL lanes shift_left(lanes a, int bits) { return wasm_i32x4_shl(a, (uint32_t)bits); }
KERNEL lanes shift_right(lanes a, int bits) { return wasm_i32x4_shr(a, (uint32_t)bits); }
KERNEL lanes minimum(lanes a, lanes b) { return wasm_i32x4_min(a, b); }
KERNEL lanes maximum(lanes a, lanes b) { return wasm_i32x4_max(a, b); }

KERNEL lanes is_greater(lanes a, lanes b) { return wasm_i32x4_gt(a, b); }
KERNEL lanes is_equal(lanes a, lanes b) { return wasm_i32x4_eq(a, b); }
KERNEL lanes bit_and(lanes a, lanes b) { return wasm_v128_and(a, b); }
KERNEL lanes bit_or(lanes a, lanes b) { return wasm_v128_or(a, b); }
KERNEL lanes bit_xor(lanes a, lanes b) { return wasm_v128_xor(a, b); }
KERNEL lanes blend(lanes mask, lanes yes, lanes no) { return wasm_v128_bitselect(yes, no, mask); }
KERNEL uint32_t mask_bits(lanes mask) { return (uint32_t)wasm_i32x4_bitmask(mask); }

KERNEL lanes slide_up(lanes before, lanes a) { return wasm_i32x4_shuffle(before, a, 3, 4, 5, 6); }

typedef struct reals { v128_t low, high; } reals;

KERNEL reals to_reals(lanes a) {
    return (reals){wasm_f64x2_convert_low_i32x4(a), wasm_f64x2_convert_low_i32x4(wasm_i64x2_shuffle(a, a, 1, 1))};
}
KERNEL lanes to_lanes(reals a) {
    return wasm_i64x2_shuffle(wasm_i32x4_trunc_sat_f64x2_zero(a.low), wasm_i32x4_trunc_sat_f64x2_zero(a.high), 0, 2);
}
KERNEL void real_store(double *to, reals a) { wasm_v128_store(to, a.low), wasm_v128_store(to + 2, a.high); }
KERNEL reals real_splat(double value) { return (reals){wasm_f64x2_splat(value), wasm_f64x2_splat(value)}; }
KERNEL reals real_add(reals a, reals b) { return (reals){wasm_f64x2_add(a.low, b.low), wasm_f64x2_add(a.high, b.high)}; }
KERNEL reals real_subtract(reals a, reals b) { return (reals){wasm_f64x2_sub(a.low, b.low), wasm_f64x2_sub(a.high, b.high)}; }
KERNEL reals real_multiply(reals a, reals b) { return (reals){wasm_f64x2_mul(a.low, b.low), wasm_f64x2_mul(a.high, b.high)}; }
KERNEL reals real_divide(reals a, reals b) { return (reals){wasm_f64x2_div(a.low, b.low), wasm_f64x2_div(a.high, b.high)}; }
KERNEL reals real_minimum(reals a, reals b) { return (reals){wasm_f64x2_pmin(a.low, b.low), wasm_f64x2_pmin(a.high, b.high)}; }
KERNEL reals real_maximum(reals a, reals b) { return (reals){wasm_f64x2_pmax(a.low, b.low), wasm_f64x2_pmax(a.high, b.high)}; }
KERNEL lanes real_is_greater(reals a, reals b) {
    return wasm_i32x4_shuffle(wasm_f64x2_gt(a.low, b.low), wasm_f64x2_gt(a.high, b.high), 0, 2, 4, 6);
}
KERNEL uint32_t real_greater_bits(reals a, reals b) { return mask_bits(real_is_greater(a, b)); }
/* clang-format on */

#include "base/simd/lanes_derived.inc"
