/* dilation.inc: the kernels of dilation.h, for the lanes of the file that includes it. */

/* Returns the mask of the lanes that have a top, in the vector that starts at number `i`. Only a
 * vector of one lane can start at an odd number. */
KERNEL lanes top_lanes(size_t i) {
    return is_equal(bit_and(add(splat(LANES == 1 && i % 2), ramp(1)), splat(1)), splat(1));
}

KERNEL int32_t lowest_top(const int32_t *spans, size_t count) {
    lanes lowest = splat(QG_HEIGHT_LIMIT);
    for (size_t i = 0; i < count; i += LANES)
        lowest = minimum(lowest, blend(top_lanes(i), load(spans + i), splat(QG_HEIGHT_LIMIT)));
    int32_t each[LANES], result = QG_HEIGHT_LIMIT;
    store(each, lowest);
    for (int i = 0; i < LANES; i++) result = qg_min(result, each[i]);
    return result;
}

KERNEL void extract_layer(int32_t *layer, const int32_t *spans, size_t count, int32_t cut,
                          int32_t height) {
    for (size_t i = 0; i < count; i += LANES) {
        /* Both lanes of a pair test the bottom, which for a top is the number before it. */
        const lanes own = load(spans + i), bottom = blend(top_lanes(i), load(spans + i - 1), own);
        const lanes value = blend(top_lanes(i), own, subtract(splat(height), own));
        store(layer + i, blend(is_greater(splat(cut), bottom), value, splat(-QG_HEIGHT_LIMIT)));
    }
}

KERNEL void maximum_of_three(int32_t *out, const int32_t *a, const int32_t *b, const int32_t *c,
                             size_t count) {
    for (size_t i = 0; i < count; i += LANES)
        store(out + i, maximum(load(a + i), maximum(load(b + i), load(c + i))));
}

KERNEL void mark_changes(int32_t *changed, const int32_t *a, const int32_t *b, size_t count) {
    for (size_t i = 0; i < count; i += LANES)
        store(changed + i, bit_or(load(changed + i), bit_xor(load(a + i), load(b + i))));
}

static qg_dilation_kernels kernel_table(void) {
    return (qg_dilation_kernels){lowest_top, extract_layer, maximum_of_three, mark_changes};
}
