/* mkdtemp.h: the one POSIX call of the tests that WASI and mingw-w64 lack. */
#ifndef QG_TEST_STAND_IN_MKDTEMP_H
#define QG_TEST_STAND_IN_MKDTEMP_H
#if defined(__wasi__) || defined(_WIN32)

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#define mkdir(name, mode) mkdir(name)
#endif

static inline char *stand_in_mkdtemp(char *name) {
    char *number = name + strlen(name) - strlen("XXXXXX");
    for (unsigned attempt = 0; attempt < 1000000; attempt++) {
        (void)sprintf(number, "%06u", attempt);
        if (mkdir(name, 0700) == 0) return name;
        if (errno != EEXIST) break;
    }
    return NULL;
}
#define mkdtemp stand_in_mkdtemp

#endif
#endif
