/* lanes_derived.inc: the lane operations (simd.h) that are made of others, and so are the same for
 * every instruction set. */

/* Returns a mask that is set in the first `count` lanes. */
KERNEL lanes first_lanes(int32_t count) {
    return is_greater(splat(count), ramp(1));
}

KERNEL lanes bit_not(lanes a) {
    return bit_xor(a, splat(-1));
}

KERNEL reals real_magnitude(reals a) {
    return real_maximum(a, real_subtract(real_splat(0), a));
}

/* Computes (`start` + `a` * `gradient`) + (`whole` + `part`) in doubles, and drops the fraction. */
KERNEL lanes evaluate_line(lanes a, double start, double gradient, lanes whole, double part) {
    const reals rise = real_multiply(to_reals(a), real_splat(gradient));
    return to_lanes(
        real_add(real_add(real_splat(start), rise), real_add(to_reals(whole), real_splat(part))));
}
