/* hash.h: 64-bit hashes that tell whether an input has changed. They are the same on every
 * platform, and are no defence against someone who wants two inputs to collide. */
#ifndef QG_BASE_HASH_H
#define QG_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* Returns `hash` extended by one more value. The mixing function is that of SplitMix64 (Steele,
 * Lea and Flood 2014). */
static inline uint64_t qg_hash_add(uint64_t hash, uint64_t value) {
    hash = (hash + 0x9e3779b97f4a7c15U) ^ value;
    hash = (hash ^ hash >> 30) * 0xbf58476d1ce4e5b9U;
    hash = (hash ^ hash >> 27) * 0x94d049bb133111ebU;
    return hash ^ hash >> 31;
}

/* Returns `hash` extended by some bytes and by their count. */
static inline uint64_t qg_hash_bytes(uint64_t hash, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) hash = qg_hash_add(hash, bytes[i]);
    return qg_hash_add(hash, size);
}

#endif
