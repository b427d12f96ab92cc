/* lock.h: a lock that needs no setting up and no thread library. All zeros is unlocked. */
#ifndef QG_BASE_LOCK_H
#define QG_BASE_LOCK_H

#include "base/atomic.h"

typedef struct qg_lock {
    qg_atomic is_held;
} qg_lock;

/* Spins for a moment, and then naps between tries, so that a long wait leaves the core free. */
void qg_lock_take(qg_lock *lock);

static inline void qg_lock_drop(qg_lock *lock) {
    (void)qg_atomic_swap(&lock->is_held, 0);
}

#endif
