/* kernel_slice.inc: fills a triangle set-up's tables. Each is the triangle seen along one axis, and
 * cut into slabs one cell wide.
 *
 *     v     |  b  |     |          At a border between slabs, the triangle runs from its long edge,
 *     ^     | / \ |     |          ac, to one of the short ones. A slab's range takes in both its
 *     |     |/   \|     |          borders, and the corner b if that lies between them.
 *     |    a+-----+c    |
 *     +-----------------> u                                                                  */

typedef struct spot { /* a vertex seen along one axis */
    int32_t u, v;
} spot;

enum { LIFT = 1 << 30 }; /* makes any value positive, so that dropping its fraction rounds down */

KERNEL double gradient_of(spot a, spot b) {
    return (double)(b.v - a.v) / qg_max(b.u - a.u, 1);
}

/* The v of a line through `a`, at each `u`, to the nearest whole number and raised by LIFT. */
KERNEL lanes crossing(spot a, double gradient, lanes u) {
    return evaluate_line(subtract(u, splat(a.u)), a.v, gradient, splat(LIFT), 0.5);
}

/* Gives the range of v in `count` slabs from cell `first` on. The corners are in order of u. */
KERNEL void slice(spot a, spot b, spot c, int32_t first, int32_t count, int32_t *low,
                  int32_t *high) {
    if (a.u >= first * QG_SUBCELLS && c.u <= (first + 1) * QG_SUBCELLS) {
        store(low, splat(qg_min(a.v, qg_min(b.v, c.v))));
        store(high, splat(qg_max(a.v, qg_max(b.v, c.v))));
        return;
    }
    const double ac = gradient_of(a, c), ab = gradient_of(a, b), bc = gradient_of(b, c);
    for (int32_t i = 0; i <= count; i += LANES) {
        const lanes border = add(splat((first + i) * QG_SUBCELLS), ramp(QG_SUBCELLS));
        const lanes u = minimum(maximum(border, splat(a.u)), splat(c.u));
        const lanes one = crossing(a, ac, u);
        const lanes two = blend(is_greater(splat(b.u), u), crossing(a, ab, minimum(u, splat(b.u))),
                                crossing(b, bc, maximum(u, splat(b.u))));
        store(low + i, subtract(minimum(one, two), splat(LIFT)));
        store(high + i, subtract(maximum(one, two), splat(LIFT)));
    }
    const lanes bend = splat((b.u >> QG_SUBCELL_BITS) - first);
    for (int32_t i = 0; i < count; i += LANES) {
        const lanes bends = is_equal(add(splat(i), ramp(1)), bend);
        const lanes least = minimum(load(low + i), load(low + i + 1));
        const lanes most = maximum(load(high + i), load(high + i + 1));
        store(low + i, minimum(least, blend(bends, splat(b.v), least)));
        store(high + i, maximum(most, blend(bends, splat(b.v), most)));
    }
}

/* Puts three vertices in order of their keys. */
KERNEL void put_in_order(const qg_fixed v[3], int32_t a, int32_t b, int32_t c, qg_fixed out[3]) {
    out[(a > b) + (a > c)] = v[0];
    out[(b >= a) + (b > c)] = v[1];
    out[(c >= a) + (c >= b)] = v[2];
}

/* Turns each row's range of subcells into cells from `x`, by the rule of cover() in
 * triangle_setup.c. */
KERNEL void cover_rows(qg_triangle_setup *s, int32_t x, bool faces_east) {
    const lanes behind_is_west = splat(-faces_east);
    for (int32_t z = 0; z < s->rows; z += LANES) {
        const lanes one = shift_right(load(s->row_first + z), QG_SUBCELL_BITS);
        const lanes two = shift_right(subtract(load(s->row_end + z), splat(1)), QG_SUBCELL_BITS);
        const lanes first = blend(behind_is_west, minimum(one, two), one);
        const lanes last = blend(behind_is_west, two, maximum(one, two));
        store(s->row_first + z, maximum(subtract(first, splat(x)), splat(0)));
        store(s->row_end + z, minimum(subtract(last, splat(x - 1)), splat(s->columns)));
    }
}

/* (x, z) is the triangle set-up's first cell in the world. */
KERNEL void fill_tables(qg_triangle_setup *s, const qg_fixed v[3], int32_t x, int32_t z,
                        bool faces_east) {
    qg_fixed p[3];
    put_in_order(v, v[0].z, v[1].z, v[2].z, p);
    slice((spot){p[0].z, p[0].x}, (spot){p[1].z, p[1].x}, (spot){p[2].z, p[2].x}, z, s->rows,
          s->row_first, s->row_end);
    cover_rows(s, x, faces_east);
    if (s->is_flat) return;
    slice((spot){p[0].z, p[0].y}, (spot){p[1].z, p[1].y}, (spot){p[2].z, p[2].y}, z, s->rows,
          s->row_low, s->row_high);
    put_in_order(v, v[0].x, v[1].x, v[2].x, p);
    slice((spot){p[0].x, p[0].y}, (spot){p[1].x, p[1].y}, (spot){p[2].x, p[2].y}, x, s->columns,
          s->column_low, s->column_high);
}
