/* Real levels pass every validator, and the order of their triangles changes no byte.
 *
 *     test_levels FOLDER
 *
 * FOLDER holds the levels as OBJ files. Without them, it skips. */
#include "audit.h"
#include "fixture.h"
#include "support/levels.h"

/* The level's triangles in a random order, with every other one twice. */
static qg_scene shuffled(const level *given) {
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

static void check_level(const level *given, const char *path) {
    qg_input input = level_input(given);
    const qg_settings settings = walking_settings();
    qg_mesh *mesh = bake_input(&input, &settings), *again;
    const char *fault = audit_mesh(mesh, &input);
    if (fault) fail_msg("%s: %s", path, fault);

    qg_scene scene = shuffled(given);
    input = qg_scene_input(&scene);
    assert_int_equal(qg_bake(&input, &settings, NULL, &again, NULL), QG_OK);
    if (!same_bytes(mesh, again)) fail_msg("%s: shuffling and repeating changed the bytes", path);
    qg_mesh_destroy(mesh);
    qg_mesh_destroy(again);
    qg_scene_free(&scene);
}

static void real_levels_are_sound_and_ignore_order_and_repeats(void **state) {
    qg_check_each_level(state, check_level);
}

int main(int argc, char **argv) {
    const struct CMUnitTest test =
        cmocka_unit_test(real_levels_are_sound_and_ignore_order_and_repeats);
    return qg_run_on_levels(argc > 1 ? argv[1] : ".", test);
}
