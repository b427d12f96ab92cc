/* qg_mesh_save_box() writes a sound mesh that has all the floor in the box, and none far from it.
 */
#include "qinggong/qinggong.h"
#include "qinggong/tactics.h"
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

static qg_mesh *mesh_of_box(const qg_mesh *mesh, qg_vec3 low, qg_vec3 high) {
    static saved_bytes saved;
    saved.size = 0;
    qg_mesh *part = NULL;
    assert_int_equal(qg_mesh_save_box(mesh, low, high, keep_bytes, &saved, NULL), QG_OK);
    assert_int_equal(qg_mesh_load(saved.bytes, saved.size, NULL, &part, NULL), QG_OK);
    return part;
}

static qg_mesh_info info_of_box(const qg_mesh *mesh, qg_vec3 low, qg_vec3 high) {
    qg_mesh *part = mesh_of_box(mesh, low, high);
    qg_mesh_info info = QG_MESH_INFO_INIT;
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

static void the_part_keeps_its_walls_and_doors(void **state) {
    (void)state;
    enum { DOOR = 5 };
    qg_scene scene = {0};
    qg_scene_plane(&scene, 0, 0, 20, 10, 0);
    qg_scene_box(&scene, (qg_vec3){2, 0, 2}, (qg_vec3){3, 9, 8});
    const float outline[8] = {10, -1, 10, 11, 11, 11, 11, -1};
    const qg_volume door = {
        .outline = outline, .corner_count = 4, .bottom = -1, .top = 3, .user_id = DOOR};
    qg_input input = qg_scene_input(&scene);
    input.volumes = &door;
    input.volume_count = 1;
    qg_mesh *mesh;
    assert_int_equal(qg_bake(&input, NULL, NULL, &mesh, NULL), QG_OK);
    qg_mesh *part = mesh_of_box(mesh, (qg_vec3){0, -1, 0}, (qg_vec3){14, 2, 10});
    qg_world *world;
    qg_query *query;
    assert_int_equal(qg_world_create(part, &world, NULL), QG_OK);
    assert_int_equal(qg_query_create(world, &query, NULL), QG_OK);
    const qg_spot start = {.position = {4, 0, 5}};

    qg_ray_hit hit = QG_RAY_HIT_INIT;
    assert_int_equal(qg_world_switch_polygons(world, DOOR, false, NULL), QG_OK);
    assert_int_equal(qg_raycast(query, start, (qg_vec3){13, 0, 5}, NULL, &hit, NULL), QG_OK);
    const qg_settings body = QG_SETTINGS_INIT;
    assert_true(hit.blocked && hit.end.position.x <= 10 - body.radius + 0.01f);

    qg_wall wall;
    assert_int_equal(qg_nearest_wall(query, start, 2, NULL, &wall, NULL), QG_OK);
    assert_int_equal(qg_wall_kind(world, &wall), QG_EDGE_WALL);

    qg_query_destroy(query);
    qg_world_destroy(world);
    qg_mesh_destroy(part);
    qg_mesh_destroy(mesh);
    qg_scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_what_reaches_into_the_box_is_saved),
                                       cmocka_unit_test(the_part_keeps_its_walls_and_doors)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
