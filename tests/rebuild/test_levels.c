/* On real levels too, a world with obstacles equals a fresh bake.
 *
 *     test_levels FOLDER [CHANGES]
 *
 * FOLDER holds the levels as OBJ files. Without them, it skips. */
#include "rebuild/world_fixture.h"
#include "support/levels.h"

enum { IDS = 8, CHECK_EVERY = 3 };

static unsigned long changes = CHECK_EVERY;

static void check_level(const level *given, const char *path) {
    (void)path;
    world_fixture v;
    fixture_open(&v, level_input(given), kept_spans_settings(), false);
    qg_random random = {1};
    uint64_t seed = 1;
    for (unsigned long i = 1; i <= changes; i++) {
        qg_spot spot;
        assert_int_equal(qg_random_point(v.query, NULL, &seed, &spot, NULL), QG_OK);
        fixture_put(&v, random_obstacle(&random, 1 + (uint32_t)(i % IDS), spot.position, 1));
        if (i % CHECK_EVERY == 0) assert_as_fresh(&v);
    }
    fixture_close(&v);
}

static void real_levels_with_obstacles_equal_a_fresh_bake(void **state) {
    qg_check_each_level(state, check_level);
}

int main(int argc, char **argv) {
    if (argc > 2) changes = strtoul(argv[2], NULL, 10);
    const struct CMUnitTest test = cmocka_unit_test(real_levels_with_obstacles_equal_a_fresh_bake);
    return qg_run_on_levels(argc > 1 ? argv[1] : ".", test);
}
