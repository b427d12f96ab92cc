/* kernel_draw.inc: merges a triangle set-up into the raster buffer, several columns of a row at a
 * time. */

typedef struct pieces { /* of solid: one in each lane */
    lanes low, high, floor;
} pieces;

KERNEL pieces choose_pieces(lanes mask, pieces yes, pieces no) {
    return (pieces){blend(mask, yes.low, no.low), blend(mask, yes.high, no.high),
                    blend(mask, yes.floor, no.floor)};
}

/* Appends the pieces in the lanes that have their bits set, and returns the list's new end. */
KERNEL qg_spill *spill(qg_spill *out, int32_t column, uint32_t bits, pieces p) {
    int32_t low[LANES], high[LANES], floor[LANES];
    store(low, p.low);
    store(high, p.high);
    store(floor, p.floor);
    for (; bits; bits &= bits - 1) {
        const uint32_t i = qg_lowest_bit(bits) % LANES;
        *out++ = (qg_spill){(uint32_t)column + i, low[i], high[i], floor[i]};
    }
    return out;
}

/* Merges pieces into the columns from `column` on, where `covered` is set. Of two that are too far
 * apart to merge, the lower is spilled. An empty column seems both above and below. */
KERNEL void merge(qg_raster_buffer *raster_buffer, int32_t column, lanes covered, pieces p) {
    const pieces top = {load(raster_buffer->low + column), load(raster_buffer->high + column),
                        load(raster_buffer->floor + column)};
    const lanes below = is_greater(subtract(top.low, p.high), splat(raster_buffer->gap - 1));
    const lanes above = is_greater(subtract(p.low, top.high), splat(raster_buffer->gap - 1));
    const lanes apart = bit_and(covered, bit_xor(below, above));
    pieces result = {minimum(p.low, top.low), maximum(p.high, top.high),
                     maximum(p.floor, top.floor)};
    if (mask_bits(apart)) {
        raster_buffer->spill =
            spill(raster_buffer->spill, column, mask_bits(apart), choose_pieces(above, top, p));
        result = choose_pieces(apart, choose_pieces(above, p, top), result);
    }
    result = choose_pieces(covered, result, top);
    store(raster_buffer->low + column, result.low);
    store(raster_buffer->high + column, result.high);
    store(raster_buffer->floor + column, result.floor);
}

KERNEL lanes floor_at(qg_slant slant, lanes ground) {
    return add(bit_and(shift_left(ground, QG_SURFACE_BITS), splat(slant.floor_mask)),
               splat(slant.floor_add));
}

/* The formulas in raster_buffer.h, for the triangle set-up's cells from (x, z) on. */
KERNEL pieces pieces_at(const qg_triangle_setup *s, qg_slant slant, int32_t x, int32_t z) {
    const uint32_t start = slant.start + (uint32_t)x * slant.per_x + (uint32_t)z * slant.per_z;
    const lanes plane = add(splat((int32_t)start), ramp((int32_t)slant.per_x));
    const lanes base = splat(slant.base), spread = splat(slant.spread);
    const lanes under = add(base, shift_right(subtract(plane, spread), slant.shift));
    const lanes over = add(base, shift_right(add(plane, spread), slant.shift));
    const lanes low = maximum(maximum(load(s->column_low + x), splat(s->row_low[z])), under);
    const lanes high = minimum(minimum(load(s->column_high + x), splat(s->row_high[z])), over);
    const lanes ground =
        minimum(add(base, shift_right(plane, slant.shift)), add(high, splat(slant.floor_cap)));
    return (pieces){minimum(low, high), high, floor_at(slant, ground)};
}

/* False if memory runs out. It works on copies, which no store can change. */
KERNEL bool draw(qg_raster_buffer *given, const qg_triangle_setup *s) {
    qg_raster_buffer raster_buffer = *given;
    const qg_slant slant = s->slant;
    const bool is_flat = s->is_flat;
    const pieces flat = {splat(slant.base), splat(slant.base), floor_at(slant, splat(slant.base))};
    int32_t row = s->z * raster_buffer.width + s->x;
    for (int32_t z = 0, rows = s->rows; z < rows; z++, row += raster_buffer.width) {
        if (raster_buffer.spill > raster_buffer.last_spill) {
            given->spill = raster_buffer.spill;
            if (!qg_raster_buffer_turn_page(given)) return false;
            raster_buffer = *given;
        }
        for (int32_t x = s->row_first[z], end = s->row_end[z]; x < end; x += LANES)
            merge(&raster_buffer, row + x, is_greater(splat(end - x), ramp(1)),
                  is_flat ? flat : pieces_at(s, slant, x, z));
    }
    given->spill = raster_buffer.spill;
    return true;
}
