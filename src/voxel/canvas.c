#include "voxel/canvas.h"

void qg_draw_plain(qg_canvas *canvas, const qg_stencil *s) {
    for (int32_t z = 0; z < s->rows; z++) {
        const int32_t row = (s->z + z) * canvas->width + s->x;
        for (int32_t x = s->row_first[z]; x <= s->row_last[z]; x++) {
            const int32_t plane =
                (int32_t)(s->start + (uint32_t)x * s->per_x + (uint32_t)z * s->per_z);
            qg_spill piece = {.column = (uint32_t)(row + x), .floor = QG_NO_FLOOR};
            piece.low = qg_max(qg_max(s->column_low[x], s->row_low[z]),
                               s->base + ((plane - s->spread) >> s->shift));
            piece.high = qg_min(qg_min(s->column_high[x], s->row_high[z]),
                                s->base + ((plane + s->spread) >> s->shift));
            piece.low = qg_min(piece.low, piece.high);
            if (s->is_floor) {
                const int32_t ground =
                    qg_min(s->base + (plane >> s->shift), piece.high + s->floor_cap);
                piece.floor = ground * (1 << QG_SURFACE_BITS) + s->floor_add;
            }
            qg_canvas_add(canvas, piece);
        }
    }
}

#ifdef QG_HAVE_AVX2
#include <immintrin.h>

typedef struct pieces { /* eight of them */
    __m256i low, high, floor;
} pieces;

QG_TARGET_AVX2 static inline __m256i load(const int32_t *from) {
    return _mm256_loadu_si256((const void *)from);
}

QG_TARGET_AVX2 static inline void store(int32_t *to, __m256i value) {
    _mm256_storeu_si256((void *)to, value);
}

QG_TARGET_AVX2 static inline pieces choose(__m256i mask, pieces yes, pieces no) {
    return (pieces){_mm256_blendv_epi8(no.low, yes.low, mask),
                    _mm256_blendv_epi8(no.high, yes.high, mask),
                    _mm256_blendv_epi8(no.floor, yes.floor, mask)};
}

QG_TARGET_AVX2 static inline void spill(qg_canvas *canvas, int32_t column, uint32_t lanes,
                                        pieces p) {
    int32_t low[QG_LANES], high[QG_LANES], floor[QG_LANES];
    store(low, p.low);
    store(high, p.high);
    store(floor, p.floor);
    qg_spill *out = canvas->spills.items + canvas->spills.count;
    for (; lanes; lanes &= lanes - 1) {
        const uint32_t i = qg_lowest_bit(lanes);
        *out++ = (qg_spill){(uint32_t)column + i, low[i], high[i], floor[i]};
    }
    canvas->spills.count = (uint32_t)(out - canvas->spills.items);
}

/* qg_canvas_add() for the eight columns from `column` on, where `covered` is set. */
QG_TARGET_AVX2 static inline void add(qg_canvas *canvas, int32_t column, __m256i covered,
                                      pieces p) {
    const pieces top = {load(canvas->low + column), load(canvas->high + column),
                        load(canvas->floor + column)};
    const __m256i near = _mm256_set1_epi32(canvas->gap - 1);
    const __m256i below = _mm256_cmpgt_epi32(_mm256_sub_epi32(top.low, p.high), near);
    const __m256i above = _mm256_cmpgt_epi32(_mm256_sub_epi32(p.low, top.high), near);
    const __m256i apart =
        _mm256_and_si256(covered, _mm256_xor_si256(below, above)); /* both: empty */
    pieces result = {_mm256_min_epi32(p.low, top.low), _mm256_max_epi32(p.high, top.high),
                     _mm256_max_epi32(p.floor, top.floor)};
    const uint32_t lanes = (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(apart));
    if (lanes) {
        spill(canvas, column, lanes, choose(above, top, p));
        result = choose(apart, choose(above, p, top), result);
    }
    result = choose(covered, result, top);
    store(canvas->low + column, result.low);
    store(canvas->high + column, result.high);
    store(canvas->floor + column, result.floor);
}

QG_TARGET_AVX2 void qg_draw_avx2(qg_canvas *canvas, const qg_stencil *s) {
    const __m256i lane = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    const __m256i across = _mm256_mullo_epi32(lane, _mm256_set1_epi32((int32_t)s->per_x));
    const __m256i base = _mm256_set1_epi32(s->base), spread = _mm256_set1_epi32(s->spread);
    const __m256i shift = _mm256_set1_epi32(s->shift), cap = _mm256_set1_epi32(s->floor_cap);
    const __m256i keep = _mm256_set1_epi32(s->is_floor ? -1 : 0);
    const __m256i floor_add = _mm256_set1_epi32(s->is_floor ? s->floor_add : QG_NO_FLOOR);
    for (int32_t z = 0; z < s->rows; z++) {
        const int32_t row = (s->z + z) * canvas->width + s->x, last = s->row_last[z];
        const __m256i row_low = _mm256_set1_epi32(s->row_low[z]);
        const __m256i row_high = _mm256_set1_epi32(s->row_high[z]);
        for (int32_t x = s->row_first[z]; x <= last; x += QG_LANES) {
            const uint32_t start = s->start + (uint32_t)x * s->per_x + (uint32_t)z * s->per_z;
            const __m256i plane = _mm256_add_epi32(_mm256_set1_epi32((int32_t)start), across);
            const __m256i under = _mm256_srav_epi32(_mm256_sub_epi32(plane, spread), shift);
            const __m256i over = _mm256_srav_epi32(_mm256_add_epi32(plane, spread), shift);
            const __m256i centre = _mm256_add_epi32(base, _mm256_srav_epi32(plane, shift));
            pieces p;
            p.low = _mm256_max_epi32(_mm256_max_epi32(load(s->column_low + x), row_low),
                                     _mm256_add_epi32(base, under));
            p.high = _mm256_min_epi32(_mm256_min_epi32(load(s->column_high + x), row_high),
                                      _mm256_add_epi32(base, over));
            p.low = _mm256_min_epi32(p.low, p.high);
            p.floor = _mm256_min_epi32(centre, _mm256_add_epi32(p.high, cap));
            p.floor = _mm256_and_si256(_mm256_slli_epi32(p.floor, QG_SURFACE_BITS), keep);
            p.floor = _mm256_add_epi32(p.floor, floor_add);
            add(canvas, row + x, _mm256_cmpgt_epi32(_mm256_set1_epi32(last - x + 1), lane), p);
        }
    }
}
#endif
