/* band_index.h: a bit-set index that finds which of many items may overlap a rectangle in plan
 * view. The x axis and the z axis are each cut into bands, and each band has the set of items that
 * overlap it, at one bit for each item. An item is a candidate if it is in one of the rectangle's x
 * bands and also in one of its z bands, so a few ORs and one AND test 64 items at once.
 *
 *                  x bands: 0    1    2
 *         z band 0        | AAAAAA  |    |       x sets: {A}, {A, B}, {B}
 *         z band 1        |    |  BBBBB  |       z sets: {A}, {B}
 *
 * The caller decides how wide a band is, and passes band numbers. */
#ifndef QG_BASE_BAND_INDEX_H
#define QG_BASE_BAND_INDEX_H

#include "base/arena.h"
#include "base/packed_array.h"

/* A set is stored in whole bytes, but is read in words: item i is bit i % 64 of word i / 64. */
typedef struct qg_band_index {
    uint8_t *sets;      /* for each band, its set along x and then its set along z */
    uint32_t set_bytes; /* in each set */
    uint32_t words;     /* likewise; the last may run on into the next set */
} qg_band_index;

/* The bands from `first` to `last`, inclusive. The range is empty if first > last; otherwise both
 * must be bands of the index. */
typedef struct qg_band_range {
    int32_t first, last;
} qg_band_range;

/* Returns the size of the `sets` array of an index of this many bands and items. */
static inline size_t qg_band_index_bytes(uint32_t bands, uint32_t items) {
    return items > 0 ? 2 * (size_t)bands * (((size_t)items + 7) / 8) + QG_PACKED_PADDING : 0;
}

/* Returns an index for items numbered below `items`, in memory of that size which is all zeros. */
static inline qg_band_index qg_band_index_in(void *memory, uint32_t items) {
    return (qg_band_index){memory, (items + 7) / 8, (items + 63) / 64};
}

/* Does the same in an arena. `sets` is NULL if memory runs out. */
static inline qg_band_index qg_band_index_make(qg_arena *arena, uint32_t bands, uint32_t items) {
    return qg_band_index_in(qg_arena_filled(arena, qg_band_index_bytes(bands, items), 1, 0), items);
}

/* Returns the set of one band. `axis` is 0 for x and 1 for z. */
static inline uint8_t *qg_band_set(const qg_band_index *index, int axis, int32_t band) {
    return index->sets + (size_t)(2 * band + axis) * index->set_bytes;
}

/* Records that an item overlaps the given bands. */
static inline void qg_band_index_add(qg_band_index *index, uint32_t item, qg_band_range x,
                                     qg_band_range z) {
    const qg_band_index own = *index; /* a store of a byte might otherwise have changed it */
    const uint8_t bit = (uint8_t)(1U << item % 8);
    for (int32_t b = x.first; b <= x.last; b++) qg_band_set(&own, 0, b)[item / 8] |= bit;
    for (int32_t b = z.first; b <= z.last; b++) qg_band_set(&own, 1, b)[item / 8] |= bit;
}

/* Returns one word of a band's set, and the mask of the bits of that word which are in the set. */
static inline uint64_t qg_band_word(const qg_band_index *index, int axis, int32_t band,
                                    uint32_t word) {
    return qg_load_word(qg_band_set(index, axis, band) + 8 * (size_t)word);
}

static inline uint64_t qg_band_word_mask(const qg_band_index *index, uint32_t word) {
    const uint32_t bytes = index->set_bytes - 8 * word;
    return UINT64_MAX >> (64 - 8 * (bytes < 8 ? bytes : 8));
}

/* Returns one word of the set of items that overlap both ranges of bands. */
static inline uint64_t qg_band_index_in_box(const qg_band_index *index, uint32_t word,
                                            qg_band_range x, qg_band_range z) {
    uint64_t in_x = 0, in_z = 0;
    for (int32_t b = x.first; b <= x.last; b++) in_x |= qg_band_word(index, 0, b, word);
    for (int32_t b = z.first; b <= z.last; b++) in_z |= qg_band_word(index, 1, b, word);
    return in_x & in_z & qg_band_word_mask(index, word);
}

/* Returns one word of the set of items that overlap both x band `x` and z band `z`. */
static inline uint64_t qg_band_index_at(const qg_band_index *index, uint32_t word, int32_t x,
                                        int32_t z) {
    return qg_band_word(index, 0, x, word) & qg_band_word(index, 1, z, word) &
           qg_band_word_mask(index, word);
}

#endif
