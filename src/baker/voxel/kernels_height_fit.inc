/* kernels_height_fit.inc: the SIMD kernel (base/simd/simd.h) that compares a triangle with the
 * ground in every cell whose centre it contains. Edge functions select those cells, as in a
 * triangle rasterizer (Pineda 1988). height_fit.h has the data. */

enum { ERROR_CLAMP = 1 << 16 }; /* height units; a tile full of errors up to this can be summed */

typedef struct lane_totals { /* the result, for the cells that each lane has seen */
    lanes cells, sum, most, place;
} lane_totals;

KERNEL lanes edge_at(const qg_fit_triangle *f, int k, int32_t x, int32_t z) {
    return add(splat(f->at_origin[k] + x * f->per_x[k] + z * f->per_z[k]), ramp(f->per_x[k]));
}

/* Adds the cells from (x, z) up to `last`. The triangle's plane is at `start` where x is 0. */
KERNEL lane_totals accumulate(lane_totals t, const qg_height_grid *grid, const qg_fit_triangle *f,
                              int32_t x, int32_t z, int32_t last, double start) {
    const lanes ground = load(grid->ground[z] + x), xs = add(splat(x), ramp(1));
    const lanes nearest_edge =
        minimum(minimum(edge_at(f, 0, x, z), edge_at(f, 1, x, z)), edge_at(f, 2, x, z));
    const lanes inside =
        bit_and(bit_and(is_greater(nearest_edge, splat(0)), is_greater(splat(last + 1), xs)),
                is_greater(ground, splat(QG_NO_GROUND)));
    /* This is how far the triangle is above the ground, and 0 in lanes that are outside it. */
    const lanes off = bit_and(inside, evaluate_line(xs, start, f->plane.per_x * QG_SUBCELLS,
                                                    subtract(splat(0), ground), 0));
    const lanes under = subtract(splat(0), off);
    lanes error = maximum(off, under);
    if (grid->has_tolerance)
        error = bit_and(error, bit_or(is_greater(off, load(grid->above[z] + x)),
                                      is_greater(under, load(grid->below[z] + x))));
    return (lane_totals){
        subtract(t.cells, inside),
        add(t.sum, minimum(maximum(off, splat(-ERROR_CLAMP)), splat(ERROR_CLAMP))),
        maximum(t.most, error),
        blend(is_greater(error, t.most), add(xs, splat(z * QG_TILE_CELLS)), t.place)};
}

/* Combines the lanes. Ties go to the earliest cell, so the number of lanes cannot change the
 * result. */
KERNEL qg_fit_result reduce(lane_totals t) {
    int32_t cells[LANES], sum[LANES], most[LANES], place[LANES];
    store(cells, t.cells);
    store(sum, t.sum);
    store(most, t.most);
    store(place, t.place);
    qg_fit_result fit = {0};
    int64_t worst = 0; /* the error, and then how early its cell is */
    for (int i = 0; i < LANES; i++) {
        const int64_t rank = (int64_t)most[i] << 32 | (INT32_MAX - place[i]);
        worst = rank > worst ? rank : worst;
        fit.cells += cells[i];
        fit.sum += sum[i];
    }
    const int32_t cell = INT32_MAX - (int32_t)(worst & INT32_MAX);
    return (qg_fit_result){fit.cells, fit.sum, (int32_t)(worst >> 32), cell % QG_TILE_CELLS,
                           cell / QG_TILE_CELLS};
}

/* Measures one triangle, row by row. */
KERNEL qg_fit_result fit(const qg_height_grid *grid, const qg_fit_triangle *f) {
    const qg_height_plane p = f->plane;
    lane_totals t = {splat(0), splat(0), splat(0), splat(0)};
    for (int32_t z = f->low.z; z <= f->high.z; z++) {
        const double start =
            p.y + p.per_x * (QG_SUBCELLS / 2.0) + p.per_z * ((z + 0.5) * QG_SUBCELLS);
        const int32_t last = qg_min(f->high.x, grid->last[z]);
        for (int32_t x = qg_max(f->low.x, grid->first[z]); x <= last; x += LANES)
            t = accumulate(t, grid, f, x, z, last, start);
    }
    return reduce(t);
}
