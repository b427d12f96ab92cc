/* lock.c: implements the lock as test-and-test-and-set, with a short sleep once spinning fails. */
#include "base/prelude.h"

#include "base/lock.h"

#if defined(_WIN32)
#include <windows.h>
#elif !defined(__wasm__) && !defined(QG_NO_THREADS)
#include <time.h>
#endif

enum { SPINS = 2000, SLEEP_NANOSECONDS = 20000 };

static void sleep_briefly(void) {
#if defined(_WIN32)
    if (!SwitchToThread()) Sleep(1);
#elif !defined(__wasm__) && !defined(QG_NO_THREADS)
    (void)nanosleep(&(struct timespec){.tv_nsec = SLEEP_NANOSECONDS}, NULL);
#endif
}

void qg_lock_acquire(qg_lock *lock) {
    /* Read before swapping, so that waiting threads do not keep writing the lock's cache line. */
    for (int spins = 0; qg_atomic_load(&lock->is_held) || qg_atomic_swap(&lock->is_held, 1);) {
        if (spins < SPINS)
            spins++;
        else
            sleep_briefly();
    }
}
