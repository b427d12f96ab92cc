/* The demo's choice of a trip. */
#include "demo/picker.h"
#include "support/scene.h"
#include "support/testing.h"

/* Bakes and frees the scene. */
static trip pick_on(qg_scene *scene) {
    qg_mesh *mesh = qg_scene_bake(scene, NULL);
    trip picked;
    assert_int_equal(pick_trip(mesh, &(level){0}, &picked, NULL), QG_OK);
    qg_mesh_destroy(mesh);
    qg_scene_free(scene);
    return picked;
}

static void with_nowhere_to_jump_the_trip_is_a_long_walk(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, 0, 0, 100, 10, 0);
    qg_scene_slab(&scene, 0, 30, 5, 35, 40); /* out of any reach */
    const trip picked = pick_on(&scene);
    assert_true(picked.score > 0 && picked.links == 0);
    assert_true(fabsf(picked.goal.x - picked.start.x) > 50);
    assert_near(picked.goal.y, 0, 0.1);
}

static void the_trip_leads_up_to_the_highest_roof(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, 0, 0, 40, 40, 0);
    qg_scene_box(&scene, (qg_vec3){5, 0, 5}, (qg_vec3){10, 1, 10});
    qg_scene_box(&scene, (qg_vec3){20, 0, 20}, (qg_vec3){32, 2.5f, 32});
    qg_scene_box(&scene, (qg_vec3){23, 2.5f, 23}, (qg_vec3){29, 5, 29});
    const trip picked = pick_on(&scene);
    assert_true(picked.links > 0);
    assert_true(picked.start.y < 1.1);
    assert_near(picked.goal.y, 5, 0.1);
}

static void a_row_of_roofs_is_crossed_from_end_to_end(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, 0, 0, 60, 30, 0);
    for (int i = 0; i < 5; i++) {
        const float x = 5 + 10 * (float)i;
        qg_scene_box(&scene, (qg_vec3){x, 0, 10}, (qg_vec3){x + 7, 4, 20});
    }
    const trip picked = pick_on(&scene);
    assert_true(picked.links >= 4);
    assert_true(fabsf(picked.goal.x - picked.start.x) > 35);
    assert_near(picked.goal.y, 4, 0.1);
}

static void a_tower_hides_the_street_behind_it_and_no_more(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -20, -20, 20, 20, 0);
    qg_scene_box(&scene, (qg_vec3){-3, 0, -3}, (qg_vec3){3, 30, 3});
    qg_mesh *mesh = qg_scene_bake(&scene, NULL);
    qg_world *world;
    assert_int_equal(qg_world_create(mesh, &world, NULL), QG_OK);
    const level tower = {.vertices = (float *)scene.corners,
                         .triangles = scene.indices,
                         .triangle_count = scene.triangle_count};
    visibility_test view = demo_visibility(world, &tower, &(box){{-20, -1, -20}, {20, 35, 20}});
    assert_true(is_visible(&view, vector_of(qg_rotated((qg_vec3){0, 0, 8}, (float)DEMO_AZIMUTH))));
    assert_false(
        is_visible(&view, vector_of(qg_rotated((qg_vec3){0, 0, -8}, (float)DEMO_AZIMUTH))));
    assert_true(is_visible(&view, vector_of(qg_rotated((qg_vec3){8, 0, -8}, (float)DEMO_AZIMUTH))));
    assert_true(is_visible(&view, vector_of((qg_vec3){0, 30, 0})));
    gbuffer_free(&view.occluders);
    qg_world_destroy(world);
    qg_mesh_destroy(mesh);
    qg_scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_nowhere_to_jump_the_trip_is_a_long_walk),
        cmocka_unit_test(the_trip_leads_up_to_the_highest_roof),
        cmocka_unit_test(a_row_of_roofs_is_crossed_from_end_to_end),
        cmocka_unit_test(a_tower_hides_the_street_behind_it_and_no_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
