/* kernels_coverage.inc: the SIMD kernel (base/simd/simd.h) that rasterizes faces into the masked
 * fragments of coverage.h. A face's heights in a column come from the same set-up as its spans did.
 * Its mask comes from its edge functions (Pineda 1988), with one fine cell in each lane. */

enum { CELL_VECTORS = QG_FINE * QG_FINE / LANES };

/* An edge function is positive for the fine cells that reach inside the edge. For the first fine
 * cell of the set-up's column (x, z) it is start + QG_FINE * (x * per_x + z * per_z). */
typedef struct edge_function {
    int64_t start, per_x, per_z;
    reals shortfall[CELL_VECTORS]; /* by how much it is less for each of the other fine cells */
} edge_function;

/* What gives a face's masks. Its box is in fine cells from the set-up's first cell. */
typedef struct face_outline {
    edge_function edges[3];
    int32_t first_x, end_x, first_z, end_z;
} face_outline;

KERNEL void make_edge_function(edge_function *edge, qg_fixed a, qg_fixed b, qg_fixed origin) {
    edge->per_x = (int64_t)(b.z - a.z) * QG_FINE_SUBCELLS;
    edge->per_z = (int64_t)(a.x - b.x) * QG_FINE_SUBCELLS;
    /* It is evaluated at the corner of a fine cell that lies farthest inside. An edge along an axis
     * is a side of the bounding box, which is applied anyway, so it lets everything pass. */
    const qg_fixed inmost = {origin.x + (edge->per_x > 0) * QG_FINE_SUBCELLS, 0,
                             origin.z + (edge->per_z > 0) * QG_FINE_SUBCELLS};
    const bool is_on_axis = (a.x == b.x) | (a.z == b.z);
    edge->start = qg_fixed_signed_area2(a, b, inmost) + is_on_axis * (INT64_C(1) << 60);
    for (int i = 0; i < CELL_VECTORS; i++) {
        const lanes fine = add(splat(i * LANES), ramp(1));
        const reals x = to_reals(bit_and(fine, splat(QG_FINE - 1)));
        const reals z = to_reals(shift_right(fine, QG_FINE_BITS));
        edge->shortfall[i] = real_add(real_multiply(x, real_splat((double)-edge->per_x)),
                                      real_multiply(z, real_splat((double)-edge->per_z)));
    }
}

KERNEL void make_face_outline(face_outline *outline, const qg_face *face, qg_fixed origin) {
    const qg_normal n = qg_face_normal(face);
    const qg_fixed v[3] = {face->v[0], face->v[1 + (n.y < 0)], face->v[2 - (n.y < 0)]};
    for (int k = 0, before = 2; k < 3; before = k++)
        make_edge_function(&outline->edges[k], v[before], v[k], origin);
    qg_fixed low, high;
    qg_face_box(face, &low, &high);
    /* As in a span, an upright face on a border between fine cells goes to the one behind it. */
    const int32_t thin_x = low.x == high.x, thin_z = low.z == high.z;
    const int shift = QG_SUBCELL_BITS - QG_FINE_BITS;
    outline->first_x = (low.x - origin.x - (thin_x & (n.x > 0))) >> shift;
    outline->first_z = (low.z - origin.z - (thin_z & (n.z > 0))) >> shift;
    outline->end_x = ((high.x - origin.x - 1 + (thin_x & (n.x <= 0))) >> shift) + 1;
    outline->end_z = ((high.z - origin.z - 1 + (thin_z & (n.z <= 0))) >> shift) + 1;
}

/* Returns the bits of the fine cells from `first` up to `end` along one axis of a cell, where each
 * takes `step` bits. */
KERNEL uint32_t fine_bits(int32_t first, int32_t end, int step) {
    return (1U << step * qg_min(end, QG_FINE)) - (1U << step * qg_max(first, 0));
}

/* Returns the fine cells that a face enters in the set-up's column (x, z), which it covers. */
KERNEL uint32_t mask_in(const face_outline *outline, int32_t x, int32_t z) {
    x *= QG_FINE;
    z *= QG_FINE;
    uint32_t mask = fine_bits(outline->first_x - x, outline->end_x - x, 1) * qg_fine_side(QG_WEST) &
                    fine_bits(outline->first_z - z, outline->end_z - z, QG_FINE);
    for (int k = 0; k < 3; k++) {
        const edge_function *edge = &outline->edges[k];
        const reals value = real_splat((double)(edge->start + x * edge->per_x + z * edge->per_z));
        uint32_t inside = 0;
        for (int i = 0; i < CELL_VECTORS; i++)
            inside |= real_greater_bits(value, edge->shortfall[i]) << i * LANES;
        mask &= inside;
    }
    return mask;
}

/* Lists the wanted columns that a face covers, as z << 16 | x from the set-up's first cell. */
KERNEL uint32_t list_covered(const qg_coverage_pass *pass, const qg_triangle_setup *s) {
    const size_t words = (size_t)pass->coverage->words;
    const uint64_t *row = pass->is_drawn + (size_t)s->z * words;
    uint32_t *next = pass->covered;
    for (int32_t z = 0; z < s->rows; z++, row += words)
        for (int32_t x = s->row_first[z + 1], end = s->row_end[z + 1]; x < end; x += 63) {
            /* Take up to 63 bits, which may lie in two words. */
            const uint32_t at = (uint32_t)(s->x + x);
            uint64_t bits = row[at / 64] >> at % 64 | row[at / 64 + 1] << 1 << (63 - at % 64);
            for (bits &= (UINT64_C(1) << qg_min(end - x, 63)) - 1; bits; bits &= bits - 1)
                *next++ = (uint32_t)(z << 16 | x) + qg_lowest_bit(bits);
        }
    return (uint32_t)(next - pass->covered);
}

/* Adds one face's fragments. Returns false if memory runs out. */
KERNEL bool cover_with_face(const qg_coverage_pass *pass, const qg_triangle_setup *s) {
    qg_coverage *c = pass->coverage;
    const uint32_t covered = list_covered(pass, s);
    if (covered == 0) return true;
    if (!QG_RESERVE(c->arena, &c->fragments, covered)) return false;
    /* Keep the fragments that are at the wanted heights. For now, `next` has their places. */
    const int32_t width = c->width, origin = s->z * width + s->x;
    qg_masked_fragment *first = c->fragments.items + c->fragments.count, *end = first;
    for (uint32_t i = 0; i < covered; i++) {
        const int32_t x = pass->covered[i] & 0xffff, z = (int32_t)(pass->covered[i] >> 16);
        int32_t low, high;
        qg_triangle_heights(s, x, z, &low, &high);
        *end = (qg_masked_fragment){low, high, pass->covered[i], 0, s->plane.floor_mask != 0};
        const qg_covered_column *column = qg_coverage_column(c, (uint32_t)(origin + z * width + x));
        end += (high >= column->low) & (low <= column->high);
    }
    if (end == first) return true;
    face_outline outline;
    make_face_outline(&outline, s->face,
                      (qg_fixed){(pass->input->x + s->x) * QG_SUBCELLS, 0,
                                 (pass->input->z + s->z) * QG_SUBCELLS});
    uint32_t count = c->fragments.count;
    for (qg_masked_fragment *fragment = first; fragment < end; fragment++, count++) {
        const int32_t x = fragment->next & 0xffff, z = (int32_t)(fragment->next >> 16);
        qg_covered_column *column = qg_coverage_column(c, (uint32_t)(origin + z * width + x));
        fragment->mask = (uint16_t)mask_in(&outline, x, z);
        fragment->next = column->first;
        if (fragment->mask) column->first = count;
    }
    c->fragments.count = count;
    return true;
}

/* Adds the fragments of a batch that has been set up. Returns false if memory runs out. */
KERNEL bool draw_coverage(const qg_coverage_pass *pass, const qg_triangle_batch *batch) {
    for (uint32_t t = 0; t < batch->count; t++)
        if (batch->setups[t].rows > 0 && !cover_with_face(pass, &batch->setups[t])) return false;
    return true;
}
