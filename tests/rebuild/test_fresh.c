/* A rebuild gives what a fresh bake would, or refuses a change that lacks what that takes. */
#include "rebuild/world_fixture.h"
#include "support/testing.h"

static void assert_refused(world_fixture *v, qg_change change, qg_status status,
                           const char *cause) {
    qg_error err;
    assert_int_equal(qg_rebuild(v->rebuilder, v->world, &change, &err), status);
    assert_contains(err.message, cause);
    assert_as_baked(v);
}

static qg_change change_in(const qg_rectangle *box, const qg_input *level) {
    qg_change change = QG_CHANGE_INIT;
    change.boxes = box;
    change.box_count = 1;
    change.level = level;
    return change;
}

static const qg_rectangle small_box = {4, 4, 7, 7};

/* Part 0 is the ground, and parts 1 and 2 are thin walls. */
static qg_scene walled_ground_without(int part) {
    qg_scene scene = {0};
    if (part != 0) qg_scene_plane(&scene, 1, 1, 40, 20, 0);
    if (part != 1) qg_scene_box(&scene, (qg_vec3){15, 0, 4}, (qg_vec3){15.1f, 3, 16});
    if (part != 2) qg_scene_box(&scene, (qg_vec3){30, 0, 4}, (qg_vec3){30.1f, 3, 16});
    return scene;
}

static void a_level_that_lacks_what_is_round_the_box_is_refused(void **state) {
    (void)state;
    /* The level lacks the ground, a thin wall in the same tile, or one in the next tile. */
    for (int lacks = 0; lacks < 3; lacks++)
        for (int keeps = 0; keeps < 2; keeps++) {
            if (keeps && lacks == 2) continue; /* the next tile then has its own spans */
            qg_scene scenes[2] = {walled_ground_without(-1), walled_ground_without(lacks)};
            qg_scene_box(&scenes[1], (qg_vec3){4, 0, 4}, (qg_vec3){7, 1, 7});
            world_fixture v;
            fixture_open(&v, qg_scene_input(&scenes[0]),
                         keeps ? kept_spans_settings() : (qg_settings)QG_SETTINGS_INIT, false);
            const qg_input level = qg_scene_input(&scenes[1]);
            assert_refused(&v, change_in(&small_box, &level), QG_ERR_INPUT, "in no box");
            fixture_close(&v);
            for (int i = 0; i < 2; i++) qg_scene_free(&scenes[i]);
        }
}

static void a_surface_or_a_volume_that_differs_outside_the_box_is_refused(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, 1, 1, 20, 20, 0);
    float outline[8];
    const qg_volume pond =
        box_volume(outline, (qg_vec3){12, -1, 12}, (qg_vec3){16, 1, 16}, (qg_surface){.area = 2});
    for (int keeps = 0; keeps < 2; keeps++) {
        qg_input level = qg_scene_input(&scene);
        level.volumes = &pond;
        level.volume_count = 1;
        world_fixture v;
        fixture_open(&v, level, keeps ? kept_spans_settings() : (qg_settings)QG_SETTINGS_INIT,
                     false);
        level.volume_count = 0;
        assert_refused(&v, change_in(&small_box, &level), QG_ERR_INPUT, "volumes");
        level.volume_count = level.surface_count = 1;
        level.surfaces = &(qg_surface){.area = 5};
        assert_refused(&v, change_in(&small_box, &level), QG_ERR_INPUT,
                       keeps ? "surfaces" : "floor");
        fixture_close(&v);
    }
    qg_scene_free(&scene);
}

static bool refuse_all(void *user, qg_link_draft *link) {
    (void)user;
    (void)link;
    return false;
}

static void a_change_without_the_bakes_reviewer_is_refused(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, 1, 1, 20, 20, 0);
    qg_input level = qg_scene_input(&scene);
    level.review_link = refuse_all;
    world_fixture v;
    fixture_open(&v, level, kept_spans_settings(), true);
    const qg_obstacle box = crate(1, (qg_vec3){8, 0, 8}, 3, 1);
    qg_change change = QG_CHANGE_INIT;
    change.obstacles = &box;
    change.obstacle_count = 1;
    assert_refused(&v, change, QG_ERR_ARGUMENT, "review_link");
    fixture_close(&v);
    qg_scene_free(&scene);
}

static void a_stepping_stone_restores_the_floor_that_it_leads_to_until_it_goes(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, 2, 6, 12, 18, 0);
    qg_scene_plane(&scene, 21, 6, 110, 18, 0);
    const qg_vec3 seed = {5, 0, 12}, far_end = {105, 0, 12};
    qg_input level = qg_scene_input(&scene);
    level.seeds = &seed;
    level.seed_count = 1;
    for (int is_streamed = 0; is_streamed < 2; is_streamed++) {
        world_fixture v;
        fixture_open(&v, level, kept_spans_settings(), is_streamed);
        fixture_put(&v, crate(1, (qg_vec3){16.5f, -1, 12}, 3, 1));
        assert_int_equal(qg_world_load(v.world, EVERYWHERE, NULL), QG_OK);
        assert_string_equal(moves_between(&v, seed, far_end), "wlwlw");
        assert_as_fresh(&v);
        /* New floor that nothing leads to is pruned, and so is floor that is cut off. */
        fixture_put(&v, crate(1, (qg_vec3){16.5f, -1, 45}, 3, 1));
        assert_false(has_ground(&v, far_end) || has_ground(&v, (qg_vec3){16.5f, 0, 45}));
        assert_as_fresh(&v);
        fixture_remove(&v, 1);
        assert_as_baked(&v);
        /* A bake refuses a seed that is buried, and so does a change. */
        const qg_obstacle tower = crate(2, seed, 3, 30);
        qg_change change = QG_CHANGE_INIT;
        change.obstacles = &tower;
        change.obstacle_count = 1;
        qg_error err;
        assert_int_equal(qg_rebuild(v.rebuilder, v.world, &change, &err), QG_ERR_INPUT);
        assert_contains(err.message, "seed 0, at (5, 0, 12), is off the mesh");
        assert_as_baked(&v);
        fixture_close(&v);
    }
    qg_scene_free(&scene);
}

static void random_changes_with_seeds_equal_a_fresh_bake(void **state) {
    (void)state;
    qg_scene scene = {0};
    for (int i = 0; i < 4; i++) qg_scene_plane(&scene, 13 * (float)i, 2, 13 * (float)i + 6, 9, 0);
    const qg_vec3 seed = {1, 0, 5};
    qg_input level = qg_scene_input(&scene);
    level.seeds = &seed;
    level.seed_count = 1;
    world_fixture v;
    fixture_open(&v, level, kept_spans_settings(), false);
    qg_random random = {5};
    int reached = 0;
    enum { CHANGES = 24 };
    for (int i = 0; i < CHANGES; i++) {
        const uint32_t gap = qg_random_below(&random, 3);
        const qg_vec3 at = {13 * (float)gap + 9.5f, qg_random_between(&random, -3, 4), 5};
        fixture_put(&v, crate(gap + 1, at, 2, 1));
        assert_as_fresh(&v);
        reached += has_ground(&v, (qg_vec3){29, 0, 5});
    }
    assert_in_range(reached, 1, CHANGES - 1);
    fixture_close(&v);
    qg_scene_free(&scene);
}

static void random_changes_with_named_moves_equal_a_fresh_bake(void **state) {
    (void)state;
    qg_scene scene = {0};
    build_village(&scene);
    qg_settings hero = qg_hero_settings();
    hero.flags = QG_KEEP_SPANS;
    world_fixture v;
    fixture_open(&v, qg_scene_input(&scene), hero, false);
    qg_random random = {3};
    enum { CHANGES = 4 };
    for (uint32_t id = 1; id <= CHANGES; id++) {
        fixture_put(&v, random_obstacle(&random, id, (qg_vec3){0, 0, 0}, 25));
        assert_as_fresh(&v);
    }
    for (uint32_t id = 1; id <= CHANGES; id++) fixture_remove(&v, id);
    assert_as_baked(&v);
    fixture_close(&v);
    qg_scene_free(&scene);
}

static void a_volume_over_empty_land_marks_an_obstacle_there(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, 1, 1, 20, 20, 0);
    float outline[8];
    const qg_volume lava = box_volume(outline, (qg_vec3){80, -1, 80}, (qg_vec3){95, 3, 95},
                                      (qg_surface){.rules = QG_RULE_NOT_WALKABLE});
    qg_input without = qg_scene_input(&scene), with = without;
    with.volumes = &lava;
    with.volume_count = 1;
    world_fixture v;
    fixture_open(&v, with, kept_spans_settings(), false);
    /* The volume is baked in, then taken away, and then put back. */
    for (int round = 0; round < 3; round++) {
        if (round > 0)
            fixture_replace(&v, round == 1 ? without : with, (qg_rectangle){80, 80, 95, 95});
        fixture_put(&v, crate(1, (qg_vec3){88, 0, 88}, 4, 1));
        assert_int_equal(has_ground(&v, (qg_vec3){88, 1, 88}), round == 1);
        assert_as_fresh(&v);
        fixture_remove(&v, 1);
    }
    fixture_close(&v);
    qg_scene_free(&scene);
}

static bool give_scene(void *user, qg_rectangle box, qg_basket *basket) {
    (void)box;
    const qg_input all = qg_scene_input(user);
    return qg_basket_add(basket, all.vertices, all.vertex_count, all.triangles, all.triangle_count,
                         NULL);
}

static void a_bake_refuses_triangles_beyond_the_extents(void **state) {
    (void)state;
    /* The second plane runs out of the extents, or lies wholly beyond them. */
    for (int is_apart = 0; is_apart < 2; is_apart++) {
        qg_scene scene = {0};
        qg_scene_plane(&scene, 1, 1, 20, 20, 0);
        qg_scene_plane(&scene, is_apart ? 60 : 20, 1, 70, 20, 0);
        qg_input level = QG_INPUT_INIT;
        level.read_triangles = give_scene;
        level.user = &scene;
        level.extents = &(qg_rectangle){1, 1, 20, 20};
        level.extent_count = 1;
        qg_mesh *mesh;
        qg_error err;
        assert_int_equal(qg_bake(&level, NULL, NULL, &mesh, &err), QG_ERR_INPUT);
        assert_contains(err.message, "beyond the extents");
        qg_scene_free(&scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_that_lacks_what_is_round_the_box_is_refused),
        cmocka_unit_test(a_surface_or_a_volume_that_differs_outside_the_box_is_refused),
        cmocka_unit_test(a_change_without_the_bakes_reviewer_is_refused),
        cmocka_unit_test(a_stepping_stone_restores_the_floor_that_it_leads_to_until_it_goes),
        cmocka_unit_test(random_changes_with_seeds_equal_a_fresh_bake),
        cmocka_unit_test(random_changes_with_named_moves_equal_a_fresh_bake),
        cmocka_unit_test(a_volume_over_empty_land_marks_an_obstacle_there),
        cmocka_unit_test(a_bake_refuses_triangles_beyond_the_extents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
