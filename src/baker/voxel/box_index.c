#include "baker/voxel/box_index.h"

/* So far each band holds only the boxes that begin, or end, in it. */
static void accumulate(qg_box_index_word *word) {
    for (int a = 0; a < 3; a++) {
        uint64_t begun = 0, unended = 0;
        for (int up = 0, down = QG_BOX_INDEX_BANDS - 1; down >= 0; up++, down--) {
            word->begun[a][up] = begun |= word->begun[a][up];
            word->unended[a][down] = unended |= word->unended[a][down];
        }
    }
}

static void bracket(qg_box_index *box_index, uint32_t words) {
    for (uint32_t band = 0, first = 0; band < QG_BOX_INDEX_BANDS; band++) {
        while (first < words && !box_index->words[first].unended[2][band]) first++;
        box_index->first[band] = first;
    }
    for (uint32_t band = QG_BOX_INDEX_BANDS, end = words; band-- > 0;) {
        while (end > 0 && !box_index->words[end - 1].begun[2][band]) end--;
        box_index->end[band] = end;
    }
}

bool qg_box_index_build(qg_box_index *box_index, const qg_box_index_box *boxes, uint32_t count,
                        qg_box_index_box extent, qg_arena *arena) {
    const uint32_t words = (count + 63) / 64;
    box_index->words = QG_ZEROS(arena, qg_box_index_word, words);
    if (!box_index->words) return false;
    for (int a = 0; a < 3; a++) {
        box_index->origin[a] = extent.low[a];
        box_index->shift[a] = 0;
        while ((extent.high[a] - extent.low[a]) >> box_index->shift[a] >= QG_BOX_INDEX_BANDS)
            box_index->shift[a]++;
    }
    for (uint32_t i = 0; i < count; i++) {
        const qg_box_index_box bands = qg_box_index_bands(box_index, &boxes[i]);
        for (int a = 0; a < 3; a++) {
            box_index->words[i / 64].begun[a][bands.low[a]] |= UINT64_C(1) << i % 64;
            box_index->words[i / 64].unended[a][bands.high[a]] |= UINT64_C(1) << i % 64;
        }
    }
    for (uint32_t w = 0; w < words; w++) accumulate(&box_index->words[w]);
    bracket(box_index, words);
    return true;
}
