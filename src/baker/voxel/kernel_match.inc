/* kernel_match.inc: finds the runs of gaps that meet (gaps.h). */

/* The lanes in which a body fits between the top of span `under` and the ceiling of gap `over`. */
KERNEL lanes has_headroom(const qg_gaps *gaps, uint32_t under, uint32_t over) {
    const lanes room = subtract(load(gaps->spans->low + over + 1), load(gaps->spans->high + under));
    return bit_or(is_greater(room, splat(gaps->height - 1)),
                  is_greater(load(gaps->column + over + 1), load(gaps->column + over)));
}

/* How many pairs from gaps `a` and `b` on, up to `most`, carry on a match: their columns are
 * `offset` apart, they meet, and no body could pass between their spans. */
KERNEL uint32_t count_plain_pairs(const qg_gaps *gaps, uint32_t a, uint32_t b, uint32_t offset,
                                  uint32_t most) {
    const int32_t *low = gaps->spans->low, *high = gaps->spans->high;
    for (uint32_t i = 0; i < most; i += LANES, a += LANES, b += LANES) {
        const lanes abreast = is_equal(subtract(load(gaps->column + b), load(gaps->column + a)),
                                       splat((int32_t)offset));
        const lanes between = maximum(subtract(load(low + a), load(high + b)),
                                      subtract(load(low + b), load(high + a)));
        const lanes meet = bit_and(has_headroom(gaps, a, b), has_headroom(gaps, b, a));
        const uint32_t plain =
            mask_bits(bit_and(bit_and(abreast, meet), is_greater(splat(gaps->height), between)));
        if (plain == ALL_LANES) continue;
        i += qg_lowest_bit(~plain);
        return i < most ? i : most;
    }
    return most;
}

/* Appends the matches that start from row `z`. The list has room for them. */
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
            const uint32_t more = count_plain_pairs(&gaps, a + 1, b + 1, offset, a_end - a - 1);
            *out++ = (qg_match){{a, b}, 1 + more};
            a += more;
            b += more;
        }
        const int32_t a_ceiling = qg_ceiling(&gaps, a), b_ceiling = qg_ceiling(&gaps, b);
        a += a_ceiling <= b_ceiling;
        b += b_ceiling <= a_ceiling;
    }
    given->matches[axis].count = (uint32_t)(out - given->matches[axis].items);
}
