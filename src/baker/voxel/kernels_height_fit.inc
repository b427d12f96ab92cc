/* kernels_height_fit.inc: the SIMD kernel (base/simd/simd.h) that compares a plane with the ground
 * in a patch of cells. height_fit.h has the data. */

enum {
    ERROR_CLAMP = 1 << 16, /* height units; a tile full of errors up to this can be summed */
    FRACTION_BITS = 8,     /* of a height along a row, which is in fixed point */
    PLACE_BITS = 2 * QG_TILE_BITS,
    LAST_PLACE = (1 << PLACE_BITS) - 1
};

/* Each lane keeps its greatest error above the number of its cell, counted backward. The greatest
 * of those words is then the earliest of the worst cells, whatever the number of lanes. */
KERNEL qg_fit_result reduce(int32_t cells, lanes sums, lanes worsts) {
    int32_t sum[LANES], worst[LANES], total = 0, most = 0;
    store(sum, sums);
    store(worst, worsts);
    for (int i = 0; i < LANES; i++) {
        total += sum[i];
        most = qg_max(most, worst[i]);
    }
    const int32_t place = LAST_PLACE - (most & LAST_PLACE);
    return (qg_fit_result){cells, total, most >> PLACE_BITS, place % QG_TILE_CELLS,
                           place / QG_TILE_CELLS};
}

KERNEL int32_t in_fixed_point(double height) {
    return (int32_t)(qg_clamp(height, -QG_MAX_HEIGHT_UNIT, QG_MAX_HEIGHT_UNIT) *
                     (1 << FRACTION_BITS));
}

/* Measures one patch, row by row. */
KERNEL qg_fit_result fit(const qg_height_grid *grid, const qg_fit_patch *patch) {
    const double per_x = patch->plane.per_x * QG_SUBCELLS, per_z = patch->plane.per_z * QG_SUBCELLS;
    const double first_centre = patch->plane.y + (per_x + per_z + 1) / 2; /* raised, to round */
    const int32_t rise = in_fixed_point(per_x);
    const lanes rises = ramp(rise), rise_per_vector = splat((int32_t)((uint32_t)rise * LANES));
    const bool has_tolerance = grid->below != NULL;
    lanes sums = splat(0), worsts = splat(0);
    int32_t cells = 0;
    for (int32_t z = patch->top; z < patch->end; z++) {
        const int32_t first = patch->first[z], last = patch->last[z];
        if (first > last) continue;
        cells += last + 1 - first;
        lanes height = add(splat(in_fixed_point(first_centre + per_x * first + per_z * z)), rises);
        lanes place = subtract(splat(LAST_PLACE - z * QG_TILE_CELLS - first), ramp(1));
        const lanes past_last = splat(LAST_PLACE - z * QG_TILE_CELLS - last - 1);
        for (int32_t i = grid->offset[z] + first, end = i + last - first; i <= end; i += LANES) {
            const lanes ground = load(grid->ground + i);
            const lanes inside =
                bit_and(is_greater(place, past_last), is_greater(ground, splat(QG_NO_GROUND)));
            /* This is how far the plane is above the ground, and 0 in lanes that are outside. */
            lanes off = bit_and(inside, subtract(shift_right(height, FRACTION_BITS), ground));
            off = minimum(maximum(off, splat(-ERROR_CLAMP)), splat(ERROR_CLAMP));
            const lanes under = subtract(splat(0), off);
            lanes error = maximum(off, under);
            if (has_tolerance)
                error = bit_and(error, bit_or(is_greater(off, load(grid->above + i)),
                                              is_greater(under, load(grid->below + i))));
            sums = add(sums, off);
            worsts = maximum(worsts, bit_and(inside, add(shift_left(error, PLACE_BITS), place)));
            height = add(height, rise_per_vector);
            place = subtract(place, splat(LANES));
        }
    }
    return reduce(cells, sums, worsts);
}
