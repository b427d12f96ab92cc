/* dilation.inc: the kernels of dilation.h, for the lanes of the file that includes it. */

KERNEL int32_t lowest_top(const qg_spans *spans, const qg_extent *ranges, size_t count,
                          int32_t cut) {
    const int32_t *low = spans->low, *high = spans->high;
    lanes lowest = splat(QG_HEIGHT_LIMIT);
    for (const qg_extent *range = ranges; range != ranges + count; range++)
        for (int32_t i = range->low; i < range->high; i += LANES) {
            const lanes counts = bit_and(is_greater(splat(range->high - i), ramp(1)),
                                         is_greater(load(low + i), splat(cut - 1)));
            lowest = minimum(lowest, blend(counts, load(high + i), splat(QG_HEIGHT_LIMIT)));
        }
    int32_t each[LANES], result = QG_HEIGHT_LIMIT;
    store(each, lowest);
    for (int i = 0; i < LANES; i++) result = qg_min(result, each[i]);
    return result;
}

KERNEL void fill(int32_t *out, int32_t value, size_t count) {
    for (size_t i = 0; i < count; i += LANES) store(out + i, splat(value));
}

KERNEL void maximum_of_three(int32_t *out, const int32_t *a, const int32_t *b, const int32_t *c,
                             size_t count) {
    for (size_t i = 0; i < count; i += LANES)
        store(out + i, maximum(load(a + i), maximum(load(b + i), load(c + i))));
}

KERNEL uint32_t differs(const int32_t *a, const int32_t *b, size_t back) {
    const lanes same =
        bit_and(is_equal(load(a), load(a - back)), is_equal(load(b), load(b - back)));
    return mask_bits(same) ^ ALL_LANES;
}

KERNEL void mark_changes(qg_changes *changes, const int32_t *a, const int32_t *b, size_t width) {
    for (size_t z = 0; z < QG_BLOCK_CELLS; z++, a += width, b += width) {
        uint32_t along_x = 0, along_z = 0;
        for (size_t x = 0; x < QG_BLOCK_CELLS; x += LANES) {
            along_x |= differs(a + x, b + x, 1) << x;
            along_z |= differs(a + x, b + x, width) << x;
        }
        changes->along_x[z] |= along_x;
        changes->along_z[z] |= along_z;
    }
}

KERNEL void stack_layer(int32_t *highest, int32_t *level, const int32_t *tops,
                        const int32_t *next_depths, const int32_t *next_tops, int32_t height,
                        size_t count) {
    for (size_t i = 0; i < count; i += LANES) {
        const lanes top = maximum(load(highest + i), load(tops + i));
        const lanes joins = is_greater(add(top, load(next_depths + i)), splat(-height));
        store(highest + i, top);
        store(level + i, blend(joins, maximum(top, load(next_tops + i)), top));
    }
}

KERNEL lanes lower_side(const int32_t *cell, size_t step) {
    return minimum(maximum(load(cell - step), load(cell - 2 * step)),
                   maximum(load(cell + step), load(cell + 2 * step)));
}

KERNEL uint32_t find_grooves(uint32_t *out, const int32_t *level, uint32_t first, uint32_t end,
                             size_t width, int32_t depth) {
    uint32_t count = 0;
    for (uint32_t i = first; i < end; i += LANES) {
        const int32_t *cell = level + i;
        const lanes sides =
            maximum(maximum(lower_side(cell, 1), lower_side(cell, width)),
                    maximum(lower_side(cell, width - 1), lower_side(cell, width + 1)));
        for (uint32_t bits = mask_bits(is_greater(sides, add(load(cell), splat(depth)))); bits;
             bits &= bits - 1) {
            out[count] = i + qg_lowest_bit(bits);
            count += out[count] < end;
        }
    }
    return count;
}

static qg_dilation_kernels kernel_table(void) {
    return (qg_dilation_kernels){lowest_top,   fill,        maximum_of_three,
                                 mark_changes, stack_layer, find_grooves};
}
