/* coverage.c: keeps track of the wanted columns, and finds the faces that may enter them. Those are
 * rasterized into fragments by kernels_coverage.inc. */
#include "baker/voxel/coverage.h"

#include "baker/voxel/face_index.h"
#include "baker/voxel/raster_buffer.h"

#include <string.h>

qg_coverage qg_coverage_make(const qg_bake_config *config, qg_arena *arena) {
    qg_coverage c = {.arena = arena, .width = config->width, .words = (config->width + 63) / 64};
    c.is_wanted = QG_ZEROS(arena, uint64_t, (size_t)c.words * (size_t)c.width);
    c.blocks =
        QG_ZEROS(arena, qg_covered_column *, qg_count_columns(c.width) / QG_COVERAGE_BLOCK + 1);
    return c;
}

void qg_coverage_want(qg_coverage *c, int32_t x, int32_t z, int32_t low, int32_t high) {
    const uint32_t column = (uint32_t)(z * c->width + x);
    qg_covered_column **block = &c->blocks[column / QG_COVERAGE_BLOCK];
    if (!*block) *block = QG_NEW(c->arena, qg_covered_column, QG_COVERAGE_BLOCK);
    if (!*block) return;
    qg_covered_column *entry = qg_coverage_column(c, column);
    if (qg_coverage_is_wanted(c, x, z)) {
        *entry = (qg_covered_column){qg_min(entry->low, low), qg_max(entry->high, high), QG_NONE};
    } else if (QG_APPEND(c->arena, &c->wanted, column)) {
        c->is_wanted[z * c->words + x / 64] |= UINT64_C(1) << x % 64;
        *entry = (qg_covered_column){low, high, QG_NONE};
    }
}

void qg_coverage_add(qg_coverage *c, uint32_t column, qg_masked_fragment fragment) {
    qg_covered_column *entry = qg_coverage_column(c, column);
    fragment.next = entry->first;
    if (fragment.mask && QG_APPEND(c->arena, &c->fragments, fragment))
        entry->first = c->fragments.count - 1;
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
    qg_coverage_pass pass;
    const qg_bake_config *config;
    qg_triangle_batch *batch;
    qg_index_list uneven; /* the wanted columns that are to be drawn in, as z << 16 | x */
} face_drawer;

/* Draws the faces that are waiting in the batch. */
static void flush_faces(face_drawer *d) {
    d->config->kernels.set_up(d->batch, d->pass.input, d->config);
    (void)d->config->kernels.draw_coverage(&d->pass, d->batch);
    d->batch->count = 0;
}

static void draw_face(face_drawer *d, const qg_face *face) {
    d->batch->setups[d->batch->count++].face = face;
    if (d->batch->count == QG_MAX_LANES) flush_faces(d);
}

static void toggle_drawn(const face_drawer *d, uint32_t place) {
    const uint32_t x = place & 0xffff, z = place >> 16;
    d->pass.is_drawn[z * (uint32_t)d->pass.coverage->words + x / 64] ^= UINT64_C(1) << x % 64;
}

/* Gives the box in which a column's fragments are wanted. */
static void wanted_box(const face_drawer *d, uint32_t place, qg_fixed *low, qg_fixed *high) {
    const int32_t x = place & 0xffff, z = (int32_t)(place >> 16);
    const qg_covered_column *column =
        qg_coverage_column(d->pass.coverage, (uint32_t)(z * d->config->width + x));
    *low = (qg_fixed){(d->pass.input->x + x) * QG_SUBCELLS, column->low,
                      (d->pass.input->z + z) * QG_SUBCELLS};
    *high = (qg_fixed){low->x + QG_SUBCELLS, column->high, low->z + QG_SUBCELLS};
}

/* Removes the lowest run of ones from `*bits`, and returns it. */
static uint32_t take_run(uint32_t *bits) {
    const uint32_t run = *bits & ~(*bits + (*bits & (0U - *bits)));
    *bits ^= run;
    return run;
}

/* Sets in `faces` the bit of each face that comes near a column that is to be drawn in. To make few
 * queries, it gathers the columns by the bands of the face index, and takes runs of bands. */
static void find_faces(const face_drawer *d, uint64_t *restrict faces, uint64_t *room) {
    const qg_face_index *index = d->pass.input->face_index;
    uint32_t x_bands[QG_FACE_BANDS] = {0};                  /* by band of z */
    uint32_t y_bands[QG_FACE_BANDS][QG_FACE_BANDS] = {{0}}; /* by band of z, and then of x */
    for (uint32_t i = 0; i < d->uneven.count; i++) {
        qg_fixed low, high;
        wanted_box(d, d->uneven.items[i], &low, &high);
        const uint32_t north = qg_face_band(&index->z, low.z),
                       south = qg_face_band(&index->z, high.z);
        const uint32_t across = qg_face_bands(&index->x, low.x, high.x),
                       heights = qg_face_bands(&index->y, low.y, high.y);
        /* A band is wider than a cell, so a column is in at most two. */
        x_bands[north] |= across;
        x_bands[south] |= across;
        y_bands[north][qg_lowest_bit(across)] |= heights;
        y_bands[south][qg_lowest_bit(across)] |= heights;
    }
    for (uint32_t z = 0; z < QG_FACE_BANDS; z++)
        while (x_bands[z]) {
            qg_band_box box = {take_run(&x_bands[z]), 0, 1U << z};
            for (uint32_t bits = box.x; bits; bits &= bits - 1)
                box.y |= y_bands[z][qg_lowest_bit(bits)];
            const uint64_t *found = qg_faces_in_bands(index, box, room);
            for (size_t word = 0, words = index->words; word < words; word++)
                faces[word] |= found[word];
        }
}

static void draw_listed_faces(face_drawer *d) {
    const qg_tile_input *input = d->pass.input;
    const size_t words = input->face_index->words;
    uint64_t *faces = QG_ZEROS(d->pass.coverage->arena, uint64_t, (1 + QG_FACE_QUERY_SETS) * words);
    if (!faces) return;
    find_faces(d, faces, faces + words);
    for (uint32_t i = 0; i < d->uneven.count; i++) toggle_drawn(d, d->uneven.items[i]);
    for (uint32_t word = 0; word < input->face_index->words; word++)
        for (uint64_t bits = faces[word]; bits; bits &= bits - 1)
            draw_face(d, &input->faces[64 * word + qg_lowest_bit(bits)]);
    flush_faces(d);
}

/* Heightmaps and voxels list their faces on request, so they are asked a column at a time. */
static void draw_unlisted_faces(face_drawer *d) {
    const qg_tile_input *input = d->pass.input;
    const qg_coverage *c = d->pass.coverage;
    memset(d->pass.is_drawn, 0, (size_t)c->words * (size_t)c->width * sizeof *d->pass.is_drawn);
    qg_face_list faces = {0};
    for (uint32_t i = 0; i < d->uneven.count; i++, faces.count = 0) {
        qg_fixed low, high;
        wanted_box(d, d->uneven.items[i], &low, &high);
        if (!input->more_faces(input->source, low, high, &faces, c->arena)) return;
        toggle_drawn(d, d->uneven.items[i]);
        for (uint32_t f = 0; f < faces.count; f++) draw_face(d, &faces.items[f]);
        flush_faces(d);
        toggle_drawn(d, d->uneven.items[i]);
    }
}

static void draw_faces(qg_coverage *c, const qg_tile_input *input, const qg_spans *spans,
                       const qg_bake_config *config) {
    face_drawer d = {.pass = {.coverage = c, .input = input}, .config = config};
    if (!QG_RESERVE(c->arena, &d.uneven, c->wanted.count)) return;
    for (uint32_t i = 0; i < c->wanted.count; i++) {
        const uint32_t column = c->wanted.items[i];
        const int32_t x = (int32_t)column % c->width, z = (int32_t)column / c->width;
        if (qg_is_uneven(spans, x, z, config))
            d.uneven.items[d.uneven.count++] = (uint32_t)(z << 16 | x);
        else
            qg_coverage_add_spans(c, column, spans);
    }
    if (d.uneven.count == 0) return;
    d.pass.is_drawn = QG_ZEROS(c->arena, uint64_t, (size_t)c->words * (size_t)c->width + 1);
    d.pass.covered = QG_NEW(c->arena, uint32_t, d.uneven.count);
    d.batch = QG_NEW(c->arena, qg_triangle_batch, 1);
    if (c->arena->failed) return;
    d.batch->count = 0;
    if (input->face_count > 0) draw_listed_faces(&d);
    if (input->more_faces) draw_unlisted_faces(&d);
}

bool qg_coverage_fill(qg_coverage *c, const qg_tile_input *input, const qg_spans *spans,
                      const qg_bake_config *config) {
    if (c->arena->failed) return false;
    if (!input->is_rasterized) draw_faces(c, input, spans, config);
    if (input->more_fragments && !c->arena->failed) input->more_fragments(input, c);
    return !c->arena->failed;
}
