/* Whatever has been done to a world, it equals a fresh bake.
 *
 *     test_soak [STEPS [LEVELS]]     of the long history; how many random levels to change */
#include "bake/random_level.h"
#include "rebuild/world_fixture.h"

enum { IDS = 12, CHECK_EVERY = 50, CHANGES = 4 };

static unsigned long steps = 300, levels = 30;

/* Adds, moves or removes an obstacle. */
static void change_obstacle(world_fixture *v, qg_random *random, qg_vec3 near, float range) {
    const uint32_t id = 1 + qg_random_below(random, IDS);
    if (v->obstacle_count > 0 && qg_random_below(random, 3) == 0)
        fixture_remove(v, v->obstacles[id % v->obstacle_count].id);
    else
        fixture_put(v, random_obstacle(random, id, near, range));
}

static void load_or_unload(const world_fixture *v, qg_random *random, bool loads) {
    qg_vec3 low = {0, 0, 0};
    low.x = qg_random_between(random, -30, 45);
    low.z = qg_random_between(random, -30, 45);
    const float side = qg_random_between(random, 0, 30);
    const qg_vec3 high = {low.x + side, 0, low.z + side};
    assert_int_equal((loads ? qg_world_load : qg_world_unload)(v->world, low, high, NULL), QG_OK);
}

static void after_loads_unloads_and_changes_a_world_equals_a_fresh_bake(void **state) {
    (void)state;
    qg_scene village = {0};
    build_village(&village);
    qg_random random = {1};
    const qg_vec3 middle = {13, 0, 13};
    const qg_obstacle baked = random_obstacle(&random, 1, middle, 20);
    qg_input level = qg_scene_input(&village);
    level.obstacles = &baked;
    level.obstacle_count = 1;
    qg_settings settings = kept_spans_settings();
    settings.min_island_area = 3;
    world_fixture v;
    fixture_open(&v, level, settings, true);
    for (unsigned long step = 1; step <= steps; step++) {
        const uint32_t kind = qg_random_below(&random, 3);
        if (kind == 0)
            change_obstacle(&v, &random, middle, 36);
        else
            load_or_unload(&v, &random, kind == 1);
        if (step % CHECK_EVERY != 0 && step != steps) continue;
        assert_int_equal(qg_world_load(v.world, EVERYWHERE, NULL), QG_OK);
        assert_as_fresh(&v);
    }
    while (v.obstacle_count > 0) fixture_remove(&v, v.obstacles[0].id);
    fixture_put(&v, baked);
    assert_as_baked(&v);
    fixture_close(&v);
    qg_scene_free(&village);
}

/* Moves a triangle up or down, and tells the world. */
static void change_triangle(world_fixture *v, random_level *level, qg_random *random) {
    qg_vec3 *c = level->scene.corners +
                 (size_t)3 * qg_random_below(random, (uint32_t)level->scene.triangle_count);
    const float rise = qg_random_between(random, -2, 2);
    for (int k = 0; k < 3; k++) c[k].y += rise;
    fixture_replace(
        v, v->level,
        (qg_rectangle){fminf(c[0].x, fminf(c[1].x, c[2].x)), fminf(c[0].z, fminf(c[1].z, c[2].z)),
                       fmaxf(c[0].x, fmaxf(c[1].x, c[2].x)), fmaxf(c[0].z, fmaxf(c[1].z, c[2].z))});
}

static bool has_any_floor(const qg_input *input, const qg_settings *settings) {
    qg_mesh *mesh;
    const qg_status status = qg_bake(input, settings, NULL, &mesh, NULL);
    qg_mesh_destroy(mesh);
    return status == QG_OK;
}

static void change_level(random_level *level, uint64_t seed) {
    qg_random random = {seed};
    world_fixture v;
    fixture_open(&v, random_level_input(level), level->settings, false);
    for (int i = 0; i < CHANGES; i++) {
        const uint32_t corner = qg_random_below(&random, 3 * (uint32_t)level->scene.triangle_count);
        if (qg_random_below(&random, 4) == 0)
            change_triangle(&v, level, &random);
        else
            change_obstacle(&v, &random, level->scene.corners[corner], 3);
        if (qg_next_polygon(v.world, 0)) assert_as_fresh(&v);
    }
    fixture_close(&v);
}

static void awkward_levels_equal_a_fresh_bake_after_every_change(void **state) {
    (void)state;
    static random_level level;
    for (uint64_t seed = 1; seed <= levels; seed++) {
        random_level_make(&level, seed);
        const qg_settings able = QG_SETTINGS_INIT;
        level.settings.jump_height = able.jump_height;
        level.settings.drop_height = able.drop_height;
        level.settings.leap_distance = able.leap_distance;
        level.settings.climb_height = able.climb_height;
        if (seed % 4 != 0) level.settings.flags |= QG_KEEP_SPANS;
        const qg_input input = random_level_input(&level);
        if (has_any_floor(&input, &level.settings)) change_level(&level, seed);
        qg_scene_free(&level.scene);
    }
}

int main(int argc, char **argv) {
    if (argc > 1) steps = strtoul(argv[1], NULL, 10);
    if (argc > 2) levels = strtoul(argv[2], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_loads_unloads_and_changes_a_world_equals_a_fresh_bake),
        cmocka_unit_test(awkward_levels_equal_a_fresh_bake_after_every_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
