/* random.h: seeded random numbers, the same on every platform (SplitMix64; Steele, Lea and Flood
 * 2014). */
#ifndef QG_QUERY_RANDOM_H
#define QG_QUERY_RANDOM_H

#include <stdint.h>

/* From 0 up to, but not including, 1. Advances `*seed`. */
static inline double qg_random_fraction(uint64_t *seed) {
    uint64_t bits = *seed += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

#endif
