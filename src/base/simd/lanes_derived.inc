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
