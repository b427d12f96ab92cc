/* qg_mesh_save_box() writes a sound mesh that has all the floor in the box, and none far from it.
 */
#include "qinggong/query.h"
#include "support/scene.h"
#include "support/testing.h"

typedef struct saved_bytes {
    uint8_t bytes[1 << 16];
    size_t size;
} saved_bytes;

static bool keep_bytes(void *user, const void *bytes, size_t size) {
    saved_bytes *saved = user;
    if (size > sizeof saved->bytes - saved->size) return false;
    if (size) memcpy(saved->bytes + saved->size, bytes, size);
    saved->size += size;
    return true;
}

static qg_mesh_info info_of_box(const qg_mesh *mesh, qg_vec3 low, qg_vec3 high) {
    static saved_bytes saved;
    saved.size = 0;
    qg_mesh *part = NULL;
    qg_mesh_info info = QG_MESH_INFO_INIT;
    assert_int_equal(qg_mesh_save_box(mesh, low, high, keep_bytes, &saved, NULL), QG_OK);
    assert_int_equal(qg_mesh_load(saved.bytes, saved.size, NULL, &part, NULL), QG_OK);
    assert_int_equal(qg_mesh_get_info(part, &info, NULL), QG_OK);
    qg_mesh_destroy(part);
    return info;
}

static void only_what_reaches_into_the_box_is_saved(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, 0, 0, 10, 10, 0);
    qg_scene_box(&scene, (qg_vec3){4, 0, 4}, (qg_vec3){7, 1, 7});
    qg_scene_plane(&scene, 0, 0, 10, 10, -40); /* a cellar in the same tiles */
    qg_scene_ramp(&scene, 100, 0, 130, 30, 0, 5);
    qg_mesh *mesh = qg_scene_bake(&scene, NULL);
    qg_mesh_info whole = QG_MESH_INFO_INIT;
    assert_int_equal(qg_mesh_get_info(mesh, &whole, NULL), QG_OK);

    const qg_mesh_info all = info_of_box(mesh, (qg_vec3){-1, -50, -1}, (qg_vec3){200, 9, 200});
    assert_int_equal(all.polygons, whole.polygons);
    assert_int_equal(all.links, whole.links);
    assert_int_equal(all.islands, whole.islands);
    const qg_mesh_info yard = info_of_box(mesh, (qg_vec3){0, -1, 0}, (qg_vec3){10, 2, 10});
    assert_int_equal(yard.islands, 2);
    assert_true(yard.links > 0 && yard.high.x < 10 && yard.low.y > -1);
    assert_int_equal(info_of_box(mesh, (qg_vec3){0, -1, 0}, (qg_vec3){10, 0.5f, 10}).links, 0);
    assert_int_equal(info_of_box(mesh, (qg_vec3){50, 0, 0}, (qg_vec3){60, 1, 9}).polygons, 0);

    qg_random random = {7};
    for (int i = 0; i < 50; i++) {
        const float x = qg_random_between(&random, 0, 9), z = qg_random_between(&random, 0, 9);
        const qg_mesh_info part =
            info_of_box(mesh, (qg_vec3){x, -1, z}, (qg_vec3){x + 1.5f, 2, z + 1.5f});
        assert_true(part.polygons > 0 && part.polygons < yard.polygons);
    }
    qg_mesh_destroy(mesh);
    qg_scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_what_reaches_into_the_box_is_saved)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
