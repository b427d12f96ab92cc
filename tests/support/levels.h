/* levels.h: one test over every real level in a folder. It is a header because only the builds
 * that have the importers have glob() too. */
#ifndef QG_TEST_LEVELS_H
#define QG_TEST_LEVELS_H

#include <glob.h>
#include <stdio.h>

#include "import/level.h"
#include "support/testing.h"

typedef void qg_level_check(const level *given, const char *path);

/* Reads each level of a test's state, and checks it. */
static inline void qg_check_each_level(void **state, qg_level_check *check) {
    const glob_t *found = *state;
    for (size_t i = 0; i < found->gl_pathc; i++) {
        level given = {0};
        import_error error;
        if (!level_read(found->gl_pathv[i], &given, &error)) fail_msg("%s", error.message);
        check(&given, found->gl_pathv[i]);
        level_free(&given);
    }
}

/* Runs a test whose state is the OBJ files in `folder`, and returns the program's exit status.
 * Without any, it says so and skips. */
static inline int qg_run_on_levels(const char *folder, struct CMUnitTest test) {
    enum { SKIPPED = 77 };
    char pattern[4096];
    glob_t found;
    (void)snprintf(pattern, sizeof pattern, "%s/*.obj", folder);
    if (glob(pattern, 0, NULL, &found) != 0) {
        printf("Skipped: there is no %s.\n", pattern);
        return SKIPPED;
    }
    test.initial_state = &found;
    const struct CMUnitTest tests[] = {test};
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    globfree(&found);
    return failed;
}

#endif
