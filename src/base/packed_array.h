/* packed_array.h: an array of unsigned numbers, each of which takes only as many bits as the
 * largest needs. An array of zeros takes none. Several arrays share one block of bytes, which must
 * start as zeros, and must go on for QG_PACKED_PADDING bytes after the last of them. */
#ifndef QG_BASE_PACKED_ARRAY_H
#define QG_BASE_PACKED_ARRAY_H

#include <stddef.h>
#include <stdint.h>

/* An item is read with one load of 8 bytes, which may start at any bit of the first. So it can have
 * at most 57 bits. */
enum { QG_PACKED_PADDING = 8 };

typedef struct qg_packed_array {
    uint32_t offset; /* of its first byte in the block */
    uint32_t bits;   /* of each item */
} qg_packed_array;

/* Returns how many bits every number up to `largest` fits in. */
static inline uint32_t qg_bits_for(uint64_t largest) {
    uint32_t bits = 0;
    for (; largest > 0; largest >>= 1) bits++;
    return bits;
}

/* Places an array of `count` items at the end of a block of `*size` bytes, and adds to that. */
static inline qg_packed_array qg_packed_place(uint64_t *size, size_t count, uint32_t bits) {
    const qg_packed_array array = {(uint32_t)*size, bits};
    *size += ((uint64_t)count * bits + 7) / 8;
    return array;
}

/* Returns 8 bytes as a word, with the first byte lowest. Compilers turn this into a single load. */
static inline uint64_t qg_load_word(const uint8_t *b) {
    return (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 |
           (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 |
           (uint64_t)b[7] << 56;
}

static inline uint64_t qg_packed_get(const uint8_t *block, qg_packed_array array, uint32_t index) {
    const uint64_t bit = (uint64_t)index * array.bits;
    return qg_load_word(block + array.offset + bit / 8) >> bit % 8 &
           (((uint64_t)1 << array.bits) - 1);
}

/* Sets an item that is still 0. */
static inline void qg_packed_set(uint8_t *block, qg_packed_array array, uint32_t index,
                                 uint64_t value) {
    const uint64_t bit = (uint64_t)index * array.bits;
    uint8_t *b = block + array.offset + bit / 8;
    for (value <<= bit % 8; value > 0; value >>= 8) *b++ |= (uint8_t)value;
}

#endif
