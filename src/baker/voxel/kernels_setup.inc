/* kernels_setup.inc: which cells does a triangle cover, and between which heights? This SIMD kernel
 * (base/simd/simd.h) sets triangles up for drawing, as raster_buffer.h describes.
 *
 * A triangle covers every cell whose inside it touches, so a thin wall never slips between cells. A
 * wall that lies exactly on a cell border goes to the cell behind it. Every value is computed from
 * the triangle's own vertices, never from the tile's position, so two tiles agree on the cells that
 * their margins share.
 *
 * Most triangles cover only a few cells, so the first half of the work has one triangle in each
 * lane, and no branch. The second half fills one triangle's tables, with a row in each lane. */

enum {
    VERTICAL_BITS = 6,      /* a face that climbs its own height in 1/64 cell is taken as upright */
    PLANE_BITS = 29,        /* of a 32-bit lane, leaving room for the sign and the spread */
    ROUNDING_BIAS = 1 << 30 /* makes values positive, so that truncating rounds down */
};

/* A triangle seen along one axis, to be cut into slabs one cell wide.
 *
 *     v     |  b  |     |          At a border between slabs, the triangle runs from its long edge,
 *     ^     | / \ |     |          ac, to one of the short ones. A slab's range takes in both its
 *     |     |/   \|     |          borders, and the corner b if that lies between them.
 *     |    a+-----+c    |
 *     +-----------------> u                                                                  */
typedef struct profiles { /* each array is by triangle */
    int32_t a_u[LANES], b_u[LANES], c_u[LANES], b_v[LANES], least[LANES], most[LANES];
    double a_start[LANES], b_start[LANES];  /* v, with ROUNDING_BIAS and a half added */
    double ab[LANES], bc[LANES], ac[LANES]; /* gradients */
} profiles;

/* What the first half finds, by triangle. */
typedef struct triangle_group {
    int32_t x[3][LANES], y[3][LANES], z[3][LANES];                    /* by corner */
    int32_t faces_east[LANES], faces_south[LANES], floor_mask[LANES]; /* masks */
    int32_t first_x[LANES], first_z[LANES], columns[LANES], rows[LANES];
    int32_t start[LANES], per_x[LANES], per_z[LANES], spread[LANES], shift[LANES];
    int32_t anchor_x[LANES], anchor_z[LANES]; /* the cell at which the plane has `start` */
    profiles x_by_row, y_by_row, y_by_column;
} triangle_group;

typedef struct corners { /* one of each triangle */
    lanes x, y, z;
} corners;

typedef struct cell_ranges {
    lanes first, last;
} cell_ranges;

/* Returns the cells that ranges of subcells cover. A face that lies exactly on a cell border goes
 * to the cell behind it, which is the lower one where `faces_forward` is set. */
KERNEL cell_ranges cover(lanes low, lanes high, lanes faces_forward) {
    const lanes one = shift_right(low, QG_SUBCELL_BITS);
    const lanes two = shift_right(subtract(high, splat(1)), QG_SUBCELL_BITS);
    const lanes on_border = is_greater(one, two);
    return (cell_ranges){add(one, bit_and(on_border, faces_forward)),
                         subtract(two, bit_and(on_border, bit_not(faces_forward)))};
}

/* Returns the square of a triangle's longest side in plan view. */
KERNEL double longest_side2(const qg_fixed v[3]) {
    double most = 0;
    for (int k = 0, before = 2; k < 3; before = k++) {
        const double x = v[k].x - v[before].x, z = v[k].z - v[before].z;
        most = qg_fmax(most, x * x + z * z);
    }
    return most;
}

/* Decides what floor a face gives. A walkable face gives no ground above its own top, though its
 * plane may be higher at a cell's centre. A face that is marked not walkable may do so, because it
 * must claim every cell that it touches. */
KERNEL void choose_floor(qg_raster_plane *plane, const qg_face *face, qg_normal n, uint32_t rules,
                         const qg_bake_config *config) {
    plane->floor_cap = plane->floor_mask = 0;
    plane->floor_add = QG_NO_FLOOR;
    if (n.y <= 0 && !qg_is_two_sided(config, rules)) return;
    const bool is_unwalkable = rules & QG_RULE_NOT_WALKABLE;
    if (qg_is_walkable_slope(n, config)) {
        plane->floor_cap = is_unwalkable ? config->slope : 0;
        plane->floor_mask = -1;
        plane->floor_add =
            (int32_t)face->surface + (is_unwalkable ? QG_UNWALKABLE_BIAS << QG_SURFACE_BITS : 0);
    } else if (!is_unwalkable && qg_is_rough(n, longest_side2(face->v), config)) {
        plane->floor_cap = -config->rough_depth;
        plane->floor_mask = -1;
        plane->floor_add = (int32_t)face->surface;
    }
}

/* Exchanges two corners in the lanes where `mask` is set. */
KERNEL void exchange(lanes mask, corners *a, corners *b) {
    const corners was = *a;
    *a = (corners){blend(mask, b->x, a->x), blend(mask, b->y, a->y), blend(mask, b->z, a->z)};
    *b = (corners){blend(mask, was.x, b->x), blend(mask, was.y, b->y), blend(mask, was.z, b->z)};
}

KERNEL reals gradient_of(lanes a_u, lanes a_v, lanes b_u, lanes b_v) {
    return real_divide(to_reals(subtract(b_v, a_v)),
                       to_reals(maximum(subtract(b_u, a_u), splat(1))));
}

/* Fills profiles from corners that are in order of u. */
KERNEL void make_profiles(profiles *p, const lanes u[3], const lanes v[3]) {
    store(p->a_u, u[0]);
    store(p->b_u, u[1]);
    store(p->c_u, u[2]);
    store(p->b_v, v[1]);
    store(p->least, minimum(v[0], minimum(v[1], v[2])));
    store(p->most, maximum(v[0], maximum(v[1], v[2])));
    real_store(p->a_start, real_add(to_reals(v[0]), real_splat(ROUNDING_BIAS + 0.5)));
    real_store(p->b_start, real_add(to_reals(v[1]), real_splat(ROUNDING_BIAS + 0.5)));
    real_store(p->ab, gradient_of(u[0], v[0], u[1], v[1]));
    real_store(p->bc, gradient_of(u[1], v[1], u[2], v[2]));
    real_store(p->ac, gradient_of(u[0], v[0], u[2], v[2]));
}

/* Rounds to the nearest whole number, with halves away from zero. */
KERNEL lanes rounded(reals value) {
    const reals is_negative = to_reals(real_is_greater(real_splat(0), value)); /* -1 or 0 */
    return to_lanes(real_add(value, real_add(is_negative, real_splat(0.5))));
}

/* Returns a * d - b * c, exactly. */
KERNEL reals determinant(reals a, reals b, reals c, reals d) {
    return real_subtract(real_multiply(a, d), real_multiply(b, c));
}

/* Returns how far it is from a coordinate to the centre of its cell, in cells. */
KERNEL reals to_centre(lanes subcells) {
    const lanes rest = subtract(splat(QG_SUBCELLS / 2), bit_and(subcells, splat(QG_SUBCELLS - 1)));
    return real_multiply(to_reals(rest), real_splat(QG_SUBCELL));
}

/* Puts the triangles' planes in fixed point. Each is rounded at the cell of the first corner, and
 * stepped from there in whole numbers, so the rounding is the same in every tile. */
KERNEL void make_planes(triangle_group *g, const corners c[3]) {
    const reals ux = to_reals(subtract(c[1].x, c[0].x)), vx = to_reals(subtract(c[2].x, c[0].x));
    const reals uy = to_reals(subtract(c[1].y, c[0].y)), vy = to_reals(subtract(c[2].y, c[0].y));
    const reals uz = to_reals(subtract(c[1].z, c[0].z)), vz = to_reals(subtract(c[2].z, c[0].z));
    const reals area = determinant(ux, uz, vx, vz);
    const lanes is_vertical = real_is_greater(real_splat(0.5), real_magnitude(area));
    const reals divisor =
        real_multiply(real_add(area, to_reals(is_vertical)), real_splat(QG_SUBCELL));
    const reals per_x = real_divide(determinant(uy, uz, vy, vz), divisor);
    const reals per_z = real_divide(determinant(ux, uy, vx, vy), divisor);
    const reals tilt = real_add(real_magnitude(per_x), real_magnitude(per_z));

    /* A vertical or nearly vertical face gets no plane. Its spread is its whole height, so that
     * only the tables bound it. */
    const lanes base = load(g->y_by_row.least), rise = subtract(load(g->y_by_row.most), base);
    const reals steepest = real_splat(1 << (PLANE_BITS - 3));
    const lanes is_steep =
        real_is_greater(tilt, real_minimum(to_reals(shift_left(rise, VERTICAL_BITS)), steepest));
    const lanes has_plane = bit_not(bit_or(bit_or(is_vertical, is_equal(rise, splat(0))),
                                           bit_and(is_steep, bit_not(load(g->floor_mask)))));

    /* Take as many fraction bits as the range of heights leaves free, by binary search. */
    const reals bounded = real_minimum(tilt, real_add(steepest, steepest));
    const lanes whole = to_lanes(bounded);
    const lanes rounded_up = subtract(whole, real_is_greater(bounded, to_reals(whole)));
    lanes range = add(add(rise, splat(2)), add(rounded_up, rounded_up));
    lanes shift = splat(0), one = bit_and(has_plane, splat(1));
    for (int bits = 16; bits > 0; bits /= 2) {
        const lanes fits = bit_and(has_plane, is_greater(splat(1 << (PLANE_BITS - bits)), range));
        shift = add(shift, bit_and(fits, splat(bits)));
        range = blend(fits, shift_left(range, bits), range);
        one = blend(fits, shift_left(one, bits), one);
    }
    const reals scale = to_reals(one);
    const reals at_corner = real_add(to_reals(subtract(c[0].y, base)), real_splat(0.5));
    const reals at_centre = real_add(real_add(at_corner, real_multiply(per_x, to_centre(c[0].x))),
                                     real_multiply(per_z, to_centre(c[0].z)));
    const reals spread = real_multiply(real_multiply(tilt, real_splat(0.5)), scale);
    store(g->shift, shift);
    store(g->per_x, rounded(real_multiply(per_x, scale)));
    store(g->per_z, rounded(real_multiply(per_z, scale)));
    store(g->start, rounded(real_multiply(at_centre, scale)));
    store(g->spread, blend(has_plane, to_lanes(real_add(spread, real_splat(0.5))), rise));
    store(g->anchor_x, shift_right(c[0].x, QG_SUBCELL_BITS));
    store(g->anchor_z, shift_right(c[0].z, QG_SUBCELL_BITS));
}

/* Clips ranges of cells to the `width` cells from `origin`. */
KERNEL void clip(cell_ranges cells, int32_t origin, int32_t width, int32_t *first, int32_t *count) {
    const lanes from = maximum(cells.first, splat(origin));
    store(first, from);
    store(count, subtract(minimum(add(cells.last, splat(1)), splat(origin + width)), from));
}

/* The first half: from the corners to the profiles, the planes and the cells of the boxes. */
KERNEL void measure_group(triangle_group *g, const qg_tile_input *input, int32_t width) {
    corners c[3];
    for (int k = 0; k < 3; k++) c[k] = (corners){load(g->x[k]), load(g->y[k]), load(g->z[k])};
    exchange(is_greater(c[0].z, c[1].z), &c[0], &c[1]);
    exchange(is_greater(c[1].z, c[2].z), &c[1], &c[2]);
    exchange(is_greater(c[0].z, c[1].z), &c[0], &c[1]);
    const lanes z[3] = {c[0].z, c[1].z, c[2].z};
    make_profiles(&g->x_by_row, z, (lanes[]){c[0].x, c[1].x, c[2].x});
    make_profiles(&g->y_by_row, z, (lanes[]){c[0].y, c[1].y, c[2].y});
    clip(cover(z[0], z[2], load(g->faces_south)), input->z, width, g->first_z, g->rows);
    /* This sort keeps corners with equal x in order of z, so the first corner does not depend on
     * which one the triangle was listed from. */
    exchange(is_greater(c[0].x, c[1].x), &c[0], &c[1]);
    exchange(is_greater(c[1].x, c[2].x), &c[1], &c[2]);
    exchange(is_greater(c[0].x, c[1].x), &c[0], &c[1]);
    make_profiles(&g->y_by_column, (lanes[]){c[0].x, c[1].x, c[2].x},
                  (lanes[]){c[0].y, c[1].y, c[2].y});
    clip(cover(c[0].x, c[2].x, load(g->faces_east)), input->x, width, g->first_x, g->columns);
    make_planes(g, c);
}

typedef struct value_ranges {
    lanes low, high;
} value_ranges;

/* Returns true if all of triangle `t` lies in the slab of one cell, as a small one often does. */
KERNEL bool is_in_one_slab(const profiles *p, uint32_t t, int32_t cell) {
    return (p->a_u[t] >= cell * QG_SUBCELLS) & (p->c_u[t] <= (cell + 1) * QG_SUBCELLS);
}

/* Returns the range of v of triangle `t` in the slabs that end where the cells from `cell` on
 * begin. `u` and `p` are profiles along the same axis. `borders` carries the ranges on the borders
 * from one call to the next; in the first call, the first lane of the result means nothing. */
KERNEL value_ranges slice(const profiles *u, const profiles *p, uint32_t t, int32_t cell,
                          value_ranges *borders) {
    const lanes border = add(splat(cell * QG_SUBCELLS), ramp(QG_SUBCELLS));
    const lanes at = minimum(maximum(border, splat(u->a_u[t])), splat(u->c_u[t]));
    const lanes past_b = subtract(at, splat(u->b_u[t]));
    const reals on_ac =
        real_multiply(to_reals(subtract(at, splat(u->a_u[t]))), real_splat(p->ac[t]));
    /* One of these two terms is 0. */
    const reals on_abc =
        real_add(real_multiply(to_reals(minimum(past_b, splat(0))), real_splat(p->ab[t])),
                 real_multiply(to_reals(maximum(past_b, splat(0))), real_splat(p->bc[t])));
    const lanes one = to_lanes(real_add(on_ac, real_splat(p->a_start[t])));
    const lanes two = to_lanes(real_add(on_abc, real_splat(p->b_start[t])));
    const value_ranges before = *borders;
    *borders = (value_ranges){subtract(minimum(one, two), splat(ROUNDING_BIAS)),
                              subtract(maximum(one, two), splat(ROUNDING_BIAS))};
    const lanes has_b = is_equal(border, splat((u->b_u[t] | (QG_SUBCELLS - 1)) + 1));
    const lanes bend = blend(has_b, splat(p->b_v[t]), borders->low);
    return (value_ranges){
        minimum(minimum(borders->low, bend), slide_up(before.low, borders->low)),
        maximum(maximum(borders->high, bend), slide_up(before.high, borders->high))};
}

KERNEL value_ranges whole_range(const profiles *p, uint32_t t) {
    return (value_ranges){splat(p->least[t]), splat(p->most[t])};
}

KERNEL void store_ranges(int32_t *low, int32_t *high, value_ranges ranges) {
    store(low, ranges.low);
    store(high, ranges.high);
}

/* The second half: fills the tables of triangle `t`. */
KERNEL void fill_tables(qg_triangle_setup *s, const triangle_group *g, uint32_t t) {
    const int32_t x = g->first_x[t], z = g->first_z[t], rows = s->rows, columns = s->columns;
    const bool is_flat = s->is_flat;
    value_ranges x_borders = {splat(0), splat(0)}, y_borders = x_borders;
    if (is_in_one_slab(&g->x_by_row, t, z)) {
        s->row_first[1] = 0;
        s->row_end[1] = columns;
        s->row_low[1] = g->y_by_row.least[t];
        s->row_high[1] = g->y_by_row.most[t];
    } else if (is_in_one_slab(&g->y_by_column, t, x)) {
        for (int32_t i = 0; i <= rows; i += LANES) {
            store_ranges(s->row_low + i, s->row_high + i,
                         slice(&g->x_by_row, &g->y_by_row, t, z + i, &y_borders));
            store_ranges(s->row_first + i, s->row_end + i, (value_ranges){splat(0), splat(1)});
        }
    } else {
        for (int32_t i = 0; i <= rows; i += LANES) {
            const value_ranges across = slice(&g->x_by_row, &g->x_by_row, t, z + i, &x_borders);
            if (!is_flat)
                store_ranges(s->row_low + i, s->row_high + i,
                             slice(&g->x_by_row, &g->y_by_row, t, z + i, &y_borders));
            const cell_ranges cells = cover(across.low, across.high, splat(g->faces_east[t]));
            store(s->row_first + i, maximum(subtract(cells.first, splat(x)), splat(0)));
            store(s->row_end + i, minimum(subtract(cells.last, splat(x - 1)), splat(columns)));
        }
    }
    if (is_flat | is_in_one_slab(&g->y_by_column, t, x)) {
        store_ranges(s->column_low + 1, s->column_high + 1, whole_range(&g->y_by_column, t));
        return;
    }
    for (int32_t i = 0; i <= columns; i += LANES)
        store_ranges(s->column_low + i, s->column_high + i,
                     slice(&g->y_by_column, &g->y_by_column, t, x + i, &y_borders));
}

/* Sets up `count` faces, which is at most LANES. */
KERNEL void set_up_group(qg_triangle_setup *setups, uint32_t count, const qg_tile_input *input,
                         const qg_bake_config *config) {
    triangle_group g;
    uint32_t has_area = 0;
    /* Any lanes that are left over repeat the first face. */
    for (uint32_t t = 0; t < LANES; t++) {
        qg_triangle_setup *s = &setups[t < count ? t : 0];
        const qg_face *face = s->face;
        for (int k = 0; k < 3; k++) {
            g.x[k][t] = face->v[k].x;
            g.y[k][t] = face->v[k].y;
            g.z[k][t] = face->v[k].z;
        }
        const qg_normal n = qg_face_normal(face);
        choose_floor(&s->plane, face, n, input->surfaces[face->surface].rules, config);
        has_area |= (uint32_t)((n.x | n.y | n.z) != 0) << t;
        g.faces_east[t] = -(n.x > 0);
        g.faces_south[t] = -(n.z > 0);
        g.floor_mask[t] = s->plane.floor_mask;
    }
    measure_group(&g, input, config->width);
    for (uint32_t t = 0; t < count; t++) {
        qg_triangle_setup *s = &setups[t];
        s->rows = (has_area >> t & (g.columns[t] > 0)) ? g.rows[t] : 0;
        if (s->rows <= 0) continue;
        s->columns = g.columns[t];
        s->x = g.first_x[t] - input->x;
        s->z = g.first_z[t] - input->z;
        s->is_flat = g.y_by_row.least[t] == g.y_by_row.most[t];
        qg_raster_plane *plane = &s->plane;
        plane->base = g.y_by_row.least[t];
        plane->spread = g.spread[t];
        plane->shift = g.shift[t];
        plane->per_x = (uint32_t)g.per_x[t];
        plane->per_z = (uint32_t)g.per_z[t];
        plane->start = (uint32_t)g.start[t] +
                       (uint32_t)(g.first_x[t] - g.anchor_x[t]) * plane->per_x +
                       (uint32_t)(g.first_z[t] - g.anchor_z[t]) * plane->per_z;
        fill_tables(s, &g, t);
    }
}

/* Prepares each face of a batch for drawing on the tile's grid. */
KERNEL void set_up(qg_triangle_batch *batch, const qg_tile_input *input,
                   const qg_bake_config *config) {
    for (uint32_t done = 0; done < batch->count; done += LANES)
        set_up_group(batch->setups + done, (uint32_t)qg_min((int32_t)(batch->count - done), LANES),
                     input, config);
}

/* Snaps `count` vertices, which must be in the world, to fixed point. The compiler vectorizes this
 * loop with the kernels' instruction set. */
KERNEL void snap(const float *restrict xyz, size_t count, qg_scale scale, qg_fixed *restrict out) {
    for (size_t i = 0; i < count; i++, xyz += 3)
        out[i] = qg_point_to_fixed(scale,
                                   qg_point_from_metres(scale, (qg_vec3){xyz[0], xyz[1], xyz[2]}));
}
