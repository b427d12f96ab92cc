/* face_index.c: builds and searches the index of face_index.h. Each face is marked in its first and
 * its last band, and a running OR along each axis then spreads the marks. */
#include "baker/voxel/face_index.h"

static qg_face_axis make_axis(int32_t first, int32_t last, uint32_t words, qg_arena *arena) {
    const uint32_t steps = (uint32_t)(last - first) + 1;
    return (qg_face_axis){first, last - first, ((uint32_t)QG_FACE_BANDS << 24) / steps,
                          QG_NEW(arena, uint64_t, (size_t)QG_FACE_BANDS * words),
                          QG_NEW(arena, uint64_t, (size_t)QG_FACE_BANDS * words)};
}

/* Marks where the faces of one word begin and end on an axis. Then spreads the beginnings to all
 * later bands, and the ends to all earlier ones. */
static void fill_word(const qg_face_axis *axis, size_t words, size_t word, const int32_t *low,
                      const int32_t *high, uint32_t count) {
    uint64_t begun[QG_FACE_BANDS] = {0}, not_ended[QG_FACE_BANDS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        begun[qg_face_band(axis, low[i])] |= UINT64_C(1) << i;
        not_ended[qg_face_band(axis, high[i])] |= UINT64_C(1) << i;
    }
    uint64_t so_far = 0, from_here = 0;
    for (size_t up = 0, down = QG_FACE_BANDS - 1; up < QG_FACE_BANDS; up++, down--) {
        axis->begun[up * words + word] = so_far |= begun[up];
        axis->not_ended[down * words + word] = from_here |= not_ended[down];
    }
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
    for (uint32_t word = 0; word < words; word++) {
        const uint32_t count = (uint32_t)qg_min((int32_t)(input->face_count - 64 * word), 64);
        int32_t low[3][64], high[3][64];
        for (uint32_t i = 0; i < count; i++) {
            qg_fixed a, b;
            qg_face_box(&input->faces[64 * word + i], &a, &b);
            low[0][i] = a.x, low[1][i] = a.y, low[2][i] = a.z;
            high[0][i] = b.x, high[1][i] = b.y, high[2][i] = b.z;
        }
        fill_word(&index->x, words, word, low[0], high[0], count);
        fill_word(&index->y, words, word, low[1], high[1], count);
        fill_word(&index->z, words, word, low[2], high[2], count);
    }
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
