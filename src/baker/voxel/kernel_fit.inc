/* kernel_fit.inc: measures a triangle against the ground in every cell that it holds
 * (kernel_fit.h). */

enum { GROSS = 1 << 16 }; /* height units; a tile full of errors up to this can be summed */

typedef struct tally { /* qg_fit, for the cells that each lane has seen */
    lanes cells, sum, most, place;
} tally;

KERNEL lanes edge_at(const qg_facet *f, int k, int32_t x, int32_t z) {
    return add(splat(f->at_origin[k] + x * f->per_x[k] + z * f->per_z[k]), ramp(f->per_x[k]));
}

/* Takes in the cells from (x, z) up to `last`. The triangle's plane is at `start` where x is 0. */
KERNEL tally take_in(tally t, const qg_height_grid *r, const qg_facet *f, int32_t x, int32_t z,
                     int32_t last, double start) {
    const lanes ground = load(r->ground[z] + x), xs = add(splat(x), ramp(1));
    const lanes nearest_edge =
        minimum(minimum(edge_at(f, 0, x, z), edge_at(f, 1, x, z)), edge_at(f, 2, x, z));
    const lanes held =
        bit_and(bit_and(is_greater(nearest_edge, splat(0)), is_greater(splat(last + 1), xs)),
                is_greater(ground, splat(QG_NO_GROUND)));
    const lanes off = bit_and(held, evaluate_line(xs, start, f->plane.per_x * QG_SUBCELLS,
                                                  subtract(splat(0), ground), 0));
    const lanes under = subtract(splat(0), off);
    lanes error = maximum(off, under);
    if (r->has_leeway)
        error = bit_and(error, bit_or(is_greater(off, load(r->above[z] + x)),
                                      is_greater(under, load(r->below[z] + x))));
    return (tally){subtract(t.cells, held),
                   add(t.sum, minimum(maximum(off, splat(-GROSS)), splat(GROSS))),
                   maximum(t.most, error),
                   blend(is_greater(error, t.most), add(xs, splat(z * QG_TILE_CELLS)), t.place)};
}

KERNEL qg_fit sum_up(tally t) {
    int32_t cells[LANES], sum[LANES], most[LANES], place[LANES];
    store(cells, t.cells);
    store(sum, t.sum);
    store(most, t.most);
    store(place, t.place);
    qg_fit fit = {0};
    int64_t worst = 0; /* the error, and then how early its cell is */
    for (int i = 0; i < LANES; i++) {
        const int64_t rank = (int64_t)most[i] << 32 | (INT32_MAX - place[i]);
        worst = rank > worst ? rank : worst;
        fit.cells += cells[i];
        fit.sum += sum[i];
    }
    const int32_t cell = INT32_MAX - (int32_t)(worst & INT32_MAX);
    return (qg_fit){fit.cells, fit.sum, (int32_t)(worst >> 32), cell % QG_TILE_CELLS,
                    cell / QG_TILE_CELLS};
}

KERNEL qg_fit fit(const qg_height_grid *r, const qg_facet *f) {
    const qg_plane p = f->plane;
    tally t = {splat(0), splat(0), splat(0), splat(0)};
    for (int32_t z = f->low.z; z <= f->high.z; z++) {
        const double start =
            p.y + p.per_x * (QG_SUBCELLS / 2.0) + p.per_z * ((z + 0.5) * QG_SUBCELLS);
        const int32_t last = qg_min(f->high.x, r->last[z]);
        for (int32_t x = qg_max(f->low.x, r->first[z]); x <= last; x += LANES)
            t = take_in(t, r, f, x, z, last, start);
    }
    return sum_up(t);
}
