/* coverage.c: rasterizes faces into fragments, in the wanted columns only. A face's heights in a
 * column come from the same set-up as its spans did, and its mask from its edge functions (Pineda
 * 1988), each evaluated at the corner of a fine cell that lies farthest inside the edge. */
#include "baker/voxel/coverage.h"

#include "baker/voxel/raster_buffer.h"

qg_coverage qg_coverage_make(const qg_bake_config *config, qg_arena *arena) {
    qg_coverage c = {.arena = arena, .width = config->width, .words = (config->width + 63) / 64};
    c.is_wanted = QG_ZEROS(arena, uint64_t, (size_t)c.words * (size_t)c.width);
    c.columns = QG_NEW(arena, qg_covered_column, qg_count_columns(c.width));
    return c;
}

void qg_coverage_want(qg_coverage *c, int32_t x, int32_t z, int32_t low, int32_t high) {
    const uint32_t column = (uint32_t)(z * c->width + x);
    qg_covered_column *entry = &c->columns[column];
    if (qg_coverage_is_wanted(c, x, z)) {
        *entry = (qg_covered_column){qg_min(entry->low, low), qg_max(entry->high, high), QG_NONE};
    } else if (QG_APPEND(c->arena, &c->wanted, column)) {
        c->is_wanted[z * c->words + x / 64] |= UINT64_C(1) << x % 64;
        *entry = (qg_covered_column){low, high, QG_NONE};
    }
}

void qg_coverage_add(qg_coverage *c, uint32_t column, qg_masked_fragment fragment) {
    fragment.next = c->columns[column].first;
    if (fragment.mask && QG_APPEND(c->arena, &c->fragments, fragment))
        c->columns[column].first = c->fragments.count - 1;
}

void qg_coverage_add_spans(qg_coverage *c, uint32_t column, const qg_spans *spans) {
    for (uint32_t s = spans->first[column]; s < spans->first[column + 1]; s++)
        qg_coverage_add(c, column,
                        (qg_masked_fragment){spans->low[s], spans->high[s], QG_NONE, QG_WHOLE_CELL,
                                             spans->floor[s] != QG_NO_FLOOR});
}

bool qg_is_uneven(const qg_spans *spans, int32_t x, int32_t z, const qg_bake_config *config) {
    const int32_t width = spans->width;
    if (x == 0 || z == 0 || x == width - 1 || z == width - 1) return false;
    const int32_t limit = qg_even_limit(config);
    const uint32_t *own = spans->first + (z * width + x), count = own[1] - own[0];
    for (int32_t k = -1; k <= 1 && count > 0; k++)
        for (int32_t i = -1; i <= 1; i++) {
            const uint32_t *other = own + (k * width + i);
            if (other[1] - other[0] != count) return true;
            for (uint32_t a = own[0], b = other[0]; a < own[1]; a++, b++)
                if (qg_abs(spans->high[a] - spans->high[b]) > limit ||
                    qg_abs(spans->low[a] - spans->low[b]) > limit)
                    return true;
        }
    return false;
}

uint32_t qg_outline_mask(const qg_fixed *corners, uint32_t count, int32_t x, int32_t z,
                         uint32_t columns, uint32_t rows) {
    uint32_t mask = 0;
    for (int k = 0; k < QG_FINE; k++) mask |= (rows >> k & 1) * columns << QG_FINE * k;
    for (uint32_t k = 0, before = count - 1; k < count && mask; before = k++) {
        const qg_fixed a = corners[before], b = corners[k];
        /* An edge along an axis is a side of the bounding box, which has been applied. */
        if (a.x == b.x || a.z == b.z) continue;
        const int64_t per_x = (int64_t)(b.z - a.z) * QG_FINE_SUBCELLS,
                      per_z = (int64_t)(a.x - b.x) * QG_FINE_SUBCELLS;
        const qg_fixed inmost = {x * QG_SUBCELLS + (per_x > 0 ? QG_FINE_SUBCELLS : 0), 0,
                                 z * QG_SUBCELLS + (per_z > 0 ? QG_FINE_SUBCELLS : 0)};
        int64_t row = qg_fixed_signed_area2(a, b, inmost);
        /* Most edges have the whole cell on their inner side. */
        if (row + (QG_FINE - 1) * ((per_x < 0 ? per_x : 0) + (per_z < 0 ? per_z : 0)) > 0) continue;
        uint32_t inside = 0;
        for (int shift = 0; shift < QG_FINE * QG_FINE; shift += QG_FINE, row += per_z)
            inside |= (uint32_t)((row > 0) | (row + per_x > 0) << 1 | (row + 2 * per_x > 0) << 2 |
                                 (row + 3 * per_x > 0) << 3)
                      << shift;
        mask &= inside;
    }
    return mask;
}

typedef struct face_drawer {
    qg_coverage *coverage;
    const qg_tile_input *input;
    const qg_bake_config *config;
    uint64_t *is_drawn; /* like `is_wanted`, for the uneven columns among those */
    qg_triangle_setup *setup;
    qg_index_list columns; /* those that the present face may enter, as z << 16 | x */
} face_drawer;

/* Lists the columns of `within` that are to be drawn and that a face's box meets, and returns the
 * rectangle around them. */
static qg_bounds list_columns(face_drawer *d, qg_fixed low, qg_fixed high, qg_bounds within) {
    const qg_coverage *c = d->coverage;
    /* A face on a border between cells may go to either. */
    const qg_bounds box = {qg_max(((low.x - 1) >> QG_SUBCELL_BITS) - d->input->x, within.low_x),
                           qg_max(((low.z - 1) >> QG_SUBCELL_BITS) - d->input->z, within.low_z),
                           qg_min((high.x >> QG_SUBCELL_BITS) - d->input->x, within.high_x),
                           qg_min((high.z >> QG_SUBCELL_BITS) - d->input->z, within.high_z)};
    qg_bounds found = QG_NO_BOUNDS;
    d->columns.count = 0;
    for (int32_t from = box.low_x; from <= box.high_x; from = (from | 63) + 1) {
        const uint64_t range =
            UINT64_MAX << from % 64 & UINT64_MAX >> (63 - qg_min(box.high_x, from | 63) % 64);
        for (int32_t z = box.low_z; z <= box.high_z; z++)
            for (uint64_t bits = d->is_drawn[z * c->words + from / 64] & range; bits;
                 bits &= bits - 1) {
                const int32_t x = from / 64 * 64 + (int32_t)qg_lowest_bit(bits);
                const qg_covered_column *column = &c->columns[z * c->width + x];
                if (high.y < column->low || low.y > column->high) continue;
                (void)QG_APPEND(c->arena, &d->columns, (uint32_t)(z << 16 | x));
                found = qg_bounds_join(found, qg_bounds_around(x, z, 0));
            }
    }
    return found;
}

static void draw_face(face_drawer *d, const qg_face *face, qg_bounds within) {
    qg_fixed low, high;
    qg_face_box(face, &low, &high);
    const qg_bounds box = list_columns(d, low, high, within);
    if (d->columns.count == 0 ||
        !qg_triangle_set_up_within(d->setup, face, d->input, d->config, box))
        return;
    const qg_normal n = qg_face_normal(face);
    const qg_fixed outline[3] = {face->v[0], face->v[n.y < 0 ? 2 : 1], face->v[n.y < 0 ? 1 : 2]};
    /* As in a span, an upright face on a border between fine cells goes to the one behind it. */
    if (low.x == high.x) *(n.x > 0 ? &low.x : &high.x) += n.x > 0 ? -1 : 1;
    if (low.z == high.z) *(n.z > 0 ? &low.z : &high.z) += n.z > 0 ? -1 : 1;
    for (uint32_t i = 0; i < d->columns.count; i++) {
        const int32_t x = d->columns.items[i] & 0xffff, z = (int32_t)(d->columns.items[i] >> 16);
        qg_masked_fragment fragment = {.is_floor = d->setup->plane.floor_mask != 0};
        const uint32_t column = (uint32_t)(z * d->coverage->width + x);
        const qg_covered_column *wanted = &d->coverage->columns[column];
        if (!qg_triangle_heights(d->setup, x, z, &fragment.low, &fragment.high) ||
            fragment.high < wanted->low || fragment.low > wanted->high)
            continue;
        const int32_t world_x = d->input->x + x, world_z = d->input->z + z;
        fragment.mask = (uint16_t)qg_outline_mask(outline, 3, world_x, world_z,
                                                  qg_fine_range(low.x, high.x, world_x),
                                                  qg_fine_range(low.z, high.z, world_z));
        qg_coverage_add(d->coverage, column, fragment);
    }
}

/* Heightmaps and voxels list their faces on request, so they are asked a column at a time. */
static void draw_unlisted_faces(face_drawer *d, const qg_index_list *uneven) {
    qg_coverage *c = d->coverage;
    qg_face_list faces = {0};
    for (uint32_t i = 0; i < uneven->count; i++, faces.count = 0) {
        const int32_t x = (int32_t)uneven->items[i] % c->width,
                      z = (int32_t)uneven->items[i] / c->width;
        const qg_covered_column *column = &c->columns[uneven->items[i]];
        const qg_fixed low = {(d->input->x + x) * QG_SUBCELLS, column->low,
                              (d->input->z + z) * QG_SUBCELLS};
        const qg_fixed high = {low.x + QG_SUBCELLS, column->high, low.z + QG_SUBCELLS};
        if (!d->input->more_faces(d->input->source, low, high, &faces, c->arena)) return;
        for (uint32_t f = 0; f < faces.count; f++)
            draw_face(d, &faces.items[f], qg_bounds_around(x, z, 0));
    }
}

static void draw_faces(qg_coverage *c, const qg_tile_input *input, const qg_spans *spans,
                       const qg_bake_config *config) {
    face_drawer d = {.coverage = c, .input = input, .config = config};
    d.is_drawn = QG_ZEROS(c->arena, uint64_t, (size_t)c->words * (size_t)c->width);
    d.setup = QG_ZEROS(c->arena, qg_triangle_setup, 1);
    qg_index_list uneven = {0};
    if (!QG_RESERVE(c->arena, &uneven, c->wanted.count) || c->arena->failed) return;
    qg_bounds all = QG_NO_BOUNDS;
    for (uint32_t i = 0; i < c->wanted.count; i++) {
        const uint32_t column = c->wanted.items[i];
        const int32_t x = (int32_t)column % c->width, z = (int32_t)column / c->width;
        if (qg_is_uneven(spans, x, z, config)) {
            d.is_drawn[z * c->words + x / 64] |= UINT64_C(1) << x % 64;
            uneven.items[uneven.count++] = column;
            all = qg_bounds_join(all, qg_bounds_around(x, z, 0));
        } else {
            qg_coverage_add_spans(c, column, spans);
        }
    }
    if (uneven.count == 0) return;
    for (uint32_t f = 0; f < input->face_count; f++) draw_face(&d, &input->faces[f], all);
    if (input->more_faces) draw_unlisted_faces(&d, &uneven);
}

bool qg_coverage_fill(qg_coverage *c, const qg_tile_input *input, const qg_spans *spans,
                      const qg_bake_config *config) {
    if (c->arena->failed) return false;
    if (!input->is_rasterized) draw_faces(c, input, spans, config);
    if (input->more_fragments && !c->arena->failed) input->more_fragments(input, c);
    return !c->arena->failed;
}
