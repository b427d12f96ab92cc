/* testing.h: cmocka, with the headers that it needs before it, and two more assertions. */
#ifndef QG_TEST_TESTING_H
#define QG_TEST_TESTING_H

#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#ifndef __wasi__
#include <setjmp.h>
#endif

#include <cmocka.h>

/* A failed assertion never returns, but cmocka does not declare that. Tell the static analyzer, or
 * it would follow a test past assert_non_null() with a null pointer. */
#ifdef __clang_analyzer__
#undef assert_true
#undef assert_false
#undef assert_non_null
#undef assert_int_equal
#define assert_true(c) ((c) ? (void)0 : abort())
#define assert_false(c) assert_true(!(c))
#define assert_non_null(c) assert_true((c) != NULL)
#define assert_int_equal(a, b) assert_true((uintmax_t)(a) == (uintmax_t)(b))
#endif

static inline void qg_test_near(double value, double expected, double tolerance, const char *file,
                                int line) {
    if (fabs(value - expected) <= tolerance) return;
    print_error("%.9g is not within %g of %.9g\n", value, tolerance, expected);
    _fail(file, line);
}

static inline void qg_test_contains(const char *text, const char *part, const char *file,
                                    int line) {
    if (strstr(text, part)) return;
    print_error("\"%s\" does not contain \"%s\"\n", text, part);
    _fail(file, line);
}

#define assert_near(value, expected, tolerance)                                                    \
    qg_test_near((double)(value), (double)(expected), (double)(tolerance), __FILE__, __LINE__)
#define assert_contains(text, part) qg_test_contains(text, part, __FILE__, __LINE__)

#endif
