/* atomic.h: an integer and a pointer that threads can share. Every operation is sequentially
 * consistent. They are built on C11 atomics, or on the intrinsics of MSVC, which has no
 * <stdatomic.h>. Zeroed memory is a valid 0 or NULL. */
#ifndef QG_BASE_ATOMIC_H
#define QG_BASE_ATOMIC_H

#include <stddef.h>
#include <stdint.h>

#if defined(_MSC_VER) && !defined(__clang__)

#include <intrin.h>

typedef volatile long qg_atomic;
typedef void *volatile qg_atomic_pointer;

#define QG_ATOMIC_ADD(at, n) _InterlockedExchangeAdd(at, (long)(n))
#define QG_ATOMIC_LOAD(at) _InterlockedOr(at, 0)
#define QG_ATOMIC_SWAP(at, n) _InterlockedExchange(at, (long)(n))
#define QG_ATOMIC_LOAD_POINTER(at) _InterlockedCompareExchangePointer(at, NULL, NULL)
#define QG_ATOMIC_SWAP_POINTER(at, to) _InterlockedExchangePointer(at, to)

#else

#include <stdatomic.h>

typedef _Atomic uint32_t qg_atomic;
typedef void *_Atomic qg_atomic_pointer;

#define QG_ATOMIC_ADD atomic_fetch_add
#define QG_ATOMIC_LOAD atomic_load
#define QG_ATOMIC_SWAP atomic_exchange
#define QG_ATOMIC_LOAD_POINTER atomic_load
#define QG_ATOMIC_SWAP_POINTER atomic_exchange

#endif

static inline uint32_t qg_atomic_load(qg_atomic *at) {
    return (uint32_t)QG_ATOMIC_LOAD(at);
}

/* The additions and swaps return the value that they replaced. */
static inline uint32_t qg_atomic_add(qg_atomic *at, int32_t change) {
    return (uint32_t)QG_ATOMIC_ADD(at, (uint32_t)change);
}

static inline uint32_t qg_atomic_swap(qg_atomic *at, uint32_t value) {
    return (uint32_t)QG_ATOMIC_SWAP(at, value);
}

static inline void *qg_atomic_swap_pointer(qg_atomic_pointer *at, void *value) {
    return QG_ATOMIC_SWAP_POINTER(at, value);
}

static inline void *qg_atomic_load_pointer(qg_atomic_pointer *at) {
    return QG_ATOMIC_LOAD_POINTER(at);
}

#endif
