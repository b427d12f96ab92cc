/* kernels_floor.inc: the SIMD kernels (base/simd/simd.h) that find the matches of gaps.h, and
 * from those the neighbours, walls and drops of floor.h. */

/* Returns the lanes in which a body fits between the top of span `under` and the ceiling of gap
 * `over`. */
KERNEL lanes has_headroom(const qg_gaps *gaps, uint32_t under, uint32_t over) {
    const lanes headroom =
        subtract(load(gaps->spans->low + over + 1), load(gaps->spans->high + under));
    return bit_or(is_greater(headroom, splat(gaps->height - 1)),
                  is_greater(load(gaps->column + over + 1), load(gaps->column + over)));
}

/* Counts the pairs from gaps `a` and `b` on, up to `most`, that continue a match: their columns are
 * `offset` apart, they meet, and no body could pass between their spans. */
KERNEL uint32_t count_continuing_pairs(const qg_gaps *gaps, uint32_t a, uint32_t b, uint32_t offset,
                                       uint32_t most) {
    const int32_t *low = gaps->spans->low, *high = gaps->spans->high;
    for (uint32_t i = 0; i < most; i += LANES, a += LANES, b += LANES) {
        const lanes adjacent = is_equal(subtract(load(gaps->column + b), load(gaps->column + a)),
                                        splat((int32_t)offset));
        const lanes between = maximum(subtract(load(low + a), load(high + b)),
                                      subtract(load(low + b), load(high + a)));
        const lanes meet = bit_and(has_headroom(gaps, a, b), has_headroom(gaps, b, a));
        const uint32_t continuing =
            mask_bits(bit_and(bit_and(adjacent, meet), is_greater(splat(gaps->height), between)));
        if (continuing == ALL_LANES) continue;
        i += qg_lowest_bit(~continuing);
        return i < most ? i : most;
    }
    return most;
}

/* Appends the matches that start from row `z`, by merging its gaps with those one column further
 * along `axis`. The caller has reserved space for them. */
KERNEL void match_row(qg_gaps *given, int32_t z, int axis) {
    const qg_spans spans = *given->spans;
    const qg_gaps gaps = {.spans = &spans, .height = given->height, .column = given->column};
    const uint32_t width = (uint32_t)spans.width, offset = axis == QG_ALONG_X ? 1 : width;
    const uint32_t row = (uint32_t)z * width, row_end = row + width - (axis == QG_ALONG_X);
    const uint32_t a_end = spans.first[row_end], b_end = spans.first[row_end + offset];
    qg_match *out = given->matches[axis].items + given->matches[axis].count;
    for (uint32_t a = spans.first[row], b = spans.first[row + offset]; a < a_end && b < b_end;) {
        if (gaps.column[a] + offset != gaps.column[b]) { /* the one that is behind catches up */
            const uint32_t column =
                (uint32_t)qg_max((int32_t)gaps.column[a], (int32_t)(gaps.column[b] - offset));
            a = spans.first[column];
            b = spans.first[column + offset];
            continue;
        }
        if (qg_gaps_meet(&gaps, a, b)) {
            const uint32_t more =
                count_continuing_pairs(&gaps, a + 1, b + 1, offset, a_end - a - 1);
            *out++ = (qg_match){{a, b}, 1 + more};
            a += more;
            b += more;
        }
        /* Move past the gap that ends lower, since it can meet no more. */
        const int32_t a_ceiling = qg_ceiling(&gaps, a), b_ceiling = qg_ceiling(&gaps, b);
        a += a_ceiling <= b_ceiling;
        b += b_ceiling <= a_ceiling;
    }
    given->matches[axis].count = (uint32_t)(out - given->matches[axis].items);
}

/* Sets each cell's ground and its first class. A span's top is floor if its highest walkable face
 * has no more than a step's height of other solid on it. The compiler vectorizes this loop, and the
 * next, with the kernels' instruction set. */
KERNEL void find_ground(qg_floor *floor, const qg_bake_config *config) {
    const int32_t *restrict packed = floor->spans->floor, *restrict high = floor->spans->high;
    int32_t *restrict ground = floor->ground;
    uint8_t *restrict cell_class = floor->cell_class;
    /* On the steepest floor, a cell's top corner is up to 0.71 of `slope` above its centre. */
    const int32_t max_depth = qg_max(config->max_rise, config->slope * 3 / 4 + 2);
    const int32_t rough_depth = config->rough_depth;
    for (size_t s = 0, count = floor->spans->count; s < count; s++) {
        ground[s] = packed[s] >> QG_SURFACE_BITS;
        const int32_t depth = high[s] - ground[s];
        const int32_t is_floor = (depth <= max_depth) & (packed[s] != QG_NO_FLOOR);
        cell_class[s] = (uint8_t)(depth == rough_depth ? QG_ROUGH : is_floor ? QG_KEPT : QG_STEEP);
    }
}

/* Starts each side of a floor cell as a drop, and each side of anything else as a wall. Only drops
 * are joined, so joining need not read the classes. QG_DROP is QG_WALL + 1. */
KERNEL void start_sides(const uint8_t *restrict cell_class, size_t count, uint32_t *restrict east,
                        uint32_t *restrict north, uint32_t *restrict west,
                        uint32_t *restrict south) {
    for (size_t s = 0; s < count; s++)
        east[s] = north[s] = west[s] = south[s] = QG_WALL + (cell_class[s] < QG_STEEP);
}

/* Makes neighbours, along one axis, of floor cells whose gaps meet and whose grounds are within
 * `max_rise`. A side that is no longer a drop has a neighbour already, or is not floor's, and is
 * left alone. */
KERNEL void join_along(qg_floor *floor, int axis, int32_t max_rise) {
    uint32_t *forward = floor->next[qg_direction_along(axis)];
    uint32_t *back = floor->next[qg_direction_along(axis) ^ 2];
    const int32_t *ground = floor->ground;
    const qg_match *matches = floor->gaps.matches[axis].items;
    for (uint32_t i = 0, count = floor->gaps.matches[axis].count; i < count; i++) {
        uint32_t a = matches[i].gap[0], b = matches[i].gap[1];
        for (int32_t left = (int32_t)matches[i].length; left > 0;
             left -= LANES, a += LANES, b += LANES) {
            const lanes rise = subtract(load(ground + b), load(ground + a));
            const lanes near = bit_and(is_greater(splat(max_rise + 1), rise),
                                       is_greater(rise, splat(-max_rise - 1)));
            const lanes from_a = load(forward + a), from_b = load(back + b);
            const lanes are_free =
                is_equal(bit_and(from_a, from_b), splat((int32_t)QG_DROP)); /* all ones */
            const lanes joined = bit_and(bit_and(near, are_free), is_greater(splat(left), ramp(1)));
            store(forward + a, blend(joined, add(splat((int32_t)b), ramp(1)), from_a));
            store(back + b, blend(joined, add(splat((int32_t)a), ramp(1)), from_b));
        }
    }
}

/* Finds every cell's neighbours. */
KERNEL void join(qg_floor *floor, int32_t max_rise) {
    enum { FIRST = -QG_SENTINEL_SLOTS };
    start_sides(floor->cell_class + FIRST, QG_SENTINEL_SLOTS + floor->spans->count,
                floor->next[QG_EAST] + FIRST, floor->next[QG_NORTH] + FIRST,
                floor->next[QG_WEST] + FIRST, floor->next[QG_SOUTH] + FIRST);
    join_along(floor, QG_ALONG_X, max_rise);
    join_along(floor, QG_ALONG_Z, max_rise);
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

/* Classifies as walls or drops the sides that face one way and have no neighbour, of the cells from
 * `first` up to `end`. None of those is in the grid's first or last row, and the caller has
 * reserved a place for each in both lists. The grid's own edge is no hazard. */
KERNEL void find_hazards(qg_floor *floor, uint32_t first, uint32_t end, int direction,
                         qg_hazards *hazards) {
    const qg_spans spans = *floor->spans; /* copies, which no store to the lists can change */
    qg_floor grid = *floor;
    grid.spans = &spans;
    const uint32_t *column = floor->gaps.column;
    const int32_t height = floor->gaps.height;
    qg_index_list *walls = &hazards->walls[direction], *drops = &hazards->drops[direction];
    uint32_t *next = floor->next[direction], *wall = walls->items + walls->count;
    uint32_t *drop = drops->items + drops->count, *open = drop;
    /* Collect the sides that have no neighbour, using the free end of the list of drops. */
    for (; first < end; first += 64) {
        const uint32_t count = end - first < 64 ? end - first : 64;
        uint64_t bits = 0;
        for (uint32_t i = 0; i < count; i += LANES)
            bits |= (uint64_t)mask_bits(is_equal(load(next + first + i), splat((int32_t)QG_DROP)))
                    << i;
        if (count < 64) bits &= (UINT64_C(1) << count) - 1;
        for (; bits; bits &= bits - 1) *open++ = first + qg_lowest_bit(bits);
    }
    /* Write each to both lists and advance only one, which avoids a branch that is hard to
     * predict. */
    for (const uint32_t *side = drop; side < open; side++) {
        const uint32_t cell = *side;
        const int32_t x = qg_cell_x(&grid, cell) + grid.margin;
        const bool is_inner = (x > 0) & (x < spans.width - 1);
        const bool is_wall =
            is_inner & rises_past(&spans, qg_column_beside(&spans, column[cell], direction),
                                  spans.high[cell], height);
        next[cell] = is_wall ? QG_WALL : QG_DROP;
        *wall = *drop = cell;
        wall += is_wall;
        drop += is_inner & !is_wall;
    }
    walls->count = (uint32_t)(wall - walls->items);
    drops->count = (uint32_t)(drop - drops->items);
}
