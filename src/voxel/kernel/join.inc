/* join.inc: makes neighbours of floor cells whose gaps meet, and finds the sides that are left. */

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
            const lanes rise = minus(load(ground + b), load(ground + a));
            const lanes near =
                both(exceeds(all(stride + 1), rise), exceeds(rise, all(-stride - 1)));
            const lanes from_a = load(forth + a), from_b = load(back + b);
            const lanes are_free =
                equals(both(from_a, from_b), all((int32_t)QG_DROP)); /* all ones */
            const lanes joined = both(both(near, are_free), exceeds(all(left), steps_of(1)));
            store(forth + a, choose(joined, plus(all((int32_t)b), steps_of(1)), from_a));
            store(back + b, choose(joined, plus(all((int32_t)a), steps_of(1)), from_b));
        }
    }
}

/* Lists the cells from `first` up to `end` whose `next` is a drop, and returns the list's end. */
KERNEL uint32_t *find_drops(const uint32_t *next, uint32_t first, uint32_t end, uint32_t *out) {
    for (uint32_t cell = first; cell < end; cell += LANES) {
        const lanes drops = both(equals(load(next + cell), all((int32_t)QG_DROP)),
                                 exceeds(all((int32_t)(end - cell)), steps_of(1)));
        for (uint32_t bits = bits_of(drops); bits; bits &= bits - 1)
            *out++ = cell + qg_lowest_bit(bits);
    }
    return out;
}
