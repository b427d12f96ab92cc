/* Real levels pass every validator, and the order of their triangles changes no byte.
 *
 *     test_levels FOLDER
 *
 * FOLDER holds the levels as OBJ files. Without them, it skips. */
#include <glob.h>
#include <stdio.h>

#include "audit.h"
#include "fixture.h"
#include "import/level.h"
#include "support/testing.h"

enum { SKIPPED = 77 };

/* The level's triangles in a random order, with every other one twice. */
static qg_scene restated(const level *given) {
    qg_scene scene = {0};
    qg_random random = {1};
    const qg_vec3 *vertices = (const qg_vec3 *)given->vertices;
    for (size_t t = 0; t < given->triangle_count; t++) {
        const uint32_t *v = given->triangles + 3 * t;
        qg_scene_triangle(&scene, vertices[v[0]], vertices[v[1]], vertices[v[2]]);
        if (t % 2) qg_scene_triangle(&scene, vertices[v[1]], vertices[v[2]], vertices[v[0]]);
    }
    qg_scene_shuffle(&scene, &random);
    return scene;
}

static void check_level(const char *path) {
    level given = {0};
    import_error error;
    if (!level_read(path, &given, &error)) fail_msg("%s", error.message);
    qg_input input = level_input(&given);
    const qg_settings settings = walking_settings();
    qg_mesh *mesh = bake_input(&input, &settings), *again;
    const char *fault = audit_mesh(mesh, &input);
    if (fault) fail_msg("%s: %s", path, fault);

    qg_scene scene = restated(&given);
    input = qg_scene_input(&scene);
    assert_int_equal(qg_bake(&input, &settings, NULL, &again, NULL), QG_OK);
    if (!same_bytes(mesh, again)) fail_msg("%s: shuffling and repeating changed the bytes", path);
    qg_mesh_destroy(mesh);
    qg_mesh_destroy(again);
    qg_scene_free(&scene);
    level_free(&given);
}

static void real_levels_are_sound_and_ignore_order_and_repeats(void **state) {
    const glob_t *found = *state;
    for (size_t i = 0; i < found->gl_pathc; i++) check_level(found->gl_pathv[i]);
}

int main(int argc, char **argv) {
    char pattern[4096];
    glob_t found;
    (void)snprintf(pattern, sizeof pattern, "%s/*.obj", argc > 1 ? argv[1] : ".");
    if (glob(pattern, 0, NULL, &found) != 0) {
        printf("Skipped: there is no %s.\n", pattern);
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(real_levels_are_sound_and_ignore_order_and_repeats, &found)};
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    globfree(&found);
    return failed;
}
