/* kernel_draw.inc: merges a triangle set-up into the raster buffer, several columns of a row at a
 * time. */

typedef struct pieces { /* of solid: one in each lane */
    lanes low, high, floor;
} pieces;

KERNEL pieces choose_pieces(lanes mask, pieces yes, pieces no) {
    return (pieces){choose(mask, yes.low, no.low), choose(mask, yes.high, no.high),
                    choose(mask, yes.floor, no.floor)};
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
    const lanes below = exceeds(minus(top.low, p.high), all(raster_buffer->gap - 1));
    const lanes above = exceeds(minus(p.low, top.high), all(raster_buffer->gap - 1));
    const lanes apart = both(covered, differ(below, above));
    pieces result = {lesser(p.low, top.low), greater(p.high, top.high),
                     greater(p.floor, top.floor)};
    if (bits_of(apart)) {
        raster_buffer->spill =
            spill(raster_buffer->spill, column, bits_of(apart), choose_pieces(above, top, p));
        result = choose_pieces(apart, choose_pieces(above, p, top), result);
    }
    result = choose_pieces(covered, result, top);
    store(raster_buffer->low + column, result.low);
    store(raster_buffer->high + column, result.high);
    store(raster_buffer->floor + column, result.floor);
}

KERNEL lanes floor_at(qg_slant slant, lanes ground) {
    return plus(both(shifted_up(ground, QG_SURFACE_BITS), all(slant.floor_mask)),
                all(slant.floor_add));
}

/* The formulas in raster_buffer.h, for the triangle set-up's cells from (x, z) on. */
KERNEL pieces pieces_at(const qg_triangle_setup *s, qg_slant slant, int32_t x, int32_t z) {
    const uint32_t start = slant.start + (uint32_t)x * slant.per_x + (uint32_t)z * slant.per_z;
    const lanes plane = plus(all((int32_t)start), steps_of((int32_t)slant.per_x));
    const lanes base = all(slant.base), spread = all(slant.spread);
    const lanes under = plus(base, shifted_down(minus(plane, spread), slant.shift));
    const lanes over = plus(base, shifted_down(plus(plane, spread), slant.shift));
    const lanes low = greater(greater(load(s->column_low + x), all(s->row_low[z])), under);
    const lanes high = lesser(lesser(load(s->column_high + x), all(s->row_high[z])), over);
    const lanes ground =
        lesser(plus(base, shifted_down(plane, slant.shift)), plus(high, all(slant.floor_cap)));
    return (pieces){lesser(low, high), high, floor_at(slant, ground)};
}

/* False if memory runs out. It works on copies, which no store can change. */
KERNEL bool draw(qg_raster_buffer *given, const qg_triangle_setup *s) {
    qg_raster_buffer raster_buffer = *given;
    const qg_slant slant = s->slant;
    const bool is_flat = s->is_flat;
    const pieces flat = {all(slant.base), all(slant.base), floor_at(slant, all(slant.base))};
    int32_t row = s->z * raster_buffer.width + s->x;
    for (int32_t z = 0, rows = s->rows; z < rows; z++, row += raster_buffer.width) {
        if (raster_buffer.spill > raster_buffer.last_spill) {
            given->spill = raster_buffer.spill;
            if (!qg_raster_buffer_turn_page(given)) return false;
            raster_buffer = *given;
        }
        for (int32_t x = s->row_first[z], end = s->row_end[z]; x < end; x += LANES)
            merge(&raster_buffer, row + x, exceeds(all(end - x), steps_of(1)),
                  is_flat ? flat : pieces_at(s, slant, x, z));
    }
    given->spill = raster_buffer.spill;
    return true;
}
