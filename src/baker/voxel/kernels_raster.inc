/* kernels_raster.inc: the rasterizer's SIMD kernels (base/simd/simd.h), which draw triangles that
 * have been set up, and then move the raster buffer into spans. raster_buffer.h explains the data.
 *
 * The first kernel draws into the raster buffer, several columns at a time. */

typedef struct pieces { /* of solid: one in each lane */
    lanes low, high, floor;
} pieces;

KERNEL pieces blend_pieces(lanes mask, pieces yes, pieces no) {
    return (pieces){blend(mask, yes.low, no.low), blend(mask, yes.high, no.high),
                    blend(mask, yes.floor, no.floor)};
}

/* Appends the pieces in the lanes that have their bits set, and returns the list's new end. */
KERNEL qg_fragment *append_fragments(qg_fragment *out, int32_t column, uint32_t bits, pieces p) {
    int32_t low[LANES], high[LANES], floor[LANES];
    store(low, p.low);
    store(high, p.high);
    store(floor, p.floor);
    for (; bits; bits &= bits - 1) {
        const uint32_t i = qg_lowest_bit(bits) % LANES;
        *out++ = (qg_fragment){(uint32_t)column + i, low[i], high[i], floor[i]};
    }
    return out;
}

/* Merges pieces into the columns from `column` on, in the lanes where `covered` is set. Of two
 * that are too far apart to merge, the lower becomes a fragment. */
KERNEL void merge(qg_raster_buffer *buffer, int32_t column, lanes covered, pieces p) {
    const pieces top = {load(buffer->low + column), load(buffer->high + column),
                        load(buffer->floor + column)};
    const lanes below = is_greater(subtract(top.low, p.high), splat(buffer->gap - 1));
    const lanes above = is_greater(subtract(p.low, top.high), splat(buffer->gap - 1));
    /* Against an empty column a piece tests as both below and above, so the XOR lets it merge. */
    const lanes apart = bit_and(covered, bit_xor(below, above));
    pieces result = {minimum(p.low, top.low), maximum(p.high, top.high),
                     maximum(p.floor, top.floor)};
    if (mask_bits(apart)) {
        buffer->next_fragment = append_fragments(buffer->next_fragment, column, mask_bits(apart),
                                                 blend_pieces(above, top, p));
        result = blend_pieces(apart, blend_pieces(above, p, top), result);
    }
    result = blend_pieces(covered, result, top);
    store(buffer->low + column, result.low);
    store(buffer->high + column, result.high);
    store(buffer->floor + column, result.floor);
}

/* Packs a height as a span's `floor`. For a face that is not floor, this gives QG_NO_FLOOR. */
KERNEL lanes floor_at(qg_raster_plane plane, lanes ground) {
    return add(bit_and(shift_left(ground, QG_SURFACE_BITS), splat(plane.floor_mask)),
               splat(plane.floor_add));
}

/* What the formulas in raster_buffer.h take from a triangle's columns, from `x` on. */
typedef struct column_terms {
    lanes low, high, plane;
} column_terms;

KERNEL column_terms column_terms_at(const qg_triangle_setup *s, qg_raster_plane plane, int32_t x) {
    const uint32_t start = plane.start + (uint32_t)x * plane.per_x;
    return (column_terms){load(s->column_low + x + 1), load(s->column_high + x + 1),
                          add(splat((int32_t)start), ramp((int32_t)plane.per_x))};
}

/* Evaluates those formulas in row `z`. */
KERNEL pieces pieces_at(const qg_triangle_setup *s, qg_raster_plane plane, column_terms columns,
                        int32_t z) {
    const lanes height = add(columns.plane, splat((int32_t)((uint32_t)z * plane.per_z)));
    const lanes base = splat(plane.base), spread = splat(plane.spread);
    const lanes under = add(base, shift_right(subtract(height, spread), plane.shift));
    const lanes over = add(base, shift_right(add(height, spread), plane.shift));
    const lanes low = maximum(maximum(columns.low, splat(s->row_low[z + 1])), under);
    const lanes high = minimum(minimum(columns.high, splat(s->row_high[z + 1])), over);
    const lanes ground =
        minimum(add(base, shift_right(height, plane.shift)), add(high, splat(plane.floor_cap)));
    return (pieces){minimum(low, high), high, floor_at(plane, ground)};
}

/* Draws a triangle that is no wider than a vector, as most are. Each row is one merge. */
KERNEL void draw_narrow(qg_raster_buffer *given, const qg_triangle_setup *s) {
    /* Local copies can stay in registers, because the compiler knows that no store changes them. */
    qg_raster_buffer buffer = *given;
    const qg_raster_plane plane = s->plane;
    const bool is_flat = s->is_flat;
    const pieces flat = {splat(plane.base), splat(plane.base), floor_at(plane, splat(plane.base))};
    const column_terms columns = column_terms_at(s, plane, 0);
    int32_t row = s->z * buffer.width + s->x;
    for (int32_t z = 0, rows = s->rows; z < rows; z++, row += buffer.width) {
        const lanes covered =
            bit_and(first_lanes(s->row_end[z + 1]), bit_not(first_lanes(s->row_first[z + 1])));
        merge(&buffer, row, covered, is_flat ? flat : pieces_at(s, plane, columns, z));
    }
    given->next_fragment = buffer.next_fragment;
}

/* Draws any triangle. Returns false if memory runs out. */
KERNEL bool draw_wide(qg_raster_buffer *given, const qg_triangle_setup *s) {
    qg_raster_buffer buffer = *given;
    const qg_raster_plane plane = s->plane;
    const bool is_flat = s->is_flat;
    const pieces flat = {splat(plane.base), splat(plane.base), floor_at(plane, splat(plane.base))};
    int32_t row = s->z * buffer.width + s->x;
    for (int32_t z = 0, rows = s->rows; z < rows; z++, row += buffer.width) {
        /* Check the page once for a whole row, so that the inner loop need not. */
        if (buffer.next_fragment > buffer.last_safe_fragment) {
            given->next_fragment = buffer.next_fragment;
            if (!qg_raster_buffer_add_page(given)) return false;
            buffer = *given;
        }
        for (int32_t x = s->row_first[z + 1], end = s->row_end[z + 1]; x < end; x += LANES)
            merge(&buffer, row + x, first_lanes(end - x),
                  is_flat ? flat : pieces_at(s, plane, column_terms_at(s, plane, x), z));
    }
    given->next_fragment = buffer.next_fragment;
    return true;
}

/* Draws a batch that has been set up. Returns false if memory runs out. */
KERNEL bool draw(qg_raster_buffer *buffer, const qg_triangle_batch *batch) {
    for (const qg_triangle_setup *s = batch->setups; s < batch->setups + batch->count; s++) {
        if (s->rows <= 0) continue;
        const ptrdiff_t room = buffer->last_safe_fragment - buffer->next_fragment + buffer->width;
        if (s->columns <= LANES && s->rows * s->columns <= room)
            draw_narrow(buffer, s);
        else if (!draw_wide(buffer, s))
            return false;
    }
    return true;
}

/* The last kernels go between arrays by column and arrays by span. Wherever a vector's worth of
 * columns are all empty, or all have one span, they are done at once. */

/* Gives each column a place for all its pieces, and puts its top span in the last. `first` comes
 * with the number of each column's fragments, and is left at its top span. */
KERNEL void place_top_spans(const qg_raster_buffer *buffer, qg_spans *spans) {
    const qg_raster_buffer from = *buffer;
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

/* Gives the spans of column `c` their column. What this writes past the column's end, the next
 * column overwrites. */
KERNEL void fill_one_column(const uint32_t *first, uint32_t c, uint32_t *column) {
    uint32_t s = first[c];
    do {
        store(column + s, splat((int32_t)c));
        s += LANES;
    } while (s < first[c + 1]);
}

/* Gives each span its column. */
KERNEL void fill_span_columns(const qg_spans *spans, uint32_t *column) {
    const uint32_t *first = spans->first, columns = qg_count_columns(spans->width);
    uint32_t c = 0;
    for (; c + LANES <= columns; c += LANES) {
        if (first[c] == first[c + LANES]) continue;
        if (mask_bits(is_equal(subtract(load(first + c + 1), load(first + c)), splat(1))) ==
            ALL_LANES)
            store(column + first[c], add(splat((int32_t)c), ramp(1)));
        else
            for (uint32_t i = 0; i < LANES; i++) fill_one_column(first, c + i, column);
    }
    for (; c < columns; c++) fill_one_column(first, c, column);
}
