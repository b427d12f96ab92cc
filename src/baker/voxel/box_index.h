/* box_index.h: a bit-set index that finds which of many boxes may overlap a given box, 64 at a
 * time. probes.c uses it to find the probes near each face.
 *
 * Each of the three axes is cut into bands. Each band has two sets, at one bit for each box:
 * those that have begun by that band, and those that have not ended before it. So six look-ups
 * and five ANDs leave the candidates, however many bands the given box covers. That is the
 * difference from base/band_index.h, which has two axes and reads every band that is covered. */
#ifndef QG_VOXEL_BOX_INDEX_H
#define QG_VOXEL_BOX_INDEX_H

#include "base/arena.h"
#include "base/geometry.h"

enum { QG_BOX_INDEX_BANDS = 64 };

/* An axis-aligned bounding box. Both bounds are inclusive. */
typedef struct qg_aabb {
    int32_t low[3], high[3]; /* x, y and z */
} qg_aabb;

typedef struct qg_box_index_word { /* 64 boxes; by axis, then band */
    uint64_t begun[3][QG_BOX_INDEX_BANDS], not_ended[3][QG_BOX_INDEX_BANDS];
} qg_box_index_word;

typedef struct qg_box_index {
    int32_t origin[3], shift[3];
    qg_box_index_word *words;
    /* By band of z: the words before `first` have ended, and those from `end` on have not begun. */
    uint32_t first[QG_BOX_INDEX_BANDS], end[QG_BOX_INDEX_BANDS];
} qg_box_index;

/* The bands divide `extent`, and the outer ones also include all that is beyond it. A search is
 * fastest if the boxes are in order of z. Returns false if memory runs out. */
bool qg_box_index_build(qg_box_index *index, const qg_aabb *boxes, uint32_t count, qg_aabb extent,
                        qg_arena *arena);

/* Returns the bands that a box lies in. */
static inline qg_aabb qg_box_index_bands(const qg_box_index *index, const qg_aabb *box) {
    qg_aabb bands;
    for (int a = 0; a < 3; a++) {
        const int32_t origin = index->origin[a], shift = index->shift[a],
                      last = QG_BOX_INDEX_BANDS - 1;
        bands.low[a] = qg_min(qg_max((box->low[a] - origin) >> shift, 0), last);
        bands.high[a] = qg_min(qg_max((box->high[a] - origin) >> shift, 0), last);
    }
    return bands;
}

/* Returns those of a word's boxes that lie in the given bands. */
static inline uint64_t qg_box_index_candidates(const qg_box_index_word *word,
                                               const qg_aabb *bands) {
    uint64_t boxes = UINT64_MAX;
    for (int a = 0; a < 3; a++)
        boxes &= word->begun[a][bands->high[a]] & word->not_ended[a][bands->low[a]];
    return boxes;
}

static inline bool qg_aabbs_overlap(const qg_aabb *one, const qg_aabb *two) {
    int32_t overlaps = 0; /* negative if any is */
    for (int a = 0; a < 3; a++)
        overlaps |= (one->high[a] - two->low[a]) | (two->high[a] - one->low[a]);
    return overlaps >= 0;
}

#endif
