/* box_index.h: which of many boxes may a given box meet? Answered for 64 of them at a time.
 *
 * Each axis is cut into bands. For each band we keep, as bits, the boxes that have begun by it and
 * those that have not ended before it, so six look-ups and five ANDs leave the candidates. */
#ifndef QG_VOXEL_BOX_INDEX_H
#define QG_VOXEL_BOX_INDEX_H

#include "base/arena.h"
#include "base/geometry.h"

enum { QG_BOX_INDEX_BANDS = 64 };

typedef struct qg_box_index_box {
    int32_t low[3], high[3]; /* x, y and z */
} qg_box_index_box;

typedef struct qg_box_index_word { /* 64 boxes; by axis, then band */
    uint64_t begun[3][QG_BOX_INDEX_BANDS], unended[3][QG_BOX_INDEX_BANDS];
} qg_box_index_word;

typedef struct qg_box_index {
    int32_t origin[3], shift[3];
    qg_box_index_word *words;
    /* By band of z: the words before `first` have ended, and those from `end` on have not begun. */
    uint32_t first[QG_BOX_INDEX_BANDS], end[QG_BOX_INDEX_BANDS];
} qg_box_index;

/* The bands divide `extent`, and the outer ones also hold all that is beyond it. Sifting is
 * quickest if the boxes are in order of z. False if memory runs out. */
bool qg_box_index_build(qg_box_index *box_index, const qg_box_index_box *boxes, uint32_t count,
                        qg_box_index_box extent, qg_arena *arena);

/* The bands that a box lies in. */
static inline qg_box_index_box qg_box_index_bands(const qg_box_index *box_index,
                                                  const qg_box_index_box *box) {
    qg_box_index_box bands;
    for (int a = 0; a < 3; a++) {
        const int32_t origin = box_index->origin[a], shift = box_index->shift[a],
                      last = QG_BOX_INDEX_BANDS - 1;
        bands.low[a] = qg_min(qg_max((box->low[a] - origin) >> shift, 0), last);
        bands.high[a] = qg_min(qg_max((box->high[a] - origin) >> shift, 0), last);
    }
    return bands;
}

/* Those of a word's boxes that lie in the given bands. */
static inline uint64_t qg_box_index_candidates(const qg_box_index_word *word,
                                               const qg_box_index_box *bands) {
    uint64_t boxes = UINT64_MAX;
    for (int a = 0; a < 3; a++)
        boxes &= word->begun[a][bands->high[a]] & word->unended[a][bands->low[a]];
    return boxes;
}

static inline bool qg_box_index_boxes_meet(const qg_box_index_box *one,
                                           const qg_box_index_box *two) {
    int32_t overlaps = 0; /* negative if any is */
    for (int a = 0; a < 3; a++)
        overlaps |= (one->high[a] - two->low[a]) | (two->high[a] - one->low[a]);
    return overlaps >= 0;
}

#endif
