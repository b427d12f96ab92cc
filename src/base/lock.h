/* lock.h: a spin lock that needs no initialization and no thread library. Zeroed memory is an
 * unlocked lock. It is not recursive. */
#ifndef QG_BASE_LOCK_H
#define QG_BASE_LOCK_H

#include "base/atomic.h"

typedef struct qg_lock {
    qg_atomic is_held;
} qg_lock;

/* Waits for the lock and takes it. It spins briefly, and then sleeps between tries, so that a
 * long wait leaves the core free. */
void qg_lock_acquire(qg_lock *lock);

/* Releases a lock that the caller holds. */
static inline void qg_lock_release(qg_lock *lock) {
    (void)qg_atomic_swap(&lock->is_held, 0);
}

#endif
