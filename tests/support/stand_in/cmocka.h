/* cmocka.h: the part of cmocka that the tests use, for cross builds, which have none.
 *
 * WebAssembly has no setjmp, so the first failure ends the program, and skip() works only in a
 * test's own function. */
#ifndef QG_TEST_STAND_IN_CMOCKA_H
#define QG_TEST_STAND_IN_CMOCKA_H

#include "mkdtemp.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef int stand_in_fixture(void **state);

struct CMUnitTest {
    const char *name;
    void (*test_func)(void **state);
    stand_in_fixture *setup_func, *teardown_func;
    void *initial_state;
};

#define cmocka_unit_test_prestate_setup_teardown(test, setup, teardown, state)                     \
    { #test, test, setup, teardown, state }
#define cmocka_unit_test(test) cmocka_unit_test_setup_teardown(test, NULL, NULL)
#define cmocka_unit_test_setup(test, setup) cmocka_unit_test_setup_teardown(test, setup, NULL)
#define cmocka_unit_test_teardown(test, teardown)                                                  \
    cmocka_unit_test_setup_teardown(test, NULL, teardown)
#define cmocka_unit_test_setup_teardown(test, setup, teardown)                                     \
    cmocka_unit_test_prestate_setup_teardown(test, setup, teardown, NULL)
#define cmocka_unit_test_prestate(test, state)                                                     \
    cmocka_unit_test_prestate_setup_teardown(test, NULL, NULL, state)

#define print_message(...) ((void)printf(__VA_ARGS__))
#define print_error(...) ((void)fprintf(stderr, __VA_ARGS__))

static inline _Noreturn void stand_in_fail(const char *file, int line) {
    print_error("[  FAILED  ] %s:%d\n", file, line);
    exit(EXIT_FAILURE);
}

static inline void stand_in_check(int holds, const char *claim, const char *file, int line) {
    if (holds) return;
    print_error("not so: %s\n", claim);
    stand_in_fail(file, line);
}

static inline void stand_in_check_range(uintmax_t value, uintmax_t least, uintmax_t most,
                                        const char *file, int line) {
    if (least <= value && value <= most) return;
    print_error("%ju is not from %ju to %ju\n", value, least, most);
    stand_in_fail(file, line);
}

static inline void stand_in_check_equal(uintmax_t a, uintmax_t b, const char *file, int line) {
    stand_in_check_range(a, b, b, file, line);
}

static inline int stand_in_same_bytes(const void *a, const void *b, size_t size) {
    return size == 0 || memcmp(a, b, size) == 0;
}

#define _fail stand_in_fail
#define fail() stand_in_fail(__FILE__, __LINE__)
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), fail())
#define assert_true(c) stand_in_check(!!(c), #c, __FILE__, __LINE__)
#define assert_false(c) assert_true(!(c))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_false((pointer) == NULL)
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_ptr_not_equal(a, b) assert_false((const void *)(a) == (const void *)(b))
#define assert_int_equal(a, b)                                                                     \
    stand_in_check_equal((uintmax_t)(a), (uintmax_t)(b), __FILE__, __LINE__)
#define assert_int_not_equal(a, b) assert_true((uintmax_t)(a) != (uintmax_t)(b))
#define assert_in_range(value, least, most)                                                        \
    stand_in_check_range((uintmax_t)(value), (uintmax_t)(least), (uintmax_t)(most), __FILE__,      \
                         __LINE__)
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_string_not_equal(a, b) assert_true(strcmp(a, b) != 0)
#define assert_memory_equal(a, b, size) assert_true(stand_in_same_bytes(a, b, size))
#define assert_memory_not_equal(a, b, size) assert_false(stand_in_same_bytes(a, b, size))

static inline const char **stand_in_verdict(void) {
    static const char *verdict;
    return &verdict;
}

#define skip()                                                                                     \
    do {                                                                                           \
        *stand_in_verdict() = "  SKIPPED ";                                                        \
        return;                                                                                    \
    } while (0)

static inline int stand_in_run(const struct CMUnitTest *tests, size_t count,
                               stand_in_fixture *setup, stand_in_fixture *teardown) {
    void *shared = NULL;
    assert_true(!setup || setup(&shared) == 0);
    for (const struct CMUnitTest *test = tests; test < tests + count; test++) {
        void *state = shared ? shared : test->initial_state;
        print_message("[ RUN      ] %s\n", test->name);
        (void)fflush(stdout);
        *stand_in_verdict() = "       OK ";
        assert_true(!test->setup_func || test->setup_func(&state) == 0);
        test->test_func(&state);
        assert_true(!test->teardown_func || test->teardown_func(&state) == 0);
        print_message("[%s] %s\n", *stand_in_verdict(), test->name);
    }
    assert_true(!teardown || teardown(&shared) == 0);
    return 0;
}

#define cmocka_run_group_tests(tests, setup, teardown)                                             \
    stand_in_run(tests, sizeof(tests) / sizeof(tests)[0], setup, teardown)
#define cmocka_run_group_tests_name(name, ...) cmocka_run_group_tests(__VA_ARGS__)

#endif
