/* dilation.inc: the kernels of dilation.h, for the lanes of the file that includes it. */

KERNEL int32_t least_lane(lanes a) {
    int32_t each[LANES], least = INT32_MAX;
    store(each, a);
    for (int i = 0; i < LANES; i++) least = qg_min(least, each[i]);
    return least;
}

KERNEL int32_t greatest_lane(lanes a) {
    return ~least_lane(bit_not(a));
}

KERNEL lanes are_near(const qg_spans *spans, uint32_t a, uint32_t b, lanes height) {
    return bit_and(is_greater(add(load(spans->high + a), height), load(spans->low + b)),
                   is_greater(add(load(spans->high + b), height), load(spans->low + a)));
}

KERNEL bool is_one_sheet(const qg_span_patch *patch, int32_t height) {
    const qg_spans *spans = patch->spans;
    const uint32_t *first = patch->first, *before = first;
    for (int32_t k = 0; k < patch->rows; k++, before = first, first += spans->width) {
        if (first[patch->columns] - first[0] != (uint32_t)patch->columns) return false;
        lanes is_sheet = splat(-1);
        /* The last vector overlaps the one before it, so that it ends with the row. */
        for (int32_t next = 0; next < patch->columns; next += LANES) {
            const uint32_t i = (uint32_t)qg_min(next, patch->columns - LANES),
                           aside = i + LANES < (uint32_t)patch->columns ? i + 1 : i - 1;
            is_sheet =
                bit_and(bit_and(is_sheet, is_greater(load(first + i + 1), load(first + i))),
                        bit_and(are_near(spans, first[0] + i, first[0] + aside, splat(height)),
                                are_near(spans, first[0] + i, before[0] + i, splat(height))));
        }
        if (mask_bits(is_sheet) != ALL_LANES) return false;
    }
    return true;
}

KERNEL int32_t lowest_top(const qg_span_patch *patch, int32_t cut) {
    const int32_t *low = patch->spans->low, *high = patch->spans->high;
    const lanes none = splat(QG_HEIGHT_LIMIT), below = splat(cut - 1);
    lanes lowest = none;
    const uint32_t *first = patch->first;
    for (int32_t k = 0; k < patch->rows; k++, first += patch->spans->width) {
        const uint32_t end = first[patch->columns];
        uint32_t i = first[0];
        for (; i + LANES <= end; i += LANES)
            lowest = minimum(lowest, blend(is_greater(load(low + i), below), load(high + i), none));
        const lanes counts =
            bit_and(first_lanes((int32_t)(end - i)), is_greater(load(low + i), below));
        lowest = minimum(lowest, blend(counts, load(high + i), none));
    }
    return least_lane(lowest);
}

/* A span's place is the sum of its column and of its layer's start. Each of the three loops works
 * on a whole row, so none has a branch that depends on the heights. */
KERNEL void peel(const qg_span_patch *patch, const qg_layer_planes *target) {
    const uint32_t *first = patch->first, cut_count = target->count - 1;
    const int32_t columns = patch->columns, *cuts = target->cuts;
    const lanes layer_step = splat(2 * target->stride);
    int32_t *const places = target->places;
    for (int32_t k = 0; k < patch->rows; k++, first += patch->spans->width) {
        const uint32_t start = first[0], count = first[columns] - start;
        const int32_t *low = patch->spans->low + start, *high = patch->spans->high + start;
        int32_t *depths = target->first + (ptrdiff_t)k * target->width,
                *tops = depths + target->stride;
        if (cut_count == 0 && count == (uint32_t)columns) {
            /* Each column has one span. The last vector overlaps the one before it. */
            for (int32_t next = 0; next < columns; next += LANES) {
                const int32_t i = qg_min(next, columns - LANES);
                store(depths + i, subtract(splat(0), load(low + i)));
                store(tops + i, load(high + i));
            }
            continue;
        }
        /* What is written past a column's spans is overwritten by the next column. */
        lanes column = splat(0);
        for (uint32_t i = 0, s = 0; s < count; i++, column = add(column, splat(1))) {
            const uint32_t end = first[i + 1] - start;
            store(places + s, column);
            for (s += LANES; s < end; s += LANES) store(places + s, column);
            s = end;
        }
        for (uint32_t s = 0; s < count && cut_count > 0; s += LANES) {
            const lanes above = add(load(low + s), splat(1));
            lanes layer = splat(0);
            for (uint32_t i = 0; i < cut_count; i++)
                layer = add(layer, bit_and(is_greater(above, splat(cuts[i])), layer_step));
            store(places + s, add(load(places + s), layer));
        }
        for (uint32_t s = 0; s < count; s++) {
            const int32_t place = places[s];
            depths[place] = -low[s];
            tops[place] = high[s];
        }
    }
}

KERNEL void fill(int32_t *out, int32_t value, size_t count) {
    for (size_t i = 0; i < count; i += LANES) store(out + i, splat(value));
}

KERNEL bool is_empty(const int32_t *cells) {
    return mask_bits(is_equal(load(cells), splat(QG_NOTHING))) == ALL_LANES;
}

KERNEL qg_extent occupied_range(const int32_t *plane, int32_t count) {
    qg_extent range = {0, count};
    while (range.low + LANES < range.high && is_empty(plane + range.low)) range.low += LANES;
    while (range.low + LANES < range.high && is_empty(plane + range.high - LANES))
        range.high -= LANES;
    return range;
}

KERNEL void maximum_of_three(int32_t *out, const int32_t *a, const int32_t *b, const int32_t *c,
                             size_t count) {
    for (size_t i = 0; i < count; i += LANES)
        store(out + i, maximum(load(a + i), maximum(load(b + i), load(c + i))));
}

KERNEL lanes greatest_in_row(const int32_t *cell) {
    return maximum(load(cell), maximum(load(cell - 1), load(cell + 1)));
}

KERNEL void maximum_of_nine(int32_t *out, const int32_t *in, size_t width) {
    for (size_t x = 0; x < QG_BLOCK_CELLS; x += LANES) {
        const int32_t *cell = in + x;
        lanes before = greatest_in_row(cell - width), here = greatest_in_row(cell);
        for (size_t i = x; i < QG_BLOCK_AREA; i += QG_BLOCK_CELLS) {
            cell += width;
            const lanes after = greatest_in_row(cell);
            store(out + i, maximum(maximum(before, here), after));
            before = here;
            here = after;
        }
    }
}

KERNEL uint32_t same_bits(const int32_t *a, const int32_t *b, size_t back) {
    return mask_bits(bit_and(is_equal(load(a), load(a - back)), is_equal(load(b), load(b - back))));
}

KERNEL void mark_changes(qg_changes *changes, const int32_t *a, const int32_t *b, size_t width,
                         qg_extent rows) {
    for (int32_t z = rows.low; z < rows.high; z++) {
        const size_t row = (size_t)z * width;
        uint32_t along_x = 0, along_z = 0;
        for (size_t x = 0; x < QG_BLOCK_CELLS; x += LANES) {
            along_x |= same_bits(a + row + x, b + row + x, 1) << x;
            along_z |= same_bits(a + row + x, b + row + x, width) << x;
        }
        changes->along_x[z] |= ~along_x;
        changes->along_z[z] |= ~along_z;
    }
}

KERNEL int32_t stack_layer(int32_t *highest, int32_t *level, const int32_t *tops,
                           const int32_t *next_depths, const int32_t *next_tops, int32_t height,
                           size_t count) {
    lanes greatest = splat(QG_NOTHING);
    for (size_t i = 0; i < count; i += LANES) {
        const lanes top = maximum(load(highest + i), load(tops + i));
        const lanes joins = is_greater(add(top, load(next_depths + i)), splat(-height));
        const lanes joined = blend(joins, maximum(top, load(next_tops + i)), top);
        store(highest + i, top);
        store(level + i, joined);
        greatest = maximum(greatest, joined);
    }
    return greatest_lane(greatest);
}

enum { WALL_WAYS = 8 };

/* Sets the heights of the walls on one side of a cell, within two steps along the axes, along the
 * diagonals, and by a knight's moves, between which a thin wall could otherwise pass. `x` and `z`
 * are the steps along the axes, and are negated for the other side. */
KERNEL void find_walls(const int32_t *cell, ptrdiff_t x, ptrdiff_t z, lanes walls[WALL_WAYS]) {
    const lanes along_x = load(cell + x), along_z = load(cell + z);
    walls[0] = maximum(along_x, load(cell + 2 * x));
    walls[1] = maximum(along_z, load(cell + 2 * z));
    walls[2] = maximum(load(cell + (z + x)), load(cell + 2 * (z + x)));
    walls[3] = maximum(load(cell + (z - x)), load(cell + 2 * (z - x)));
    walls[4] = maximum(along_x, load(cell + (2 * x + z)));
    walls[5] = maximum(along_x, load(cell + (2 * x - z)));
    walls[6] = maximum(along_z, load(cell + (2 * z + x)));
    walls[7] = maximum(along_z, load(cell + (2 * z - x)));
}

KERNEL uint32_t find_grooves(const qg_groove_search *search, qg_extent cells, int32_t greatest) {
    const qg_groove_search s = *search;
    uint32_t count = 0;
    for (uint32_t i = (uint32_t)cells.low, end = (uint32_t)cells.high; i < end; i += LANES) {
        const int32_t *cell = s.level + i;
        const lanes deep = add(load(cell), splat(s.depth));
        const uint32_t low_cells = mask_bits(is_greater(splat(greatest), deep));
        if (!low_cells) continue;
        lanes ahead[WALL_WAYS], behind[WALL_WAYS], walls = splat(QG_NOTHING);
        find_walls(cell, 1, s.width, ahead);
        find_walls(cell, -1, -s.width, behind);
        for (int k = 0; k < WALL_WAYS; k++) walls = maximum(walls, minimum(ahead[k], behind[k]));
        store(s.walls + i, walls);
        for (uint32_t bits = low_cells & mask_bits(is_greater(walls, deep)); bits;
             bits &= bits - 1) {
            s.found[count] = i + qg_lowest_bit(bits);
            count += s.found[count] < end;
        }
    }
    return count;
}

KERNEL qg_extent find_low_cells(qg_square square, int32_t limit, uint64_t *rows) {
    const int32_t side = 2 * square.reach + 1;
    const int32_t *row = square.middle - square.reach * (square.width + 1);
    lanes lowest = splat(QG_HEIGHT_LIMIT), highest = splat(QG_NOTHING);
    for (int32_t z = 0; z < side; z++, row += square.width) {
        uint64_t bits = 0;
        for (int32_t x = 0; x < side; x += LANES) {
            const lanes cells = load(row + x),
                        is_low =
                            bit_and(first_lanes(side - x), is_greater(splat(limit + 1), cells));
            lowest = minimum(lowest, blend(is_low, cells, lowest));
            highest = maximum(highest, blend(is_low, cells, highest));
            bits |= (uint64_t)mask_bits(is_low) << x;
        }
        rows[z] = bits;
    }
    return (qg_extent){least_lane(lowest), greatest_lane(highest)};
}

KERNEL uint32_t mask_above(const qg_part_arrays *parts, qg_extent *heights) {
    const lanes y = splat(heights->low), end = splat(heights->high);
    lanes masks = splat(0), change = end;
    for (uint32_t i = 0; i < parts->count; i += LANES) {
        const lanes low = load(parts->low + i), high = load(parts->high + i);
        const lanes is_left =
                        bit_and(first_lanes((int32_t)(parts->count - i)), is_greater(high, y)),
                    is_ahead = is_greater(low, y);
        masks = bit_or(masks, bit_and(bit_and(is_left, bit_not(is_ahead)), load(parts->mask + i)));
        change = minimum(change, blend(is_left, blend(is_ahead, low, high), end));
    }
    heights->high = least_lane(change);
    uint32_t each[LANES], mask = 0;
    store(each, masks);
    for (int i = 0; i < LANES; i++) mask |= each[i];
    return mask;
}

static qg_dilation_kernels kernel_table(void) {
    return (qg_dilation_kernels){
        is_one_sheet,    lowest_top,   peel,        fill,         occupied_range, maximum_of_three,
        maximum_of_nine, mark_changes, stack_layer, find_grooves, find_low_cells, mask_above};
}
