#include "voxel/sieve.h"

/* So far each band holds only the boxes that begin, or end, in it. */
static void accumulate(qg_sieve_word *word) {
    for (int a = 0; a < 3; a++) {
        uint64_t begun = 0, unended = 0;
        for (int up = 0, down = QG_SIEVE_BANDS - 1; down >= 0; up++, down--) {
            word->begun[a][up] = begun |= word->begun[a][up];
            word->unended[a][down] = unended |= word->unended[a][down];
        }
    }
}

static void bracket(qg_sieve *sieve, uint32_t words) {
    for (uint32_t band = 0, first = 0; band < QG_SIEVE_BANDS; band++) {
        while (first < words && !sieve->words[first].unended[2][band]) first++;
        sieve->first[band] = first;
    }
    for (uint32_t band = QG_SIEVE_BANDS, end = words; band-- > 0;) {
        while (end > 0 && !sieve->words[end - 1].begun[2][band]) end--;
        sieve->end[band] = end;
    }
}

bool qg_sieve_build(qg_sieve *sieve, const qg_sieve_box *boxes, uint32_t count, qg_sieve_box extent,
                    qg_arena *arena) {
    const uint32_t words = (count + 63) / 64;
    sieve->words = QG_ZEROS(arena, qg_sieve_word, words);
    if (!sieve->words) return false;
    for (int a = 0; a < 3; a++) {
        sieve->origin[a] = extent.low[a];
        sieve->shift[a] = 0;
        while ((extent.high[a] - extent.low[a]) >> sieve->shift[a] >= QG_SIEVE_BANDS)
            sieve->shift[a]++;
    }
    for (uint32_t i = 0; i < count; i++) {
        const qg_sieve_box bands = qg_sieve_bands(sieve, &boxes[i]);
        for (int a = 0; a < 3; a++) {
            sieve->words[i / 64].begun[a][bands.low[a]] |= UINT64_C(1) << i % 64;
            sieve->words[i / 64].unended[a][bands.high[a]] |= UINT64_C(1) << i % 64;
        }
    }
    for (uint32_t w = 0; w < words; w++) accumulate(&sieve->words[w]);
    bracket(sieve, words);
    return true;
}
