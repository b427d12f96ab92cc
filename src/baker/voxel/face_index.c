/* face_index.c: builds and searches the index of face_index.h. Each face is marked in its first and
 * its last band, and a pass along each axis then fills in the bands between. */
#include "baker/voxel/face_index.h"

static qg_face_axis make_axis(int32_t first, int32_t last, uint32_t words, qg_arena *arena) {
    const uint32_t steps = (uint32_t)(last - first) + 1;
    return (qg_face_axis){first, last - first, ((uint32_t)QG_FACE_BANDS << 24) / steps,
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

/* Puts each face in the bands from its beginning to its end. */
static void spread_marks(const band_marks *marks, const qg_face_axis *axis, size_t words,
                         size_t word) {
    uint64_t faces = 0;
    for (size_t band = 0; band < QG_FACE_BANDS; band++) {
        axis->sets[band * words + word] = faces |= marks->begin[band];
        faces ^= marks->end[band];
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
    /* The outer bands take whatever is beyond them, so a sample of the heights will do. */
    int32_t lowest = INT32_MAX, highest = INT32_MIN;
    for (uint32_t f = 0; f < input->face_count; f += 1 + input->face_count / 256) {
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

/* Returns the union of the sets of some bands. If there are several, it is made in `room`. */
static const uint64_t *faces_of(const qg_face_axis *axis, uint32_t bands, size_t words,
                                uint64_t *room) {
    const uint64_t *so_far = axis->sets + qg_lowest_bit(bands) * words;
    for (bands &= bands - 1; bands; bands &= bands - 1, so_far = room) {
        const uint64_t *set = axis->sets + qg_lowest_bit(bands) * words;
        for (size_t word = 0; word < words; word++) room[word] = so_far[word] | set[word];
    }
    return so_far;
}

const uint64_t *qg_faces_in_bands(const qg_face_index *index, qg_band_box box, uint64_t *room) {
    const size_t words = index->words;
    const uint64_t *x = faces_of(&index->x, box.x, words, room);
    const uint64_t *z = faces_of(&index->z, box.z, words, room + words);
    /* The whole height rules nothing out. */
    const uint64_t *y =
        box.y == qg_face_bands(&index->y, index->y.origin, index->y.origin + index->y.last)
            ? z
            : faces_of(&index->y, box.y, words, room + 2 * words);
    for (size_t word = 0; word < words; word++) room[word] = x[word] & y[word] & z[word];
    return room;
}

uint32_t qg_faces_near(const qg_tile_input *input, qg_fixed low, qg_fixed high, uint64_t *room,
                       uint32_t *faces) {
    if (input->face_count == 0) return 0;
    const qg_face_index *index = input->face_index;
    const qg_band_box box = {qg_face_bands(&index->x, low.x, high.x),
                             qg_face_bands(&index->y, low.y, high.y),
                             qg_face_bands(&index->z, low.z, high.z)};
    const uint64_t *found = qg_faces_in_bands(index, box, room);
    uint32_t count = 0;
    for (uint32_t first = 0; first < index->words; first += 64) {
        /* Most words are empty. Noting which are not takes no branch. */
        uint64_t has_faces = 0;
        for (uint32_t word = (uint32_t)qg_min((int32_t)index->words, (int32_t)first + 64);
             word-- > first;)
            has_faces = 2 * has_faces + (found[word] != 0);
        for (; has_faces; has_faces &= has_faces - 1) {
            const uint32_t word = first + qg_lowest_bit(has_faces);
            for (uint64_t bits = found[word]; bits; bits &= bits - 1)
                faces[count++] = 64 * word + qg_lowest_bit(bits);
        }
    }
    return count;
}
