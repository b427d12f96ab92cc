/* Seams join just what is walkable. Tiles meet at x = 0 and at z = 0. */
#include "audit.h"
#include "fixture.h"
#include "support/testing.h"

/* Bakes and audits a scene, and frees it. */
static qg_mesh *bake(qg_scene *scene) {
    const qg_settings settings = walking_settings();
    const qg_input input = qg_scene_input(scene);
    qg_mesh *mesh = bake_input(&input, &settings);
    const char *fault = audit_mesh(mesh, &input);
    if (fault) fail_msg("%s", fault);
    qg_scene_free(scene);
    return mesh;
}

static void a_slope_is_one_island_with_no_step_at_its_seams(void **state) {
    (void)state;
    for (int degrees = 0; degrees < 180; degrees += 15) {
        qg_scene scene = {0};
        qg_scene_ramp(&scene, -6, -6, 6, 6, -5.7f, 5.7f);
        qg_scene_rotate(&scene, 0, (float)degrees);
        qg_mesh *mesh = bake(&scene);
        assert_int_equal(info_of(mesh).tiles, 4);
        assert_int_equal(info_of(mesh).islands, 1);
        for (int i = 0; i < 4; i++) {
            qg_vec3 p =
                qg_rotated((qg_vec3){3, 0, i < 2 ? 0.001f : -0.001f}, (float)(90 * (i % 2)));
            p.y = 0.95f * qg_rotated(p, (float)-degrees).x;
            assert_near(height_above(mesh, p), 0, 0.01);
        }
        qg_mesh_destroy(mesh);
    }
}

/* Along the seam each ramp climbs far more than the gap to the next. */
static void stacked_slopes_each_join_only_themselves(void **state) {
    (void)state;
    qg_scene scene = {0};
    for (int i = 0; i < 5; i++)
        qg_scene_ramp(&scene, -8, -3, 8, 3, 2.1f * (float)i - 6, 2.1f * (float)i + 6);
    qg_mesh *mesh = bake(&scene);
    assert_int_equal(info_of(mesh).islands, 5);
    for (int i = 0; i < 5; i++)
        assert_true(walk_joins(mesh, (qg_vec3){-4, 2.1f * (float)i - 3, -1},
                               (qg_vec3){4, 2.1f * (float)i + 3, 1}));
    qg_mesh_destroy(mesh);
}

static uint64_t islands_over_a_step_on_the_seam(float rise) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, -5, 1, 0, 6, 0);
    qg_scene_box(&scene, (qg_vec3){0, 0, 1}, (qg_vec3){5, rise, 6});
    qg_mesh *mesh = bake(&scene);
    const uint64_t islands = info_of(mesh).islands;
    qg_mesh_destroy(mesh);
    return islands;
}

static void a_step_on_a_seam_joins_only_if_it_can_be_walked(void **state) {
    (void)state;
    assert_int_equal(islands_over_a_step_on_the_seam(0.4f), 1);
    assert_int_equal(islands_over_a_step_on_the_seam(0.45f), 2);
}

static void a_spiral_round_the_corner_of_four_tiles_is_one_island(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_spiral(&scene, 1, 4, 2.2f, 5);
    qg_mesh *mesh = bake(&scene);
    assert_int_equal(info_of(mesh).islands, 1);
    assert_true(walk_joins(mesh, (qg_vec3){-2.5f, 1.1f, 0.1f}, (qg_vec3){-2.5f, 9.9f, 0.1f}));
    qg_mesh_destroy(mesh);
}

/* Every number is whole, so floats hold it exactly anywhere. */
static qg_mesh *bake_yard(qg_vec3 at) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, -9, -9, 9, 9, 0);
    qg_scene_ramp(&scene, -7, -2, 1, 2, 0, 3);
    qg_scene_plane(&scene, 1, -4, 6, 4, 3);
    qg_scene_quad(&scene, (qg_vec3){-3, 0, 4}, (qg_vec3){4, 0, 7}, (qg_vec3){4, 2, 7},
                  (qg_vec3){-3, 2, 4});
    qg_scene_shift(&scene, 0, at);
    return bake(&scene);
}

static void a_level_100_km_out_bakes_as_it_does_at_the_origin(void **state) {
    (void)state;
    const float far = 100096; /* 3910 tiles */
    qg_mesh *here = bake_yard((qg_vec3){0, 0, 0}), *there = bake_yard((qg_vec3){far, 0, -far});
    assert_true(walk_joins(there, (qg_vec3){far - 6, 0, -far - 6}, (qg_vec3){far + 4, 3, 2 - far}));
    assert_int_equal(there->tile_count, here->tile_count);
    for (uint32_t t = 0; t < here->tile_count; t++) {
        const qg_tile *a = here->tiles[t], *b = there->tiles[t];
        assert_int_equal(a->polygon_count, b->polygon_count);
        const size_t corners = a->first_corner[a->polygon_count];
        assert_int_equal(b->first_corner[b->polygon_count], corners);
        assert_memory_equal(a->corner_x, b->corner_x, corners * sizeof *a->corner_x);
        assert_memory_equal(a->corner_z, b->corner_z, corners * sizeof *a->corner_z);
        for (uint32_t c = 0; c < corners; c++) {
            assert_int_equal(qg_fixed_corner(a, c).y, qg_fixed_corner(b, c).y);
            assert_int_equal(qg_across(a, c), qg_across(b, c));
        }
    }
    qg_mesh_destroy(here);
    qg_mesh_destroy(there);
}

static void the_audit_notices_a_seam_that_does_not_join(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -5, 2, 5, 6, 0);
    const qg_input input = qg_scene_input(&scene);
    qg_mesh *mesh = qg_scene_bake(&scene, NULL);
    assert_null(audit_mesh(mesh, &input));
    mesh->map.instances[1].first_portal[1] = 0;
    const char *fault = audit_mesh(mesh, &input);
    assert_non_null(fault);
    assert_contains(fault, "not mutual");
    qg_mesh_destroy(mesh);
    qg_scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slope_is_one_island_with_no_step_at_its_seams),
        cmocka_unit_test(stacked_slopes_each_join_only_themselves),
        cmocka_unit_test(a_step_on_a_seam_joins_only_if_it_can_be_walked),
        cmocka_unit_test(a_spiral_round_the_corner_of_four_tiles_is_one_island),
        cmocka_unit_test(a_level_100_km_out_bakes_as_it_does_at_the_origin),
        cmocka_unit_test(the_audit_notices_a_seam_that_does_not_join),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
