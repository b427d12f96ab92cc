/* box_index.c: builds the bit-set index (box_index.h) that finds overlapping boxes. Each box is
 * marked in its first and its last band, and a running OR along each axis then spreads the
 * marks. */
#include "baker/voxel/box_index.h"

/* Spreads the marks of where boxes begin to all later bands, and those of where they end to all
 * earlier bands. */
static void accumulate(qg_box_index_word *word) {
    for (int a = 0; a < 3; a++) {
        uint64_t begun = 0, not_ended = 0;
        for (int up = 0, down = QG_BOX_INDEX_BANDS - 1; down >= 0; up++, down--) {
            word->begun[a][up] = begun |= word->begun[a][up];
            word->not_ended[a][down] = not_ended |= word->not_ended[a][down];
        }
    }
}

/* Finds, for each band of z, the words that a search can skip at both ends. */
static void find_word_ranges(qg_box_index *index, uint32_t words) {
    for (uint32_t band = 0, first = 0; band < QG_BOX_INDEX_BANDS; band++) {
        while (first < words && !index->words[first].not_ended[2][band]) first++;
        index->first[band] = first;
    }
    for (uint32_t band = QG_BOX_INDEX_BANDS, end = words; band-- > 0;) {
        while (end > 0 && !index->words[end - 1].begun[2][band]) end--;
        index->end[band] = end;
    }
}

bool qg_box_index_build(qg_box_index *index, const qg_aabb *boxes, uint32_t count, qg_aabb extent,
                        qg_arena *arena) {
    const uint32_t words = (count + 63) / 64;
    index->words = QG_ZEROS(arena, qg_box_index_word, words);
    if (!index->words) return false;
    for (int a = 0; a < 3; a++) {
        /* A band's width is a power of two, so that finding a band takes only a shift. */
        index->origin[a] = extent.low[a];
        index->shift[a] = 0;
        while ((extent.high[a] - extent.low[a]) >> index->shift[a] >= QG_BOX_INDEX_BANDS)
            index->shift[a]++;
    }
    for (uint32_t i = 0; i < count; i++) {
        const qg_aabb bands = qg_box_index_bands(index, &boxes[i]);
        for (int a = 0; a < 3; a++) {
            index->words[i / 64].begun[a][bands.low[a]] |= UINT64_C(1) << i % 64;
            index->words[i / 64].not_ended[a][bands.high[a]] |= UINT64_C(1) << i % 64;
        }
    }
    for (uint32_t w = 0; w < words; w++) accumulate(&index->words[w]);
    find_word_ranges(index, words);
    return true;
}
