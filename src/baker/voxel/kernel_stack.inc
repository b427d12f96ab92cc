/* kernel_stack.inc: between arrays by column and arrays by span. Wherever a vector's worth of
 * columns are all empty, or all have one span, they are done at once. */

/* Gives each column a place for all its pieces, and puts its top span in the last. `first` comes
 * with the number of each column's spills, and is left at its top span. */
KERNEL void place_tops(const qg_raster_buffer *raster_buffer, qg_spans *spans) {
    const qg_raster_buffer from = *raster_buffer;
    const qg_spans to = *spans;
    const uint32_t columns = qg_count_columns(from.width);
    uint32_t count = 0;
    for (uint32_t c = 0; c < columns;) {
        const lanes filled = is_greater(splat(QG_HEIGHT_LIMIT), load(from.low + c));
        if (mask_bits(filled) == 0) {
            store(to.first + c, splat((int32_t)count));
            c += LANES;
        } else if (mask_bits(bit_and(filled, is_equal(load(to.first + c), splat(0)))) ==
                   ALL_LANES) {
            store(to.first + c, add(splat((int32_t)count), ramp(1)));
            store(to.low + count, load(from.low + c));
            store(to.high + count, load(from.high + c));
            store(to.floor + count, load(from.floor + c));
            count += LANES;
            c += LANES;
        } else {
            for (int i = 0; i < LANES; i++, c++) {
                const int32_t low = from.low[c];
                to.first[c] = count += to.first[c];
                to.low[count] = low; /* if the column is empty, the next one writes over this */
                to.high[count] = from.high[c];
                to.floor[count] = from.floor[c];
                count += low != QG_HEIGHT_LIMIT;
            }
        }
    }
    spans->first[columns] = spans->count = count;
}

/* What this writes past the column's end, the next one writes over. */
KERNEL void name_column(const uint32_t *first, uint32_t c, uint32_t *column) {
    uint32_t s = first[c];
    do {
        store(column + s, splat((int32_t)c));
        s += LANES;
    } while (s < first[c + 1]);
}

/* Gives each span its column. */
KERNEL void name_columns(const qg_spans *spans, uint32_t *column) {
    const uint32_t *first = spans->first, columns = qg_count_columns(spans->width);
    uint32_t c = 0;
    for (; c + LANES <= columns; c += LANES) {
        if (first[c] == first[c + LANES]) continue;
        if (mask_bits(is_equal(subtract(load(first + c + 1), load(first + c)), splat(1))) ==
            ALL_LANES)
            store(column + first[c], add(splat((int32_t)c), ramp(1)));
        else
            for (uint32_t i = 0; i < LANES; i++) name_column(first, c + i, column);
    }
    for (; c < columns; c++) name_column(first, c, column);
}
