/* kernel_join.inc: makes neighbours of floor cells whose gaps meet, and finds the sides that are
 * left. */

/* Each side of a floor cell starts as a drop. Those along one axis that are still drops are joined
 * if their grounds are within a stride. */
KERNEL void join(qg_floor *floor, int axis, int32_t stride) {
    uint32_t *forth = floor->next[qg_direction_along(axis)];
    uint32_t *back = floor->next[qg_direction_along(axis) ^ 2];
    const int32_t *ground = floor->ground;
    const qg_match *matches = floor->gaps.matches[axis].items;
    for (uint32_t i = 0, count = floor->gaps.matches[axis].count; i < count; i++) {
        uint32_t a = matches[i].gap[0], b = matches[i].gap[1];
        for (int32_t left = (int32_t)matches[i].length; left > 0;
             left -= LANES, a += LANES, b += LANES) {
            const lanes rise = subtract(load(ground + b), load(ground + a));
            const lanes near =
                bit_and(is_greater(splat(stride + 1), rise), is_greater(rise, splat(-stride - 1)));
            const lanes from_a = load(forth + a), from_b = load(back + b);
            const lanes are_free =
                is_equal(bit_and(from_a, from_b), splat((int32_t)QG_DROP)); /* all ones */
            const lanes joined = bit_and(bit_and(near, are_free), is_greater(splat(left), ramp(1)));
            store(forth + a, blend(joined, add(splat((int32_t)b), ramp(1)), from_a));
            store(back + b, blend(joined, add(splat((int32_t)a), ramp(1)), from_b));
        }
    }
}

/* True if a column has solid that rises past `top`, and starts lower than a body's head there. */
KERNEL bool rises_past(const qg_spans *spans, uint32_t column, int32_t top, int32_t height) {
    const uint32_t end = spans->first[column + 1];
    uint32_t s = spans->first[column], found = 0;
    do {
        const lanes in_the_way = bit_and(is_greater(load(spans->high + s), splat(top)),
                                         is_greater(splat(top + height), load(spans->low + s)));
        found |= mask_bits(bit_and(in_the_way, is_greater(splat((int32_t)(end - s)), ramp(1))));
        s += LANES;
    } while (s < end);
    return found != 0;
}

/* Sorts the sides of row `z` that face one way and have no neighbour into walls and drops. Both
 * lists have room for the whole row. The grid's own edge is no hazard. */
KERNEL void find_hazards(qg_floor *floor, int32_t z, int direction, qg_hazards *hazards) {
    const qg_spans spans = *floor->spans;
    const uint32_t *row = spans.first + (ptrdiff_t)z * spans.width, *column = floor->gaps.column;
    const int32_t height = floor->gaps.height;
    qg_index_list *walls = &hazards->walls[direction], *drops = &hazards->drops[direction];
    uint32_t *next = floor->next[direction], *wall = walls->items + walls->count;
    uint32_t *drop = drops->items + drops->count, *open = drop;
    for (uint32_t cell = row[1], end = row[spans.width - 1]; cell < end; cell += LANES) {
        const lanes alone = bit_and(is_equal(load(next + cell), splat((int32_t)QG_DROP)),
                                    is_greater(splat((int32_t)(end - cell)), ramp(1)));
        for (uint32_t bits = mask_bits(alone); bits; bits &= bits - 1)
            *open++ = cell + qg_lowest_bit(bits);
    }
    for (const uint32_t *side = drop; side < open; side++) {
        const uint32_t cell = *side;
        const bool is_wall = rises_past(&spans, qg_column_beside(&spans, column[cell], direction),
                                        spans.high[cell], height);
        next[cell] = is_wall ? QG_WALL : QG_DROP;
        *wall = *drop = cell;
        wall += is_wall;
        drop += !is_wall;
    }
    walls->count = (uint32_t)(wall - walls->items);
    drops->count = (uint32_t)(drop - drops->items);
}
