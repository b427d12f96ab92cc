/* On real levels too, a world with obstacles equals a fresh bake.
 *
 *     test_levels FOLDER [CHANGES]
 *
 * FOLDER holds the levels as OBJ files. Without them, it skips. */
#include <glob.h>
#include <stdio.h>

#include "import/level.h"
#include "rebuild/venue.h"

enum { SKIPPED = 77, IDS = 8, CHECK_EVERY = 3 };

static unsigned long changes = CHECK_EVERY;

static void check_level(const char *path) {
    level given = {0};
    import_error error;
    if (!level_read(path, &given, &error)) fail_msg("%s", error.message);
    venue v;
    venue_open(&v, level_input(&given), keeping_settings(), false);
    qg_random random = {1};
    uint64_t seed = 1;
    for (unsigned long i = 1; i <= changes; i++) {
        qg_spot spot;
        assert_int_equal(qg_random_point(v.query, NULL, &seed, &spot, NULL), QG_OK);
        venue_put(&v, random_obstacle(&random, 1 + (uint32_t)(i % IDS), spot.position, 1));
        if (i % CHECK_EVERY == 0) assert_as_fresh(&v);
    }
    venue_close(&v);
    level_free(&given);
}

static void real_levels_with_obstacles_equal_a_fresh_bake(void **state) {
    const glob_t *found = *state;
    for (size_t i = 0; i < found->gl_pathc; i++) check_level(found->gl_pathv[i]);
}

int main(int argc, char **argv) {
    char pattern[4096];
    glob_t found;
    (void)snprintf(pattern, sizeof pattern, "%s/*.obj", argc > 1 ? argv[1] : ".");
    if (argc > 2) changes = strtoul(argv[2], NULL, 10);
    if (glob(pattern, 0, NULL, &found) != 0) {
        printf("Skipped: there is no %s.\n", pattern);
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(real_levels_with_obstacles_equal_a_fresh_bake, &found)};
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    globfree(&found);
    return failed;
}
