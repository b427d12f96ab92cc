/* kernels_patches.inc: the SIMD kernels (base/simd/simd.h) that label patches. patches.c explains
 * the method. */

/* Returns the lanes in which the gaps from `gap` on have a span above them. */
KERNEL lanes are_roofed(const uint32_t *column, uint32_t gap) {
    return is_equal(load(column + gap), load(column + gap + 1));
}

/* Returns true if any gap from `first` up to `end` is roofed. */
KERNEL bool has_roof(const qg_gaps *gaps, uint32_t first, uint32_t end) {
    for (uint32_t s = first; s < end; s += LANES)
        if (mask_bits(bit_and(are_roofed(gaps->column, s), first_lanes((int32_t)(end - s)))))
            return true;
    return false;
}

/* Makes each roofed gap from `first` up to `end` a set of its own. */
KERNEL void start_sets(const qg_patches *p, uint32_t first, uint32_t end) {
    const uint32_t *column = p->floor->gaps.column;
    uint32_t *label = p->label;
    for (uint32_t s = first; s < end; s += LANES) {
        const lanes is_set = bit_and(are_roofed(column, s), first_lanes((int32_t)(end - s)));
        store(label + s, bit_or(add(splat((int32_t)s), ramp(1)), bit_not(is_set)));
    }
}

/* Returns the first `count` lanes in which neither label is QG_NONE. */
KERNEL lanes are_labelled(lanes a, lanes b, int32_t count) {
    return bit_and(is_greater(bit_or(a, b), splat(-1)), first_lanes(count));
}

KERNEL void join_each(qg_patches *p, uint32_t a, uint32_t b, uint32_t bits) {
    for (; bits; bits &= bits - 1)
        qg_patches_join(p, a + qg_lowest_bit(bits), b + qg_lowest_bit(bits));
}

/* Joins the gaps of matches that lead to the next row. A gap there that is still a set of its own
 * just takes its neighbour's label. */
KERNEL void copy_labels(qg_patches *p, const qg_match *match, const qg_match *end) {
    const int32_t *high = p->floor->spans->high, *floor = p->floor->spans->floor;
    const lanes rise = splat(qg_patch_rise(&p->floor->gaps));
    uint32_t *label = p->label;
    for (; match != end; match++) {
        uint32_t a = match->gap[0], b = match->gap[1];
        for (int32_t left = (int32_t)match->length; left > 0;
             left -= LANES, a += LANES, b += LANES) {
            const lanes from = load(label + a), to = load(label + b);
            const lanes both = are_labelled(from, to, left);
            if (!mask_bits(both)) continue;
            const lanes a_lacks_floor = is_equal(load(floor + a), splat(QG_NO_FLOOR));
            const lanes b_lacks_floor = is_equal(load(floor + b), splat(QG_NO_FLOOR));
            const lanes up = subtract(load(high + b), load(high + a));
            const lanes is_far = is_greater(maximum(up, subtract(splat(0), up)), rise);
            const lanes apart =
                blend(a_lacks_floor, bit_not(b_lacks_floor), bit_or(b_lacks_floor, is_far));
            const lanes is_alone = is_equal(to, add(splat((int32_t)b), ramp(1)));
            const lanes copies = bit_and(bit_and(both, is_alone), bit_not(apart));
            store(label + b, blend(copies, from, to));
            join_each(p, a, b, mask_bits(bit_xor(both, copies)));
        }
    }
}

/* Joins the gaps of matches along a row, where their labels differ. */
KERNEL void compare_labels(qg_patches *p, const qg_match *match, const qg_match *end) {
    const uint32_t *label = p->label;
    for (; match != end; match++) {
        uint32_t a = match->gap[0], b = match->gap[1];
        for (int32_t left = (int32_t)match->length; left > 0;
             left -= LANES, a += LANES, b += LANES) {
            const lanes west = load(label + a), east = load(label + b);
            const lanes differ = bit_not(is_equal(west, east));
            join_each(p, a, b, mask_bits(bit_and(are_labelled(west, east, left), differ)));
        }
    }
}
