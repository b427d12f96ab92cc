/* face_index.c: builds and searches the index of face_index.h. Each face is marked in its first and
 * its last band, and a running OR along each axis then spreads the marks. */
#include "baker/voxel/face_index.h"

static qg_face_axis make_axis(int32_t first, int32_t last, uint32_t words, qg_arena *arena) {
    const uint32_t steps = (uint32_t)(last - first) + 1;
    return (qg_face_axis){first, last - first, ((uint32_t)QG_FACE_BANDS << 24) / steps,
                          QG_NEW(arena, uint64_t, (size_t)QG_FACE_BANDS * words),
                          QG_NEW(arena, uint64_t, (size_t)QG_FACE_BANDS * words)};
}

/* By band of one axis, those of a word's faces that begin there, and those that end there. */
typedef struct band_marks {
    uint64_t begin[QG_FACE_BANDS], end[QG_FACE_BANDS];
} band_marks;

static inline void mark_face(band_marks *marks, const qg_face_axis *axis, int32_t low, int32_t high,
                             uint64_t bit) {
    marks->begin[qg_face_band(axis, low)] |= bit;
    marks->end[qg_face_band(axis, high)] |= bit;
}

/* Spreads the beginnings to all later bands, and the ends to all earlier ones. */
static void spread_marks(const band_marks *marks, const qg_face_axis *axis, size_t words,
                         size_t word) {
    uint64_t so_far = 0, from_here = 0;
    for (size_t up = 0, down = QG_FACE_BANDS - 1; up < QG_FACE_BANDS; up++, down--) {
        axis->begun[up * words + word] = so_far |= marks->begin[up];
        axis->not_ended[down * words + word] = from_here |= marks->end[down];
    }
}

/* Fills one word of every set from its `count` faces. */
static void fill_word(const qg_face_index *index, size_t word, const qg_face *faces,
                      int32_t count) {
    band_marks x = {0}, y = {0}, z = {0};
    uint64_t bit = 1;
    for (int32_t i = 0; i < count; i++, bit *= 2) {
        qg_fixed low, high;
        qg_face_box(&faces[i], &low, &high);
        mark_face(&x, &index->x, low.x, high.x, bit);
        mark_face(&y, &index->y, low.y, high.y, bit);
        mark_face(&z, &index->z, low.z, high.z, bit);
    }
    spread_marks(&x, &index->x, index->words, word);
    spread_marks(&y, &index->y, index->words, word);
    spread_marks(&z, &index->z, index->words, word);
}

bool qg_index_faces(qg_tile_input *input, const qg_bake_config *config, qg_arena *arena) {
    if (input->face_count == 0) return true;
    qg_face_index *index = QG_NEW(arena, qg_face_index, 1);
    if (!index) return false;
    int32_t lowest = INT32_MAX, highest = INT32_MIN;
    for (uint32_t f = 0; f < input->face_count; f++) {
        lowest = qg_min(lowest, input->faces[f].v[0].y);
        highest = qg_max(highest, input->faces[f].v[0].y);
    }
    const int32_t x = input->x * QG_SUBCELLS, z = input->z * QG_SUBCELLS,
                  last = config->width * QG_SUBCELLS - 1;
    const uint32_t words = (input->face_count + 63) / 64;
    *index = (qg_face_index){words, make_axis(x, x + last, words, arena),
                             make_axis(lowest, highest, words, arena),
                             make_axis(z, z + last, words, arena)};
    if (arena->failed) return false;
    for (uint32_t first = 0; first < input->face_count; first += 64)
        fill_word(index, first / 64, input->faces + first,
                  qg_min((int32_t)(input->face_count - first), 64));
    input->face_index = index;
    return true;
}

uint32_t qg_faces_near(const qg_tile_input *input, qg_fixed low, qg_fixed high, uint32_t *faces) {
    if (input->face_count == 0) return 0;
    const qg_face_index *index = input->face_index;
    const qg_face_query query = qg_query_face_bands(
        index,
        (uint32_t[]){qg_face_band(&index->x, low.x), qg_face_band(&index->y, low.y),
                     qg_face_band(&index->z, low.z)},
        (uint32_t[]){qg_face_band(&index->x, high.x), qg_face_band(&index->y, high.y),
                     qg_face_band(&index->z, high.z)});
    uint32_t count = 0;
    for (uint32_t first = 0; first < index->words; first += 64) {
        /* Most words are empty. Noting which are not takes no branch. */
        uint64_t has_faces = 0;
        for (uint32_t word = (uint32_t)qg_min((int32_t)index->words, (int32_t)first + 64);
             word-- > first;)
            has_faces = 2 * has_faces + (qg_faces_found(&query, word) != 0);
        for (; has_faces; has_faces &= has_faces - 1) {
            const uint32_t word = first + qg_lowest_bit(has_faces);
            for (uint64_t bits = qg_faces_found(&query, word); bits; bits &= bits - 1)
                faces[count++] = 64 * word + qg_lowest_bit(bits);
        }
    }
    return count;
}
