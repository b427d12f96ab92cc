/* random.h: seeded random numbers, the same on every platform (SplitMix64; Steele, Lea and Flood
 * 2014). Start one as `qg_random random = {seed};`. */
#ifndef QG_TEST_RANDOM_H
#define QG_TEST_RANDOM_H

#include <stdint.h>

typedef struct qg_random {
    uint64_t state;
} qg_random;

static inline uint64_t qg_random_bits(qg_random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

/* From 0 to count - 1. */
static inline uint32_t qg_random_below(qg_random *random, uint32_t count) {
    return (uint32_t)((qg_random_bits(random) >> 32) * count >> 32);
}

static inline float qg_random_between(qg_random *random, float low, float high) {
    return low + (high - low) * (float)(qg_random_bits(random) >> 40) / (float)(1 << 24);
}

#endif
