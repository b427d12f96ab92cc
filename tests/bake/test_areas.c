/* test_areas.c: checks that the area types, flags and ids of triangles and volumes reach the
 * right polygons. */
#include "fixture.h"
#include "support/testing.h"

static const qg_surface road = {.area = 2, .flags = 1},
                        unwalkable = {.rules = QG_RULE_NOT_WALKABLE};

/* Ground from -8 to 8, whose half with x > 2 has a surface of its own. */
static qg_mesh *bake_field(qg_surface east, const qg_volume *volumes, size_t count,
                           bool has_crate) {
    const qg_surface surfaces[2] = {{0}, east};
    const uint8_t surface_of[16] = {0, 0, 1, 1};
    const qg_settings settings = walking_settings();
    qg_scene scene = {0};
    qg_scene_plane(&scene, -8, -8, 2, 8, 0);
    qg_scene_plane(&scene, 2, -8, 8, 8, 0);
    if (has_crate) qg_scene_box(&scene, (qg_vec3){-7, 0, -7}, (qg_vec3){-4, 1, -4});
    qg_input input = qg_scene_input(&scene);
    input.triangle_surfaces = surface_of;
    input.surfaces = surfaces;
    input.surface_count = 2;
    input.volumes = volumes;
    input.volume_count = count;
    qg_mesh *mesh = bake_input(&input, &settings);
    qg_scene_free(&scene);
    return mesh;
}

static void assert_attributes(const qg_mesh *mesh, qg_vec3 p, uint32_t area, uint32_t flags,
                              uint32_t user_id) {
    const qg_polygon_info info = polygon_at(mesh, p);
    assert_true(info.corner_count > 0);
    assert_int_equal(info.area, area);
    assert_int_equal(info.flags, flags);
    assert_int_equal(info.user_id, user_id);
}

static void a_triangle_s_area_and_flags_reach_just_to_its_border(void **state) {
    (void)state;
    qg_mesh *mesh = bake_field(road, NULL, 0, false);
    for (int z = -7; z <= 7; z++) {
        assert_attributes(mesh, (qg_vec3){1.99f, 0, (float)z}, 0, 0, 0);
        assert_attributes(mesh, (qg_vec3){2.01f, 0, (float)z}, 2, 1, 0);
    }
    assert_int_equal(info_of(mesh).islands, 1);
    qg_mesh_destroy(mesh);
}

static void the_mesh_keeps_the_radius_from_triangles_that_are_not_walkable(void **state) {
    (void)state;
    qg_mesh *mesh = bake_field(unwalkable, NULL, 0, false);
    assert_near(info_of(mesh).high.x, 2 - 0.4, 1e-5);
    qg_mesh_destroy(mesh);
}

static void the_later_of_two_surfaces_in_one_plane_wins(void **state) {
    (void)state;
    const qg_surface surfaces[2] = {{.area = 9}, road};
    const uint8_t orders[2][4] = {{0, 0, 1, 1}, {1, 1, 0, 0}};
    qg_scene scene = {0};
    qg_scene_plane(&scene, 1, 1, 5, 5, 0);
    qg_scene_plane(&scene, 1, 1, 5, 5, 0);
    for (int i = 0; i < 2; i++) {
        qg_input input = qg_scene_input(&scene);
        input.triangle_surfaces = orders[i];
        input.surfaces = surfaces;
        input.surface_count = 2;
        qg_mesh *mesh = bake_input(&input, NULL);
        assert_attributes(mesh, (qg_vec3){3, 0, 3}, 2, 1, 0);
        qg_mesh_destroy(mesh);
    }
    qg_scene_free(&scene);
}

static void a_volume_marks_the_floor_between_its_bottom_and_top(void **state) {
    (void)state;
    float outline[8];
    qg_volume lake = box_volume(outline, (qg_vec3){-8, -1, -8}, (qg_vec3){4, 0.5f, 3},
                                (qg_surface){.area = 5, .flags = 4});
    lake.user_id = 77;
    qg_mesh *mesh = bake_field(road, &lake, 1, true);
    assert_attributes(mesh, (qg_vec3){-1, 0, 2.99f}, 5, 4, 77);
    assert_attributes(mesh, (qg_vec3){-1, 0, 3.01f}, 0, 0, 0);
    assert_attributes(mesh, (qg_vec3){3.99f, 0, -1}, 5, 4 | 1, 77);
    assert_attributes(mesh, (qg_vec3){4.01f, 0, -1}, 2, 1, 0);
    assert_attributes(mesh, (qg_vec3){-5.5f, 1, -5.5f}, 0, 0, 0);
    qg_mesh_destroy(mesh);
}

static void where_volumes_overlap_flags_combine_and_the_later_gives_area_and_id(void **state) {
    (void)state;
    float outlines[3][8];
    qg_volume volumes[3] = {
        box_volume(outlines[0], (qg_vec3){-6, -1, -6}, (qg_vec3){1, 1, 1}, (qg_surface){5, 0, 2}),
        box_volume(outlines[1], (qg_vec3){-2, -1, -2}, (qg_vec3){1, 1, 5}, (qg_surface){6, 0, 4}),
        box_volume(outlines[2], (qg_vec3){-6, -1, -6}, (qg_vec3){6, 1, -4},
                   (qg_surface){7, QG_RULE_KEEP_AREA, 8})};
    for (uint32_t i = 0; i < 3; i++) volumes[i].user_id = 10 + i;
    qg_mesh *mesh = bake_field(road, volumes, 3, false);
    assert_attributes(mesh, (qg_vec3){-1, 0, -1}, 6, 2 | 4, 11);
    assert_attributes(mesh, (qg_vec3){-5, 0, -5}, 5, 2 | 8, 12);
    assert_attributes(mesh, (qg_vec3){5, 0, -5}, 2, 1 | 8, 12);
    qg_mesh_destroy(mesh);
}

/* A cell's diagonal for marking whole cells, and a cell and a half for simplifying. */
static void the_border_of_a_turned_volume_is_a_polygon_border_near_its_outline(void **state) {
    (void)state;
    const float outline[8] = {-1, -5, 4, 2, 1.2f, 4, -3.8f, -3}, slack = 0.2f * (1.42f + 1.5f);
    const qg_volume lake = {outline, 4, -1, 1, {.area = 5}, 1, 0};
    qg_mesh *mesh = bake_field((qg_surface){0}, &lake, 1, false);
    for (int i = 1; i < 10; i++) { /* along the first edge; (0.814, -0.581) points out of it */
        const float x = -1 + 0.5f * (float)i, z = -5 + 0.7f * (float)i;
        assert_attributes(mesh, (qg_vec3){x - 0.814f * 0.3f, 0, z + 0.581f * 0.3f}, 5, 0, 1);
        assert_attributes(mesh, (qg_vec3){x + 0.814f * slack, 0, z - 0.581f * slack}, 0, 0, 0);
    }
    assert_int_equal(info_of(mesh).islands, 1);
    qg_mesh_destroy(mesh);
}

static void a_volume_that_is_not_walkable_is_a_wall_however_thin(void **state) {
    (void)state;
    float outline[8];
    const qg_volume fence =
        box_volume(outline, (qg_vec3){-0.91f, -1, -9}, (qg_vec3){-0.89f, 1, 9}, unwalkable);
    qg_mesh *mesh = bake_field(road, &fence, 1, false);
    assert_int_equal(info_of(mesh).islands, 2);
    assert_true(has_floor(mesh, (qg_vec3){-1.41f, 0, 1}) &&
                has_floor(mesh, (qg_vec3){-0.39f, 0, 1}));
    assert_false(has_floor(mesh, (qg_vec3){-1.39f, 0, 1}) ||
                 has_floor(mesh, (qg_vec3){-0.41f, 0, 1}));
    qg_mesh_destroy(mesh);
}

static bool can_cross(const qg_mesh *mesh, uint32_t shut) {
    qg_world *world;
    qg_query *query;
    qg_path path = QG_PATH_INIT;
    assert_int_equal(qg_world_create(mesh, &world, NULL), QG_OK);
    assert_int_equal(qg_world_switch_polygons(world, shut, false, NULL), QG_OK);
    assert_int_equal(qg_query_create(world, &query, NULL), QG_OK);
    assert_int_equal(
        qg_find_path(query, (qg_vec3){-5, 0, 5}, (qg_vec3){5, 0, 5}, NULL, &path, NULL), QG_OK);
    qg_query_destroy(query);
    qg_world_destroy(world);
    return path.status == QG_PATH_COMPLETE;
}

static void a_door_keeps_its_id_when_the_level_changes_and_is_baked_again(void **state) {
    (void)state;
    float outlines[2][8];
    qg_volume volumes[2] = {
        box_volume(outlines[0], (qg_vec3){3, -1, -6}, (qg_vec3){6, 1, -3}, road),
        box_volume(outlines[1], (qg_vec3){-1.1f, -1, -9}, (qg_vec3){-1, 1, 9}, (qg_surface){0})};
    volumes[0].user_id = 1;
    volumes[1].user_id = 0xfffffffe;
    for (size_t more = 0; more < 2; more++) {
        qg_mesh *mesh = bake_field(road, volumes + 1 - more, 1 + more, more);
        assert_attributes(mesh, (qg_vec3){-1.05f, 0, 4}, 0, 0, 0xfffffffe);
        assert_true(can_cross(mesh, 1));
        assert_false(can_cross(mesh, 0xfffffffe));
        qg_mesh_destroy(mesh);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_triangle_s_area_and_flags_reach_just_to_its_border),
        cmocka_unit_test(the_mesh_keeps_the_radius_from_triangles_that_are_not_walkable),
        cmocka_unit_test(the_later_of_two_surfaces_in_one_plane_wins),
        cmocka_unit_test(a_volume_marks_the_floor_between_its_bottom_and_top),
        cmocka_unit_test(where_volumes_overlap_flags_combine_and_the_later_gives_area_and_id),
        cmocka_unit_test(the_border_of_a_turned_volume_is_a_polygon_border_near_its_outline),
        cmocka_unit_test(a_volume_that_is_not_walkable_is_a_wall_however_thin),
        cmocka_unit_test(a_door_keeps_its_id_when_the_level_changes_and_is_baked_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
