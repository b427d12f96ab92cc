/* A change can seal, open, prune or restore floor that is many tiles away from it. */
#include "rebuild/world_fixture.h"

static const qg_vec3 far_end = {145, 0, 12};

/* A hollow shell, six tiles long, on open ground. Its west end may be missing. */
static qg_scene long_shell(bool has_end) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, 2, 6, 152, 18, 0);
    const qg_vec3 c[8] = {{10, 0, 10}, {150, 0, 10}, {150, 0, 14}, {10, 0, 14},
                          {10, 3, 10}, {150, 3, 10}, {150, 3, 14}, {10, 3, 14}};
    qg_scene_plane(&scene, 10, 10, 150, 14, 3);
    for (int k = 0; k < (has_end ? 4 : 3); k++)
        qg_scene_quad(&scene, c[k], c[k + 4], c[(k + 1) % 4 + 4], c[(k + 1) % 4]);
    return scene;
}

static void a_breach_opens_a_sealed_shell_to_its_far_end_and_a_plug_seals_it(void **state) {
    (void)state;
    qg_scene shut = long_shell(true), breached = long_shell(false);
    world_fixture v;
    fixture_open(&v, qg_scene_input(&shut), kept_spans_settings(), true);
    fixture_replace(&v, qg_scene_input(&breached), (qg_rectangle){10, 10, 10, 14});
    assert_int_equal(qg_world_load(v.world, EVERYWHERE, NULL), QG_OK);
    assert_true(has_ground(&v, far_end));
    assert_as_fresh(&v);
    fixture_put(&v, crate(1, (qg_vec3){40, 0, 12}, 4, 3));
    assert_false(has_ground(&v, far_end));
    assert_as_fresh(&v);
    fixture_remove(&v, 1);
    assert_true(has_ground(&v, far_end));
    fixture_replace(&v, qg_scene_input(&shut), (qg_rectangle){10, 10, 10, 14});
    assert_as_baked(&v);
    fixture_close(&v);
    qg_scene_free(&shut);
    qg_scene_free(&breached);
}

static void an_island_that_is_cut_too_small_is_pruned_to_its_far_end(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, 2, 11, 150, 13, 0);
    qg_scene_plane(&scene, 2, 2, 24, 11, 0);
    qg_settings settings = kept_spans_settings();
    settings.min_island_area = 140; /* more than the long arm's, and less than the square's */
    world_fixture v;
    fixture_open(&v, qg_scene_input(&scene), settings, false);
    fixture_put(&v, crate(1, (qg_vec3){35, 0, 12}, 3, 2));
    assert_false(has_ground(&v, far_end));
    assert_as_fresh(&v);
    fixture_remove(&v, 1);
    assert_true(has_ground(&v, far_end));
    fixture_close(&v);
    qg_scene_free(&scene);
}

static void what_seeds_pruned_stays_pruned_until_a_walk_reaches_it(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, 2, 6, 12, 18, 0);
    qg_scene_plane(&scene, 20, 6, 150, 18, 0);
    const qg_vec3 seed = {5, 0, 12};
    qg_input level = qg_scene_input(&scene);
    level.seeds = &seed;
    level.seed_count = 1;
    world_fixture v;
    fixture_open(&v, level, kept_spans_settings(), false);
    fixture_put(&v, crate(1, (qg_vec3){8, 0, 15}, 2, 1));
    assert_false(has_ground(&v, (qg_vec3){22, 0, 12}) || has_ground(&v, far_end));
    assert_int_equal(v.report.tiles_replaced, 1);
    assert_as_fresh(&v);
    fixture_put(&v, crate(2, (qg_vec3){16, -0.2f, 12}, 9, 0.2f));
    assert_string_equal(moves_between(&v, seed, far_end), "w");
    assert_as_fresh(&v);
    fixture_close(&v);
    qg_scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_breach_opens_a_sealed_shell_to_its_far_end_and_a_plug_seals_it),
        cmocka_unit_test(an_island_that_is_cut_too_small_is_pruned_to_its_far_end),
        cmocka_unit_test(what_seeds_pruned_stays_pruned_until_a_walk_reaches_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
