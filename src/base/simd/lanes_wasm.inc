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

KERNEL lanes evaluate_half(lanes a, double start, double gradient, lanes whole, double part) {
    const v128_t rise = wasm_f64x2_mul(wasm_f64x2_convert_low_i32x4(a), wasm_f64x2_splat(gradient));
    const v128_t lift = wasm_f64x2_add(wasm_f64x2_convert_low_i32x4(whole), wasm_f64x2_splat(part));
    return wasm_i32x4_trunc_sat_f64x2_zero(wasm_f64x2_add(wasm_f64x2_add(wasm_f64x2_splat(start), rise), lift));
}

KERNEL lanes last_half(lanes a) { return wasm_i64x2_shuffle(a, a, 1, 1); }

KERNEL lanes evaluate_line(lanes a, double start, double gradient, lanes whole, double part) {
    const lanes first = evaluate_half(a, start, gradient, whole, part);
    const lanes last = evaluate_half(last_half(a), start, gradient, last_half(whole), part);
    return wasm_i64x2_shuffle(first, last, 0, 2);
}
/* clang-format on */
