/* Paths and followers on real levels, against the exact solver.
 *
 *     test_levels FOLDER [TRIPS [LEVEL...]]
 *
 * FOLDER holds the levels as OBJ files. Without them, it skips. */
#include <glob.h>
#include <stdio.h>

#include "fixture.h"
#include "import/level.h"

enum { SKIPPED = 77, DEFAULT_TRIPS = 12 };

typedef struct trial {
    const char *path;
    size_t trips;
} trial;

static fixture bake_level(const char *path) {
    level scene = {0};
    import_error error;
    if (!level_read(path, &scene, &error)) fail_msg("%s", error.message);
    qg_input input = level_input(&scene);
    qg_mesh *mesh;
    assert_ok(qg_bake(&input, NULL, NULL, &mesh, NULL));
    level_free(&scene);
    return fixture_of(mesh);
}

static excess print_excess(const char *name, excess found) {
    print_message("    %-12s %zu trips, excess %.4f%% on average, %.4f%% at worst\n", name,
                  found.count, 100 * found.mean, 100 * found.worst);
    return found;
}

static void paths_are_near_the_shortest_and_followers_finish_them(void **state) {
    const trial *t = *state;
    fixture f = bake_level(t->path);
    const qg_filter walking = walking_filter(), linked = default_filter();
    const excess walks =
        print_excess("walking", measure_excess(&f, &walking, 0.2, 1e-5, t->trips, 1));
    assert_true(walks.mean <= 0.003 && walks.worst <= 0.03);
    assert_true(
        print_excess("with links", measure_excess(&f, &linked, 0.2, 0.01, t->trips, 2)).mean <=
        0.01);
    uint64_t seed = 3;
    for (uint32_t i = 0; i < t->trips; i++) {
        const qg_spot start = random_spot(&f, NULL, &seed), goal = random_spot(&f, NULL, &seed);
        follow_trip(&f, start, goal.position, NULL, false, i);
        follow_trip(&f, start, goal.position, NULL, true, i);
    }
    print_message("    followers    %zu moved and %zu steered, all finished\n", t->trips, t->trips);
    fixture_free(&f);
}

/* Finds the named levels, or all of them. */
static bool find_levels(const char *folder, char **names, int name_count, glob_t *found) {
    for (int i = 0; i < name_count || i == 0; i++) {
        char pattern[4096];
        (void)snprintf(pattern, sizeof pattern, "%s/%s.obj", folder, name_count ? names[i] : "*");
        if (glob(pattern, i > 0 ? GLOB_APPEND : 0, NULL, found) == 0) continue;
        printf("skipped: there is no %s\n", pattern);
        return false;
    }
    return true;
}

int main(int argc, char **argv) {
    const long trips = argc > 2 ? strtol(argv[2], NULL, 10) : DEFAULT_TRIPS;
    if (argc < 2 || trips < 1) {
        (void)fprintf(stderr, "usage: test_levels FOLDER [TRIPS [LEVEL...]]\n");
        return 2;
    }
    glob_t found = {0};
    int result = find_levels(argv[1], argv + 3, argc > 3 ? argc - 3 : 0, &found) ? 0 : SKIPPED;
    for (size_t i = 0; result != SKIPPED && i < found.gl_pathc; i++) {
        trial t = {found.gl_pathv[i], (size_t)trips};
        struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(paths_are_near_the_shortest_and_followers_finish_them, &t)};
        print_message("%s\n", t.path);
        result |= cmocka_run_group_tests(tests, NULL, NULL) != 0;
    }
    globfree(&found);
    return result;
}
